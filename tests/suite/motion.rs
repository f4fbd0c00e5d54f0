//! Motion maps, read as Unity reads them.

use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use crate::data;
use crate::gltf::Gltf;
use crate::project::{Atlas, Project, effect, picture, sha256};

fn disc([x, y]: [f64; 2]) -> RgbaImage {
    picture(64, 64, |column, row| {
        let distance = (f64::from(column) + 0.5 - x).hypot(f64::from(row) + 0.5 - y);
        [255, 128, 50, (255.0 * (12.5 - distance).clamp(0.0, 1.0)) as u8]
    })
}

fn recipe(clip: Value) -> Value {
    json!({ "maps": ["albedo", "motion"], "clips": { "c": clip } })
}

fn with_art(frames: impl IntoIterator<Item = RgbaImage>) -> Project {
    let project = Project::new();
    for (number, frame) in frames.into_iter().enumerate() {
        project.image(&format!("art/{number}.png"), frame);
    }
    project
}

fn rising_disc() -> Project {
    with_art((0..3).map(f64::from).map(|step| disc([24.0 + 5.0 * step, 36.0 - 3.0 * step])))
}

/// For each frame, each stored pixel's vector in pixels: right and up.
fn vectors(atlas: &Atlas, clip: &str) -> Vec<Vec<[f64; 2]>> {
    let scale = atlas.manifest["clips"][clip]["motionScale"].as_f64().unwrap();
    let sides = [0, 1].map(|axis| atlas.entries(clip)[0]["sourceSize"][axis].as_f64().unwrap());
    let decode = |pixel: &image::Rgba<u8>| {
        [0, 1].map(|axis| (f64::from(pixel[axis]) / 127.5 - 1.0) * scale * sides[axis])
    };
    atlas.frames(clip, "motion").iter().map(|frame| frame.pixels().map(decode).collect()).collect()
}

#[track_caller]
fn assert_moves(atlas: &Atlas, clip: &str, frame: usize, expected: [f64; 2]) {
    let albedo = &atlas.frames(clip, "albedo")[frame];
    for (found, _) in
        vectors(atlas, clip)[frame].iter().zip(albedo.pixels()).filter(|(_, pixel)| pixel[3] > 0)
    {
        assert!((found[0] - expected[0]).hypot(found[1] - expected[1]) < 0.25, "frame {frame}: {found:?}");
    }
}

#[test]
fn a_disc_that_moves_5_right_and_3_up_decodes_to_that() {
    let (project, mut recipe) = (rising_disc(), recipe(json!({ "images": "art" })));
    let atlas = project.bake(recipe.clone());
    (0..3).for_each(|frame| assert_moves(&atlas, "c", frame, [5.0, 3.0]));
    // The disc has not yet reached this pixel, and a game reads it to draw the disc there.
    let [right, up] = vectors(&atlas, "c")[0][31 * 64 + 39];
    assert!((right - 5.0).hypot(up - 3.0) < 0.25, "{right}, {up}");

    recipe["atlas"] = json!({ "trim": true });
    let trimmed = project.bake(recipe.clone());
    assert_moves(&trimmed, "c", 1, [5.0, 3.0]);
    assert_eq!(["w", "h"].map(|key| &trimmed.entries("c")[0][key]), [24 + 5, 24 + 3]);
    for (flip, expected) in [("x", [-5.0, 3.0]), ("y", [5.0, -3.0]), ("xy", [-5.0, -3.0])] {
        recipe["motionFlip"] = json!(flip);
        assert_moves(&project.bake(recipe.clone()), "c", 0, expected);
        project.run(&["check"]).succeeded();
    }
}

#[test]
fn a_loop_points_from_its_last_frame_to_its_first() {
    let atlas = rising_disc().bake(recipe(json!({ "images": "art", "loop": true })));
    assert_moves(&atlas, "c", 2, [-10.0, -6.0]);
}

#[test]
fn a_tile_moves_across_its_border() {
    let project = Project::new();
    let waves = "let at = 6.2831853 * (px.uv - vec2f(0.25 * px.t, 0.0));
        s.alpha = 1.0; s.color = vec3f(0.4 + 0.2 * sin(4.0 * at.x) + 0.2 * sin(3.0 * at.y));";
    let clip = json!({ "effect": "e.wgsl", "frame": [64, 64], "tile": true, "loop": true });
    assert_moves(&project.write("e.wgsl", effect(waves)).bake(recipe(clip)), "c", 7, [2.0, 0.0]);
}

#[test]
fn a_mirrored_layer_and_an_actor_have_vectors_of_their_own() {
    let (project, mut model) = (Project::new(), Gltf::new());
    let body = model.card("body", [-1.0, 0.5, 1.0, 2.5], 0.0, json!({}));
    model.slide("Stride", body, [1.0, 0.0, 0.0]);
    let ball = "s.alpha = fx_fill(distance(px.uv, vec2f(0.4 + 0.25 * px.t, 0.5)) - 0.2, 0.02); s.color = vec3f(1.0);";
    let mut recipe = recipe(json!({
        "layers": [{ "effect": "e.wgsl", "scale": [-1, 1] }], "frame": [64, 64], "frames": 4, "loop": true,
    }));
    recipe["actors"]["m"] = json!({
        "model": "m.gltf", "directions": 1, "elevation": 0, "pixelsPerUnit": 8, "frame": [48, 48],
        "actions": { "walk": { "animation": "Stride", "frames": 4, "loop": true } },
    });
    let atlas = project.write("e.wgsl", effect(ball)).write("m.gltf", model.text()).bake(recipe);
    assert_moves(&atlas, "c", 1, [-4.0, 0.0]);
    assert_moves(&atlas, "m_walk_s", 1, [2.0, 0.0]);
}

