//! Measures an actor's silhouette for the gate: whether it is in one piece, upright, on its pivot, and a sensible size.

use super::criteria::Check;
use super::values::Values;
use crate::atlas::manifest::ClipEntry;
use crate::base::maps::Map;
use crate::base::raster::Pixel;
use crate::check::baked::Sprite;
use crate::frames::actor::ShadowPlace;

/// The least alpha that counts as part of the body. It is low, so that a blade or a wing thinner than a pixel still
/// counts as connected.
const SOLID: u32 = 32;

/// Black and not opaque, with room for compression.
fn is_shadow(pixel: Pixel) -> bool {
    let [red, green, blue, alpha] = pixel.to_le_bytes();
    red.max(green).max(blue) < 24 && alpha < 250
}

/// Measures one frame of an actor. Connectedness applies to every action, and the other checks only to idles.
pub(super) fn measure(sprite: &Sprite, clip: &ClipEntry, values: &mut Values) {
    let Some(role) = clip.role.as_ref().filter(|_| clip.shadow != Some(ShadowPlace::Alone)) else { return };
    let is_body = |pixel: Pixel| pixel >> 24 >= SOLID && !(clip.shadow.is_some() && is_shadow(pixel));
    let mut points = Vec::new();
    for y in sprite.rows() {
        let row = sprite.row(Map::Albedo, y);
        points.extend(row.iter().zip(0..).filter(|(pixel, _)| is_body(**pixel)).map(|(_, x)| [x, y]));
    }
    let is_idle = role.action.to_lowercase().starts_with("idle");
    // An empty frame is a fault only in an idle: a death may end with nothing left.
    let (Some(&[_, top]), Some(&[_, bottom])) = (points.first(), points.last()) else {
        if is_idle {
            values.note(Check::ScaleMin, 0.0);
        }
        return;
    };
    let area = points.len() as f64;
    values.note(Check::Connected, largest_piece(&points, sprite.frame.w, sprite.frame.h) as f64 / area);
    if !is_idle {
        return;
    }
    let [(centre_x, spread_x), (centre_y, spread_y)] = [0, 1].map(|axis| {
        let along = || points.iter().map(|point| f64::from(point[axis]) + 0.5);
        let mean = along().sum::<f64>() / area;
        // The standard deviation. 1/12 is the variance within one pixel, and keeps the result above zero.
        (mean, (along().map(|at| (at - mean).powi(2)).sum::<f64>() / area + 1.0 / 12.0).sqrt())
    });
    values.note(Check::Upright, spread_y / spread_x);

    // The worst of three distances: the centroid to one side of the pivot, the feet above the pivot, and the centroid
    // below the pivot.
    let ([pivot_x, pivot_y], height) = (sprite.frame.anchor(), f64::from(bottom - top + 1));
    let astray = (centre_x - pivot_x).abs().max(pivot_y - f64::from(bottom + 1)).max(centre_y - pivot_y);
    values.note(Check::Centred, astray / height.max(area.sqrt()));
    for check in [Check::ScaleMin, Check::ScaleMax] {
        values.note(check, height / f64::from(sprite.frame.source_size[1]));
    }
}

/// The pixel count of the largest 8-connected component, found by flood fill.
fn largest_piece(points: &[[i32; 2]], width: u32, height: u32) -> usize {
    // With a clear border, so that every point has eight neighbours.
    let stride = width as usize + 2;
    let mut is_open = vec![false; stride * (height as usize + 2)];
    let places = points.iter().map(|&[x, y]| (y as usize + 1) * stride + x as usize + 1);
    places.clone().for_each(|place| is_open[place] = true);
    let flood = |start: usize| {
        let (mut pending, mut size) = (vec![start], 0);
        while let Some(place) = pending.pop() {
            if std::mem::take(&mut is_open[place]) {
                size += 1;
                let around =
                    [place - stride, place, place + stride].into_iter().flat_map(|row| row - 1..=row + 1);
                pending.extend(around.filter(|&beside| is_open[beside]));
            }
        }
        size
    };
    places.map(flood).max().unwrap_or(0)
}
