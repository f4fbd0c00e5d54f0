//! An actor's shadow on the ground, which is the plane through the model's origin.

use glam::{Affine3A, Vec3A};
use serde::Serialize;

use super::raster::{CoveredRows, Need, PixelSamples};
use super::triangle::Triangle;
use crate::base::raster::Image;
use crate::base::settings::Settings;
use crate::base::table::table;

table! {
    /// What a clip with a shadow shows, as the manifest says it.
    pub(crate) enum ShadowPlace {
        Under = "under",
        Alone = "alone",
    }
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Shadow {
    pub(crate) opacity: f32,
    /// How far its edge fades to each side, in the model's units.
    pub(crate) softness: f32,
    /// How far from below a point its shadow falls, for each unit of its height: to the right, and away from the viewer.
    pub(crate) slant: [f32; 2],
    pub(crate) place: ShadowPlace,
}

impl Shadow {
    /// Takes a point in view space to its shadow. The light stays put on screen, whichever way the actor faces.
    pub(super) fn fall(self, view: Affine3A) -> impl Fn(Vec3A) -> Vec3A {
        let up = view.matrix3.y_axis;
        let along_ground = Vec3A::X * self.slant[0] + up.cross(Vec3A::X) * self.slant[1];
        move |point| {
            let height = point.dot(up);
            point - up * height + along_ground * height.max(0.0)
        }
    }

    /// The shadow's alpha at each pixel, from triangles that lie on the ground.
    pub(super) fn shade(
        self,
        triangles: &[Triangle],
        pixels_per_unit: f32,
        settings: &Settings,
    ) -> Image<f32> {
        let (mut shade, mut reach) = (Image::filled(settings.frame, 0.0), None);
        for covered in CoveredRows::bands(triangles, settings, Need::Silhouette) {
            covered.for_each_pixel(triangles, |pixel, samples| {
                shade.pixels[pixel] = self.opacity * cover(samples);
                reach = Some(reach.map_or([pixel; 2], |[first, _]: [usize; 2]| [first, pixel]));
            });
        }
        let (width, radius) = (settings.frame.width as usize, self.softness * pixels_per_unit);
        if let Some([first, last]) = reach.filter(|_| radius > 0.0) {
            // A shadow lies flat, so it has few of the frame's rows.
            let margin = (radius as usize).saturating_add(2).min(settings.frame.height as usize);
            let rows = (first / width).saturating_sub(margin)
                ..(last / width + 1 + margin).min(settings.frame.height as usize);
            let pixels = &mut shade.pixels[rows.start * width..rows.end * width];
            // Two box blurs make a tent, which has no visible corners.
            for _ in 0..2 {
                blur_lines(pixels, width, [width, 1], radius / 2.0);
                blur_lines(pixels, rows.len(), [1, width], radius / 2.0);
            }
        }
        shade
    }
}

/// The share of the light that does not reach a pixel.
fn cover(samples: &PixelSamples) -> f32 {
    let (mut passed, count) = ([0.0; 16], samples.count());
    (0..count).filter(|&sample| samples.solid(sample).is_none()).for_each(|sample| passed[sample] = 1.0);
    for (sample, triangle) in samples.veils() {
        passed[sample] *= 1.0 - triangle.at(samples.corner + samples.offset(sample)).color().w;
    }
    1.0 - passed[..count].iter().sum::<f32>() / count as f32
}

/// A box blur along each line of `length` pixels. The steps are from one line to the next, and along a line.
fn blur_lines(pixels: &mut [f32], length: usize, [line_step, step]: [usize; 2], radius: f32) {
    // `sums[n]` is that of the first `n` pixels. Between whole numbers it is interpolated, so any radius will do.
    let mut sums = vec![0.0; length + 2];
    for first in (0..pixels.len() / length).map(|line| line * line_step) {
        let is_shaded = |at: &usize| pixels[first + at * step] > 0.0;
        let Some((start, last)) = (0..length).find(is_shaded).zip((0..length).rfind(is_shaded)) else {
            continue;
        };
        let span = last + 1 - start;
        (0..span).for_each(|at| sums[at + 1] = sums[at] + pixels[first + (start + at) * step]);
        let sum_to = |place: f32| {
            let place = (place - start as f32).clamp(0.0, span as f32);
            let whole = place as usize;
            sums[whole] + (sums[whole + 1] - sums[whole]) * (place - whole as f32)
        };
        let reach = radius.ceil() as usize;
        for at in start.saturating_sub(reach)..length.min((last + 1).saturating_add(reach)) {
            let sum = sum_to(at as f32 + 1.0 + radius) - sum_to(at as f32 - radius);
            pixels[first + at * step] = sum / (1.0 + 2.0 * radius);
        }
    }
}
