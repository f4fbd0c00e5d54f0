//! The cache saves work, and never changes a byte.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::project::{BLUE, Project, RED, Run, effect, picture, solid};

fn recipe() -> Value {
    json!({
        "formats": ["png", "webp", "astc"], "frame": [16, 16], "frames": 2,
        "clips": {
            "drawn": { "images": "art" },
            "shaded": { "effect": "e.wgsl", "inputs": ["mask.png"], "gate": { "edge": false } },
            "built_in": { "layers": [{ "effect": "sparks" }] },
        }
    })
}

fn project() -> Project {
    let project = Project::new();
    project
        .image("art/1.png", picture(9, 9, |x, y| [30 * x as u8, 0, 0, 30 * y as u8]))
        .image("mask.png", solid(2, 2, RED));
    project
        .write("e.wgsl", effect("s.color = fx_input(0u, px.uv).rgb * px.uv.x; s.alpha = px.t;"))
        .recipe(recipe());
    project
}

fn entries(project: &Project) -> Vec<PathBuf> {
    project.cache().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Bakes with the cache, and checks the result against a bake without it.
#[track_caller]
fn bake(project: &Project) -> Run {
    let run = project.run(&["bake", "--backend", "cpu"]).succeeded();
    project.run(&["bake", "--backend", "cpu", "--no-cache", "--out", "cold"]).succeeded();
    assert!(project.files("out") == project.files("cold"), "warm and cold differ");
    run
}

#[test]
fn an_unchanged_bake_rewrites_nothing() {
    let project = project();
    assert_eq!(bake(&project).made().len(), 3);
    let times = || {
        ["a.json", "a.png", "a.astc"]
            .map(|name| project.path("out").join(name).metadata().unwrap().modified().unwrap())
    };
    let (before, again) = (times(), bake(&project));
    assert_eq!((again.made().len(), again.written()), (0, 0));
    assert_eq!(project.run(&["bake", "--backend", "cpu", "--no-cache"]).written(), 0);
    assert_eq!(times(), before);

    let mut damaged = project.files("out")["a.astc"].clone();
    damaged[99] ^= 1;
    let mended = project.write("out/a.astc", &damaged).remove("out/a.png").run(&["bake", "--backend", "cpu"]);
    assert_eq!((mended.made().len(), mended.written()), (0, 2));
    assert_eq!(project.bytes("out/a.astc.bak"), damaged);
    assert_eq!(bake(project.remove("out/a.astc.bak")).written(), 0);
}

#[test]
fn whatever_shapes_a_clip_rebuilds_it_and_no_other() {
    let (project, all) = (project(), &["drawn", "shaded", "built_in"][..]);
    bake(&project);
    assert_eq!(bake(project.image("art/1.png", solid(9, 9, BLUE))).made(), ["drawn"]);
    assert_eq!(bake(project.image("art/2.png", solid(9, 9, RED))).made(), ["drawn"]);
    assert_eq!(bake(project.image("art/2_emissive.png", solid(9, 9, RED))).made(), ["drawn"]);
    assert_eq!(bake(project.image("mask.png", solid(2, 2, BLUE))).made(), ["shaded"]);
    assert_eq!(
        bake(project.write("e.wgsl", project.text("e.wgsl").replace("uv.x", "uv.y"))).made(),
        ["shaded"]
    );
    assert_eq!(bake(project.write("effects/sparks.wgsl", effect("s.alpha = px.uv.y;"))).made(), ["built_in"]);
    let mut recipe = recipe();
    for (path, value, made) in [
        ("clips drawn fps", json!(5), &[][..]),
        ("clips drawn bevel", json!(2), &["drawn"]),
        ("clips drawn frame", json!([5, 5]), &["drawn"]),
        ("clips shaded seed", json!(5), &["shaded"]),
        ("clips shaded pivot", json!([0, 0]), &["shaded"]),
        ("clips built_in layers", json!([{ "effect": "sparks", "opacity": 0.5 }]), &["built_in"]),
        ("formats", json!(["astc", "bgra"]), &[]),
        ("depth", json!(1), all),
        ("quality", json!("fast"), &[]),
        ("alpha", json!("premultiplied"), all),
        ("maps", json!(["albedo", "orm"]), all),
        ("atlas trim", json!(true), &[]),
        ("atlas size", json!(256), &[]),
        ("atlas dilate", json!(3), &[]),
        ("alpha", json!("straight"), all),
        ("atlas dilate", json!(4), all),
    ] {
        *path.split(' ').fold(&mut recipe, |place, key| &mut place[key]) = value;
        assert_eq!(bake(project.recipe(recipe.clone())).made(), made, "{path}");
    }
}

#[test]
fn each_stage_runs_only_when_its_own_settings_change() {
    let (project, mut recipe) = (project(), recipe());
    recipe["formats"] = json!(["png"]);
    bake(project.recipe(recipe.clone()));
    // A stage is in the report only if it ran. `astc` is both the search and the file, so KTX2 stands in for that.
    for (path, value, stages) in [
        ("formats", json!(["png", "webp"]), &["webp"][..]),
        ("formats", json!(["png", "ktx2"]), &["astc", "ktx2"]),
        ("atlas size", json!(256), &["png", "ktx2"]),
        ("quality", json!("fast"), &["astc", "ktx2"]),
        ("atlas mipLevels", json!(1), &["astc", "png", "ktx2"]),
        ("atlas padding", json!(9), &["astc", "png", "ktx2"]),
        ("depth", json!(1), &["frames", "astc", "png", "ktx2"]),
    ] {
        *path.split(' ').fold(&mut recipe, |place, key| &mut place[key]) = value;
        let run = bake(project.recipe(recipe.clone()));
        let ran = ["frames", "astc", "png", "webp", "ktx2"]
            .into_iter()
            .filter(|stage| run.json["stages"][stage].is_number());
        assert_eq!(Vec::from_iter(ran), stages, "{path}");
    }
}

#[test]
fn an_edit_gives_a_cold_bakes_bytes_whether_or_not_the_pages_need_pixels() {
    for changes in [
        json!({}),
        json!({ "formats": ["ktx2", "dds"], "atlas": { "mipLevels": 1 } }),
        json!({ "formats": ["ktx2"], "atlas": { "mipLevels": "full" } }),
        json!({ "exports": ["cocos"] }),
        json!({ "atlas": { "layout": "grid" } }),
    ] {
        let (project, mut recipe) = (project(), recipe());
        (recipe["formats"], recipe["quality"]) = (json!(["astc"]), json!("fast"));
        recipe.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        project.recipe(recipe).run(&["bake", "--backend", "cpu"]).succeeded();
        assert_eq!(bake(project.image("mask.png", solid(2, 2, BLUE))).made(), ["shaded"], "{changes}");
    }
}

#[test]
fn a_clip_needs_either_its_blocks_or_its_frames_for_pages_of_blocks() {
    let (project, mut recipe) = (project(), recipe());
    (recipe["formats"], recipe["quality"]) = (json!(["astc"]), json!("fast"));
    recipe["clips"] = json!({ "drawn": { "images": "art" } });
    project.recipe(recipe).run(&["bake", "--backend", "cpu"]).succeeded();
    let expected = project.files("out");
    // Without its pages, a bake goes back to the earlier stages. The pages are the entries that hold a file's digest.
    let digest = serde_json::from_slice::<Value>(&expected["a.json"]).unwrap()["files"]["a.astc"].to_string();
    let is_page = |path: &PathBuf| String::from_utf8_lossy(&fs::read(path).unwrap()).contains(&digest);
    let (pages, others): (Vec<_>, Vec<_>) = entries(&project).into_iter().partition(is_page);
    assert!(!pages.is_empty());
    for lost in others {
        let content = fs::read(&lost).unwrap();
        pages.iter().chain([&lost]).for_each(|path| fs::remove_file(path).unwrap());
        let run = project.remove("out").run(&["bake", "--backend", "cpu"]).succeeded();
        assert!(run.made().is_empty() && project.files("out") == expected);
        fs::write(lost, content).unwrap();
    }
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    let project = project();
    bake(&project);
    let damages: [fn(&mut Vec<u8>); 4] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() - 1),
        |bytes| *bytes.iter_mut().nth_back(40).unwrap() ^= 1,
        |bytes| bytes[..8].fill(0xff),
    ];
    for damage in damages {
        for path in entries(&project) {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        assert_eq!(bake(project.remove("out")).made().len(), 3);
    }
    assert_eq!(bake(project.remove("out")).made().len(), 0);
}

