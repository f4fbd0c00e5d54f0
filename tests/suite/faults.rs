//! Kills, full disks and races leave every file whole, and the next bake right.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;

use crate::project::{Project, RED, Run, effect, files_under, picture, solid};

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
fn no_byte_of_a_users_files_is_lost() {
    const NAMES: [&str; 16] = [
        "a.png",
        "a_1.png",
        "a_5_normal.webp",
        "a.bgra",
        "a.json",
        "a.png.bak",
        "a_credits.txt",
        "a_notes.txt",
        ".vfxbake.json",
        ".vfxbake-a.json",
        ".vfxbake-lock",
        ".vfxbake-backup/hero.psd",
        ".vfxbakeAb12Cd/a.png",
        ".vfxbake.tmp",
        ".vfxbake-0123456789abcdef01234567/a.png",
        "cocos/scripts/mine.ts",
    ];
    let (project, _) = rivals();
    project.write("nan.wgsl", effect("s.alpha = sqrt(-px.t);"));
    project.write("bad.json", json!({ "name": "a", "clips": { "c": { "effect": "nan.wgsl" } } }).to_string());
    for seed in 0..6u8 {
        let (mut random, mut mine) = (TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]), BTreeMap::new());
        for step in 0..10 {
            for _ in 0..random.random_range(0..4) {
                let (name, text) =
                    (NAMES[random.random_range(0..NAMES.len())], format!("mine: {}", random.random::<u64>()));
                // What the user overwrites is their own doing.
                let path = project.path(&format!("out/{name}"));
                let _ = std::fs::read(&path).map(|old| (mine.remove(&old), std::fs::remove_file(&path)));
                project.write(&format!("out/{name}"), &text);
                mine.insert(text.into_bytes(), name);
            }
            let mut bake = start(&project, ["few.json", "many.json", "bad.json"][random.random_range(0..3)]);
            if random.random_bool(0.4) {
                std::thread::sleep(Duration::from_millis(random.random_range(0..60)));
                bake.kill().unwrap();
            }
            bake.wait().unwrap();
            let out = project.path("out");
            let found = Vec::from_iter(
                out.exists()
                    .then(|| files_under(&out))
                    .into_iter()
                    .flatten()
                    .map(|file| std::fs::read(out.join(file)).unwrap()),
            );
            mine.iter()
                .for_each(|(bytes, name)| assert!(found.contains(bytes), "{name}, seed {seed}, step {step}"));
        }
        bake(&project, "few.json");
        project.remove("out");
    }
}

#[test]
fn a_file_in_the_way_is_kept_once_and_a_changed_one_is_never_removed() {
    let (project, _) = rivals();
    let bake = |recipe| project.run(&["bake", recipe, "--backend", "cpu"]).succeeded();
    project.write("out/a.png", "first");
    assert!(bake("many.json").note("file-kept").unwrap().contains("`a.png.bak`"));
    project.write("out/a.png", "second").write("out/a_5.png", "retouched");
    assert!(bake("few.json").note("file-kept").unwrap().contains("`a.png.2.bak`"));
    project.write("out/a.png", "first");
    bake("few.json");
    assert_eq!(bake("many.json").note("file-kept").unwrap().split('`').nth(3), Some("a_5.png.bak"));
    let kept = Vec::from_iter(
        project.files("out").into_iter().filter(|(name, _)| name.ends_with(".bak")).map(|(_, bytes)| bytes),
    );
    assert_eq!(kept, [&b"second"[..], b"first", b"retouched"]);
}

#[test]
fn a_recipe_may_have_any_name() {
    let project = Project::new();
    let recipe = json!({ "name": "x", "out": ".", "clips": { "c": { "images": "c.png" } } }).to_string();
    project.image("c.png", solid(2, 2, RED)).write(".vfxbake-x.json", &recipe);
    project.run(&["bake", ".vfxbake-x.json", "--backend", "cpu"]).succeeded();
    assert_eq!(project.text(".vfxbake-x.json"), recipe);
}

#[test]
fn a_bake_that_waits_says_so() {
    let (project, _) = rivals();
    project.write("out/.vfxbake-lock", "");
    let held = std::fs::File::open(project.path("out/.vfxbake-lock")).unwrap();
    held.lock().unwrap();
    let mut waiter =
        project.command(&["bake", "few.json"]).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(waiter.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().starts_with("Waiting for another bake"));
    drop(held);
    assert!(waiter.wait().unwrap().success());
}

#[test]
fn an_unchanged_bake_needs_no_right_to_write() {
    let (project, _) = rivals();
    let allow = |path: &str, mode| {
        std::fs::set_permissions(project.path(path), PermissionsExt::from_mode(mode)).unwrap()
    };
    std::fs::copy(env!("CARGO_BIN_EXE_vfxbake"), project.path("program")).unwrap();
    [("", 0o755), ("few", 0o555)].into_iter().for_each(|(path, mode)| allow(path, mode));
    let bake = |recipe| {
        let mut command = Command::new(project.path("program"));
        command
            .args(["bake", recipe, "--backend", "cpu", "--no-cache", "--out", "few", "--json"])
            .current_dir(project.path(""));
        // Root may write anywhere.
        if project.path("").metadata().unwrap().uid() == 0 {
            command.uid(65534);
        }
        // Another test's child may still hold the copy open, between its fork and its exec.
        Run::from(std::iter::repeat_with(|| command.output()).take(1000).find_map(Result::ok).unwrap())
    };
    assert_eq!(bake("few.json").succeeded().written(), 0);
    assert_eq!(bake("many.json").codes().pop(), Some("write-failed"));
    allow("few", 0o755);
}

#[test]
fn a_depfile_that_cannot_be_written_publishes_nothing() {
    let (project, _) = rivals();
    assert_eq!(project.run(&["bake", "few.json", "--depfile", "few.png/a.d"]).status, 3);
    assert!(!project.path("out/a.json").exists());
}
