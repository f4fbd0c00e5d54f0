//! The studio's server: whom it answers, and how it describes a project. Its page is tested in a browser, by `tests/browser`.

use serde_json::{Value, json};

use crate::project::{BLUE, Project, RED, solid};
use crate::studio_client::Studio;

impl Project {
    pub(crate) fn studio(&self, flags: &[&str]) -> Studio {
        Studio::start(self.command(&["studio", "--backend", "cpu"]).args(flags))
    }
}

/// One member of each item of a list.
pub(crate) fn each(list: &Value, key: &str) -> Value {
    list.as_array()
        .unwrap_or_else(|| panic!("{list} is no list"))
        .iter()
        .map(|item| item[key].clone())
        .collect()
}

fn started() -> (Project, Studio) {
    let project = Project::new();
    let studio = project.recipe(json!({ "clips": { "fire": { "effect": "flame" } } })).studio(&[]);
    (project, studio)
}

#[test]
fn only_its_own_page_is_answered() {
    let (_project, studio) = started();
    let (host, json) = (format!("Host: {}", studio.host), "Content-Type: application/json");
    assert!(studio.host.starts_with("127.0.0.1:"));
    for (request, headers, status) in [
        ("GET /", host.clone(), 200),
        ("GET /", host.replace("127.0.0.1", "localhost"), 200),
        ("GET /", host.replace("127.0.0.1", "other.example"), 403),
        ("POST /api/project", format!("{host}\r\n{json}\r\nOrigin: http://{}", studio.host), 200),
        ("POST /api/project", format!("{host}\r\n{json}\r\nOrigin: http://other.example"), 403),
        ("POST /api/project", format!("{host}\r\n{json}\r\nOrigin: null"), 403),
        ("POST /api/bake", format!("{host}\r\nContent-Type: text/plain"), 403),
        ("POST /api/frames", format!("{host}\r\n{json}\r\nOrigin: http://other.example"), 403),
        ("GET /api/bake", host.clone(), 404),
        ("GET /../Cargo.toml", host.clone(), 404),
        ("GET /vfxbake.json", host.clone(), 404),
    ] {
        assert_eq!(studio.send(request, &headers, "{}").0, status, "{request} {headers}");
    }
}

#[test]
fn the_editor_is_served_with_the_api_that_the_page_uses() {
    let (_project, studio) = started();
    let text = |request| String::from_utf8(studio.ask(request, &Value::Null).1).unwrap();
    let editor = text("GET /editor/monaco.js");
    for function in ["installEnvironment", "installStyles", "loadMonaco"] {
        assert!(editor.contains(&format!("\nfunction {function}()")), "{function}");
    }
    assert!(editor.contains("registerCompletionItemProvider") && editor.contains("export const monaco"));
    assert!(text("GET /editor/notices.txt").contains("Microsoft"));
}

