//! The tree of nodes, and the skins that bind meshes to it.

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::scene::Transform;

use super::document::Document;
use super::names::node_name;
use super::refusal::bad;
use crate::base::problem::Problem;

pub(super) struct Node {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    /// The rest pose, before any animation.
    pub(super) rest: Local,
    /// Also `None` if the node is outside the scene that is drawn, or is hidden by `KHR_node_visibility`.
    pub(super) mesh: Option<usize>,
    pub(super) skin: Option<usize>,
}

/// What an animation can change in a node: its transform relative to its parent, and its morph weights.
#[derive(Clone)]
pub(super) struct Local {
    pub(super) translation: Vec3,
    pub(super) rotation: Quat,
    pub(super) scale: Vec3,
    /// If present, this is used instead of the translation, rotation and scale, which cannot express a shear.
    pub(super) matrix: Option<Affine3A>,
    /// The weight of each of the mesh's morph targets.
    pub(super) weights: Vec<f32>,
}

/// Each joint's node, and its inverse bind matrix.
pub(super) type Skin = Vec<(usize, Affine3A)>;

/// Normalises an `[x, y, z, w]` quaternion, or gives the identity if that is impossible.
pub(super) fn unit_rotation(parts: [f32; 4]) -> Quat {
    glam::Vec4::from(parts).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

fn local(node: &gltf::Node) -> Local {
    let (translation, rotation, scale) = node.transform().decomposed();
    Local {
        translation: translation.into(),
        rotation: unit_rotation(rotation),
        scale: scale.into(),
        matrix: match node.transform() {
            Transform::Matrix { matrix } => Some(Affine3A::from_mat4(Mat4::from_cols_array_2d(&matrix))),
            Transform::Decomposed { .. } => None,
        },
        weights: node.weights().or_else(|| node.mesh()?.weights()).unwrap_or_default().to_vec(),
    }
}

/// Returns the nodes in the file's order, and their indices sorted so that parents come before children.
pub(super) fn read(Document { gltf, .. }: &Document) -> Result<(Vec<Node>, Vec<usize>), Problem> {
    let (sources, mut nodes) = (Vec::from_iter(gltf.nodes()), Vec::new());
    for node in &sources {
        let (mesh, skin) = (node.mesh().map(|mesh| mesh.index()), node.skin().map(|skin| skin.index()));
        nodes.push(Node { name: node_name(node), parent: None, rest: local(node), mesh, skin });
    }
    let children = |parent: usize| sources[parent].children().map(|child| child.index());
    let not_a_tree =
        |node: &Node| bad(format_args!("has a node graph that is cyclic, or not a tree, at `{}`", node.name));
    for (parent, child) in
        (0..sources.len()).flat_map(|parent| children(parent).map(move |child| (parent, child)))
    {
        if nodes[child].parent.replace(parent).is_some() {
            return Err(not_a_tree(&nodes[child]));
        }
    }

    let mut order = Vec::from_iter((0..nodes.len()).filter(|&node| nodes[node].parent.is_none()));
    let scene = gltf.default_scene().or_else(|| gltf.scenes().next());
    let mut in_scene = vec![scene.is_none(); nodes.len()];
    scene.iter().flat_map(gltf::Scene::nodes).for_each(|root| in_scene[root.index()] = true);
    let (mut reached, mut next) = (vec![false; nodes.len()], 0);
    let mut is_hidden = vec![false; nodes.len()];
    while let Some(&node) = order.get(next) {
        in_scene[node] |= nodes[node].parent.is_some_and(|parent| in_scene[parent]);
        let visibility = sources[node].extension_value("KHR_node_visibility");
        is_hidden[node] = visibility.is_some_and(|own| own["visible"] == false)
            || nodes[node].parent.is_some_and(|parent| is_hidden[parent]);
        nodes[node].mesh.take_if(|_| !in_scene[node] || is_hidden[node]);
        order.extend(children(node));
        (reached[node], next) = (true, next + 1);
    }
    match reached.iter().position(|reached| !reached) {
        Some(in_cycle) => Err(not_a_tree(&nodes[in_cycle])),
        None => Ok((nodes, order)),
    }
}

pub(super) fn skins(document: &Document) -> Result<Vec<Skin>, Problem> {
    let read = |skin: gltf::Skin| {
        let joints = Vec::from_iter(skin.joints().map(|joint| joint.index()));
        let matrices = match skin.inverse_bind_matrices() {
            Some(accessor) => document.vectors::<16>(&accessor)?,
            None => vec![Mat4::IDENTITY.to_cols_array(); joints.len()],
        };
        if matrices.len() < joints.len() {
            return Err(bad(format_args!("has fewer bind matrices than joints in skins[{}]", skin.index())));
        }
        Ok(joints
            .into_iter()
            .zip(matrices.iter().map(Mat4::from_cols_array).map(Affine3A::from_mat4))
            .collect())
    };
    document.gltf.skins().map(read).collect()
}
