//! What the cache saves: the flagship unchanged, and after an edit to each of its shaders in turn.

use std::ffi::OsStr;
use std::fs;

use serde_json::{Value, json};

use crate::heading;
use crate::process::{Cost, cost, median};

pub(crate) fn compare() {
    heading(&["Flagship, 2 threads", "Cold", "Unchanged", "One shader edited"]);
    for (name, formats) in
        [("ASTC alone", json!(["astc"])), ("PNG, WebP and ASTC", json!(["png", "webp", "astc"]))]
    {
        let scratch = tempfile::tempdir().unwrap();
        let (program, project) = (OsStr::new(env!("CARGO_BIN_EXE_vfxbake")), scratch.path());
        cost(&[program, "init".as_ref(), project.as_ref()]);
        let mut recipe: Value =
            serde_json::from_slice(&fs::read(project.join("vfxbake.json")).unwrap()).unwrap();
        (recipe["formats"], recipe["exports"]) = (formats, json!([]));
        fs::write(project.join("vfxbake.json"), recipe.to_string()).unwrap();

        let cache = project.join("cache");
        let flags = ["bake", "--backend", "cpu", "--threads", "2", "--cache"].map(OsStr::new);
        let bake = || cost(&[&[program], &flags[..], &[cache.as_ref(), project.as_ref()]].concat());
        let round = |shader: fs::DirEntry| {
            [&cache, &project.join("out")].into_iter().for_each(|folder| _ = fs::remove_dir_all(folder));
            let (cold, unchanged, source) = (bake(), bake(), fs::read_to_string(shader.path()).unwrap());
            // Its light changes, and with it its cells and every page.
            fs::write(shader.path(), format!("{source}\n//! @glow 0.02 0.3\n")).unwrap();
            let edited = bake();
            fs::write(shader.path(), source).unwrap();
            [cold, unchanged, edited]
        };
        let rounds: Vec<[Cost; 3]> =
            project.join("effects").read_dir().unwrap().flatten().map(round).collect();
        for kind in ["wall", "CPU"] {
            let part = |cost: Cost| if kind == "wall" { cost.wall } else { cost.cpu };
            let share = |which: usize| 100.0 * median(&rounds, |round| part(round[which]) / part(round[0]));
            let cold = median(&rounds, |round| part(round[0]));
            println!("| {name}, {kind} time | {cold:.2} s | {:.1}% | {:.0}% |", share(1), share(2));
        }
    }
}
