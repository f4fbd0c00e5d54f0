//! A model with its attachments, and its pose in each frame of an action.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use serde::Serialize;

use crate::base::settings::Settings;
use crate::files::digest::pointee;
use crate::frames::model::{Model, Moment, Part};

/// An actor's model, with the models attached to its bones, such as weapons.
#[derive(Serialize)]
pub(crate) struct Rig {
    #[serde(serialize_with = "pointee")]
    pub(crate) body: Arc<Model>,
    /// Nodes of `body` that are not drawn, nor are their descendants.
    pub(crate) hidden: Vec<usize>,
    pub(crate) attached: Vec<Attachment>,
}

#[derive(Serialize)]
pub(crate) struct Attachment {
    #[serde(serialize_with = "pointee")]
    pub(crate) model: Arc<Model>,
    /// The index of the body's node that the attachment follows.
    pub(crate) bone: usize,
    /// From the attached model's space to the bone's.
    pub(crate) placement: Affine3A,
}

/// A rig in the poses of one action.
#[derive(Serialize)]
pub(crate) struct Motion {
    #[serde(serialize_with = "pointee")]
    rig: Arc<Rig>,
    /// `None` is the rest pose.
    animation: Option<usize>,
    /// The animation time of each frame, in seconds.
    pub(super) times: Vec<f32>,
    /// To cancel root motion: the node that travels, and the point on the ground that it is kept above.
    held: Option<(usize, Vec3)>,
}

impl Motion {
    /// Spreads the frames evenly over a `span` of the animation, in seconds. A loop stops one step before the end, which would repeat its first
    /// frame; any other action ends on the last pose.
    pub(crate) fn new(
        rig: &Arc<Rig>,
        animation: Option<usize>,
        [start, end]: [f32; 2],
        settings: &Settings,
        is_in_place: bool,
    ) -> Motion {
        let (body, steps) = (&rig.body, (settings.frames - u32::from(!settings.looping)).max(1));
        let times =
            (0..settings.frames).map(|frame| start + (end - start) * (frame as f32 / steps as f32)).collect();
        let held = animation.filter(|_| is_in_place).and_then(|animation| {
            let root = body.travelling_root(animation)?;
            Some((root, body.pose(None).ground_point(root)))
        });
        Motion { rig: Arc::clone(rig), animation, times, held }
    }

    /// Whether a whole frame passes before this time.
    pub(crate) fn waits_for(&self, time: f32) -> bool {
        self.times.get(1).is_some_and(|&second| self.times[0] < second && second <= time)
    }

    /// The body, and then its attachments.
    pub(crate) fn models(&self) -> Vec<&Model> {
        [&self.rig.body]
            .into_iter()
            .chain(self.rig.attached.iter().map(|held| &held.model))
            .map(AsRef::as_ref)
            .collect()
    }

    /// The posed primitives of the body and its attachments in one frame, transformed by `view`.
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
