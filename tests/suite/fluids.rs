//! Effects with `@fluid`: what physics says they must do, and what the cache spares them.

use std::fs;

use image::RgbaImage;
use serde_json::{Value, json};

use crate::project::{Atlas, Project, repository};

/// A box of 32 cells that fills a frame of 64 pixels. Nothing acts on its gas but what `physics` sets in `gas`.
fn fluid(header: &str, source: &str, physics: &str, look: &str) -> String {
    format!(
        "//! @fluid 32 @frames 8 @steps 2 @frame 64 64 @pivot 0.5 1 @samples 1 {header}
        struct Params {{ amount: f32, tint: f32 }}
        fn source(site: Site, p: Params) -> fx_Source {{ var s: fx_Source; let pos = site.pos; {source} return s; }}
        fn physics(site: Site) -> fx_Physics {{ var gas: fx_Physics; gas.speed = 1.0; {physics} return gas; }}
        fn look(gas: fx_Gas, p: Params) -> fx_Look {{ var look: fx_Look; look.color = vec3f(0.5); {look} return look; }}
        fn scene(t: f32) -> fx_Scene {{ var scene = fx_scene(); scene.zoom = 1.0; return scene; }}"
    )
}

fn bake_in(project: &Project, source: &str, mut clip: Value) -> Atlas {
    clip["effect"] = json!("e.wgsl");
    project.write("e.wgsl", source).bake(json!({ "atlas": { "dilate": 0 }, "clips": { "c": clip } }))
}

fn frames(source: &str) -> Vec<RgbaImage> {
    bake_in(&Project::new(), source, json!({})).frames("c", "albedo")
}

/// The optical depth summed over a frame, and its centre in pixels.
fn mass(frame: &RgbaImage) -> [f64; 3] {
    let depths =
        frame.enumerate_pixels().map(|(x, y, pixel)| (x, y, -(1.0 - f64::from(pixel[3]) / 255.5).ln()));
    let [total, x, y] = depths.fold([0.0; 3], |[total, across, down], (x, y, depth)| {
        [total + depth, across + depth * (f64::from(x) + 0.5), down + depth * (f64::from(y) + 0.5)]
    });
    [total, x / total, y / total]
}

const BLOB: &str =
    "s.smoke = f32(site.step == 0u) * fx_smooth(0.16, 0.04, distance(pos, vec3f(-0.2, 0.4, 0.0)));";
const THIN: &str = "look.density = 8.0 * gas.smoke;";
const RISING: &str = "let inside = fx_fill(distance(pos, vec3f(0.0, 0.2, 0.0)) - 0.1, 0.03); s.smoke = inside; s.heat = inside;";

#[test]
fn a_blob_in_a_uniform_wind_keeps_its_mass_and_its_place() {
    let source = fluid("@warmup 1", BLOB, "gas.wind = vec3f(0.4, 0.2, 0.1);", THIN);
    let frames =
        bake_in(&Project::new(), &source, json!({ "simulation": { "grid": 64 } })).frames("c", "albedo");
    let [first_mass, ..] = mass(&frames[0]);
    for (number, frame) in (0..).zip(&frames) {
        let ([total, x, y], time) = (mass(frame), f64::from(1 + 2 * number) / 16.0);
        assert!((total / first_mass - 1.0).abs() < 0.05, "frame {number}: {total} of {first_mass}");
        let [expected_x, expected_y] = [0.3 + 0.4 * time, 0.6 - 0.2 * time].map(|share| 64.0 * share);
        assert!((x - expected_x).hypot(y - expected_y) < 0.5, "frame {number} is at {x}, {y}");
    }
}

