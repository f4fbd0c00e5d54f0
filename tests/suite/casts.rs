//! Actors that share animations and settings, and what a game is told of their frames.

use serde_json::{Value, json};

use crate::data;
use crate::gltf::{Gltf, colored};
use crate::project::{Atlas, Project};

/// Hips 1 above the origin, a shoulder 0.5 above and beside them, and a hand at the end of a level arm.
#[derive(Clone, Copy)]
pub(crate) struct Rig {
    pub(crate) size: f32,
    pub(crate) arm: f32,
    pub(crate) prefix: &'static str,
    /// Whether the arm's own axes are a quarter turn about y from the model's. It looks the same.
    pub(crate) is_twisted: bool,
}

impl Default for Rig {
    fn default() -> Rig {
        Rig { size: 1.0, arm: 0.75, prefix: "", is_twisted: false }
    }
}

impl Rig {
    pub(crate) fn build(self) -> Gltf {
        let (mut model, Rig { size, arm, prefix, is_twisted }) = (Gltf::new(), self);
        model.card(&format!("{prefix}Hips"), [-0.5, -1.0, 0.5, 1.0].map(|side| side * size), 0.0, json!({}));
        model.card(
            &format!("{prefix}LeftArm"),
            [0.0, -0.125, arm, 0.125],
            0.0,
            colored([1.0, 0.0, 0.0, 1.0]),
        );
        let hand = if is_twisted { [0.0, 0.0, arm] } else { [arm, 0.0, 0.0] };
        model.push("nodes", json!({ "name": format!("{prefix}LeftHand"), "translation": hand }));
        let nodes = &mut model.0["nodes"];
        (nodes[0]["translation"], nodes[0]["children"]) = (json!([0, size, 0]), json!([1]));
        (nodes[1]["translation"], nodes[1]["children"]) = (json!([size / 2.0, size / 2.0, 0]), json!([2]));
        nodes[1]["rotation"] = json!([0, u8::from(is_twisted), 0, 1]);
        model.0["skins"] = json!([{ "joints": [0, 1, 2] }]);
        model
    }

    /// In one second, the hips step 1 to the right and the arm rises until it points up.
    pub(crate) fn waving(self) -> Gltf {
        let (mut model, half) = (self.build(), std::f32::consts::FRAC_1_SQRT_2);
        let times = model.floats(&[[0.0], [1.0]]);
        let steps = model.floats(&[[0.0, self.size, 0.0], [1.0, self.size, 0.0]]);
        let turns = model.floats(&[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, half, half]]);
        let samplers = [steps, turns].map(|output| json!({ "input": times, "output": output }));
        let channels = [(0, "translation"), (1, "rotation")]
            .map(|(node, path)| json!({ "sampler": node, "target": { "node": node, "path": path } }));
        model.push("animations", json!({ "name": "Wave", "samplers": samplers, "channels": channels }));
        model
    }
}

pub(crate) fn without_meshes(mut model: Gltf) -> Gltf {
    for node in model.0["nodes"].as_array_mut().unwrap() {
        node.as_object_mut().unwrap().retain(|key, _| key != "mesh" && key != "skin");
    }
    model.0.as_object_mut().unwrap().remove("meshes");
    model
}

/// Seen level, with 8 pixels to a unit. `moves.gltf` has the usual rig's wave.
fn recipe(own: Value) -> Value {
    let mut actor = json!({
        "model": "m.gltf", "directions": 4, "elevation": 0, "pixelsPerUnit": 8, "frame": [96, 64], "frames": 3,
        "animations": "moves.gltf", "actions": { "wave": {} },
    });
    actor.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
    actor.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    json!({ "actors": { "m": actor } })
}

fn project(body: Gltf) -> Project {
    let project = Project::new();
    project.write("m.gltf", body.text()).write("moves.gltf", without_meshes(Rig::default().waving()).text());
    project
}

