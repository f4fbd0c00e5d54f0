//! A finished frame, and the batches in which frames go through the passes.

use crate::base::maps::Map;
use crate::base::raster::{Image, Size};
use crate::compute::buffer::{Buffer, Element};

/// The pixels of one batch, unless a single frame is larger. It bounds the memory that a thread holds.
pub(crate) const BATCH_PIXELS: usize = 1 << 18;

/// Frames of one size that share a plan. They lie one after another in each buffer.
#[derive(Clone, Copy)]
pub(crate) struct BatchShape {
    pub(crate) size: Size,
    pub(crate) count: u32,
}

impl BatchShape {
    pub(super) fn pixels(self) -> usize {
        self.size.area() * self.count as usize
    }

    pub(super) fn grid(self) -> [u32; 3] {
        [self.size.width, self.size.height, self.count]
    }

    /// With an element for each pixel.
    pub(super) fn buffer<T: Element>(self) -> Buffer<T> {
        Buffer::zeroed(self.pixels())
    }
}

/// One untrimmed picture of a clip, in the bytes that go onto pages.
pub(crate) struct Frame {
    /// As [`Look::frame_maps`](crate::base::maps::Look::frame_maps) lists them, so the albedo is first.
    pub(crate) maps: Vec<(Map, Image)>,
}

impl Frame {
    pub(crate) fn size(&self) -> Size {
        self.maps[0].1.size
    }

    pub(crate) fn into_albedo(mut self) -> Image {
        self.maps.swap_remove(0).1
    }

    pub(crate) fn map(&self, map: Map) -> Option<&Image> {
        self.maps.iter().find(|(own, _)| *own == map).map(|(_, image)| image)
    }
}
