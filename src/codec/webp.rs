//! WebP.
use crate::raster::Image;
pub(crate) fn encode(image: &Image) -> Vec<u8> {
    let mut file = Vec::new();
    image_webp::WebPEncoder::new(&mut file)
        .encode(image.bytes(), image.size.width, image.size.height, image_webp::ColorType::Rgba8)
        .expect("x");
    file
}
