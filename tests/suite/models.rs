//! How a model is drawn, against pixels that are worked out by hand, and how a bad one is refused.

use serde_json::{Value, json};

use crate::gltf::{Gltf, colored};
use crate::project::{Atlas, BLUE, Project, RED, picture};

const SQUARE: [f32; 4] = [-1.0, -1.0, 1.0, 1.0];

/// Seen level, with 8 pixels to a unit and the origin at (16, 16).
fn recipe() -> Value {
    let actor = json!({ "model": "m.gltf", "directions": 4, "elevation": 0, "pixelsPerUnit": 8, "actions": { "x": {} } });
    json!({ "frame": [32, 32], "pivot": [0.5, 0.5], "maps": ["albedo", "normal", "emissive", "orm"], "actors": { "m": actor } })
}

fn baked(model: &Gltf) -> Atlas {
    let project = Project::new();
    project.image("t x.png", picture(2, 1, |x, _| if x == 0 { RED } else { [0, 0, 255, 0] }));
    project.write("m.gltf", model.text()).bake(recipe())
}

fn at(atlas: &Atlas, map: &str, x: u32, y: u32) -> [u8; 4] {
    atlas.first("m_x_s", map).get_pixel(x, y).0
}

fn one_card(material: Value) -> Gltf {
    let mut model = Gltf::new();
    model.card("card", SQUARE, 0.0, material);
    model
}

fn textured(mut material: Value, texture: Value) -> Gltf {
    material["pbrMetallicRoughness"]["baseColorTexture"] = texture;
    let mut model = one_card(material);
    (model.0["images"], model.0["textures"]) =
        (json!([{ "uri": "t%20x.png" }]), json!([{ "source": 0, "sampler": 0 }]));
    model.0["samplers"] = json!([{ "magFilter": 9728 }]);
    model
}

#[test]
fn coverage_is_exact_and_a_shared_edge_has_no_gap_or_overlap() {
    let mut model = Gltf::new();
    let glass =
        json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 0.6] } });
    model.card("card", SQUARE, 0.0, glass);
    for samples in [1, 4, 16] {
        let mut recipe = recipe();
        recipe["samples"] = json!(samples);
        let frame = Project::new().write("m.gltf", model.text()).bake(recipe).first("m_x_s", "albedo");
        let inside = |x, y| (8..24).contains(&x) && (8..24).contains(&y);
        assert!(frame.enumerate_pixels().all(|(x, y, pixel)| pixel[3] == if inside(x, y) { 153 } else { 0 }));
    }
    let mut model = Gltf::new();
    model.card("card", [0.0, 0.0, 1.0625, 1.0], 0.0, json!({}));
    assert_eq!(at(&baked(&model), "albedo", 24, 12), [255, 255, 255, 128]);
}

#[test]
fn the_nearest_wins_and_glass_blends_in_order() {
    let mut model = Gltf::new();
    let glass = |color: [f32; 4]| json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": color } });
    model.card("front", SQUARE, 0.3, glass([1.0, 0.0, 0.0, 0.5]));
    model.card("wall", SQUARE, 0.1, colored([0.0, 0.0, 1.0, 0.1]));
    model.card("middle", SQUARE, 0.2, glass([0.0, 1.0, 0.0, 0.5]));
    model.card("behind", SQUARE, 0.0, colored([1.0; 4]));
    // A half, a quarter and a quarter, in sRGB.
    assert_eq!(at(&baked(&model), "albedo", 12, 14), [188, 137, 137, 255]);
}

#[test]
fn of_a_deep_stack_of_glass_the_nearest_layers_show() {
    let mut model = Gltf::new();
    for layer in (0..200u8).map(|layer| layer.wrapping_mul(37)) {
        let color = if layer > 150 { [1.0, 0.0, 0.0, 0.2] } else { [0.0, 0.0, 1.0, 0.2] };
        let glass = json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": color } });
        model.card("pane", [-2.0, -2.0, 2.0, 2.0], f32::from(layer) / 255.0, glass);
    }
    assert_eq!(at(&baked(&model), "albedo", 12, 14), RED);
}