/// The premultiplied colour at a point of a frame, from 0 to 255.
fn sample(frame: &RgbaImage, [x, y]: [f64; 2]) -> [f64; 4] {
    let mut sum = [0.0; 4];
    for (column, row) in
        [0.0, 1.0].into_iter().flat_map(|a| [0.0, 1.0].map(|b| (x.floor() + a, y.floor() + b)))
    {
        let weight = (1.0 - (x - column).abs()) * (1.0 - (y - row).abs());
        let pixel = frame[((column as u32).min(frame.width() - 1), (row as u32).min(frame.height() - 1))]
            .0
            .map(f64::from);
        (0..4).for_each(|part| {
            sum[part] += weight * pixel[part] * if part < 3 { pixel[3] / 255.0 } else { 1.0 }
        });
    }
    sum
}

/// Keeps one frame in `step`. How many decibels better than a cross-fade does Unity's formula rebuild the others?
fn gain_over_cross_fade(frames: &[RgbaImage], step: usize) -> f64 {
    let atlas = with_art(frames.iter().step_by(step).cloned()).bake(recipe(json!({ "images": "art" })));
    let (vectors, mut errors) = (vectors(&atlas, "c"), [0.0; 2]);
    for (number, truth) in frames.iter().enumerate().take((vectors.len() - 1) * step) {
        let (first, t) = (number / step, (number % step) as f64 / step as f64);
        for (at, (x, y, _)) in truth.enumerate_pixels().enumerate() {
            let [x, y] = [x, y].map(f64::from);
            for (error, strength) in errors.iter_mut().zip([0.0, 1.0]) {
                let [a, b] =
                    [(first, -t * strength), (first + 1, (1.0 - t) * strength)].map(|(kept, share)| {
                        let [right, up] = vectors[kept][at];
                        sample(&frames[kept * step], [x + right * share, y - up * share])
                    });
                let truth = sample(truth, [x, y]);
                *error +=
                    (0..4).map(|part| (a[part] * (1.0 - t) + b[part] * t - truth[part]).powi(2)).sum::<f64>();
            }
        }
    }
    10.0 * (errors[0] / errors[1]).log10()
}

#[test]
#[ignore = "takes a minute"]
fn every_fourth_frame_of_the_fireball_rebuilds_the_rest() {
    let atlas =
        Project::new().bake(json!({ "maps": ["albedo"], "clips": { "c": { "effect": "fireball" } } }));
    let gain = gain_over_cross_fade(&atlas.frames("c", "albedo"), 4);
    assert!(gain >= 4.0, "{gain} dB");
}

#[test]
#[ignore = "needs the reference data"]
fn real_flipbooks_blend_as_well_as_by_dis_and_no_worse_than_a_cross_fade() {
    // OpenCV's DIS (medium) gains 4.5 and 4.3 dB on the explosion. The 2x2 sheets are unrelated drawings.
    for (name, side, step, least) in [
        ("flipbook_explosion_5x5", 5, 2, 4.0),
        ("flipbook_explosion_5x5", 5, 4, 3.8),
        ("sheet_fire_2x2", 2, 2, -0.01),
        ("sheet_smoke_2x2", 2, 2, -0.01),
    ] {
        let sheet =
            image::open(data::folder().join(format!("data/textures/{name}.png"))).unwrap().into_rgba8();
        let cell = |n: u32| {
            let [x, y] = [n % side, n / side].map(|count| (count * sheet.width() + side / 2) / side);
            imageops::crop_imm(&sheet, x, y, sheet.width() / side, sheet.height() / side).to_image()
        };
        let gain = gain_over_cross_fade(&Vec::from_iter((0..side * side).map(cell)), step);
        assert!(gain >= least, "{name}, one in {step}: {gain} dB");
    }
}

#[test]
fn the_gate_fails_vectors_that_point_the_wrong_way() {
    let project = rising_disc();
    let mut manifest = project.bake(recipe(json!({ "images": "art" }))).manifest;
    project.run(&["check"]).succeeded();
    let mut page = project.open("out/a_motion.png");
    imageops::invert(&mut page);
    manifest["files"]["a_motion.png"] =
        json!(sha256(&project.image("out/a_motion.png", page).bytes("out/a_motion.png")));
    assert_eq!(project.write("out/a.json", manifest.to_string()).run(&["check"]).failed("c"), ["ghosting"]);
}

#[test]
fn a_blended_preview_shows_one_disc_halfway() {
    let ball =
        "s.alpha = fx_fill(distance(px.uv, vec2f(0.3 + 0.5 * px.t, 0.5)) - 0.2, 0.02); s.color = vec3f(1.0);";
    let project = Project::new();
    project.write("e.wgsl", format!("//! @frame 64 64 @loop\n{}", effect(ball)));
    project
        .run(&["render", "e.wgsl", "--set", "frames=4", "--subframes", "2", "--out", "blended.png"])
        .succeeded();
    let strip = project.open("blended.png");
    assert_eq!(strip.dimensions(), (8 * 64, 64));
    // It moves 8 pixels in a frame.
    for (x, y) in (0..60).flat_map(|x| (0..64).map(move |y| (x, y))) {
        assert!(strip[(x, y)][3].abs_diff(strip[(64 + x + 4, y)][3]) < 40, "{x}, {y}");
    }
}
