//! A body with what it carries, and its pose in each frame of an action.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use serde::Serialize;

use crate::base::settings::Settings;
use crate::files::digest::pointee;
use crate::frames::model::{Model, Moment, Part};

/// A body, with what it carries.
#[derive(Serialize)]
pub(crate) struct Rig {
    #[serde(serialize_with = "pointee")]
    pub(crate) body: Arc<Model>,
    pub(crate) hidden: Vec<usize>,
    pub(crate) attached: Vec<Attachment>,
}

#[derive(Serialize)]
pub(crate) struct Attachment {
    #[serde(serialize_with = "pointee")]
    pub(crate) model: Arc<Model>,
    /// A node of the body.
    pub(crate) bone: usize,
    /// In that node's space.
    pub(crate) placement: Affine3A,
}

/// A rig in the poses of one action.
#[derive(Serialize)]
pub(crate) struct Motion {
    #[serde(serialize_with = "pointee")]
    rig: Arc<Rig>,
    animation: Option<usize>,
    /// Of each frame.
    pub(super) times: Vec<f32>,
    /// A node that is held over the point of the ground where it rests.
    held: Option<(usize, Vec3)>,
}

impl Motion {
    /// A loop stops one step short of its end, which is its start. Any other action reaches it.
    pub(crate) fn new(
        rig: &Arc<Rig>,
        animation: Option<usize>,
        settings: &Settings,
        is_in_place: bool,
    ) -> Motion {
        let (body, steps) = (&rig.body, (settings.frames - u32::from(!settings.looping)).max(1));
        let seconds = animation.map_or(0.0, |animation| body.animations[animation].seconds);
        let times = (0..settings.frames).map(|frame| seconds * (frame as f32 / steps as f32)).collect();
        let held = animation.filter(|_| is_in_place).and_then(|animation| {
            let root = body.travelling_root(animation)?;
            Some((root, body.pose(None).ground_point(root)))
        });
        Motion { rig: Arc::clone(rig), animation, times, held }
    }

    pub(super) fn parts(&self, frame: usize, view: Affine3A) -> Vec<Part<'_>> {
        let Rig { body, hidden, attached } = &*self.rig;
        let pose = body.pose(self.animation.map(|animation| Moment { animation, time: self.times[frame] }));
        let view = view
            * Affine3A::from_translation(
                self.held.map_or(Vec3::ZERO, |(root, start)| start - pose.ground_point(root)),
            );
        let carried = attached.iter().flat_map(|Attachment { model, bone, placement }| {
            model.pose(None).parts(view * pose.nodes[*bone] * *placement, &[])
        });
        pose.parts(view, hidden).into_iter().chain(carried).collect()
    }
}