#[test]
fn textures_are_masked_and_transformed() {
    let row = |material, texture| {
        let atlas = baked(&textured(material, texture));
        [10, 21].map(|x| at(&atlas, "albedo", x, 16))
    };
    assert_eq!(row(json!({}), json!({ "index": 0 })), [RED, BLUE]);
    assert_eq!(row(json!({ "alphaMode": "MASK" }), json!({ "index": 0 })).map(|pixel| pixel[3]), [255, 0]);
    let moved = |transform| json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    assert_eq!(row(json!({}), moved(json!({ "offset": [0.5, 0] }))), [BLUE, RED]);
    // A quarter turn anticlockwise makes u of v.
    let atlas = baked(&textured(json!({}), moved(json!({ "rotation": std::f32::consts::FRAC_PI_2 }))));
    assert_eq!([10, 21].map(|y| at(&atlas, "albedo", 12, y)), [RED, BLUE]);
}

#[test]
fn vertex_colour_emission_and_surface_reach_their_maps() {
    let pbr = json!({ "baseColorFactor": [1, 1, 0.5, 1], "roughnessFactor": 0.2, "metallicFactor": 0.8 });
    let mut model = one_card(json!({ "pbrMetallicRoughness": pbr, "emissiveFactor": [0, 0.25, 0] }));
    model.0["materials"][0]["extensions"] =
        json!({ "KHR_materials_emissive_strength": { "emissiveStrength": 2 } });
    let view = model.view(&[255, 0, 255, 255].repeat(4));
    let colors =
        json!({ "bufferView": view, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4" });
    model.0["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = model.push("accessors", colors).into();
    let atlas = baked(&model);
    let expected = [[255, 0, 188, 255], [0, 188, 0, 255], [255, 51, 204, 255]];
    assert_eq!(["albedo", "emissive", "orm"].map(|map| at(&atlas, map, 12, 14)), expected);
}

#[test]
fn glow_reaches_its_radius_in_frame_heights() {
    let (mut recipe, mut model) = (recipe(), Gltf::new());
    model.card("lamp", [0.0, 0.0, 0.5, 0.5], 0.0, json!({ "emissiveFactor": [1, 1, 1] }));
    (recipe["glow"], recipe["atlas"]["dilate"]) = (json!({ "radius": 0.25, "strength": 20 }), json!(0));
    let atlas = Project::new().write("m.gltf", model.text()).bake(recipe);
    assert_eq!([8, 9, 26, 27].map(|x| at(&atlas, "emissive", x, 14)[0] > 0), [false, true, true, false]);
}

#[test]
fn normals_are_in_view_space_and_are_dilated() {
    let mut model = one_card(json!({ "doubleSided": true }));
    model.0["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] =
        model.floats(&[[0.48, 0.64, 0.6]; 4]).into();
    let atlas = baked(&model);
    assert_eq!([at(&atlas, "normal", 12, 14), at(&atlas, "normal", 2, 14)], [[189, 209, 204, 255]; 2]);
    assert_eq!(atlas.first("m_x_n", "normal").get_pixel(12, 14).0, [189, 46, 204, 255]);

    let mut model = one_card(json!({ "normalTexture": { "index": 0 } }));
    (model.0["images"], model.0["textures"]) = (json!([{ "uri": "n.png" }]), json!([{ "source": 0 }]));
    let project = Project::new();
    project.image("n.png", picture(1, 1, |_, _| [189, 209, 204, 255]));
    assert_eq!(
        at(&project.write("m.gltf", model.text()).bake(recipe()), "normal", 12, 14),
        [189, 209, 204, 255]
    );
}

#[test]
fn back_faces_are_culled_whatever_the_sign_of_the_scale() {
    for scale in [1, -1] {
        let mut model = Gltf::new();
        model.card("card", [0.0, 0.0, 1.0, 1.0], 0.0, json!({}));
        model.0["nodes"][0]["scale"] = json!([scale, 1, 1]);
        let (atlas, x) = (baked(&model), (16 + 4 * scale) as u32);
        assert_eq!(
            [at(&atlas, "albedo", x, 12), at(&atlas, "normal", x, 12)],
            [[255; 4], [128, 128, 255, 255]]
        );
        assert!(atlas.first("m_x_n", "albedo").pixels().all(|pixel| pixel[3] == 0));
    }
}

#[test]
fn a_sparse_morph_target_moves_its_vertices() {
    let mut model = one_card(json!({}));
    let (indices, values) = (model.view(&[2, 3]), model.view(bytemuck::cast_slice(&[[0f32, 1.0, 0.0]; 2])));
    let sparse = json!({ "count": 2, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    let target = model
        .push("accessors", json!({ "componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse }));
    model.0["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": target }]);
    model.0["meshes"][0]["weights"] = json!([0.5]);
    let atlas = baked(&model);
    assert_eq!([3, 4].map(|y| at(&atlas, "albedo", 12, y)[3]), [0, 255]);
}

#[test]
fn an_integer_may_be_written_with_a_fraction_or_an_exponent() {
    let model = one_card(colored([1.0, 0.0, 0.0, 0.5]));
    let text = model.text().replace(r#""count":4"#, r#""count":4.0"#).replace("5126", "5.126e3");
    assert!(text.contains("4.0") && text.contains("e3"));
    let json = format!("{text:0$}", text.len().next_multiple_of(4));
    let header = [0x4654_6c67, 2, 20 + json.len() as u32, json.len() as u32, 0x4e4f_534a];
    for file in [text.into_bytes(), [bytemuck::cast_slice(&header), json.as_bytes()].concat()] {
        assert_eq!(
            Project::new().write("m.gltf", file).bake(recipe()).manifest["files"],
            baked(&model).manifest["files"]
        );
    }
}

#[test]
fn a_bad_model_gets_an_error_that_says_why() {
    let draco = json!(["KHR_draco_mesh_compression"]);
    for (pointer, value, code, words) in [
        ("/nodes/0", json!({}), "bad-model", "no mesh"),
        ("/nodes/0/children", json!([0]), "bad-model", "cyclic"),
        ("/nodes/0/mesh", json!(7), "bad-model", "out of range at nodes[0].mesh"),
        ("/nodes/0/scale", json!([0, 0, 0]), "bad-model", "no size"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99), "bad-model", "out of range"),
        ("/accessors/1/count", json!(2), "bad-model", "out of range: vertex"),
        ("/accessors/0/count", json!(5), "bad-model", "out of range"),
        ("/accessors/0/count", json!(3_000_000), "limit", "2000000 triangles"),
        ("/bufferViews/0/byteOffset", json!(4), "bad-model", "cut short"),
        ("/animations/0/channels/0/target/node", json!(9), "bad-model", "out of range"),
        ("/extensionsRequired", draco, "bad-model", "Draco"),
        ("/extensionsUsed", json!(["EXT_mesh_gpu_instancing"]), "bad-model", "EXT_mesh_gpu_instancing"),
        ("/images/0/uri", json!("gone.png"), "missing-file", "gone.png"),
        ("/images/0/uri", json!("m.gltf"), "bad-model", "cannot be decoded"),
        ("/images/0/uri", json!("https://example.invalid/t.png"), "bad-model", "remote"),
        ("/images/0/uri", json!("C:\\t.png"), "bad-model", "absolute"),
        ("/buffers/0/uri", json!("%2Ft.bin"), "bad-model", "absolute"),
        ("/asset", json!(3), "bad-model", "not glTF"),
    ] {
        let (mut model, (parent, key)) =
            (textured(json!({}), json!({ "index": 0 })), pointer.rsplit_once('/').unwrap());
        model.slide("x", 0, [0.0; 3]);
        match model.0.pointer_mut(parent).unwrap() {
            Value::Array(items) => items[0] = value,
            object => object[key] = value,
        }
        let project = Project::new();
        let run = project
            .image("t x.png", picture(1, 1, |_, _| RED))
            .write("m.gltf", model.text())
            .try_bake(recipe());
        assert!(run.status == 1 && run.codes() == [code] && run.mentions(words), "{pointer}: {:#}", run.json);
    }
}
