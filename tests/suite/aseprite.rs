//! Aseprite files as a source.

use serde_json::{Value, json};

use crate::aseprite_file::{Layer, cel, file, hero, layer};
use crate::imports::{import, pixels, timing};
use crate::project::{BLUE, CLEAR, GREEN, Project, RED};

const YELLOW: [u8; 4] = [255, 255, 0, 255];

#[test]
fn frames_durations_tags_and_pivots_are_kept() {
    let project = Project::new();
    let all = import(project.write("a.aseprite", hero()), json!({ "images": "a.aseprite" }));
    let frame = |spark: usize| {
        Vec::from_iter((0..4).map(|x| {
            if x == spark {
                YELLOW
            } else if x == 0 {
                RED
            } else {
                CLEAR
            }
        }))
    };
    assert_eq!(pixels(&all, "albedo"), [0, 1, 2, 3].map(frame));
    assert_eq!(timing(&all), json!([true, 5, 0.8, [0.1, 0.25, 0.05, 0.4]]));
    let pivots = Value::from_iter(all.entries("c").iter().map(|frame| frame["pivot"].clone()));
    assert_eq!(pivots, json!([[0.25, 1], [0.25, 1], [0.5, 1], [0.5, 1]]));
    assert_eq!(
        import(&project, json!({ "images": "a.aseprite", "pivot": [0, 0] })).entries("c")[3]["pivot"],
        json!([0, 0])
    );

    for (tag, frames, seconds) in [
        ("idle", &[0, 1][..], 0.35),
        ("hit", &[2, 3], 0.45),
        ("back", &[3, 2, 1], 0.7),
        ("sway", &[0, 1, 2, 3, 2, 1], 1.1),
    ] {
        let atlas = import(&project, json!({ "images": "a.aseprite", "tag": tag }));
        assert_eq!(
            (pixels(&atlas, "albedo"), &timing(&atlas)[2]),
            (Vec::from_iter(frames.iter().copied().map(frame)), &json!(seconds))
        );
    }
}

#[test]
fn layers_are_drawn_as_aseprite_shows_them_unless_the_clip_chooses() {
    let plain = |name, depth| layer(Layer { name, depth, ..Layer::default() });
    let chunks = vec![
        plain("raised", 0),
        plain("base", 0),
        layer(Layer { name: "drafts", is_group: true, is_hidden: true, ..Layer::default() }),
        plain("draft", 1),
        plain("faint", 0),
        layer(Layer { name: "shade", blend: 1, ..Layer::default() }),
        cel(0, 0, RED, 255, 1),
        cel(1, 0, YELLOW, 255, 0),
        cel(3, 1, GREEN, 255, 0),
        cel(4, 2, BLUE, 128, 0),
        cel(5, 0, [128, 128, 128, 255], 255, 0),
    ];
    let project = Project::new();
    project.write("a.ase", file(&[(100, chunks)]));
    let drawn = |key: &str, names: Value| {
        pixels(&import(&project, json!({ "images": "a.ase", key: names })), "albedo").remove(0)
    };
    assert_eq!(drawn("_", json!(0)), [[128, 0, 0, 255], CLEAR, [0, 0, 255, 128], CLEAR]);
    assert_eq!(drawn("hideLayers", json!(["raised", "shade", "faint"])), [YELLOW, CLEAR, CLEAR, CLEAR]);
    assert_eq!(drawn("showLayers", json!("drafts")), [CLEAR, GREEN, CLEAR, CLEAR]);
    let run = project.try_bake(json!({ "clips": { "c": { "images": "a.ase", "hideLayers": "shad" } } }));
    assert!(run.codes() == ["unknown-name"] && run.mentions("did you mean `shade`"));
}

#[test]
fn one_file_for_each_direction_holds_an_actors_actions() {
    let project = Project::new();
    for direction in ["s", "w", "n"] {
        project.write(&format!("hero/{direction}.aseprite"), hero());
    }
    let action = json!({ "images": "hero", "tag": "idle", "mirror": true });
    let atlas =
        project.bake(json!({ "actors": { "a": { "directions": 4, "actions": { "idle": action } } } }));
    let east = &atlas.entries("a_idle_e")[1];
    assert_eq!(
        (atlas.frames("a_idle_e", "albedo")[1][(2, 0)].0, &east["pivot"]),
        (YELLOW, &json!([0.75, 1]))
    );
}