#[test]
fn a_clip_is_described_as_it_is_resolved() {
    let project = Project::new();
    let params = "struct Params {\n/// @default #000 #fff\nramp: fx_Gradient,\n/// @default 1\nsteps: array<i32, 3>,\n}";
    let own = format!(
        "//! @glow 3 0.25\n{params}\nfn effect(px: Pixel, p: Params) -> Sample {{ return fx_sample(); }}"
    );
    project.write("effects/own.wgsl", own).image("b.png", solid(8, 8, RED)).recipe(json!({
        "maps": ["albedo", "sixWay"],
        "frame": [16, 16],
        "clips": {
            "mixed": { "layers": [{ "effect": "own" }, { "effect": "ripples" }, { "images": "b.png" }], "tone": "hue" },
            "panel": { "images": "b.png", "slice": [1, 2, 3, 2], "filters": [{ "effect": "blur" }] },
            "fire": { "effect": "flame", "glow": false, "variants": { "a": { "frames": 2 }, "b": { "frames": 3 } } },
        },
    }));
    let studio = project.studio(&[]);
    let described = studio.json("POST /api/project", &json!({}));
    let [mixed, panel, fire] = &described["clips"].as_array().unwrap()[..] else { panic!("{described:#}") };
    assert_eq!(mixed["settings"]["glow"], json!({ "radius": 3.0, "strength": 0.25 }));
    assert_eq!([&mixed["settings"]["tone"], &fire["settings"]["glow"]], [&json!("hue"), &json!(false)]);
    assert_eq!([&mixed["simulated"], &fire["simulated"]], [true, false]);
    assert_eq!([0, 1, 2].map(|layer| mixed["layers"][layer]["simulation"].is_object()), [false, true, false]);
    let lists = ["form", "count", "element"].map(|key| each(&mixed["layers"][0]["parameters"], key));
    assert_eq!(lists, [json!(["gradient", "array"]), json!([8, 3]), json!(["color", "int"])]);
    assert_eq!(panel["settings"]["slice"], json!([1, 2, 3, 2]));
    assert_eq!(panel["filters"][0]["parameters"][0]["name"], "radius");
    assert_eq!(
        [each(&fire["variants"], "name"), each(&fire["variants"], "frames")],
        [json!(["fire_a", "fire_b"]), json!([2, 3])]
    );

    let clip = |name| studio.json("POST /api/clip", &json!({ "clip": name }));
    assert_eq!(clip("fire"), *fire);
    assert_eq!(
        [&clip("fire_b")["key"], &clip("fire_b")["settings"]["frames"]],
        [&fire["variants"][1]["key"], &json!(3)]
    );
    assert_eq!(studio.ask("POST /api/clip", &json!({ "clip": "fire_c" })).0, 404);
}

#[test]
fn sprites_are_listed_and_previewed_beside_one_that_is_broken() {
    let project = Project::new();
    project
        .image("ui/a.png", solid(4, 2, RED))
        .image("icons/deep/b.png", solid(2, 6, BLUE))
        .write("icons/c.png", "no");
    let studio = project
        .recipe(json!({ "maps": ["albedo"], "sprites": [{ "from": "ui" }, { "from": "icons" }] }))
        .studio(&[]);
    let sprites = studio.json("POST /api/project", &json!({}))["sprites"].take();
    let listed = ["name", "entry", "frame", "frames"].map(|key| each(&sprites, key));
    assert_eq!(listed, [json!(["a", "deep/b"]), json!([0, 1]), json!([[4, 2], [2, 6]]), json!([1, 1])]);
    let preview = |edits: Value| {
        studio.frames(&json!({ "edits": edits, "clip": "deep/b", "first": 0, "count": 1 })).next().unwrap()
    };
    let plain = preview(json!([]));
    assert_eq!((&plain.header["key"], &plain.planes[0]), (&sprites[1]["key"], &BLUE.repeat(12)));
    assert_eq!(
        preview(json!([{ "path": ["sprites", 1, "frame"], "value": [1, 3] }])).planes[0],
        BLUE.repeat(3)
    );

    let generation = studio.json("GET /api/changes?since=0", &Value::Null)["generation"].take();
    project.image("new.png", solid(2, 6, RED));
    std::fs::rename(project.path("new.png"), project.path("icons/deep/b.png")).unwrap();
    studio.ask(&format!("GET /api/changes?since={generation}"), &Value::Null);
    assert_eq!(preview(json!([])).planes[0], RED.repeat(12));
}

#[test]
fn an_unfinished_recipe_can_be_edited_and_saved() {
    let project = Project::new();
    let studio = project.write("vfxbake.json", r#"{ "name": "a/b", "formats": [] }"#).studio(&[]);
    let described = studio.json("POST /api/project", &json!({}));
    assert_eq!(described["recipe"], json!({ "name": "a/b", "formats": [] }));
    assert_ne!(described["id"], started().1.json("POST /api/project", &json!({}))["id"]);
    let edits = json!([{ "path": ["name"], "value": "b" }]);
    studio.ask("POST /api/save", &json!({ "edits": edits, "revision": described["revision"] }));
    assert_eq!(project.text("vfxbake.json"), r#"{ "name": "b", "formats": [] }"#);
}
