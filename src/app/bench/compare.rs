//! Judges what a stage made.

use super::stage::{Stage, StageOutput};
use crate::base::maps::Map;
use crate::base::raster::{Pixel, psnr, share_within_one};

impl Stage {
    fn decoded(&self, made: &StageOutput) -> Option<Vec<Pixel>> {
        let (StageOutput::File(file), Some((original, format))) = (made, &self.original) else { return None };
        Some(format.decode(file, original.size, Map::Albedo, 0)?.pixels)
    }

    /// Over all four channels, for a lossy stage.
    pub(crate) fn psnr(&self, made: &StageOutput) -> Option<f64> {
        let (decoded, original) = (self.decoded(made)?, self.original.as_ref()?.0.bytes());
        let misses = bytemuck::cast_slice::<_, u8>(&decoded)
            .iter()
            .zip(original)
            .map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2));
        Some(psnr(misses.sum(), original.len() as f64))
    }

    /// The share of bytes that are within 1 in two results.
    pub(crate) fn parity(&self, a: &StageOutput, b: &StageOutput) -> Option<f64> {
        match (a, b) {
            (StageOutput::Pixels { pixels: a, hides_clear }, StageOutput::Pixels { pixels: b, .. }) => {
                Some(share_within_one(a, b, *hides_clear))
            }
            _ => Some(share_within_one(&self.decoded(a)?, &self.decoded(b)?, false)),
        }
    }
}
