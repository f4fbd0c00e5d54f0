//! What the studio says of a baked atlas.

use serde_json::{Value, json};

use crate::project::{BLUE, Project, RED, effect, solid, square};
use crate::studio_client::Studio;

fn recipe() -> Value {
    json!({ "frame": [16, 16], "clips": { "fire": { "effect": "flame" }, "art": { "images": "art.png" } } })
}

#[track_caller]
fn assert_stale(studio: &Studio, edits: &Value, clips: &[&str], atlas: bool) {
    for brief in [false, true] {
        let described = studio.json("POST /api/atlas", &json!({ "edits": edits, "brief": brief }));
        assert_eq!(described["stale"], json!({ "clips": clips, "atlas": atlas }), "{edits}");
        assert_eq!(described["gate"].is_null(), brief);
    }
}

#[test]
fn what_an_edit_makes_stale_is_named() {
    let project = Project::new();
    project.image("art.png", solid(4, 4, RED)).bake(recipe());
    let studio = project.studio(&[]);
    assert_stale(&studio, &json!([]), &[], false);
    for (path, value, clips, atlas) in [
        (json!(["clips", "fire", "exposure"]), json!(1), &["fire"][..], false),
        (json!(["clips", "art", "pivot"]), json!([0, 0]), &["art"], false),
        (json!(["clips", "art", "gate"]), json!(false), &[], false),
        (json!(["clips", "art"]), Value::Null, &["art"], true),
        (json!(["clips", "new"]), json!({ "effect": "smoke" }), &["new"], true),
        (json!(["atlas", "trim"]), json!(true), &["fire", "art"], true),
        (json!(["formats"]), json!(["png", "webp"]), &[], true),
        (json!(["exports"]), json!(["godot"]), &[], true),
        (json!(["out"]), json!("elsewhere"), &[], true),
    ] {
        assert_stale(&studio, &json!([{ "path": path, "value": value }]), clips, atlas);
    }
}

#[test]
fn staleness_holds_over_a_restart_and_follows_each_bake() {
    let (project, mut brighter, none) = (Project::new(), recipe(), &json!([]));
    brighter["clips"]["fire"]["exposure"] = 1.into();
    project.image("art.png", solid(4, 4, RED)).bake(recipe());
    let studio = project.recipe(brighter.clone()).studio(&[]);
    assert_stale(&studio, none, &["fire"], false);

    let before = studio.json("POST /api/atlas", &json!({}))["revision"].take();
    let generation = studio.json("GET /api/changes?since=0", &Value::Null)["generation"].take();
    project.run(&["bake", "--backend", "cpu"]).succeeded();
    assert_ne!(
        studio.json(&format!("GET /api/changes?since={generation}"), &Value::Null)["generation"],
        generation
    );
    assert_stale(&studio, none, &[], false);
    assert_ne!(studio.json("POST /api/atlas", &json!({}))["revision"], before);

    let uncached = project.image("art.png", solid(4, 4, BLUE)).studio(&["--no-cache"]);
    assert_stale(&uncached, none, &["art"], false);
    assert_eq!(uncached.ask("POST /api/bake", &json!({})).0, 200);
    project.recipe(recipe());
    assert_stale(&uncached, none, &["fire"], false);
}

#[test]
fn each_target_has_its_own_atlas_and_pages() {
    let project = Project::new();
    project.image("art.png", square(RED, BLUE)).recipe(json!({
        "maps": ["albedo", "sixWay"],
        "clips": { "art": { "images": "art.png" } },
        "targets": { "full": {}, "half size": { "scale": 0.5 } },
    }));
    let studio = project.studio(&[]);
    assert_eq!(studio.ask("POST /api/bake", &json!({})).0, 200);
    for (target, query, side) in [(None, "", 16), (Some("half size"), "&target=half%20size", 8)] {
        let described = studio.json("POST /api/atlas", &json!({ "target": target }));
        assert_eq!(described["manifest"]["clips"]["art"]["frames"][0]["w"], side);
        let file = described["manifest"]["pages"][0]["negative"]["png"].as_str().unwrap();
        let page = studio.ask(&format!("GET /api/page?page=0&map=negative{query}"), &Value::Null).1;
        let baked = project.open(&format!("out/{}/{file}", target.unwrap_or("full")));
        assert!(image::load_from_memory(&page).unwrap().into_rgba8() == baked);
    }
}

#[test]
fn a_failed_check_names_its_frame_and_says_what_to_do() {
    let project = Project::new();
    let wide_in_one = "let reach = select(0.2 + 0.01 * f32(px.frame), 0.6, px.frame == 2u);
        s.alpha = f32(distance(px.uv, vec2f(0.5)) < reach);
        s.color = select(vec3f(0.5), fx_random4(u32(px.uv.x * 32.0), u32(px.uv.y * 32.0)).xyz, px.frame == 3u);";
    let clip = json!({ "effect": "e.wgsl", "frame": [32, 32], "frames": 5, "samples": 1 });
    let recipe =
        json!({ "maps": ["albedo"], "formats": ["png", "astc"], "quality": "fast", "clips": { "c": clip } });
    project.write("e.wgsl", effect(wide_in_one)).bake(recipe);
    let studio = project.studio(&[]);
    let finding = |edits: Value, name: &str| {
        let described = studio.json("POST /api/atlas", &json!({ "edits": edits }));
        let checks = described["gate"]["clips"]["c"]["checks"].as_array().unwrap();
        (
            checks.iter().find(|check| check["name"] == name).unwrap().clone(),
            described["checks"][name].clone(),
        )
    };
    let (edge, advice) = finding(json!([]), "edge");
    assert_eq!([&edge["pass"], &edge["frame"]], [&json!(false), &json!(2)]);
    assert_eq!([&edge["meaning"], &edge["remedy"]], [&advice["meaning"], &advice["remedy"]]);
    assert!(advice["meaning"].as_str().unwrap().contains("border"));
    assert_eq!(
        [finding(json!([]), "astcPsnr").0["frame"].take(), finding(json!([]), "files").0["frame"].take()],
        [json!(3), Value::Null]
    );
    assert_eq!(finding(json!([{ "path": ["gate", "edge"], "value": 255 }]), "edge").0["pass"], true);
}
