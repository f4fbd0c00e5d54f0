//! How soon the studio's server answers: an edit of the flagship or of a fluid, and the opening of thousands of sprites.

use std::cell::Cell;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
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

const FLAGS: [&str; 5] = ["--backend", "cpu", "--threads", "2", "--no-cache"];

fn start(project: &Path) -> Studio {
    Studio::start(Command::new(env!("CARGO_BIN_EXE_vfxbake")).arg("studio").arg(project).args(FLAGS))
}

fn project_of(recipe: &Value) -> tempfile::TempDir {
    let project = tempfile::tempdir().unwrap();
    fs::write(project.path().join("vfxbake.json"), recipe.to_string()).unwrap();
    project
}

fn print_row(what: &str, times: impl Iterator<Item = f64>) {
    println!("| {what} | {:.0} ms |", 1e3 * middle(times));
}

pub(crate) fn compare() {
    flagship();
    fluid();
    sprites();
}

/// The median is over the frames of the clip, as each may be the one that is shown.
fn fluid() {
    const FRAMES: u32 = 32;
    let project = project_of(&json!({ "name": "a", "clips": { "c": { "effect": "fireball" } } }));
    let studio = start(project.path());
    let value = Cell::new(0.999);
    let wanted = |parameter: &str, first: u32, count: u32, is_coarse: bool| {
        // Each request has a value of its own, so that none finds another's snapshots.
        let edits = json!([{ "path": ["clips", "c", "params", parameter], "value": value.replace(value.get() - 1e-3) }]);
        json!({ "clip": "c", "edits": edits, "first": first, "count": count, "coarse": is_coarse, "stream": true })
    };
    let whole = seconds(|| {
        assert_eq!(studio.frames(&wanted("brightness", 0, FRAMES, false)).count(), FRAMES as usize)
    });
    let slide = |parameter: &str, frame: u32| {
        seconds(|| {
            let reply = studio.frames(&wanted(parameter, frame, 1, true)).next().unwrap();
            assert_eq!((reply.planes.len(), &reply.header["coarse"]), (3, &json!(parameter == "power")));
        })
    };
    let (look, motion) = (|frame| slide("brightness", frame), |frame| slide("power", frame));
    let [looks, motions] =
        [&look as &dyn Fn(u32) -> f64, &motion].map(|edit| Vec::from_iter((0..FRAMES).map(edit)));
    // The page starts the fine grid once a slider rests, so the next edit has to end that work first.
    let interrupt = |frame: u32| {
        let mut running = studio.frames(&wanted("turbulence", 4, FRAMES, false));
        running.next();
        motion(frame)
    };
    heading(&["Studio, `fireball`", "Wall time"]);
    for (what, times) in [("A change of its look", looks), ("A change of its motion, coarse", motions)] {
        print_row(&format!("{what}: the median frame"), times.iter().copied());
        print_row(&format!("{what}: the slowest frame"), times.into_iter().reduce(f64::max).into_iter());
    }
    print_row("The same while the fine grid runs: the median frame", (0..FRAMES).step_by(4).map(interrupt));
    print_row("The whole clip on its own grid", [whole].into_iter());
}

fn sprites() {
    let project = project_of(&json!({ "name": "a", "sprites": [{ "from": "art" }] }));
    for number in 0..5000u32 {
        let folder = project.path().join(format!("art/set{}", number / 100));
        let pixel = |x: u32, y: u32| image::Rgba([(x * 4) as u8, (y * 4) as u8, number as u8, 255]);
        fs::create_dir_all(&folder).unwrap();
        image::RgbaImage::from_fn(16 + number % 49, 64, pixel)
            .save(folder.join(format!("s{number}x.png")))
            .unwrap();
    }
    let round = |_| {
        let started = Instant::now();
        let studio = start(project.path());
        let listed = studio.json("POST /api/project", &json!({}))["sprites"].take();
        let (opened, listed) = (started.elapsed().as_secs_f64(), listed.as_array().unwrap());
        assert_eq!(listed.len(), 5000);
        let show = |sprite: &Value| {
            assert_eq!(studio.frames(&json!({ "clip": sprite["name"], "first": 0, "count": 1 })).count(), 1);
        };
        [opened, seconds(|| listed[2500..2530].iter().for_each(show))]
    };
    let rounds = Vec::from_iter((0..JOB_ROUNDS).map(round));
    heading(&["Studio, 5,000 sprites", "Wall time"]);
    print_row("From the server's start to the list", rounds.iter().map(|[opened, _]| *opened));
    print_row("The first 30 thumbnails", rounds.iter().map(|[_, shown]| *shown));
}

fn flagship() {
    let scratch = tempfile::tempdir().unwrap();
    let (program, project) = (OsStr::new(env!("CARGO_BIN_EXE_vfxbake")), scratch.path());
    let flags = FLAGS.map(OsStr::new);
    cost(&[program, "init".as_ref(), project.as_ref()]);
    let studio = start(project);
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
