//! Pixels of 16 bits a channel, for the formats that keep more than bytes.

use exr::prelude::f16;
use serde::Serialize;

use super::raster::Pixel;

/// R, G, B and A, as some [`Depth`] has them.
pub(crate) type DeepPixel = [u16; 4];

/// The numbers are those of `develop.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) enum Depth {
    /// What bytes would hold, from 0 to 65535.
    Words = 1,
    /// Half floats. Colour is linear light, and is not tone-mapped.
    Halves = 2,
}

impl Depth {
    /// For a map's background, each of whose bytes stands for 0, a half or 1.
    pub(crate) fn of_background(self, pixel: Pixel) -> DeepPixel {
        pixel.to_le_bytes().map(|byte| f32::from(byte.div_ceil(128)) / 2.0).map(|unit| match self {
            Depth::Words => (unit * 65535.0).round() as u16,
            Depth::Halves => f16::from_f32(unit).to_bits(),
        })
    }
}
