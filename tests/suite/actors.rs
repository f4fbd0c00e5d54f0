//! Actors: their clips, scale, timing, attachments, overrides and body checks.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::data;
use crate::gltf::{Gltf, colored};
use crate::project::{Atlas, BLUE, CLEAR, Project, RED, picture};

/// A white body, 2 tall, with a red hand out to its own left. `Stride` takes it 1 to that side.
fn figure() -> Gltf {
    let mut model = Gltf::new();
    let body = model.card("body", [-0.5, 0.0, 0.5, 2.0], 0.0, json!({ "doubleSided": true }));
    model.card("torso", [-0.5, 0.5, 0.5, 1.5], 0.01, json!({}));
    let hand = model.card("hand.l", [0.0, 0.0, 0.5, 0.5], 0.0, colored([1.0, 0.0, 0.0, 1.0]));
    (model.0["nodes"][body]["children"], model.0["nodes"][hand]["translation"]) =
        (json!([1, hand]), json!([0.5, 1, 0]));
    model.slide("Stride", body, [1.0, 0.0, 0.0]);
    model
}

fn project() -> Project {
    let project = Project::new();
    project.write("m.gltf", figure().text());
    project
}

/// Seen level, from the front alone, with 8 pixels to a unit and the origin at (24, 40), unless `own` differs.
fn recipe(own: Value) -> Value {
    let mut actor = json!({
        "model": "m.gltf", "directions": 1, "elevation": 0, "pixelsPerUnit": 8, "frame": [48, 50], "pivot": [0.5, 0.8],
        "actions": { "idle": { "animation": false } },
    });
    actor.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
    actor.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    json!({ "actors": { "m": actor } })
}

/// Left, top, right and bottom of what `shows`.
fn bounds(frame: &RgbaImage, shows: impl Fn([u8; 4]) -> bool) -> [u32; 4] {
    let points = frame.enumerate_pixels().filter(|(.., pixel)| shows(pixel.0));
    points.fold([u32::MAX, u32::MAX, 0, 0], |[l, t, r, b], (x, y, _)| {
        [l.min(x), t.min(y), r.max(x + 1), b.max(y + 1)]
    })
}

fn outline(frame: &RgbaImage) -> [u32; 4] {
    bounds(frame, |pixel| pixel[3] > 0)
}

#[test]
fn each_direction_is_the_way_that_it_faces_on_screen() {
    let mut model = Gltf::new();
    let nose = model.card("nose", [-0.2, -0.2, 0.2, 0.2], 0.0, json!({ "doubleSided": true }));
    // Laid flat, two units in front of the origin.
    (model.0["nodes"][nose]["rotation"], model.0["nodes"][nose]["translation"]) =
        (json!([1, 0, 0, 1]), json!([0, 0, 2]));
    let own = json!({ "directions": 8, "elevation": null, "pivot": [0.5, 0.5] });
    let atlas = Project::new().write("m.gltf", model.text()).bake(recipe(own));
    let steps = [
        ("s", [0, 8]),
        ("sw", [-11, 6]),
        ("w", [-16, 0]),
        ("nw", [-11, -6]),
        ("n", [0, -8]),
        ("ne", [11, -6]),
        ("e", [16, 0]),
        ("se", [11, 6]),
    ];
    for ((name, clip), (direction, [x, y])) in atlas.manifest["clips"].as_object().unwrap().iter().zip(steps)
    {
        assert_eq!(
            [&json!(name), &clip["actor"], &clip["action"], &clip["direction"]],
            [&format!("m_idle_{direction}"), "m", "idle", direction]
        );
        let [left, top, right, bottom] = outline(&atlas.first(name, "albedo")).map(|side| side as i32);
        assert!(
            (left + right - 48 - 2 * x).abs() <= 1 && (top + bottom - 50 - 2 * y).abs() <= 1,
            "{direction}"
        );
    }
    let sixteen = project().bake(recipe(json!({ "directions": 16 }))).manifest;
    assert_eq!(
        Vec::from_iter(sixteen["clips"].as_object().unwrap().keys())[..4],
        ["m_idle_s", "m_idle_ssw", "m_idle_sw", "m_idle_wsw"]
    );
}

#[test]
fn a_loop_skips_its_last_pose_and_root_motion_can_be_held() {
    let action = |frames, looping, held| json!({ "animation": "Stride", "frames": frames, "loop": looping, "inPlace": held });
    let actions = json!({ "once": action(3, false, false), "again": action(4, true, false), "held": action(2, false, true) });
    let atlas = project().bake(recipe(json!({ "actions": actions })));
    let lefts = |clip| Vec::from_iter(atlas.frames(clip, "albedo").iter().map(|frame| outline(frame)[0]));
    assert_eq!(
        ["m_once_s", "m_again_s", "m_held_s"].map(lefts),
        [&[20, 24, 28][..], &[20, 22, 24, 26], &[20, 20]]
    );
    assert_eq!(
        [&atlas.manifest["clips"]["m_again_s"]["fps"], &atlas.manifest["clips"]["m_again_s"]["duration"]],
        [4, 1]
    );
}

