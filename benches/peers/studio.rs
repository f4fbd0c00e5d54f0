//! How soon the studio's server answers an edit, against a cold bake of the flagship.

use std::ffi::OsStr;
use std::fs;
use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};

use crate::heading;
use crate::process::{JOB_ROUNDS, cost, middle};
use crate::studio_client::Studio;

fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

pub(crate) fn compare() {
    let scratch = tempfile::tempdir().unwrap();
    let (program, project) = (OsStr::new(env!("CARGO_BIN_EXE_vfxbake")), scratch.path());
    let flags = ["--backend", "cpu", "--threads", "2", "--no-cache"].map(OsStr::new);
    cost(&[program, "init".as_ref(), project.as_ref()]);
    let studio = Studio::start(Command::new(program).arg("studio").arg(project).args(flags));
    let described = studio.json("POST /api/project", &json!({}));
    let frames = |clip: &Value, edits: Value, first: u32, count: u32| {
        let wanted = json!({ "clip": clip["name"], "edits": edits, "first": first, "count": count });
        assert_eq!(studio.ask("POST /api/frames", &wanted).0, 200);
    };
    let whole = |clip| frames(clip, json!([]), 0, u32::MAX);
    let mut clips = Vec::from_iter(
        described["clips"].as_array().unwrap().iter().map(|clip| (seconds(|| whole(clip)), clip)),
    );
    clips.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (_, clip) = clips[clips.len() / 2];
    let (name, parameters) =
        (clip["name"].as_str().unwrap(), clip["layers"][0]["parameters"].as_array().unwrap());
    let slider = parameters.iter().find(|parameter| parameter["type"] == "float").unwrap();
    let shader = project
        .join(format!("effects/{}.wgsl", described["recipe"]["clips"][name]["effect"].as_str().unwrap()));

    let round = |round: usize| {
        _ = fs::remove_dir_all(project.join("out"));
        let cold = cost(&[&[program, "bake".as_ref(), project.as_ref()], &flags[..]].concat()).wall;
        let drag = |frame: u32| {
            let value = slider["default"].as_f64().unwrap() * (1.0 - f64::from(1 + frame) / 1e3);
            let edits = json!([{ "path": ["clips", name, "params", slider["name"]], "value": value }]);
            seconds(|| frames(clip, edits, frame, 1))
        };
        let slid = middle((0..clip["settings"]["frames"].as_u64().unwrap() as u32).map(drag));
        let generation = studio.json("GET /api/changes?since=0", &Value::Null)["generation"].clone();
        let saved = seconds(|| {
            fs::write(
                &shader,
                format!("{}\nconst EDIT_{round} = 1;\n", fs::read_to_string(&shader).unwrap()),
            )
            .unwrap();
            studio.ask(&format!("GET /api/changes?since={generation}"), &Value::Null);
            studio.ask("POST /api/project", &json!({}));
            whole(clip);
        });
        [cold, slid, saved]
    };
    let rounds = Vec::from_iter((0..JOB_ROUNDS).map(round));
    heading(&[&format!("Studio, `{name}`"), "Wall time", "Of a cold bake"]);
    for (which, what) in [(1, "A slider, to its frame"), (2, "A shader save, to the whole clip")] {
        let (time, share) = (
            middle(rounds.iter().map(|round| round[which])),
            middle(rounds.iter().map(|round| round[which] / round[0])),
        );
        println!("| {what} | {:.1} ms | {:.2}% |", 1e3 * time, 100.0 * share);
    }
}
