//! Measures how much a clip changes from one frame to the next, so that the gate can find a jump where it loops.

use crate::base::maps::{Map, Shows};
use crate::base::raster::distance;
use crate::base::table::Named;
use crate::check::baked::{Sprite, overlay};

#[derive(Clone, Copy, Default)]
pub(super) struct FrameChange {
    /// The largest difference in any channel of any pixel, from 0 to 255.
    pub(super) largest_change: f64,
    /// Each pixel's largest channel difference, summed over all pixels and maps.
    total_change: f64,
    /// How far the centroid moves, in pixels. `total_change` cannot tell a short jump from a long one once the shapes
    /// no longer overlap.
    shift: f64,
}

/// The centroid of what is visible, in pixels from the pivot. `None` for an empty frame.
fn centre(sprite: &Sprite) -> Option<[f64; 2]> {
    let (mut moments, mut weight) = ([0u64; 2], 0u64);
    for y in sprite.rows() {
        let row = sprite.presence(y);
        let in_row: u64 = row.iter().map(|&pixel| u64::from(pixel)).sum();
        moments[0] += row.iter().zip(0..).map(|(&pixel, x)| u64::from(pixel) * x).sum::<u64>();
        moments[1] += in_row * y as u64;
        weight += in_row;
    }
    (weight > 0)
        .then(|| [0, 1].map(|axis| moments[axis] as f64 / weight as f64 - sprite.frame.anchor()[axis]))
}

impl FrameChange {
    pub(super) fn between(from: &Sprite, to: &Sprite) -> FrameChange {
        let (mut largest, mut total) = (0, 0u64);
        // Maps that go on beyond the silhouette count only if there is no albedo to judge by.
        let counts = |map: Map| map.shows() != Shows::Everywhere || !from.has(Map::Albedo);
        let maps = Map::all().filter(|&map| from.has(map) && counts(map));
        for [before, after] in maps.flat_map(|map| overlay([from, to], map)) {
            let changes: Vec<u8> = before.into_iter().zip(after).map(|(a, b)| distance(a, b)).collect();
            largest = changes.iter().copied().fold(largest, u8::max);
            total += u64::from(changes.into_iter().map(u32::from).sum::<u32>());
        }
        let shift = centre(from)
            .zip(centre(to))
            .map_or(0.0, |(from, to)| libm::hypot(to[0] - from[0], to[1] - from[1]));
        FrameChange { largest_change: largest.into(), total_change: total as f64, shift }
    }

    pub(super) fn max(self, other: FrameChange) -> FrameChange {
        FrameChange {
            largest_change: self.largest_change.max(other.largest_change),
            total_change: self.total_change.max(other.total_change),
            shift: self.shift.max(other.shift),
        }
    }

    /// How many times larger than `usual` this change is. `usual` counts as at least one pixel's full change and a
    /// shift of two pixels, so that a tiny change in a still clip is not taken for a jump.
    pub(super) fn over(self, usual: FrameChange) -> f64 {
        (self.total_change / usual.total_change.max(255.0)).max(self.shift / usual.shift.max(2.0))
    }
}
