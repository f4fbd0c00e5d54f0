//! The smaller levels of a cell. Each is made from the cell alone, so none can mix two frames.

use super::cell::Cell;
use crate::base::filter::{Sample, halve, to_pixel, to_sample};
use crate::base::maps::{Alpha, Look, Map, Shows};
use crate::base::problem::Problem;
use crate::base::raster::{Image, OPAQUE, Pixel, Size, linear_to_srgb, srgb_to_linear, unit_to_byte};
use crate::compute::device::Device;
use crate::frames::passes;

/// What a clear pixel's surface counts for, so that a wholly clear square still has one.
const CLEAR_WEIGHT: f32 = 1e-5;

impl Cell {
    /// `count` images after the cell's own, for the map at `position` in the look.
    pub(crate) fn smaller_levels(
        &self,
        device: &Device,
        look: &Look,
        position: usize,
        count: u32,
    ) -> Result<Vec<Image>, Problem> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let (map, mut size) = (look.maps[position], self.cut.cell.size);
        let mut samples = self.samples(look, position);
        let stored = |&sample: &Sample| match (map.shows(), look.alpha) {
            (Shows::ByOwnAlpha, Alpha::Straight) => to_pixel(sample, map),
            (Shows::ByOwnAlpha, Alpha::Premultiplied) => premultiplied(to_pixel(sample, map)),
            (Shows::ByOwnAlpha, Alpha::PremultipliedLinear) => {
                let [red, green, blue, alpha] = sample;
                Pixel::from_le_bytes([
                    linear_to_srgb(red),
                    linear_to_srgb(green),
                    linear_to_srgb(blue),
                    unit_to_byte(alpha),
                ])
            }
            _ => to_pixel(sample, map) | OPAQUE,
        };
        let mut levels = Vec::new();
        for _ in 0..count {
            (samples, size) = (halve(&samples, size.width), Size::new(size.width / 2, size.height / 2));
            levels.push(Image { size, pixels: samples.iter().map(stored).collect() });
        }
        match (map.shows(), look.alpha) {
            (Shows::ByOwnAlpha, Alpha::Straight) => passes::dilate_each(device, &levels, look.dilate),
            _ => Ok(levels),
        }
    }

    fn samples(&self, look: &Look, position: usize) -> Vec<Sample> {
        let (map, pixels) = (look.maps[position], self.images[position].pixels.iter().copied());
        match map.shows() {
            Shows::OnSurface if look.has(Map::Albedo) => {
                let covered = |(pixel, albedo): (Pixel, &Pixel)| {
                    to_sample(pixel, map).map(|part| part * ((albedo >> 24) as f32 / 255.0).max(CLEAR_WEIGHT))
                };
                pixels.zip(&self.images[0].pixels).map(covered).collect()
            }
            _ => pixels.map(|pixel| page_sample(pixel, map, look.alpha_of(map))).collect(),
        }
    }
}

/// A page's pixel as something that can be averaged. `alpha` is how that map stores it.
pub(crate) fn page_sample(pixel: Pixel, map: Map, alpha: Alpha) -> Sample {
    match alpha {
        Alpha::Straight => to_sample(pixel, map),
        Alpha::Premultiplied => to_sample(straight(pixel), map),
        Alpha::PremultipliedLinear => {
            let [red, green, blue, alpha] = pixel.to_le_bytes();
            [srgb_to_linear(red), srgb_to_linear(green), srgb_to_linear(blue), f32::from(alpha) / 255.0]
        }
    }
}

fn premultiplied(pixel: Pixel) -> Pixel {
    scale_color(pixel, pixel >> 24, 255)
}

fn straight(pixel: Pixel) -> Pixel {
    scale_color(pixel, 255, (pixel >> 24).max(1))
}

fn scale_color(pixel: Pixel, times: u32, over: u32) -> Pixel {
    let [color @ .., alpha] = pixel.to_le_bytes();
    let [red, green, blue] = color.map(|byte| ((u32::from(byte) * times + over / 2) / over).min(255) as u8);
    Pixel::from_le_bytes([red, green, blue, alpha])
}
