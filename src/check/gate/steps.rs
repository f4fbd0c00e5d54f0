//! What can be measured from one frame to the next.

use crate::base::maps::Map;
use crate::base::raster::distance;
use crate::base::table::Named;
use crate::check::baked::{Sprite, overlay};

#[derive(Clone, Copy, Default)]
pub(super) struct FrameChange {
    /// Of any byte.
    pub(super) largest_change: f64,
    total_change: f64,
    /// Of the centre of what shows, in pixels. Shapes that do not overlap change alike however far they jump.
    shift: f64,
}

/// From the pivot.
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
        let maps = Map::all().filter(|&map| from.has(map));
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

    /// How many times as large as `usual` it is. One solid pixel's change, or two pixels' shift, is never a pop.
    pub(super) fn over(self, usual: FrameChange) -> f64 {
        (self.total_change / usual.total_change.max(255.0)).max(self.shift / usual.shift.max(2.0))
    }
}