#[test]
fn one_fitted_scale_fills_the_frame_and_leaves_a_margin() {
    let actions = json!({ "idle": { "animation": false }, "stride": {} });
    for pivot in [Value::Null, json!([0.5, 0.8])] {
        let own = json!({ "pixelsPerUnit": null, "pivot": pivot, "frame": [128, 64], "directions": 4, "actions": actions });
        let atlas = project().bake(recipe(own));
        let [still, moved] =
            [atlas.first("m_idle_s", "albedo"), atlas.frames("m_stride_s", "albedo").remove(7)]
                .map(|frame| outline(&frame));
        assert_eq!([still[1], still[3]], [moved[1], moved[3]]);
        let ground = atlas.entries("m_idle_s")[0]["pivot"][1].as_f64().unwrap() * 64.0;
        assert!(
            (1..=3).contains(&still[1]) && f64::from(still[3]) - ground < 1.0 && moved[2] < 127,
            "{still:?}"
        );
        assert!(if pivot.is_null() { (60.0..63.0).contains(&ground) } else { ground == 0.8 * 64.0 });
    }
    assert_eq!(project().try_bake(recipe(json!({ "pixelsPerUnit": 30 }))).codes(), ["cut-off"]);
    assert_eq!(
        project().try_bake(recipe(json!({ "pixelsPerUnit": null, "pivot": [0.5, 0] }))).codes(),
        ["out-of-range"]
    );
}

fn with_blade(project: &Project) -> Value {
    let mut blade = Gltf::new();
    blade.card("blade", [0.0, 0.0, 0.25, 1.0], 0.1, colored([0.0, 0.0, 1.0, 1.0]));
    project.write("blade.gltf", blade.text());
    json!([{ "model": "blade.gltf", "to": "hand.l", "offset": [0.5, 0, 0], "rotationDeg": [0, 0, -90], "scale": 0.5 }])
}

#[test]
fn a_hidden_hand_still_holds_its_attachment() {
    let project = project();
    let frame = project
        .bake(recipe(json!({ "hide": ["hand.l"], "attach": with_blade(&project) })))
        .first("m_idle_s", "albedo");
    assert_eq!(bounds(&frame, |pixel| pixel == BLUE), [32, 32, 36, 33]);
    assert!(frame.pixels().all(|pixel| pixel.0 != RED));
}

#[test]
fn an_unknown_name_lists_the_real_ones() {
    for (own, real) in [
        (json!({ "actions": { "walk": { "animation": "Strid" } } }), "did you mean `Stride`?"),
        (json!({ "hide": ["hat"] }), "body, torso, hand.l"),
        (json!({ "attach": [{ "model": "m.gltf", "to": "paw" }] }), "body, torso, hand.l"),
    ] {
        let run = project().try_bake(recipe(own));
        assert!(run.codes() == ["unknown-name"] && run.mentions(real), "{:#}", run.json);
    }
    let (project, mut model) = (project(), figure());
    model.push("nodes", json!({ "name": "joint" }));
    assert_eq!(
        project.write("m.gltf", model.text()).try_bake(recipe(json!({ "hide": ["joint"] }))).codes(),
        ["nothing-hidden"]
    );
    let mut clash = recipe(json!({}));
    clash["clips"] = json!({ "m_idle_s": { "effect": "flame" } });
    assert_eq!(project.try_bake(clash).codes(), ["repeated-key"]);
    assert_eq!(project.try_bake(recipe(json!({ "model": null }))).codes(), ["missing-key"]);
}

#[test]
fn drawn_frames_are_mirrored_with_their_normals_and_pivot() {
    let project = Project::new();
    for direction in ["s", "w", "n"] {
        project.image(&format!("art/{direction}/f0.png"), picture(2, 1, |x, _| [RED, CLEAR][x as usize]));
    }
    project.image("art/w/f0_normal.png", picture(2, 1, |_, _| [38, 128, 218, 255]));
    let own = |mirror| json!({ "model": null, "directions": 4, "pivot": [0.25, 1], "actions": { "walk": { "images": "art", "mirror": mirror } } });
    assert!(project.try_bake(recipe(own(false))).mentions("no frames for the direction `e`"));
    let atlas = project.bake(recipe(own(true)));
    assert_eq!(
        ["albedo", "normal"].map(|map| atlas.first("m_walk_e", map).get_pixel(1, 0).0),
        [RED, [218, 128, 218, 255]]
    );
    assert_eq!(
        [&atlas.entries("m_walk_w")[0]["pivot"][0], &atlas.entries("m_walk_e")[0]["pivot"][0]],
        [0.25, 0.75]
    );
}

