//! What a build system relies on: locks, credits, depfiles and watching.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::project::{BLUE, Project, RED, effect, solid};

fn project(folder: &str) -> Project {
    let project = Project::new();
    project.image(&format!("{folder}/1.png"), solid(4, 4, RED)).write("e.wgsl", effect("s.alpha = 1.0;"));
    project.recipe(json!({ "frame": [8, 8], "clips": { "drawn": { "images": folder }, "shaded": { "effect": "e.wgsl" } } }));
    project
}

#[test]
fn a_lock_refuses_any_input_that_is_changed_new_or_gone() {
    let project = project("art");
    let locked = || project.run(&["bake", "--locked"]);
    assert_eq!(locked().codes(), ["missing-file"]);
    project.write("other.json", r#"{ "name": "b", "clips": { "c": { "images": "art" } } }"#);
    project.run(&["bake", "other.json", "--write-lock"]).succeeded();
    let changes: [(&dyn Fn() -> _, &str); 6] = [
        (&|| &project, "`e.wgsl` is not pinned"),
        (&|| project.image("art/1.png", solid(4, 4, BLUE)), "`art/1.png` has changed"),
        (&|| project.image("art/2.png", solid(4, 4, BLUE)), "`art/2.png` is not pinned"),
        (&|| project.remove("art/2.png"), "`art/2.png` is pinned, and is no longer"),
        (&|| project.image("overrides/shaded.png", solid(4, 4, RED)), "`overrides/shaded.png` is not pinned"),
        (&|| project.write("vfxbake.json", project.text("vfxbake.json") + " "), "`vfxbake.json` has changed"),
    ];
    for (change, complaint) in changes {
        let before = change().files("out");
        let refused = locked();
        assert!(refused.status == 1 && refused.mentions(complaint), "{complaint}: {}", refused.json);
        assert!(project.files("out") == before);
        project.run(&["bake", "--write-lock"]).succeeded();
        locked().succeeded();
    }
    project.write("overrides/drawn.wgsl", "abc").run(&["bake", "--write-lock"]).succeeded();
    let lock = project.json("vfxbake.lock");
    assert_eq!(
        lock["recipes"]["vfxbake.json"]["overrides/drawn.wgsl"],
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        "the standard's own example"
    );
    assert!(lock["recipes"]["other.json"]["art/1.png"].is_string());
    project.run(&["bake", project.path("").to_str().unwrap(), "--locked"]).succeeded();
}

#[test]
fn credits_are_gathered_beside_the_atlas() {
    let project = project("art");
    let credit = json!({ "author": "A <studio> & co", "licence": "CC0-1.0", "url": "https://example.com" });
    let clip = |credit: &Value| json!({ "images": "art", "credit": credit });
    let atlas = project.bake(json!({ "clips": { "a": clip(&credit), "b": clip(&json!({ "license": "MIT" })), "c": clip(&credit) } }));
    let expected =
        "a, c\nAuthor: A <studio> & co\nLicence: CC0-1.0\nURL: https://example.com\n\nb\nLicence: MIT\n";
    assert_eq!(project.text("out/a_credits.txt"), expected);
    assert!(atlas.manifest["files"]["a_credits.txt"].is_string());
    project.bake(json!({ "clips": { "a": { "images": "art" } } }));
    assert!(!project.path("out/a_credits.txt").exists());
    let twice = json!({ "clips": { "a": clip(&json!({ "licence": "MIT", "license": "Zlib" })) } });
    assert_eq!(project.try_bake(twice).codes(), ["conflicting-keys"]);
}

#[test]
#[cfg(unix)]
fn an_awkward_name_stays_text() {
    let (project, name) = (project("a<b & 'c';touch x=1"), "../\"<b>&/\\");
    let atlas = project.bake(json!({ "clips": { name: { "images": "a<b & 'c';touch x=1" } } }));
    assert_eq!(atlas.first(name, "albedo"), solid(4, 4, RED));
    project.run(&["bake", "--depfile", "a.d"]).succeeded();
    assert!(
        project.text("a.d").contains("\n  a<b\\ &\\ 'c'?touch\\ x?1/1.png \\\n"),
        "{}",
        project.text("a.d")
    );
}

/// `build` says whether it ran the bake.
fn follows_every_input(project: &Project, folder: &str, build: impl Fn() -> bool) {
    let frame = |number: u32| format!("{folder}/{number}.png");
    let changes: [&dyn Fn() -> _; 6] = [
        &|| project.write("overrides/.keep", ""),
        &|| project.write("e.wgsl", effect("s.alpha = 0.5;")),
        &|| project.image(&frame(1), solid(4, 4, BLUE)),
        &|| project.image(&frame(2), solid(4, 4, RED)),
        &|| project.remove(&frame(2)),
        &|| project.image("overrides/shaded.png", solid(4, 4, RED)),
    ];
    for (step, change) in changes.into_iter().enumerate() {
        // Longer than a tick of the file system's clock.
        std::thread::sleep(Duration::from_millis(30));
        change();
        assert_eq!([build(), build()], [true, false], "step {step}");
    }
    project.write("notes.txt", "no input");
    assert!(!build());
}

fn runs_a_bake(project: &Project, tool: &str) -> bool {
    let output = Command::new(tool)
        .current_dir(project.path(""))
        .env("VFXBAKE_CACHE", project.cache())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stdout).contains("Baked")
}

