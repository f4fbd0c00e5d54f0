//! Carries the animations of one file over to the skeleton of another (retargeting).
//!
//! Bones are paired by name. Each keyframe is then rewritten once, so the result plays like any of the body's own.
//!
//! - A **translation** keeps its distance from the bone's rest position, scaled by the height of the hips. So the body
//!   keeps its own limbs, and a short one takes short steps.
//! - A **rotation** is copied if the two rigs lay their bones along the same axes, which holds even if one rests in
//!   another pose. Otherwise each bone turns as far from its rest as the source's does, seen from outside.
//!
//! A bone that is the same in both files is not touched, so an animation that was split off a model loses no bit.

use std::collections::VecDeque;

use glam::{Affine3A, Quat, Vec3};
use gltf::animation::Property;
use rustc_hash::{FxHashMap, FxHashSet};

use super::animation::{Animation, Channel};
use super::names::bone_key;
use super::nodes::Local;
use super::scene::Model;

/// Numbers this near are taken as equal. Exporters round a rest pose differently.
const NEAR: f32 = 1e-5;

/// A model in its rest pose.
struct Skeleton<'a> {
    model: &'a Model,
    /// From each node's space to the model's.
    places: Vec<Affine3A>,
}

impl<'a> Skeleton<'a> {
    fn new(model: &'a Model) -> Self {
        Skeleton { model, places: model.pose(None).nodes }
    }

    fn rest(&self, node: usize) -> &Local {
        &self.model.nodes[node].rest
    }

    /// How a node's axes are turned in the model. `None` is the model itself.
    fn turn(&self, node: Option<usize>) -> Quat {
        let turn = node.map(|node| self.places[node].to_scale_rotation_translation().1.normalize());
        turn.filter(|turn| turn.is_finite()).unwrap_or(Quat::IDENTITY)
    }

    /// How long one of a node's units is in the model.
    fn unit(&self, node: Option<usize>) -> f32 {
        node.map_or(1.0, |node| self.places[node].matrix3.y_axis.length())
    }

    /// From the model's origin. It is 0 for an armature or a root bone, which only place the rig.
    fn distance(&self, node: usize) -> f32 {
        self.places[node].translation.length()
    }
}

pub(crate) struct Retarget<'a> {
    source: Skeleton<'a>,
    body: Skeleton<'a>,
    /// For each node of the source, the body's.
    pairs: Vec<Option<usize>>,
    shares_axes: bool,
    /// The body's size over the source's. `None` if the source has no rest pose, so its keys can only be copied.
    growth: Option<f32>,
}

impl<'a> Retarget<'a> {
    pub(crate) fn new(source: &'a Model, body: &'a Model) -> Self {
        let (pairs, source, body) = (pair_nodes(source, body), Skeleton::new(source), Skeleton::new(body));
        let mut retarget = Retarget { source, body, pairs, shares_axes: true, growth: None };
        (retarget.shares_axes, retarget.growth) = (retarget.have_same_axes(), retarget.hip_ratio());
        retarget
    }

    /// The names of the nodes that the source animates and the body lacks, and how many others it animates.
    pub(crate) fn unpaired(&self) -> (Vec<&'a str>, usize) {
        let source = self.source.model;
        let animated = source.animations.iter().flat_map(|own| &own.channels).map(|channel| channel.node);
        let animated = FxHashSet::from_iter(animated);
        let lacking =
            source.order.iter().filter(|&node| animated.contains(node) && self.pairs[*node].is_none());
        let names = Vec::from_iter(lacking.map(|&node| source.nodes[node].name.as_str()));
        let paired = animated.len() - names.len();
        (names, paired)
    }

    fn paired(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pairs.iter().enumerate().filter_map(|(from, to)| Some((from, (*to)?)))
    }

    /// The source's parent of a pair of nodes, if the two parents are a pair too, and are bones of the body proper.
    fn shared_parent(&self, from: usize, to: usize) -> Option<usize> {
        let parent =
            self.source.model.parent_of(from).filter(|&parent| self.source.distance(parent) > NEAR)?;
        (self.pairs[parent].is_some() && self.pairs[parent] == self.body.model.parent_of(to))
            .then_some(parent)
    }

    /// Whether most bones lie the same way from their parents in both. That does not depend on the pose.
    fn have_same_axes(&self) -> bool {
        /// The cosine of 37 degrees, which leaves room for wider hips and shoulders.
        const ALIKE: f32 = 0.8;
        let cosine = |(from, to): (usize, usize)| {
            self.shared_parent(from, to)?;
            let [from, to] =
                [self.source.rest(from), self.body.rest(to)].map(|rest| rest.translation.try_normalize());
            Some(from?.dot(to?))
        };
        let cosines = Vec::from_iter(self.paired().filter_map(cosine));
        5 * cosines.iter().filter(|&&cosine| cosine > ALIKE).count() >= 4 * cosines.len()
    }