#[test]
fn an_override_takes_the_models_height_actions_and_weapon() {
    let (project, mut giant) = (project(), Gltf::new());
    let body = giant.card("Hips", [-25.0, 0.0, 25.0, 200.0], 0.0, json!({}));
    giant.push(
        "nodes",
        json!({ "name": "mixamorig:LeftHand", "translation": [50, 100, 0], "scale": [3, 3, 3] }),
    );
    giant.slide("Armature|Walking_A", body, [100.0, 0.0, 0.0]);
    let walk = json!({ "animation": "Stride", "frames": 2 });
    let mut recipe =
        recipe(json!({ "hide": ["torso"], "attach": with_blade(&project), "actions": { "walk": walk } }));
    let atlas = project.write("overrides/m.gltf", giant.text()).bake(recipe.clone());
    let frame = &atlas.frames("m_walk_s", "albedo")[1];
    assert_eq!(
        [bounds(frame, |pixel| pixel == [255; 4]), bounds(frame, |pixel| pixel == BLUE)],
        [[30, 24, 34, 40], [32, 32, 36, 33]]
    );
    assert!(atlas.run.problems().is_empty());

    recipe["actors"]["m"]["actions"] = json!({ "walk": walk, "hit": walk, "death": walk });
    assert_eq!(project.bake(recipe).run.codes(), ["partial-override"]);
}

#[test]
fn an_override_that_cannot_be_used_costs_one_warning() {
    let (project, recipe) = (project(), recipe(json!({ "directions": 4, "turnDeg": 45 })));
    let plain = project.bake(recipe.clone()).manifest;
    for file in ["overrides/m.glb", "overrides/m/notes.txt"] {
        let atlas = project.write(file, "glTF").bake(recipe.clone());
        assert_eq!((atlas.run.codes(), &atlas.manifest), (vec!["bad-override"], &plain));
        project.remove("overrides");
    }
    project
        .image("overrides/m/idle/w/f0.png", picture(3, 3, |_, _| RED))
        .image("overrides/m_idle_e.png", picture(5, 5, |_, _| RED));
    let atlas = project.bake(recipe);
    assert_eq!(
        ["m_idle_s", "m_idle_w", "m_idle_e"].map(|clip| atlas.first(clip, "albedo").width()),
        [48, 3, 5]
    );
    assert_eq!(atlas.manifest["clips"]["m_idle_e"]["direction"], "e");
}

#[test]
fn a_model_and_drawn_frames_can_override_one_actor_together() {
    let (project, mut walker) = (project(), figure());
    walker.slide("Walk", 0, [0.5, 0.0, 0.0]);
    project
        .write("overrides/m.gltf", walker.text())
        .image("overrides/m/walk/s/f0.png", picture(3, 3, |_, _| RED));
    project.image("overrides/m_attack_s.png", picture(3, 3, |_, _| RED));
    let atlas = project.bake(recipe(json!({ "actions": null, "loop": false })));
    assert_eq!((atlas.run.codes(), atlas.first("m_walk_s", "albedo").width()), (vec!["stray-override"], 3));
    assert_eq!(atlas.manifest["clips"]["m_walk_s"]["loop"], false);
}

