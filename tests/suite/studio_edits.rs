//! What the studio's edits do to the text of a recipe, and what they may not do.

use serde_json::{Value, json};

use crate::project::{Project, RED, solid};

#[test]
fn saving_changes_one_value_and_never_a_newer_file() {
    const RECIPE: &str = r#"{
  // The name is the game's.
  "name":   "a", "formats": ["png"],
  "clips": {
    "fire": { "effect": "flame", "fps": 12 /* slow */ },
  },
}
"#;
    let project = Project::new();
    let studio = project.write("vfxbake.json", RECIPE).studio(&[]);
    let revision = &studio.json("POST /api/project", &json!({}))["revision"];
    let save = |fps| {
        let edits = json!([{ "path": ["clips", "fire", "fps"], "value": fps }]);
        studio.ask("POST /api/save", &json!({ "edits": edits, "revision": revision })).0
    };
    assert_eq!([save(24), save(30)], [200, 409]);
    assert_eq!(project.text("vfxbake.json"), RECIPE.replace("12", "24"));
}

#[test]
fn comments_go_where_their_item_goes() {
    const OPEN: &str = "{ // all\n  // A heading.\n\n";
    const A: &str = "  // About a,\n  // at length.\n  \"a\": 1";
    const B: &str = "  /* b */ \"b\": [1, /* two */ 2, 3 /* three */]";
    let text = format!("{OPEN}{A}, // one\n{B},\n  \"c\": 3 // last\n}}");
    let project = Project::new();
    let studio = project.write("vfxbake.json", "{}").studio(&[]);
    let saved = |text: &str, edit: &Value| {
        project.write("vfxbake.json", text);
        let revision = &studio.json("POST /api/project", &json!({}))["revision"];
        let status = studio.ask("POST /api/save", &json!({ "edits": [edit], "revision": revision })).0;
        (status, project.text("vfxbake.json"))
    };
    let with_list = |list| text.replace("1, /* two */ 2, 3 /* three */", list);
    for (edit, expected) in [
        (json!({ "path": ["a"], "rename": "z\"" }), text.replace("\"a\"", r#""z\"""#)),
        (json!({ "path": ["a"] }), format!("{OPEN}{B},\n  \"c\": 3 // last\n}}")),
        (json!({ "path": ["b"] }), format!("{OPEN}{A}, // one\n  \"c\": 3 // last\n}}")),
        (json!({ "path": ["c"] }), format!("{OPEN}{A}, // one\n{B}\n}}")),
        (json!({ "path": ["a"], "move": 2 }), format!("{OPEN}{B},\n  \"c\": 3, // last\n{A} // one\n}}")),
        (json!({ "path": ["c"], "move": 0 }), format!("{OPEN}  \"c\": 3, // last\n{A}, // one\n{B}\n}}")),
        (json!({ "path": ["b", 2], "move": 0 }), with_list("3 /* three */, 1, /* two */ 2")),
        (json!({ "path": ["b", 1] }), with_list("1, 3 /* three */")),
        (json!({ "path": ["b", 2] }), with_list("1, /* two */ 2")),
    ] {
        for line_end in ["\n", "\r\n"] {
            let [before, after] = [&text, &expected].map(|text| text.replace('\n', line_end));
            assert_eq!(saved(&before, &edit), (200, after), "{edit}");
        }
    }
    let shared_line = saved("{ \"a\": 1, // one\n\"b\": 2 }", &json!({ "path": ["a"], "move": 1 }));
    assert_eq!(shared_line.1, "{ \"b\": 2,\n\"a\": 1 // one\n }");
    for edit in [
        json!({ "path": ["a"], "rename": "c" }),
        json!({ "path": ["z"], "rename": "y" }),
        json!({ "path": ["b", 0], "rename": "y" }),
        json!({ "path": ["b", 0], "move": 3 }),
        json!({ "path": ["a"], "move": 1, "value": 2 }),
    ] {
        assert_eq!(saved(&text, &edit), (400, text.clone()), "{edit}");
    }
}

#[test]
fn an_edit_cannot_name_a_file_outside_the_project() {
    let project = Project::new();
    let recipe = json!({ "name": "a", "clips": { "shared": { "images": "../shared" } } });
    project.write("game/vfxbake.json", recipe.to_string()).image("shared/1.png", solid(4, 4, RED));
    let studio = project.image("secret.png", solid(4, 4, RED)).studio(&["game"]);
    let status = |key: &str, value: &Value| {
        studio.ask("POST /api/project", &json!({ "edits": [{ "path": [key], "value": value }] })).0
    };
    let places = |path: &Value| {
        let clips = [
            json!({ "images": path }),
            json!({ "sheet": path }),
            json!({ "effect": path }),
            json!({ "effect": "flame", "inputs": [path] }),
            json!({ "effect": "flame", "inputs": [{ "image": path }] }),
            json!({ "effect": "flame", "filters": [{ "effect": path }] }),
            json!({ "effect": "flame", "variants": { "v": { "inputs": [path] } } }),
            json!({ "layers": [{ "images": path }] }),
        ];
        let actors = [
            json!({ "model": path }),
            json!({ "animations": [path] }),
            json!({ "attach": [{ "model": path }] }),
            json!({ "actions": { "idle": { "images": path } } }),
        ];
        let others =
            [("sprites", json!([{ "from": path }])), ("overrides", json!([path])), ("out", path.clone())];
        (clips.into_iter().map(|clip| ("clips", json!({ "new": clip }))))
            .chain(actors.into_iter().map(|actor| ("actors", json!({ "new": actor }))))
            .chain(others)
    };
    let outside = ["../secret.png", "..\\secret.png", "pack:a/../../secret.png"].map(Value::from);
    for (key, value) in outside.iter().chain([&json!(project.path("secret.png"))]).flat_map(places) {
        assert_eq!(status(key, &value), 403, "{key} {value}");
    }
    for (key, value) in [json!("art/a.png"), json!("pack:a/b.png")].iter().flat_map(places) {
        assert_eq!(status(key, &value), 200, "{key} {value}");
    }
    assert_eq!(status("clips", &json!({ "copy": { "images": "../shared", "tag": "/run" } })), 200);
    assert_eq!(status("out", &json!("../shared")), 403);
    assert_eq!(status("packs", &json!({ "a": { "url": "a.zip", "sha256": "0".repeat(64) } })), 403);

    let edits = json!([{ "path": ["clips", "peek"], "value": { "images": "../secret.png" } }]);
    let revision = &studio.json("POST /api/project", &json!({}))["revision"];
    let body = json!({ "edits": edits, "revision": revision, "clip": "peek", "first": 0, "count": 1 });
    for route in ["frames", "clip", "save", "atlas"] {
        assert_eq!(studio.ask(&format!("POST /api/{route}"), &body).0, 403, "{route}");
    }
}

#[test]
fn a_clip_is_described_by_values_that_its_entry_could_have() {
    let project = Project::new();
    let clip =
        json!({ "effect": "fireball", "frame": [64, 32], "pivot": [0.25, 1], "simulation": { "grid": 24 } });
    project.recipe(json!({ "scale": 0.5, "clips": { "c": clip } }));
    let edits = json!([{ "path": ["clips", "c", "filters"], "value": [{ "effect": "outline" }] }]);
    let clip = project.studio(&[]).json("POST /api/clip", &json!({ "clip": "c", "edits": edits }));
    assert_eq!(clip["written"], json!({ "frame": [64, 32], "pivot": [0.25, 1.0], "pixelsPerUnit": null }));
    assert_eq!(
        [&clip["layers"][0]["simulation"]["grid"], &clip["filters"][0]["simulation"]],
        [&json!(24), &json!(null)]
    );
}
