//! Ambient occlusion in screen space: a pixel is darkened by as much of its sky as the surfaces around it hide.
//!
//! Each pixel looks eight ways for the horizon, which is the steepest rise above its own tangent plane. All pixels look
//! at the same offsets, so there is no noise to blur or to flicker.

use glam::{IVec2, Vec2, Vec3A};
use serde::Serialize;
use wide::f32x4;

use crate::base::maps::Map;
use crate::base::raster::{Image, Pixel, Size, linear_to_srgb, srgb_to_linear, unit_to_byte};
use crate::frames::passes::Rendered;

const WAYS: usize = 8;
/// How far along each way it looks, as shares of the radius.
const STEPS: [f32; 3] = [0.2, 0.5, 0.85];
/// The sine of the least rise that counts. A smooth normal leans from its flat triangle by about as much.
const LEAST_RISE: f32 = 0.15;

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Occlusion {
    pub(crate) strength: f32,
    /// In the model's units.
    pub(crate) radius: f32,
    /// How much of it also darkens the albedo.
    pub(crate) darken: f32,
}

/// The shape of the body in one frame.
pub(super) struct Relief {
    /// Toward the viewer, in pixels.
    depths: Image<f32>,
    /// Each pixel that the body covers, with its normal.
    normals: Vec<(usize, Vec3A)>,
}

impl Relief {
    /// Further than any radius, so that it hides nothing.
    const BACKGROUND: f32 = -1e9;

    pub(super) fn new(size: Size) -> Relief {
        Relief { depths: Image::filled(size, Relief::BACKGROUND), normals: Vec::new() }
    }

    pub(super) fn add(&mut self, pixel: usize, depth: f32, normal: Vec3A) {
        self.depths.pixels[pixel] = depth;
        self.normals.push((pixel, normal.normalize_or(Vec3A::Z)));
    }

    #[inline]
    fn depth_at(&self, at: IVec2) -> f32 {
        let (Size { width, height }, at) = (self.depths.size, at.as_uvec2());
        if at.x < width && at.y < height {
            self.depths.pixels[(at.y * width + at.x) as usize]
        } else {
            Relief::BACKGROUND
        }
    }
}

impl Occlusion {
    pub(super) fn darken(self, relief: &Relief, pixels_per_unit: f32, rendered: &mut Rendered) {
        let (radius, width) =
            ((self.radius * pixels_per_unit).clamp(2.0, 1e4), relief.depths.size.width as usize);
        // Four ways share a vector.
        let offsets: [[[IVec2; 4]; 3]; WAYS / 4] = std::array::from_fn(|group| {
            let heading =
                |lane| Vec2::from_angle(std::f32::consts::TAU * (4 * group + lane) as f32 / WAYS as f32);
            STEPS.map(|step| {
                std::array::from_fn(|lane| (heading(lane) * (step * radius).max(1.0)).round().as_ivec2())
            })
        });
        let planar =
            |four: &[IVec2; 4]| [four.map(|at| at.x as f32), four.map(|at| -at.y as f32)].map(f32x4::from);
        let taps = offsets.map(|steps| steps.map(|four| (four, planar(&four))));
        for &(pixel, normal) in &relief.normals {
            let (here, depth) =
                (IVec2::new((pixel % width) as i32, (pixel / width) as i32), relief.depths.pixels[pixel]);
            let mut hidden = 0.0;
            for steps in &taps {
                let mut horizon = f32x4::ZERO;
                for &(four, [x, y]) in steps {
                    let z = f32x4::from(four.map(|offset| relief.depth_at(here + offset))) - depth;
                    let (distance, above) =
                        ((x * x + y * y + z * z).sqrt(), x * normal.x + y * normal.y + z * normal.z);
                    // What is far in front, such as a raised sword, does not shade what is behind it.
                    let nearness = (2.0 - distance * radius.recip()).max(f32x4::ZERO).min(f32x4::ONE);
                    horizon = horizon.max((above / distance - LEAST_RISE) * nearness);
                }
                hidden += horizon.to_array().iter().sum::<f32>() / (1.0 - LEAST_RISE);
            }
            if hidden > 0.0 {
                // A power, as a product would clip deep creases to black.
                let open = libm::powf((1.0 - hidden / WAYS as f32).max(0.0), self.strength);
                shade_pixel(rendered, pixel, open, 1.0 - self.darken * (1.0 - open));
            }
        }
    }
}

/// Multiplies a pixel's occlusion by `open`, and its colour by `lit`.
fn shade_pixel(rendered: &mut Rendered, pixel: usize, open: f32, lit: f32) {
    let [red, green, blue, alpha] = rendered.albedo[pixel].to_le_bytes();
    let [red, green, blue] = [red, green, blue].map(|byte| linear_to_srgb(srgb_to_linear(byte) * lit));
    rendered.albedo[pixel] = Pixel::from_le_bytes([red, green, blue, alpha]);
    if let Some(orm) = rendered.orm.get_mut(pixel) {
        *orm = *orm & !0xff | Pixel::from(unit_to_byte(f32::from(*orm as u8) / 255.0 * open));
    }
    for (map, texels) in &mut rendered.exact {
        match map {
            Map::Albedo => texels[pixel][..3].iter_mut().for_each(|channel| *channel *= lit),
            Map::Orm => texels[pixel][0] *= open,
            _ => {}
        }
    }
}
