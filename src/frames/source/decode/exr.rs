//! EXR holds linear, premultiplied light of any brightness, and an atlas holds straight sRGB bytes.

use crate::base::maps::Painted;
use crate::base::raster::{ColorSpace, Image, OPAQUE, Pixel, Size, linear_to_srgb, unit_to_byte};

/// As `to_stored` in `stored.wgsl` does.
fn roll_off(light: [f32; 3]) -> [f32; 3] {
    let peak = light.into_iter().fold(1.0, f32::max);
    light.map(|channel| channel / peak + (1.0 - channel / peak) * (peak - 1.0) / (peak + 2.0))
}

fn pixel(light: [f32; 3], to_byte: fn(f32) -> u8, alpha: u8) -> Pixel {
    let [red, green, blue] = light.map(to_byte);
    Pixel::from_le_bytes([red, green, blue, alpha])
}

/// Light that a pixel's alpha cannot carry, as a flame's with no alpha at all, is emitted.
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
