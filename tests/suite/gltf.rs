//! Builds small glTF files, with their data embedded.

use base64::Engine;
use serde_json::{Value, json};

pub(crate) struct Gltf(pub(crate) Value);

impl Gltf {
    /// It has no scene, so every node shows.
    pub(crate) fn new() -> Gltf {
        Gltf(json!({ "asset": { "version": "2.0" } }))
    }

    pub(crate) fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.0.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let uri = format!(
            "data:application/octet-stream;base64,{}",
            base64::prelude::BASE64_STANDARD.encode(bytes)
        );
        let buffer = self.push("buffers", json!({ "uri": uri, "byteLength": bytes.len() }));
        self.push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }))
    }

    pub(crate) fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let (view, kind) =
            (self.view(bytemuck::cast_slice(elements)), ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1]);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": 5126, "count": elements.len(), "type": kind }),
        )
    }

    /// A node with an upright rectangle that faces +z: left, bottom, right and top. It has no normals or indices.
    pub(crate) fn card(
        &mut self,
        name: &str,
        [left, bottom, right, top]: [f32; 4],
        z: f32,
        material: Value,
    ) -> usize {
        let positions =
            self.floats(&[[left, bottom, z], [right, bottom, z], [right, top, z], [left, top, z]]);
        let uvs = self.floats(&[[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]]);
        let material = self.push("materials", material);
        let fan = json!({ "attributes": { "POSITION": positions, "TEXCOORD_0": uvs }, "mode": 6, "material": material });
        let mesh = self.push("meshes", json!({ "primitives": [fan] }));
        self.push("nodes", json!({ "name": name, "mesh": mesh }))
    }

    /// Moves a node from its origin to a point, in one second.
    pub(crate) fn slide(&mut self, name: &str, node: usize, to: [f32; 3]) {
        let sampler =
            json!({ "input": self.floats(&[[0.0], [1.0]]), "output": self.floats(&[[0.0; 3], to]) });
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": "translation" } });
        self.push("animations", json!({ "name": name, "samplers": [sampler], "channels": [channel] }));
    }

    pub(crate) fn text(&self) -> String {
        self.0.to_string()
    }
}

pub(crate) fn colored(color: [f32; 4]) -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorFactor": color } })
}
