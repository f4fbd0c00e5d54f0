//! `exposure`, and the formats that keep more than bytes: `png16` and `exr`.

use image::{ImageBuffer, Rgba, Rgba32FImage};
use serde_json::{Value, json};

use crate::gltf::{Gltf, colored};
use crate::project::{Project, effect};

fn deep(clip: Value) -> Value {
    json!({
        "maps": ["albedo", "normal", "emissive", "orm", "height"], "formats": ["png", "png16", "exr"],
        "atlas": { "layout": "grid" }, "gate": { "edge": false }, "clips": { "c": clip },
    })
}

fn floats(project: &Project, name: &str) -> Rgba32FImage {
    image::open(project.path(&format!("out/{name}"))).unwrap().into_rgba32f()
}

fn srgb(light: f32) -> f32 {
    if light <= 0.0031308 { 12.92 * light } else { 1.055 * libm::pow(light.into(), 1.0 / 2.4) as f32 - 0.055 }
}

#[track_caller]
fn assert_close(found: &Rgba<f32>, expected: [f32; 4], within: f32) {
    assert!(
        found.0.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within * b.max(1.0)),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn an_effect_keeps_its_precision_in_every_map() {
    let project = Project::new();
    let body = "let x = px.uv.x; s.color = vec3f(0.3 + 0.002 * x, 0.001, 0.5); s.alpha = 0.5 + 0.001 * x;
        s.emissive = vec3f(40.0, 10.0, 1.0) * x; s.height = 0.4 + 0.01 * x; s.roughness = 0.7 + 0.001 * x;";
    let clip =
        json!({ "effect": "e.wgsl", "frame": [16, 4], "frames": 1, "samples": 1, "tone": "hue", "depth": 4 });
    project.write("e.wgsl", effect(body)).bake(deep(clip));
    for column in 2..14 {
        let (x, at) = ((column as f32 + 0.5) / 16.0, (column, 1));
        let (color, alpha) = ([0.3 + 0.002 * x, 0.001, 0.5], 0.5 + 0.001 * x);
        let height = (0.4 + 0.01 * x) * alpha;
        // The frame is as many pixels wide as a height of 1 is deep.
        let slope = 0.01 * alpha + 0.001 * (0.4 + 0.01 * x);
        for (name, expected, within) in [
            ("a_c.16.png", [srgb(color[0]), srgb(color[1]), srgb(color[2]), alpha], 3e-5),
            ("a_c.exr", [color[0], color[1], color[2], alpha], 3e-4),
            ("a_c_emissive.16.png", [1.0, srgb(0.25), srgb(0.025), 1.0], 3e-5),
            ("a_c_emissive.exr", [40.0 * x, 10.0 * x, x, 1.0], 6e-4),
            ("a_c_height.16.png", [height, height, height, 1.0], 3e-5),
            ("a_c_normal.16.png", [0.5 - 0.5 * slope, 0.5, 1.0, 1.0], 3e-5),
            ("a_c_orm.16.png", [1.0, 0.7 + 0.001 * x, 0.0, 1.0], 3e-5),
        ] {
            assert_close(&floats(&project, name)[at], expected, within);
        }
    }
    project.run(&["check"]).succeeded();
}

#[test]
fn deep_art_and_models_reach_the_file_unrounded() {
    let (project, mut model) = (Project::new(), Gltf::new());
    let words = ImageBuffer::from_fn(8, 8, |x, y| Rgba([30_001 + x as u16, 77, 65_535, 40_003 + y as u16]));
    words.save(project.path("words.png")).unwrap();
    Rgba32FImage::from_pixel(8, 8, Rgba([6.0, 0.25, 0.001, 1.0])).save(project.path("light.exr")).unwrap();
    model.card("card", [-1.0, 0.0, 1.0, 2.0], 0.0, colored([0.301, 0.002, 0.6, 1.0]));
    let mut recipe = deep(json!({ "images": "words.png" }));
    (recipe["maps"], recipe["clips"]["light"]) = (json!(["albedo"]), json!({ "images": "light.exr" }));
    recipe["actors"]["m"] = json!({ "model": "m.gltf", "directions": 1, "frame": [32, 32], "actions": { "idle": { "animation": false } } });
    project.write("m.gltf", model.text()).bake(recipe);
    assert_eq!(image::open(project.path("out/a_c.16.png")).unwrap().into_rgba16(), words);
    assert_close(&floats(&project, "a_light.exr")[(3, 3)], [6.0, 0.25, 0.001, 1.0], 3e-4);
    assert_close(&floats(&project, "a_m_idle_s.exr")[(16, 20)], [0.301, 0.002, 0.6, 1.0], 3e-4);
}

#[test]
fn a_deep_format_changes_no_byte_of_the_others() {
    let project = Project::new();
    for (alpha, maps) in [
        ("straight", json!(["albedo", "normal", "motion", "sixWay"])),
        ("premultipliedLinear", json!(["albedo", "emissive"])),
    ] {
        let mut recipe = json!({
            "alpha": alpha, "maps": maps, "atlas": { "trim": true },
            "clips": { "c": { "effect": "explosion", "frame": [32, 32], "frames": 4 } },
        });
        let plain = project.bake(recipe.clone());
        recipe["formats"] = json!(["png", "png16"]);
        let both = project.bake(recipe);
        for (map, files) in both.manifest["pages"][0].as_object().unwrap() {
            assert!(plain.frames("c", map) == both.frames("c", map), "{map}");
            let [bytes, words] =
                ["png", "png16"].map(|format| floats(&project, files[format].as_str().unwrap()));
            for (byte, word) in bytes.pixels().zip(words.pixels()).filter(|(byte, _)| byte[3] > 0.1) {
                assert_close(word, byte.0, 0.03);
            }
        }
    }
}

#[test]
fn exposure_is_in_stops_and_comes_before_the_tone() {
    let project = Project::new();
    project
        .write("e.wgsl", effect("s.alpha = 1.0; s.color = vec3f(0.8); s.emissive = vec3f(4.0, 1.0, 0.1);"));
    let atlas =
        project.bake(deep(json!({ "effect": "e.wgsl", "frame": [4, 4], "frames": 1, "exposure": -2 })));
    let byte = |light: f32| (srgb(light) * 255.0).round() as u8;
    assert_eq!(atlas.first("c", "emissive")[(1, 1)].0, [255, byte(0.25), byte(0.025), 255]);
    assert_eq!(atlas.first("c", "albedo")[(1, 1)][0], byte(0.2));
    assert_close(&floats(&project, "a_c_emissive.exr")[(1, 1)], [1.0, 0.25, 0.025, 1.0], 3e-4);
}
