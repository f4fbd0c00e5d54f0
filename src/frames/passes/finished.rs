//! Reads a batch's frames back from the device.

use super::develop::DeepBuffer;
use super::frame::{BatchShape, Frame};
use crate::base::depth::Depth;
use crate::base::maps::Map;
use crate::base::problem::Problem;
use crate::base::raster::{Image, Pixel, swap_red_and_blue};
use crate::compute::buffer::{Buffer, BufferId};
use crate::compute::device::Device;
use crate::compute::plan::Plan;
use crate::compute::session::{Readback, Session};

/// The buffers that hold a batch's frames once its plan has run. A map that has none is [plain](Map::plain) everywhere.
pub(super) struct Finished {
    pub(super) batch: BatchShape,
    pub(super) maps: Vec<(Map, Option<Buffer<Pixel>>)>,
    pub(super) deep: Vec<((Map, Depth), Option<DeepBuffer>)>,
}

impl Finished {
    pub(super) fn buffers(&self) -> impl Iterator<Item = BufferId> {
        let deep = self.deep.iter().filter_map(|(_, buffer)| buffer.as_ref().map(Buffer::id));
        self.maps.iter().filter_map(|(_, buffer)| buffer.as_ref().map(Buffer::id)).chain(deep)
    }

    /// Runs a plan from which nothing but the frames is wanted.
    pub(super) fn run<'a>(&self, device: &'a Device, plan: Plan<'a>) -> Result<Vec<Frame>, Problem> {
        Ok(self.frames(&Session::start(device, plan)?.read(&Vec::from_iter(self.buffers()))?))
    }

    pub(super) fn frames(&self, readback: &Readback) -> Vec<Frame> {
        let size = self.batch.size;
        let frame = |frame: usize| {
            let own = frame * size.area()..(frame + 1) * size.area();
            let image = |map: Map, buffer: Option<&Buffer<Pixel>>| {
                let Some(buffer) = buffer else { return Image::filled(size, map.plain()) };
                let pixels = &readback.get(buffer)[own.clone()];
                match map {
                    Map::Normal => {
                        Image { size, pixels: pixels.iter().copied().map(swap_red_and_blue).collect() }
                    }
                    _ => Image { size, pixels: pixels.to_vec() },
                }
            };
            let deep_image = |(map, depth): (Map, Depth), buffer: Option<&DeepBuffer>| match buffer {
                Some(buffer) => {
                    Image { size, pixels: bytemuck::cast_slice(&readback.get(buffer)[own.clone()]).to_vec() }
                }
                None => Image::filled(size, depth.of_background(map.plain())),
            };
            Frame {
                maps: self.maps.iter().map(|(map, buffer)| (*map, image(*map, buffer.as_ref()))).collect(),
                deep: self
                    .deep
                    .iter()
                    .map(|(which, buffer)| (*which, deep_image(*which, buffer.as_ref())))
                    .collect(),
                tracking: None,
            }
        };
        (0..self.batch.count as usize).map(frame).collect()
    }
}
