//! 8-bit RGBA PNG.

use png::{ColorType, DeflateCompression, Encoder};

use crate::base::raster::Image;

pub(crate) fn encode(image: &Image) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, image.size.width, image.size.height);
    encoder.set_color(ColorType::Rgba);
    // Level 1 is half as large again, and level 6 takes twice as long to save a twentieth.
    encoder.set_deflate_compression(DeflateCompression::Level(3));
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(image.bytes()))
        .expect("memory takes any image");
    file
}
