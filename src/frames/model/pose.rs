//! Poses a model: animates its nodes, then applies morph targets and skinning to its vertices.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use gltf::animation::Property;

use super::animation::Animation;
use super::material::Material;
use super::mesh::{Geometry, Primitive};
use super::nodes::Local;
use super::scene::Model;

/// A time in an animation that is the model's own, or has been retargeted to it.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub(crate) animation: &'a Animation,
    pub(crate) time: f32,
}

/// The state of every node of a model at one moment.
pub(crate) struct Pose<'a> {
    model: &'a Model,
    locals: Vec<Local>,
    /// Each node's transform from its own space to model space.
    pub(crate) nodes: Vec<Affine3A>,
}

/// A primitive with its vertices morphed, skinned and transformed, ready to rasterise.
pub(crate) struct Part<'a> {
    pub(crate) primitive: &'a Primitive,
    pub(crate) material: &'a Material,
    pub(crate) positions: Vec<Vec3A>,
    /// Empty if the mesh has no normals, and is then flat shaded.
    pub(crate) normals: Vec<Vec3A>,
    /// For each vertex, whether its transform is a reflection. Empty if none is.
    reflected: Vec<bool>,
}

impl Part<'_> {
    /// Whether most of a triangle's corners are reflected, which makes its front wind clockwise.
    pub(crate) fn is_mirrored(&self, corners: [u32; 3]) -> bool {
        !self.reflected.is_empty()
            && corners.iter().filter(|&&vertex| self.reflected[vertex as usize]).count() > 1
    }
}

impl Model {
    /// `None` gives the rest pose.
    pub(crate) fn pose(&self, moment: Option<Moment>) -> Pose<'_> {
        let mut locals = Vec::from_iter(self.nodes.iter().map(|node| node.rest.clone()));
        if let Some(Moment { animation, time }) = moment {
            animation.channels.iter().for_each(|channel| channel.apply(time, &mut locals[channel.node]));
        }
        let mut nodes = vec![Affine3A::IDENTITY; locals.len()];
        for &node in &self.order {
            let Local { translation, rotation, scale, matrix, .. } = locals[node];
            let own = matrix
                .unwrap_or_else(|| Affine3A::from_scale_rotation_translation(scale, rotation, translation));
            nodes[node] = self.nodes[node].parent.map_or(own, |parent| nodes[parent] * own);
        }
        Pose { model: self, locals, nodes }
    }

    /// The size of the rest pose's bounding box. For a model that grows from nothing, it is the largest in its animations.
    pub(crate) fn size(&self) -> Vec3 {
        let at_rest = self.pose(None).size();
        let animated = self.animations.iter().flat_map(|animation| self.probes(animation));
        if at_rest == Vec3::ZERO {
            animated.map(|pose| pose.size()).fold(at_rest, Vec3::max)
        } else {
            at_rest
        }
    }

    /// Poses at even steps through an animation, from end to end.
    fn probes<'a>(&'a self, animation: &'a Animation) -> impl Iterator<Item = Pose<'a>> {
        const STEPS: u8 = 8;
        let seconds = animation.keyed[1];
        (0..=STEPS).map(move |step| {
            self.pose(Some(Moment { animation, time: seconds * f32::from(step) / f32::from(STEPS) }))
        })
    }

    /// Finds the node that carries an animation's root motion, if there is any.
    ///
    /// That is the node nearest the root that moves more than half of the vertices, has translation keyframes, and
    /// travels horizontally.
    pub(crate) fn travelling_root(&self, animation: &Animation) -> Option<usize> {
        // How many vertices each node moves, directly or through its descendants. Skinned vertices count by weight.
        let mut carried = vec![0.0; self.nodes.len()];
        for (number, node) in self.nodes.iter().enumerate() {
            for primitive in node.mesh.iter().flat_map(|&mesh| &self.meshes[mesh]) {
                match node.skin.filter(|_| !primitive.influences.is_empty()) {
                    Some(skin) => (primitive.influences.iter().filter(|(_, weight)| *weight != 0.0))
                        .for_each(|&(joint, weight)| carried[self.skins[skin][joint as usize].0] += weight),
                    None => carried[number] += primitive.shape.positions.len() as f32,
                }
            }
        }
        let total: f32 = carried.iter().sum();
        for &node in self.order.iter().rev() {
            self.nodes[node].parent.into_iter().for_each(|parent| carried[parent] += carried[node]);
        }
        let (poses, least) = (Vec::from_iter(self.probes(animation)), 1e-3 * self.size().max_element());
        let is_keyed = |node| {
            animation
                .channels
                .iter()
                .any(|channel| channel.node == node && channel.property == Property::Translation)
        };
        let strays = |node| {
            poses.iter().any(|pose| pose.ground_point(node).distance(poses[0].ground_point(node)) > least)
        };
        self.order.iter().copied().find(|&node| 2.0 * carried[node] > total && is_keyed(node) && strays(node))
    }
}

