//! `diff`

use serde_json::{Value, json};

use crate::project::{BLUE, CLEAR, Project, RED, picture};

/// A patch in a clear frame.
fn patch(side: u32, color: [u8; 4]) -> image::RgbaImage {
    picture(
        16,
        16,
        |x, y| if (4..4 + side).contains(&x) && (4..4 + side).contains(&y) { color } else { CLEAR },
    )
}

fn compared(old: Value, new: Value) -> (Project, Value) {
    let project = Project::new();
    project.image("red.png", patch(4, RED)).image("blue.png", patch(4, BLUE)).image("big.png", patch(9, RED));
    for (out, mut recipe) in [("old", old), ("new", new)] {
        (recipe["out"], recipe["maps"]) = (json!(out), json!(["albedo"]));
        project.bake(recipe);
    }
    let report = project.run(&["diff", "old", "new", "--sheet", "sheet.png"]).succeeded().json;
    (project, report)
}

#[test]
fn moving_trimming_and_padding_are_no_change() {
    let [red, big] = ["red.png", "big.png"].map(|file| json!({ "images": file }));
    let (_, report) = compared(
        json!({ "clips": { "red": red, "big": big } }),
        json!({ "clips": { "big": big, "red": red }, "atlas": { "trim": true, "padding": 5 }, "formats": ["webp"] }),
    );
    assert_eq!((&report["same"], &report["clips"]["red"]["status"]), (&json!(true), &json!("unchanged")));
}

#[test]
fn it_names_what_was_added_removed_and_changed() {
    let [red, blue] = ["red.png", "blue.png"].map(|file| json!({ "images": file }));
    let (project, report) = compared(
        json!({ "clips": { "gone": red, "tinted": red, "slower": red } }),
        json!({ "clips": { "tinted": blue, "slower": { "images": "red.png", "fps": 8 }, "fresh": red } }),
    );
    let clips = &report["clips"];
    assert_eq!([&clips["gone"]["status"], &clips["fresh"]["status"]], ["removed", "added"]);
    assert_eq!(["gone", "fresh"].map(|name| &clips[name]["frames"]), [&json!([1, 0]), &json!([0, 1])]);
    assert_eq!(
        [&clips["slower"]["what"], &clips["tinted"]["what"]],
        [&json!(["timing"]), &json!(["albedo"])]
    );
    assert_eq!([&clips["tinted"]["pixels"], &clips["tinted"]["largestDifference"]], [16, 255]);
    assert!(project.open("sheet.png").pixels().any(|pixel| pixel[2] > 200 && pixel[0] < 30));
    assert_eq!(project.run(&["diff", "old", "."]).codes(), ["missing-file"]);
}
