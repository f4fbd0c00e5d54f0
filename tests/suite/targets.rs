//! `targets` and `scale`.

use std::fs;

use serde_json::{Value, json};

use crate::gltf::Gltf;
use crate::project::{BLUE, Project, RED, effect, files_under, picture, repository};

fn recipe(targets: Value) -> Value {
    json!({ "frame": [32, 32], "frames": 2, "targets": targets, "clips": { "c": { "effect": "flame" } } })
}

fn phone_and_desktop() -> Value {
    recipe(json!({
        "phone": { "formats": ["astc"], "block": "6x6", "scale": 0.5, "exports": ["cocos"] },
        "desktop": { "formats": ["dds"] },
    }))
}

#[test]
fn a_target_is_the_recipe_with_its_keys_replaced() {
    let (project, recipe) = (Project::new(), phone_and_desktop());
    let run = project.try_bake(recipe.clone()).succeeded();
    assert_eq!(Vec::from_iter(project.files("out").into_keys()), ["desktop", "phone"]);
    // Three maps: 64x64 in 6x6 blocks, and 128x128 at a byte for each pixel.
    assert_eq!(
        ["phone", "desktop"].map(|name| &run.json["targets"][name]["gpuBytes"]),
        [3 * 11 * 11 * 16, 3 * 128 * 128]
    );
    let download = run.json["targets"]["desktop"]["downloadBytes"].as_u64().unwrap();
    assert!((1000..3 * 128 * 128 / 4).contains(&download), "{download}");
    let in_cocos = Vec::from_iter(project.files("out/phone/cocos/resources/vfx").into_keys());
    assert_eq!(in_cocos, ["a.json", "a_astc.bin", "a_emissive_astc.bin", "a_normal_astc.bin"]);
    assert_eq!(project.run(&["check"]).succeeded().failed("phone/c"), [""; 0]);
    assert_eq!(project.run(&["diff", "out", "out"]).json["clips"]["desktop/a/c"]["status"], "unchanged");

    let mut alone = recipe;
    (alone["targets"], alone["formats"], alone["out"]) = (json!({}), json!(["dds"]), json!("alone"));
    project.bake(alone);
    assert!(project.files("alone") == project.files("out/desktop"));
}

#[test]
fn frames_are_rendered_once_for_each_scale_even_with_no_cache() {
    let targets = json!({ "a": {}, "b": { "formats": ["astc"], "block": "8x8" }, "c": { "scale": 0.5 }, "d": { "scale": 0.5, "formats": ["dds"] } });
    let project = Project::new();
    let run = project.recipe(recipe(targets)).run(&["bake", "--backend", "cpu", "--no-cache"]).succeeded();
    assert_eq!(["a", "b", "c", "d"].map(|name| &run.json["targets"][name]["framesRendered"]), [2, 0, 2, 0]);
    assert!(files_under(project.cache()).is_empty());
    assert!(files_under(&project.path("out")).iter().all(|file| file.components().count() == 2));
}

#[test]
fn all_targets_are_published_or_none() {
    let (project, mut recipe) = (Project::new(), phone_and_desktop());
    recipe["targets"]["desktop"]["gate"] = json!({ "download": 0.0001, "memory": 0.01 });
    let run = project.recipe(recipe.clone()).run(&["bake", "--backend", "cpu", "--strict"]);
    assert!(
        run.codes() == ["gate-failed"]
            && ["the target `desktop`", "download", "memory"].iter().all(|words| run.mentions(words))
    );
    assert!(project.files("out").is_empty());

    project.try_bake(recipe.clone()).succeeded();
    let before = project.files("out/phone");
    fs::create_dir(project.remove("out/desktop/a.dds").path("out/desktop/a.dds")).unwrap();
    recipe["clips"]["c"]["seed"] = json!(5);
    assert_eq!(project.try_bake(recipe).codes(), ["write-failed"]);
    assert!(project.files("out/phone") == before);
}

#[test]
fn some_targets_can_be_picked_and_some_are_only_on_request() {
    let project = Project::new();
    project.try_bake(recipe(json!({ "x": { "onRequest": true } }))).succeeded();
    assert!(project.path("out/a.json").exists() && !project.path("out/x").exists());
    project.remove("out").recipe(recipe(json!({ "x": { "onRequest": true }, "y": {}, "z": {} })));
    project.run(&["bake", "--backend", "cpu", "--target", "x", "--target", "z"]).succeeded();
    assert_eq!(Vec::from_iter(project.files("out").into_keys()), ["x", "z"]);
    project.run(&["check", "--target", "z"]).succeeded();
    let run = project.run(&["bake", "--target", "w"]);
    assert!(run.codes() == ["unknown-name"] && run.status == 1);
}

