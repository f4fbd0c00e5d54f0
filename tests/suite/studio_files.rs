//! The files that the studio lists, opens and writes.

use std::fs;

use serde_json::{Value, json};

use crate::project::{Project, RED, effect, repository, sha256, solid};
use crate::studio::each;
use crate::studio_client::Studio;

/// The project is in `game`, so that there is somewhere outside it.
fn started() -> (Project, Studio) {
    let project = Project::new();
    let recipe = json!({ "name": "a", "clips": { "c": { "effect": "../shared.wgsl" } } });
    project
        .write("game/vfxbake.json", recipe.to_string())
        .write("shared.wgsl", effect(""))
        .write("other.wgsl", "");
    let studio = project.studio(&["game"]);
    (project, studio)
}

fn save(studio: &Studio, path: &str, text: &str, revision: &Value) -> u16 {
    studio.ask("POST /api/shader/save", &json!({ "path": path, "text": text, "revision": revision })).0
}

#[test]
fn a_copy_of_a_built_in_effect_takes_its_place() {
    let (project, studio) = started();
    let open = || studio.json("POST /api/shader", &json!({ "effect": "flame" }));
    let text = fs::read_to_string(repository("shaders/effects/flame.wgsl")).unwrap();
    assert_eq!(
        open(),
        json!({ "path": null, "builtIn": true, "text": text, "revision": null, "writable": false })
    );
    let path = "effects/flame.wgsl";
    assert_eq!([&text, "other"].map(|text| save(&studio, path, text, &Value::Null)), [200, 409]);
    let revision = sha256(&project.bytes("game/effects/flame.wgsl"));
    assert_eq!(
        open(),
        json!({ "path": path, "builtIn": false, "text": text, "revision": revision, "writable": true })
    );
    assert_eq!(
        studio.json("POST /api/shader", &json!({ "effect": "flam" }))["problems"][0]["code"],
        "unknown-effect"
    );
}

#[test]
fn saving_keeps_the_encoding_and_never_replaces_a_change_on_disk() {
    let (project, studio) = started();
    let utf_16 =
        |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    project.write("game/e.wgsl", utf_16("//! @include gone.wgsl\r\n// é\r\n"));
    let opened = studio.json("POST /api/shader", &json!({ "effect": "e.wgsl" }));
    assert_eq!(opened["text"], "//! @include gone.wgsl\n// é\n");
    let typed = json!({ "path": "e.wgsl", "text": "// ü\n// 2\n", "revision": opened["revision"] });
    let revision = studio.json("POST /api/shader/save", &typed)["revision"].take();
    assert_eq!(revision, sha256(&utf_16("// ü\r\n// 2\r\n")));
    assert_eq!(save(&studio, "e.wgsl", "lost", &opened["revision"]), 409);
    assert_eq!(project.bytes("game/e.wgsl"), utf_16("// ü\r\n// 2\r\n"));
    project.remove("game/e.wgsl");
    assert_eq!(save(&studio, "e.wgsl", "back", &revision), 409);
    assert_eq!(save(&studio, "long.wgsl", &" ".repeat(2 << 20), &Value::Null), 400);
}

#[test]
fn only_shaders_in_the_project_are_written() {
    let (project, studio) = started();
    let mut paths = vec!["../new.wgsl", "fx/../../new.wgsl", "vfxbake.json", "run.sh", "../shared.wgsl"];
    #[cfg(unix)]
    for (target, link, path) in [
        ("..", "up", "up/fx/new.wgsl"),
        ("../other.wgsl", "link.wgsl", "link.wgsl"),
        ("../new.wgsl", "dangling.wgsl", "dangling.wgsl"),
        ("vfxbake.json", "recipe.wgsl", "recipe.wgsl"),
    ] {
        std::os::unix::fs::symlink(target, project.path("game").join(link)).unwrap();
        paths.push(path);
    }
    let absolute = project.path("new.wgsl");
    for path in paths.into_iter().chain(absolute.to_str()) {
        let digest = fs::read(project.path("game").join(path)).ok().map(|bytes| sha256(&bytes));
        assert_eq!(save(&studio, path, "// mine", &json!(digest)), 403, "{path}");
    }
    assert!(!absolute.exists() && !project.path("fx").exists());
    let including = |path| save(&studio, "fx/new.wgsl", &format!("//! @include {path}"), &Value::Null);
    assert_eq!(
        ["../../other.wgsl", "gone/../../../other.wgsl", "lib/noise.wgsl"].map(including),
        [403, 403, 200]
    );

    let open = |effect| studio.ask("POST /api/shader", &json!({ "effect": effect })).0;
    assert_eq!(["../other.wgsl", "vfxbake.json", "../shared.wgsl"].map(open), [403, 403, 200]);
    assert_eq!(studio.json("POST /api/shader", &json!({ "effect": "../shared.wgsl" }))["writable"], false);
}

