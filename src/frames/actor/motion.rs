//! A model with its attachments, and its pose in each frame of an action.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use serde::Serialize;

use crate::base::settings::Settings;
use crate::files::digest::pointee;
use crate::frames::model::{Animation, Model, Moment, Part, Pose, Retarget};

/// An actor's model, with the models attached to its bones, such as weapons.
#[derive(Serialize)]
pub(crate) struct Rig {
    #[serde(serialize_with = "pointee")]
    pub(crate) body: Arc<Model>,
    /// Nodes of `body` that are not drawn, nor are their descendants.
    pub(crate) hidden: Vec<usize>,
    pub(crate) attached: Vec<Attachment>,
    /// They shape no pixel.
    #[serde(skip)]
    pub(crate) markers: Vec<Marker>,
}

/// A point on a bone, whose place in each frame the manifest gives.
pub(crate) struct Marker {
    pub(crate) name: String,
    pub(crate) bone: usize,
    /// In the bone's space.
    pub(crate) offset: Vec3,
}

/// One animation of one file, which need not be the body's.
#[derive(Clone, Serialize)]
pub(crate) struct Take {
    #[serde(serialize_with = "pointee")]
    pub(crate) file: Arc<Model>,
    pub(crate) number: usize,
}

impl Take {
    pub(crate) fn animation(&self) -> &Arc<Animation> {
        &self.file.animations[self.number]
    }

    fn played_by(&self, body: &Arc<Model>) -> Arc<Animation> {
        match Arc::ptr_eq(&self.file, body) {
            true => Arc::clone(self.animation()),
            false => Arc::new(Retarget::new(&self.file, body).animation(self.animation())),
        }
    }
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
    take: Option<Take>,
    /// The take, on the rig's own nodes.
    #[serde(skip)]
    animation: Option<Arc<Animation>>,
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
        take: Option<Take>,
        [start, end]: [f32; 2],
        settings: &Settings,
        is_in_place: bool,
    ) -> Motion {
        let (body, steps) = (&rig.body, (settings.frames - u32::from(!settings.looping)).max(1));
        let times =
            (0..settings.frames).map(|frame| start + (end - start) * (frame as f32 / steps as f32)).collect();
        let animation = take.as_ref().map(|take| take.played_by(body));
        let held = animation.as_ref().filter(|_| is_in_place).and_then(|animation| {
            let root = body.travelling_root(animation)?;
            Some((root, body.pose(None).ground_point(root)))
        });
        Motion { rig: Arc::clone(rig), take, animation, times, held }
    }

    /// Whether a whole frame passes before this time.
    pub(crate) fn waits_for(&self, time: f32) -> bool {
        self.times.get(1).is_some_and(|&second| self.times[0] < second && second <= time)
    }

    /// The body, its attachments, and the file of its animation if that is another.
    pub(crate) fn models(&self) -> Vec<&Model> {
        [&self.rig.body]
            .into_iter()
            .chain(self.rig.attached.iter().map(|held| &held.model))
            .chain(self.take.iter().map(|take| &take.file).filter(|file| !Arc::ptr_eq(file, &self.rig.body)))
            .map(AsRef::as_ref)
            .collect()
    }

    /// The body's pose in one frame, and `view` with any root motion cancelled.
    fn pose(&self, frame: usize, view: Affine3A) -> (Pose<'_>, Affine3A) {
        let pose = self
            .rig
            .body
            .pose(self.animation.as_ref().map(|animation| Moment { animation, time: self.times[frame] }));
        let back = self.held.map_or(Vec3::ZERO, |(root, start)| start - pose.ground_point(root));
        (pose, view * Affine3A::from_translation(back))
    }

    /// The name and the place of each marker in one frame, transformed by `view`.
    pub(super) fn markers(&self, frame: usize, view: Affine3A) -> Vec<(&str, Vec3)> {
        if self.rig.markers.is_empty() {
            return Vec::new();
        }
        let (pose, view) = self.pose(frame, view);
        let place = |marker: &Marker| (view * pose.nodes[marker.bone]).transform_point3(marker.offset);
        self.rig.markers.iter().map(|marker| (marker.name.as_str(), place(marker))).collect()
    }

    /// The posed primitives of the body and its attachments in one frame, transformed by `view`.
    pub(super) fn parts(&self, frame: usize, view: Affine3A) -> Vec<Part<'_>> {
        let (Rig { hidden, attached, .. }, (pose, view)) = (&*self.rig, self.pose(frame, view));
        let carried = attached.iter().flat_map(|Attachment { model, bone, placement }| {
            model.pose(None).parts(view * pose.nodes[*bone] * *placement, &[])
        });
        pose.parts(view, hidden).into_iter().chain(carried).collect()
    }
}