    /// The hips are the bone off the ground that carries the most others.
    fn hip_ratio(&self) -> Option<f32> {
        let source = self.source.model;
        let mut carried = vec![1; source.nodes.len()];
        for &node in source.order.iter().rev() {
            source.parent_of(node).into_iter().for_each(|parent| carried[parent] += carried[node]);
        }
        let raised = self.paired().filter(|&(from, _)| self.source.distance(from) > NEAR);
        let (from, to) = raised.max_by_key(|&(from, _)| carried[from])?;
        Some(
            Some(self.body.distance(to) / self.source.distance(from))
                .filter(|ratio| ratio.is_normal())
                .unwrap_or(1.0),
        )
    }

    pub(crate) fn animation(&self, animation: &Animation) -> Animation {
        let channels = animation.channels.iter().filter_map(|channel| self.channel(channel)).collect();
        Animation { name: animation.name.clone(), keyed: animation.keyed, channels }
    }

    fn channel(&self, source: &Channel) -> Option<Channel> {
        let (from, to, mut channel) = (source.node, self.pairs[source.node]?, source.clone());
        channel.node = to;
        let Some(growth) = self.growth else { return Some(channel) };
        let (old, new) = (self.source.rest(from), self.body.rest(to));
        let parents = [self.source.model.parent_of(from), self.body.model.parent_of(to)];

        // `before` goes from the axes of the source's parent to those of the body's, and `after` from the body's bone
        // to the source's.
        let rests_alike =
            old.translation.abs_diff_eq(new.translation, NEAR) && is_same_turn(old.rotation, new.rotation);
        let unless_copied = |is_copied: bool, turn: Quat| {
            let is_copied = self.shares_axes && (rests_alike || is_copied);
            Some(turn)
                .filter(|&turn| !is_copied && !is_same_turn(turn, Quat::IDENTITY))
                .unwrap_or(Quat::IDENTITY)
        };
        let before = self.body.turn(parents[1]).inverse() * self.source.turn(parents[0]);
        let before = unless_copied(self.shared_parent(from, to).is_some(), before);
        let after = self.source.turn(Some(from)).inverse() * self.body.turn(Some(to));
        let after = unless_copied(self.source.distance(from) > NEAR, after);
        let stretch = growth * self.source.unit(parents[0]) / self.body.unit(parents[1]);
        let stretch = if stretch.is_normal() && (stretch - 1.0).abs() > NEAR { stretch } else { 1.0 };

        match channel.property {
            Property::Translation if !(rests_alike && stretch == 1.0 && before == Quat::IDENTITY) => {
                channel.change_keys(|key, is_tangent| {
                    let [old, new] =
                        [old, new].map(|rest| if is_tangent { Vec3::ZERO } else { rest.translation });
                    (new + before * (Vec3::from_slice(key) - old) * stretch).write_to_slice(key);
                });
            }
            Property::Rotation if [before, after] != [Quat::IDENTITY; 2] => {
                channel.change_keys(|key, _| (before * Quat::from_slice(key) * after).write_to_slice(key));
            }
            Property::Scale if (new.scale / old.scale).is_finite() => {
                channel.change_keys(|key, _| {
                    (Vec3::from_slice(key) * (new.scale / old.scale)).write_to_slice(key)
                });
            }
            _ => {}
        }
        Some(channel)
    }
}

/// A quaternion and its negative are one rotation.
fn is_same_turn(a: Quat, b: Quat) -> bool {
    a.abs_diff_eq(b, NEAR) || a.abs_diff_eq(-b, NEAR)
}

/// Pairs equal names first, and then the rest by [`bone_key`]. A bone often has the name of the mesh that it moves, so
/// among nodes of one name the joints are paired first.
fn pair_nodes(source: &Model, body: &Model) -> Vec<Option<usize>> {
    let joints_first = |model: &Model| {
        let (mut nodes, is_joint) = (model.order.clone(), model.joints());
        nodes.sort_by_key(|&node| !is_joint[node]);
        nodes
    };
    let (mut pairs, mut is_taken) = (vec![None; source.nodes.len()], vec![false; body.nodes.len()]);
    for key in [str::to_owned, bone_key] {
        let mut free = FxHashMap::<String, VecDeque<usize>>::default();
        for node in joints_first(body).into_iter().filter(|&node| !is_taken[node]) {
            free.entry(key(&body.nodes[node].name)).or_default().push_back(node);
        }
        for node in joints_first(source) {
            pairs[node] = pairs[node].or_else(|| free.get_mut(&key(&source.nodes[node].name))?.pop_front());
            pairs[node].into_iter().for_each(|own| is_taken[own] = true);
        }
    }
    pairs
}
