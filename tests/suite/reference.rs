//! Real art, and a checker that shares no code with the product.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use ctt_astcenc::Preset;
use serde_json::{Value, json};
use vfxbake::{Backend, BakeOptions, Baker, Quality};

use crate::arm::{Arm, psnr};
use crate::data;
use crate::project::{Project, is_blessing, repository};

#[test]
#[ignore = "needs the reference data"]
fn no_texture_loses_quality() {
    /// Less than any real change to the search, and more than the rounding of the file.
    const TOLERANCE: f64 = 0.02;
    let baker = Baker::new(BakeOptions::default().backend(Backend::Cpu)).unwrap();
    let (mut measured, mut lead) = (BTreeMap::new(), 0.0);
    for (name, image, space) in data::textures() {
        let mut arm = Arm::new(space, Preset::Fastest);
        let ours = |quality| {
            baker.encode_astc(image.dimensions().into(), &image, space, quality).unwrap().split_off(16)
        };
        let [fast, balanced, fastest] = [ours(Quality::Fast), ours(Quality::Balanced), arm.encode(&image)]
            .map(|blocks| psnr(&image, &arm.decode(&blocks, image.dimensions())));
        measured.insert(name, [fast, balanced]);
        lead += fast - fastest;
    }
    assert!(lead > 0.0, "`fast` is worse than astcenc -fastest");

    let path = repository("tests/astc_psnr.csv");
    if is_blessing() {
        let rows: String = measured
            .iter()
            .map(|(name, [fast, balanced])| format!("{name},{fast:.2},{balanced:.2}\n"))
            .collect();
        fs::write(&path, format!("image,fast,balanced\n{rows}")).unwrap();
    }
    let baselines = fs::read_to_string(path).unwrap();
    assert_eq!(baselines.lines().count(), 1 + measured.len());
    for row in baselines.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>()) {
        let holds =
            |preset: usize| measured[row[0]][preset] > row[1 + preset].parse::<f64>().unwrap() - TOLERANCE;
        assert!(holds(0) && holds(1), "{row:?} fell to {:?}", measured[row[0]]);
    }
}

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
