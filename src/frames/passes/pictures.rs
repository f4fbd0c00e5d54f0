//! An artist's pictures on the device, at the precision that their files have. See `painted.wgsl`.

use super::develop::Exact;
use super::frame::BatchShape;
use crate::base::maps::{Channels, Map};
use crate::base::picture::Picture;
use crate::base::raster::Pixel;
use crate::compute::buffer::Buffer;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;

#[derive(Clone)]
pub(crate) struct DevicePictures {
    pub(super) words: Buffer<u32>,
    /// The position of their variant in [`Picture`].
    pub(super) kind: u32,
}

impl DevicePictures {
    pub(crate) fn of_bytes(words: Buffer<Pixel>) -> Self {
        DevicePictures { words, kind: 0 }
    }

    /// They must all be of one kind.
    pub(super) fn upload(plan: &mut Plan, pictures: &[&Picture]) -> Self {
        let words = pictures.iter().map(|picture| match picture {
            Picture::Bytes(image) => &image.pixels[..],
            Picture::Stored(image) | Picture::Light(image) => bytemuck::cast_slice(&image.pixels),
        });
        let kind = u32::from(pictures[0].floats().is_some()) + u32::from(pictures[0].is_light());
        DevicePictures { words: plan.upload(Vec::from_iter(words).concat()), kind }
    }

    pub(super) fn exact(&self, plan: &mut Plan, batch: BatchShape, map: Map) -> Exact {
        let exact = batch.buffer();
        let given = arguments! {
            kind: self.kind,
            is_color: map.channels() == Channels::Color,
            is_black_clear: map.channels() == Channels::Direction,
            words: &self.words,
            exact: &exact,
        };
        plan.dispatch(pass!("unpack"), batch.grid(), &given);
        exact
    }
}
