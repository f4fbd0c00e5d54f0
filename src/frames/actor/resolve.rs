//! Shades the rasterised samples and averages them into pixels (the MSAA resolve).
//!
//! Alpha-blended layers are composited front to back at each sample. A solid triangle is shaded only once per pixel, at
//! the centroid of the samples where it shows.

use glam::{Vec2, Vec3A, Vec4};

use super::occlusion::Relief;
use super::raster::{CoveredRows, Need, PixelSamples};
use super::surface::Surface;
use super::triangle::Triangle;
use crate::base::maps::{Look, Map};
use crate::base::raster::{Image, Pixel, linear_to_srgb, normal_to_byte, unit_to_byte};
use crate::base::settings::{NormalY, Settings};
use crate::frames::passes::Rendered;

/// The surfaces in one pixel, summed with the fraction of the pixel that each covers as its weight. `color.w` is the
/// total coverage, so `color` is premultiplied.
#[derive(Default)]
struct Sum {
    color: Vec4,
    normal: Vec3A,
    emission: Vec3A,
    orm: Vec3A,
    /// Toward the viewer, in pixels from the model's origin.
    nearness: f32,
}

impl Sum {
    fn add(&mut self, surface: &Surface, color: Vec4, share: f32, wants_orm: bool) {
        self.color += color.with_w(1.0) * share;
        self.normal += surface.normal() * share;
        self.emission += surface.emission() * share;
        self.nearness += surface.nearness() * share;
        if wants_orm {
            self.orm += surface.orm() * share;
        }
    }

    /// Puts a shadow behind it. That is black, rough and flat to the viewer, so a game's lights leave it alone.
    fn add_ground(&mut self, alpha: f32, settings: &Settings) {
        let share = alpha * (1.0 - self.color.w).max(0.0);
        self.color.w += share;
        self.normal.z += share;
        self.orm += Vec3A::new(1.0, 1.0, 0.0) * share;
        // As far back as a height map reaches.
        self.nearness -= share * settings.frame.height as f32 / 2.0;
    }
}

/// Rasterises and shades one frame, over the alpha of a black `shade`.
pub(super) fn frame(
    triangles: &[Triangle],
    shade: Option<&Image<f32>>,
    mut relief: Option<&mut Relief>,
    settings: &Settings,
    look: &Look,
) -> Rendered {
    let (mut rendered, wants_orm) = (Rendered::clear(settings, look), look.has(Map::Orm));
    let mut finish = |pixel: usize, mut sum: Sum| {
        shade.into_iter().for_each(|shade| sum.add_ground(shade.pixels[pixel], settings));
        store(&sum, pixel, settings, &mut rendered);
    };
    let shaded = shade.iter().flat_map(|shade| shade.pixels.iter().enumerate());
    shaded.filter(|&(_, &alpha)| alpha > 0.0).for_each(|(pixel, _)| finish(pixel, Sum::default()));
    for covered in CoveredRows::bands(triangles, settings, Need::Nearest) {
        covered.for_each_pixel(triangles, |pixel, samples| {
            let sum = sum_of(samples, triangles, wants_orm);
            if let Some(relief) = relief.as_mut().filter(|_| sum.color.w > 0.0) {
                relief.add(pixel, sum.nearness / sum.color.w, sum.normal);
            }
            finish(pixel, sum);
        });
    }
    rendered
}

fn sum_of(samples: &PixelSamples, triangles: &[Triangle], wants_orm: bool) -> Sum {
    let count = samples.count();
    // `open` is each sample's share of the pixel that nearer surfaces have not yet covered.
    let (mut open, mut sum) = ([1.0 / count as f32; 16], Sum::default());
    for (sample, triangle) in samples.veils() {
        let surface = triangle.at(samples.corner + samples.offset(sample));
        let color = surface.color();
        sum.add(&surface, color, open[sample] * color.w, wants_orm);
        open[sample] *= 1.0 - color.w;
    }
    for first in 0..count {
        let Some(solid) = samples.solid(first).filter(|_| open[first] > 0.0) else { continue };
        let (mut share, mut centre) = (0.0, Vec2::ZERO);
        for sample in (first..count).filter(|&sample| samples.solid(sample) == Some(solid)) {
            let own = std::mem::take(&mut open[sample]);
            (share, centre) = (share + own, centre + own * samples.offset(sample));
        }
        let surface = triangles[solid].at(samples.corner + centre / share);
        sum.add(&surface, surface.color(), share, wants_orm);
    }
    sum
}

/// Writes one pixel of each map. The albedo is stored as sRGB with straight alpha.
fn store(sum: &Sum, pixel: usize, settings: &Settings, rendered: &mut Rendered) {
    let (cover, alpha) = (sum.color.w, unit_to_byte(sum.color.w));
    if alpha == 0 {
        return;
    }
    let with_alpha = |[red, green, blue]: [u8; 3], alpha| Pixel::from_le_bytes([red, green, blue, alpha]);
    rendered.albedo[pixel] = with_alpha((sum.color / cover).truncate().to_array().map(linear_to_srgb), alpha);
    // An interpolated normal can point away from the viewer at the silhouette, so z is clamped.
    let seen = Vec3A::new(
        sum.normal.x,
        if settings.normal_y == NormalY::Up { sum.normal.y } else { -sum.normal.y },
        sum.normal.z.max(0.0),
    );
    let seen = seen.normalize_or(Vec3A::Z);
    rendered.normals[pixel] = with_alpha(seen.to_array().map(normal_to_byte), alpha);
    if let Some(orm) = rendered.orm.get_mut(pixel) {
        *orm = with_alpha((sum.orm / cover).to_array().map(unit_to_byte), 255);
    }
    if let Some(height) = rendered.heights.get_mut(pixel) {
        *height = (0.5 + sum.nearness / cover / settings.frame.height as f32).clamp(0.0, 1.0) * cover;
    }
    for (map, texels) in &mut rendered.exact {
        let value = match map {
            Map::Albedo => Vec3A::from_vec4(sum.color / cover),
            Map::Normal => seen * 0.5 + 0.5,
            _ => sum.orm / cover,
        };
        texels[pixel] = value.extend(cover.min(1.0)).into();
    }
    if sum.emission.is_finite() && sum.emission != Vec3A::ZERO {
        rendered.light.resize(rendered.albedo.len(), [0.0; 3]);
        rendered.light[pixel] = sum.emission.to_array();
    }
}
