//! Shades the rasterised samples and averages them into pixels (the MSAA resolve).
//!
//! Alpha-blended layers are composited front to back at each sample. A solid triangle is shaded only once per pixel, at
//! the centroid of the samples where it shows.

use glam::{Vec2, Vec3A, Vec4};

use super::raster::{CoveredRows, Quad, Triangle, point};
use super::surface::Surface;
use crate::base::maps::{Look, Map};
use crate::base::raster::{Pixel, linear_to_srgb, normal_to_byte, unit_to_byte};
use crate::base::settings::{NormalY, Settings};
use crate::frames::model::Opacity;
use crate::frames::passes::Rendered;

/// A frame is drawn in bands of rows, to bound memory. These are the samples per band without alpha blending, and with.
const BAND_SAMPLES: [u32; 2] = [1 << 18, 1 << 14];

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
}

/// Rasterises and shades one frame.
pub(super) fn frame(triangles: &[Triangle], settings: &Settings, look: &Look) -> Rendered {
    let ([width, height], wants_orm) = (settings.frame.to_array(), look.has(Map::Orm));
    let mut rendered = Rendered::clear(settings, look);
    let has_veils = triangles.iter().any(|triangle| triangle.part.material.opacity == Opacity::Blend);
    let rows = (BAND_SAMPLES[usize::from(has_veils)] / (width * settings.samples.max(4))).max(1);
    for top in (0..height).step_by(rows as usize) {
        let covered = CoveredRows::draw(triangles, width, top..height.min(top + rows), settings.samples);
        let (count, mut veils) = (4 * covered.pattern.len(), &covered.veils[..]);
        for (number, quads) in covered.quads.chunks(covered.pattern.len()).enumerate() {
            let veiled =
                veils.iter().take_while(|veil| (veil.sample as usize) < (number + 1) * count).count();
            if veiled == 0 && quads.iter().all(Quad::is_clear) {
                continue;
            }
            let pixel = (top * width) as usize + number;
            let corner = Vec2::new((pixel as u32 % width) as f32, (pixel as u32 / width) as f32);
            let offset = |sample: usize| point(covered.pattern[sample / 4], sample % 4);
            // `open` is each sample's share of the pixel that nearer surfaces have not yet covered.
            let (mut open, mut sum) = ([1.0 / count as f32; 16], Sum::default());
            for veil in veils.split_off(..veiled).unwrap_or_default() {
                let sample = veil.sample as usize % count;
                let surface = triangles[veil.triangle as usize].at(corner + offset(sample));
                let color = surface.color();
                sum.add(&surface, color, open[sample] * color.w, wants_orm);
                open[sample] *= 1.0 - color.w;
            }
            let solid = |sample: usize| quads[sample / 4].triangles.as_array()[sample % 4];
            for first in 0..count {
                if solid(first) >= 0.0 && open[first] > 0.0 {
                    let (mut share, mut centre) = (0.0, Vec2::ZERO);
                    for sample in (first..count).filter(|&sample| solid(sample) == solid(first)) {
                        let own = std::mem::take(&mut open[sample]);
                        (share, centre) = (share + own, centre + own * offset(sample));
                    }
                    let surface = triangles[solid(first) as usize].at(corner + centre / share);
                    sum.add(&surface, surface.color(), share, wants_orm);
                }
            }
            store(&sum, pixel, settings, &mut rendered);
        }
    }
    rendered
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
