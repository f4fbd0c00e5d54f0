//! OpenEXR, as RGBA half floats in ZIP-compressed scan lines.

use std::io::Cursor;

use exr::prelude::{Encoding, SpecificChannels, Vec2, WritableImage, f16};

use crate::base::depth::DeepPixel;
use crate::base::raster::Image;

pub(super) fn encode(image: &Image<DeepPixel>) -> Vec<u8> {
    let pixel =
        |Vec2(x, y): Vec2<usize>| <(f16, f16, f16, f16)>::from(image.row(y as u32)[x].map(f16::from_bits));
    let (size, mut file) = ((image.size.width as usize, image.size.height as usize), Vec::new());
    exr::image::Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, SpecificChannels::rgba(pixel))
        .write()
        .to_buffered(Cursor::new(&mut file))
        .expect("memory takes any image");
    file
}
