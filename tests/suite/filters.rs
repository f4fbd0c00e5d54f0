//! `filters`, with pixels worked out by hand, on an effect, an import and an actor.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::gltf::{Gltf, colored};
use crate::project::{Atlas, BLACK, BLUE, CLEAR, Project, RED, assert_near, effect, picture, solid, square};

const CLIPS: [&str; 3] = ["effect", "import", "actor_idle_s"];

/// Three clips that are each a flat red square, in columns and rows 4 to 11 of 16, with the pivot in the middle.
fn squares(filters: Value, backend: &str) -> Atlas {
    let (project, mut model) = (Project::new(), Gltf::new());
    model.card("card", [-1.0, -1.0, 1.0, 1.0], 0.0, colored([1.0, 0.0, 0.0, 1.0]));
    project.write("m.gltf", model.text()).image("p.png", square(RED, CLEAR));
    project.write(
        "e.wgsl",
        effect("s.color = vec3f(1.0, 0.0, 0.0); s.alpha = f32(all(abs(px.uv - 0.5) < vec2f(0.25)));"),
    );
    let actor = json!({
        "model": "m.gltf", "directions": 1, "elevation": 0, "pixelsPerUnit": 4, "filters": filters,
        "actions": { "idle": { "animation": false } },
    });
    project.recipe(json!({
        "frame": [16, 16], "frames": 1, "pivot": [0.5, 0.5], "depth": 0, "actors": { "actor": actor },
        "clips": { "effect": { "effect": "e.wgsl", "filters": filters }, "import": { "images": "p.png", "filters": filters } },
    }));
    Atlas::read(&project, project.run(&["bake", "--backend", backend]).succeeded())
}

/// Each point is in the frame as it was before the filters. The colour of a clear pixel does not count.
#[track_caller]
fn assert_pixels(filters: Value, margin: i32, points: &[(i32, i32, [u8; 4])]) {
    let atlas = squares(filters, "cpu");
    for clip in CLIPS {
        let frame = atlas.first(clip, "albedo");
        assert_eq!(
            (frame.width() as i32, &atlas.entries(clip)[0]["pivot"]),
            (16 + 2 * margin, &json!([0.5, 0.5])),
            "{clip}"
        );
        for &(x, y, expected) in points {
            let found = frame[((x + margin) as u32, (y + margin) as u32)];
            let channels = if expected[3] == 0 { 3..4 } else { 0..4 };
            assert!(
                channels.into_iter().all(|at| found[at].abs_diff(expected[at]) <= 1),
                "{clip} at {x}, {y}: {found:?}"
            );
        }
    }
}

#[test]
fn an_outline_reaches_its_width_and_rounds_its_corners() {
    // The corner pixel is 2.83 from the square's, so it has 0.17 of a line that ends at 3.
    let points = [
        (4, 4, RED),
        (3, 8, BLUE),
        (2, 8, BLUE),
        (1, 8, CLEAR),
        (3, 3, BLUE),
        (2, 2, [0, 0, 255, 44]),
        (13, 8, BLUE),
    ];
    assert_pixels(json!([{ "effect": "outline", "params": { "width": 2, "color": "#0000ff" } }]), 2, &points);
}

#[test]
fn a_shadow_is_the_shape_moved_right_and_down() {
    let points = [
        (11, 11, RED),
        (14, 12, [0, 0, 0, 128]),
        (15, 12, CLEAR),
        (14, 13, CLEAR),
        (6, 12, CLEAR),
        (7, 12, [0, 0, 0, 128]),
    ];
    assert_pixels(
        json!([{ "effect": "drop_shadow", "params": { "offset": [3, 1], "softness": 0 } }]),
        3,
        &points,
    );
}

#[test]
fn a_blur_of_one_pixel_weighs_a_quarter_a_half_and_a_quarter_and_does_not_darken() {
    let red = |alpha| [255, 0, 0, alpha];
    let points = [
        (2, 8, CLEAR),
        (3, 8, red(64)),
        (4, 8, red(191)),
        (5, 8, RED),
        (8, 12, red(64)),
        (3, 3, red(16)),
        (4, 4, red(143)),
    ];
    assert_pixels(json!([{ "effect": "blur", "params": { "radius": 1 } }]), 1, &points);
}

