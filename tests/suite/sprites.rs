//! `sprites`, and `vfxbake pack`.

use std::collections::HashSet;

use image::RgbaImage;
use serde_json::{Value, json};

use crate::project::{Atlas, BLUE, CLEAR, GREEN, Project, RED, picture, solid, square};

fn recipe(entry: Value) -> Value {
    json!({ "maps": ["albedo"], "exports": ["texturepacker"], "sprites": [entry] })
}

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

/// Each file has a colour of its own.
fn with_files(names: &str) -> Project {
    let project = Project::new();
    for (name, shade) in names.split(' ').zip(1..) {
        project.image(&format!("art/{name}"), solid(4, 4, [10 * shade, 0, 0, 255]));
    }
    project
}

#[test]
fn each_image_is_a_clip_under_its_path_and_a_frame_under_its_file_name() {
    let project = with_files("b10.png b9.PNG ui/ok.v2.bmp ui/deep/_x.png e\u{301}.png .hidden/no.png");
    project.write("art/notes.txt", "").write("art/ui/._ok.png", "").write("art/b9.psd", "");
    let atlas = project.bake(recipe(json!({ "from": "art/", "prefix": "p/" })));
    assert_eq!(keys(&atlas.manifest["clips"]), ["p/b9", "p/b10", "p/\u{e9}", "p/ui/ok.v2", "p/ui/deep/_x"]);
    assert_eq!(atlas.frames("p/ui/ok.v2", "albedo"), [solid(4, 4, [30, 0, 0, 255])]);
    let sheet = project.json("out/a.sheet.json");
    assert_eq!(
        keys(&sheet["frames"]),
        ["p/b9.PNG", "p/b10.png", "p/\u{e9}.png", "p/ui/ok.v2.bmp", "p/ui/deep/_x.png"]
    );
    // With no `anchor`, PixiJS puts a sprite where it would put the image itself.
    let frame = &sheet["frames"]["p/b10.png"];
    assert_eq!(
        [&frame["pivot"], &frame["anchor"], &sheet["animations"]],
        [&json!({ "x": 0.5, "y": 0.5 }), &Value::Null, &json!({})]
    );
    assert!(project.run(&["check"]).succeeded().problems().is_empty());
}

#[test]
fn patterns_exclude_and_give_settings_as_those_of_a_gitignore_would() {
    let project = with_files(
        "a.png a_old.png a_old_normal.png wip/x.png ui/WIP/y.png ui/ok.png ui/no.png ui/big/z.png top/ui/q.png",
    );
    let settings =
        json!({ "ui/*": { "pivot": [0, 0], "fps": 2 }, "ok": { "pivot": [1, 1] }, "nothing/*": {} });
    let atlas = project.bake(recipe(
        json!({ "from": "art", "exclude": ["wip/", "*_OLD.png", "ui\\no"], "fps": 5, "settings": settings }),
    ));
    let found = keys(&atlas.manifest["clips"])
        .into_iter()
        .map(|name| json!([name, atlas.entries(name)[0]["pivot"], atlas.manifest["clips"][name]["fps"]]));
    assert_eq!(
        Value::from_iter(found),
        json!([
            ["a", [0.5, 0.5], 5],
            ["top/ui/q", [0.5, 0.5], 5],
            ["ui/ok", [1, 1], 2],
            ["ui/big/z", [0, 0], 2]
        ])
    );
    assert!(atlas.run.note("unused-key").unwrap().contains("`nothing/*` matches no sprite"));
    assert_eq!(
        project.json("out/a.sheet.json")["frames"]["ui/ok.png"]["anchor"],
        json!({ "x": 1.0, "y": 1.0 })
    );

    let run = project.try_bake(recipe(
        json!({ "from": "art", "exclude": "[", "settings": { "*": { "fps": 0 }, "a": {} } }),
    ));
    assert_eq!(run.codes(), ["bad-value", "out-of-range"]);
}

