//! The grid layout: a page for each clip, with its frames in order.

use image::imageops;
use serde_json::{Value, json};

use crate::project::{Atlas, BLUE, CLEAR, GREEN, Project, RED, effect, picture, solid, square};

fn grid(clips: Value) -> Value {
    json!({ "atlas": { "layout": "grid" }, "clips": clips })
}

fn corners(atlas: &Atlas, clip: &str) -> Vec<[u64; 2]> {
    atlas.entries(clip).iter().map(|frame| ["x", "y"].map(|key| frame[key].as_u64().unwrap())).collect()
}

#[test]
fn equal_frames_keep_a_cell_each() {
    let (project, mut sheet) = (Project::new(), solid(32, 32, CLEAR));
    for (number, color) in (0..).zip([RED, GREEN, GREEN, BLUE]) {
        imageops::replace(&mut sheet, &square(color, CLEAR), number % 2 * 16, number / 2 * 16);
    }
    let mut recipe = grid(json!({ "c": { "sheet": "sheet.png", "grid": [2, 2] } }));
    (recipe["atlas"]["size"], recipe["atlas"]["padding"], recipe["atlas"]["dilate"]) =
        (json!(32), json!(0), json!(0));
    let atlas = project.image("sheet.png", sheet.clone()).bake(recipe);
    assert_eq!(corners(&atlas, "c"), [[0, 0], [16, 0], [0, 16], [16, 16]]);
    assert_eq!(project.open("out/a_c.png"), sheet);
    assert!(atlas.run.problems().is_empty() && atlas.run.note("grid-not-full").is_none());
}

#[test]
fn each_clip_has_a_page_that_is_exactly_its_grid() {
    let project = Project::new();
    project.write("e.wgsl", effect("s.alpha = 1.0; s.color = vec3f(px.t, px.uv);"));
    let mut recipe = grid(json!({
        "wide": { "effect": "e.wgsl", "frame": [10, 7], "frames": 6, "columns": 6 },
        "short": { "effect": "e.wgsl", "frame": [9, 9], "frames": 7 },
    }));
    (recipe["formats"], recipe["gate"]) = (json!(["png", "astc"]), json!({ "edge": false }));
    let atlas = project.bake(recipe);
    assert_eq!(atlas.manifest["pageSizes"], json!([[60, 7], [27, 27]]));
    assert_eq!([&atlas.manifest["textureWidth"], &atlas.manifest["textureHeight"]], [60, 7]);
    assert_eq!(
        ["wide", "short"].map(|clip| &atlas.manifest["clips"][clip]["grid"]),
        [&json!([6, 1]), &json!([3, 3])]
    );
    assert_eq!(corners(&atlas, "short")[3..], [[0, 9], [9, 9], [18, 9], [0, 18]]);
    assert_eq!(project.open("out/a_wide_normal.png").dimensions(), (60, 7));
    assert_eq!(project.bytes("out/a_short.astc").len(), 16 + 7 * 7 * 16);
    assert_eq!(project.open("out/a_short.png")[(26, 26)].0, CLEAR);
    let note = atlas.run.note("grid-not-full").unwrap();
    assert!(note.contains("`short` has 2 empty cells") && note.contains("`frames` to 9"), "{note}");
    project.run(&["bake", "--backend", "cpu", "--strict"]).succeeded();

    let packed =
        project.bake(json!({ "clips": { "short": { "effect": "e.wgsl", "frame": [9, 9], "frames": 7 } } }));
    assert!(
        packed.run.made().is_empty() && packed.frames("short", "albedo") == atlas.frames("short", "albedo")
    );
    assert!(!project.path("out/a_wide.png").exists());
}

#[test]
fn art_of_uneven_sizes_shares_one_cell_about_its_pivot() {
    let project = Project::new();
    project.image("art/0.png", solid(4, 4, RED)).image("art/1.png", solid(8, 6, BLUE));
    let atlas = project.bake(grid(json!({ "c": { "images": "art", "pivot": [0.5, 0.5] } })));
    let alpha = |frame: &image::RgbaImage| Vec::from_iter(frame.pixels().map(|pixel| pixel[3]));
    let small = picture(8, 6, |x, y| if (2..6).contains(&x) && (1..5).contains(&y) { RED } else { CLEAR });
    assert_eq!(alpha(&atlas.first("c", "albedo")), alpha(&small));
    assert_eq!(project.open("out/a_c.png").dimensions(), (16, 6));
}

#[test]
fn a_grid_refuses_what_it_cannot_write() {
    let project = Project::new();
    let flame = json!({ "effect": "flame", "frames": 1 });
    for (clips, code, words) in [
        (json!({ "x": flame, "X_normal": flame }), "bad-name", "would both be written"),
        (json!({ "../x": flame }), "bad-name", "cannot start a file name"),
        (json!({ "x": { "effect": "flame", "frames": 65, "columns": 65 } }), "frame-too-large", "8320x128"),
    ] {
        let run = project.try_bake(grid(clips));
        assert!(run.codes() == [code] && run.mentions(words), "{:#}", run.json);
    }
    let trimmed = json!({ "atlas": { "layout": "grid", "trim": true }, "clips": { "x": flame } });
    assert!(project.bake(trimmed).run.note("unused-key").unwrap().contains("`trim`"));
}

#[test]
#[ignore = "takes a minute"]
fn the_flipbook_template_passes_a_strict_bake() {
    let project = Project::new();
    project.run(&["init", "--template", "flipbook"]).succeeded();
    let run = project.run(&["bake", "--backend", "cpu", "--strict"]).succeeded();
    assert_eq!(run.json["problems"], json!([]));
    assert_eq!(project.open("out/flipbook_fireball_negative.png").dimensions(), (1024, 1024));
}