#[test]
fn a_problem_is_reported_once_and_names_its_target_if_only_that_has_it() {
    let project = Project::new();
    for (targets, code, words) in [
        (json!({ "a": {}, "A": {} }), "bad-name", "share its folder"),
        (json!({ "../a": {} }), "bad-name", "file name"),
        (json!({ "a": { "clips": {} }, "b": {} }), "unknown-key", "targets.a.clips"),
        (json!({ "a": {}, "b": { "block": "7x7", "onRequest": true } }), "bad-value", "targets.b.block"),
        (
            json!({ "a": {}, "b": { "scale": 4, "atlas": { "size": 64 } } }),
            "frame-too-large",
            "in the target `b`, a 128x128 frame",
        ),
        (
            json!({ "a": { "formats": ["dds"], "exports": ["cocos"] } }),
            "conflicting-keys",
            "that the engine reads",
        ),
    ] {
        let run = project.try_bake(recipe(targets));
        assert!(run.codes() == [code] && run.mentions(words), "{:#}", run.json);
    }
    let mut broken = phone_and_desktop();
    broken["clips"]["c"]["effect"] = json!("flam");
    assert_eq!(project.try_bake(broken).codes(), ["unknown-effect"]);
}

#[test]
fn scale_renders_effects_and_actors_at_that_size_and_filters_art() {
    let (project, mut model) = (Project::new(), Gltf::new());
    model.card("card", [-1.0, 0.0, 1.0, 2.0], 0.0, json!({}));
    project
        .write("m.gltf", model.text())
        .image("p.png", picture(8, 4, |x, _| if x % 2 == 0 { RED } else { BLUE }));
    project.write(
        "e.wgsl",
        effect("s.alpha = 1.0; s.emissive = vec3f(step(distance(px.uv, vec2f(0.5)), 0.1));"),
    );
    let sized = |scale: f64, side: u32| {
        let actor = json!({
            "model": "m.gltf", "directions": 1, "frame": [side, side], "pixelsPerUnit": side / 4, "pivot": [0.5, 0.75],
            "actions": { "idle": { "animation": false } },
        });
        let clips = json!({ "e": { "effect": "e.wgsl", "frame": [side, side], "frames": 1, "glow": [side / 4, 1] }, "p": { "images": "p.png" } });
        project.bake(
            json!({ "scale": scale, "exports": ["texturepacker"], "clips": clips, "actors": { "m": actor } }),
        )
    };
    let (direct, scaled) = (sized(1.0, 32), sized(0.5, 64));
    for (clip, map) in [("e", "emissive"), ("m_idle_s", "albedo")] {
        assert!(scaled.first(clip, map) == direct.first(clip, map), "{clip}");
        assert_eq!(scaled.entries(clip)[0]["pivot"], direct.entries(clip)[0]["pivot"]);
    }
    let art = scaled.first("p", "albedo");
    assert!(
        art.dimensions() == (4, 2) && art[(1, 0)][0].abs_diff(188) < 3 && art[(1, 0)][2].abs_diff(188) < 3,
        "{art:?}"
    );
    assert_eq!([&scaled.manifest["scale"], &scaled.manifest["frameWidth"]], [&json!(0.5), &json!(64)]);
    assert!(project.text("out/a.sheet.json").contains("\"0.5\""));
}

#[test]
fn the_flagships_phone_target_is_under_3_mb_deflated() {
    let (project, flagship) = (Project::new(), repository("manifests/savage_primal_skills.json"));
    let run = project
        .run(&[
            "bake",
            flagship.to_str().unwrap(),
            "--target",
            "phone",
            "--out",
            "out",
            "--backend",
            "cpu",
            "--strict",
        ])
        .succeeded();
    let on_disk: usize = files_under(&project.path("out"))
        .iter()
        .map(|file| project.bytes(&format!("out/{}", file.display())).len())
        .sum();
    let download = run.json["targets"]["phone"]["downloadBytes"].as_u64().unwrap();
    assert!(download < 3_000_000 && download < on_disk as u64 / 2, "{download} of {on_disk}");
}
