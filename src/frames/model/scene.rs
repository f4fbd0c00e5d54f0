//! A whole model: its nodes, meshes, materials and animations, checked against each other.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::animation::Animation;
use super::document::Document;
use super::material::Material;
use super::mesh::Primitive;
use super::nodes::{Node, Skin};
use super::refusal::{bad, over_limit};
use super::{animation, document, material, mesh, nodes};
use crate::base::guard::guarded;
use crate::base::limits::MODEL_TRIANGLES;
use crate::base::problem::Problem;
use crate::files::digest::Digest;
use crate::files::inputs::Inputs;

pub(crate) struct Model {
    /// Covers the model file and the external buffers and images that were read.
    digest: Digest,
    /// In the file's order.
    pub(super) nodes: Vec<Node>,
    /// Node indices, with parents before children.
    pub(super) order: Vec<usize>,
    /// In the file's order. A mesh that the scene does not use is left empty.
    pub(super) meshes: Vec<Vec<Primitive>>,
    pub(super) skins: Vec<Skin>,
    /// The last is the default, for primitives that have no material.
    pub(super) materials: Vec<Material>,
    pub(crate) animations: Vec<Arc<Animation>>,
    /// The total in the scene, counting a mesh once for each node that uses it.
    pub(crate) triangles: usize,
}

/// In a cache key a model is its content's digest, so its path and its time do not count.
impl Serialize for Model {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.digest.serialize(serializer)
    }
}

/// How much of a file is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Draw,
    /// Only its nodes and animations, so it needs no mesh and no texture.
    Animate,
}

pub(crate) fn is_model(file: &Path) -> bool {
    file.extension().is_some_and(|own| ["glb", "gltf"].iter().any(|known| own.eq_ignore_ascii_case(known)))
}

impl Model {
    /// Relative URIs in the model start from the folder of `path`.
    pub(crate) fn load(path: &Path, purpose: Purpose, inputs: &Inputs) -> Result<Model, Problem> {
        let bytes = document::read_file(path, inputs)?;
        // The `gltf` crate's validation has gaps, and the crate panics on bad data that slips through them.
        let model = guarded(|| Model::read(&Document::parse(&bytes, path, inputs)?, purpose));
        model.unwrap_or_else(|| Err(bad("is damaged"))).map_err(|problem| problem.in_file(path))
    }

    fn read(document: &Document, purpose: Purpose) -> Result<Model, Problem> {
        let (mut nodes, order) = nodes::read(document)?;
        nodes.iter_mut().for_each(|node| _ = node.mesh.take_if(|_| purpose == Purpose::Animate));
        let shown = || nodes.iter().filter_map(|node| node.mesh);
        let counts: Vec<usize> = document.gltf.meshes().map(|mesh| mesh::count_triangles(&mesh)).collect();
        let triangles = shown().map(|mesh| counts[mesh]).fold(0, usize::saturating_add);
        match triangles {
            0 if purpose == Purpose::Draw => {
                let problem = bad("has no mesh with triangles in its scene");
                let hint = "a file that holds only animations goes under an actor's `animations`";
                return Err(if document.gltf.animations().len() > 0 {
                    problem.with_hint(hint)
                } else {
                    problem
                });
            }
            ..=MODEL_TRIANGLES => {}
            _ => return Err(over_limit(MODEL_TRIANGLES, "triangles")),
        }
        let mut meshes = Vec::from_iter(counts.iter().map(|_| Vec::new()));
        for mesh in std::collections::BTreeSet::from_iter(shown()) {
            meshes[mesh] = mesh::read(document, &document.gltf.meshes().nth(mesh).expect("it was checked"))?;
        }
        let skins = nodes::skins(document)?;
        for (mesh, skin) in nodes.iter().filter_map(|node| node.mesh.zip(node.skin)) {
            meshes[mesh].iter().try_for_each(|primitive| primitive.check_joints(skins[skin].len()))?;
        }
        let materials =
            material::read(document, meshes.iter().flatten().map(|primitive| primitive.material))?;
        let animations = animation::read(document)?;
        let model = Model {
            digest: document.digest(),
            nodes,
            order,
            meshes,
            skins,
            materials,
            animations,
            triangles,
        };
        if purpose == Purpose::Draw && !model.size().max_element().is_normal() {
            return Err(bad("has no size, or no finite one"));
        }
        Ok(model)
    }

    pub(crate) fn node_names(&self) -> Vec<&str> {
        self.nodes.iter().map(|node| node.name.as_str()).collect()
    }

    pub(crate) fn parent_of(&self, node: usize) -> Option<usize> {
        self.nodes[node].parent
    }

    pub(crate) fn has_mesh_at(&self, node: usize) -> bool {
        self.nodes[node].mesh.is_some()
    }

    /// For each node, whether it is a joint of a skin.
    pub(crate) fn joints(&self) -> Vec<bool> {
        let mut is_joint = vec![false; self.nodes.len()];
        self.skins.iter().flatten().for_each(|&(node, _)| is_joint[node] = true);
        is_joint
    }

    /// Whether the node `top`, or any of its descendants, has a mesh.
    pub(crate) fn has_mesh_under(&self, top: usize) -> bool {
        let mut is_under = vec![false; self.nodes.len()];
        self.order.iter().any(|&node| {
            is_under[node] = node == top || self.nodes[node].parent.is_some_and(|parent| is_under[parent]);
            is_under[node] && self.nodes[node].mesh.is_some()
        })
    }

    pub(crate) fn animation_names(&self) -> Vec<&str> {
        self.animations.iter().map(|animation| animation.name.as_str()).collect()
    }
}
