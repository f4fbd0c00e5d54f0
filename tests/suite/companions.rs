//! The maps that an artist saves beside a colour image, under the names and in the forms that tools give them.

use image::{DynamicImage, ImageBuffer, Luma, Rgb32FImage};
use serde_json::json;

use crate::imports::{import, pixels};
use crate::project::{CLEAR, Project, RED, assert_near, picture, solid};

const GREY: [u8; 4] = [128, 128, 128, 255];
const TILTED: [u8; 4] = [204, 128, 230, 255];
const FLAT: [u8; 4] = [128, 128, 255, 255];

#[test]
fn a_normal_map_pairs_by_any_usual_name_case_and_format() {
    for (color, normal) in [
        ("b.png", "b_Normal.png"),
        ("c.png", "c_normal.jpg"),
        ("x.png", "x_n.png"),
        ("y_albedo.png", "y_normal.png"),
        ("Rock_BaseColor.tga", "rock_NRM.BMP"),
        ("wall_diff_2k.png", "wall_nor_gl_2k.png"),
        ("e\u{301}.png", "\u{e9}-normal.png"),
    ] {
        let project = Project::new();
        project.image(&format!("art/{color}"), solid(16, 16, GREY));
        DynamicImage::from(solid(16, 16, TILTED)).into_rgb8().save(project.path("art").join(normal)).unwrap();
        let path = format!("art/{color}");
        for clip in
            [json!({ "images": path }), json!({ "images": "art" }), json!({ "sheet": path, "grid": [1, 1] })]
        {
            let atlas = import(&project, clip);
            assert_eq!(
                (atlas.frames("c", "albedo"), atlas.run.codes()),
                (vec![solid(16, 16, GREY)], vec![]),
                "{normal}"
            );
            let within = if normal.ends_with("jpg") { 2 } else { 0 };
            atlas.first("c", "normal").pixels().for_each(|pixel| assert_near(pixel, TILTED, within));
        }
    }
}

#[test]
fn north_is_not_a_normal_map() {
    let project = Project::new();
    for name in ["walk", "walk_n", "walk_s", "walk_e"] {
        project.image(&format!("{name}.png"), solid(4, 4, GREY));
    }
    assert_eq!(import(&project, json!({ "images": "walk.png" })).first("c", "normal"), solid(4, 4, FLAT));
}

#[test]
fn a_doubtful_companion_of_another_size_is_passed_over_with_a_note() {
    let project = Project::new();
    project.image("a.png", solid(4, 4, GREY)).image("a_n.png", solid(5, 4, TILTED));
    let atlas = import(&project, json!({ "images": "a.png" }));
    assert!(atlas.run.note("unused-map").unwrap().contains("a_n.png` is 5x4"));
    assert_eq!(atlas.first("c", "normal"), solid(4, 4, FLAT));
}

#[test]
fn z_is_rebuilt_where_a_whole_map_lacks_it() {
    let project = Project::new();
    project.image("b.png", solid(16, 16, GREY)).image("b_normal.png", solid(16, 16, [204, 128, 0, 255]));
    assert_near(&import(&project, json!({ "images": "b.png" })).first("c", "normal")[(3, 3)], TILTED, 1);
    project.run(&["bake", "--backend", "cpu", "--strict"]).succeeded();

    let one_level_pixel = picture(16, 16, |x, _| if x == 0 { [255, 128, 0, 255] } else { TILTED });
    project.image("b_normal.png", one_level_pixel.clone());
    assert_eq!(import(&project, json!({ "images": "b.png" })).first("c", "normal"), one_level_pixel);
}

#[test]
fn an_exr_normal_map_may_be_signed_or_packed() {
    let project = Project::new();
    project.image("b.png", solid(2, 1, GREY));
    for (floats, expected) in [
        ([-0.6, 0.0, 0.8, 0.6, 0.0, 0.8], [[51, 128, 230, 255], TILTED]),
        ([0.0, 0.0, 1.0, 0.6, 0.0, 0.8], [FLAT, TILTED]),
        ([-0.6, 0.0, 0.0, 0.6, 0.0, 0.0], [[51, 128, 230, 255], TILTED]),
        ([0.8, 0.5, 0.9, 0.5, 0.5, 1.0], [TILTED, FLAT]),
    ] {
        Rgb32FImage::from_raw(2, 1, floats.to_vec()).unwrap().save(project.path("b_normal.exr")).unwrap();
        let normals = import(&project, json!({ "images": "b.png" })).first("c", "normal");
        normals.pixels().zip(expected).for_each(|(found, expected)| assert_near(found, expected, 1));
    }
}

#[test]
fn a_deep_height_keeps_its_precision_by_every_route() {
    const RELIEF: &str =
        "fn effect(px: Pixel) -> Sample { return fx_paint(vec3f(0.5), 1.0, fx_input_data(0u, px.uv).r); }";
    let project = Project::new();
    project.write("e.wgsl", RELIEF).image("m.png", solid(64, 64, GREY));
    let ramp = |side: u32| ImageBuffer::from_fn(side, side, |x, _| Luma([30_000 + (4096 / side * x) as u16]));
    for (name, side) in [("ramp.png", 64), ("m_height.png", 64), ("large.png", 128)] {
        ramp(side).save(project.path(name)).unwrap();
    }
    // Its green differs, so it is not stored as grey.
    Rgb32FImage::from_fn(64, 64, |x, _| [x as f32 / 1024.0 - 3.0, 0.0, 9.0].into())
        .save(project.path("ramp.exr"))
        .unwrap();
    for mut clip in [
        json!({ "effect": "e.wgsl", "inputs": ["ramp.png"], "frame": [64, 64], "frames": 1 }),
        json!({ "effect": "e.wgsl", "inputs": ["ramp.exr"], "frame": [64, 64], "frames": 1 }),
        json!({ "images": "ramp.png" }),
        json!({ "images": "m.png" }),
        json!({ "images": "large.png", "frame": [64, 64] }),
    ] {
        clip["depth"] = json!(4);
        project.write(
            "e.wgsl",
            RELIEF.replace(".r)", if clip["inputs"][0] == "ramp.exr" { ".r + 3.0)" } else { ".r)" }),
        );
        let normals = import(&project, clip).first("c", "normal");
        (2..62).for_each(|x| assert_near(&normals[(x, 30)], [97, 128, 251, 255], 1));
    }
}

#[test]
fn an_orm_image_is_stored_as_it_is() {
    let project = Project::new();
    project.image("s/m_1.png", solid(2, 1, RED)).image("s/m_2.png", solid(2, 1, RED));
    project.image("s/m_1_ORM.png", picture(2, 1, |x, _| if x == 0 { [10, 20, 30, 255] } else { CLEAR }));
    let atlas = project.bake(json!({ "maps": ["albedo", "orm"], "clips": { "c": { "images": "s" } } }));
    const MATT: [u8; 4] = [255, 255, 0, 255];
    assert_eq!(pixels(&atlas, "orm"), [[[10, 20, 30, 255], MATT], [MATT; 2]]);
}
