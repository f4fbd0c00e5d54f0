//! Using what a pack holds, and finding it.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use image::RgbaImage;
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::casts::{Rig, without_meshes};
use crate::data;
use crate::project::{Atlas, BLUE, Project, RED, effect, repository, sha256, solid};
use crate::studio::each;

pub(crate) fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Writes `kit.zip`, and returns the `packs` that pin it.
pub(crate) fn packs_of(project: &Project, files: &[(&str, &[u8])]) -> Value {
    let zip = archive(files);
    project.write("kit.zip", &zip);
    json!({ "kit": { "url": "kit.zip", "sha256": sha256(&zip), "credit": { "author": "Kit's maker" } } })
}

fn png(image: RgbaImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Its `packs`, and the folder that holds the files.
fn fetched(project: &Project) -> (Value, PathBuf) {
    let (red, body) = (png(solid(4, 4, RED)), Rig::default().build());
    let shader =
        format!("//! A wet splash.\n//! @include lib/tint.wgsl\n{}", effect("s = fx_paint(TINT, 1.0, 0.0);"));
    let packs = packs_of(
        project,
        &[
            ("UI/HealthPotion.png", &red),
            ("Smoke/puff_1.png", &red),
            ("Smoke/puff_2.png", &red),
            ("Smoke/puff_3.png", &red),
            ("fx/splash.wgsl", shader.as_bytes()),
            ("fx/lib/tint.wgsl", b"const TINT = vec3f(0.0, 0.0, 1.0);"),
            ("fx/stray.wgsl", format!("//! @include ../../digests.json\n{}", effect("")).as_bytes()),
            ("Bodies/Knight.gltf", body.text().as_bytes()),
            (
                "Bodies/Giant.gltf",
                Rig { size: 2.0, prefix: "mixamorig:", ..Rig::default() }.build().text().as_bytes(),
            ),
            ("Moves/General.gltf", without_meshes(Rig::default().waving()).text().as_bytes()),
        ],
    );
    let run = project.recipe(json!({ "packs": packs })).run(&["fetch"]).succeeded();
    (packs, run.json["packs"]["kit"]["folder"].as_str().unwrap().into())
}

#[test]
fn any_path_may_be_in_a_pack_and_its_credit_follows() {
    let project = Project::new();
    let (packs, folder) = fetched(&project);
    let clips = json!({
        "potion": { "images": "pack:kit/UI/HealthPotion.png" },
        "splash": { "effect": "pack:kit\\fx\\splash.wgsl" },
        "own": { "effect": "flame" },
    });
    let actor = json!({ "model": "pack:kit/Bodies/Knight.gltf", "directions": 1, "actions": { "idle": { "animation": false } } });
    let sprites = json!([{ "from": "pack:kit/Smoke" }]);
    let atlas = project.bake(
        json!({ "packs": packs, "frames": 1, "clips": clips, "actors": { "knight": actor }, "sprites": sprites }),
    );
    assert_eq!(
        ["potion", "splash", "puff_2"].map(|clip| atlas.first(clip, "albedo")[(1, 1)].0),
        [RED, BLUE, RED]
    );
    let credits = project.text("out/a_credits.txt");
    let (names, lines) = credits.split_once('\n').unwrap();
    let mut names = Vec::from_iter(names.split(", "));
    names.sort_unstable();
    assert_eq!(names, ["knight", "pack:kit/Smoke", "potion", "splash"]);
    assert_eq!(lines, "Author: Kit's maker\n");

    project.run(&["bake", "--backend", "cpu", "--write-lock"]).succeeded();
    let lock = project.text("vfxbake.lock");
    assert!(lock.contains("pack:kit/fx/lib/tint.wgsl") && !lock.contains(folder.to_str().unwrap()), "{lock}");
}

#[test]
fn only_the_pinned_files_are_used() {
    let project = Project::new();
    let (packs, folder) = fetched(&project);
    let bake = |clip: Value| project.try_bake(json!({ "packs": packs, "clips": { "c": clip } }));
    for (clip, code, words) in [
        (json!({ "images": "pack:kat/UI" }), "unknown-name", "kit"),
        (json!({ "images": "pack:kit/../digests.json" }), "bad-value", "outside its pack"),
        (json!({ "images": "pack:kit/gone.png" }), "missing-file", "pack:kit/gone.png"),
        (json!({ "effect": "pack:kit/fx/stray.wgsl" }), "bad-pack", "outside its pack"),
    ] {
        let run = bake(clip);
        assert!(run.codes() == [code] && run.mentions(words), "{:#}", run.json);
    }
    fs::remove_file(folder.join("Smoke/puff_2.png")).unwrap();
    fs::remove_file(folder.join("UI/HealthPotion.png")).unwrap();
    solid(4, 4, BLUE).save(folder.join("UI/HealthPotion.png")).unwrap();
    for path in ["pack:kit/Smoke", "pack:kit/UI/HealthPotion.png"] {
        assert_eq!(bake(json!({ "images": path })).codes(), ["bad-pack"], "{path}");
    }
    project.run(&["fetch"]).succeeded();
    let mended = Atlas::read(&project, bake(json!({ "images": "pack:kit/UI/HealthPotion.png" })).succeeded());
    assert_eq!(mended.first("c", "albedo")[(1, 1)].0, RED);
}

#[test]
fn find_prints_entries_that_bake() {
    let project = Project::new();
    let (packs, _) = fetched(&project);
    let find = |words: &[&str]| project.run(&[&["find"], words].concat()).succeeded().json;
    assert_eq!(find(&["wet", "splashes"])["results"][0]["id"], "pack:kit/fx/splash.wgsl");
    assert_eq!(find(&["waving"])["art"][0]["snippet"], r#""animations": ["pack:kit/Moves/General.gltf"]"#);
    assert_eq!(each(&find(&["potions"])["art"], "id"), json!(["pack:kit/UI/HealthPotion.png"]));
    project.image("art/mana-potion.png", solid(4, 4, BLUE));
    for (words, clip, frames) in [(&["mana", "potion"][..], "mana-potion", 1), (&["smoke"], "puff", 3)] {
        let entry = find(words)["art"][0]["snippet"].take();
        let mut recipe: Value = serde_json::from_str(&format!("{{ {} }}", entry.as_str().unwrap())).unwrap();
        recipe["packs"] = packs.clone();
        assert_eq!(project.bake(recipe).entries(clip).len(), frames);
    }
    assert_eq!(find(&["a", "png", "out"])["art"].to_string().matches("out/").count(), 0);
    let cast = json!({
        "models": ["pack:kit/Bodies/Giant.gltf", "pack:kit/Bodies/Knight.gltf"],
        "animations": ["Wave"],
        "animationFiles": ["pack:kit/Moves/General.gltf"],
    });
    assert_eq!([&find(&["knight"])["casts"], &find(&["potion"])["casts"]], [&json!([cast]), &json!([])]);
}

#[test]
fn inspect_gives_the_names_and_the_scale_that_a_bake_uses() {
    let project = Project::new();
    let (packs, _) = fetched(&project);
    let inspect = |path| project.run(&["inspect", path]).succeeded().json;
    let model = inspect("pack:kit/Bodies/Knight.gltf");
    assert_eq!([&model["size"], &model["triangles"]], [&json!([1.75, 2.0, 0.0]), &json!(4)]);
    assert_eq!(each(&model["nodes"], "parent"), json!([null, "Hips", "LeftArm"]));
    let atlas = project
        .bake(json!({ "packs": packs, "actors": { "k": { "model": "pack:kit/Bodies/Knight.gltf" } } }));
    assert_eq!(model["pixelsPerUnit"], atlas.manifest["clips"]["k_idle_s"]["pixelsPerUnit"]);
    assert!(model["pixelsPerUnit"].is_number());
    assert_eq!(
        inspect("pack:kit/Moves/General.gltf")["animations"],
        json!([{ "name": "Wave", "duration": 1.0 }])
    );
    assert_eq!(each(&inspect("pack:kit/Smoke")["frames"], "size"), json!([[4, 4], [4, 4], [4, 4]]));
    let tall = &inspect("flame")["parameters"][0];
    assert_eq!(
        [&tall["name"], &tall["default"], &tall["range"]],
        [&json!("tall"), &json!(0.76), &json!([0.25, 0.78])]
    );
    assert_eq!(inspect("pack:kit/fx/splash.wgsl")["description"], "A wet splash.");
    assert_eq!(project.run(&["inspect", "gone.glb"]).codes(), ["missing-file"]);
}

/// The nodes and the animations of a `.glb`, with nothing to draw.
fn moves_of(glb: &[u8]) -> Vec<u8> {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let mut json =
        without_meshes(crate::gltf::Gltf(serde_json::from_slice(&glb[20..20 + length]).unwrap())).text();
    json += &" ".repeat(json.len().next_multiple_of(4) - json.len());
    let rest = &glb[20 + length..];
    let header = [0x4654_6c67, 2, (20 + json.len() + rest.len()) as u32, json.len() as u32, 0x4e4f_534a];
    [bytemuck::cast_slice(&header), json.as_bytes(), rest].concat()
}

#[test]
#[ignore = "needs the reference data"]
fn the_manuals_cast_bakes_from_a_mirror() {
    let model = |name: &str| fs::read(data::folder().join("data/models").join(name)).unwrap();
    let zip = archive(&[
        ("Knight.glb", &model("kaykit/Knight.glb")),
        ("Moves.glb", &moves_of(&model("kaykit/Knight.glb"))),
        ("Staff.gltf", &model("kaykit/Skeleton_Staff.gltf")),
        ("Skeleton_Staff.bin", &model("kaykit/Skeleton_Staff.bin")),
        ("skeleton_texture.png", &model("kaykit/skeleton_texture.png")),
    ]);
    let page = fs::read_to_string(repository("docs/packs.md")).unwrap();
    let recipe = page.split("```jsonc\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(recipe.lines().count() < 20);
    let project = Project::new();
    project.write("mirror/kaykit.zip", &zip).write("vfxbake.json", recipe.replace("...", &sha256(&zip)));
    project.run(&["fetch", "--mirror", "mirror"]).succeeded();
    let atlas = Atlas::read(&project, project.run(&["bake", "--strict", "--backend", "cpu"]).succeeded());
    assert_eq!(project.text("out/heroes_credits.txt"), "knight, mage\nAuthor: Kay Lousberg\nLicence: CC0\n");
    let frames = atlas.frames("mage_walk_sw", "albedo");
    let count = |is: fn([u8; 4]) -> bool| frames[0].pixels().filter(|pixel| is(pixel.0)).count();
    assert!(count(|pixel| pixel == [0, 0, 0, 255]) > 50 && count(|pixel| pixel == [0, 0, 0, 102]) > 50);
    assert_ne!(frames[0], frames[2]);
}