#[test]
fn a_dissolve_runs_from_whole_through_glowing_patches_to_gone() {
    let filters = |amount: f64| json!([{ "effect": "dissolve", "params": { "amount": amount, "size": 4 } }]);
    assert_pixels(filters(0.0), 0, &[(4, 4, RED), (8, 8, RED), (11, 6, RED), (3, 3, CLEAR)]);
    assert_pixels(filters(1.0), 0, &[(4, 4, CLEAR), (8, 8, CLEAR), (11, 6, CLEAR)]);
    let atlas = squares(filters(0.55), "cpu");
    for clip in CLIPS {
        let left = atlas.first(clip, "albedo").pixels().filter(|pixel| pixel[3] > 127).count();
        assert!(
            (8..56).contains(&left) && atlas.first(clip, "emissive").pixels().any(|light| light[0] > 100),
            "{clip}: {left}"
        );
    }
}

#[test]
fn large_pixels_are_means_and_take_the_nearest_of_a_palette() {
    // The block of columns and rows 0 to 5 holds 4 of the square's pixels, and the next across holds 12.
    assert_pixels(
        json!([{ "effect": "pixelate", "params": { "size": 6 } }]),
        0,
        &[(0, 0, [255, 0, 0, 28]), (11, 0, [255, 0, 0, 85]), (6, 6, RED)],
    );
    let params = json!({ "size": 6, "palette": ["#0000ff", "#c02000", "#ffffff"], "cutoff": 0.3 });
    assert_pixels(
        json!([{ "effect": "pixelate", "params": params }]),
        0,
        &[(0, 0, CLEAR), (11, 0, [0xc0, 0x20, 0, 255])],
    );
}

#[test]
fn light_is_ambient_plus_the_cosine() {
    // 0.1 + 0.5 * 0.8 is a half, which sRGB stores as 188.
    let params = json!({ "direction": [0, 3, 4], "color": [0.5, 0.5, 0.5], "ambient": 0.1 });
    assert_pixels(json!([{ "effect": "light", "params": params }]), 0, &[(8, 8, [188, 0, 0, 255])]);
}

#[test]
fn filters_run_in_order_and_their_margins_add_up() {
    let outline = |color| json!({ "effect": "outline", "params": { "width": 1, "color": color } });
    assert_pixels(
        json!([outline("#00f"), outline("#000")]),
        2,
        &[(4, 8, RED), (3, 8, BLUE), (2, 8, BLACK), (1, 8, CLEAR)],
    );
}

#[test]
#[ignore = "needs a GPU adapter"]
fn each_filter_gives_the_same_on_a_gpu() {
    for id in ["blur", "dissolve", "drop_shadow", "light", "occlusion", "outline", "pixelate"] {
        let [cpu, gpu] = ["cpu", "gpu"]
            .map(|backend| squares(json!([{ "effect": id }]), backend).first("import", "albedo"));
        cpu.pixels()
            .zip(gpu.pixels())
            .filter(|(a, b)| a[3].max(b[3]) > 1)
            .for_each(|(a, b)| assert_near(a, b.0, 1));
    }
}

#[test]
fn a_filter_that_changes_nothing_keeps_every_byte_of_every_map() {
    let (project, noise) = (Project::new(), |seed: u32| {
        picture(32, 8, move |x, y| {
            ((x + 32 * y + seed) * 0x0001_f123 + 77).wrapping_mul(0x9e37_79b9).to_be_bytes()
        })
    });
    project
        .image("p.png", noise(0))
        .image("p_emissive.png", picture(32, 8, |x, y| [(x + 32 * y) as u8, 7 * x as u8, 255 - y as u8, 255]))
        .image("p_orm.png", picture(32, 8, |x, y| [x as u8, y as u8, 9, 255]));
    project.write("same.wgsl", "fn effect(px: Pixel) -> Sample { return fx_below(px, vec2i(0)); }");
    let clips = json!({ "plain": { "images": "p.png" }, "same": { "images": "p.png", "filters": [{ "effect": "same.wgsl" }] } });
    let atlas = project
        .bake(json!({ "maps": ["albedo", "normal", "emissive", "orm"], "normalY": "down", "clips": clips }));
    for map in ["albedo", "normal", "emissive", "orm"] {
        assert!(atlas.first("plain", map) == atlas.first("same", map), "{map}");
    }
}

