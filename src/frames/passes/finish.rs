//! Takes what any source has made the rest of the way: plans each map, runs the plan, and reads the frames back.

use std::collections::BTreeMap;

use super::filters::{dilate, normals, premultiply};
use super::frame::{BatchShape, Frame};
use crate::base::maps::{Alpha, Look, Map, Shows};
use crate::base::problem::Problem;
use crate::base::raster::{Image, Pixel, swap_red_and_blue};
use crate::base::settings::Settings;
use crate::compute::buffer::{Buffer, BufferId};
use crate::compute::device::Device;
use crate::compute::plan::Plan;
use crate::compute::session::{Readback, Session};

/// What a source leaves on the device.
pub(crate) struct Sourced {
    pub(super) batch: BatchShape,
    /// By map. The albedo is always there, with straight alpha and not yet dilated. Normals are B, G, R, A.
    pub(crate) maps: BTreeMap<Map, Buffer<Pixel>>,
    /// From 0 to 1.
    pub(super) heights: Option<Buffer<f32>>,
}

impl Sourced {
    pub(super) fn new(batch: BatchShape, albedo: Buffer<Pixel>) -> Self {
        Sourced { batch, maps: [(Map::Albedo, albedo)].into(), heights: None }
    }

    /// Whether the look has a map of the surface that the source did not give, which may come from heights.
    pub(super) fn needs_heights(&self, look: &Look) -> bool {
        look.maps.iter().any(|map| map.shows() == Shows::OnSurface && !self.maps.contains_key(map))
    }

    /// Plans the passes that finish one map. `None` means that it is [plain](Map::plain) everywhere.
    fn plan_map(&self, plan: &mut Plan, map: Map, settings: &Settings, look: &Look) -> Option<Buffer<Pixel>> {
        match (map, self.maps.get(&map)) {
            (Map::Albedo, Some(albedo)) => Some(match look.alpha {
                Alpha::Straight => dilate(plan, self.batch, albedo, look.dilate, settings.tile),
                alpha => premultiply(plan, self.batch, albedo, alpha == Alpha::PremultipliedLinear),
            }),
            (Map::Normal, None) => Some(normals(plan, self.batch, self.heights.as_ref()?, settings)),
            (_, given) => given.cloned(),
        }
    }

    pub(super) fn finish(self, plan: &mut Plan, settings: &Settings, look: &Look) -> Finished {
        let maps = look.frame_maps().map(|map| (map, self.plan_map(plan, map, settings, look))).collect();
        Finished { batch: self.batch, maps }
    }
}

/// The buffers that hold a batch's frames once its plan has run.
pub(super) struct Finished {
    batch: BatchShape,
    maps: Vec<(Map, Option<Buffer<Pixel>>)>,
}

impl Finished {
    pub(super) fn buffers(&self) -> impl Iterator<Item = BufferId> {
        self.maps.iter().filter_map(|(_, buffer)| buffer.as_ref().map(Buffer::id))
    }

    /// Runs a plan from which nothing but the frames is wanted.
    pub(super) fn run<'a>(&self, device: &'a Device, plan: Plan<'a>) -> Result<Vec<Frame>, Problem> {
        Ok(self.frames(&Session::start(device, plan)?.read(&Vec::from_iter(self.buffers()))?))
    }

    pub(super) fn frames(&self, readback: &Readback) -> Vec<Frame> {
        let size = self.batch.size;
        let image = |frame: usize, map: Map, buffer: Option<&Buffer<Pixel>>| {
            let Some(buffer) = buffer else { return Image::filled(size, map.plain()) };
            let pixels = &readback.get(buffer)[frame * size.area()..][..size.area()];
            match map {
                Map::Normal => {
                    Image { size, pixels: pixels.iter().copied().map(swap_red_and_blue).collect() }
                }
                _ => Image { size, pixels: pixels.to_vec() },
            }
        };
        let frame = |frame| Frame {
            maps: self.maps.iter().map(|(map, buffer)| (*map, image(frame, *map, buffer.as_ref()))).collect(),
        };
        (0..self.batch.count as usize).map(frame).collect()
    }
}
