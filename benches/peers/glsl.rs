//! The same shader in GLSL and in WGSL, as whole runs of `render`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::heading;
use crate::process::{JOB_ROUNDS, cost, median};

pub(crate) fn compare() {
    let (twins, folder) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/twins"), tempfile::tempdir().unwrap());
    heading(&["8 frames of 512x512", "WGSL", "GLSL", "Ratio"]);
    for name in ["march", "clouds"] {
        let files = ["wgsl", "glsl"].map(|language| {
            (twins.join(format!("{name}.{language}")), folder.path().join(format!("{language}.png")))
        });
        let render = |(shader, out): &(PathBuf, PathBuf)| {
            let words =
                "render --backend cpu --threads 1 --set frame=512,512 --out".split(' ').map(OsStr::new);
            let binary = OsStr::new(env!("CARGO_BIN_EXE_vfxbake"));
            cost(&Vec::from_iter([binary].into_iter().chain(words).chain([out, shader].map(AsRef::as_ref))))
        };
        let rounds = Vec::from_iter((0..JOB_ROUNDS).map(|_| files.each_ref().map(render)));
        let [wgsl, glsl] = files.map(|(_, out)| image::open(out).unwrap().into_bytes());
        let difference: usize = wgsl.iter().zip(&glsl).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
        assert!(difference < wgsl.len() / 10, "the twins of `{name}` draw different pictures");
        let [wgsl, glsl] = [0, 1].map(|language| median(&rounds, |round| round[language].cpu));
        println!("| {name} | {wgsl:.2} s | {glsl:.2} s | {:.2}x |", median(&rounds, |[a, b]| b.cpu / a.cpu));
    }
}