#[test]
fn a_cache_serves_a_project_in_another_place() {
    let (first, second) = (project(), project());
    bake(&first);
    for path in entries(&first) {
        fs::copy(&path, second.cache().join(path.file_name().unwrap())).unwrap();
    }
    assert_eq!(bake(&second).made().len(), 0);
}

#[test]
fn the_cache_keeps_to_its_limit_and_removes_only_its_own_files() {
    let project = project();
    fs::write(project.cache().join("mine.txt"), "").unwrap();
    let bake = |seed: u32| {
        let noise = |x: u32, y: u32| {
            (x * 977 + y * 7919 + seed).wrapping_pow(3).wrapping_mul(0x9e37_79b9).to_be_bytes()
        };
        project.image("noise.png", picture(160, 160, noise));
        project.recipe(json!({ "maps": ["albedo"], "clips": { "n": { "images": "noise.png" } } }));
        project.run(&["bake", "--backend", "cpu", "--cache-limit", "1"]).succeeded().made().len()
    };
    // The first is used all along, and so outlives the second.
    let made = [0, 1, 2, 0, 3, 4, 0, 5, 6, 0, 7, 8, 0, 1].map(bake);
    assert_eq!(made, [1, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1]);
    assert!(entries(&project).iter().map(|path| path.metadata().unwrap().len()).sum::<u64>() <= 1 << 20);
    assert!(project.cache().join("mine.txt").exists());
}

