//! Shadertoy's shaders as effects. `tests/browser/shadertoy.test.js` compares the language itself with WebGL.

use serde_json::{Value, json};

use crate::project::{BLACK, BLUE, CLEAR, Project, RED, assert_near, picture};

fn shader(body: &str) -> String {
    format!("void mainImage(out vec4 color, in vec2 point) {{\n{body}\n}}\n")
}

fn recipe(clip: Value) -> Value {
    json!({ "frame": [4, 4], "frames": 3, "fps": 10, "maps": ["albedo"], "clips": { "c": clip } })
}

fn tab(kind: &str, name: &str, code: &str, reads: &[&str]) -> Value {
    let input = |(channel, id)| json!({ "channel": channel, "id": id, "ctype": "buffer" });
    let inputs = Vec::from_iter(reads.iter().enumerate().map(input));
    json!({ "type": kind, "name": name, "code": code, "inputs": inputs, "outputs": [{ "id": name }] })
}

#[test]
fn the_bytes_are_the_shaders_own_and_opaque_unless_the_clip_asks() {
    let project = Project::new();
    project.write(
        "toy.GLSL",
        shader("color = vec4(point.x / 5.0, iTime * 4.0, iMouse.x, point.y < 2.0 ? 0.4 : 0.0);"),
    );
    let bake = |params| project.bake(recipe(json!({ "effect": "toy.GLSL", "params": params })));
    let frames = bake(json!({ "mouse": [0.2, 0, 0, 0] })).frames("c", "albedo");
    assert_near(&frames[0][(1, 0)], [77, 51, 51, 255], 1);
    assert_near(&frames[1][(3, 3)], [179, 153, 51, 255], 1);

    let with_alpha = bake(json!({ "alpha": true })).first("c", "albedo");
    assert_eq!([with_alpha[(1, 0)][3], with_alpha[(1, 3)][3]], [0, 102]);
    // Over black it must give 179 and 51 again.
    assert_near(&bake(json!({ "light": true })).first("c", "albedo")[(3, 0)], [255, 73, 0, 179], 1);
}

#[test]
fn a_nan_is_black_and_a_discarded_pixel_is_clear_if_any_can_be() {
    let project = Project::new();
    project.write(
        "effects/toy.glsl",
        shader("if (point.x > 2.0) discard; color = vec4(1, sqrt(-1.0), 0.0 / 0.0, 1);"),
    );
    for (params, discarded) in [(json!({}), BLACK[3]), (json!({ "alpha": true }), CLEAR[3])] {
        let frame = project.bake(recipe(json!({ "effect": "toy", "params": params }))).first("c", "albedo");
        assert_eq!((frame[(0, 0)].0, frame[(3, 0)][3]), (RED, discarded));
    }
}

#[test]
fn glsl_does_not_hide_a_built_in_effect() {
    let (project, recipe) = (Project::new(), recipe(json!({ "effect": "bricks" })));
    let built_in = project.bake(recipe.clone()).first("c", "albedo");
    project.write("effects/bricks.glsl", shader("color = vec4(1);"));
    assert_eq!(project.bake(recipe).first("c", "albedo"), built_in);
}

#[test]
fn what_only_desktop_glsl_allows_is_taken() {
    let globals = "uniform float iTime, unset;\nfloat early = iTime * 4 + unset;\n";
    let project = Project::new();
    project.write("toy.frag", globals.to_owned() + &shader("color = vec4(early, max(0, 0.4), 1, 1);"));
    let frame = project.bake(recipe(json!({ "effect": "toy.frag" }))).first("c", "albedo");
    assert_eq!(frame[(0, 0)].0, [51, 102, 255, 255]);
}

#[test]
fn common_files_and_includes_come_first_and_are_inputs() {
    for (own, common) in [("fire.glsl", "fire.common.glsl"), ("Image.glsl", "Common.glsl")] {
        let project = Project::new();
        let header = "//! @include lib/b.glsl @frames 2\r\n//! @param Doxygen\r\n";
        project.write(own, header.to_owned() + &shader("color = B;"));
        project
            .write("lib/b.glsl", "//! @include a.glsl\nconst vec4 B = A * ONE;")
            .write("lib/a.glsl", "#define ONE 1.0");
        for (value, bytes) in [("1, 0, 0, 1", RED), ("0, 0, 1, 1", BLUE)] {
            project.write(common, format!("const vec4 A = vec4({value}); // no line end"));
            let atlas = project.bake(json!({ "frame": [4, 4], "clips": { "c": { "effect": own } } }));
            assert_eq!((atlas.entries("c").len(), atlas.first("c", "albedo")[(0, 0)].0), (2, bytes));
        }
        project.run(&["bake", "--backend", "cpu", "--write-lock"]).succeeded();
        assert!([common, "lib/a.glsl"].iter().all(|file| project.text("vfxbake.lock").contains(file)));
    }
}

