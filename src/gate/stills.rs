//! What can be measured of one frame.

use glam::Vec3;

use crate::baked::Sprite;
use crate::maps::Map;
use crate::raster::{byte_to_normal, distance};

fn luma([red, green, blue, _]: [u8; 4]) -> f64 {
    0.2126 * f64::from(red) + 0.7152 * f64::from(green) + 0.0722 * f64::from(blue)
}

pub(super) fn visible_pixels(sprite: &Sprite) -> f64 {
    sprite.points().filter(|&at| sprite.presence(at) > 0).count() as f64
}

/// A point of the stored rectangle, in the untrimmed frame.
fn untrimmed(sprite: &Sprite, at: [i32; 2]) -> [(i32, i32); 2] {
    [0, 1].map(|axis| (at[axis] + sprite.frame.offset[axis] as i32, sprite.frame.source_size[axis] as i32))
}

/// The strongest pixel on the border of the untrimmed frame.
pub(super) fn edge(sprite: &Sprite) -> f64 {
    let is_on_border =
        |&at: &[i32; 2]| untrimmed(sprite, at).iter().any(|&(at, side)| at == 0 || at == side - 1);
    sprite.points().filter(is_on_border).map(|at| sprite.presence(at)).max().unwrap_or(0).into()
}

/// The share of the outline's brightness that the clear pixels beside it lack. Bilinear filtering mixes them in.
pub(super) fn halo(sprite: &Sprite) -> f64 {
    /// On an outline this dark, no halo shows.
    const DARK: f64 = 16.0;
    /// A pixel with less alpha than this shows less of its halo.
    const FAINT: u8 = 24;
    // One solid pixel more, so that a speck is not judged as an outline.
    let (mut lost, mut total) = (0.0, 255.0 * DARK);
    for [x, y] in sprite.points() {
        let own @ [.., 1..=255] = sprite.texel(Map::Albedo, [x, y]) else { continue };
        for beside in [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]] {
            let other @ [.., 0] = sprite.texel(Map::Albedo, beside) else { continue };
            if untrimmed(sprite, beside).iter().all(|&(at, side)| (0..side).contains(&at)) {
                lost += f64::from(own[3]) * (luma(own) - luma(other));
                total += f64::from(own[3].max(FAINT)) * (luma(own) + DARK);
            }
        }
    }
    (lost / total).max(0.0)
}

/// Where there is alpha: the root mean square of the normals' error in length, and their mean blue.
pub(super) fn normals(sprite: &Sprite) -> Option<[f64; 2]> {
    let (mut squares, mut blue, mut count) = (0.0, 0.0, 0.0);
    for at in sprite.points().filter(|&at| sprite.texel(Map::Albedo, at)[3] > 0) {
        let [normal @ .., _] = sprite.texel(Map::Normal, at);
        let length = f64::from(Vec3::from(normal.map(byte_to_normal)).length());
        (squares, blue, count) = (squares + (length - 1.0).powi(2), blue + f64::from(normal[2]), count + 1.0);
    }
    (count > 0.0).then(|| [(squares / count).sqrt(), blue / count])
}

/// The step from a tile's last line round to its first, over the largest step between lines inside it.
pub(super) fn seam(sprite: &Sprite, map: Map) -> f64 {
    let sides = [sprite.frame.w as i32, sprite.frame.h as i32];
    let across = |axis: usize| {
        let step = |line: i32| {
            let point = |line: i32, along| {
                if axis == 0 { [line % sides[0], along] } else { [along, line % sides[1]] }
            };
            let apart = |along| {
                distance(sprite.drawn(map, point(line, along)), sprite.drawn(map, point(line + 1, along)))
            };
            // One level more, so that flat colour has no seam.
            1.0 + (0..sides[1 - axis]).map(|along| f64::from(apart(along))).sum::<f64>()
                / f64::from(sides[1 - axis])
        };
        let last = sides[axis] - 1;
        step(last) / (0..last).map(step).fold(1.0, f64::max)
    };
    across(0).max(across(1))
}

/// The squared error of a compressed map, and how many bytes that is over: those of pixels that show.
pub(super) fn compression_error(source: &Sprite, compressed: &Sprite, map: Map) -> [f64; 2] {
    let (mut squares, mut pixels) = (0, 0u64);
    for at in source.points().filter(|&at| source.presence(at) > 0) {
        let misses = source.drawn(map, at).into_iter().zip(compressed.drawn(map, at));
        squares += misses.map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum::<u64>();
        pixels += 1;
    }
    [squares as f64, (pixels * if map == Map::Albedo { 4 } else { 3 }) as f64]
}