#[test]
fn numbered_runs_become_clips_whose_frames_keep_their_names() {
    let project = with_files(
        "run_9.png run_10.png Run_11.png lone1.png jump/1.png jump/2.png icons/i16.png icons/i32.png",
    );
    let atlas = project.bake(recipe(json!({ "from": "art", "sequences": ["run*", "jump", "lone*"], "settings": { "run": { "loop": true } } })));
    assert_eq!(keys(&atlas.manifest["clips"]), ["lone1", "run", "icons/i16", "icons/i32", "jump"]);
    assert_eq!(
        Vec::from_iter(atlas.frames("run", "albedo").iter().map(|frame| frame[(0, 0)][0])),
        [10, 20, 30]
    );
    assert_eq!(atlas.manifest["clips"]["run"]["loop"], true);
    let animations =
        json!({ "run": ["run_9.png", "run_10.png", "Run_11.png"], "jump": ["jump/1.png", "jump/2.png"] });
    assert_eq!(project.json("out/a.sheet.json")["animations"], animations);
    assert_eq!(project.try_bake(recipe(json!({ "from": "art", "sequences": true }))).codes(), ["frame-gap"]);
    assert_eq!(
        keys(&project.bake(recipe(json!({ "from": "art/jump", "sequences": true }))).manifest["clips"]),
        ["jump"]
    );
}

#[test]
fn maps_are_paired_and_no_image_goes_missing_in_silence() {
    let project = with_files("ok.png ok_n_normal.png lone_normal.png");
    project
        .image("art/ok_n.png", solid(4, 4, [200, 128, 230, 255]))
        .image("art/ok_height.png", solid(2, 2, RED));
    let mut recipe = recipe(json!({ "from": "art" }));
    let atlas = project.bake(recipe.clone());
    assert_eq!(keys(&atlas.manifest["clips"]), ["lone_normal", "ok", "ok_height", "ok_n_normal"]);
    assert!(atlas.run.mentions("ok_n.png` are taken as the normal maps") && atlas.run.mentions("pairMaps"));
    recipe["maps"] = json!(["albedo", "normal"]);
    assert_eq!(project.bake(recipe.clone()).first("ok", "normal"), solid(4, 4, [200, 128, 230, 255]));
    recipe["sprites"][0]["pairMaps"] = json!(false);
    assert_eq!(keys(&project.bake(recipe).manifest["clips"]).len(), 5);
}

#[test]
fn two_files_that_would_get_one_name_are_both_named() {
    for (files, named) in [
        ("ui/ok.png ui/ok.bmp", ["ui/ok.png", "ui/ok.bmp"]),
        ("run.png run_1.png run_2.png", ["run.png", "run_1.png"]),
        ("c.png", ["c.png", "clips.c"]),
        ("c_000.png", ["c_000.png", "clips.c"]),
    ] {
        let (project, mut recipe) = (with_files(files), recipe(json!({ "from": "art", "sequences": true })));
        recipe["clips"] = json!({ "c": { "images": "c.png" } });
        let run = project.image("c.png", solid(1, 1, RED)).try_bake(recipe);
        assert!(
            run.codes() == ["repeated-key"] && named.iter().all(|name| run.mentions(name)),
            "{:#}",
            run.json
        );
    }
}

#[test]
fn a_bad_tree_is_refused_with_the_file_at_fault() {
    let project = with_files("a.png");
    project.write("art/x/bad.png", "no").write("art/y/worse.tif", "no").write("empty/a.txt", "");
    let run = project.try_bake(recipe(json!({ "from": "art" })));
    assert!(run.codes() == ["bad-image"; 2] && run.mentions("bad.png") && run.mentions("worse.tif"));
    for (entry, code) in [
        (json!({ "from": "empty" }), "missing-file"),
        (json!({ "from": "Art" }), "missing-file"),
        (json!({}), "missing-key"),
    ] {
        assert_eq!(project.try_bake(recipe(entry)).codes(), [code]);
    }
    project.remove("art/x").remove("art/y").image("art/wide.png", solid(3000, 1, RED));
    assert!(
        project.try_bake(recipe(json!({ "from": "art" }))).mentions("in the sprite `wide`, a 3000x1 frame")
    );
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("..", project.remove("art/wide.png").path("art/up")).unwrap();
        assert!(
            project.try_bake(recipe(json!({ "from": "art" }))).mentions("a link to a folder that holds it")
        );
    }
}

#[test]
fn only_a_changed_or_new_sprite_is_made_again() {
    let (project, mut recipe) = (with_files("a.png b/c.png"), recipe(json!({ "from": "art" })));
    (recipe["out"], recipe["exports"]) = (json!("art/out"), json!(["cocos"]));
    project.bake(recipe.clone());
    let again = project.bake(recipe.clone()).run;
    assert_eq!((again.made(), again.written()), (vec![], 0));
    let atlas =
        project.image("art/a.png", solid(4, 4, BLUE)).image("art/b/d.png", solid(2, 2, GREEN)).bake(recipe);
    assert_eq!(atlas.run.made(), ["a", "b/d"]);
    assert_eq!(atlas.first("a", "albedo"), solid(4, 4, BLUE));
}

