//! A small convex polygon around what a frame shows. A game that draws it, rather than the whole rectangle, shades fewer
//! clear pixels.
//!
//! The convex hull of the visible pixels is the smallest, but it has many corners. So its edges and those of its bounding
//! box are taken as *sides*, and dynamic programming picks the few whose lines enclose the least area. No corner may
//! leave the frame's rectangle, as beyond it a game would draw the neighbouring cell.

use glam::{DVec2, IVec2, UVec2};
use serde::{Deserialize, Serialize};

use crate::base::raster::{Rect, Size};

/// Corners are whole multiples of a pixel over this.
const STEPS: f64 = 100.0;
/// How far a slanted side is moved out, in pixels, so that rounding its ends cuts nothing off.
const SLACK: f64 = 1.0 / STEPS;
/// A hull with more edges keeps only the longest in each of this many ranges of direction, which bounds the search.
const MAX_SLANTS: usize = 32;

/// Clockwise on the screen, in steps from the top left of the frame's stored rectangle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Polygon(Vec<IVec2>);

/// A line that has all of the hull on its right.
#[derive(Clone, Copy)]
struct Side {
    start: DVec2,
    along: DVec2,
}

impl Side {
    /// From 0 to a whole turn, clockwise from rightward.
    fn angle(self) -> f64 {
        libm::atan2(self.along.y, self.along.x).rem_euclid(std::f64::consts::TAU)
    }

    /// `None` unless `next` turns clockwise, by less than half a turn.
    fn corner_with(self, next: Side) -> Option<DVec2> {
        let turn = self.along.perp_dot(next.along);
        (turn > 0.0)
            .then(|| self.start + self.along * ((next.start - self.start).perp_dot(next.along) / turn))
    }
}

impl Polygon {
    /// `parts` are inside `kept`. With none, it is one pixel. There must be at least four `corners`.
    pub(super) fn around(parts: impl Iterator<Item = Rect>, kept: Rect, corners: u32) -> Polygon {
        let corners_of = |Rect { x, y, size }| {
            let [right, bottom] = size.to_array();
            [[0, 0], [right, 0], [0, bottom], [right, bottom]]
                .map(|[across, down]| IVec2::new((x - kept.x + across) as i32, (y - kept.y + down) as i32))
        };
        let mut points = Vec::from_iter(parts.flat_map(corners_of));
        if points.is_empty() {
            points.extend(corners_of(Rect { size: Size::new(1, 1), ..kept }));
        }
        let tight = hull(points);
        if tight.len() <= corners as usize {
            return Polygon(tight.into_iter().map(|point| point * STEPS as i32).collect());
        }
        let tight = Vec::from_iter(tight.into_iter().map(IVec2::as_dvec2));
        let bounds = [DVec2::min, DVec2::max].map(|pick| tight.iter().copied().fold(tight[0], pick));
        let chosen = least_enclosure(
            &sides(&tight, bounds),
            UVec2::from(kept.size.to_array()).as_dvec2(),
            corners as usize,
        );
        Polygon(hull(chosen.into_iter().map(|corner| (corner * STEPS).round().as_ivec2()).collect()))
    }

    /// In pixels.
    pub(crate) fn corners(&self) -> Vec<[f64; 2]> {
        self.0.iter().map(|corner| (corner.as_dvec2() / STEPS).into()).collect()
    }

    /// In pixels.
    pub(crate) fn area(&self) -> f64 {
        edges(&self.0).map(|[from, to]| from.as_dvec2().perp_dot(to.as_dvec2())).sum::<f64>()
            / (2.0 * STEPS * STEPS)
    }
}

fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Clockwise, by Andrew's monotone chain.
fn hull(mut points: Vec<IVec2>) -> Vec<IVec2> {
    points.sort_unstable_by_key(IVec2::to_array);
    let mut half = || {
        let mut chain = Vec::<IVec2>::new();
        for &point in &points {
            while let [.., before, last] = chain[..]
                && (last - before).as_dvec2().perp_dot((point - last).as_dvec2()) <= 0.0
            {
                chain.pop();
            }
            chain.push(point);
        }
        // The other half starts there, and runs back.
        chain.pop();
        points.reverse();
        chain
    };
    [half(), half()].concat()
}

/// In order of their angles.
fn sides(hull: &[DVec2], [low, high]: [DVec2; 2]) -> Vec<Side> {
    let slanted = edges(hull).filter(|[from, to]| from.cmpne(*to).all());
    let moved_out = |[from, to]: [DVec2; 2]| Side {
        start: from - (to - from).normalize().perp() * SLACK,
        along: to - from,
    };
    let mut sides = Vec::from_iter(slanted.map(moved_out));
    if sides.len() > MAX_SLANTS {
        let range = |side: &Side| (side.angle() / std::f64::consts::TAU * MAX_SLANTS as f64) as u32;
        sides.sort_by_cached_key(|side| (range(side), -(side.along.length_squared() as i64)));
        sides.dedup_by_key(|side| range(side));
    }
    let upright = [(low, DVec2::X), (high, DVec2::Y), (high, DVec2::NEG_X), (low, DVec2::NEG_Y)];
    sides.extend(upright.map(|(start, along)| Side { start, along }));
    sides.sort_by(|a, b| a.angle().total_cmp(&b.angle()));
    sides
}

/// The corners of the smallest polygon that at most `most` of the sides make inside a rectangle of this size.
fn least_enclosure(sides: &[Side], size: DVec2, most: usize) -> Vec<DVec2> {
    // By the shoelace formula, a polygon's doubled area is a sum with a term for each two sides that follow each other.
    let term = |side: &Side, next: &Side| {
        let corner =
            side.corner_with(*next).filter(|corner| corner.distance(corner.clamp(DVec2::ZERO, size)) < 1e-9);
        corner.map_or(f64::INFINITY, |corner| side.start.perp_dot(corner) + corner.perp_dot(next.start))
    };
    let terms =
        Vec::from_iter(sides.iter().map(|side| Vec::from_iter(sides.iter().map(|next| term(side, next)))));
    let mut best = (f64::INFINITY, 0u64);
    for first in 0..sides.len() {
        // For each side, the least sum of a chain from `first` to it, and a bit for each side of that chain.
        let mut chains = vec![(f64::INFINITY, 0u64); sides.len()];
        chains[first] = (0.0, 1 << first);
        for _ in 1..most {
            // Going down, each chain gains at most one side in a round.
            for last in (first + 1..sides.len()).rev() {
                for before in first..last {
                    let sum = chains[before].0 + terms[before][last];
                    if sum < chains[last].0 {
                        chains[last] = (sum, chains[before].1 | 1 << last);
                    }
                }
            }
        }
        let closed = chains.iter().zip(&terms).map(|(&(sum, members), terms)| (sum + terms[first], members));
        best = closed.fold(best, |best, other| if other.0 < best.0 { other } else { best });
    }
    let chosen =
        Vec::from_iter((0..sides.len()).filter(|side| best.1 >> side & 1 == 1).map(|side| sides[side]));
    edges(&chosen).filter_map(|[side, next]| side.corner_with(next)).collect()
}