#[test]
fn no_smoke_enters_a_solid_and_it_finds_a_way_round() {
    const SLAB: &str = "all(abs(pos - vec3f(0.0, 0.5, 0.0)) < vec3f(0.16, 0.1, 0.16))";
    let within = format!(
        "let pos = gas.pos; look.density = 1e4 * gas.smoke * f32({});",
        SLAB.replace("0.16", "0.13").replace("0.1,", "0.07,")
    );
    let last_mass = |solid: &str, look: &str| {
        mass(
            &frames(&fluid(
                "@warmup 40",
                &format!("{RISING} s.solid = {solid};"),
                "gas.buoyancy = 2.0;",
                look,
            ))[7],
        )[0]
    };
    assert!(last_mass("false", &within) > 100.0);
    assert_eq!(last_mass(SLAB, &within), 0.0);
    assert!(last_mass(SLAB, "look.density = 8.0 * gas.smoke * f32(gas.pos.y > 0.65);") > 10.0);
}

#[test]
fn a_floor_holds_heavy_smoke_that_would_otherwise_leave() {
    let left = |header| mass(&frames(&fluid(header, BLOB, "gas.weight = 14.0; gas.drag = 2.0;", THIN))[7]);
    let ([held, _, y], [fallen, ..]) = (left("@floor @warmup 1"), left("@warmup 1"));
    assert!(held > 2.0 * fallen && y > 54.0, "{held} at {y}, against {fallen}");
}

#[test]
fn burning_fuel_heats_and_expands_the_gas() {
    let fuel = BLOB.replace("-0.2", "0.0") + "s.fuel = s.smoke; s.heat = 0.3 * s.smoke;";
    let burn = |expansion| {
        let physics = format!(
            "gas.burn_rate = 9.0; gas.ignition = -1.0; gas.burn_heat = 1.0; gas.expansion = {expansion};"
        );
        let atlas = bake_in(
            &Project::new(),
            &fluid("", &fuel, &physics, &format!("{THIN} look.emissive = 9.0 * fx_fire(gas.heat);")),
            json!({}),
        );
        (mass(&atlas.frames("c", "albedo")[7])[0], atlas.frames("c", "emissive")[7][(32, 38)][0])
    };
    let ((still, light), (swollen, _)) = (burn(0), burn(2));
    assert!(light > 200 && swollen > 2.0 * still, "{light}, {still}, {swollen}");
}

#[test]
fn absurd_physics_stays_finite_and_a_nan_is_named() {
    let fields = "speed burn_rate burn_heat burn_smoke expansion buoyancy weight vorticity turbulence cooling fading drag eddy_size";
    let source = format!(
        "{RISING} s.fuel = 1e38 * inside; s.force = pos * 1e38; s.velocity = pos * -1e38; s.grip = inside;"
    );
    for value in ["1e38", "-1e38", "30.0"] {
        let physics = String::from_iter(fields.split(' ').map(|field| format!("gas.{field} = {value};")));
        assert_eq!(frames(&fluid("", &source, &physics.replace("fading", "ignition"), THIN)).len(), 8);
    }
    let project = Project::new();
    project.write(
        "e.wgsl",
        fluid(
            "",
            "s.heat = sqrt(f32(site.step != 5u || any(site.index != vec3i(3, 4, 5))) - 0.5);",
            "",
            THIN,
        ),
    );
    assert!(
        project
            .try_bake(json!({ "clips": { "c": { "effect": "e.wgsl" } } }))
            .mentions("NaN in step 5 at site (3, 4, 5)")
    );
}

#[test]
fn smoke_has_a_lit_side_and_normals_unless_it_is_left_unlit() {
    let ball = "s.smoke = fx_fill(distance(pos, vec3f(0.0, 0.5, 0.0)) - 0.3, 0.06);";
    let source = fluid("@warmup 1 @depth 1", ball, "", "look.density = 60.0 * gas.smoke;");
    let lit = bake_in(&Project::new(), &source, json!({ "frames": 1 }));
    let (albedo, normals) = (lit.first("c", "albedo"), lit.first("c", "normal"));
    assert!(albedo[(22, 22)][0] > albedo[(42, 42)][0] + 60 && albedo[(32, 32)][3] == 255);
    assert!(normals[(21, 32)][0] < 90 && normals[(43, 32)][0] > 166 && normals[(32, 21)][1] > 166);
    let unlit = bake_in(
        &Project::new(),
        &source.replace("scene.zoom", "scene.lit = false; scene.zoom"),
        json!({ "frames": 1 }),
    );
    assert_eq!([(22, 22), (42, 42)].map(|at| unlit.first("c", "albedo")[at].0), [[188, 188, 188, 255]; 2]);
}

