//! An actor's ground shadow and ambient occlusion, against values that are worked out by hand.

use std::f32::consts::FRAC_PI_4;

use image::RgbaImage;
use serde_json::{Value, json};

use crate::gltf::Gltf;
use crate::project::{Atlas, Project, RED};

/// The sides of a white box that is 2 wide and deep, from the ground to a height of 2.
fn cube() -> Gltf {
    let mut model = Gltf::new();
    let turn = |quarters: f32| (FRAC_PI_4 * quarters).sin_cos();
    let around = [0.0, 1.0, 2.0, 3.0].map(turn).map(|(sine, cosine)| [0.0, sine, 0.0, cosine]);
    let over = [1.0, 3.0].map(turn).map(|(sine, cosine)| [sine, 0.0, 0.0, cosine]);
    for rotation in around.into_iter().chain(over) {
        let side = model.card("side", [-1.0, -1.0, 1.0, 1.0], 1.0, json!({}));
        (model.0["nodes"][side]["rotation"], model.0["nodes"][side]["translation"]) =
            (json!(rotation), json!([0, 1, 0]));
    }
    model
}

/// Seen from 30 degrees up, which halves depths, with 8 pixels to a unit and the origin at (24, 40).
fn bake(model: &Gltf, mut own: Value) -> Atlas {
    let usual = json!({
        "model": "m.gltf", "directions": 4, "pixelsPerUnit": 8, "frame": [64, 50], "pivot": [0.375, 0.8], "frames": 1,
        "actions": { "x": { "animation": false } },
    });
    for (key, value) in usual.as_object().unwrap() {
        own.as_object_mut().unwrap().entry(key).or_insert(value.clone());
    }
    let recipe = json!({ "maps": ["albedo", "normal", "orm"], "actors": { "m": own } });
    Project::new().write("m.gltf", model.text()).bake(recipe)
}

fn alphas(frame: &RgbaImage, row: u32, columns: std::ops::Range<u32>) -> Vec<u8> {
    columns.map(|x| frame[(x, row)][3]).collect()
}

#[test]
fn a_box_casts_its_footprint_swept_along_the_slant() {
    // The top's shadow falls 2 to the right, so all of it is from x = -1 to 3, and from z = -1 to 1.
    let shadow = json!({ "opacity": 0.6, "softness": 0, "slant": [1, 0], "separate": true });
    let (atlas, plain) = (bake(&cube(), json!({ "shadow": shadow })), bake(&cube(), json!({})));
    for direction in ["s", "w"] {
        let frame = atlas.first(&format!("m_shadow_x_{direction}"), "albedo");
        let expected = |x, y| if (16..48).contains(&x) && (36..44).contains(&y) { 153 } else { 0 };
        assert!(frame.enumerate_pixels().all(|(x, y, pixel)| pixel.0 == [0, 0, 0, expected(x, y)]));
    }
    assert_eq!(atlas.first("m_x_s", "albedo"), plain.first("m_x_s", "albedo"));
    let clip = &atlas.manifest["clips"]["m_shadow_x_w"];
    assert_eq!(
        ["actor", "action", "direction", "shadow"].map(|key| &clip[key]),
        ["m_shadow", "x", "w", "alone"]
    );

    // Now it falls 2 further from the viewer, which is 8 pixels up.
    let away = bake(
        &cube(),
        json!({ "shadow": { "opacity": 1, "softness": 0, "slant": [0, 1], "separate": true } }),
    );
    let frame = away.first("m_shadow_x_s", "albedo");
    assert_eq!([27, 28, 43, 44].map(|y| frame[(24, y)][3]), [0, 255, 255, 0]);
}

