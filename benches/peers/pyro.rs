//! The fireball beside Blender's fire, and how its cost grows with threads, cells and frames.

use std::ffi::OsStr;
use std::fs;
use std::process::Command;

use serde_json::json;

use crate::process::{Cost, cost, median};
use crate::{data, heading};

const FRAMES: u32 = 32;

fn fireball(side: u32, frames: u32, threads: &str) -> Cost {
    let project = tempfile::tempdir().unwrap();
    let clip = json!({ "effect": "fireball", "frames": frames, "simulation": { "grid": side, "steps": 1, "warmup": 0 } });
    fs::write(
        project.path().join("vfxbake.json"),
        json!({ "name": "a", "formats": ["png"], "clips": { "c": clip } }).to_string(),
    )
    .unwrap();
    let flags =
        [env!("CARGO_BIN_EXE_vfxbake"), "bake", "--backend", "cpu", "--no-cache", "--threads", threads]
            .map(OsStr::new);
    cost(&[&flags[..], &[project.path().as_ref()]].concat())
}

/// CPU seconds. The script renders three frames, and their mean stands for all.
fn blender() -> f64 {
    let (script, out) = (data::folder().join("tools/blender_pyro.py"), tempfile::tempdir().unwrap());
    let mut command = Command::new("blender");
    command
        .args(["-b", "--factory-startup", "-t", "1", "-P"])
        .arg(script)
        .args(["--", "96", &FRAMES.to_string()])
        .arg(out.path());
    let report = String::from_utf8(command.output().expect("Blender is installed").stdout).unwrap();
    let seconds = |line: &str| line.split_once("cpu=")?.1.split('s').next()?.parse::<f64>().ok();
    let [simulating, a, b, c] = Vec::from_iter(report.lines().filter_map(seconds))[..] else {
        panic!("{report}")
    };
    simulating + (a + b + c) / 3.0 * f64::from(FRAMES)
}

pub(crate) fn compare() {
    let round = |_| {
        [
            fireball(96, FRAMES, "1"),
            fireball(96, FRAMES, "2"),
            fireball(192, FRAMES, "1"),
            fireball(96, 4 * FRAMES, "1"),
        ]
    };
    // Blender runs between the rounds, so that both meet the same noise.
    let (mut rounds, peer) = (Vec::from_iter((0..1).map(round)), blender());
    rounds.extend((0..2).map(round));
    heading(&["Fireball, a step for each frame of 256 px", "Wall time", "CPU time", "Peak memory", "Ratio"]);
    let ratios = [
        (
            "96³, 32 frames, 1 thread",
            format!("{:.0}x as fast as Blender's {peer:.0} s", peer / median(&rounds, |round| round[0].cpu)),
        ),
        (
            "The same, 2 threads",
            format!("{:.2}x as fast", median(&rounds, |round| round[0].wall / round[1].wall)),
        ),
        (
            "192³, 32 frames",
            format!("{:.1}x the CPU time", median(&rounds, |round| round[2].cpu / round[0].cpu)),
        ),
        (
            "96³, 128 frames",
            format!("{:.2}x the memory", median(&rounds, |round| round[3].mebibytes / round[0].mebibytes)),
        ),
    ];
    for (which, (name, ratio)) in ratios.into_iter().enumerate() {
        let part = |part: fn(Cost) -> f64| median(&rounds, |round| part(round[which]));
        println!(
            "| {name} | {:.1} s | {:.1} s | {:.0} MiB | {ratio} |",
            part(|cost| cost.wall),
            part(|cost| cost.cpu),
            part(|cost| cost.mebibytes)
        );
    }
}
