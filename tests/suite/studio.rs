//! The studio's server. Its page is tested in a browser, by `tests/browser`.

use serde_json::json;

use crate::project::{Project, RED, solid};
use crate::studio_client::Studio;

const RECIPE: &str = r#"{
  // The name is the game's.
  "name":   "a", "formats": ["png"], "frame": [32, 32], "atlas": { "trim": true },
  "clips": {
    "fire": { "effect": "flame", "fps": 12 /* slow */ },
  },
}
"#;

fn started() -> (Project, Studio) {
    let project = Project::new();
    project.write("game/vfxbake.json", RECIPE).image("secret.png", solid(4, 4, RED));
    let studio = Studio::start(&mut project.command(&["studio", "game", "--backend", "cpu"]));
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
        ("GET /api/bake", host.clone(), 404),
        ("GET /../Cargo.toml", host.clone(), 404),
        ("GET /vfxbake.json", host.clone(), 404),
    ] {
        assert_eq!(studio.send(request, &headers, "{}").0, status, "{request} {headers}");
    }
}

#[test]
fn an_edit_cannot_name_a_file_outside_the_project() {
    let (project, studio) = started();
    for path in [json!("../secret.png"), json!("..\\secret.png"), json!(project.path("secret.png"))] {
        let edits = json!([{ "path": ["clips", "peek"], "value": { "images": path } }]);
        let wanted = json!({ "edits": edits, "clip": "peek", "first": 0, "count": 1 });
        assert_eq!(studio.ask("POST /api/frames", &wanted).0, 403, "{path}");
    }
}

#[test]
fn saving_changes_one_value_and_never_a_newer_file() {
    let (project, studio) = started();
    let revision = &studio.json("POST /api/project", &json!({}))["revision"];
    let save = |fps| {
        let edits = json!([{ "path": ["clips", "fire", "fps"], "value": fps }]);
        studio.ask("POST /api/save", &json!({ "edits": edits, "revision": revision })).0
    };
    assert_eq!([save(24), save(30)], [200, 409]);
    assert_eq!(project.text("game/vfxbake.json"), RECIPE.replace("12", "24"));
}

#[test]
fn a_preview_has_the_bytes_that_are_baked() {
    let (project, studio) = started();
    let (_, reply) = studio.ask("POST /api/frames", &json!({ "clip": "fire", "first": 3, "count": 1 }));
    let planes = &reply[4 + u32::from_le_bytes(reply[..4].try_into().unwrap()) as usize..];
    let atlas = crate::project::Atlas::read(&project, project.run(&["bake", "game", "--backend", "cpu"]));
    let [left, top] = [0, 1].map(|axis| atlas.entries("fire")[3]["offset"][axis].as_u64().unwrap() as u32);
    for (plane, map) in planes.chunks(4 * 32 * 32).zip(["albedo", "normal", "emissive"]) {
        let (preview, baked) =
            (image::RgbaImage::from_raw(32, 32, plane.to_vec()).unwrap(), &atlas.frames("fire", map)[3]);
        assert!(
            baked.enumerate_pixels().all(|(x, y, pixel)| preview.get_pixel(x + left, y + top) == pixel),
            "{map}"
        );
    }
    assert_eq!(planes.len(), 3 * 4 * 32 * 32);
}