#[test]
fn a_channel_is_upright_and_without_an_image_is_black_with_a_warning() {
    let project = Project::new();
    project.write("toy.glsl", shader("color = texture(iChannel0, point / 4.0) + texture(iChannel3, point);"));
    project.image("a.png", picture(4, 4, |_, y| if y < 2 { RED } else { BLUE }));
    let frame =
        project.bake(recipe(json!({ "effect": "toy.glsl", "inputs": ["a.png"] }))).first("c", "albedo");
    assert_eq!([frame[(0, 0)].0, frame[(0, 3)].0], [RED, BLUE]);
    assert_eq!(
        project.try_bake(recipe(json!({ "effect": "toy.glsl" }))).succeeded().codes(),
        ["missing-input"]
    );
}

#[test]
fn errors_point_at_the_users_own_line() {
    let project = Project::new();
    let deep = format!("color = {}color{};", "(".repeat(100_000), ")".repeat(100_000));
    let doubling = String::from_iter((0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)));
    for (body, code, line, words) in [
        ("\ncolor = vec4(iTimee);", "bad-shader", 3, "did you mean `iTime`"),
        ("color = vec3(1);", "bad-shader", 2, "expected `vec4`, found `vec3`"),
        ("color = vec4(1)\ncolor.x = 1.0;", "bad-shader", 2, "expected `;`"),
        ("color = vec4(1, 2);", "bad-shader", 2, "cannot be made of (int, int)"),
        ("color.x = dot(color, point);", "bad-shader", 2, "no function `dot(vec4, vec2)`"),
        ("color.x = point.z;", "bad-shader", 2, "a `vec2` has no `z`"),
        ("const float A = 1.0;\nA = 2.0;", "bad-shader", 3, "cannot be assigned"),
        ("float a[int(iTime)];", "bad-shader", 2, "constant integer"),
        ("float a[2000000000];", "bad-shader", 2, "over the limit"),
        ("\n\nbreak;", "bad-shader", 4, "need a loop"),
        ("#include \"a.glsl\"", "bad-shader", 2, "@include"),
        ("\n\ncolor.x = 1.0 \u{2212} 2.0;", "bad-shader", 4, "no such character"),
        (&deep, "limit", 2, "nested"),
        (&(doubling + "M40"), "limit", 2, "macros"),
        (&format!("#define D(x) x x\n{}1{}", "D(".repeat(60), ")".repeat(60)), "limit", 3, "macros"),
        (&format!("#define F(x) x\n{}1{}", "F(".repeat(5000), ")".repeat(5000)), "limit", 3, "nested"),
        (&format!("#if {}1", "(".repeat(100_000)), "limit", 2, "nested"),
        ("#define F(x) x\nF(1, 2)", "bad-shader", 3, "number of arguments"),
        ("\n#ifdef A", "bad-shader", 3, "do not match"),
        ("color.x = 0x1ffffffff;", "bad-shader", 2, "32-bit"),
        ("for (;;) color.x++;", "loop-limit", 1, "iterations"),
    ] {
        let run = project.write("toy.glsl", shader(body)).try_bake(recipe(json!({ "effect": "toy.glsl" })));
        let problem = run.problems()[0];
        let is_own = problem["file"].as_str().unwrap().ends_with("toy.glsl") && problem["line"] == line;
        assert!(is_own && problem["code"] == code && problem.to_string().contains(words), "{problem}");
    }
}

#[test]
fn buffers_run_in_order_once_a_frame_and_on_one_clock() {
    let (project, own) = (Project::new(), "texelFetch(iChannel0, ivec2(point), 0)");
    let mut tabs = vec![
        tab("buffer", "Buffer B", &shader(&format!("color = 2.0 * {own};")), &["Buffer A"]),
        tab("image", "Image", &shader(&format!("color = vec4({own}.xy, iTime, 1);")), &["Buffer B"]),
        tab(
            "buffer",
            "Buffer A",
            &shader(&format!("color = vec4({own}.x + STEP, iTime, 0, 0);")),
            &["Buffer A"],
        ),
        tab("common", "Common", "#define STEP iTimeDelta", &[]),
    ];
    let write =
        |tabs: &[Value]| project.write("toy.json", json!({ "Shader": { "renderpass": tabs } }).to_string());
    let last = |clip| write(&tabs).bake(recipe(clip)).frames("c", "albedo")[2][(1, 1)];
    assert_near(&last(json!({ "effect": "toy.json" })), [153, 128, 64, 255], 1);
    assert_near(&last(json!({ "effect": "toy.json", "fps": 20 })), [77, 64, 32, 255], 1);
    // The last frame then follows five steps of 0.05 s.
    assert_near(&last(json!({ "effect": "toy.json", "simulation": { "steps": 2 } })), [128, 115, 57, 255], 1);

    tabs[2]["code"] = shader("\ncolor = nothing;").into();
    let run = write(&tabs).try_bake(recipe(json!({ "effect": "toy.json" })));
    let problem = run.problems()[0];
    assert!(
        problem["file"].as_str().unwrap().ends_with("toy.json (Buffer A)") && problem["line"] == 3,
        "{problem}"
    );
}
