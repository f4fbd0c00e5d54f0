//! Encodes animated previews as GIF or lossless WebP. Both loop for ever. All frames must be the same size.

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, RgbaImage};

use super::webp::{chunk, riff, still};
use crate::base::raster::Image;
use crate::files::cache::Cache;

/// Each frame's duration in whole ticks. Start times are rounded, not durations, so the error does not accumulate.
fn delays(fps: f64, ticks_per_second: f64) -> impl Iterator<Item = u32> {
    let start = move |frame: u32| (f64::from(frame) * ticks_per_second / fps).round() as u32;
    (0..).map(move |frame| start(frame + 1).saturating_sub(start(frame)))
}

/// GIF has no partial alpha, so the frames are shown over black.
pub(crate) fn gif(frames: &[Image], fps: f64) -> Vec<u8> {
    /// Above this rate, frames are dropped: browsers stretch a delay under 20 ms to 100 ms.
    const MAX_FPS: f64 = 50.0;
    let step = (fps / MAX_FPS).ceil();
    let over_black = |pixel: &u32| {
        let [red, green, blue, alpha] = pixel.to_le_bytes().map(u32::from);
        [red * alpha, green * alpha, blue * alpha, 255 * 255].map(|product| ((product + 127) / 255) as u8)
    };
    let frames = frames.iter().step_by(step as usize).zip(delays(fps / step, 100.0)).map(|(image, delay)| {
        let bytes = image.pixels.iter().flat_map(over_black).collect();
        let image =
            RgbaImage::from_raw(image.size.width, image.size.height, bytes).expect("four bytes a pixel");
        Frame::from_parts(image, 0, 0, Delay::from_numer_denom_ms(10 * delay, 1))
    });
    let mut file = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut file, 5);
    encoder
        .set_repeat(Repeat::Infinite)
        .and_then(|()| encoder.encode_frames(frames))
        .expect("memory takes any frame");
    drop(encoder);
    file
}

pub(crate) fn webp(frames: &[Image], fps: f64) -> Vec<u8> {
    const HAS_ALPHA_AND_ANIMATION: u8 = 0x12;
    const REPLACES_THE_CANVAS: u8 = 0x02;
    let three_bytes = |number: u32| number.to_le_bytes()[..3].to_vec();
    let size = frames[0].size.to_array().map(|side| three_bytes(side - 1)).concat();
    let mut body = chunk(b"VP8X", &[&[HAS_ALPHA_AND_ANIMATION, 0, 0, 0], &size[..]].concat());
    // A transparent background, and a loop count of 0, which means for ever.
    body.extend(chunk(b"ANIM", &[0; 6]));
    for (image, delay) in frames.iter().zip(delays(fps, 1000.0)) {
        let still = &still(image, &Cache::default());
        body.extend(chunk(
            b"ANMF",
            &[&[0; 6], &size[..], &three_bytes(delay), &[REPLACES_THE_CANVAS], still].concat(),
        ));
    }
    riff(&body)
}
