//! The `fx_` library: what its comments promise, and its reference page.

use std::fs;

use crate::project::{Project, effect, is_blessing, repository};

/// Each must hold at every pixel. `p` wanders over about -8..8, `u` over 0..1, and `zero` is hidden from folding.
const CLAIMS: &[&str] = &[
    "fx_angle(vec2f(zero)) == 0.0 && near(fx_angle(vec2f(zero, 2.0)), FX_PI / 2.0)",
    "all(fx_unit(vec2f(zero)) == vec2f(0.0)) && all(fx_unit3(vec3f(zero)) == vec3f(0.0)) && near(length(fx_unit(p)), 1.0)",
    "near(fx_pow(zero, zero), 1.0) && near(fx_pow(-u, 3.0), 0.0) && fx_sqrt(-u) == 0.0",
    "fx_smooth(0.5 + zero, 0.5, u) == step(0.5, u) && near(fx_linear(1.0, 0.0, u), 1.0 - u) && near(fx_wrap(u - 3.0, 1.0), u)",
    "all(abs(fx_random4(px.seed, u32(u * 1e6)) - 0.5) <= vec4f(0.5)) && abs(fx_between(1u, u32(u * 1e6), 3.0, 5.0) - 4.0) <= 1.0",
    "max(abs(fx_noise(p, 1u)), max(abs(fx_noise3(p.xyx, 1u)), abs(fx_fbm(p, 4u, 1u)))) < 1.5 && abs(fx_noise1(p.x, 1u)) <= 1.0",
    "near(fx_fbm_tiled(p, vec2f(3.0, 5.0), 3u, 1u), fx_fbm_tiled(p + vec2f(3.0, -5.0), vec2f(3.0, 5.0), 3u, 1u))",
    "near(fx_fbm_looped(p, 0.99999, 3u, 1u), fx_fbm_looped(p, 0.0, 3u, 1u))",
    "near(fx_cells_tiled(p, vec2f(3.0), 1.0, 1u).border, fx_cells_tiled(p + 3.0, vec2f(3.0), 1.0, 1u).border)",
    "near(fx_cells(p, zero, 1u).border, 0.5 - max(abs(fract(p.x) - 0.5), abs(fract(p.y) - 0.5)))",
    "near(fx_ellipse(p, vec2f(2.0)), length(p) - 2.0) && near(fx_box(vec2f(4.0, 6.0), vec2f(1.0, 2.0)), 5.0)",
    "near(fx_polygon(p, 4.0, 2.0), max(abs(p.x), abs(p.y)) - 2.0) && (fx_diamond(p, vec2f(2.0)) < 0.0) == (abs(p.x) + abs(p.y) < 2.0)",
    "(fx_triangle(p, vec2f(0.0), vec2f(0.0, 5.0), vec2f(5.0, 0.0)) < 0.0) == (min(p.x, p.y) > 0.0 && p.x + p.y < 5.0)",
    "fx_fill(zero, px.aa) == 0.5 && fx_dome(-1.0, 0.5) == 1.0 && fx_melt(u, 9.0, 0.5) == u && fx_melt(u, u, 0.5) < u",
    "near(fx_line(vec2f(u, 2.0), vec2f(0.0), vec2f(1.0, 0.0)).along, u) && near(fx_line(p, vec2f(zero), vec2f(zero)).distance, length(p))",
    "near(fx_arc(3.0 * fx_direction(1.0 - 2.0 * u), 2.0, 1.0, -2.0).along, u) && near(fx_arc(p, 2.0, 0.0, FX_TAU).distance, abs(length(p) - 2.0))",
    "fx_curve(fx_bezier(vec2f(0.0), vec2f(1.0), vec2f(2.0, 0.0), u), vec2f(0.0), vec2f(1.0), vec2f(2.0, 0.0)).distance < 0.01",
    "near(fx_bolt(fx_bolt_corner(p, -p, 6u, 0.3, 1u, u32(u * 7.0)), p, -p, 6u, 0.3, 1u).distance, 0.0)",
    "near(distance(fx_rotate(p, FX_PI / 2.0), vec2f(-p.y, p.x)), 0.0) && near(fx_local(p, vec2f(0.0), vec2f(0.0, 3.0)).x, p.y)",
    "near(fx_polar(fx_direction(FX_TAU * u)).x, u) && near(length(fx_swirl(p, 2.0, 5.0)), length(p)) && length(fx_curl(p, 1u)) < 9.0",
    "fx_ease_in(zero) + fx_ease_out(zero) + abs(fx_overshoot(zero)) < 1e-5 && fx_ease_in(2.0) * fx_overshoot(2.0) == 1.0",
    "near(fx_envelope(0.1, 0.3, 0.9, 0.3 + zero), 1.0) && fx_envelope(0.1, 0.3, 0.9, 0.9 + u) == 0.0 && near(fx_beat(0.0, 0.2, u), fx_beat(0.0, 0.2, -u))",
    "near(distance(fx_rgb(0xff7600u), vec3f(1.0, 0.1812, 0.0)), 0.0) && near(fx_luminance(fx_black_body(6500.0)), 1.0) && fx_black_body(1000.0).g < 0.2",
    "near(fx_ramp(vec3f(0.0), vec3f(u), vec3f(1.0), 0.5).g, u) && near(fx_ramp4(vec3f(0.0), vec3f(0.0), vec3f(u), vec3f(1.0), 2.0 / 3.0).g, u)",
    "fx_erode(-u, p.x, zero, 1.0) == -u && fx_erode(-u, p.x, 1.0, 1.0) > 0.0 && fx_shatter(-u, p, 1.0, zero, 1u) == -u",
    "fx_dissolve(p.x, zero, 0.1).x > 0.999 && fx_dissolve(p.x, 1.0, 0.1).x == 0.0",
    "near(distance(fx_particle(fx_emitter(p, 1u), u32(u * 99.0), zero).pos, p), 0.0) && fx_particle(fx_emitter(p, 1u), u32(u * 99.0), 1.0).size == 0.0",
    "near(fx_puff(fx_cloud(), p, vec3f(0.0), 2.0, 0.0).distance, min(length(p) - 2.0, 9.0)) && abs(fx_lit(fx_billow(p, 1u)) - 0.5) <= 0.5",
    "near(fx_over(fx_paint(vec3f(1.0), u, 0.0), fx_glowing(vec3f(0.5), 1.0, 0.0, 2.0)).emissive.r, 1.0 - u)",
    "near(fx_add(fx_paint(vec3f(1.0), u, 0.0), fx_paint(vec3f(0.5), 1.0, 0.0)).color.r, 0.5 + u) && fx_mask(fx_paint(vec3f(1.0), 1.0, 0.0), u).alpha == u",
    "near(distance(fx_drift_uv(p, vec2f(3.0), 2u, 1u), fx_drift_uv(p + 1.0, vec2f(3.0), 2u, 1u)), 0.0)",
    "all(abs(fx_jumble(p.xyx, 1u)) <= vec3f(1.3)) && distance(fx_jumble(p.xyx, 1u), fx_jumble(p.xyx + 1e-3, 1u)) < 0.02",
    "near(fx_fbm3_tiled(p.xyx, vec3f(3.0, 5.0, 2.0), 3u, 1u), fx_fbm3_tiled(p.xyx + vec3f(3.0, -5.0, 4.0), vec3f(3.0, 5.0, 2.0), 3u, 1u))",
    "abs(fx_fbm3(p.xyx, 4u, 1u)) < 1.5 && abs(fx_fbm3(p.xyy, 2u, 1u) - fx_fbm3(p.xyy + 1e-3, 2u, 1u)) < 0.02 && fx_fbm3(p.xyx, 1u, 1u) != fx_fbm3(p.xyy, 1u, 2u)",
    "near(distance(fx_worley3_tiled(p.xyx, vec3f(3.0), 1u), fx_worley3_tiled(p.xyx - 3.0, vec3f(3.0), 1u)), 0.0)",
    "fx_worley3(p.xyy, 1u).x <= fx_worley3(p.xyy, 1u).y && abs(fx_worley3(p.xyy, 1u).x - fx_worley3(p.xyy + vec3f(0.0, 0.0, u), 1u).x) <= u + 1e-4",
    "all(fx_fire(0.25 * u) == vec3f(0.0)) && fx_fire(1.0).r > 4.0 && fx_fire(0.5 + u).r > fx_fire(0.5 + u).g",
    "fx_streaks(p, fx_emitter(p, 1u), 9u, 1e-4, 0.1) < 0.0 && fx_shards(p, fx_emitter(p, 1u), 9u, 1.0, 1.0) > 1.0",
    "fx_star(vec2f(0.0, u), vec2f(1.0), 0.1) < 0.0 && fx_outlined(fx_sample(), u, 2.0, vec3f(1.0), 1e-4).alpha == 1.0",
];