#[track_caller]
fn assert_bone(frame: &Value, name: &str, expected: [f64; 3]) {
    let place = &frame["bones"][name];
    assert!((0..3).all(|axis| (place[axis].as_f64().unwrap() - expected[axis]).abs() < 0.011), "{place}");
}

#[test]
fn an_animation_in_its_own_file_gives_the_same_pixels() {
    let whole = project(Rig::default().waving()).bake(recipe(json!({ "animations": null })));
    let frames = whole.frames("m_wave_s", "albedo");
    assert_ne!(frames[0], frames[1]);
    for prefix in ["", "mixamorig:", "Armature|mixamorig7_"] {
        let split = project(Rig { prefix, ..Rig::default() }.build()).bake(recipe(json!({})));
        assert_eq!(split.manifest["files"], whole.manifest["files"], "{prefix}");
    }
}

#[test]
fn a_body_keeps_its_own_limbs_and_its_steps_suit_its_height() {
    for is_twisted in [false, true] {
        let giant = Rig { size: 2.0, arm: 1.0, is_twisted, ..Rig::default() };
        let atlas = project(giant.build()).bake(recipe(json!({ "bones": ["LeftHand"] })));
        let frames = atlas.entries("m_wave_s");
        // The shoulder is at (1, 3), and steps 2 to the right.
        assert_bone(&frames[0], "LeftHand", [16.0, -24.0, 0.0]);
        assert_bone(&frames[2], "LeftHand", [24.0, -32.0, 0.0]);
    }
}

#[test]
fn a_lone_animation_goes_by_its_files_name_too() {
    let project = project(Rig::default().build());
    project.write("moves/Big Hello.gltf", project.text("moves.gltf").replace("Wave", "mixamo.com"));
    let own = json!({ "animations": ["moves"], "actions": { "wave": { "animation": "Big Hello" } } });
    assert_eq!(
        project.bake(recipe(own)).manifest["files"],
        project.bake(recipe(json!({}))).manifest["files"]
    );
}

#[test]
fn a_file_that_mostly_moves_other_bones_gets_a_warning() {
    let (project, mut moves) = (project(Rig::default().build()), without_meshes(Rig::default().waving()));
    let wag = json!({ "sampler": 1, "target": { "node": 2, "path": "rotation" } });
    moves.0["animations"][0]["channels"].as_array_mut().unwrap().push(wag);
    project.write("moves.gltf", moves.text().replace("LeftArm", "Fin").replace("LeftHand", "Tail"));
    let run = project.try_bake(recipe(json!({ "directions": 1 }))).succeeded();
    assert!(run.codes() == ["unmatched-bones"] && run.mentions("lacks 2 of the 3 bones"), "{:#}", run.json);
}

#[test]
fn a_file_that_cannot_move_the_body_is_refused() {
    let project = project(Rig::default().build());
    project.write("fish.gltf", project.text("moves.gltf").replace("Hips", "Tail").replace("LeftArm", "Fin"));
    for (file, code, words) in [
        ("fish.gltf", "unknown-name", "`Tail`"),
        ("m.gltf", "bad-model", "no animation"),
        ("gone.glb", "missing-file", "gone"),
    ] {
        let run = project.try_bake(recipe(json!({ "animations": ["moves.gltf", file] })));
        assert!(run.codes() == [code] && run.mentions(words), "{:#}", run.json);
    }
}

