//! What an effect is given, and how what it returns is stored.

use serde_json::{Value, json};

use crate::project::{Atlas, Project, effect};

/// Bakes one clip, `e`, of one small frame unless `recipe` says otherwise.
fn bake(body: &str, mut recipe: Value) -> Atlas {
    for (key, default) in
        [("frames", json!(1)), ("frame", json!([16, 16])), ("clips", json!({ "e": { "effect": "e.wgsl" } }))]
    {
        recipe.as_object_mut().unwrap().entry(key).or_insert(default);
    }
    Project::new().write("e.wgsl", effect(body)).bake(recipe)
}

#[test]
fn pixel_says_where_and_when() {
    let settings = json!({ "maps": ["orm"], "frame": [20, 10], "pivot": [0.25, 0.8], "frames": 4, "fps": 5, "samples": 1 });
    for (values, expected) in [
        ("vec3f(px.uv, px.aa)", [0.475, 0.25, 0.1]),
        ("vec3f(px.pos, px.t)", [0.45, 0.55, 0.625]),
        ("vec3f(px.size / 100.0, px.time)", [0.2, 0.1, 0.5]),
        ("vec3f(f32(px.frame), f32(px.frames), 0.0) / 10.0", [0.2, 0.4, 0.0]),
    ] {
        let atlas = bake(
            &format!("let v = {values}; s.occlusion = v.x; s.roughness = v.y; s.metallic = v.z;"),
            settings.clone(),
        );
        let stored = atlas.frames("e", "orm")[2][(9, 2)];
        assert!(
            (0..3).all(|at| (f32::from(stored[at]) - 255.0 * expected[at]).abs() < 0.51),
            "{values}: {stored:?}"
        );
    }
}

#[test]
fn colour_is_stored_as_srgb_and_bright_light_rolls_toward_white() {
    let atlas = bake(
        "s.color = vec3f(0.18, 1.0, 0.002); s.alpha = 0.5; s.emissive = vec3f(4.0, 0.0, 0.0);",
        json!({}),
    );
    assert_eq!(
        ["albedo", "emissive"].map(|map| atlas.first("e", map)[(0, 0)].0),
        [[118, 255, 7, 128], [255, 188, 188, 255]]
    );
    let atlas = bake("s.color = vec3f(0.18, 1.0, 0.0); s.alpha = 0.5;", json!({ "alpha": "premultiplied" }));
    assert_eq!(
        (atlas.first("e", "albedo")[(0, 0)].0, &atlas.manifest["dilate"]),
        ([59, 128, 0, 128], &json!(0))
    );
}

#[test]
fn without_an_emissive_map_light_is_folded_into_the_albedo() {
    let folded = |body| bake(body, json!({ "maps": ["albedo"] })).first("e", "albedo")[(0, 0)].0;
    assert_eq!(folded("s.emissive = vec3f(0.18, 0.0, 0.0);"), [255, 0, 0, 118]);
    assert_eq!(
        folded("s.color = vec3f(0.18); s.alpha = 1.0; s.emissive = vec3f(0.32, 0.0, 0.0);"),
        [188, 118, 118, 255]
    );
}

#[test]
fn samples_average_coverage_without_darkening_it() {
    for (samples, alpha) in [(1, 0), (4, 64), (16, 80)] {
        let atlas = bake(
            "s.alpha = f32(px.uv.x * 16.0 < 0.3); s.color = vec3f(s.alpha);",
            json!({ "samples": samples }),
        );
        let color = if alpha == 0 { 0 } else { 255 };
        assert_eq!(atlas.first("e", "albedo")[(0, 5)].0, [color, color, color, alpha]);
    }
}

#[test]
fn the_shutter_spreads_samples_over_the_frames_time() {
    let alpha = |shutter| {
        bake("s.alpha = f32(px.t > 0.75);", json!({ "samples": 16, "shutter": shutter })).first("e", "albedo")
            [(0, 0)][3]
    };
    assert_eq!([0.0, 0.5, 1.0].map(alpha), [0, 0, 64]);
}

#[test]
fn a_dome_is_red_on_its_right_and_green_on_its_top() {
    let dome = "s.alpha = 1.0; s.height = 1.0 - length(px.uv - 0.5);";
    let [up, down] =
        ["up", "down"].map(|way| bake(dome, json!({ "normalY": way, "depth": 0.5 })).first("e", "normal"));
    assert!(up[(13, 8)][0] > 170 && up[(2, 8)][0] < 86 && up[(8, 2)][1] > 170 && down[(8, 2)][1] < 86);
    assert_eq!(
        bake("s.alpha = 1.0; s.height = 0.7;", json!({})).first("e", "normal")[(0, 0)].0,
        [128, 128, 255, 255]
    );
}

