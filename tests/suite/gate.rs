//! `check`: a sound atlas passes, and each planted defect fails the check that is meant for it.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::project::{Project, Run, effect, picture, repository, sha256, solid};

/// A shaded ball whose centre is at `x`.
fn ball(x: &str) -> String {
    effect(&format!(
        "let d = length(px.uv - vec2f({x}, 0.5)) / 0.2;
        s.alpha = saturate((1.0 - d) * 6.0); s.color = vec3f(0.9, 0.7, 0.3); s.height = 1.0 - d * d;"
    ))
}

fn circling() -> String {
    ball("0.5 + 0.2 * sin(6.2831853 * px.t)")
}

fn baked(shader: &str, mut recipe: Value) -> Project {
    let project = Project::new();
    (recipe["frame"], recipe["clips"]["e"]["effect"]) = (json!([32, 32]), json!("e.wgsl"));
    project.write("e.wgsl", shader).bake(recipe);
    project
}

impl Run {
    /// The names of the checks that a clip fails.
    pub(crate) fn failed(&self, clip: &str) -> Vec<&str> {
        let checks = self.json["clips"][clip]["checks"].as_array().unwrap();
        let failed = checks.iter().filter(|check| check["pass"] == false);
        failed.map(|check| check["name"].as_str().unwrap()).collect()
    }
}

#[track_caller]
fn assert_fails(project: &Project, checks: &[&str]) {
    let run = project.run(&["check"]);
    assert_eq!(run.failed("e"), checks, "{:#}", run.json);
    assert_eq!((run.status, &run.json["pass"]), (i32::from(!checks.is_empty()), &json!(checks.is_empty())));
}

/// Changes the manifest, as another tool might have.
fn edit_manifest(project: &Project, edit: impl FnOnce(&mut Value)) {
    let mut manifest = project.json("out/a.json");
    edit(&mut manifest);
    project.write("out/a.json", format!("{manifest}"));
}

/// Takes a changed file into the manifest, so that its digest does not give it away.
fn relist(project: &Project, name: &str) {
    edit_manifest(project, |manifest| {
        manifest["files"][name] = sha256(&project.bytes(&format!("out/{name}"))).into()
    });
}

fn repaint(project: &Project, name: &str, paint: impl Fn(RgbaImage) -> RgbaImage) {
    let path = format!("out/{name}");
    relist(project.image(&path, paint(project.open(&path))), name);
}

#[test]
fn a_sound_loop_passes_in_every_format() {
    for formats in [json!(["png", "astc"]), json!(["ktx2"]), json!(["webp"]), json!(["bgra"])] {
        for (trim, alpha) in [(false, "straight"), (true, "premultiplied")] {
            let recipe =
                json!({ "loop": true, "formats": formats, "alpha": alpha, "atlas": { "trim": trim } });
            assert_fails(&baked(&circling(), recipe), &[]);
        }
    }
}

#[test]
fn each_defect_of_a_source_fails_its_own_check() {
    let ramp = effect("s.alpha = 1.0; s.color = vec3f(0.3 + 0.5 * px.uv.x);");
    for (check, shader, recipe) in [
        ("edge", ball("px.t"), json!({})),
        ("edge", ball("px.t"), json!({ "atlas": { "trim": true } })),
        ("edge", effect("s.emissive = vec3f(px.t);"), json!({})),
        ("visible", effect(""), json!({ "frames": 1 })),
        ("motion", ball("0.5"), json!({})),
        ("loop", ball("0.25 + 0.5 * px.t"), json!({ "loop": true })),
        ("halo", circling(), json!({ "atlas": { "dilate": 0 } })),
        ("seam", ramp, json!({ "tile": true, "frames": 1 })),
        ("memory", circling(), json!({ "gate": { "memory": 0.01 } })),
    ] {
        assert_fails(&baked(&shader, recipe), &[check]);
    }
}

#[test]
fn each_defect_of_a_file_fails_its_own_check() {
    let sound = || baked(&circling(), json!({}));
    assert_fails(sound().remove("out/a_emissive.png"), &["files"]);
    assert_fails(sound().write("out/a.png", "not a picture"), &["files"]);

    for (normal, check) in [([128, 128, 200, 255], "normalLength"), ([255, 128, 128, 255], "normalBlue")] {
        let project = sound();
        repaint(&project, "a_normal.png", |page| picture(page.width(), page.height(), |_, _| normal));
        assert_fails(&project, &[check]);
    }

    let project = baked(&circling(), json!({ "maps": ["albedo"], "atlas": { "size": 256 } }));
    repaint(&project, "a.png", |page| image::imageops::crop_imm(&page, 0, 0, 256, 252).to_image());
    edit_manifest(&project, |manifest| manifest["textureHeight"] = json!(252));
    assert_fails(&project, &["pageSize"]);
}

#[test]
fn wrong_blocks_fail_though_the_png_is_right() {
    let recipe = json!({ "formats": ["png", "astc"] });
    let (project, other) =
        (baked(&circling(), recipe.clone()), baked(&circling().replace("0.9, 0.7", "0.1, 0.9"), recipe));
    relist(project.write("out/a.astc", other.bytes("out/a.astc")), "a.astc");
    assert_fails(&project, &["astcPsnr"]);
}

#[test]
fn limits_are_set_and_waived_for_a_clip_over_the_recipe() {
    for (top, own, failed) in [
        (json!({}), json!({ "edge": false }), &[][..]),
        (json!({ "edge": 255 }), json!({}), &[]),
        (json!(false), json!({}), &[]),
        (json!({ "edge": false }), json!({ "edge": true }), &["edge"]),
        (json!(false), json!({ "visible": 1000 }), &["visible"]),
    ] {
        assert_fails(
            &baked(&ball("px.t"), json!({ "gate": top, "clips": { "e": { "gate": own } } })),
            failed,
        );
    }
    let typo =
        Project::new().try_bake(json!({ "clips": { "e": { "effect": "flame", "gate": { "egde": 1 } } } }));
    assert!(typo.codes() == ["unknown-key"] && typo.mentions("did you mean `edge`"));
}

