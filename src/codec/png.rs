//! RGBA PNG, of 8 or 16 bits.

use png::{BitDepth, ColorType, DeflateCompression, Encoder};

use crate::base::depth::DeepPixel;
use crate::base::raster::{Image, Size};

pub(crate) fn encode(image: &Image) -> Vec<u8> {
    write(image.size, BitDepth::Eight, image.bytes())
}

pub(super) fn encode_deep(image: &Image<DeepPixel>) -> Vec<u8> {
    write(
        image.size,
        BitDepth::Sixteen,
        bytemuck::cast_slice(&image.map(|pixel| pixel.map(u16::to_be)).pixels),
    )
}

fn write(size: Size, depth: BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, size.width, size.height);
    encoder.set_depth(depth);
    encoder.set_color(ColorType::Rgba);
    // Level 1 is half as large again, and level 6 takes twice as long to save a twentieth.
    encoder.set_deflate_compression(DeflateCompression::Level(3));
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(samples))
        .expect("memory takes any image");
    file
}
