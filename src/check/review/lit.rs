//! A contact sheet, lit as `sprite_pbr.effect` lights a sprite with its default values.

use glam::Vec3;

use super::sheet::{self, GROUND, Panel, Window};
use crate::atlas::manifest::ClipEntry;
use crate::base::maps::Map;
use crate::base::raster::{Image, Pixel, byte_to_normal, unit_to_byte};
use crate::base::settings::NormalY;
use crate::base::table::Named;
use crate::check::baked::{Baked, Sprite};
use crate::check::gate::Verdicts;

/// The direction to the light, with x right, y up and z toward the viewer.
const TO_LIGHT: Vec3 = Vec3::new(-0.5, 0.6, 0.62);
const AMBIENT: f32 = 0.45;
const LIGHT: f32 = 0.85;
const SPECULAR: f32 = 0.25;
const SHININESS: i32 = 32;
const RIM: [f32; 3] = [0.21, 0.26, 0.35];
const RIM_POWER: i32 = 2;

pub(super) fn lit(sprite: &Sprite, window: Window, green_is_down: bool) -> Image {
    window.draw(|y| {
        let [albedo, light] =
            [Map::Albedo, Map::Emissive].map(|map| window.line(sprite, y, |y| sprite.drawn(map, y)));
        let stored = |map| window.line(sprite, y, |y| sprite.row(map, y).into_owned());
        let shadings: Vec<Shading> = if sprite.has(Map::Positive) {
            stored(Map::Positive).into_iter().zip(stored(Map::Negative)).map(six_way).collect()
        } else {
            stored(Map::Normal).into_iter().map(|normal| blinn_phong(normal, green_is_down)).collect()
        };
        (0..window.width()).map(|x| composite(albedo[x], &shadings[x], light[x])).collect()
    })
}

/// What the light does to one pixel.
struct Shading {
    /// Multiplies the albedo.
    diffuse: f32,
    /// Is added to it.
    shine: [f32; 3],
}

fn units(pixel: Pixel) -> [f32; 4] {
    pixel.to_le_bytes().map(|byte| f32::from(byte) / 255.0)
}

/// With a rim light.
fn blinn_phong(normal: Pixel, green_is_down: bool) -> Shading {
    let [x, y, z, _] = normal.to_le_bytes().map(byte_to_normal);
    let (normal, to_light) =
        (Vec3::new(x, if green_is_down { -y } else { y }, z).normalize(), TO_LIGHT.normalize());
    let specular = LIGHT * SPECULAR * normal.dot((to_light + Vec3::Z).normalize()).max(0.0).powi(SHININESS);
    let rim = (1.0 - normal.z.max(0.0)).powi(RIM_POWER);
    Shading {
        diffuse: AMBIENT + LIGHT * normal.dot(to_light).max(0.0),
        shine: RIM.map(|tint| specular + tint * rim),
    }
}

fn six_way((positive, negative): (Pixel, Pixel)) -> Shading {
    // The positive map has the light from behind, which is away from the viewer.
    let way = TO_LIGHT.normalize() * Vec3::new(1.0, 1.0, -1.0);
    let sides = Vec3::select(
        way.cmpgt(Vec3::ZERO),
        Vec3::from_slice(&units(positive)),
        Vec3::from_slice(&units(negative)),
    );
    Shading { diffuse: AMBIENT + LIGHT * sides.dot(way * way), shine: [0.0; 3] }
}

/// Over `GROUND`. Like a 2D engine, it works on the stored sRGB values without making them linear. `albedo` has
/// premultiplied alpha, and `light` is the emissive map's pixel.
fn composite(albedo: Pixel, shading: &Shading, light: Pixel) -> [u8; 3] {
    let ([covered @ .., alpha], emitted) = (units(albedo), units(light));
    [0, 1, 2].map(|channel| {
        let surface = (covered[channel] * shading.diffuse + shading.shine[channel] * alpha).min(alpha);
        unit_to_byte(surface + emitted[channel] + f32::from(GROUND[channel]) / 255.0 * (1.0 - alpha))
    })
}

pub(super) fn green_is_down(baked: &Baked, clip: &ClipEntry) -> bool {
    clip.normal_y.as_ref().unwrap_or(&baked.manifest.normal_y) == NormalY::Down.name()
}

/// A strip of lit frames for each clip, labelled with the gate's verdict. It shows the decoded ASTC if the atlas has
/// any, so that compression artefacts can be seen.
pub(crate) fn contact_sheet(baked: &Baked, verdicts: &Verdicts) -> Image {
    let format = Vec::from_iter(baked.versions().pop());
    let mut strips = baked
        .map_clips(&format, |_, clip| {
            let (window, is_down) = (Window::around(clip.frames.iter()), green_is_down(baked, clip));
            // Frames that cannot be read are skipped here, as the verdict reports them.
            let sprites = sheet::sampled(clip.frames.len())
                .filter_map(|index| baked.sprite(&clip.frames[index], *format.first()?).ok());
            sprites.map(|sprite| lit(&sprite, window, is_down)).collect()
        })
        .into_iter();
    sheet::lay_out(verdicts.clips.iter().map(|(name, verdict)| {
        let (label, color) = match verdict.pass {
            true => (format!("PASS {name}"), sheet::GREEN),
            false => (format!("FAIL {name}: {}", verdict.failures()), sheet::RED),
        };
        Panel { label, color, is_outlined: !verdict.pass, rows: Vec::from_iter(strips.next()) }
    }))
}
