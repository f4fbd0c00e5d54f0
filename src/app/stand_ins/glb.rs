//! Writes a figure as a GLB file.

use glam::Vec3;
use indexmap::IndexSet;
use serde_json::{Value, json};

use super::figure::{Figure, Finish, GLOWS, RINGS, SEGMENTS};
use super::moves::{ACTIONS, Gait, Move, posture};
use crate::base::raster::srgb_to_linear;

/// Keyframes per animation.
const KEYS: u8 = 25;

/// The GLB's binary chunk, with a buffer view and an accessor for each array in it.
#[derive(Default)]
struct Data {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Data {
    /// Appends an array, and returns the index of its accessor.
    fn add(&mut self, bytes: &[u8], mut accessor: Value) -> usize {
        accessor["bufferView"] = self.views.len().into();
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }));
        self.accessors.push(accessor);
        self.bytes.extend_from_slice(bytes);
        self.accessors.len() - 1
    }

    fn floats<const N: usize>(&mut self, elements: impl Iterator<Item = [f32; N]>) -> usize {
        const FLOAT: u32 = 5126;
        let (elements, kind) = (Vec::from_iter(elements), ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1]);
        let [min, max] = [f32::min, f32::max].map(|pick| {
            Vec::from_iter((0..N).flat_map(|part| elements.iter().map(|element| element[part]).reduce(pick)))
        });
        let accessor =
            json!({ "componentType": FLOAT, "count": elements.len(), "type": kind, "min": min, "max": max });
        self.add(bytemuck::cast_slice(&elements), accessor)
    }

    /// Appends the triangle indices, which all solids share.
    fn grid(&mut self) -> usize {
        const UNSIGNED_SHORT: u32 = 5123;
        let quad = |at: usize| {
            let next = at - at % SEGMENTS + (at + 1) % SEGMENTS;
            [at, at + SEGMENTS, next, next, at + SEGMENTS, next + SEGMENTS].map(|index| index as u16)
        };
        let indices = Vec::from_iter((0..(RINGS - 1) * SEGMENTS).flat_map(quad));
        self.add(
            bytemuck::cast_slice(&indices),
            json!({ "componentType": UNSIGNED_SHORT, "count": indices.len(), "type": "SCALAR" }),
        )
    }
}

fn material(paint: Finish) -> Value {
    let [red, green, blue] = [16, 8, 0].map(|shift| srgb_to_linear((paint >> shift) as u8));
    let emission = [red, green, blue].map(|channel| if paint & GLOWS == 0 { 0.0 } else { 0.6 * channel });
    json!({ "pbrMetallicRoughness": { "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0 }, "emissiveFactor": emission })
}

/// A bone's translation relative to its parent.
fn offset(figure: &Figure, bone: usize) -> Vec3 {
    figure.bones[bone].joint
        - figure.bones[bone].parent.map_or(Vec3::ZERO, |parent| figure.bones[parent].joint)
}

fn animation(figure: &Figure, data: &mut Data, (action, name, seconds): (Move, &str, f32)) -> Value {
    let moments = || (0..KEYS).map(|key| f32::from(key) / f32::from(KEYS - 1));
    let (times, mut samplers, mut channels) =
        (data.floats(moments().map(|t| [t * seconds])), Vec::new(), Vec::new());
    for (number, bone) in figure.bones.iter().enumerate() {
        let keys = || moments().map(|t| posture(bone.limb, figure.gait, action, t));
        let mut outputs = vec![("rotation", data.floats(keys().map(|(turn, ..)| turn.to_array())))];
        if bone.parent.is_none() {
            outputs.push((
                "translation",
                data.floats(keys().map(|(_, shift, _)| (bone.joint + shift * bone.joint.y).into())),
            ));
            outputs.push(("scale", data.floats(keys().map(|(.., scale)| scale.into()))));
        }
        for (path, output) in outputs {
            channels.push(json!({ "sampler": samplers.len(), "target": { "node": number, "path": path } }));
            samplers.push(json!({ "input": times, "output": output }));
        }
    }
    json!({ "name": name, "samplers": samplers, "channels": channels })
}

pub(super) fn encode(figure: &Figure) -> Vec<u8> {
    let (mut data, mut paints, mut meshes, mut nodes) =
        (Data::default(), IndexSet::new(), Vec::new(), Vec::new());
    let grid = data.grid();
    for (number, bone) in figure.bones.iter().enumerate() {
        let mut node = json!({ "name": bone.name, "translation": offset(figure, number).to_array() });
        let children = Vec::from_iter(
            (0..figure.bones.len()).filter(|&other| figure.bones[other].parent == Some(number)),
        );
        if !children.is_empty() {
            node["children"] = children.into();
        }
        let primitives = Vec::from_iter(bone.solids.iter().map(|solid| {
            let positions = data.floats(solid.points.iter().map(|&[point, _]| (point - bone.joint).into()));
            let normals = data.floats(solid.points.iter().map(|&[_, normal]| normal.into()));
            json!({ "attributes": { "POSITION": positions, "NORMAL": normals }, "indices": grid, "material": paints.insert_full(solid.paint).0 })
        }));
        if !primitives.is_empty() {
            node["mesh"] = meshes.len().into();
            meshes.push(json!({ "primitives": primitives }));
        }
        nodes.push(node);
    }
    let mut root = json!({
        "asset": { "version": "2.0", "generator": "vfxbake" },
        "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": nodes, "meshes": meshes,
        "materials": Vec::from_iter(paints.into_iter().map(material)),
    });
    if figure.gait != Gait::Still {
        root["animations"] = ACTIONS.into_iter().map(|action| animation(figure, &mut data, action)).collect();
    }
    (root["accessors"], root["bufferViews"]) = (data.accessors.into(), data.views.into());
    root["buffers"] = json!([{ "byteLength": data.bytes.len() }]);

    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    // 28 bytes are the file's header (12) and two chunk headers (8 each).
    let (version, total) = (word(2), word(28 + text.len() + data.bytes.len()));
    [
        b"glTF",
        &version[..],
        &total,
        &word(text.len()),
        b"JSON",
        &text,
        &word(data.bytes.len()),
        b"BIN\0",
        &data.bytes,
    ]
    .concat()
}
