//! Nine-slice borders, and the exports that name frames by their paths.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::project::{BLACK, CLEAR, GREEN, Project, RED, picture, solid, square};

/// A 10x8 picture. `marks` are the black pixels of its border.
fn nine_patch(marks: &[(u32, u32)]) -> RgbaImage {
    let is_inside = |x, y| (1..11).contains(&x) && (1..9).contains(&y);
    picture(12, 10, |x, y| {
        if is_inside(x, y) {
            GREEN
        } else if marks.contains(&(x, y)) {
            BLACK
        } else {
            CLEAR
        }
    })
}

#[test]
fn a_nine_patch_gives_its_borders_and_loses_its_marks() {
    let project = Project::new();
    project.image(
        "art/panel.9.png",
        nine_patch(&[(3, 0), (4, 0), (0, 2), (0, 3), (0, 4), (0, 5), (2, 9), (9, 9)]),
    );
    project.image("art/bar.9.png", nine_patch(&[(2, 0), (7, 0)]));
    let recipe = json!({ "exports": ["texturepacker", "libgdx"], "sprites": [{ "from": "art", "slice": [1, 1, 1, 1] }] });
    let atlas = project.bake(recipe.clone());
    let [panel, bar] = ["panel", "bar"].map(|name| {
        json!([atlas.manifest["clips"][name]["slice"], atlas.manifest["clips"][name]["slicePadding"]])
    });
    assert_eq!([panel, bar], [json!([[2, 1, 6, 3], [1, 1, 1, 3]]), json!([[1, 0, 3, 0], null])]);
    assert_eq!(atlas.first("panel", "albedo"), solid(10, 8, GREEN));
    assert!(atlas.run.note("merged-stretches").unwrap().contains("bar.9.png"));
    assert!(project.text("out/a.atlas").contains("  split: 2, 6, 1, 3\n  pad: 1, 1, 1, 3\n"));
    let sheet = project.json("out/a.sheet.json");
    assert_eq!(sheet["frames"]["panel.png"]["scale9Borders"], json!({ "x": 2, "y": 1, "w": 2, "h": 4 }));

    let run = project.image("art/plain.9.png", solid(5, 5, GREEN)).try_bake(recipe);
    assert!(run.codes() == ["bad-image"] && run.mentions("plain.9.png") && run.mentions("(1, 0)"));
}

#[test]
fn a_slice_follows_the_scale_and_keeps_its_frame_whole() {
    let project = Project::new();
    project.image("p.png", square(RED, CLEAR));
    let recipe = |scale: f64, slice: Value| json!({ "scale": scale, "atlas": { "trim": true }, "clips": { "p": { "images": "p.png", "slice": slice } } });
    assert_eq!(project.bake(recipe(1.0, json!(false))).entries("p")[0]["w"], 8);
    for (scale, side, scaled) in [(1.0, 16, [6, 2, 8, 5]), (0.5, 8, [3, 1, 4, 3]), (0.125, 2, [1, 0, 0, 1])] {
        let atlas = project.bake(recipe(scale, json!([6, 2, 8, 5])));
        assert_eq!(
            [&atlas.entries("p")[0]["w"], &atlas.manifest["clips"]["p"]["slice"]],
            [&json!(side), &json!(scaled)]
        );
        assert_eq!(atlas.run.made().is_empty(), scale == 1.0);
    }
    assert!(project.try_bake(recipe(1.0, json!([8, 0, 8, 0]))).mentions("leaves no middle in a 16x16 frame"));
}

#[test]
fn a_name_stays_one_name_in_each_text_format() {
    let project = Project::new();
    project.image(
        "p.png",
        picture(8, 8, |x, y| if (1..3).contains(&x) && (2..5).contains(&y) { RED } else { CLEAR }),
    );
    let atlas = project.bake(json!({
        "maps": ["albedo"], "exports": ["libgdx", "spine", "starling"], "atlas": { "trim": true, "padding": 0 },
        "clips": { " a: \"<b>\"\n": { "images": "p.png", "pivot": [0.25, 1] } },
    }));
    let page = "\na.png\nsize: 4, 4\nformat: RGBA8888\nfilter: Linear, Linear\nrepeat: none\n";
    let (name, fields) = (
        "\\u{20}a\\u{3a} \"<b>\"\\u{a}",
        "  rotate: false\n  xy: 0, 0\n  size: 2, 3\n  orig: 8, 8\n  offset: 1, 3",
    );
    assert_eq!(project.text("out/a.atlas"), format!("{page}{name}\n{fields}\n  index: 0\n"));
    assert_eq!(project.text("out/a.spine.atlas"), format!("{page}{name}_000\n{fields}\n  index: -1\n"));
    let element = r#"<SubTexture name=" a: &quot;&lt;b&gt;&quot;&#10;_000" x="0" y="0" width="2" height="3" frameX="-1" frameY="-2" frameWidth="8" frameHeight="8" pivotX="2" pivotY="8"/>"#;
    assert!(project.text("out/a.xml").contains(element));
    assert!(atlas.run.note("respelt-name").unwrap().contains("libgdx"));
}
