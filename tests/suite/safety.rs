//! A bake gives the same bytes every time, and never harms what is already on disk.

use serde_json::json;

use crate::project::{BLUE, Project, RED, effect, solid};

#[test]
fn threads_and_instruction_sets_change_no_byte() {
    let project = Project::new();
    let clips =
        json!({ "a": { "effect": "explosion", "frames": 3 }, "b": { "effect": "ward", "frames": 2 } });
    project.recipe(json!({ "formats": ["png", "webp", "astc"], "frame": [48, 48], "atlas": { "trim": true }, "clips": clips }));
    let bake = |(threads, cap)| {
        project
            .run_with(
                &["bake", "--backend", "cpu", "--no-cache", "--threads", threads, "--out", cap],
                &[("VFXBAKE_CPU", cap)],
            )
            .succeeded();
        project.files(cap)
    };
    let [portable, avx2, avx512] = [("1", "portable"), ("3", "avx2"), ("8", "avx512")].map(bake);
    assert!(portable.len() == 10 && portable == avx2 && portable == avx512);
}

#[test]
fn a_failed_bake_leaves_the_last_good_output() {
    let project = Project::new();
    project
        .write("e.wgsl", effect("s.alpha = 1.0;"))
        .bake(json!({ "clips": { "e": { "effect": "e.wgsl" } } }));
    let good = project.files("out");
    project.write("e.wgsl", effect("s.alpha = log(0.9 - px.t);"));
    assert_eq!((project.run(&["bake"]).status, project.files("out")), (1, good.clone()));
    project.write("e.wgsl", effect(""));
    let strict = project.run(&["bake", "--strict"]);
    assert_eq!(
        (strict.status, strict.codes(), project.files("out")),
        (1, vec!["blank-clip", "strict"], good)
    );
}

#[test]
fn only_what_the_last_manifest_listed_is_removed() {
    let project = Project::new();
    project.image("art/f1.png", solid(4, 4, RED)).write("art/a_notes.txt", "mine");
    let recipe = |maps| json!({ "out": "art", "maps": maps, "clips": { "c": { "images": "art" } } });
    project.bake(recipe(json!(["albedo", "normal"])));
    let again = project.bake(recipe(json!(["albedo"])));
    assert_eq!(again.entries("c").len(), 1, "a page was read back as a frame");
    assert_eq!(Vec::from_iter(project.files("art").keys()), ["a.json", "a.png", "a_notes.txt", "f1.png"]);
}

#[test]
fn a_bake_replaces_neither_an_input_nor_another_atlas() {
    let project = Project::new();
    project.image("a.png", solid(4, 4, BLUE));
    let clips = json!({ "c": { "images": "a.png" } });
    for recipe in
        [json!({ "out": ".", "clips": clips }), json!({ "name": "vfxbake", "out": ".", "clips": clips })]
    {
        assert_eq!(project.try_bake(recipe).codes(), ["output-clash"]);
    }
    project.write("package.json", r#"{ "private": true }"#);
    assert_eq!(
        project.try_bake(json!({ "name": "package", "out": ".", "clips": clips })).codes(),
        ["output-clash"]
    );
    assert_eq!(
        project.run(&["render", "sparks", "--input", "a.png", "--out", "a.png"]).codes(),
        ["output-clash"]
    );
    assert_eq!(project.open("a.png"), solid(4, 4, BLUE));
    project.bake(json!({ "clips": clips }));
    let before = project.files("out");
    assert_eq!(project.try_bake(json!({ "name": "a_normal", "clips": clips })).codes(), ["output-clash"]);
    assert_eq!(project.files("out"), before);
}

#[test]
fn the_machines_failures_have_status_3() {
    let project = Project::new();
    project.image("f.png", solid(4, 4, RED)).recipe(json!({ "clips": { "c": { "images": "f.png" } } }));
    let blocked = project.run(&["bake", "--out", "f.png/out"]);
    assert_eq!((blocked.status, blocked.codes()), (3, vec!["write-failed"]));
    for setting in [("WGPU_ADAPTER_NAME", "no such card"), ("WGPU_BACKEND", "nonsense")] {
        let run = project.run_with(&["bake", "--backend", "gpu"], &[setting]);
        assert_eq!((run.status, run.codes()), (3, vec!["no-gpu"]));
        assert_eq!(project.run_with(&["bake"], &[setting]).succeeded().json["backend"]["kind"], "cpu");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_has_status_3() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    assert_eq!(
        Project::new().command(&["find", "--json"]).stdout(full).output().unwrap().status.code(),
        Some(3)
    );
}

#[test]
#[ignore = "needs a GPU adapter"]
fn auto_never_takes_a_software_driver() {
    let project = Project::new();
    project.image("f.png", solid(4, 4, RED)).recipe(json!({ "clips": { "c": { "images": "f.png" } } }));
    let [gpu, auto] = ["gpu", "auto"]
        .map(|backend| project.run(&["bake", "--backend", backend]).succeeded().json["backend"].take());
    let is_software = gpu["name"].as_str().unwrap().contains("llvmpipe");
    assert_eq!(
        (&gpu["kind"], &auto["kind"]),
        (&json!("gpu"), &json!(if is_software { "cpu" } else { "gpu" }))
    );
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_frame_of_65536_workgroups_bakes_on_the_gpu_with_nothing_said() {
    let project = Project::new();
    project.write("e.wgsl", effect("s.alpha = 1.0; s.color = vec3f(step(vec2f(0.999), px.uv), 0.0);"));
    let clips = json!({ "e": { "effect": "e.wgsl", "frame": [2048, 2048], "frames": 1, "samples": 1 } });
    project.recipe(json!({ "maps": ["albedo", "orm"], "atlas": { "dilate": 1 }, "clips": clips }));
    let mut command = project.command(&["bake", "--backend", "gpu", "--quiet"]);
    let output = command.env_remove("NODEVICE_SELECT").env_remove("XDG_RUNTIME_DIR").output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr)), (Some(0), "".into()));
    assert_eq!(project.open("out/a.png")[(2047, 2047)].0, [255, 255, 0, 255]);
}

#[test]
fn neither_another_recipe_nor_an_input_is_written_over() {
    const OTHER: &str = "\u{feff}// Another recipe.\n{ \"name\": \"b\", }";
    let (project, recipe) = (Project::new(), json!({ "clips": { "f": { "effect": "flame", "frames": 1 } } }));
    assert_eq!(project.write("out/a.json", OTHER).try_bake(recipe).codes(), ["output-clash"]);
    assert_eq!(project.text("out/a.json"), OTHER);
    project.remove("out");
    for depfile in ["vfxbake.json", "out/a.png"] {
        assert_eq!(project.run(&["bake", "--depfile", depfile]).codes(), ["output-clash"]);
    }
}
