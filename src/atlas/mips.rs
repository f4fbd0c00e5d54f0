//! The smaller levels of a cell, or of a whole page.

use std::ops::RangeInclusive;

use crate::base::filter::{Sample, halve, to_pixel, to_sample};
use crate::base::maps::{Alpha, Look, Map, Shows};
use crate::base::problem::Problem;
use crate::base::raster::{
    Image, OPAQUE, Pixel, linear_to_srgb, premultiplied, srgb_to_linear, straight, unit_to_byte,
};
use crate::compute::device::Device;
use crate::frames::passes;

/// What a clear pixel's surface counts for, so that a wholly clear square still has one.
const CLEAR_WEIGHT: f32 = 1e-5;

/// Some mip levels of one map, where `image` is level 0. `albedo` is that of the same pixels, if the look has one.
pub(crate) fn smaller_levels(
    device: &Device,
    look: &Look,
    (map, image): (Map, &Image),
    albedo: Option<&Image>,
    wanted: RangeInclusive<u32>,
) -> Result<Vec<Image>, Problem> {
    let first_row = |y: u32| match albedo.filter(|_| map.shows() == Shows::OnSurface) {
        Some(albedo) => {
            let covered = |(&pixel, albedo): (&Pixel, &Pixel)| {
                to_sample(pixel, map).map(|part| part * ((albedo >> 24) as f32 / 255.0).max(CLEAR_WEIGHT))
            };
            image.row(y).iter().zip(albedo.row(y)).map(covered).collect()
        }
        None => image.row(y).iter().map(|&pixel| page_sample(pixel, map, look.alpha_of(map))).collect(),
    };
    let (mut levels, mut larger) = (Vec::new(), None::<Image<Sample>>);
    for level in 1..=*wanted.end() {
        let samples = match larger {
            Some(larger) => halve(larger.size, |y| larger.row(y).to_vec()),
            None => halve(image.size, first_row),
        };
        levels.extend(
            wanted.contains(&level).then(|| samples.map(|sample| stored(sample, map, look.alpha_of(map)))),
        );
        larger = Some(samples);
    }
    match (map.shows(), look.alpha) {
        (Shows::ByOwnAlpha, Alpha::Straight) if !levels.is_empty() => {
            passes::dilate_each(device, &levels, look.dilate)
        }
        _ => Ok(levels),
    }
}

fn stored(sample: Sample, map: Map, alpha: Alpha) -> Pixel {
    match alpha {
        Alpha::Straight => to_pixel(sample, map) | if map.has_alpha() { 0 } else { OPAQUE },
        Alpha::Premultiplied => premultiplied(to_pixel(sample, map)),
        Alpha::PremultipliedLinear => {
            let [red, green, blue] = [0, 1, 2].map(|channel| linear_to_srgb(sample[channel]));
            Pixel::from_le_bytes([red, green, blue, unit_to_byte(sample[3])])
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
