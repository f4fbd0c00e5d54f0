//! What can be measured of one frame.

use glam::Vec3;

use crate::base::maps::Map;
use crate::base::raster::{OPAQUE, Pixel, byte_to_normal, distance};
use crate::check::baked::Sprite;

fn luma(pixel: Pixel) -> f64 {
    let [red, green, blue, _] = pixel.to_le_bytes().map(f64::from);
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

pub(super) fn visible_pixels(sprite: &Sprite) -> f64 {
    sprite.rows().map(|y| sprite.presence(y).into_iter().filter(|&pixel| pixel > 0).count()).sum::<usize>()
        as f64
}

/// The first and last column, and the first and last row, of the untrimmed frame.
fn borders(sprite: &Sprite) -> [[i32; 2]; 2] {
    let (offset, size) = (sprite.frame.offset, sprite.frame.source_size);
    [0, 1].map(|axis| [0, size[axis] - 1].map(|border| border as i32 - offset[axis] as i32))
}

/// The strongest pixel on the border of the untrimmed frame.
pub(super) fn edge(sprite: &Sprite) -> f64 {
    let [columns, rows] = borders(sprite);
    let of_row = |y| {
        let row = sprite.presence(y);
        match rows.contains(&y) {
            true => row.into_iter().max(),
            false => columns.iter().filter_map(|&x| row.get(usize::try_from(x).ok()?).copied()).max(),
        }
    };
    sprite.rows().filter_map(of_row).max().unwrap_or(0).into()
}

/// The share of the outline's brightness that the clear pixels beside it lack. Bilinear filtering mixes them in.
pub(super) fn halo(sprite: &Sprite) -> f64 {
    /// On an outline this dark, no halo shows.
    const DARK: f64 = 16.0;
    /// A pixel with less alpha than this shows less of its halo.
    const FAINT: u32 = 24;
    let Some(albedo) = sprite.with_border(Map::Albedo) else { return 0.0 };
    let [[left, right], [top, bottom]] = borders(sprite);
    // One solid pixel more, so that a speck is not judged as an outline.
    let (mut lost, mut total) = (0.0, 255.0 * DARK);
    for y in sprite.rows() {
        let [above, row, below] = [0, 1, 2].map(|step| albedo.row(y as u32 + step).windows(3));
        for (((above, row), below), x) in above.zip(row).zip(below).zip(0..) {
            let (own, alpha @ 1..) = (row[1], row[1] >> 24) else { continue };
            let beside =
                [(row[0], x > left), (row[2], x < right), (above[1], y > top), (below[1], y < bottom)];
            for (other, is_in_frame) in beside {
                if is_in_frame && other & OPAQUE == 0 {
                    lost += f64::from(alpha) * (luma(own) - luma(other));
                    total += f64::from(alpha.max(FAINT)) * (luma(own) + DARK);
                }
            }
        }
    }
    (lost / total).max(0.0)
}

/// Where there is alpha: the root mean square of the normals' error in length, and their mean blue.
pub(super) fn normals(sprite: &Sprite) -> Option<[f64; 2]> {
    let (mut squares, mut blue, mut count) = (0.0, 0.0, 0.0);
    for y in sprite.rows() {
        let (normals, albedo) = (sprite.row(Map::Normal, y), sprite.row(Map::Albedo, y));
        for (normal, _) in normals.iter().zip(&*albedo).filter(|(_, albedo)| *albedo & OPAQUE != 0) {
            let [normal @ .., _] = normal.to_le_bytes();
            let length = f64::from(Vec3::from(normal.map(byte_to_normal)).length());
            (squares, blue, count) =
                (squares + (length - 1.0).powi(2), blue + f64::from(normal[2]), count + 1.0);
        }
    }
    (count > 0.0).then(|| [(squares / count).sqrt(), blue / count])
}

/// The brightest of the six ways, in each pixel and weighted by alpha: their sum, and that of the weights.
pub(super) fn six_way_light(sprite: &Sprite) -> [f64; 2] {
    let (mut light, mut weight) = (0u64, 0u64);
    for y in sprite.rows() {
        for (positive, negative) in sprite.row(Map::Positive, y).iter().zip(&*sprite.row(Map::Negative, y)) {
            let (brightest, alpha) = (
                distance(positive & !OPAQUE, 0).max(distance(negative & !OPAQUE, 0)),
                u64::from(positive >> 24),
            );
            (light, weight) = (light + u64::from(brightest) * alpha, weight + alpha);
        }
    }
    [light as f64, weight as f64]
}

/// The step from a tile's last line round to its first, over the largest step between lines inside it.
pub(super) fn seam(sprite: &Sprite, map: Map) -> f64 {
    let (width, height) = (sprite.frame.w as usize, sprite.frame.h as usize);
    // From each column, and from each row, to the next.
    let (mut across, mut down, mut row) = (vec![0u32; width], Vec::new(), sprite.drawn(map, 0));
    for y in sprite.rows() {
        let below = sprite.drawn(map, (y + 1) % height as i32);
        down.push(row.iter().zip(&below).map(|(&a, &b)| u32::from(distance(a, b))).sum());
        row.push(row[0]);
        across
            .iter_mut()
            .zip(row.windows(2))
            .for_each(|(sum, pair)| *sum += u32::from(distance(pair[0], pair[1])));
        row = below;
    }
    let ratio = |sums: Vec<u32>, length: usize| {
        // One level more, so that flat colour has no seam.
        let mut steps = sums.into_iter().rev().map(|sum| 1.0 + f64::from(sum) / length as f64);
        steps.next().unwrap_or(1.0) / steps.fold(1.0, f64::max)
    };
    ratio(across, height).max(ratio(down, width))
}