#[test]
fn the_tutorials_effects_render() {
    let (project, page) = (Project::new(), fs::read_to_string(repository("docs/effects.md")).unwrap());
    let examples: Vec<_> =
        page.split("```wgsl").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    assert_eq!(examples.len(), 2);
    for example in examples {
        project
            .write("effects/burst.wgsl", example)
            .run(&["render", "burst", "--out", "burst.png", "--strict"])
            .succeeded();
        assert!(project.open("burst.png").pixels().any(|pixel| pixel[3] == 255));
    }
}

#[test]
fn the_library_does_what_its_comments_say() {
    let project = Project::new();
    let cases: String = CLAIMS
        .iter()
        .enumerate()
        .map(|(frame, claim)| format!("case {frame}u: {{ s.alpha = f32({claim}); }}\n"))
        .collect();
    let body = format!(
        "let zero = floor(px.t); let u = px.uv.x; let p = (px.uv - 0.5) * vec2f(15.7, 16.3) + 0.013;
        switch px.frame {{ {cases} default: {{}} }}"
    );
    project.write("e.wgsl", effect(&body) + "fn near(a: f32, b: f32) -> bool { return abs(a - b) < 2e-3; }");
    let atlas = project.bake(serde_json::json!({ "frame": [32, 32], "frames": CLAIMS.len(), "clips": { "e": { "effect": "e.wgsl" } } }));
    let frames = atlas.frames("e", "albedo");
    let broken: Vec<_> = CLAIMS
        .iter()
        .zip(frames)
        .filter(|(_, frame)| frame.pixels().any(|pixel| pixel[3] != 255))
        .map(|(claim, _)| claim)
        .collect();
    assert!(broken.is_empty(), "{broken:#?}");
}

