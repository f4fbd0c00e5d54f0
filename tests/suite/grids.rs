//! Effects with `@grid`, against scalar versions of the same rules.

use serde_json::{Value, json};

use crate::project::{Atlas, Project, Run};

/// `show` is the alpha of a pixel whose state is `s`.
fn grid_effect(header: &str, body: &str, show: &str) -> String {
    format!(
        "//! {header} @samples 1\n{body}
        fn effect(px: Pixel) -> Sample {{
            let s = fx_state(vec3i(vec2i(px.uv * px.size), 0));
            return fx_paint(vec3f(1.0), {show}, 0.0);
        }}"
    )
}

fn try_bake(project: &Project, source: &str, mut clip: Value) -> Run {
    if clip["layers"].is_null() {
        clip["effect"] = json!("e.wgsl");
    }
    project.write("e.wgsl", source).try_bake(json!({ "maps": ["albedo"], "clips": { "c": clip } }))
}

/// The alpha of each pixel of each frame.
fn alphas(source: &str, clip: Value) -> Vec<Vec<u8>> {
    let project = Project::new();
    let atlas = Atlas::read(&project, try_bake(&project, source, clip).succeeded());
    atlas.frames("c", "albedo").iter().map(|frame| frame.pixels().map(|pixel| pixel[3]).collect()).collect()
}

const WIDTH: i32 = 37;
const HEIGHT: i32 = 21;

fn at(cells: &[f32], x: i32, y: i32, wraps: bool) -> f32 {
    let inside = |at: i32, side: i32| if wraps { at.rem_euclid(side) } else { at.clamp(0, side - 1) };
    cells[(inside(y, HEIGHT) * WIDTH + inside(x, WIDTH)) as usize]
}

fn each_cell(value: impl Fn(i32, i32) -> f32) -> Vec<f32> {
    (0..WIDTH * HEIGHT).map(|cell| value(cell % WIDTH, cell / WIDTH)).collect()
}

#[test]
fn conways_rule_is_exact_after_each_count_of_steps() {
    const LIFE: &str = "struct State { alive: bool }
        fn start(site: Site) -> State { return State((site.index.x * site.index.x * 7 + site.index.y * 13) % 5 < 2); }
        fn advance(site: Site) -> State {
            var around = 0;
            for (var i = 0; i < 9; i++) { around += i32(fx_state(site.index + vec3i(i % 3 - 1, i / 3 - 1, 0)).alive); }
            return State(around == 3 || (around == 4 && fx_state(site.index).alive));
        }";
    for wraps in [false, true] {
        let source = grid_effect("@grid 37 21 @steps 2 @warmup 3", LIFE, "f32(s.alive)");
        let frames = alphas(&source, json!({ "frame": [WIDTH, HEIGHT], "frames": 6, "tile": wraps }));
        let mut cells = each_cell(|x, y| f32::from((x * x * 7 + y * 13) % 5 < 2));
        for step in 1..=13 {
            cells = each_cell(|x, y| {
                let around: f32 = (0..9).map(|i| at(&cells, x + i % 3 - 1, y + i / 3 - 1, wraps)).sum();
                f32::from(around == 3.0 || (around == 4.0 && at(&cells, x, y, wraps) == 1.0))
            });
            if step >= 3 && step % 2 == 1 {
                assert_eq!(
                    frames[(step - 3) / 2],
                    Vec::from_iter(cells.iter().map(|&cell| 255 * cell as u8)),
                    "step {step}"
                );
            }
        }
        assert!(cells.contains(&1.0));
    }
}

#[test]
fn named_passes_diffuse_as_a_scalar_version_does() {
    const HEAT: &str = "struct State { heat: f32 }
        fn get(site: Site, x: i32, y: i32) -> f32 { return fx_state(site.index + vec3i(x, y, 0)).heat; }
        fn push(site: Site) -> State { return State(max(get(site, 0, 0), f32(all(site.index.xy / 4 == vec2i(1, 2))))); }
        fn step(site: Site) -> State {
            return State(0.2 * (get(site, 0, 0) + get(site, 1, 0) + get(site, -1, 0) + get(site, 0, 1) + get(site, 0, -1)));
        }
        fn move(site: Site) -> State { return State(get(site, -1, 0)); }";
    let source =
        grid_effect("@grid 8 8 @passes push step * 3, move", &HEAT.replace("get(", "heat_at("), "s.heat");
    let clip = json!({ "frame": [WIDTH, HEIGHT], "frames": 12, "simulation": { "grid": [WIDTH, HEIGHT] } });
    let mut cells = each_cell(|_, _| 0.0);
    for frame in alphas(&source, clip) {
        assert!(frame.iter().zip(&cells).all(|(&byte, heat)| (f32::from(byte) - 255.0 * heat).abs() < 0.51));
        cells = each_cell(|x, y| at(&cells, x, y, false).max(f32::from((x / 4, y / 4) == (1, 2))));
        for _ in 0..3 {
            let cross = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)];
            cells = each_cell(|x, y| {
                0.2 * cross.iter().map(|(dx, dy)| at(&cells, x + dx, y + dy, false)).sum::<f32>()
            });
        }
        cells = each_cell(|x, y| at(&cells, x - 1, y, false));
    }
}