#[test]
#[ignore = "needs Ninja"]
fn ninja_bakes_exactly_when_it_must() {
    let (project, program) = (project("my art #1 $é"), env!("CARGO_BIN_EXE_vfxbake"));
    let rule = format!(
        "rule bake\n  command = '{program}' bake $in --depfile $out.d\n  depfile = $out.d\n  deps = gcc\n  restat = 1\n"
    );
    project.write("build.ninja", rule + "build out/a.json: bake vfxbake.json\n");
    follows_every_input(&project, "my art #1 $é", || runs_a_bake(&project, "ninja"));
    project.write("e.wgsl", project.text("e.wgsl"));
    assert_eq!(
        [(); 2].map(|()| runs_a_bake(&project, "ninja")),
        [true, false],
        "a save that changes nothing"
    );
}

#[test]
#[ignore = "needs Make"]
fn make_bakes_exactly_when_it_must() {
    let (project, program) = (project("my art; #1 $é 5%"), env!("CARGO_BIN_EXE_vfxbake"));
    project.write(
        "Makefile",
        format!("out/a.json:\n\t'{program}' bake --depfile $@.d && touch $@\n-include out/a.json.d\n"),
    );
    follows_every_input(&project, "my art; #1 $é 5%", || runs_a_bake(&project, "make"));
}

struct Watcher(Child, Receiver<Value>);

impl Watcher {
    /// Skips reports until one is as wanted, as a slow machine may see a step of a change by itself.
    #[track_caller]
    fn reports(&self, is_wanted: impl Fn(&Value) -> bool) {
        while !is_wanted(&self.1.recv_timeout(Duration::from_secs(60)).expect("a bake follows the change")) {}
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn watching_survives_renames_and_half_written_files() {
    let project = project("art");
    let mut child = project
        .command(&["bake", "--watch", "--json"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (lines, (sender, reports)) = (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
    std::thread::spawn(move || {
        lines.map_while(Result::ok).try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
    });
    let watcher = Watcher(child, reports);
    let remade = |clip: &'static str| move |report: &Value| report["clips"][clip]["cached"] == false;
    let failed = |code: &'static str| move |report: &Value| report["problems"][0]["code"] == code;
    watcher.reports(remade("drawn"));

    for alpha in ["0.5", "0.25"] {
        project.write("e.new", effect(&format!("s.alpha = {alpha};")));
        std::fs::rename(project.path("e.new"), project.path("e.wgsl")).unwrap();
        watcher.reports(remade("shaded"));
    }
    let (good, whole) =
        (project.files("out"), project.image("b.png", solid(9, 9, BLUE)).files("")["b.png"].clone());
    project.write("art/2.png", &whole[..40]);
    watcher.reports(failed("bad-image"));
    assert!(project.files("out") == good);
    project.write("art/2.png", whole);
    watcher.reports(remade("drawn"));

    let recipe = project.text("vfxbake.json");
    project.write("vfxbake.json", &recipe[..20]);
    watcher.reports(failed("syntax"));
    project.write("vfxbake.json", recipe.replace("e.wgsl", "later.wgsl"));
    watcher.reports(failed("missing-file"));
    project.write("later.wgsl", effect("s.alpha = 0.1;"));
    watcher.reports(remade("shaded"));

    project.write("e.wgsl", "no longer an input");
    assert!(watcher.1.recv_timeout(Duration::from_millis(600)).is_err());
    project.image("overrides/shaded.png", solid(3, 3, RED));
    watcher.reports(remade("shaded"));

    project.remove("out/a.png");
    watcher.reports(|report| {
        report["files"][0]["written"] == true && report["clips"]["shaded"]["cached"] == true
    });
    assert!(project.path("out/a.png").is_file());
}