/// A file's opening comment, and a row for each public declaration.
fn section(name: &str, source: &str) -> String {
    let about: Vec<_> = source.lines().map_while(|line| line.strip_prefix("// ")).collect();
    let mut page = format!("\n## {name}\n\n{}\n\n| | |\n|---|---|\n", about.join("\n"));
    let (mut comment, mut is_public) = (Vec::new(), false);
    for line in source.lines() {
        if let Some(text) = line.trim_start().strip_prefix("/// ") {
            comment.push(text);
            continue;
        }
        let declared = ["fn ", "const ", "struct "].iter().any(|keyword| line.starts_with(keyword));
        if declared && !line.contains("fx__") {
            page += &format!(
                "| `{}` | {} |\n",
                line.trim_start_matches("fn ").trim_end_matches([' ', '{', ';']),
                comment.join(" ")
            );
        } else if is_public && line.starts_with("    ") && !line.contains("fx__") && !line.contains("//") {
            page += &format!("| · `{}` | {} |\n", line.trim().trim_end_matches(','), comment.join(" "));
        }
        is_public = if declared {
            line.starts_with("struct ") && !line.contains("fx__")
        } else {
            is_public && line != "}"
        };
        comment.clear();
    }
    page
}

#[test]
fn the_reference_page_is_made_from_the_comments() {
    let mut paths: Vec<_> =
        repository("shaders/lib").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let sections = paths
        .iter()
        .map(|path| section(path.file_stem().unwrap().to_str().unwrap(), &fs::read_to_string(path).unwrap()));
    let page = "# The `fx_` library\n\nEvery effect can use these with no import. This page is made from the comments in\n\
        [`shaders/lib`](../shaders/lib).\n"
        .to_owned()
        + &sections.collect::<String>();
    let path = repository("docs/library.md");
    if is_blessing() {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "run the tests with VFXBAKE_BLESS=1 to rewrite docs/library.md"
    );
}
