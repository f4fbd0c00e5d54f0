//! Reads glTF mesh primitives into indexed triangle lists. Points and lines are skipped.

use glam::{Vec2, Vec3A, Vec4};
use gltf::mesh::Mode;
use gltf::{Accessor, Semantic};

use super::document::Document;
use super::refusal::bad;
use crate::base::problem::Problem;

/// Triangles that share a material. Unused vertices are dropped, and an attribute that the file lacks is empty.
pub(crate) struct Primitive {
    pub(crate) triangles: Vec<[u32; 3]>,
    /// An index into `Model::materials`.
    pub(super) material: usize,
    pub(super) shape: Geometry,
    /// Morph targets, as offsets from `shape`.
    pub(super) targets: Vec<Geometry>,
    /// Texture coordinates, indexed by UV set and then by vertex.
    pub(crate) uvs: Vec<Vec<Vec2>>,
    pub(crate) colors: Vec<Vec4>,
    /// Skinning `(joint, weight)` pairs, vertex by vertex. Every vertex has equally many, and their weights sum to 1.
    pub(super) influences: Vec<(u32, f32)>,
}

#[derive(Clone)]
pub(super) struct Geometry {
    pub(super) positions: Vec<Vec3A>,
    pub(super) normals: Vec<Vec3A>,
}

fn triangles_of(primitive: &gltf::Primitive) -> usize {
    let Some(positions) = primitive.get(&Semantic::Positions) else { return 0 };
    let corners = primitive.indices().unwrap_or(positions).count();
    match primitive.mode() {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => 0,
    }
}

pub(super) fn count_triangles(mesh: &gltf::Mesh) -> usize {
    mesh.primitives().map(|primitive| triangles_of(&primitive)).fold(0, usize::saturating_add)
}

pub(super) fn read(document: &Document, mesh: &gltf::Mesh) -> Result<Vec<Primitive>, Problem> {
    let solid = mesh.primitives().filter(|primitive| triangles_of(primitive) > 0);
    solid.map(|primitive| Primitive::read(document, &primitive)).collect()
}

/// Reads vertex attributes, keeping only the vertices that triangles use.
struct Picker<'a> {
    document: &'a Document<'a>,
    /// The file's index for each vertex that is kept.
    used: Vec<usize>,
}

impl Picker<'_> {
    fn pick<const N: usize, T: From<[f32; N]>>(&self, accessor: Option<Accessor>) -> Result<Vec<T>, Problem> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        let all = self.document.vectors::<N>(&accessor)?;
        let out_of_range = |vertex| {
            bad(format_args!(
                "has an index out of range: vertex {vertex} of the {} in accessors[{}]",
                all.len(),
                accessor.index()
            ))
        };
        self.used
            .iter()
            .map(|&vertex| Ok(T::from(*all.get(vertex).ok_or_else(|| out_of_range(vertex))?)))
            .collect()
    }
}

impl Primitive {
    fn read(document: &Document, source: &gltf::Primitive) -> Result<Primitive, Problem> {
        let indices = source.indices().map(|indices| document.numbers(&indices)).transpose()?;
        let mut used = indexmap::IndexSet::<usize, rustc_hash::FxBuildHasher>::default();
        let mut vertex = |corner: usize| {
            used.insert_full(indices.as_ref().map_or(corner, |all| all[corner] as usize)).0 as u32
        };
        let corners = |at: usize| match source.mode() {
            Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
            Mode::TriangleFan => [at + 1, at + 2, 0],
            _ => [3 * at, 3 * at + 1, 3 * at + 2],
        };
        let triangles = (0..triangles_of(source)).map(|at| corners(at).map(&mut vertex)).collect();

        let picker = Picker { document, used: used.into_iter().collect() };
        let shape = |positions, normals| {
            Ok(Geometry { positions: picker.pick(positions)?, normals: picker.pick(normals)? })
        };
        let sets = |semantic: fn(u32) -> Semantic| (0..).map_while(move |set| source.get(&semantic(set)));
        let bindings: Vec<[Vec<[f32; 4]>; 2]> = (sets(Semantic::Joints).zip(sets(Semantic::Weights)))
            .map(|(joints, weights)| Ok([picker.pick(Some(joints))?, picker.pick(Some(weights))?]))
            .collect::<Result<_, Problem>>()?;
        let influences_on = |vertex: usize| {
            let all = bindings
                .iter()
                .flat_map(move |[joints, weights]| joints[vertex].into_iter().zip(weights[vertex]));
            let total = all.clone().map(|(_, weight)| weight).sum::<f32>();
            // A vertex whose weights are all zero follows its first joint.
            let share =
                move |at: usize, weight: f32| if total > 0.0 { weight / total } else { f32::from(at == 0) };
            all.enumerate().map(move |(at, (joint, weight))| (joint as u32, share(at, weight)))
        };
        Ok(Primitive {
            triangles,
            material: source.material().index().unwrap_or(document.gltf.materials().len()),
            shape: shape(source.get(&Semantic::Positions), source.get(&Semantic::Normals))?,
            targets: source
                .morph_targets()
                .map(|target| shape(target.positions(), target.normals()))
                .collect::<Result<_, Problem>>()?,
            uvs: sets(Semantic::TexCoords).map(|set| picker.pick(Some(set))).collect::<Result<_, _>>()?,
            colors: picker.pick(source.get(&Semantic::Colors(0)))?,
            influences: (0..picker.used.len()).flat_map(influences_on).collect(),
        })
    }

    /// Fails if a vertex is weighted to a joint that a skin with this many `joints` does not have.
    pub(super) fn check_joints(&self, joints: usize) -> Result<(), Problem> {
        let stray =
            self.influences.iter().find(|&&(joint, weight)| weight != 0.0 && joint as usize >= joints);
        stray.map_or(Ok(()), |(joint, _)| {
            Err(bad(format_args!("has an index out of range: joint {joint} of {joints}")))
        })
    }
}
