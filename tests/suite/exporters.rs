//! Valid glTF as real exporters write it.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::gltf::Gltf;
use crate::project::{Atlas, Project, RED, assert_near};

const UNIT: [f32; 4] = [-0.5, 0.0, 0.5, 1.0];

fn paint(color: [f32; 4]) -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorFactor": color, "metallicFactor": 0 } })
}

/// At rest it covers columns 24 to 39 and rows 32 to 47.
fn red_square() -> Gltf {
    let mut model = Gltf::new();
    model.card("square", UNIT, 0.0, paint([1.0, 0.0, 0.0, 1.0]));
    model
}

fn keyed(path: &str, keys: &[(f32, [f32; 3])]) -> Gltf {
    let mut model = red_square();
    let (times, values): (Vec<_>, Vec<_>) = keys.iter().map(|&(time, value)| ([time], value)).unzip();
    let sampler = json!({ "input": model.floats(&times), "output": model.floats(&values) });
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": path } });
    model.push("animations", json!({ "name": "x", "samplers": [sampler], "channels": [channel] }));
    model
}

fn recipe(action: Value) -> Value {
    let actor = json!({ "model": "m.gltf", "directions": 1, "elevation": 0, "pixelsPerUnit": 16, "actions": { "x": action } });
    json!({ "frame": [64, 64], "pivot": [0.5, 0.75], "maps": ["albedo", "orm"], "actors": { "m": actor } })
}

fn baked(model: &Gltf, action: Value) -> Atlas {
    Project::new().write("m.gltf", model.text()).bake(recipe(action))
}

fn still(model: &Gltf) -> RgbaImage {
    baked(model, json!({ "animation": false })).first("m_x_s", "albedo")
}

/// For each frame, its top opaque row and its count of opaque pixels.
fn silhouettes(atlas: &Atlas) -> Vec<(Option<u32>, usize)> {
    let measure = |frame: &RgbaImage| {
        let rows =
            Vec::from_iter(frame.enumerate_pixels().filter(|(.., pixel)| pixel[3] == 255).map(|(_, y, _)| y));
        (rows.first().copied(), rows.len())
    };
    atlas.frames("m_x_s", "albedo").iter().map(measure).collect()
}

fn at_rows(rows: [u32; 5]) -> Vec<(Option<u32>, usize)> {
    rows.map(|row| (Some(row), 256)).to_vec()
}

#[test]
fn a_late_first_key_is_pointed_out_and_can_be_skipped() {
    let model = keyed("translation", &[(41.0 / 24.0, [0.0; 3]), (61.0 / 24.0, [0.0, 1.0, 0.0])]);
    let whole = baked(&model, json!({ "frames": 5 }));
    assert_eq!(silhouettes(&whole)[..3], at_rows([32; 5])[..3]);
    assert!(
        whole
            .run
            .note("late-first-key")
            .is_some_and(|note| note.contains("1.708 s") && note.contains("span"))
    );
    for span in [json!("keys"), json!([41.0 / 24.0, 61.0 / 24.0])] {
        let atlas = baked(&model, json!({ "frames": 5, "span": span }));
        assert_eq!(
            (silhouettes(&atlas), atlas.run.note("late-first-key")),
            (at_rows([32, 28, 24, 20, 16]), None)
        );
        assert_eq!(atlas.manifest["clips"]["m_x_s"]["fps"], 6);
    }
    let beyond = Project::new().write("m.gltf", model.text()).try_bake(recipe(json!({ "span": [3, 4] })));
    assert_eq!(beyond.codes(), ["out-of-range"]);
}

#[test]
fn what_an_extension_or_an_application_adds_is_ignored() {
    let oddities: [fn(&mut Value); 6] = [
        |json| json["scenes"] = json!([{ "nodes": [0] }, {}]),
        |json| json["meshes"][0]["primitives"][0]["attributes"]["_WEAR"] = json!(0),
        |json| {
            json["meshes"][0]["primitives"]
                .as_array_mut()
                .unwrap()
                .insert(0, json!({ "attributes": { "NORMAL": 0 } }))
        },
        |json| {
            json["animations"][0]["channels"]
                .as_array_mut()
                .unwrap()
                .push(json!({ "sampler": 0, "target": { "path": "scale" } }))
        },
        |json| {
            json["animations"][0]["channels"]
                .as_array_mut()
                .unwrap()
                .push(json!({ "sampler": 0, "target": { "node": 0, "path": "pointer" } }))
        },
        |json| json["extensionsRequired"] = json!(["KHR_animation_pointer"]),
    ];
    for oddity in oddities {
        let mut model = keyed("translation", &[(0.0, [0.0; 3]), (1.0, [0.0, 1.0, 0.0])]);
        oddity(&mut model.0);
        assert_eq!(silhouettes(&baked(&model, json!({ "frames": 5 }))), at_rows([32, 28, 24, 20, 16]));
    }
}

