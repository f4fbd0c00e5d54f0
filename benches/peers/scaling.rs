//! What ten times the job costs, for the kinds of job that could grow faster than they should.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::heading;
use crate::process::{Cost, cost, median};

const ROUNDS: usize = 5;

fn save(project: &Path, name: &str, side: u32, number: usize) {
    let path = project.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    RgbaImage::from_pixel(side, side, Rgba([number as u8, (number >> 8) as u8, 200, 255]))
        .save(path)
        .unwrap();
}

fn clips(count: usize, clip: impl Fn(usize) -> Value) -> Value {
    (0..count).map(|number| (format!("clip_{number}"), clip(number))).collect()
}

fn patterns(project: &Path, count: usize) -> Value {
    (0..8 * count).for_each(|file| save(project, &format!("art/s{}x_{}.png", file / 8, file % 8), 8, file));
    clips(count, |number| json!({ "images": format!("art/s{number}x_*.png") }))
}

fn named_files(project: &Path, count: usize) -> Value {
    (0..count).for_each(|number| save(project, &format!("art/{number}.png"), 8, number));
    clips(count, |number| json!({ "images": format!("art/{number}.png") }))
}

fn one_folder(project: &Path, count: usize) -> Value {
    named_files(project, count);
    clips(1, |_| json!({ "images": "art" }))
}

fn one_sheet(project: &Path, count: usize) -> Value {
    save(project, "sheet.png", 32 * (count as f64).sqrt().ceil() as u32, 0);
    let side = (count as f64).sqrt().ceil();
    clips(count, |number| json!({ "sheet": "sheet.png", "grid": [side, side], "select": number }))
}

/// Half are named after a clip, and half after nothing.
fn overrides(project: &Path, count: usize) -> Value {
    (count / 2..count + count / 2)
        .for_each(|number| save(project, &format!("overrides/clip_{number}.png"), 8, number));
    named_files(project, count)
}

fn glow(project: &Path, radius: usize) -> Value {
    save(project, "light.png", 1000, 0);
    clips(1, |_| json!({ "images": "light.png", "blend": "add", "glow": [radius, 1] }))
}

pub(crate) fn compare() {
    type Job = fn(&Path, usize) -> Value;
    heading(&["Job, 2 threads, no cache", "Wall time", "At ten times", "Ratio"]);
    let jobs: [(&str, usize, Job); 6] = [
        ("clips by pattern, of 8 files each in one folder", 170, patterns),
        ("clips of one named file", 500, named_files),
        ("files in one clip", 400, one_folder),
        ("clips of one sheet", 500, one_sheet),
        ("overrides, half of them stray", 500, overrides),
        ("pixels of glow on a 1000 px frame", 40, glow),
    ];
    for (name, size, job) in jobs {
        let projects = [size, 10 * size].map(|size| {
            let project = tempfile::tempdir().unwrap();
            let recipe = json!({ "name": "a", "formats": ["png"], "clips": job(project.path(), size) });
            fs::write(project.path().join("vfxbake.json"), recipe.to_string()).unwrap();
            project
        });
        let flags =
            [env!("CARGO_BIN_EXE_vfxbake"), "bake", "--backend", "cpu", "--threads", "2", "--no-cache"]
                .map(OsStr::new);
        let round =
            |_| projects.each_ref().map(|project| cost(&[&flags[..], &[project.path().as_ref()]].concat()));
        let rounds: Vec<[Cost; 2]> = (0..ROUNDS).map(round).collect();
        let [small, large] = [0, 1].map(|which| median(&rounds, |round| round[which].wall));
        println!(
            "| {size} {name} | {small:.2} s | {large:.2} s | {:.1}x |",
            median(&rounds, |round| round[1].wall / round[0].wall)
        );
    }
}
