//! The passes against plain scalar versions, as WGSL that both backends share cannot catch its own bugs.

use proptest::prelude::RngExt;

use super::{cpus, gpu, random, random_image};
use crate::base::maps::{Alpha, Look, Map};
use crate::base::painted::Painted;
use crate::base::picture::Picture;
use crate::base::raster::{Image, Pixel, Size, share_within_one};
use crate::base::settings::{Given, NormalY, Settings};
use crate::compute::device::Device;
use crate::frames::passes::import;

fn points(size: Size) -> impl Iterator<Item = (i32, i32)> {
    (0..size.height as i32).flat_map(move |y| (0..size.width as i32).map(move |x| (x, y)))
}

/// The pixel at a point, or `None` beyond an edge that does not wrap.
fn index(size: Size, x: i32, y: i32, wraps: bool) -> Option<usize> {
    let (width, height) = (size.width as i32, size.height as i32);
    let inside = wraps || ((0..width).contains(&x) && (0..height).contains(&y));
    inside.then(|| (y.rem_euclid(height) * width + x.rem_euclid(width)) as usize)
}

fn dilated(image: &Image, rounds: u32, wraps: bool) -> Vec<Pixel> {
    let mut known: Vec<Option<[u8; 4]>> =
        image.pixels.iter().map(|pixel| Some(pixel.to_le_bytes()).filter(|bytes| bytes[3] > 0)).collect();
    for _ in 0..rounds {
        let fill = |(x, y): (i32, i32)| {
            let around = points(Size::new(3, 3))
                .filter_map(|(dx, dy)| known[index(image.size, x + dx - 1, y + dy - 1, wraps)?]);
            let around: Vec<_> = around.collect();
            let mean = |channel: usize| {
                (around.iter().map(|bytes| usize::from(bytes[channel])).sum::<usize>() + around.len() / 2)
                    / around.len()
            };
            (!around.is_empty()).then(|| [mean(0) as u8, mean(1) as u8, mean(2) as u8, 0])
        };
        known = points(image.size).zip(&known).map(|(point, own)| own.or_else(|| fill(point))).collect();
    }
    known.into_iter().map(|bytes| Pixel::from_le_bytes(bytes.unwrap_or_default())).collect()
}

fn normals(image: &Image, settings: &Settings) -> Vec<Pixel> {
    let Size { width, height } = image.size;
    let h = |x: i32, y: i32| {
        let clamped = index(image.size, x.clamp(0, width as i32 - 1), y.clamp(0, height as i32 - 1), false);
        let at = if settings.tile { index(image.size, x, y, true) } else { clamped };
        let [red, green, blue, alpha] =
            image.pixels[at.unwrap()].to_le_bytes().map(|byte| f64::from(byte) / 255.0);
        (0.2126 * red + 0.7152 * green + 0.0722 * blue) * alpha * settings.depth * f64::from(height)
    };
    let normal = |(x, y): (i32, i32)| {
        let sobel = |slope: &dyn Fn(i32) -> f64| (slope(-1) + 2.0 * slope(0) + slope(1)) / 8.0;
        let (across, down) = (
            sobel(&|dy| h(x + 1, y + dy) - h(x - 1, y + dy)),
            sobel(&|dx| h(x + dx, y + 1) - h(x + dx, y - 1)),
        );
        let up = if settings.normal_y == NormalY::Up { down } else { -down };
        let byte = |part: f64| (part / (across * across + down * down + 1.0).sqrt() * 127.5 + 128.0) as u8;
        Pixel::from_le_bytes([byte(-across), byte(up), byte(1.0), 255])
    };
    points(image.size).map(normal).collect()
}

fn premultiplied(image: &Image) -> Vec<Pixel> {
    let multiply = |[red, green, blue, alpha]: [u8; 4]| {
        let scale = |byte: u8| (f64::from(byte) * f64::from(alpha) / 255.0).round() as u8;
        Pixel::from_le_bytes([scale(red), scale(green), scale(blue), alpha])
    };
    image.pixels.iter().map(|pixel| multiply(pixel.to_le_bytes())).collect()
}

fn check(device: &Device) {
    for seed in 0..40 {
        let mut random = random(seed);
        let size = if seed < 4 {
            Size::new(1 + seed as u32 % 2, 1 + seed as u32 / 2)
        } else {
            Size::new(random.random_range(1..50), random.random_range(1..30))
        };
        let images = [seed, seed + 100].map(|seed| random_image(size, seed));
        let normal_y = if random.random() { NormalY::Up } else { NormalY::Down };
        let settings = Settings {
            tile: random.random(),
            normal_y,
            depth: random.random_range(0.0..0.5),
            ..Given::default().or_defaults()
        };
        let alpha = if seed % 5 == 4 { Alpha::Premultiplied } else { Alpha::Straight };
        let look = Look {
            maps: vec![Map::Albedo, Map::Normal],
            alpha,
            dilate: [8, 8, 0, 3][seed as usize % 4],
            deep: Vec::new(),
        };
        let art = Vec::from_iter(images.iter().cloned().map(Picture::Bytes).map(Painted::plain));
        for (image, frame) in
            images.iter().zip(import(device, &art, Default::default(), &settings, &look).unwrap())
        {
            let albedo = if alpha == Alpha::Straight {
                dilated(image, look.dilate, settings.tile)
            } else {
                premultiplied(image)
            };
            assert!(frame.maps[0].1.pixels == albedo, "albedo, seed {seed}, {}", device.name());
            let share =
                share_within_one(&frame.map(Map::Normal).unwrap().pixels, &normals(image, &settings), false);
            assert_eq!(share, 1.0, "normals, seed {seed}, {}", device.name());
        }
    }
}

#[test]
fn the_cpu_matches_the_scalar_passes() {
    cpus().iter().for_each(check);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_gpu_matches_the_scalar_passes() {
    check(&gpu());
}