#[test]
fn the_limit_in_the_environment_may_be_empty_but_not_wrong() {
    let project = project();
    for (limit, codes) in [("", &[][..]), ("64", &[]), ("lots", &["bad-environment"])] {
        let run = project.run_with(&["bake", "--backend", "cpu"], &[("VFXBAKE_CACHE_LIMIT", limit)]);
        assert_eq!(run.codes(), codes);
    }
}

#[test]
fn a_cache_that_cannot_be_written_costs_a_warning() {
    let run = project().run(&["bake", "--strict", "--cache", "mask.png/cache"]).succeeded();
    assert_eq!(run.codes(), ["cache-failed"]);
}

#[test]
fn a_failed_bake_keeps_the_clips_that_it_finished() {
    let project = project();
    let recipe = |shader: &str| {
        project.write("last.wgsl", effect(shader));
        project
            .recipe(json!({ "clips": { "first": { "images": "art" }, "last": { "effect": "last.wgsl" } } }));
        project.run(&["bake", "--backend", "cpu", "--threads", "1"])
    };
    assert_eq!(recipe("s.alpha = log(-px.t);").codes(), ["not-finite"]);
    assert_eq!(recipe("s.alpha = 1.0;").made(), ["last"]);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn each_backend_has_its_own_entries_and_a_warm_bake_starts_no_gpu() {
    let project = project();
    bake(&project);
    let cold = project.run(&["bake", "--backend", "gpu"]).succeeded();
    assert_eq!(cold.made().len(), 3);
    let without_driver = || {
        project.run_with(
            &["bake", "--backend", "gpu"],
            &[("VK_ICD_FILENAMES", "none"), ("VK_DRIVER_FILES", "none")],
        )
    };
    assert_eq!(without_driver().succeeded().json["backend"], cold.json["backend"]);
    project.image("mask.png", solid(2, 2, BLUE));
    assert_eq!(without_driver().codes(), ["no-gpu"]);
}

#[test]
fn an_effect_that_is_known_to_the_cache_still_takes_new_parameters_and_names_its_line() {
    let (project, clip) = (
        Project::new(),
        |level: f64| json!({ "clips": { "e": { "effect": "e.wgsl", "params": { "level": level } } } }),
    );
    let shader = effect("s.alpha = sqrt(p.level);").replace("px: Pixel", "px: Pixel, p: Params");
    project
        .write(
            "e.wgsl",
            format!("//! @frames 2\nstruct Params {{\n/// @range -1..1\nlevel: f32 }}\n{shader}"),
        )
        .bake(clip(1.0));
    assert_eq!(
        project
            .bake(clip(0.04))
            .frames("e", "albedo")
            .iter()
            .map(|frame| frame[(0, 0)][3])
            .collect::<Vec<_>>(),
        [51, 51]
    );
    assert_eq!(project.try_bake(clip(2.0)).codes(), ["out-of-range"]);
    assert_eq!(project.try_bake(clip(-1.0)).problems()[0]["line"], 5);
}
