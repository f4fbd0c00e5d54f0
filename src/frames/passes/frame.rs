//! A finished frame, and the batches in which frames go through the passes.

use serde::{Deserialize, Serialize};

use crate::base::depth::{DeepPixel, Depth};
use crate::base::maps::{Map, Shows};
use crate::base::raster::{Image, OPAQUE, Pixel, Rect, Size, runs};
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
#[derive(Clone)]
pub(crate) struct Frame {
    /// As [`Look::frame_maps`](crate::base::maps::Look::frame_maps) lists them, so the albedo is first.
    pub(crate) maps: Vec<(Map, Image)>,
    /// As [`Look::deep_maps`](crate::base::maps::Look::deep_maps) lists them.
    pub(crate) deep: Vec<((Map, Depth), Image<DeepPixel>)>,
    /// Present once its motion map has been made.
    pub(crate) tracking: Option<Tracking>,
}

/// What a frame's motion map needs beside it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Tracking {
    /// What a full byte means, in widths and heights of the frame. It is the same throughout a clip.
    pub(crate) scale: f64,
    /// Around what the frames before and after show. A game draws that too while it blends them with this one.
    pub(crate) reach: Option<Rect>,
}

impl Frame {
    pub(crate) fn size(&self) -> Size {
        self.maps[0].1.size
    }

    /// Around what the maps of one kind show: alpha above `threshold`, or any light.
    pub(crate) fn visible_bounds(&self, kind: Shows, threshold: u8) -> Option<Rect> {
        let whole = Rect { x: 0, y: 0, size: self.size() };
        self.runs(kind, threshold, whole).reduce(Rect::union)
    }

    /// Parts of the rows of `within` that together cover every pixel there with any light, or alpha above `threshold`.
    pub(crate) fn visible_runs(&self, within: Rect, threshold: u8) -> impl Iterator<Item = Rect> {
        self.runs(Shows::ByOwnAlpha, threshold, within).chain(self.runs(Shows::AsLight, 0, within))
    }

    fn runs(&self, kind: Shows, threshold: u8, within: Rect) -> impl Iterator<Item = Rect> {
        let (channels, above) =
            if kind == Shows::AsLight { (!OPAQUE, 0) } else { (OPAQUE, Pixel::from(threshold) << 24) };
        let images = self.maps.iter().filter(move |(map, _)| map.shows() == kind);
        images.flat_map(move |(_, image)| {
            runs(&image.pixels, image.size.width, within, move |pixel| pixel & channels > above)
        })
    }

    pub(crate) fn into_albedo(mut self) -> Image {
        self.maps.swap_remove(0).1
    }

    pub(crate) fn map(&self, map: Map) -> Option<&Image> {
        self.maps.iter().find(|(own, _)| *own == map).map(|(_, image)| image)
    }
}