#[test]
fn a_soft_edge_fades_evenly_to_both_sides() {
    // An eighth of the height is 2 pixels: two boxes of 3, which leave 8, 6, 3 and 1 ninths.
    let shadow = json!({ "opacity": 1, "softness": 0.125, "slant": [1, 0], "separate": true });
    let frame = bake(&cube(), json!({ "shadow": shadow })).first("m_shadow_x_s", "albedo");
    assert_eq!(alphas(&frame, 40, 45..51), [255, 227, 170, 85, 28, 0]);
}

#[test]
fn a_shadow_in_the_sprite_is_behind_the_body_and_is_not_outlined() {
    let shadow = json!({ "opacity": 0.6, "softness": 0, "slant": [1, 0] });
    let atlas = bake(&cube(), json!({ "shadow": shadow }));
    let frame = atlas.first("m_x_s", "albedo");
    assert_eq!([31, 32, 47].map(|x| frame[(x, 40)].0), [[255; 4], [0, 0, 0, 153], [0, 0, 0, 153]]);
    assert_eq!(atlas.first("m_x_s", "normal")[(40, 40)].0, [128, 128, 255, 255]);
    assert_eq!(atlas.manifest["clips"]["m_x_s"]["shadow"], "under");

    let filters = json!([{ "effect": "outline", "params": { "width": 2, "color": "#ff0000" } }]);
    let frame = bake(&cube(), json!({ "shadow": shadow, "filters": filters })).first("m_x_s", "albedo");
    let margin = (frame.width() - 64) / 2;
    assert_eq!(frame[(33 + margin, 40 + margin)].0, RED);
    assert_eq!(alphas(&frame, 40 + margin, 46 + margin..50 + margin), [153, 153, 0, 0]);
}

#[test]
fn a_fitted_frame_has_room_for_the_shadow() {
    let own = json!({ "model": "m.gltf", "shadow": { "slant": [3, -1], "softness": 0.1 }, "directions": 1 });
    let atlas = Project::new().write("m.gltf", cube().text()).bake(json!({ "actors": { "m": own } }));
    let frame = atlas.first("m_idle_s", "albedo");
    let shown = Vec::from_iter(frame.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0));
    assert!(shown.iter().all(|(x, y, _)| (1..127).contains(x) && (1..127).contains(y)));
    assert!(shown.iter().any(|(x, ..)| *x > 115) && !atlas.run.codes().contains(&"cut-off"));
}

#[test]
fn occlusion_darkens_a_wall_beside_a_ledge_and_leaves_open_faces_alone() {
    let mut model = Gltf::new();
    model.card("wall", [-2.0, 0.0, 2.0, 4.0], 0.0, json!({}));
    model.card("ledge", [0.0, 0.0, 2.0, 4.0], 0.5, json!({}));
    let row = |occlusion: Value, map| {
        let frame = bake(&model, json!({ "elevation": 0, "occlusion": occlusion })).first("m_x_s", map);
        [10, 18, 23, 24, 35].map(|x| frame[(x, 24)][0])
    };
    let [open, near, corner, edge, ledge] = row(json!({ "radius": 0.25, "strength": 1 }), "orm");
    assert!([open, edge, ledge] == [255; 3] && corner < near && near < 255, "{near} {corner}");
    // Three of the eight ways meet the ledge, 4 pixels high: two at 1.41 pixels away, and one at 2.
    let hidden = |distance: f32| (4.0 / distance.hypot(4.0) - 0.15) / 0.85;
    let sky = 1.0 - (2.0 * hidden(2f32.sqrt()) + hidden(2.0)) / 8.0;
    assert_eq!(corner, (255.0 * sky).round() as u8);
    assert_eq!(row(json!({ "radius": 0.25, "strength": 4 }), "orm")[2], (255.0 * sky.powi(4)).round() as u8);
    assert!(row(json!(true), "albedo")[2] < 230);
    assert_eq!(row(json!({ "darken": 0 }), "albedo"), [255; 5]);

    let convex = |own| bake(&cube(), own).first("m_x_s", "orm");
    assert_eq!(convex(json!({ "occlusion": true })), convex(json!({})));
}
