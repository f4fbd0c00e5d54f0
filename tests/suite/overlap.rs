//! Bakes, saves and previews that overlap all end.

use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;
use vfxbake::{Backend, BakeOptions, Baker, Recipe};

use crate::project::{Project, effect};
use crate::studio_client::Studio;

/// Runs `act` on six threads, four times each, at seeded moments. The deadline only turns a hang into a failure.
fn all_end(seed: u8, act: impl Fn(u32) + Send + Sync + 'static) {
    let (act, (ended, endings)) = (Arc::new(act), channel());
    for thread in 0..6 {
        let (act, ended) = (Arc::clone(&act), ended.clone());
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[8 * seed + thread; 32]);
        std::thread::spawn(move || {
            for _ in 0..4 {
                std::thread::sleep(Duration::from_millis(random.random_range(0..20)));
                act(random.random());
            }
            drop(act);
            ended.send(()).unwrap();
        });
    }
    drop(ended);
    (0..6).for_each(|_| endings.recv_timeout(Duration::from_secs(300)).expect("a thread hung, or failed"));
}

/// The output is beside the recipe, so that a save and a bake want the same lock.
fn project() -> Project {
    let project = Project::new();
    let clips = json!({ "a": { "effect": "e.wgsl" }, "b": { "effect": "e.wgsl" } });
    project.write("e.wgsl", effect("s.alpha = fx_noise(px.pos * 9.0 + px.t, px.seed);"));
    project.recipe(json!({ "out": ".", "formats": ["png", "astc"], "frame": [64, 64], "clips": clips }));
    project
}

#[test]
fn threads_may_share_a_baker_and_a_folder() {
    for threads in [1, 2, 8] {
        let project = project();
        let baker = Baker::new(BakeOptions::default().backend(Backend::Cpu).threads(threads.into())).unwrap();
        let recipe = Recipe::load(project.path("")).unwrap();
        all_end(threads, move |_| assert!(baker.bake(&recipe).unwrap().manifest_path().is_file()));
    }
}

#[test]
fn the_studio_takes_bakes_saves_and_previews_at_once() {
    for threads in [1u8, 2, 8] {
        let project = project();
        let studio = Studio::start(&mut project.command(&[
            "studio",
            "--backend",
            "cpu",
            "--no-cache",
            "--threads",
            &threads.to_string(),
        ]));
        all_end(threads, move |number| {
            let edits = json!([{ "path": ["clips", "a", "seed"], "value": number }]);
            let (status, _) = match number % 4 {
                0 | 1 => studio.ask("POST /api/bake", &json!({})),
                2 => {
                    let revision = studio.json("POST /api/project", &json!({}))["revision"].take();
                    studio.ask("POST /api/save", &json!({ "edits": edits, "revision": revision }))
                }
                _ => studio.ask(
                    "POST /api/frames",
                    &json!({ "clip": "a", "first": 0, "count": 4, "astc": true, "edits": edits }),
                ),
            };
            // A save or a preview may rightly be overtaken by another.
            assert!(status == 200 || (status == 409 && number % 4 > 1), "{status}");
        });
        project.run(&["bake", "--backend", "cpu"]).succeeded();
    }
}
