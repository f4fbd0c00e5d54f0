//! Notes about input that bakes as documented, and text that must stay text.

use serde_json::{Value, json};

use crate::project::{BLUE, CLEAR, Project, RED, Run, effect, picture, solid};

fn strict(project: &Project, mut recipe: Value) -> Run {
    recipe["gate"] = json!(false);
    project.recipe(recipe).run(&["bake", "--backend", "cpu", "--strict"]).succeeded()
}

#[test]
fn light_that_is_absent_or_not_exported_is_pointed_out() {
    let project = Project::new();
    project.image("red.png", solid(4, 4, RED));
    let bake = |blend, maps: &[&str], export| {
        strict(
            &project,
            json!({ "maps": maps, "exports": [export], "clips": { "c": { "images": "red.png", "blend": blend } } }),
        )
    };
    assert!(bake("over", &["albedo", "emissive"], "godot").note("blank-map").is_some());
    assert!(bake("over", &["albedo"], "godot").note("blank-map").is_none());
    for export in ["godot", "plist", "texturepacker"] {
        assert!(
            bake("add", &["albedo", "emissive"], export)
                .note("light-not-exported")
                .unwrap()
                .contains("folded")
        );
        assert_eq!(bake("add", &["albedo"], export).json["problems"], json!([]));
    }
    assert_eq!(bake("add", &["albedo", "emissive"], "cocos").json["problems"], json!([]));
}

#[test]
fn a_premultiplied_export_names_the_engines_setting() {
    let project = Project::new();
    project.image("red.png", solid(4, 4, RED));
    let note = |alpha, export| {
        strict(
            &project,
            json!({ "alpha": alpha, "exports": [export], "clips": { "c": { "images": "red.png" } } }),
        )
        .note("engine-setting")
    };
    assert!(note("premultiplied", "texturepacker").unwrap().contains("alphaMode"));
    assert!(note("premultipliedLinear", "godot").unwrap().contains("fix_alpha_border"));
    assert_eq!([note("straight", "godot"), note("premultiplied", "plist")], [None, None]);
}

#[test]
fn a_gpu_that_follows_the_ktx2_tags_reads_half_clear_white_as_a_half() {
    let project = Project::new();
    project.image("white.png", solid(8, 8, [255, 255, 255, 128]));
    for (alpha, byte, format) in [
        ("premultiplied", 128, ktx2::Format::ASTC_4x4_UNORM_BLOCK),
        ("premultipliedLinear", 188, ktx2::Format::ASTC_4x4_SRGB_BLOCK),
    ] {
        let recipe = json!({ "alpha": alpha, "formats": ["png", "ktx2"], "atlas": { "mipLevels": 1, "size": 16 }, "clips": { "c": { "images": "white.png" } } });
        let atlas = project.bake(recipe);
        assert_eq!(
            (atlas.first("c", "albedo")[(3, 3)].0, &atlas.manifest["alpha"]),
            ([byte, byte, byte, 128], &json!("premultiplied"))
        );
        let file = ktx2::Reader::new(project.bytes("out/a.ktx2")).unwrap();
        assert_eq!(file.header().format, Some(format));
        // Each level starts with a void-extent block, whose last eight bytes are its colour.
        file.levels().for_each(|level| assert_eq!([level.data[9], level.data[15]], [byte, 128]));
    }
}

#[test]
fn frames_that_touch_at_padding_zero_are_named() {
    let project = Project::new();
    project.image("red.png", solid(16, 16, RED)).image("blue.png", solid(16, 16, BLUE));
    project.image("dot.png", picture(16, 16, |x, y| if x == 8 && y == 8 { RED } else { CLEAR }));
    let note = |padding, clips: Value| {
        strict(&project, json!({ "atlas": { "padding": padding }, "clips": clips })).note("no-padding")
    };
    let solids = json!({ "red": { "images": "red.png" }, "blue": { "images": "blue.png" } });
    assert!(
        note(0, solids.clone())
            .unwrap()
            .contains("`atlas.padding` 0, filtering mixes the edges of `red`, `blue`")
    );
    assert_eq!(note(1, solids), None);
    assert_eq!(
        note(0, json!({ "a": { "images": "dot.png" }, "b": { "images": "dot.png", "bevel": 2 } })),
        None
    );
}

#[test]
fn controls_in_names_and_credits_cannot_forge_anything() {
    let project = Project::new();
    project.image("red.png", solid(4, 4, RED));
    let clip = json!({ "images": "red.png", "credit": { "author": "A\n\nboss\r\nAuthor: B" } });
    let run = strict(&project, json!({ "exports": ["plist"], "clips": { "c\u{1}": clip } }));
    assert_eq!(project.text("out/a_credits.txt"), "c\\u{1}\nAuthor: A\\n\\nboss\\r\\nAuthor: B\n");
    assert!(run.note("respelt-name").unwrap().contains("`c\\u{1}`"));
}

#[test]
fn every_form_of_the_sine_hash_is_pointed_out() {
    let project = Project::new();
    for hash in
        ["sin(px.uv) * vec2f(43758.5)", "vec2f(1.0, 43758.5) * cos(px.uv)", "sin(px.uv.x) * vec2f(4e4, 2e4)"]
    {
        project.write("e.wgsl", effect(&format!("s.alpha = fract({hash}).y;")));
        assert!(
            strict(&project, json!({ "frames": 1, "clips": { "c": { "effect": "e.wgsl" } } }))
                .note("unportable-hash")
                .is_some(),
            "{hash}"
        );
    }
    let render = project.run(&["render", "--clip", "c", "--out", "c.png", "--backend", "cpu", "--strict"]);
    assert!(render.succeeded().note("unportable-hash").is_some());
}
