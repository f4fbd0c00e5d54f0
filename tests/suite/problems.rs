//! Bad input gets status 1, and a message that says what, where and how to mend it.

use image::DynamicImage;
use serde_json::json;

use crate::project::{Project, RED, Run, effect, picture, solid};

/// Each problem as `code path file:line`.
fn places(run: &Run) -> Vec<String> {
    let place = |problem: &serde_json::Value| {
        assert!(problem["hint"].is_string(), "{problem} has no hint");
        let [code, path, file] = ["code", "path", "file"].map(|key| problem[key].as_str().unwrap_or("-"));
        format!("{code} {path} {}:{}", file.rsplit(['/', '\\']).next().unwrap(), problem["line"])
    };
    run.problems().into_iter().map(place).collect()
}

#[test]
fn validation_lists_every_problem_at_once() {
    let project = Project::new();
    project.write("bad.wgsl", effect("s.alpha = fx_randum(px.seed, 0u);")).image("s.png", solid(4, 4, RED));
    project.write(
        "vfxbake.json",
        r#"{ // comments and trailing commas are fine
            "name": "../escape", "_note": 1,
            "atlas": { "paddin": 2, "size": 1000 },
            "fps": "fast", "fps": 3,
            "maps": ["albedo", "norml"],
            "clips": {
                "a": { "effect": "lightning_sord" },
                "b": { "effect": "bad.wgsl" },
                "c": { "images": "nowhere.png", "grid": [1, 1] },
                "d": { "sheet": "s.png", "grid": [2, 2], "frames": 5 },
                "e": { "layers": [{ "effect": "sparks", "time": [1, 0] }, {}] },
                "f": { "samples": 3 },
                "_g": { "effect": "sparks" },
            },
        }"#,
    );
    let run = project.run(&["validate"]);
    let mut found = places(&run);
    found.sort();
    let expected = [
        "bad-name name vfxbake.json:2",
        "bad-shader clips.b.effect bad.wgsl:3",
        "bad-type fps vfxbake.json:4",
        "bad-value atlas.size vfxbake.json:3",
        "bad-value clips.f.samples vfxbake.json:12",
        "bad-value maps[1] vfxbake.json:5",
        "conflicting-keys clips.c.grid vfxbake.json:9",
        "ignored-clip clips._g vfxbake.json:13",
        "missing-file clips.c.images vfxbake.json:9",
        "missing-key clips.e.layers[1] vfxbake.json:11",
        "missing-key clips.f vfxbake.json:12",
        "out-of-range clips.d.frames vfxbake.json:10",
        "out-of-range clips.e.layers[0].time vfxbake.json:11",
        "repeated-key fps vfxbake.json:4",
        "unknown-effect clips.a.effect vfxbake.json:7",
        "unknown-key atlas.paddin vfxbake.json:3",
    ];
    assert_eq!((run.status, found), (1, expected.map(str::to_owned).to_vec()));
    for guess in ["padding", "normal", "lightning_sword", "fx_random"] {
        assert!(run.json.to_string().contains(&format!("did you mean `{guess}`?")), "{guess}");
    }
}