#[test]
fn typed_text_is_checked_at_its_lines_and_is_not_written() {
    let (project, studio) = started();
    project.write("game/lib/half.wgsl", "const HALF = 0.5;").write("game/fx/other.wgsl", "");
    let check = |path: &str, text: &str| {
        let problems =
            &studio.json("POST /api/shader/check", &json!({ "path": path, "text": text }))["problems"];
        ["code", "line", "column"].map(|key| problems[0][key].clone())
    };
    let wgsl = |include, body| format!("//! @include {include}\n{}", effect(body));
    assert_eq!(
        check("fx/e.wgsl", &wgsl("../lib/half.wgsl", "s.alpha = HALF;")),
        [Value::Null, Value::Null, Value::Null]
    );
    assert_eq!(
        check("e.wgsl", &wgsl("lib/half.wgsl", "s.alpha = THIRD;")),
        [json!("bad-shader"), json!(4), json!(15)]
    );
    assert_eq!(check("e.wgsl", &wgsl("../other.wgsl", ""))[..2], [json!("forbidden"), json!(1)]);
    assert_eq!(check("e.glsl", "void mainImage(out vec4 c, vec2 p) {\n\n  c = vec4(nothing);\n}")[1], 3);
    assert!(!project.path("game/e.wgsl").exists());
}

#[test]
fn the_library_has_each_name_of_the_manual() {
    let (_project, studio) = started();
    let names = studio.json("GET /api/library", &Value::Null)["names"].take();
    let (names, manual) =
        (names.as_array().unwrap(), fs::read_to_string(repository("docs/library.md")).unwrap());
    assert_eq!(names.len(), manual.lines().filter(|line| line.starts_with("| `")).count());
    let named = |name: &str| names.iter().find(|own| own["name"] == name).unwrap();
    let signature = "fn fx_noise(p: vec2f, seed: u32) -> f32";
    let noise = json!({ "name": "fx_noise", "signature": signature, "description": "Gradient noise, in about -1..1." });
    assert_eq!(*named("fx_noise"), noise);
    assert!(named("Pixel")["signature"].as_str().unwrap().contains("    uv: vec2f,\n"));
}

#[test]
fn filters_are_found_apart_from_effects() {
    let (project, studio) = started();
    project.write("game/effects/my_blur.wgsl", effect("s = fx_below(px, vec2i(1));"));
    project.write("game/effects/blur_ball.wgsl", effect("// It does not call fx_below."));
    let found = |filters: Value| {
        let ids = each(
            &studio.json("POST /api/find", &json!({ "words": "blur", "filters": filters }))["results"],
            "id",
        );
        ["blur", "my_blur", "blur_ball"].map(|id| ids.as_array().unwrap().contains(&json!(id)))
    };
    assert_eq!(
        [json!(true), json!(false), Value::Null].map(found),
        [[true, true, false], [false, false, true], [true; 3]]
    );
}

#[test]
fn art_is_listed_from_the_project_and_inspected_only_inside_it() {
    let (project, studio) = started();
    for path in [
        "game/art/ui/ok.png",
        "game/art/puff_1.png",
        "game/art/puff_2.png",
        "game/art/puff_3.png",
        "outer.png",
    ] {
        project.image(path, solid(4, 2, RED));
    }
    let files = |words| studio.json("POST /api/files", &json!({ "words": words }))["files"].take();
    let folder = |path, images| json!({ "path": path, "kind": "folder", "images": images });
    let button = json!({ "path": "art/ui/ok.png", "kind": "image", "images": null });
    assert_eq!(files("ok"), json!([button, folder("art/ui", 1), folder("art", 4)]));
    assert_eq!(files("")[0], json!({ "path": "art/puff_[0-9]*.png", "kind": "image", "images": 3 }));
    let inspect = |path| studio.ask("POST /api/inspect", &json!({ "path": path })).0;
    assert_eq!(["art/puff_[0-9]*.png", "../outer.png"].map(inspect), [200, 403]);
}