#[test]
fn a_model_may_grow_from_nothing() {
    let mut model = keyed("scale", &[(0.0, [0.0; 3]), (1.0, [1.0; 3])]);
    model.0["nodes"][0]["scale"] = json!([0, 0, 0]);
    let counts = silhouettes(&baked(&model, json!({ "frames": 5 }))).into_iter().map(|(_, count)| count);
    assert_eq!(Vec::from_iter(counts), [0, 16, 64, 144, 256]);
    let mut fitted = recipe(json!({ "frames": 5 }));
    fitted["actors"]["m"].as_object_mut().unwrap().remove("pixelsPerUnit");
    assert_eq!(
        silhouettes(&Project::new().write("m.gltf", model.text()).bake(fitted))[4],
        (Some(2), 46 * 46)
    );
}

#[test]
fn one_key_is_a_held_pose() {
    let project = Project::new();
    project.write("m.gltf", keyed("scale", &[(1.0 / 24.0, [1.0, 2.0, 1.0])]).text());
    let atlas = project.bake(recipe(json!({ "loop": true })));
    assert_eq!(
        (silhouettes(&atlas), &atlas.manifest["clips"]["m_x_s"]["duration"]),
        (vec![(Some(16), 512)], &json!(0.0625))
    );
    project.run(&["bake", "--backend", "cpu", "--strict"]).succeeded();
}

#[test]
fn glass_shows_what_is_behind_it() {
    let (mut model, mut glass) = (red_square(), paint([1.0; 4]));
    glass["extensions"] = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 } });
    model.card("pane", [-1.0, 0.0, 1.0, 2.0], 1.0, glass);
    let frame = still(&model);
    let [red, green, blue, alpha] = frame[(32, 32)].0;
    assert!([red, alpha] == [255; 2] && green < 128 && blue < 128 && (1..128).contains(&frame[(18, 18)][3]));
}

#[test]
fn a_hidden_node_hides_all_under_it() {
    let mut model = red_square();
    let child = model.card("other", [1.0, 0.0, 1.5, 1.0], 0.0, paint([1.0; 4]));
    model.push(
        "nodes",
        json!({ "children": [child], "extensions": { "KHR_node_visibility": { "visible": false } } }),
    );
    assert_eq!(still(&model), still(&red_square()));
}

#[test]
fn specular_and_glossiness_become_metal_and_roughness() {
    for (diffuse, specular, albedo, metal) in
        [([1, 0, 0, 1], [0, 0, 0], RED, 0), ([0, 0, 0, 1], [1, 1, 0], [255, 255, 0, 255], 255)]
    {
        let mut model = red_square();
        let older = json!({ "diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.8 });
        model.0["materials"][0] = json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": older } });
        let atlas = baked(&model, json!({ "animation": false }));
        assert_near(&atlas.first("m_x_s", "orm")[(30, 40)], [255, 51, metal, 255], 1);
        assert_eq!(atlas.first("m_x_s", "albedo")[(30, 40)].0, albedo);
    }
}

#[test]
fn a_mirrored_bone_turns_only_its_own_triangles() {
    let corners = [[0.25, 0.0, 0.0], [1.25, 0.0, 0.0], [0.25, 1.0, 0.0]];
    let frames = [[0u8, 1], [1, 0]].map(|bones| {
        let mut model = red_square();
        let view = model.view(&bones.map(|bone| [[bone, 0, 0, 0]; 3]).concat().concat());
        let joints = model.push("accessors", json!({ "bufferView": view, "componentType": 5121, "count": 6, "type": "VEC4" }));
        let (positions, weights) = (model.floats(&[corners; 2].concat()), model.floats(&[[1.0, 0.0, 0.0, 0.0]; 6]));
        model.0["meshes"][0]["primitives"][0] = json!({ "attributes": { "POSITION": positions, "JOINTS_0": joints, "WEIGHTS_0": weights }, "material": 0 });
        model.0["nodes"] = json!([{ "mesh": 0, "skin": 0 }, {}, { "scale": [-1, 1, 1] }]);
        model.push("skins", json!({ "joints": [1, 2] }));
        still(&model)
    });
    assert!(frames[0] == frames[1] && [25, 38].map(|x| frames[0][(x, 45)].0) == [RED; 2]);
}
