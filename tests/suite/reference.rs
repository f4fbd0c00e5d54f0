//! Real art, and a checker that shares no code with the product.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::data;
use crate::project::{BLUE, CLEAR, Project, RED, repository, sha256};

fn verify(recipe: &Path, backend: &str) {
    let mut parsed: Value = serde_json::from_slice(&fs::read(recipe).expect("the recipe is there")).unwrap();
    for clip in parsed["clips"].as_object_mut().unwrap().values_mut() {
        for (_, path) in clip
            .as_object_mut()
            .unwrap()
            .iter_mut()
            .filter(|(key, _)| ["images", "sheet"].contains(&key.as_str()))
        {
            *path = json!(recipe.with_file_name(path.as_str().unwrap()));
        }
    }
    (parsed["name"], parsed["formats"]) = (json!("a"), json!(["png", "webp", "astc", "bgra"]));
    for trim in [false, true] {
        parsed["atlas"]["trim"] = json!(trim);
        let project = Project::new();
        project.recipe(parsed.clone()).run(&["bake", "--strict", "--backend", backend]).succeeded();
        let checker = data::folder().join("tools/verify_atlas.py");
        let output =
            Command::new(data::python()).arg(checker).arg(project.path("out/a.json")).output().unwrap();
        assert!(
            output.status.success(),
            "trim {trim}: {}",
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        );
        let files = project.files("out");
        assert!(
            ["a", "a_normal"]
                .iter()
                .all(|stem| files[&format!("{stem}.webp")].len() < files[&format!("{stem}.png")].len())
        );
    }
}

#[test]
#[ignore = "needs the reference data, Python and astcenc"]
fn the_cpu_keeps_the_contract() {
    verify(&data::folder().join("data/real.json"), "cpu");
    verify(&repository("manifests/savage_primal_skills.json"), "cpu");
}

#[test]
#[ignore = "needs the reference data, Python, astcenc and a GPU adapter"]
fn the_gpu_keeps_the_contract() {
    verify(&data::folder().join("data/real.json"), "gpu");
    verify(&repository("manifests/savage_primal_skills.json"), "gpu");
}

#[test]
#[ignore = "needs the reference data"]
fn every_kind_of_png_imports_with_the_right_pixels() {
    let folder = data::folder().join("data/pngsuite");
    let digests = fs::read_to_string(folder.join("rgba8.sha256")).unwrap();
    let digests: Vec<_> = digests.lines().map(|line| line.split_once("  ").unwrap()).collect();
    assert_eq!(digests.len(), 161);
    let clips = digests.iter().map(|(_, name)| (name.to_string(), json!({ "images": folder.join(name) })));
    let atlas =
        Project::new().bake(json!({ "maps": ["albedo"], "clips": serde_json::Map::from_iter(clips) }));
    for (digest, name) in digests {
        // Dilation repaints clear pixels, so the digest gets those from a plain decoder.
        let (mut frame, plain) =
            (atlas.first(name, "albedo"), image::open(folder.join(name)).unwrap().into_rgba8());
        for (ours, plain) in frame.pixels_mut().zip(plain.pixels()).filter(|(ours, _)| ours[3] == 0) {
            ours.0[..3].copy_from_slice(&plain.0[..3]);
        }
        assert_eq!(sha256(frame.as_raw()), digest, "{name}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn the_files_that_common_decoders_get_wrong_import_rightly() {
    const GREEN: [u8; 4] = [0, 255, 0, 255];
    let files = data::folder().join("data/awkward").read_dir().unwrap().map(|entry| entry.unwrap());
    let clips = files.map(|file| (file.file_name().into_string().unwrap(), json!({ "images": file.path() })));
    let atlas =
        Project::new().bake(json!({ "atlas": { "dilate": 0 }, "clips": serde_json::Map::from_iter(clips) }));
    let pixels = |name| -> Vec<Vec<_>> {
        atlas
            .frames(name, "albedo")
            .iter()
            .map(|frame| frame.pixels().map(|pixel| pixel.0).collect())
            .collect()
    };
    assert_eq!(pixels("apng_dispose.png"), [[RED, RED], [GREEN, CLEAR], [CLEAR, BLUE]]);
    assert!(pixels("apng_over.png")[1].iter().all(|pixel| pixel[3] == 255));
    assert_eq!(pixels("apng_16bit.png"), [[RED, RED], [RED, BLUE]]);
    assert_eq!(pixels("linear.exr"), [[[118, 118, 118, 255], [118, 118, 118, 128]]]);
    let gif = image::load_from_memory(&fs::read(data::folder().join("data/awkward/gif_named.png")).unwrap());
    assert_eq!(atlas.first("gif_named.png", "albedo"), gif.unwrap().into_rgba8());
    assert_eq!(
        Vec::from_iter(atlas.entries("play_once.gif").iter().map(|frame| &frame["duration"])),
        [0.1, 0.04, 0.5]
    );
    assert_eq!(atlas.manifest["clips"]["play_once.gif"]["loop"], false);
}
