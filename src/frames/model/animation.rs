//! Reads glTF animations, and interpolates their keyframes.

use std::sync::Arc;

use glam::Vec3;
use gltf::animation::{Interpolation, Property};

use super::document::Document;
use super::names::animation_name;
use super::nodes::{Local, unit_rotation};
use super::refusal::bad;
use crate::base::problem::Problem;

pub(crate) struct Animation {
    pub(crate) name: String,
    /// The times of the first keyframe that leads to another, and of the last. They are equal for a held pose.
    pub(crate) keyed: [f32; 2],
    pub(super) channels: Vec<Channel>,
}

/// The keyframes of one property of one node.
#[derive(Clone)]
pub(super) struct Channel {
    pub(super) node: usize,
    pub(super) property: Property,
    interpolation: Interpolation,
    times: Vec<f32>,
    /// For each keyframe, its value. A cubic spline has three entries instead: in-tangent, value and out-tangent.
    values: Vec<f32>,
    /// Components per value: 3, 4, or the number of morph targets.
    width: usize,
}

pub(super) fn read(document: &Document) -> Result<Vec<Arc<Animation>>, Problem> {
    let read = |source: gltf::Animation| {
        let name = animation_name(&source);
        let channels = source.channels().map(|channel| Channel::read(document, &channel, &name));
        let channels = channels.collect::<Result<Vec<_>, _>>()?;
        let last =
            channels.iter().flat_map(|channel| channel.times.last()).fold(0.0, |end, &last| last.max(end));
        let first = channels
            .iter()
            .filter(|channel| channel.times.len() > 1)
            .fold(last, |start, channel| channel.times[0].clamp(0.0, start));
        Ok(Arc::new(Animation { name, keyed: [first, last], channels }))
    };
    document.gltf.animations().map(read).collect()
}

impl Channel {
    fn read(document: &Document, source: &gltf::animation::Channel, name: &str) -> Result<Channel, Problem> {
        let (sampler, property) = (source.sampler(), source.target().property());
        let floats = |accessor| {
            Ok::<_, Problem>(Vec::from_iter(
                document.numbers(&accessor)?.into_iter().map(|number| number as f32),
            ))
        };
        let (times, values) = (floats(sampler.input())?, floats(sampler.output())?);
        let entries = times.len() * if sampler.interpolation() == Interpolation::CubicSpline { 3 } else { 1 };
        let width = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::MorphTargetWeights => values.len() / entries.max(1),
        };
        if values.is_empty() || values.len() != entries * width || !times.is_sorted() {
            return Err(bad(format_args!(
                "has keys in `{name}` that are out of order, or that do not match their values"
            )));
        }
        Ok(Channel {
            node: source.target().node().index(),
            property,
            interpolation: sampler.interpolation(),
            times,
            values,
            width,
        })
    }

    /// Changes each keyframe in place. `change` is also told whether it has a spline's tangent, and not a value.
    pub(super) fn change_keys(&mut self, change: impl Fn(&mut [f32], bool)) {
        let is_cubic = self.interpolation == Interpolation::CubicSpline;
        for (number, entry) in self.values.chunks_mut(self.width).enumerate() {
            change(entry, is_cubic && number % 3 != 1);
        }
    }

    /// Sets the animated property of `local` to its value at `time`. The first and last keyframes hold beyond the ends.
    pub(super) fn apply(&self, time: f32, local: &mut Local) {
        let after = self.times.partition_point(|&key| key <= time);
        let (from, to) = (after.saturating_sub(1), after.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let t = if from == to || self.interpolation == Interpolation::Step {
            0.0
        } else {
            (time - self.times[from]) / span
        };
        let entry = |entry: usize, part: usize| self.values[entry * self.width + part];
        let value = |part: usize| match self.interpolation {
            Interpolation::Step | Interpolation::Linear => {
                entry(from, part) * (1.0 - t) + entry(to, part) * t
            }
            Interpolation::CubicSpline => {
                // The cubic Hermite basis: the weight of the second value, then the weights of the two tangents.
                let (eased, [leaving, arriving]) =
                    (t * t * (3.0 - 2.0 * t), [t * (t - 1.0) * (t - 1.0), t * t * (t - 1.0)]);
                let tangents = leaving * entry(3 * from + 2, part) + arriving * entry(3 * to, part);
                entry(3 * from + 1, part) * (1.0 - eased) + entry(3 * to + 1, part) * eased + span * tangents
            }
        };
        let key_rotation = |key: usize| unit_rotation(std::array::from_fn(|part| entry(key, part)));
        match self.property {
            Property::Translation => local.translation = Vec3::from([0, 1, 2].map(value)),
            Property::Scale => local.scale = Vec3::from([0, 1, 2].map(value)),
            Property::Rotation if self.interpolation == Interpolation::Linear => {
                local.rotation = key_rotation(from).slerp(key_rotation(to), t).normalize();
            }
            Property::Rotation => local.rotation = unit_rotation([0, 1, 2, 3].map(value)),
            Property::MorphTargetWeights => local.weights = (0..self.width).map(value).collect(),
        }
        // A node's fixed matrix would hide the animated translation, rotation or scale.
        local.matrix.take_if(|_| self.property != Property::MorphTargetWeights);
    }
}