#[test]
fn a_broken_recipe_is_refused() {
    let project = Project::new();
    assert_eq!(project.run(&["bake"]).codes(), ["missing-file"]);
    let too_many: String = (0..25).map(|clip| format!(r#""c{clip}": {{ "effect": "sparks" }},"#)).collect();
    for (recipe, code) in [
        ("", "syntax"),
        ("{ \"name\": \"a\"", "syntax"),
        ("{ name: 'a' }", "syntax"),
        ("[]", "bad-type"),
        (r#"{ "name": "a" }"#, "missing-key"),
        (
            r#"{ "name": "a", "frame": [4096, 1], "clips": { "c": { "effect": "sparks" } } }"#,
            "frame-too-large",
        ),
        (r#"{ "version": 2 }"#, "newer-version"),
        (&"[".repeat(100_000), "limit"),
        (&format!(r#"{{ "name": "a", "frames": 4096, "clips": {{ {too_many} }} }}"#), "limit"),
    ] {
        let run = project.write("vfxbake.json", recipe).run(&["validate"]);
        assert_eq!((run.status, run.codes()[0]), (1, code), "{recipe:.60}");
    }
}

#[test]
fn a_shader_error_points_at_the_artists_line() {
    let project = Project::new();
    let below = |declaration: &str| effect("s.alpha = 1.0;") + declaration;
    for (source, code, line) in [
        (effect("s.alpha = ;"), "bad-shader", 3),
        (effect("s.alpha = vec2f(1.0);"), "bad-shader", 3),
        (effect("s.alpha = fx_fill(1.0);"), "bad-shader", 3),
        (below("fn open() {"), "bad-shader", 6),
        (effect("s.alpha = dpdx(px.uv.x);"), "unsupported-wgsl", 3),
        (effect("workgroupBarrier();"), "unsupported-wgsl", 3),
        (effect("s = Sample(s.color, 1.0, s.color, 0.0, 0.0, 0.0, 0.0);"), "unsupported-wgsl", 3),
        (below("var<workgroup> shared_value: f32;"), "unsupported-wgsl", 6),
        (below("fn fx_mine() {}"), "reserved-name", 6),
        (below("fn fx_fill() {}"), "reserved-name", 6),
        (below("struct Pixel { a: f32 }"), "reserved-name", 6),
        (effect("s.color = fx__root(s.color);"), "reserved-name", 3),
        (effect("// This ends here.\u{2028}s.color = fx__root(s.color);"), "reserved-name", 3),
        (effect(&"s.alpha += 1.0;".repeat(9000)), "limit", 1),
        (effect(&format!("var a: array<f32, 8000>; var b = a; {}", "a = b; b = a;".repeat(200))), "limit", 1),
        (effect("var huge: array<f32, 1000000>; s.alpha = huge[1];"), "limit", 1),
        ("\nfn effect(uv: vec2f) -> vec4f { return vec4f(); }".to_owned(), "bad-effect", 2),
        (format!("//! @frams 3\n{}", effect("")), "unknown-tag", 1),
    ] {
        let run = project.write("e.wgsl", &source).run(&["render", "e.wgsl", "--out", "e.png"]);
        assert_eq!((run.status, places(&run).remove(0)), (1, format!("{code} - e.wgsl:{line}")), "{source}");
    }
    for wide in ["1li", "1.0lf"] {
        let source = effect(&format!("let wide = {wide}; s.alpha = f32(wide);"));
        let run = project.write("e.wgsl", source).run(&["render", "e.wgsl", "--out", "e.png"]);
        assert!(run.status == 1 && run.mentions("only 32-bit numbers"), "{:#}", run.json);
    }
    let sine_hash = effect("s.alpha = fract(sin(px.uv.x) * 43758.5);");
    assert_eq!(
        project.write("e.wgsl", sine_hash).run(&["render", "e.wgsl", "--out", "e.png"]).succeeded().codes(),
        ["unportable-hash"]
    );
}

#[test]
fn a_wrong_parameter_gives_the_valid_choices() {
    let project = Project::new();
    let params = "struct Params {\n/// @default 0.5 @range 0..2\nradius: f32,\n/// @color\ntint: vec3f }";
    project.write(
        "e.wgsl",
        format!("{params}\nfn effect(px: Pixel, p: Params) -> Sample {{ return fx_sample(); }}"),
    );
    for (params, code, hint) in [
        (json!({ "radus": 1 }), "unknown-parameter", "did you mean `radius`? the choices are: radius, tint"),
        (json!({ "radius": 3 }), "out-of-range", "use a value from 0 to 2"),
        (json!({ "radius": "big" }), "bad-type", "write a number"),
        (json!({ "tint": "red" }), "bad-type", "write a colour such as \"#ff8030\", or a list of 3 numbers"),
    ] {
        let run = project.try_bake(json!({ "clips": { "c": { "effect": "e.wgsl", "params": params } } }));
        assert_eq!((run.status, run.codes(), &run.problems()[0]["hint"]), (1, vec![code], &json!(hint)));
    }
}

fn faults_are_named(backend: &str) {
    let project = Project::new();
    let at_one_pixel = |code: &str| {
        effect(&format!("if px.frame == 2u && all(floor(px.uv * 16.0) == vec2f(5.0, 9.0)) {{ {code} }}"))
    };
    let counting = |outer: u32| {
        format!(
            "for (var i = 0u; i < {outer}u; i++) {{ for (var j = 0u; j < 99u; j++) {{ s.height = sin(s.height + px.uv.x); }} }}"
        )
    };
    for (source, expected) in [
        (at_one_pixel("s.color.g = sqrt(-px.t);"), Some(("not-finite", "in frame 2 at pixel (5, 9)"))),
        (
            at_one_pixel("s.height = floor(px.t) / floor(px.t);"),
            Some(("not-finite", "in frame 2 at pixel (5, 9)")),
        ),
        (at_one_pixel("while px.t > 0.0 { s.alpha += 1.0; }"), Some(("loop-limit", "in frame 2"))),
        (effect("loop { if px.t < 0.0 { break; } }"), Some(("loop-limit", "in frame 0"))),
        (effect(&counting(510)), Some(("loop-limit", "in frame 0"))),
        (at_one_pixel(&counting(490)), None),
    ] {
        let arguments = [
            "render",
            "e.wgsl",
            "--out",
            "e.png",
            "--set",
            "frame=16,16",
            "--set",
            "frames=3",
            "--set",
            "samples=1",
            "--backend",
            backend,
        ];
        let run = project.write("e.wgsl", &source).run(&arguments);
        assert_eq!(
            (run.status, run.codes()),
            (i32::from(expected.is_some()), Vec::from_iter(expected.map(|(code, _)| code))),
            "{source}"
        );
        assert!(
            expected.is_none_or(|(_, place)| run.json.to_string().contains(place)),
            "{source}{}",
            run.json
        );
    }
}

#[test]
fn a_nan_or_an_endless_loop_is_named_on_the_cpu() {
    faults_are_named("cpu");
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_nan_or_an_endless_loop_is_named_on_the_gpu() {
    faults_are_named("gpu");
}

#[test]
fn a_truncated_frame_is_named() {
    let art = DynamicImage::from(picture(64, 64, |x, y| [(x * y) as u8, (x * x) as u8, 0, 255])).into_rgb8();
    for extension in ["png", "jpg", "gif", "tga", "bmp", "webp"] {
        let (project, [first, second]) =
            (Project::new(), ["f1", "f2"].map(|stem| format!("{stem}.{extension}")));
        art.save(project.path(&first)).unwrap();
        project.bake(json!({ "clips": { "s": { "images": "." } } }));
        let whole = &project.files("")[&first];
        for (length, command) in
            [(0, "bake"), (20, "bake"), (whole.len() / 2, "bake"), (whole.len() / 2, "validate")]
        {
            let run = project.write(&second, &whole[..length]).run(&[command]);
            assert_eq!((run.status, run.codes()), (1, vec!["bad-image"]), "{extension}, {length} bytes");
            assert!(run.problems()[0]["message"].as_str().unwrap().contains(&second));
        }
    }
}

#[test]
fn a_file_that_makes_its_decoder_panic_is_refused_like_any_other() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 1, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&[1, 2, 3, 4, 5]);
    encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
    let output =
        Project::new().write("a.png", file).command(&["encode", "a.png", "a.astc"]).output().unwrap();
    assert!(output.status.code() == Some(1) && output.stderr.starts_with(b"error[bad-image]"), "{output:?}");
}

#[test]
fn a_frame_in_a_format_that_is_not_read_is_refused_rather_than_dropped() {
    let project = Project::new();
    project.image("s/f1.png", solid(2, 2, RED)).write("s/f2.tif", b"II*\0");
    assert_eq!(project.try_bake(json!({ "clips": { "s": { "images": "s" } } })).codes(), ["bad-image"]);
}