#[test]
fn glow_adds_light_as_far_as_its_radius_and_wraps_on_a_tile() {
    let line = "s.emissive = vec3f(0.5 * f32(px.uv.x < 1.0 / 16.0));";
    let row = |glow: Value, tile| {
        let frame = bake(line, json!({ "glow": glow, "tile": tile })).first("e", "emissive");
        Vec::from_iter((0..16).map(|x| frame[(x, 8)][0]))
    };
    let (plain, tiled) = (
        row(json!({ "radius": 4, "strength": 1 }), false),
        row(json!({ "radius": 0.25, "strength": 1 }), true),
    );
    assert!(plain[..5].is_sorted_by(|a, b| a > b) && plain[4..] == [0; 12], "{plain:?}");
    assert_eq!((&tiled[..13], &tiled[13..]), (&plain[..13], &[plain[3], plain[2], plain[1]][..]));
    let light: f32 = tiled
        .iter()
        .filter(|&&byte| byte > 0)
        .map(|&byte| libm::powf((f32::from(byte) / 255.0 + 0.055) / 1.055, 2.4))
        .sum();
    assert!((light - 1.0).abs() < 0.02, "a strength of 1 doubles the light, but there is {light}");
}

#[test]
fn settings_come_from_the_clip_then_the_recipe_then_the_effect() {
    let project = Project::new();
    project.write(
        "e.wgsl",
        format!("//! @frames 3 @fps 7\n//! @loop\n//! @frame 8 4\n{}", effect("s.alpha = 1.0;")),
    );
    let atlas =
        project.bake(json!({ "frames": 5, "fps": 9, "clips": { "e": { "effect": "e.wgsl", "frames": 2 } } }));
    let clip = &atlas.manifest["clips"]["e"];
    assert_eq!(
        json!([clip["frameCount"], clip["fps"], clip["loop"], clip["frames"][0]["w"]]),
        json!([2, 9, true, 8])
    );
}

#[test]
fn parameters_of_every_type_reach_the_shader() {
    let project = Project::new();
    project.write(
        "e.wgsl",
        "struct Params {
            /// @default #ff8030 @color
            tint: vec3f,
            /// @default 2 @range -9..9
            steps: i32,
            /// @default 0.5 0.25
            pair: vec2f,
            shown: bool,
        }
        fn effect(px: Pixel, p: Params) -> Sample {
            return fx_paint(p.tint, select(1.0, (f32(p.steps) + p.pair.y * 100.0) / 255.0, p.shown), 0.0);
        }",
    );
    let set = json!({ "tint": "#123456", "steps": -3, "pair": [0, 0.5], "shown": true });
    let atlas = project.bake(json!({ "clips": { "default": { "effect": "e.wgsl" }, "set": { "effect": "e.wgsl", "params": set } } }));
    assert_eq!(
        ["default", "set"].map(|clip| atlas.first(clip, "albedo")[(0, 0)].0),
        [[255, 128, 48, 255], [0x12, 0x34, 0x56, 47]]
    );
}

#[test]
fn an_effect_may_hide_a_built_in_without_changing_the_library() {
    let own = "struct Walk { max: f32 }\nconst max = 0.1;\nfn saturate(x: f32) -> f32 { return 2.0 * x; }\n";
    let body = "s = fx_paint(vec3f(1.0), saturate(Walk(max).max) + fx_fill(-9.0, 1.0) * 0.2, 0.0);";
    let atlas = Project::new()
        .write("e.wgsl", own.to_owned() + &effect(body))
        .bake(json!({ "clips": { "e": { "effect": "e.wgsl" } } }));
    assert_eq!(atlas.first("e", "albedo")[(0, 0)][3], 102);
}

#[test]
fn the_default_seed_is_the_fnv_hash_of_the_name() {
    let clips = json!({ "a": { "effect": "e.wgsl" }, "given": { "effect": "e.wgsl", "seed": 0xe40c_292c_u32 }, "b": { "effect": "e.wgsl" } });
    let atlas = bake("s.alpha = f32(px.seed == 0xe40c292cu);", json!({ "clips": clips }));
    assert_eq!(["a", "given", "b"].map(|clip| atlas.first(clip, "albedo")[(0, 0)][3]), [255, 255, 0]);
}

#[test]
fn bands_of_a_large_frame_join_up() {
    let frame = bake("s.alpha = px.uv.y;", json!({ "frame": [301, 255], "samples": 1 })).first("e", "albedo");
    assert!(frame.enumerate_pixels().all(|(_, y, pixel)| (y..=y + 1).contains(&pixel[3].into())));
}

#[test]
fn a_tone_decides_what_bright_light_becomes() {
    let project = Project::new();
    project
        .write("e.wgsl", effect("s.emissive = vec3f(4.0, 1.0, 0.1); s.color = vec3f(0.18); s.alpha = 1.0;"));
    for (tone, expected) in [("white", [255, 207, 190]), ("hue", [255, 137, 44]), ("aces", [247, 214, 69])] {
        let atlas =
            project.bake(json!({ "frames": 1, "clips": { "c": { "effect": "e.wgsl", "tone": tone } } }));
        assert_eq!(
            (&atlas.first("c", "emissive")[(9, 9)].0[..3], atlas.first("c", "albedo")[(9, 9)][0]),
            (&expected[..], 118),
            "{tone}"
        );
    }
}
