//! Includes, parameters that are lists, inputs, images as layers, variants and previews.

use std::fs;

use serde_json::{Value, json};

use crate::project::{
    Atlas, BLACK, BLUE, CLEAR, Project, RED, assert_near, effect, picture, repository, solid,
};

fn one_clip(clip: Value) -> Value {
    json!({ "frame": [8, 8], "frames": 1, "samples": 1, "maps": ["albedo", "orm"], "clips": { "c": clip } })
}

fn names(atlas: &Atlas) -> Vec<&str> {
    atlas.manifest["clips"].as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn an_included_file_comes_once_and_is_an_input_like_any_other() {
    let project = Project::new();
    project.write(
        "fx/e.wgsl",
        "//! @include lib\\a.wgsl\r\n//! @include \"lib/b.wgsl\"\r\n".to_owned() + &effect("s.alpha = a();"),
    );
    project.write(
        "fx/lib/a.wgsl",
        "//! @include b.wgsl @include ../e.wgsl @frames 5\nfn a() -> f32 { return B; }",
    );
    let recipe = json!({ "frame": [4, 4], "clips": { "c": { "effect": "fx/e.wgsl" } } });
    for (constant, alpha) in [("1.0", 255), ("0.2", 51)] {
        let atlas = project
            .write("fx/lib/b.wgsl", format!("const B = {constant}; // no line end"))
            .bake(recipe.clone());
        assert_eq!((atlas.entries("c").len(), atlas.first("c", "albedo")[(0, 0)][3]), (8, alpha));
    }
    project.run(&["bake", "--backend", "cpu", "--write-lock", "--depfile", "deps.d"]).succeeded();
    assert!(["vfxbake.lock", "deps.d"].iter().all(|file| project.text(file).contains("fx/lib/b.wgsl")));

    for (text, code, line) in [
        ("\n\nconst B = nothing;", "bad-shader", 3),
        ("const B = 1.0;\n@group(0) @binding(3) var<storage> stolen: array<u32>;", "unsupported-wgsl", 2),
        ("const B = 1.0;\n\nfn c() -> u32 { return fx__inputs[0]; }", "reserved-name", 3),
        ("\n//! @include gone.wgsl", "missing-file", 2),
    ] {
        let run = project.write("fx/lib/b.wgsl", text).try_bake(recipe.clone());
        let problem = run.problems()[0];
        assert!(
            problem["code"] == code
                && problem["line"] == line
                && problem["file"].as_str().unwrap().ends_with("b.wgsl"),
            "{problem}"
        );
    }
}

/// Bakes `value`, a WGSL number from 0 to 1, at each of the 8 columns. Their centres are at 1/16, 3/16 and so on.
fn across(field: &str, value: &str, params: Value) -> Result<Vec<u8>, Vec<String>> {
    let project = Project::new();
    let body = effect(&format!("s.metallic = {value};")).replace("px: Pixel", "px: Pixel, p: Params");
    project.write(
        "e.wgsl",
        format!("struct Params {{ before: f32,\n{field},\n/// @default 1\nafter: f32 }}\n{body}"),
    );
    let run = project.try_bake(one_clip(json!({ "effect": "e.wgsl", "params": params })));
    if run.status != 0 {
        return Err(run.codes().into_iter().map(str::to_owned).collect());
    }
    let orm = Atlas::read(&project, run).first("c", "orm");
    Ok((0..8).map(|x| orm[(x, 0)][2]).collect())
}

#[test]
fn an_array_takes_a_list_whose_last_item_fills_the_rest() {
    let (field, value) =
        ("/// @default 0 0.2 0 0.4\nv: array<vec2f, 8>", "p.v[u32(px.uv.x * 8.0)].y * p.after");
    assert_eq!(across(field, value, json!({})).unwrap()[..3], [51, 102, 102]);
    assert_eq!(across(field, value, json!({ "v": [[0, 1], 0.2, [0, 0]] })).unwrap()[..4], [255, 51, 0, 0]);
    assert_eq!(across(field, value, json!({ "v": vec![[0, 0]; 9] })).unwrap_err(), ["bad-type"]);
    assert_eq!(across("v: array<f32, 65>", "p.v[0]", json!({})).unwrap_err(), ["bad-parameter"]);
}

#[test]
fn a_gradient_blends_between_its_stops_and_steps_where_two_meet() {
    let (field, alpha) =
        ("/// @default 0.25:#0000 0.75:#000f\nv: fx_Gradient", "fx_gradient_at(p.v, px.uv.x).a * p.after");
    assert_eq!(across(field, alpha, json!({})).unwrap(), [0, 0, 32, 96, 159, 223, 255, 255]);
    // Red is blended as its square root.
    let red = |stops| across(field, "sqrt(fx_gradient_at(p.v, px.uv.x).r)", json!({ "v": stops }));
    assert_eq!(red(json!(["#000", [1, 0, 0], "#000"])).unwrap(), [32, 96, 159, 223, 223, 159, 96, 32]);
    assert_eq!(red(json!([[0.5, "#000"], [0.5, "#f00"]])).unwrap(), [0, 0, 0, 0, 255, 255, 255, 255]);
    assert_eq!(red(json!([[0.6, "#000"], [0.5, "#f00"]])).unwrap_err(), ["bad-value"]);
}

#[test]
fn a_curve_is_smooth_and_never_overshoots() {
    let curve = |stops| {
        across("/// @range 0..1\nv: fx_Curve", "fx_curve_at(p.v, px.uv.x) * p.after", json!({ "v": stops }))
    };
    assert_eq!(curve(json!([0, 1])).unwrap(), [16, 48, 80, 112, 143, 175, 207, 239]);
    assert_eq!(curve(json!(0.2)).unwrap(), [51; 8]);
    // With slopes of 1 and 0 for each half, the first is s + s^2 - s^3.
    assert_eq!(curve(json!([0, 1, 0])).unwrap(), [35, 118, 197, 248, 248, 197, 118, 35]);
    assert_eq!(curve(json!("0:0 0.25:0.8 1:0.8")).unwrap()[2..], [204; 6]);
    assert_eq!(curve(json!([0, 2])).unwrap_err(), ["out-of-range"]);
}

#[test]
fn an_input_wraps_as_it_is_told() {
    let project = Project::new();
    project.image("p.png", picture(2, 1, |x, _| [0, 0, 200 * x as u8, 255]));
    project.write("e.wgsl", effect("s.metallic = fx_input_data(0u, vec2f(px.uv.x * 4.0 - 1.0, 0.5)).b; s.roughness = fx_input_data(0u, vec2f(1.0)).b;"));
    for (wrap, row, at_edge) in [
        ("clamp", [0, 0, 0, 200, 200, 200], 200),
        ("repeat", [0, 200, 0, 200, 0, 200], 100),
        ("mirror", [200, 0, 0, 200, 200, 0], 200),
    ] {
        let orm = project
            .bake(one_clip(json!({ "effect": "e.wgsl", "inputs": [{ "image": "p.png", "wrap": wrap }] })))
            .first("c", "orm");
        assert_eq!(
            (Vec::from_iter((0..6).map(|x| orm[(x, 0)][2])), orm[(0, 0)][1]),
            (row.to_vec(), at_edge),
            "{wrap}"
        );
    }
}

#[test]
fn an_image_as_a_layer_fits_the_frame_and_does_not_alias() {
    let project = Project::new();
    // One column in four is white, so a quarter of the light is left, which sRGB stores as 137.
    project.image("fine.png", picture(256, 128, |x, _| if x % 4 == 0 { [255; 4] } else { BLACK }));
    let frame = project.bake(one_clip(json!({ "layers": [{ "images": "fine.png" }] }))).first("c", "albedo");
    frame
        .enumerate_pixels()
        .filter(|(_, y, _)| (2..6).contains(y))
        .for_each(|(.., pixel)| assert_near(pixel, [137, 137, 137, 255], 1));
    assert_eq!([frame[(3, 1)][3], frame[(3, 6)][3]], [0, 0]);

    project
        .image("run/1.png", solid(4, 4, RED))
        .image("run/2.png", picture(4, 4, |x, _| if x < 2 { BLUE } else { CLEAR }));
    let layers = json!([{ "images": "fine.png" }, { "images": "run", "scale": [-1, 1] }]);
    let frames = project.bake(one_clip(json!({ "layers": layers, "frames": 2 }))).frames("c", "albedo");
    assert_eq!(
        [frames[0][(0, 3)].0, frames[1][(7, 3)].0, frames[1][(0, 3)].0],
        [RED, BLUE, [137, 137, 137, 255]]
    );
}

#[test]
fn variants_are_the_clips_that_could_have_been_written_out() {
    let project = Project::new();
    let body = effect("s.alpha = 1.0; s.color = vec3f(fx_random(px.seed, 0u), p.a, p.b);")
        .replace("px: Pixel", "px: Pixel, p: Params");
    project.write("e.wgsl", format!("struct Params {{ a: f32, b: f32 }} {body}"));
    let named = json!({ "x": { "params": { "b": 1 } }, "y": { "params": { "a": 0 }, "fps": 3 } });
    let mut recipe = one_clip(json!({ "effect": "e.wgsl", "variants": 2 }));
    recipe["clips"]["d"] = json!({ "effect": "e.wgsl", "params": { "a": 1 }, "variants": named });
    let varied = project.bake(recipe.clone());
    assert_eq!(
        (names(&varied), &varied.manifest["clips"]["d_y"]["fps"]),
        (vec!["c_1", "c_2", "d_x", "d_y"], &json!(3))
    );
    let [c_1, c_2, d_x, d_y] =
        ["c_1", "c_2", "d_x", "d_y"].map(|clip| varied.first(clip, "albedo")[(0, 0)].0);
    assert!(c_1 != c_2 && d_x == [d_y[0], 255, 255, 255] && d_y[1..] == [0, 0, 255]);
    let mut written = recipe.clone();
    written["clips"] = json!({ "c_2": { "effect": "e.wgsl" } });
    assert_eq!(project.bake(written).first("c_2", "albedo")[(0, 0)].0, c_2);

    let overridden = project.image("overrides/d_x.png", solid(2, 2, RED)).bake(recipe.clone());
    assert_eq!(overridden.first("d_x", "albedo"), solid(2, 2, RED));
    recipe["clips"]["c"]["params"] = json!({ "z": 1 });
    assert_eq!(project.try_bake(recipe).codes(), ["unknown-parameter"]);
}

#[test]
fn a_preview_of_some_clips_leaves_the_atlas_alone() {
    let project = Project::new();
    project.image("p.png", solid(4, 2, RED));
    let clips = json!({ "fire_a": { "effect": "flame", "variants": 2 }, "fire_b": { "images": "p.png", "filters": [{ "effect": "outline" }] }, "ice": { "effect": "sparks" } });
    project.bake(
        json!({ "frame": [16, 16], "frames": 2, "exports": ["plist"], "maps": ["albedo"], "clips": clips }),
    );
    let published = project.files("out");
    let preview =
        Atlas::read(&project, project.run(&["bake", "--backend", "cpu", "--clip", "FIRE_*"]).succeeded());
    assert!(names(&preview) == ["fire_a_1", "fire_a_2", "fire_b"] && preview.run.made().is_empty());
    assert_eq!(Vec::from_iter(project.files("preview").into_keys()), ["a.preview.json", "a.preview.png"]);
    project.run(&["bake", "--backend", "cpu", "--clip", "ice", "--out", "out"]).succeeded();
    assert!(published.iter().all(|(name, bytes)| project.bytes(&format!("out/{name}")) == *bytes));
    assert!(project.run(&["bake", "--clip", "icy"]).mentions("no clip matches `icy`"));

    project.run(&["render", ".", "--clip", "fire_b", "--out", "b.png", "--backend", "cpu"]).succeeded();
    assert_eq!(project.open("b.png"), preview.first("fire_b", "albedo"));
    assert_eq!(project.run(&["render", ".", "--clip", "fire_a", "--out", "b.png"]).status, 2);
    assert_eq!(project.run(&["render", ".", "--clip", "fire_b", "--out", "p.png"]).codes(), ["output-clash"]);
}

#[test]
fn the_manuals_examples_bake() {
    for (page, count) in [("authoring", 5), ("filters", 2), ("shadertoy", 1)] {
        let (project, page) =
            (Project::new(), fs::read_to_string(repository(&format!("docs/{page}.md"))).unwrap());
        let blocks = |language: &str| {
            Vec::from_iter(
                page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split_once("```").unwrap().0),
            )
        };
        project.image("art/logo.png", picture(32, 32, |x, y| if (x + y) % 8 < 4 { RED } else { BLUE }));
        for shader in [blocks("wgsl"), blocks("glsl")].concat() {
            let (name, text) = shader.split_once('\n').unwrap();
            project.write(name.trim_start_matches("// "), text);
        }
        assert_eq!(blocks("jsonc").len(), count);
        for clips in blocks("jsonc") {
            project.write(
                "vfxbake.json",
                format!(r#"{{ "name": "a", "formats": ["png"], "clips": {{ {clips} }} }}"#),
            );
            assert!(project.run(&["bake", "--backend", "cpu"]).succeeded().problems().is_empty(), "{clips}");
        }
    }
}

#[test]
fn a_recipe_takes_the_default_that_is_shown_for_a_list_that_names_none() {
    let project = Project::new();
    let fields = "a: array<vec4f, 2>, b: array<bool, 2>, c: fx_Gradient,\n/// @range 2..5\nd: fx_Curve";
    let effect = "fn effect(px: Pixel, p: Params) -> Sample { return fx_sample(); }";
    let shown = project
        .write("e.wgsl", format!("struct Params {{ {fields} }}\n{effect}"))
        .run(&["inspect", "e.wgsl"]);
    let [a, b, c, d] = [0, 1, 2, 3].map(|at| &shown.json["parameters"][at]["default"]);
    assert_eq!([a, b, c, d], ["0", "false", "0", "2"]);
    let clip = json!({ "effect": "e.wgsl", "params": { "a": a, "b": b, "c": c, "d": d } });
    project.recipe(json!({ "clips": { "e": clip } })).run(&["validate"]).succeeded();
}
