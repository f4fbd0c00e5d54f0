//! Judges what a stage made.

use super::{Made, Stage};
use crate::raster::{Pixel, share_within_one, swap_red_and_blue};

impl Stage {
    /// An ASTC file's pixels, by a decoder that shares no code with the encoder.
    fn decoded(&self, made: &Made) -> Option<Vec<Pixel>> {
        const HEADER_BYTES: usize = 16;
        let (Made::File(file), Some(original)) = (made, &self.original) else { return None };
        let ([width, height], mut pixels) = (original.size.to_array(), vec![0; self.pixels]);
        texture2ddecoder::decode_astc_4_4(
            &file[HEADER_BYTES..],
            width as usize,
            height as usize,
            &mut pixels,
        )
        .ok()?;
        Some(pixels.into_iter().map(swap_red_and_blue).collect())
    }

    /// Over all four channels, for a lossy stage.
    pub(crate) fn psnr(&self, made: &Made) -> Option<f64> {
        let (decoded, original) = (self.decoded(made)?, self.original.as_ref()?.bytes());
        let misses = bytemuck::cast_slice::<_, u8>(&decoded)
            .iter()
            .zip(original)
            .map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2));
        Some(10.0 * libm::log10(255.0 * 255.0 * original.len() as f64 / misses.sum::<f64>().max(1.0)))
    }

    /// The share of bytes that are within 1 in two results.
    pub(crate) fn parity(&self, a: &Made, b: &Made) -> Option<f64> {
        match (a, b) {
            (Made::Pixels(a, hides_clear), Made::Pixels(b, _)) => Some(share_within_one(a, b, *hides_clear)),
            _ => Some(share_within_one(&self.decoded(a)?, &self.decoded(b)?, false)),
        }
    }
}