#[test]
fn a_change_to_the_look_alone_simulates_nothing() {
    let project = Project::new();
    let source = fluid(
        "",
        &format!("{RISING} s.smoke *= p.amount;"),
        "gas.buoyancy = 1.0;",
        "look.density = p.tint * gas.smoke;",
    );
    let entries = || project.cache().read_dir().unwrap().count();
    let simulates = |source: &str, clip: Value| {
        let before = entries();
        let warm = bake_in(&project, source, clip.clone());
        assert_eq!(warm.run.made(), ["c"]);
        assert_eq!(warm.manifest["files"], bake_in(&Project::new(), source, clip).manifest["files"]);
        // A snapshot for each of 32 frames is more than all the other entries of a bake.
        entries() - before >= 32
    };
    let clip = |amount: u32, tint: u32| json!({ "frames": 32, "params": { "amount": amount, "tint": tint } });
    assert!(simulates(&source, clip(1, 9)));
    assert!(!simulates(&source, clip(1, 20)));
    assert!(!simulates(
        &source.replace("vec3f(0.5)", "vec3f(0.2)").replace("{ amount", "{ first: f32, amount"),
        clip(1, 9)
    ));
    assert!(!simulates(&source.replace("64 64", "48 48 @glow @fps 9"), clip(1, 9)));
    assert!(simulates(&source, clip(2, 9)));
    assert!(simulates(&source.replace("buoyancy = 1.0", "buoyancy = 1.5"), clip(1, 9)));
}

#[test]
fn a_loop_ends_where_it_began() {
    let source = fluid(
        "@frames 16 @warmup 64",
        RISING,
        "gas.buoyancy = 3.0; gas.turbulence = 8.0; gas.eddy_size = 0.15; gas.fading = 2.0;",
        THIN,
    );
    let seam_over_largest_step = |looping| {
        let frames = bake_in(&Project::new(), &source, json!({ "loop": looping })).frames("c", "albedo");
        let step = |a: usize, b: usize| {
            frames[a]
                .pixels()
                .zip(frames[b].pixels())
                .map(|(a, b)| f64::from(a[3].abs_diff(b[3])))
                .sum::<f64>()
        };
        step(15, 0) / (0..15).map(|frame| step(frame, frame + 1)).fold(0.0, f64::max)
    };
    assert!(seam_over_largest_step(false) > 1.5 && seam_over_largest_step(true) < 1.1);
}

#[test]
fn the_manuals_simulations_render() {
    let (project, page) = (Project::new(), fs::read_to_string(repository("docs/simulation.md")).unwrap());
    let examples =
        Vec::from_iter(page.split("```wgsl").skip(1).map(|rest| rest.split_once("```").unwrap().0));
    assert_eq!(examples.len(), 2);
    for example in examples {
        let arguments =
            ["render", "e.wgsl", "--out", "e.png", "--strict", "--set", "grid=48,24,18", "--set", "frames=4"];
        project.write("e.wgsl", example).run(&arguments).succeeded();
        assert!(project.open("e.png").pixels().any(|pixel| pixel[3] > 128));
    }
}

#[test]
#[ignore = "takes minutes"]
fn the_pyro_template_passes_a_strict_bake() {
    let project = Project::new();
    project.run(&["init", "--template", "pyro"]).succeeded();
    assert_eq!(project.files("effects").len(), 9);
    let atlas = Atlas::read(&project, project.run(&["bake", "--backend", "cpu", "--strict"]).succeeded());
    for id in ["fireball", "ground_blast", "smoke_puff", "venom_cloud", "embers"] {
        assert!(
            atlas.frames(id, "albedo").last().unwrap().pixels().all(|pixel| pixel[3] == 0),
            "{id} has not gone"
        );
    }
}
