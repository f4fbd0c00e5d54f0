//! Chooses one scale and one pivot height at which every frame of an actor fits, so that the actor does not change size
//! or jump between actions.

use glam::{Affine3A, Vec3A, Vec4};
use rayon::prelude::*;

use super::motion::Motion;
use super::shadow::Shadow;
use crate::base::raster::Size;

/// How far a model reaches from its origin on screen, in model units: left, right, up and down.
#[derive(Clone, Copy)]
pub(crate) struct Extent(Vec4);

impl Motion {
    /// The largest extent over all frames and all `views`, with any shadow.
    pub(crate) fn extent(&self, views: &[Affine3A], shadow: Option<Shadow>) -> Extent {
        let of_frame = |frame: usize| {
            let parts = self.parts(frame, Affine3A::IDENTITY);
            let points = || parts.iter().flat_map(|part| &part.positions).filter(|point| point.is_finite());
            let (mut low, mut high) = (Vec3A::ZERO, Vec3A::ZERO);
            for &view in views {
                let fall = shadow.map(|shadow| (shadow.fall(view), shadow.softness));
                for seen in points().map(|&point| view.transform_point3a(point)) {
                    (low, high) = (low.min(seen), high.max(seen));
                    if let Some((fallen, softness)) =
                        fall.as_ref().map(|(fall, softness)| (fall(seen), softness))
                    {
                        (low, high) = (low.min(fallen - softness), high.max(fallen + softness));
                    }
                }
            }
            Vec4::new(-low.x, high.x, high.y, -low.y)
        };
        Extent((0..self.times.len()).into_par_iter().map(of_frame).reduce(|| Vec4::ZERO, Vec4::max))
    }
}

/// An action's extent, and the frame that has to hold it.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub(crate) extent: Extent,
    pub(crate) frame: Size,
    /// As fractions of the frame. `None` asks for a fitted pivot: centred, at a height that [`Fit::pivot`] chooses.
    pub(crate) pivot: Option<[f64; 2]>,
    /// The glow radius in pixels, which is added to the margin.
    pub(crate) glow: f32,
}

pub(crate) struct Fit {
    /// The largest scale, in pixels per unit, that leaves a clear margin. It is zero or negative if a pivot leaves no
    /// room, and infinite if there is nothing to draw.
    pub(crate) roomy: f32,
    /// The largest scale at which nothing is cut off, with no margin.
    pub(crate) tight: f32,
    /// The greatest extents above and below the origin, each divided by its frame's height in pixels. Only actions with
    /// a fitted pivot count.
    reach: [f32; 2],
}

pub(crate) fn fit(rooms: &[Room]) -> Fit {
    let free = rooms.iter().filter(|room| room.pivot.is_none());
    let reach = [2, 3].map(|side| {
        free.clone().map(|room| room.extent.0[side] / room.frame.height as f32).fold(0.0, f32::max)
    });
    // The largest scale at which one action fits. Each side's limit is a pair: (units needed, pixels available).
    let largest = |room: &Room, margin: f32| {
        let [width, height] = room.frame.to_array().map(|side| side as f32);
        let [x, y] = room.pivot.unwrap_or([0.5; 2]).map(|part| part as f32);
        let [left, right, up, down] = room.extent.0.to_array();
        // With a fitted pivot only the total height matters. One pixel is kept spare, as the pivot is rounded.
        let shared = [((reach[0] + reach[1]) * height, height - margin - 1.0); 2];
        let upright =
            if room.pivot.is_some() { [(up, y * height), (down, (1.0 - y) * height)] } else { shared };
        let needs = [(left, x * width), (right, (1.0 - x) * width)].into_iter().chain(upright);
        let noise = 1e-4 * room.extent.0.max_element();
        needs
            .filter(|&(units, _)| units > noise)
            .map(|(units, pixels)| (pixels - margin) / units)
            .fold(f32::INFINITY, f32::min)
    };
    let margin = |room: &Room| (room.frame.width.min(room.frame.height) as f32 / 32.0).max(1.0) + room.glow;
    Fit {
        roomy: rooms.iter().map(|room| largest(room, margin(room))).fold(f32::INFINITY, f32::min),
        tight: rooms.iter().map(|room| largest(room, 0.0)).fold(f32::INFINITY, f32::min),
        reach,
    }
}

impl Fit {
    /// The action's given pivot, or else a fitted one, on a whole pixel row, that centres the actor vertically.
    pub(crate) fn pivot(&self, room: &Room, pixels_per_unit: f32) -> [f64; 2] {
        let height = f64::from(room.frame.height);
        let down = 0.5 + f64::from((self.reach[0] - self.reach[1]) * pixels_per_unit) / 2.0;
        room.pivot.unwrap_or([0.5, (down.clamp(0.0, 1.0) * height).round() / height])
    }
}
