//! Averages pixels. Filtering is premultiplied and in linear light, so clear pixels lend no colour.

use super::maps::{Channels, Map};
use super::raster::{
    Image, Pixel, Size, byte_to_normal, linear_to_srgb, normal_to_byte, srgb_to_linear, unit_to_byte,
};

/// Three channels that may be averaged, multiplied by the fourth, which is alpha. A packed map has four plain numbers.
pub(crate) type Sample = [f32; 4];

pub(crate) fn resize(image: &Image, size: Size, map: Map) -> Image {
    resample(image, size, |pixel| to_sample(pixel, map), |sample| to_pixel(sample, map))
}

/// Resizes an image of any kind of pixel, which `read` and `write` convert to samples and back.
pub(crate) fn resample<P: Copy + Default>(
    image: &Image<P>,
    size: Size,
    read: impl Fn(P) -> Sample,
    write: impl Fn(Sample) -> P,
) -> Image<P> {
    let across: Vec<_> = (0..size.width).map(|x| taps(x, size.width, image.size.width)).collect();
    let mut pixels = Vec::with_capacity(size.area());
    for y in 0..size.height {
        let mut line = vec![[0.0; 4]; image.size.width as usize];
        for (row, weight) in taps(y, size.height, image.size.height) {
            line.iter_mut()
                .zip(image.row(row))
                .for_each(|(sum, &pixel)| *sum = add(*sum, read(pixel), weight));
        }
        let filter = |taps: &Vec<(u32, f32)>| {
            taps.iter().fold([0.0; 4], |sum, &(x, weight)| add(sum, line[x as usize], weight))
        };
        pixels.extend(across.iter().map(|taps| write(filter(taps))));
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

/// The next mip level of an image of this size, whose rows `row` gives. Each new pixel is the mean of the area under it.
pub(crate) fn halve(size: Size, row: impl Fn(u32) -> Vec<Sample>) -> Image<Sample> {
    let half = size.at_level(1);
    let across = Vec::from_iter((0..half.width).map(|x| covered(x, half.width, size.width)));
    let mut pixels = vec![[0.0; 4]; half.area()];
    for (y, line) in (0..).zip(pixels.chunks_mut(half.width as usize)) {
        for (old_y, height) in covered(y, half.height, size.height) {
            let old = row(old_y);
            for (sum, taps) in line.iter_mut().zip(&across) {
                *sum = taps.iter().fold(*sum, |sum, &(x, width)| add(sum, old[x as usize], width * height));
            }
        }
    }
    Image { size: half, pixels }
}

/// The old pixels under new pixel `at`, and the share of it that each covers.
fn covered(at: u32, new_side: u32, old_side: u32) -> Vec<(u32, f32)> {
    // In units of which an old pixel has `new_side`, and a new one `old_side`.
    let (start, end) = (at * old_side, (at + 1) * old_side);
    let overlap = |old: u32| end.min((old + 1) * new_side) - start.max(old * new_side);
    (start / new_side..end.div_ceil(new_side))
        .map(|old| (old, overlap(old) as f32 / old_side as f32))
        .collect()
}

fn add(sum: Sample, sample: Sample, weight: f32) -> Sample {
    std::array::from_fn(|channel| sum[channel] + sample[channel] * weight)
}

pub(crate) fn to_sample(pixel: Pixel, map: Map) -> Sample {
    let [red, green, blue, alpha] = pixel.to_le_bytes();
    let alpha = f32::from(alpha) / 255.0;
    let weight = if map.channels() == Channels::Packed { 1.0 } else { alpha };
    let [red, green, blue] = [red, green, blue].map(|byte| match map.channels() {
        Channels::Color => srgb_to_linear(byte),
        Channels::Direction => byte_to_normal(byte),
        Channels::Data | Channels::Packed => f32::from(byte) / 255.0,
    } * weight);
    [red, green, blue, alpha]
}

pub(crate) fn to_pixel([red, green, blue, alpha]: Sample, map: Map) -> Pixel {
    let scale = match map.channels() {
        Channels::Direction => (red * red + green * green + blue * blue).sqrt(),
        Channels::Packed => 1.0,
        Channels::Color | Channels::Data => alpha,
    };
    if map.channels() == Channels::Direction && scale < 1e-6 {
        return map.background();
    }
    let [red, green, blue] =
        [red, green, blue].map(|channel| channel / scale.max(f32::MIN_POSITIVE)).map(|value| {
            match map.channels() {
                Channels::Color => linear_to_srgb(value),
                Channels::Direction => normal_to_byte(value),
                Channels::Data | Channels::Packed => unit_to_byte(value),
            }
        });
    Pixel::from_le_bytes([red, green, blue, unit_to_byte(alpha)])
}