#[test]
fn pack_needs_no_recipe_and_names_its_files_after_its_output() {
    let project = with_files("a.png wip/b.png");
    project.image("art/ui/box.png", square(GREEN, CLEAR));
    let pack = |flags: &[&str]| project.run(&[&["pack", "art", "--backend", "cpu"], flags].concat());
    let atlas = Atlas::read(&project, pack(&["--out", "built/UI.PNG", "--exclude", "wip"]).succeeded());
    assert_eq!(Vec::from_iter(project.files("built").into_keys()), ["UI.json", "UI.png", "UI.sheet.json"]);
    assert_eq!(
        (project.open("built/UI.png").len() / 4, atlas.first("ui/box", "albedo")),
        (16 * 10, solid(8, 8, GREEN))
    );
    assert!(atlas.run.json["problems"] == json!([]), "{:#}", atlas.run.json);

    project.image("art/a_normal.png", solid(4, 4, [128, 128, 255, 255]));
    pack(&["--out", "gdx/ui.atlas"]).succeeded();
    assert_eq!(
        Vec::from_iter(project.files("gdx").into_keys()),
        ["ui.atlas", "ui.json", "ui.png", "ui_normal.png"]
    );
    assert_eq!(pack(&["--out", "ui.doc"]).status, 2);
    assert_eq!(pack(&["--out", "art/a.png"]).codes(), ["output-clash"]);
    let run = pack(&["--out", "ui.png", "--max-size", "8", "--no-trim"]);
    assert!(run.mentions("`--max-size` to 16") && run.problems()[0].get("file").is_none(), "{:#}", run.json);
}

/// Noise inside a clear border of any width.
fn random_sprite(random: &mut fastrand::Rng) -> RgbaImage {
    let ([width, height], [left, top], seed) =
        ([(); 2].map(|()| random.u32(1..40)), [(); 2].map(|()| random.u32(..4)), random.u32(..));
    picture(left + width + top, top + height, |x, y| {
        let [red, green, blue, alpha] = (seed ^ (x << 8 | y)).wrapping_mul(0x9e37_79b9).to_le_bytes();
        if (left..left + width).contains(&x) && y >= top { [red, green, blue, alpha.max(1)] } else { CLEAR }
    })
}

#[test]
fn in_any_layout_no_frames_overlap_and_every_pixel_is_exact() {
    let mut random = fastrand::Rng::with_seed(19);
    for _ in 0..12 {
        let (project, sprites) =
            (Project::new(), Vec::from_iter((0..random.u32(1..40)).map(|_| random_sprite(&mut random))));
        sprites
            .iter()
            .enumerate()
            .for_each(|(name, sprite)| _ = project.image(&format!("art/{name}.png"), sprite.clone()));
        let (padding, mut recipe) = (random.u32(..3), recipe(json!({ "from": "art" })));
        recipe["atlas"] = json!({
            "layout": random.choice(["shelf", "maxrects", "maxrects"]), "shape": random.choice(["square", "pow2", "any"]),
            "maxSize": [random.u32(64..200), random.u32(64..200)], "padding": padding, "trim": random.bool(), "maxPages": 99,
        });
        // With no padding, a filter would reach a neighbour.
        recipe["gate"] = json!({ "halo": padding > 0 });
        let (atlas, mut taken) = (project.bake(recipe.clone()), HashSet::new());
        for (name, sprite) in sprites.iter().enumerate().map(|(name, sprite)| (name.to_string(), sprite)) {
            let (entry, stored) = (&atlas.entries(&name)[0], atlas.first(&name, "albedo"));
            let [page, x, y, left, top] =
                [&entry["page"], &entry["x"], &entry["y"], &entry["offset"][0], &entry["offset"][1]]
                    .map(|number| number.as_u64().unwrap() as u32);
            for (across, down, _) in atlas.cells(&name, "albedo", padding)[0].enumerate_pixels() {
                assert!(taken.insert([page, x + across, y + down]), "{recipe}");
            }
            let shown = |x: u32, y: u32| {
                stored
                    .get_pixel_checked(x.wrapping_sub(left), y.wrapping_sub(top))
                    .filter(|pixel| pixel[3] > 0)
            };
            assert!(
                picture(sprite.width(), sprite.height(), |x, y| shown(x, y).map_or(CLEAR, |pixel| pixel.0))
                    == *sprite,
                "{recipe}"
            );
        }
        assert!(project.run(&["check"]).succeeded().problems().is_empty());
    }
}