impl<'a> Pose<'a> {
    fn size(&self) -> Vec3 {
        let positions = self.parts(Affine3A::IDENTITY, &[]).into_iter().flat_map(|part| part.positions);
        let (low, high) = positions
            .fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)));
        (high - low).into()
    }

    /// A node's position, projected onto the ground plane (y = 0).
    pub(crate) fn ground_point(&self, node: usize) -> Vec3 {
        Vec3::from(self.nodes[node].translation).with_y(0.0)
    }

    /// Poses every primitive and transforms it by `view`. The `hidden` nodes and their descendants are left out.
    pub(crate) fn parts(&self, view: Affine3A, hidden: &[usize]) -> Vec<Part<'a>> {
        let (model, mut parts, mut is_hidden) = (self.model, Vec::new(), vec![false; self.nodes.len()]);
        hidden.iter().for_each(|&node| is_hidden[node] = true);
        let joint = |&(node, unbind): &(usize, Affine3A)| view * self.nodes[node] * unbind;
        let skins: Vec<Vec<_>> = model.skins.iter().map(|skin| skin.iter().map(joint).collect()).collect();
        for &number in &model.order {
            let node = &model.nodes[number];
            is_hidden[number] |= node.parent.is_some_and(|parent| is_hidden[parent]);
            for primitive in
                node.mesh.iter().filter(|_| !is_hidden[number]).flat_map(|&mesh| &model.meshes[mesh])
            {
                let mut shape = morphed(primitive, &self.locals[number].weights);
                let reflected = match node.skin.filter(|_| !primitive.influences.is_empty()) {
                    Some(skin) => {
                        let each = primitive.influences.len() / shape.positions.len();
                        shape.move_by(|vertex| {
                            blend(&skins[skin], &primitive.influences[vertex * each..][..each])
                        })
                    }
                    None => {
                        let matrix = view * self.nodes[number];
                        shape.move_by(|_| matrix)
                    }
                };
                let (Geometry { positions, normals }, material) =
                    (shape, &model.materials[primitive.material]);
                parts.push(Part { primitive, material, positions, normals, reflected });
            }
        }
        parts
    }
}

fn morphed(primitive: &Primitive, weights: &[f32]) -> Geometry {
    let mut shape = primitive.shape.clone();
    for (target, &weight) in primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        for (own, added) in [(&mut shape.positions, &target.positions), (&mut shape.normals, &target.normals)]
        {
            own.iter_mut().zip(added).for_each(|(own, added)| *own += weight * added);
        }
    }
    shape
}

/// Linear blend skinning: the weighted sum of one vertex's joint matrices.
fn blend(joints: &[Affine3A], influences: &[(u32, f32)]) -> Affine3A {
    influences.iter().filter(|(_, weight)| *weight != 0.0).fold(Affine3A::ZERO, |sum, &(joint, weight)| {
        let Affine3A { matrix3, translation } = joints[joint as usize];
        Affine3A {
            matrix3: sum.matrix3 + matrix3 * weight,
            translation: sum.translation + translation * weight,
        }
    })
}

impl Geometry {
    /// Transforms each vertex by its own matrix. Returns [`Part::reflected`].
    fn move_by(&mut self, matrix_of: impl Fn(usize) -> Affine3A) -> Vec<bool> {
        let (mut reflected, count) = (Vec::new(), self.positions.len());
        for (vertex, position) in self.positions.iter_mut().enumerate() {
            let matrix = matrix_of(vertex);
            *position = matrix.transform_point3a(*position);
            let is_mirrored = matrix.matrix3.determinant() < 0.0;
            if is_mirrored {
                reflected.resize(count, false);
                reflected[vertex] = true;
            }
            if let Some(normal) = self.normals.get_mut(vertex) {
                // The cofactor matrix: the inverse transpose times the determinant. Unlike the inverse, it exists even
                // when a node is scaled flat.
                let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3;
                let turned =
                    (Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * *normal).normalize_or_zero();
                *normal = if is_mirrored { -turned } else { turned };
            }
        }
        reflected
    }
}
