//! A software rasteriser that turns a model into sprite frames, seen by an orthographic camera from each direction.
//!
//! ```text
//! motion.rs   poses the rig for one frame, and scales it to pixels
//! raster.rs   culls back faces, and finds the nearest triangle at each sample (z-buffer)
//! surface.rs  evaluates a triangle's material at a point
//! resolve.rs  shades the samples, and averages them into pixels
//! ```

mod direction;
mod fit;
mod motion;
mod names;
mod raster;
mod resolve;
mod role;
mod surface;

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use serde::Serialize;

pub(crate) use self::direction::Direction;
pub(crate) use self::fit::{Room, fit};
pub(crate) use self::motion::{Attachment, Motion, Rig};
pub(crate) use self::names::{USUAL_ACTIONS, like_action, like_bone};
pub(crate) use self::role::Role;
use crate::base::maps::Look;
use crate::base::settings::Settings;
use crate::files::digest::pointee;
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
}

impl Shot {
    pub(crate) fn render(&self, frame: u32, settings: &Settings, look: &Look) -> Rendered {
        let parts = self
            .motion
            .parts(frame as usize, Affine3A::from_scale(Vec3::splat(self.pixels_per_unit)) * self.view);
        resolve::frame(&raster::triangles(&parts, self.origin), settings, look)
    }
}