#[test]
fn bones_are_in_pixels_from_the_pivot_in_every_direction() {
    let bones = json!(["LeftHand", { "name": "tip", "bone": "LeftHand", "offset": [1, 0, 0] }]);
    let mut recipe = recipe(json!({ "bones": bones, "elevation": 30, "filters": [{ "effect": "outline" }] }));
    recipe["atlas"]["trim"] = true.into();
    let (project, cosine) = (project(Rig::default().build()), 0.75f64.sqrt());
    let atlas = project.bake(recipe.clone());
    // The hand goes from (1.25, 1.5) to (1.5, 2.25), and the tip is 1 further along the arm.
    assert_bone(&atlas.entries("m_wave_s")[0], "LeftHand", [10.0, -12.0 * cosine, 6.0]);
    assert_bone(&atlas.entries("m_wave_s")[2], "tip", [12.0, -26.0 * cosine, 13.0]);
    // Facing left, it has that hand toward the viewer.
    assert_bone(&atlas.entries("m_wave_w")[0], "LeftHand", [0.0, 5.0 - 12.0 * cosine, 6.0 + 10.0 * cosine]);
    recipe["scale"] = 0.5.into();
    assert_bone(&project.bake(recipe).entries("m_wave_n")[0], "LeftHand", [-5.0, -6.0 * cosine, 3.0]);
}

#[test]
fn events_are_on_their_frames_even_when_the_pixels_are_cached() {
    let project = project(Rig::default().build());
    let with = |events| recipe(json!({ "actions": { "wave": { "events": events } } }));
    let events = |atlas: &Atlas| {
        Value::from_iter(atlas.entries("m_wave_e").iter().map(|frame| frame["events"].clone()))
    };
    assert_eq!(
        events(&project.bake(with(json!({ "step": [0, 2], "hit": 2 })))),
        json!([["step"], null, ["step", "hit"]])
    );
    let again = project.bake(with(json!({ "hit": 1 })));
    assert_eq!((events(&again), again.run.made()), (json!([null, ["hit"], null]), vec![]));
    assert_eq!(project.try_bake(with(json!({ "hit": 3 }))).codes(), ["out-of-range"]);
}

#[test]
fn an_actor_takes_what_it_lacks_from_the_one_that_it_is_like() {
    let project = project(Rig::default().build());
    let base =
        recipe(json!({ "model": null, "actions": { "wave": { "frames": 2, "loop": true } } }))["actors"]["m"]
            .take();
    let actions = json!({ "wave": { "frames": 4 }, "rest": { "animation": false } });
    let mut actors = json!({
        "_base": base,
        "a": { "like": "_base", "model": "m.gltf" },
        "b": { "like": "a", "directions": 1, "actions": actions },
    });
    let atlas = project.bake(json!({ "actors": actors }));
    let names = Vec::from_iter(atlas.manifest["clips"].as_object().unwrap().keys());
    assert_eq!(names, ["a_wave_s", "a_wave_w", "a_wave_n", "a_wave_e", "b_wave_s", "b_rest_s"]);
    assert_eq!(["a_wave_s", "b_wave_s"].map(|clip| atlas.entries(clip).len()), [2, 4]);
    assert_eq!(
        (&atlas.manifest["clips"]["b_wave_s"]["loop"], atlas.run.mentions("`_base`")),
        (&json!(true), false)
    );
    for (like, words) in [("b", "like itself"), ("_bass", "_base")] {
        actors["a"]["like"] = like.into();
        let run = project.try_bake(json!({ "actors": actors }));
        assert!(run.status == 1 && run.mentions(words), "{:#}", run.json);
    }
}

#[test]
#[ignore = "needs the reference data"]
fn a_skinned_body_rises_by_another_files_keys() {
    let folder = data::folder().join("data/field/gltf-separate-animation");
    let mut recipe: Value =
        serde_json::from_slice(&std::fs::read(folder.join("vfxbake.json")).unwrap()).unwrap();
    let actor = &mut recipe["actors"]["m"];
    (actor["model"], actor["animations"]) =
        (json!(folder.join("m.gltf")), json!([folder.join("moves.gltf")]));
    let atlas = Project::new().bake(recipe);
    let top = |frame: &image::RgbaImage| frame.enumerate_pixels().find(|(.., pixel)| pixel[3] > 0).unwrap().1;
    let tops = Vec::from_iter(atlas.frames("m_jump_s", "albedo").iter().map(top));
    assert_eq!(Vec::from_iter(tops.iter().map(|top| tops[0] - top)), [0, 4, 8, 12, 16]);
}
