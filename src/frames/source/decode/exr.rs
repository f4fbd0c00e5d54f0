//! Converts EXR pixels (linear HDR, premultiplied alpha) to those of an atlas (8-bit sRGB, straight alpha).

use crate::base::maps::Painted;
use crate::base::raster::{ColorSpace, Image, OPAQUE, Pixel, Size, linear_to_srgb, unit_to_byte};

/// Tone mapping: a colour brighter than 1 is scaled down and mixed with white. Matches `to_stored` in `stored.wgsl`.
fn roll_off(light: [f32; 3]) -> [f32; 3] {
    let peak = light.into_iter().fold(1.0, f32::max);
    light.map(|channel| channel / peak + (1.0 - channel / peak) * (peak - 1.0) / (peak + 2.0))
}

fn pixel(light: [f32; 3], to_byte: fn(f32) -> u8, alpha: u8) -> Pixel {
    let [red, green, blue] = light.map(to_byte);
    Pixel::from_le_bytes([red, green, blue, alpha])
}

/// Splits an image into colour and emission. Light that straight alpha cannot carry, such as a flame with zero alpha,
/// goes to the emissive image. Data in `ColorSpace::Linear` is only unpremultiplied.
pub(super) fn store(size: Size, floats: &[[f32; 4]], space: ColorSpace) -> Painted<Image> {
    let split = |floats: &[f32; 4]| {
        let [red, green, blue, alpha] = floats.map(|float| if float > 0.0 { float.min(1e6) } else { 0.0 });
        let (light, alpha) = ([red, green, blue], alpha.min(1.0));
        let straight = light.map(|channel| if unit_to_byte(alpha) > 0 { channel / alpha } else { 0.0 });
        if space == ColorSpace::Linear {
            return (pixel(straight, unit_to_byte, unit_to_byte(alpha)), OPAQUE);
        }
        let (color, whole) = (roll_off(straight), roll_off(light));
        let rest = [0, 1, 2].map(|channel| whole[channel] - color[channel] * alpha);
        (pixel(color, linear_to_srgb, unit_to_byte(alpha)), pixel(rest, linear_to_srgb, 255))
    };
    let (color, emitted): (Vec<_>, Vec<_>) = floats.iter().map(split).unzip();
    let emissive = emitted.iter().any(|&pixel| pixel != OPAQUE).then_some(Image { size, pixels: emitted });
    Painted { emissive, ..Painted::plain(Image { size, pixels: color }) }
}
