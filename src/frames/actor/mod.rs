//! Turns a model into frames, as an orthographic camera sees it from each direction.
//!
//! ```text
//! rig + moment -> parts, in pixels -> triangles -> the nearest at each sample -> surfaces -> pixels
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

/// One clip of an actor.
#[derive(Serialize)]
pub(crate) struct Shot {
    #[serde(serialize_with = "pointee")]
    pub(crate) motion: Arc<Motion>,
    /// From the model's space to one with x right, y up and z toward the viewer.
    pub(crate) view: Affine3A,
    pub(crate) pixels_per_unit: f32,
    /// Where the origin lands, in pixels from the top left.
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
