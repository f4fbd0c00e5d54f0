//! Several effects in one clip, and the images that effects sample.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::project::{BLUE, CLEAR, Project, RED, effect, picture};

fn project() -> Project {
    let project = Project::new();
    project.write("effects/red.wgsl", effect("s = fx_paint(vec3f(1.0, 0.0, 0.0), 1.0, 0.0);"));
    project.write("effects/blue.wgsl", effect("s = fx_paint(vec3f(0.0, 0.0, 1.0), 0.5, 0.0);"));
    project.write("effects/clock.wgsl", effect("s.alpha = px.t;"));
    project.write(
        "effects/bar.wgsl",
        effect("s.alpha = f32(all(px.pos > vec2f(0.0)) && all(px.pos < vec2f(0.25, 0.125)));"),
    );
    project
}

fn frames(layers: Value) -> Vec<RgbaImage> {
    let clips = json!({ "c": { "layers": layers, "frames": 4, "frame": [16, 16], "pivot": [0.5, 0.5] } });
    project().bake(json!({ "clips": clips })).frames("c", "albedo")
}

#[test]
fn each_blend_works_in_linear_light() {
    let on_red =
        |blend| frames(json!([{ "effect": "red" }, { "effect": "blue", "blend": blend }]))[0][(0, 0)].0;
    assert_eq!(on_red("over"), [188, 0, 188, 255]);
    assert_eq!(on_red("add"), [255, 0, 188, 255]);
    assert_eq!(on_red("multiply"), [188, 0, 0, 255]);
    assert_eq!(on_red("erase"), [255, 0, 0, 128]);
    assert_eq!(frames(json!([{ "effect": "blue", "opacity": 0.5 }]))[0][(0, 0)].0, [0, 0, 255, 64]);
}

#[test]
fn a_layer_plays_whole_in_its_window_and_is_absent_outside_it() {
    let alphas: Vec<u8> = frames(json!([{ "effect": "clock", "time": [0.25, 0.75] }]))
        .iter()
        .map(|frame| frame[(0, 0)][3])
        .collect();
    assert_eq!(alphas, [0, 64, 191, 0]);
}

#[test]
fn a_layer_is_scaled_then_turned_then_moved() {
    let bounds = |mut layer: Value| {
        layer["effect"] = json!("bar");
        let frame = frames(json!([layer])).remove(0);
        let shown: Vec<_> =
            frame.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).map(|(x, y, _)| (x, y)).collect();
        [shown[0], shown[shown.len() - 1]]
    };
    assert_eq!(bounds(json!({})), [(8, 6), (11, 7)]);
    assert_eq!(bounds(json!({ "offset": [-0.25, 0.125] })), [(4, 4), (7, 5)]);
    assert_eq!(bounds(json!({ "scale": [-1, 2] })), [(4, 4), (7, 7)]);
    assert_eq!(
        bounds(json!({ "scale": [2, 1], "rotationDeg": 90, "offset": [0.25, 0] })),
        [(10, 0), (11, 7)]
    );
}

#[test]
fn one_plain_layer_is_the_effect_itself() {
    let clips = json!({ "alone": { "effect": "sparks", "seed": 3 }, "layer": { "layers": [{ "effect": "sparks" }], "seed": 3 } });
    let atlas = project().bake(json!({ "frame": [32, 32], "clips": clips }));
    assert_eq!(atlas.entries("alone"), atlas.entries("layer"));
}

#[test]
fn an_effect_samples_its_inputs() {
    let project = Project::new();
    let painted = picture(4, 2, |x, y| [[200, 100, 50, 255], RED, BLUE, [1, 2, 3, 4]][(x + y) as usize % 4]);
    project
        .image("painted.png", painted.clone())
        .image("edge.png", picture(2, 1, |x, _| [[255; 4], CLEAR][x as usize]));
    project.write(
        "copy.wgsl",
        effect("let c = fx_input(1u, px.uv); s = fx_paint(c.rgb, c.a + fx_input(2u, px.uv).a, 0.0);"),
    );
    project.write(
        "blur.wgsl",
        effect("s = fx_paint(fx_input(0u, vec2f(0.5)).rgb, fx_input_data(0u, vec2f(0.5)).r, 0.0);"),
    );
    let clips = json!({
        "copy": { "effect": "copy.wgsl", "inputs": ["edge.png", "painted.png"] },
        "blur": { "layers": [{ "effect": "blur.wgsl", "inputs": ["edge.png"] }] },
    });
    let atlas = project.bake(json!({ "frame": [4, 2], "samples": 1, "clips": clips }));
    assert_eq!(
        (atlas.first("copy", "albedo"), atlas.first("blur", "albedo")[(0, 0)].0),
        (painted, [255, 255, 255, 128])
    );
    assert_eq!(
        project.try_bake(json!({ "clips": { "c": { "effect": "copy.wgsl" } } })).codes(),
        ["missing-key"]
    );
}

#[test]
#[ignore = "needs a GPU adapter"]
fn layers_and_inputs_have_parity() {
    let project = project();
    project.image("mask.png", picture(9, 7, |x, y| [(30 * x) as u8, (40 * y) as u8, 90, (25 * x) as u8]));
    project.write(
        "effects/mask.wgsl",
        effect("let c = fx_input(0u, px.uv); s = fx_glowing(c.rgb, c.a, c.r, 0.3);"),
    );
    let layers = json!([
        { "effect": "mask", "inputs": ["mask.png"], "rotationDeg": 20 },
        { "effect": "sparks", "blend": "add", "time": [0.2, 1], "scale": 0.8 },
    ]);
    project.recipe(json!({ "tile": true, "shutter": 0.5, "maps": ["albedo", "emissive", "orm"], "clips": { "c": { "layers": layers } } }));
    for backend in ["cpu", "gpu"] {
        project.run(&["bake", "--backend", backend, "--out", backend]).succeeded();
    }
    for page in ["a.png", "a_emissive.png", "a_orm.png"] {
        let [cpu, gpu] = ["cpu", "gpu"].map(|backend| project.open(&format!("{backend}/{page}")));
        assert!(
            cpu.iter().zip(gpu.iter()).filter(|(a, b)| a.abs_diff(**b) > 1).count() < cpu.len() / 1000,
            "{page}"
        );
    }
}
