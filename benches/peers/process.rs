//! What a whole process costs.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// A whole process is too long to fall between bursts of noise, so it needs more tries.
pub(crate) const JOB_ROUNDS: usize = 15;

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) wall: f64,
    pub(crate) cpu: f64,
    pub(crate) mebibytes: f64,
}

/// By GNU time, which counts a process's children too.
pub(crate) fn cost(command: &[&OsStr]) -> Cost {
    let started = Instant::now();
    let output = Command::new("time")
        .args(["-f", "%U %S %M"])
        .args(command)
        .stdout(Stdio::null())
        .output()
        .expect("GNU time is installed");
    let (wall, report) = (started.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{report}");
    let figures: Vec<f64> =
        report.lines().last().unwrap().split(' ').map(|figure| figure.parse().unwrap()).collect();
    Cost { wall, cpu: figures[0] + figures[1], mebibytes: figures[2] / 1024.0 }
}

/// A ratio is taken within each round, as the machine's speed drifts from one to the next.
pub(crate) fn median<const N: usize>(rounds: &[[Cost; N]], figure: impl Fn(&[Cost; N]) -> f64) -> f64 {
    middle(rounds.iter().map(figure))
}

pub(crate) fn middle(figures: impl Iterator<Item = f64>) -> f64 {
    let mut figures = Vec::from_iter(figures);
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

pub(crate) fn flagship() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("manifests/savage_primal_skills.json")
}