#[test]
fn a_frame_grows_around_its_pivot_by_a_margin_that_follows_the_scale_but_a_tile_wraps() {
    let project = Project::new();
    project
        .image("art/p.png", solid(8, 4, RED))
        .image("t.png", picture(8, 8, |x, _| if x == 0 { RED } else { CLEAR }));
    let filters = json!([{ "effect": "outline", "params": { "width": 4 } }]);
    let atlas = project.bake(json!({
        "scale": 0.5, "sprites": [{ "from": "art", "pivot": [0, 1], "slice": [2, 0, 2, 0], "filters": filters }],
        "clips": { "t": { "images": "t.png", "tile": true, "resize": "nearest", "frame": [16, 16], "filters": filters } },
    }));
    let entry = &atlas.entries("p")[0];
    assert_eq!(
        json!([entry["sourceSize"], entry["pivot"], atlas.manifest["clips"]["p"]["slice"]]),
        json!([[8, 6], [0.25, 4.0 / 6.0], [3, 2, 3, 2]])
    );
    let alphas = |frame: RgbaImage| Vec::from_iter((0..frame.width()).map(|x| frame[(x, 0)][3]));
    assert_eq!(alphas(atlas.first("t", "albedo")), [255, 255, 255, 0, 0, 0, 255, 255]);
    assert!(project.run(&["check"]).problems().iter().all(|problem| problem["code"] != "stale-atlas"));
}

#[test]
fn occlusion_darkens_a_pit_and_not_the_flat_around_it() {
    let project = Project::new();
    project
        .write("e.wgsl", effect("s.alpha = 1.0; s.height = f32(distance(px.uv * 32.0, vec2f(16.5)) > 0.5);"));
    // Each wall is 1 or 1.41 pixels away and 32 high, so nearly all the sky is hidden.
    let clip = json!({ "effect": "e.wgsl", "tile": true, "filters": [{ "effect": "occlusion", "params": { "radius": 4, "depth": 1 } }] });
    let orm = project
        .bake(
            json!({ "maps": ["orm"], "frame": [32, 32], "frames": 1, "samples": 1, "clips": { "c": clip } }),
        )
        .first("c", "orm");
    assert_eq!([orm[(16, 16)][0], orm[(15, 16)][0], orm[(0, 0)][0]], [0, 255, 255]);
}

#[test]
fn a_filter_and_an_effect_cannot_stand_in_for_each_other() {
    let project = Project::new();
    project.write(
        "m.wgsl",
        "//! @margin reach\nfn effect(px: Pixel) -> Sample { return fx_below(px, vec2i(0)); }",
    );
    let filtered = |id: &str| json!({ "effect": "flame", "filters": [{ "effect": id }] });
    for (clip, code, words) in [
        (json!({ "effect": "blur" }), "bad-effect", "is a filter"),
        (filtered("sparks"), "bad-effect", "no filter"),
        (filtered("outlin"), "unknown-effect", "did you mean `outline`"),
        (filtered("m.wgsl"), "unknown-parameter", "`@pixels`"),
        (
            json!({ "effect": "flame", "frame": [4096, 2048], "filters": [{ "effect": "light" }] }),
            "limit",
            "filtered frame",
        ),
    ] {
        let run = project.try_bake(json!({ "clips": { "c": clip } }));
        assert!(run.codes() == [code] && run.mentions(words), "{:#}", run.json);
    }
}
