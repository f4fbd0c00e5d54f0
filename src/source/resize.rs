//! Resizes imported art. Filtering is premultiplied and in linear light, so clear pixels lend no colour.

use std::sync::LazyLock;

use crate::raster::{Image, Pixel, Size, srgb_to_linear};

type Light = [f32; 4];

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| srgb_to_linear(byte as u8)));

pub(super) fn resize(image: &Image, size: Size) -> Image {
    let across: Vec<_> = (0..size.width).map(|x| taps(x, size.width, image.size.width)).collect();
    let mut pixels = Vec::with_capacity(size.area());
    for y in 0..size.height {
        let mut line = vec![[0.0; 4]; image.size.width as usize];
        for (row, weight) in taps(y, size.height, image.size.height) {
            line.iter_mut()
                .zip(image.row(row))
                .for_each(|(sum, &pixel)| *sum = add(*sum, to_light(pixel), weight));
        }
        let filter = |taps: &Vec<(u32, f32)>| {
            taps.iter().fold([0.0; 4], |sum, &(x, weight)| add(sum, line[x as usize], weight))
        };
        pixels.extend(across.iter().map(filter).map(to_pixel));
    }
    Image { size, pixels }
}

/// The old pixels under new pixel `at`, and their weights: a tent, which cannot ring.
fn taps(at: u32, new_side: u32, old_side: u32) -> Vec<(u32, f32)> {
    let scale = old_side as f32 / new_side as f32;
    let (centre, reach) = ((at as f32 + 0.5) * scale, scale.max(1.0));
    let covered = (centre - reach) as u32..((centre + reach).ceil() as u32).min(old_side);
    let weight = |old: u32| (1.0 - (old as f32 + 0.5 - centre).abs() / reach).max(0.0);
    let total: f32 = covered.clone().map(weight).sum();
    covered.map(|old| (old, weight(old) / total)).collect()
}

fn add(sum: Light, light: Light, weight: f32) -> Light {
    std::array::from_fn(|channel| sum[channel] + light[channel] * weight)
}

fn to_light(pixel: Pixel) -> Light {
    let [red, green, blue, alpha] = pixel.to_le_bytes();
    let alpha = f32::from(alpha) / 255.0;
    let [red, green, blue] = [red, green, blue].map(|byte| LINEAR[byte as usize] * alpha);
    [red, green, blue, alpha]
}

fn to_pixel([red, green, blue, alpha]: Light) -> Pixel {
    let nearest_byte = |premultiplied: f32| {
        let linear = premultiplied / alpha.max(f32::MIN_POSITIVE);
        let above = LINEAR.partition_point(|&level| level < linear).clamp(1, 255);
        (above - usize::from(linear - LINEAR[above - 1] < LINEAR[above] - linear)) as u8
    };
    Pixel::from_le_bytes([
        nearest_byte(red),
        nearest_byte(green),
        nearest_byte(blue),
        (alpha * 255.0).round() as u8,
    ])
}
