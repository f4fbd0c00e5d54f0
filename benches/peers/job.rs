//! Whole processes: the real job beside the script that it replaces, and how a bake scales.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use ctt_astcenc::Preset;
use serde_json::{Value, json};
use vfxbake::ColorSpace;

use crate::arm::{Arm, psnr};
use crate::process::{Cost, JOB_ROUNDS, cost, flagship, median};
use crate::{data, heading};

/// The costs of each round.
fn race<const N: usize>(commands: [&[&OsStr]; N]) -> Vec<[Cost; N]> {
    (0..JOB_ROUNDS).map(|_| commands.map(cost)).collect()
}

fn row(name: &str, rounds: &[[Cost; 3]], which: usize, ratio: &str) {
    let parts: [fn(Cost) -> f64; 3] = [|cost| cost.wall, |cost| cost.cpu, |cost| cost.mebibytes];
    let [wall, cpu, mebibytes] = parts.map(|part| median(rounds, |round| part(round[which])));
    println!("| {name} | {wall:.2} s | {cpu:.2} s | {mebibytes:.0} MiB | {ratio} |");
}

fn bake<'a>(recipe: &'a Path, out: &'a Path, threads: &'a str) -> Vec<&'a OsStr> {
    let words = [
        env!("CARGO_BIN_EXE_vfxbake"),
        "bake",
        "--no-cache",
        "--backend",
        "cpu",
        "--threads",
        threads,
        "--out",
    ];
    words.into_iter().map(OsStr::new).chain([out.as_os_str(), recipe.as_os_str()]).collect()
}

pub(crate) fn compare() {
    let scratch = tempfile::tempdir().unwrap();
    let [ours, theirs, tenfold] = ["ours", "theirs", "tenfold.json"].map(|name| scratch.path().join(name));
    let (real, script) = (data::folder().join("data/real.json"), data::folder().join("tools/baseline.py"));
    let python = data::python();
    let script = [python.as_os_str(), script.as_os_str(), real.as_os_str(), theirs.as_os_str()];
    let real = race([&bake(&real, &ours, "1"), &bake(&real, &ours, "2"), &script]);
    heading(&["Page of the real job: ASTC, PNG, WebP", "vfxbake", "Script"]);
    for (stem, space) in [("real", ColorSpace::Srgb), ("real_normal", ColorSpace::Linear)] {
        let [ours, theirs] = [&ours, &theirs].map(|folder| describe(&folder.join(stem), space));
        println!("| `{stem}` | {ours} | {theirs} |");
    }

    let flagship = flagship();
    fs::write(&tenfold, repeated(&flagship, 10).to_string()).unwrap();
    let flagship =
        race([&bake(&flagship, &ours, "1"), &bake(&flagship, &ours, "2"), &bake(&tenfold, &theirs, "2")]);
    heading(&["Bake", "Wall time", "CPU time", "Peak memory", "Ratio"]);
    for (name, rounds) in [("Real job", &real), ("Flagship", &flagship)] {
        row(&format!("{name}, 1 thread"), rounds, 0, "");
        let speed_up = median(rounds, |[one, two, _]| one.wall / two.wall);
        row(&format!("{name}, 2 threads"), rounds, 1, &format!("{speed_up:.2}x as fast"));
    }
    let slower = median(&real, |[_, ours, script]| script.cpu / ours.cpu);
    row("Real job, by the script", &real, 2, &format!("{slower:.1}x the CPU time"));
    let time = median(&flagship, |[_, one, ten]| ten.cpu / one.cpu);
    let memory = median(&flagship, |[_, one, ten]| ten.mebibytes / one.mebibytes);
    row(
        "Ten flagships, 2 threads",
        &flagship,
        2,
        &format!("{time:.1}x the CPU time, {memory:.2}x the memory"),
    );
}

fn describe(stem: &Path, space: ColorSpace) -> String {
    let [png, webp, astc] =
        ["png", "webp", "astc"].map(|extension| fs::read(stem.with_extension(extension)).unwrap());
    let page = image::load_from_memory(&png).unwrap().into_rgba8();
    let quality = psnr(&page, &Arm::new(4, space, Preset::Fastest).decode(&astc[16..], page.dimensions()));
    format!("{quality:.2} dB, {} kB, {} kB", png.len() / 1000, webp.len() / 1000)
}

/// Each copy has a pivot of its own, so that no two share a cell.
fn repeated(recipe: &Path, copies: u32) -> Value {
    let mut recipe: Value = serde_json::from_slice(&fs::read(recipe).unwrap()).unwrap();
    let clips = recipe["clips"].take();
    for (copy, (name, clip)) in
        (0..copies).flat_map(|copy| clips.as_object().unwrap().iter().map(move |clip| (copy, clip)))
    {
        recipe["clips"][format!("{name}_{copy}")] = clip.clone();
        recipe["clips"][format!("{name}_{copy}")]["pivot"] = json!([0.5 + 0.001 * f64::from(copy), 0.9]);
    }
    recipe
}
