//! A software rasteriser that turns a model into sprite frames, seen by an orthographic camera from each direction.
//!
//! ```text
//! motion.rs     poses the rig for one frame, and scales it to pixels
//! triangle.rs   puts its triangles on the screen, and culls back faces
//! raster.rs     finds the nearest triangle at each sample (z-buffer)
//! shadow.rs     flattens the same triangles onto the ground, and finds what they cover
//! surface.rs    evaluates a triangle's material at a point
//! resolve.rs    shades the samples, and averages them into pixels, over the shadow
//! occlusion.rs  darkens the creases, from the depth of each pixel
//! ```

mod direction;
mod fit;
mod motion;
mod names;
mod occlusion;
mod raster;
mod resolve;
mod role;
mod shadow;
mod surface;
mod triangle;

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3A};
use indexmap::IndexMap;
use serde::Serialize;

pub(crate) use self::direction::Direction;
pub(crate) use self::fit::{Room, fit};
pub(crate) use self::motion::{Attachment, Marker, Motion, Rig, Take};
pub(crate) use self::names::{USUAL_ACTIONS, like_action, like_bone};
pub(crate) use self::occlusion::Occlusion;
pub(crate) use self::role::Role;
pub(crate) use self::shadow::{Shadow, ShadowPlace};
use crate::base::maps::Look;
use crate::base::raster::Image;
use crate::base::settings::Settings;
use crate::files::digest::pointee;
use crate::frames::model::Part;
use crate::frames::passes::Rendered;

/// What is needed to render one clip of an actor: one action, seen from one direction.
#[derive(Serialize)]
pub(crate) struct Shot {
    #[serde(serialize_with = "pointee")]
    pub(crate) motion: Arc<Motion>,
    /// From model space to view space, where x is right, y is up and z is toward the viewer.
    pub(crate) view: Affine3A,
    pub(crate) pixels_per_unit: f32,
    /// Where the model's origin lands, in pixels from the frame's top left.
    pub(crate) origin: Vec2,
    pub(crate) shadow: Option<Shadow>,
    pub(crate) occlusion: Option<Occlusion>,
}

impl Shot {
    /// From model space to pixels from the origin, with y up.
    fn camera(&self) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(self.pixels_per_unit)) * self.view
    }

    /// From the camera's pixels to the frame's, with y down.
    fn on_screen(&self, point: Vec3A) -> Vec3A {
        point * Vec3A::new(1.0, -1.0, 1.0) + Vec3A::new(self.origin.x, self.origin.y, 0.0)
    }

    /// The shadow is left out unless `has_shadow`, for a caller that adds it later.
    pub(crate) fn render(&self, frame: u32, settings: &Settings, look: &Look, has_shadow: bool) -> Rendered {
        let parts = self.motion.parts(frame as usize, self.camera());
        let shade = has_shadow.then(|| self.shade_of(&parts, settings)).flatten();
        let shows_body = self.shadow.is_none_or(|shadow| shadow.place == ShadowPlace::Under);
        let triangles =
            triangle::triangles(if shows_body { &parts } else { &[] }, |point| self.on_screen(point), true);
        let mut relief = self.occlusion.map(|_| occlusion::Relief::new(settings.frame));
        let mut rendered = resolve::frame(&triangles, shade.as_ref(), relief.as_mut(), settings, look);
        if let Some((occlusion, relief)) = self.occlusion.zip(relief) {
            occlusion.darken(&relief, self.pixels_per_unit, &mut rendered);
        }
        rendered
    }

    /// The alpha of the shadow, if it has one, at each pixel of a frame.
    pub(crate) fn shade(&self, frame: u32, settings: &Settings) -> Option<Image<f32>> {
        self.shadow.and_then(|_| self.shade_of(&self.motion.parts(frame as usize, self.camera()), settings))
    }

    fn shade_of(&self, parts: &[Part], settings: &Settings) -> Option<Image<f32>> {
        let (shadow, fall) = self.shadow.map(|shadow| (shadow, shadow.fall(self.view)))?;
        // An open mesh, such as a cape, blocks light from either side.
        let triangles = triangle::triangles(parts, |point| self.on_screen(fall(point)), false);
        Some(shadow.shade(&triangles, self.pixels_per_unit, settings))
    }

    /// Where each marker is in a frame, in pixels from the pivot: right, down and toward the viewer.
    pub(crate) fn markers(&self, frame: usize) -> IndexMap<String, [f64; 3]> {
        // Adding 0 turns -0 into 0.
        let rounded = |pixels: f32| {
            if pixels.is_finite() { (f64::from(pixels) * 100.0).round() / 100.0 + 0.0 } else { 0.0 }
        };
        let places = self.motion.markers(frame, self.camera());
        places.into_iter().map(|(name, at)| (name.to_owned(), [at.x, -at.y, at.z].map(rounded))).collect()
    }
}
