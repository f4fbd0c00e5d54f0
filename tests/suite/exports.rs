//! The files for engines. Real engines load them in `tests/browser`.

use std::process::Command;

use serde_json::{Value, json};

use crate::data;
use crate::project::{CLEAR, Project, RED, picture, sha256};

const AWKWARD: &str = "a<b>&\"c\\";

/// A 10x6 patch at (3, 2) of a 20x16 frame, whose pivot is at (5, 12).
fn project() -> Project {
    let project = Project::new();
    project.image(
        "p.png",
        picture(20, 16, |x, y| if (3..13).contains(&x) && (2..8).contains(&y) { RED } else { CLEAR }),
    );
    project
}

fn recipe(exports: Value) -> Value {
    json!({ "exports": exports, "pivot": [0.25, 0.75], "atlas": { "trim": true }, "clips": { AWKWARD: { "images": "p.png" } } })
}

#[test]
fn a_sheet_has_the_trim_and_the_untrimmed_pivot() {
    let project = project();
    project.bake(recipe(json!(["texturepacker"])));
    let (sheet, name) = (project.json("out/a.sheet.json"), format!("{AWKWARD}_000.png"));
    let frame = &sheet["frames"][&name];
    assert_eq!(frame["spriteSourceSize"], json!({ "x": 3, "y": 2, "w": 10, "h": 6 }));
    assert_eq!((&frame["pivot"], &frame["duration"]), (&json!({ "x": 0.25, "y": 0.75 }), &json!(62.5)));
    assert_eq!((&sheet["animations"][AWKWARD], &sheet["meta"]["image"]), (&json!([name]), &json!("a.png")));
}

#[test]
#[ignore = "needs Python"]
fn python_reads_the_plist() {
    let project = project();
    project.bake(recipe(json!(["plist"])));
    let script = "import json, plistlib, sys; json.dump(plistlib.load(open(sys.argv[1], 'rb')), sys.stdout)";
    let output =
        Command::new(data::python()).args(["-c", script]).arg(project.path("out/a.plist")).output().unwrap();
    let plist: Value = serde_json::from_slice(&output.stdout).unwrap();
    let expected = json!({
        "aliases": [], "anchor": "{0.25,0.25}", "spriteOffset": "{-2,3}", "spriteSize": "{10,6}",
        "spriteSourceSize": "{20,16}", "textureRect": "{{2,2},{10,6}}", "textureRotated": false,
    });
    assert_eq!(plist["frames"][format!("{AWKWARD}_000.png")], expected);
    assert_eq!(
        [&plist["metadata"]["format"], &plist["metadata"]["textureFileName"]],
        [&json!(3), &json!("a.png")]
    );
}

#[test]
fn godot_gets_margins_for_the_trim_and_an_offset_for_the_pivot() {
    let project = project();
    project.bake(recipe(json!(["godot"])));
    let text = project.text("out/a.tres");
    for line in
        ["region = Rect2(2, 2, 10, 6)", "margin = Rect2(3, 2, 10, 10)", r#""a<b>&\"c\\": Vector2(5, -4)"#]
    {
        assert!(text.lines().any(|own| own == line), "{line} is not in {text}");
    }
}

#[test]
fn an_export_needs_an_image_to_point_at() {
    for (key, value) in [("formats", json!(["astc"])), ("maps", json!(["normal"]))] {
        let mut recipe = recipe(json!(["plist"]));
        recipe[key] = value;
        assert_eq!(project().try_bake(recipe).codes(), ["conflicting-keys"]);
    }
}

#[test]
fn the_cocos_folder_is_whole_and_listed() {
    let (project, mut recipe) = (project(), recipe(json!(["cocos"])));
    recipe["formats"] = json!(["webp", "astc"]);
    let atlas = project.bake(recipe);
    let normal = json!({ "png": "a_normal.png", "webp": "a_normal_webp.webp", "astc": "a_normal_astc.bin" });
    assert_eq!(project.json("out/cocos/resources/vfx/a.json")["pages"][0]["normal"], normal);
    assert_eq!(project.bytes("out/cocos/resources/vfx/a_astc.bin"), project.bytes("out/a.astc"));
    assert_eq!(project.open("out/cocos/resources/vfx/a.png"), project.open("out/a.webp"));
    for name in [
        "scripts/animation/SpriteAtlasRenderer.ts",
        "scripts/combat/SkillVfxPlayer.ts",
        "resources/shaders/sprite_pbr.effect",
    ] {
        assert_eq!(
            atlas.manifest["files"][format!("cocos/{name}")],
            sha256(&project.bytes(&format!("out/cocos/{name}")))
        );
    }
    assert_eq!(project.run(&["bake", "--backend", "cpu"]).succeeded().written(), 0);
    project.run(&["check"]).succeeded();
}

#[test]
fn atlases_share_the_runtime_and_meta_files_outlive_them() {
    const SCRIPT: &str = "out/cocos/scripts/combat/SkillVfxPlayer.ts";
    const META: &str = "out/cocos/resources/vfx/a.png.meta";
    let project = project();
    let bake = |name: &str, exports: Value| {
        let mut recipe = recipe(exports);
        recipe["name"] = json!(name);
        project.bake(recipe);
    };
    project.write(META, "uuid");
    ["a", "b"].into_iter().for_each(|name| bake(name, json!(["cocos"])));
    bake("a", json!([]));
    assert!(project.path(SCRIPT).exists() && !project.path("out/cocos/resources/vfx/a.png").exists());
    bake("b", json!([]));
    assert!(!project.path("out/cocos/scripts").exists());
    assert_eq!((project.files("out/cocos/resources/vfx").len(), &*project.text(META)), (1, "uuid"));
}
