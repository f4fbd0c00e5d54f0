//! A whole `find` among 5,000 files, in a project and in a pack.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::heading;
use crate::process::{JOB_ROUNDS, cost, median};

const WORDS: [&str; 10] =
    ["Knight", "Skeleton", "Sword", "Potion", "Wall", "Tree", "Coin", "Dragon", "Barrel", "Torch"];

/// One in five is a model with 40 animations and 40 bones. An image is never opened, so it is empty.
fn files() -> impl Iterator<Item = (String, String)> {
    (0..5000).map(|number| {
        let word = |place: usize| WORDS[number / place % WORDS.len()];
        let path = format!("{}s/Set{}/{}{}_{number}x", word(500), number / 100, word(10), word(1));
        let named = |start: &str| Vec::from_iter((0..40).map(|own| json!({ "name": format!("{start}_{own}") })));
        let mut model = json!({ "asset": { "version": "2.0" }, "nodes": named(word(100)), "animations": named("Attack") });
        model["skins"] = json!([{ "joints": Vec::from_iter(0..40) }]);
        (model["nodes"][0]["mesh"], model["meshes"]) = (json!(0), json!([{ "primitives": [] }]));
        for animation in model["animations"].as_array_mut().unwrap() {
            (animation["channels"], animation["samplers"]) = (json!([]), json!([]));
        }
        if number % 5 == 0 { (path + ".gltf", model.to_string()) } else { (path + ".png", String::new()) }
    })
}

fn loose(project: &Path) {
    for (path, content) in files().map(|(path, content)| (project.join(path), content)) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

fn packed(project: &Path) {
    let mut zip = ZipWriter::new(File::create(project.join("kit.zip")).unwrap());
    for (path, content) in files() {
        zip.start_file(path, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let mut fetch = Command::new(env!("CARGO_BIN_EXE_vfxbake"));
    fetch.args(["fetch", "--quiet", "--add", "kit.zip"]).current_dir(project);
    assert!(fetch.env("VFXBAKE_CACHE", project.join(".cache")).status().unwrap().success());
}

pub(crate) fn compare() {
    heading(&["`find skeleton attack` among 5,000 files", "The first", "Once indexed"]);
    for (place, fill) in [("In the project", loose as fn(&Path)), ("In a pack", packed)] {
        let project = tempfile::tempdir().unwrap();
        fs::write(project.path().join("vfxbake.json"), r#"{ "name": "a" }"#).unwrap();
        fill(project.path());
        let cache = format!("VFXBAKE_CACHE={}", project.path().join(".cache").display());
        let words = ["env", &cache, env!("CARGO_BIN_EXE_vfxbake"), "find", "skeleton", "attack", "--recipe"];
        let find = |_| [cost(&[&words.map(OsStr::new)[..], &[project.path().as_ref()]].concat())];
        let rounds = Vec::from_iter((0..=JOB_ROUNDS).map(find));
        let [first, later] =
            [&rounds[..1], &rounds[1..]].map(|rounds| 1e3 * median(rounds, |[cost]| cost.wall));
        println!("| {place} | {first:.0} ms | {later:.0} ms |");
    }
}