#[test]
fn the_cache_follows_a_models_own_files() {
    let (project, mut model) = (Project::new(), figure());
    (model.0["images"], model.0["textures"]) = (json!([{ "uri": "t.png" }]), json!([{ "source": 0 }]));
    model.0["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    project.write("m.gltf", model.text());
    for (color, made) in [(RED, 1), (RED, 0), (BLUE, 1)] {
        let atlas = project.image("t.png", picture(1, 1, |_, _| color)).bake(recipe(json!({})));
        assert_eq!(
            (atlas.run.made().len(), atlas.first("m_idle_s", "albedo").get_pixel(24, 39).0),
            (made, color)
        );
    }
}

#[test]
fn a_faulty_body_fails_the_gate_for_its_own_reason() {
    for (node, key, value, failed) in [
        (0, "translation", json!([0, 0, 0]), &[][..]),
        (2, "matrix", json!([2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, -1, 2.2, 0, 1]), &["connected"]),
        (0, "matrix", json!([0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 0.5, 0, 1]), &["upright"]),
        (0, "translation", json!([1.2, 0, 0]), &["centred"]),
        (0, "translation", json!([0, 1.2, 0]), &["centred"]),
        (0, "scale", json!([0.3, 0.3, 0.3]), &["scaleMin"]),
    ] {
        let (project, mut model) = (Project::new(), figure());
        model.0["nodes"][node][key] = value;
        project.write("m.gltf", model.text()).bake(recipe(json!({})));
        assert_eq!(project.run(&["check"]).failed("m_idle_s"), failed);
    }
    let project = project();
    project.bake(recipe(json!({ "gate": { "scaleMax": 0.25 }, "actions": { "idle": { "animation": false }, "sit": { "animation": false } } })));
    let run = project.run(&["check"]);
    assert_eq!([run.failed("m_idle_s"), run.failed("m_sit_s")], [&["scaleMax"][..], &[]]);
}

#[test]
fn an_actors_clips_that_fail_alike_share_a_problem() {
    let (project, mut recipe) = (project(), recipe(json!({ "directions": 4, "gate": { "scaleMax": 0.25 } })));
    recipe["actors"]["twin"] = recipe["actors"]["m"].clone();
    project.bake(recipe);
    let run = project.run(&["check"]);
    // From the side, the cards cannot be seen.
    assert_eq!(run.failed("m_idle_s"), run.failed("m_idle_n"));
    assert_ne!(run.failed("m_idle_s"), run.failed("m_idle_w"));
    let named = |problem: &Value| {
        Vec::from_iter(problem["message"].as_str().unwrap().split('`').skip(1).step_by(2)).join(" ")
    };
    assert_eq!(
        Vec::from_iter(run.problems().into_iter().map(named)),
        ["m_idle_s m_idle_n", "m_idle_w m_idle_e", "twin_idle_s twin_idle_n", "twin_idle_w twin_idle_e"]
    );
}

#[test]
fn the_template_passes_the_gate() {
    let project = Project::new();
    project.run(&["init", "--template", "actors"]).succeeded();
    let mut recipe = project.json("vfxbake.json");
    // It is baked whole by a slower test.
    (recipe["maps"], recipe["exports"]) = (json!(["albedo"]), json!([]));
    recipe["actors"].as_object_mut().unwrap().values_mut().for_each(|actor| actor["directions"] = json!(1));
    let atlas = Atlas::read(&project, project.recipe(recipe).run(&["bake", "--strict"]).succeeded());
    assert_eq!(
        (atlas.manifest["clips"].as_object().unwrap().len(), project.files("heroes").len()),
        (16 * 5, 6)
    );
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow"]
fn the_whole_template_passes_the_gate_in_a_gibibyte() {
    let project = Project::new();
    project.run(&["init", "--template", "actors"]).succeeded();
    let run = project
        .run_limited("ulimit -d 1048576", &["bake", "--strict", "--backend", "cpu", "--threads", "2"])
        .succeeded();
    assert_eq!(run.made().len(), 16 * 5 * 8);
}

#[test]
#[ignore = "needs the reference data and a GPU adapter"]
fn real_models_pass_the_gate_with_the_same_bytes_on_any_threads() {
    let model = |path: &str| data::folder().join("data/models").join(path);
    let sword = |bone| json!({ "model": model("kaykit/sword_1handed.gltf"), "to": bone });
    let carried = [
        "1H_Sword_Offhand",
        "1H_Sword",
        "2H_Sword",
        "Badge_Shield",
        "Rectangle_Shield",
        "Round_Shield",
        "Spike_Shield",
    ];
    let project = Project::new();
    project.recipe(json!({ "formats": ["png", "astc"], "frames": 4, "atlas": { "trim": true }, "actors": {
        "knight": { "model": model("kaykit/Knight.glb"), "hide": carried, "attach": [sword("handslot.r"), sword("handslot.l")] },
        "orc": { "model": model("quaternius/Orc.gltf") },
        "dragon": { "model": model("quaternius/Dragon.gltf"), "gate": { "upright": false, "centred": false } },
        "fox": { "model": model("khronos/Fox.glb"), "gate": { "upright": false } },
    } }));
    for (out, backend, threads) in [("one", "cpu", "1"), ("three", "cpu", "3"), ("gpu", "gpu", "2")] {
        let run = project.run(&[
            "bake",
            "--strict",
            "--no-cache",
            "--out",
            out,
            "--backend",
            backend,
            "--threads",
            threads,
        ]);
        assert_eq!(run.succeeded().made().len(), (5 + 5 + 5 + 2) * 8);
    }
    assert!(project.files("one") == project.files("three"));
    let [cpu, gpu] = ["one", "gpu"].map(|out| project.open(&format!("{out}/a_normal.png")));
    assert!(cpu.iter().zip(gpu.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
}