#[test]
fn grids_of_one_and_three_sides_keep_every_kind_of_number() {
    let source = |grid: &str, claim: &str| {
        format!(
            "//! @grid {grid} @warmup 2 @samples 1
            struct State {{ count: u32, at: vec3i, place: vec3f, flags: vec2<bool> }}
            fn advance(site: Site) -> State {{
                return State(fx_state(site.index).count + site.step + 1u, -site.index, site.fraction, vec2(true, site.t < 0.0));
            }}
            fn effect(px: Pixel) -> Sample {{ return fx_paint(vec3f(1.0), f32({claim}), 0.0); }}"
        )
    };
    for (grid, claim) in [
        ("70001", "fx_state(vec3i(70000, 0, 0)).at.x == -70000 && fx_state(vec3i(99999, 5, 0)).count == 3u"),
        ("5 6 7", "all(fx_state(vec3i(4, 2, 6)).at == vec3i(-4, -2, -6)) && all(fx_state(vec3i(0)).flags)"),
        ("5 6 7", "distance(fx_state_at(vec3f(0.3, 0.77, 0.41)).place, vec3f(0.3, 0.77, 0.41)) < 1e-5"),
    ] {
        assert_eq!(alphas(&source(grid, claim), json!({ "frame": [1, 1], "frames": 1 })), [[255]], "{claim}");
    }
}

const COUNTER: &str = "struct State { count: f32 }
    fn advance(site: Site) -> State { return State(fx_state(site.index).count + 1.0); }";

#[test]
fn a_layer_simulates_within_its_own_part_of_the_clip() {
    let source = grid_effect("@grid 1 @warmup 10", COUNTER, "s.count / 255.0");
    let layer = json!({ "effect": "e.wgsl", "time": [0.25, 0.75], "simulation": { "steps": 5 } });
    assert_eq!(
        alphas(&source, json!({ "layers": [layer], "frame": [1, 1] })).concat(),
        [0, 0, 10, 15, 20, 25, 0, 0]
    );
}

#[test]
fn a_loop_returns_to_its_first_frame_over_its_overlap() {
    let source =
        grid_effect("@grid 1 @warmup 20 @steps 4 @frames 16 @overlap 16", COUNTER, "s.count / 255.0");
    let counts = |looping| alphas(&source, json!({ "frame": [1, 1], "loop": looping })).concat();
    let (open, closed) = (counts(false), counts(true));
    assert_eq!(open, Vec::from_iter((0..16).map(|frame| 20 + 4 * frame)));
    // Three quarters through the overlap, the twin has counted to 16, and has 27/32 of the say.
    assert_eq!((&closed[..13], closed[15]), (&open[..13], 16 + 2 * 5));
}

#[test]
fn a_nan_or_a_runaway_names_its_step_and_its_site() {
    let project = Project::new();
    for (fault, code) in [("x = sqrt(x - 2.0);", "not-finite"), ("while x > 0.0 { x += 1.0; }", "loop-limit")]
    {
        let body = format!(
            "struct State {{ a: u32, x: vec2f }}
            fn advance(site: Site) -> State {{
                var x = 1.0 + fx_state(site.index + vec3i(1)).x.y;
                x = min(x, 1.0) + 0.0 * x;
                if site.step == 137u && all(site.index == vec3i(5, 9, 2)) {{ {fault} }}
                return State(0u, vec2f(0.0, x));
            }}"
        );
        let run = try_bake(&project, &grid_effect("@grid 16 16 4 @warmup 300", &body, "1.0"), json!({}));
        assert!(run.codes() == [code] && run.mentions("in step 137 at site (5, 9, 2)"), "{:#}", run.json);
    }
}

#[test]
fn mistakes_and_excess_are_refused_by_name() {
    let project = Project::new();
    let wide = format!(
        "struct State {{ {} }} fn advance(site: Site) -> State {{ return State(); }}",
        String::from_iter((0..9).map(|i| format!("f{i}: vec4f,")))
    );
    for (header, body, simulation, said) in [
        ("@grid 4", "", json!({}), "needs a `struct State`"),
        ("@grid 4", "struct State { a: f32 }", json!({}), "no function `advance`"),
        ("@grid 4 @passes advance relax", COUNTER, json!({}), "no function `relax`"),
        (
            "@grid 4",
            "struct State { a: f32 } fn advance(s: State) -> State { return s; }",
            json!({}),
            "wrong signature",
        ),
        (
            "@grid 4",
            "struct State { a: array<f32, 2> } fn advance(s: Site) -> State { return State(); }",
            json!({}),
            "`State.a`",
        ),
        ("@grid 4 @floor", COUNTER, json!({}), "goes with `@fluid`"),
        ("@grid 0", COUNTER, json!({}), "outside the limits"),
        ("@grid 1 2 3 4", COUNTER, json!({}), "one to three sides"),
        ("@grid 4096 4096 4096", COUNTER, json!({}), "16777216 sites"),
        ("@grid 1024 1024", &wide, json!({}), "36 numbers at each site"),
        ("@grid 4", COUNTER, json!({ "steps": 1_000_000 }), "1000000 passes"),
        ("@grid 4096 4096", COUNTER, json!({ "warmup": 100_000 }), "sites in all"),
        ("@grid 4", COUNTER, json!({ "step": 1 }), "did you mean `steps`"),
    ] {
        let run = try_bake(&project, &grid_effect(header, body, "1.0"), json!({ "simulation": simulation }));
        assert!(run.status == 1 && run.mentions(said), "{said}: {:#}", run.json["problems"]);
    }
}

#[test]
fn the_names_of_a_simulation_are_free_in_a_plain_effect() {
    const PLAIN: &str = "struct Site { a: f32 } struct State { b: f32 }
        fn start() -> Site { return Site(1.0); } fn advance() -> f32 { return start().a; } fn source() {}
        fn effect(px: Pixel) -> Sample { return fx_paint(vec3f(1.0), advance(), 0.0); }";
    assert_eq!(alphas(PLAIN, json!({ "frame": [1, 1], "frames": 1 })), [[255]]);
    assert_eq!(try_bake(&Project::new(), PLAIN, json!({ "simulation": {} })).codes(), ["conflicting-keys"]);
}
