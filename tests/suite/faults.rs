//! Kills, full disks and races leave every file whole, and the next bake right.

use std::collections::BTreeMap;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::project::{Project, RED, Run, picture, solid};

type Files = BTreeMap<String, Vec<u8>>;

/// Two recipes for one atlas, of which the second has many more files, and what each bakes.
fn rivals() -> (Project, [Files; 2]) {
    let project = Project::new();
    let outputs = [("few", 1, 2), ("many", 2, 6)].map(|(name, shade, pages)| {
        project.image(&format!("{name}.png"), picture(60 * pages, 60, |x, y| [(x * y * shade) as u8, (x + y) as u8, 0, 255]));
        let clips = json!({ "c": { "sheet": format!("{name}.png"), "grid": [pages, 1] } });
        let recipe = json!({ "name": "a", "formats": ["png", "webp", "bgra"], "atlas": { "size": 64 }, "clips": clips });
        project.write(&format!("{name}.json"), recipe.to_string());
        project.run(&["bake", &format!("{name}.json"), "--backend", "cpu", "--no-cache", "--out", name]).succeeded();
        project.files(name)
    });
    (project, outputs)
}

fn start(project: &Project, recipe: &str) -> Child {
    project
        .command(&["bake", recipe, "--backend", "cpu", "--json"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

fn bake(project: &Project, recipe: &str) -> Files {
    assert!(start(project, recipe).wait().unwrap().success());
    project.files("out")
}

fn empty_cache(project: &Project) {
    project
        .cache()
        .read_dir()
        .unwrap()
        .for_each(|entry| std::fs::remove_file(entry.unwrap().path()).unwrap());
}

#[test]
fn a_bake_may_be_killed_at_any_moment() {
    const MOMENTS: u32 = 40;
    let (project, [few, many]) = rivals();
    let started = Instant::now();
    bake(&project, "many.json");
    let (whole_time, mut littered) = (started.elapsed(), 0);
    for moment in 0..MOMENTS {
        assert!(bake(&project, "few.json") == few, "after moment {moment}");
        empty_cache(&project);
        let mut victim = start(&project, "many.json");
        if moment % 2 == 0 {
            std::thread::sleep(whole_time * moment / MOMENTS);
        } else {
            // Publishing is too brief to hit by the clock.
            while !project.path("out/a_2.png").exists() && victim.try_wait().unwrap().is_none() {}
        }
        victim.kill().and_then(|()| victim.wait()).unwrap();
        let (litter, left): (Files, Files) =
            project.files("out").into_iter().partition(|(name, _)| name.starts_with(".vfxbake"));
        littered += u32::from(!litter.is_empty());
        assert!(
            left.iter().all(|(name, bytes)| [&few, &many].iter().any(|whole| whole.get(name) == Some(bytes)))
        );
        assert!(left["a.json"] == few["a.json"] || many.iter().all(|(name, bytes)| left[name] == *bytes));
        if moment % 4 < 2 {
            assert!(bake(&project, "many.json") == many, "at moment {moment}");
        }
    }
    assert!(littered > 0, "no bake was caught at work");
}

#[test]
fn ctrl_c_is_reported_and_leaves_no_litter() {
    let (project, [few, _]) = rivals();
    bake(&project, "few.json");
    project.recipe(json!({ "frames": 4096, "clips": { "long": { "effect": "explosion" } } }));
    let victim = start(&project, ".");
    while project.files("out").keys().filter(|name| name.starts_with(".vfxbake")).count() < 2 {
        std::thread::sleep(Duration::from_millis(5));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", victim.id())]).status().unwrap();
    let run = Run::from(victim.wait_with_output().unwrap());
    assert_eq!((run.status, run.codes()), (130, vec!["interrupted"]));
    assert!(project.files("out") == few);
}

#[test]
fn a_full_disk_leaves_the_old_output() {
    let (project, [few, many]) = rivals();
    let mut failures = 0;
    for blocks in (0..=10).map(|power| (1 << power) - 1) {
        assert!(bake(&project, "few.json") == few);
        let run = project.run_limited(
            &format!("trap '' XFSZ; ulimit -f {blocks}"),
            &["bake", "many.json", "--backend", "cpu"],
        );
        if run.status != 0 {
            assert_eq!((run.status, run.codes().pop()), (3, Some("write-failed")));
            failures += 1;
        }
        assert!(project.files("out") == *if run.status == 0 { &many } else { &few }, "{blocks} blocks");
        // Without the cache the scratch file is the first to fail, and with it a page.
        assert!(bake(&project, "many.json") == many);
    }
    assert!((4..11).contains(&failures), "{failures}");
}

#[test]
fn bakes_into_one_folder_take_turns() {
    let (project, outputs) = rivals();
    for _ in 0..4 {
        let racers = ["few.json", "many.json", "many.json", "few.json"].map(|recipe| start(&project, recipe));
        assert!(racers.map(|mut racer| racer.wait().unwrap().success()) == [true; 4]);
        assert!(outputs.contains(&project.files("out")));
        empty_cache(&project);
    }
}

#[test]
fn litter_is_cleared_but_not_what_the_user_gave_such_a_name() {
    let project = Project::new();
    project
        .write(".vfxbake12/a.png", "torn")
        .write(".vfxbake.tmp", "")
        .image(".vfxbake-art/1.png", solid(2, 2, RED));
    project.recipe(json!({ "out": ".", "maps": ["albedo"], "clips": { "c": { "images": ".vfxbake-art" } } }));
    let bake = || project.run(&["bake", "--cache", ".vfxbake-cache"]).succeeded().made().len();
    assert_eq!([bake(), bake()], [1, 0]);
    assert_eq!(
        Vec::from_iter(project.files("").keys()),
        [".vfxbake-art", ".vfxbake-cache", "a.json", "a.png", "vfxbake.json"]
    );
}