#[test]
fn imports_may_touch_their_edge_unless_told_not_to() {
    for (gate, failed) in [(json!({}), &[][..]), (json!({ "edge": true }), &["edge"])] {
        let project = Project::new();
        project.image("e.png", picture(8, 8, |_, _| [200; 4]));
        project.bake(json!({ "clips": { "e": { "images": "e.png", "gate": gate } } }));
        assert_fails(&project, failed);
    }
}

#[test]
fn strict_publishes_nothing_that_fails() {
    let project = baked(&circling(), json!({}));
    let good = project.files("out");
    project.run(&["bake", "--strict"]).succeeded();
    project.write("e.wgsl", ball("px.t"));
    // The second time, from the cache.
    for _ in 0..2 {
        let run = project.run(&["bake", "--strict"]);
        assert_eq!((run.status, run.codes(), &project.files("out")), (1, vec!["gate-failed"], &good));
        assert!(run.mentions("Make the picture smaller"), "{}", run.json);
    }
}

#[test]
fn the_sheet_marks_a_failure_in_red() {
    for (shader, fails) in [(circling(), false), (ball("px.t"), true)] {
        let project = baked(&shader, json!({}));
        project.run(&["check", "--sheet", "sheet.png"]);
        assert_eq!(project.open("sheet.png").pixels().any(|pixel| pixel.0 == [255, 90, 90, 255]), fails);
        assert_eq!(project.run(&["check", "--sheet", "out/a.png"]).codes(), ["output-clash"]);
    }
}

#[test]
fn a_recipe_that_has_changed_since_its_bake_is_a_warning() {
    let project = baked(&circling(), json!({ "fps": 7 }));
    assert!(project.run(&["check"]).problems().is_empty());
    for (key, value, named) in [
        ("frames", json!(9), "`e`"),
        ("frame", json!([32, 36]), "`e`"),
        ("fps", json!(8), "`e`"),
        ("loop", json!(true), "`e`"),
        ("clips", json!({ "other": { "effect": "e.wgsl" } }), "`e`"),
        ("maps", json!(["albedo", "normal", "orm"]), "`maps`"),
        ("formats", json!(["png", "astc"]), "`formats`"),
    ] {
        let mut recipe = json!({ "fps": 7, "frame": [32, 32], "clips": { "e": { "effect": "e.wgsl" } } });
        recipe[key] = value;
        let run = project.recipe(recipe).run(&["check"]);
        assert!(run.codes()[0] == "stale-atlas" && run.mentions(named), "{key}");
    }
}

#[test]
fn a_limit_that_cannot_be_checked_is_a_warning() {
    for (formats, gate, codes) in [
        (json!(["astc"]), json!({ "astcPsnr": 40 }), &["unchecked-limit"][..]),
        (json!(["astc", "webp"]), json!({ "astcPsnr": 40 }), &[]),
        (json!(["astc"]), json!(true), &[]),
    ] {
        let recipe = json!({ "formats": formats, "clips": { "e": { "effect": "flame", "gate": gate } } });
        assert_eq!(Project::new().recipe(recipe).run(&["validate"]).codes(), codes);
    }
}

#[test]
fn a_manifest_that_is_absent_stale_or_wild_is_an_error() {
    let project = baked(&circling(), json!({}));
    project.recipe(json!({ "clips": { "e": { "effect": "e.wgsl" }, "new": { "effect": "e.wgsl" } } }));
    assert_eq!(project.run(&["check"]).failed("new"), ["files"]);
    edit_manifest(&project, |manifest| manifest["clips"]["e"]["frames"][0]["x"] = json!(u32::MAX));
    assert_eq!(project.run(&["check"]).codes(), ["bad-atlas"]);
    assert_eq!(project.remove("out").run(&["check"]).codes(), ["missing-file"]);
}

#[test]
fn the_materials_pass_with_no_waiver() {
    let (project, recipe) = (Project::new(), repository("manifests/materials.json"));
    project.run(&["bake", "--strict", "--out", "out", recipe.to_str().unwrap()]).succeeded();
}

#[test]
fn a_changed_shader_parameter_or_image_makes_a_bake_stale() {
    let project = Project::new();
    let shader = |alpha| {
        format!(
            "struct Params {{ k: f32 }}\nfn effect(px: Pixel, p: Params) -> Sample {{ return fx_paint(vec3f(p.k), {alpha}, 0.0); }}"
        )
    };
    let recipe = |k| json!({ "frames": 1, "gate": false, "clips": { "e": { "effect": "e.wgsl", "params": { "k": k } }, "i": { "images": "i.png" } } });
    project.write("e.wgsl", shader("1.0")).image("i.png", solid(4, 4, [9; 4])).recipe(recipe(0));
    let changes: [(&dyn Fn() -> _, _); 3] = [
        (&|| project.write("e.wgsl", shader("0.5")), "in `e`"),
        (&|| project.recipe(recipe(1)), "in `e`"),
        (&|| project.image("i.png", solid(4, 4, [99; 4])), "in `i`"),
    ];
    for (change, clip) in changes {
        project.run(&["bake", "--backend", "cpu"]).succeeded();
        assert!(project.run(&["check"]).problems().is_empty());
        let run = change().run(&["check"]);
        assert!(run.codes() == ["stale-atlas"] && run.mentions(clip), "{:#}", run.json["problems"]);
    }
}
