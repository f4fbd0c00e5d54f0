//! Effects at the edges of what numbers, drivers and time allow.

use serde_json::{Value, json};

use crate::project::{Project, RED, Run, effect, solid};

fn recipe(clip: Value) -> Value {
    json!({ "frame": [8, 8], "frames": 1, "samples": 1, "clips": { "c": clip } })
}

fn bake(project: &Project, shader: &str, backend: &str) -> Run {
    project.write("e.wgsl", shader).recipe(recipe(json!({ "effect": "e.wgsl" }))).run(&[
        "bake",
        "--backend",
        backend,
    ])
}

/// `zero` and `nan` are hidden from constant folding, and differ by pixel.
fn pixel(body: &str, map: &str) -> [u8; 4] {
    let project = Project::new();
    project.write("e.wgsl", effect(&format!("let zero = floor(px.uv.x); let nan = zero / zero; {body}")));
    project.bake(recipe(json!({ "effect": "e.wgsl" }))).first("c", map)[(4, 4)].0
}

#[test]
fn min_and_max_of_a_nan_give_the_other_operand() {
    for call in ["max(other, nan)", "max(nan, other)", "min(other, nan)", "min(nan, other)"] {
        // The compiler can tell that the second is a number.
        for other in ["zero + 0.2", "min(zero + 1.0, 0.2)"] {
            let alpha = pixel(&format!("let other = {other}; s.alpha = {call};"), "albedo")[3];
            assert_eq!(alpha, 51, "{call} with {other}");
        }
    }
}

#[test]
fn infinite_light_is_as_bright_as_can_be_stored() {
    assert_eq!(pixel("s.emissive = vec3f(0.01 / zero);", "emissive"), [255; 4]);
    assert_eq!(pixel("s.color = vec3f(0.01 / zero); s.alpha = 1.0 / zero;", "albedo"), [255; 4]);
    assert_eq!(pixel("s.alpha = exp(zero + 88.5) * 1e-38 * 0.1;", "albedo")[3], 69);
}

#[test]
fn messages_use_the_artists_own_names() {
    let project = Project::new();
    let twice = "fn mix(a: f32) -> f32 { return a; }\n".repeat(2) + &effect("s.alpha = mix(1.0);");
    let misused = format!("const length = 2.0;\n{}", effect("s.alpha = length(px.pos);"));
    for (shader, name) in [(twice, "mix"), (misused, "length")] {
        let run = bake(&project, &shader, "cpu");
        assert!(
            run.status == 1 && run.mentions(name) && !run.mentions("Q0") && !run.mentions("Q1"),
            "{}",
            run.json
        );
    }
}

#[test]
fn work_that_would_take_hours_is_refused() {
    let project = Project::new();
    let copies = "var a: array<f32, 4000>; var b: array<f32, 4000>;
        for (var i = 0; i < 4000; i++) { b = a; a[i] = b[i / 2] + px.uv.x; } s.alpha = a[px.frame];";
    assert_eq!(bake(&project, &effect(copies), "cpu").codes(), ["loop-limit"]);
    let vast = json!({ "atlas": { "size": 4096 }, "clips": { "c": { "effect": "flame", "frames": 4096, "frame": [4096, 4096] } } });
    assert_eq!(project.try_bake(vast).codes(), ["limit"]);
}

#[test]
fn a_photograph_may_be_an_input() {
    let project = Project::new();
    project
        .image("photo.png", solid(6000, 4000, RED))
        .write("e.wgsl", effect("s.color = fx_input(0u, px.uv).rgb; s.alpha = 1.0;"));
    assert_eq!(
        project.bake(recipe(json!({ "effect": "e.wgsl", "inputs": ["photo.png"] }))).first("c", "albedo")
            [(4, 4)]
            .0,
        RED
    );
}

/// Against the formula in the manual, worked out directly for a lit square.
#[test]
fn a_wide_glow_matches_the_direct_blur() {
    let project = Project::new();
    project.write("e.wgsl", effect("let at = px.uv * px.size; s.emissive = vec3f(f32(all(at > vec2f(10.0, 100.0)) && all(at < vec2f(70.0, 160.0))));"));
    for (radius, tile) in [(49, false), (120, false), (120, true), (500, false)] {
        let clip = json!({ "effect": "e.wgsl", "frame": [301, 260], "glow": [radius, 1], "tile": tile });
        let light = project.bake(recipe(clip)).first("c", "emissive");
        let bell = |step: i32| {
            (libm::exp(-4.5 * (f64::from(step) / f64::from(radius)).powi(2)) - libm::exp(-4.5)).max(0.0)
        };
        let share = |at: u32, lit: std::ops::Range<i32>, side: i32| {
            let turns: &[i32] = if tile { &[-1, 0, 1] } else { &[0] };
            let own: f64 =
                lit.flat_map(|from| turns.iter().map(move |turn| bell(at as i32 - from + turn * side))).sum();
            own / (-radius..radius).map(bell).sum::<f64>()
        };
        for (x, y) in (0..301).step_by(15).flat_map(|x| (0..260).step_by(13).map(move |y| (x, y))) {
            let (expected, stored) =
                (share(x, 10..70, 301) * share(y, 100..160, 260), f64::from(light[(x, y)][0]) / 255.0);
            let found =
                if stored < 0.04045 { stored / 12.92 } else { libm::pow((stored + 0.055) / 1.055, 2.4) };
            let is_lit = (10..70).contains(&x) && (100..160).contains(&y);
            assert!(
                is_lit || (found - expected).abs() < 0.001 + 0.05 * expected,
                "{radius} at {x}, {y}: {found}, not {expected}"
            );
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_driver_gives_the_cpus_pixels_or_an_error() {
    let project = Project::new();
    let arms = |count: u32, separator: &str, action: &str| {
        let arm =
            |n| format!("if n == {n}u {{ s.alpha = fx_noise(px.pos + {n}.0, {n}u) * 0.3 + 0.5; {action} }}");
        let arms = Vec::from_iter((0..count).map(arm)).join(separator);
        effect(&format!("let n = {count}u - 1u - u32(px.uv.x * 8.0); {arms}"))
    };
    let array =
        effect("var a: array<f32, 2000>; a[u32(px.uv.x * 99.0)] = 1.0; s.alpha = a[u32(px.uv.y * 99.0)];");
    for (shader, must_bake) in [
        (arms(60, " else ", ""), true),
        (arms(100, " else ", ""), false),
        (arms(100, "\n", "return s;"), false),
        (array, false),
    ] {
        bake(&project, &shader, "cpu").succeeded();
        let (expected, run) = (project.open("out/a.png"), bake(&project, &shader, "gpu"));
        assert!(run.status == 0 || (!must_bake && run.codes() == ["limit"]), "{}", run.json);
        assert!(project.open("out/a.png").iter().zip(expected.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
    }
}
