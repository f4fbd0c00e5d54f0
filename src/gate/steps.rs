//! What can be measured from one frame to the next.

use crate::baked::{Sprite, overlay};
use crate::maps::Map;
use crate::raster::distance;

#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    /// Of any byte.
    pub(super) largest_change: f64,
    total_change: f64,
    /// Of the centre of what shows, in pixels. Shapes that do not overlap change alike however far they jump.
    shift: f64,
}

fn centre(sprite: &Sprite) -> Option<[f64; 2]> {
    let mut sums = [0.0; 3];
    for at @ [x, y] in sprite.points() {
        let weight = f64::from(sprite.presence(at));
        sums = [sums[0] + weight * f64::from(x), sums[1] + weight * f64::from(y), sums[2] + weight];
    }
    (sums[2] > 0.0).then(|| [0, 1].map(|axis| sums[axis] / sums[2] - sprite.frame.anchor()[axis]))
}

impl Step {
    pub(super) fn between(from: &Sprite, to: &Sprite) -> Step {
        let (mut largest, mut total) = (0, 0u64);
        for map in Map::ALL.into_iter().filter(|&map| from.has(map)) {
            for (here, there) in overlay(from, to) {
                let change = distance(from.drawn(map, here), to.drawn(map, there));
                (largest, total) = (largest.max(change), total + u64::from(change));
            }
        }
        let shift = centre(from)
            .zip(centre(to))
            .map_or(0.0, |(from, to)| libm::hypot(to[0] - from[0], to[1] - from[1]));
        Step { largest_change: largest.into(), total_change: total as f64, shift }
    }

    pub(super) fn max(self, other: Step) -> Step {
        Step {
            largest_change: self.largest_change.max(other.largest_change),
            total_change: self.total_change.max(other.total_change),
            shift: self.shift.max(other.shift),
        }
    }

    /// How many times as large as `usual` it is. One solid pixel's change, or two pixels' shift, is never a pop.
    pub(super) fn over(self, usual: Step) -> f64 {
        (self.total_change / usual.total_change.max(255.0)).max(self.shift / usual.shift.max(2.0))
    }
}
