//! Importing art, and laying frames out on pages.

use ctt_astcenc::Preset;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use vfxbake::ColorSpace;

use crate::arm::Arm;
use crate::project::{BLUE, CLEAR, Project, RED, effect, picture, sha256, solid};

fn patch_at(left: u32, top: u32, color: [u8; 4]) -> image::RgbaImage {
    picture(
        40,
        40,
        |x, y| if (left..left + 6).contains(&x) && (top..top + 4).contains(&y) { color } else { CLEAR },
    )
}

fn place(entry: &Value) -> [&Value; 3] {
    [&entry["page"], &entry["x"], &entry["y"]]
}

#[test]
fn the_manifest_is_what_the_game_reads() {
    let project = Project::new();
    project.write("z.wgsl", effect("s.alpha = px.t;"));
    let clips = json!({ "z": { "effect": "z.wgsl", "frames": 2 }, "<a/\"&>": { "effect": "z.wgsl", "fps": 12.5, "loop": true } });
    let atlas =
        project.bake(json!({ "maps": ["albedo"], "atlas": { "size": 2048, "padding": 0 }, "clips": clips }));
    let frame = |index: u32| {
        json!({ "index": index, "x": 128 * index, "y": 0, "w": 128, "h": 128, "pivot": [0.5, 0.9],
            "page": 0, "duration": 0.0625, "offset": [0, 0], "sourceSize": [128, 128] })
    };
    let digest = sha256(&project.bytes("out/a.png"));
    let mut manifest = atlas.manifest;
    let fingerprints = manifest.as_object_mut().unwrap().shift_remove("fingerprints").unwrap();
    assert!(fingerprints["z"].as_str().is_some_and(|fingerprint| fingerprint.len() == 16));
    let second = manifest["clips"].as_object_mut().unwrap().shift_remove("<a/\"&>").unwrap();
    assert_eq!(
        [&second["fps"], &second["loop"], &second["duration"]],
        [&json!(12.5), &json!(true), &json!(0.64)]
    );
    let expected = json!({
        "name": "a", "textureWidth": 2048, "textureHeight": 2048, "frameWidth": 128, "frameHeight": 128, "defaultPivot": [0.5, 0.9],
        "clips": { "z": { "frameCount": 2, "fps": 16, "loop": false, "duration": 0.125, "frames": [frame(0), frame(1)] } },
        "version": 1, "pivotOrigin": "top-left", "normalY": "up", "alpha": "straight", "dilate": 8,
        "pages": [{ "albedo": { "png": "a.png" } }], "files": { "a.png": digest },
    });
    assert_eq!(manifest.to_string(), expected.to_string());
}

#[test]
fn every_format_holds_the_same_picture_the_same_way_up() {
    let project = Project::new();
    let corners =
        picture(16, 16, |x, y| [RED, BLUE, [0, 255, 0, 128], [255; 4]][(x / 8 + y / 8 * 2) as usize]);
    project.image("c.png", corners.clone());
    let atlas = project.bake(json!({ "formats": ["png", "webp", "astc", "bgra"], "atlas": { "padding": 0 }, "clips": { "c": { "images": "c.png" } } }));
    let files = project.files("out");
    assert_eq!(atlas.first("c", "albedo"), corners);
    assert_eq!(
        Arm::new(4, ColorSpace::Srgb, Preset::Fastest).decode(&files["a.astc"][16..], (16, 16)),
        corners
    );
    for stem in ["a", "a_normal", "a_emissive"] {
        let page = project.open(&format!("out/{stem}.png"));
        assert_eq!(project.open(&format!("out/{stem}.webp")), page);
        assert_eq!(
            files[&format!("{stem}.bgra")],
            page.pixels().flat_map(|p| [p[2], p[1], p[0], p[3]]).collect::<Vec<_>>()
        );
    }
}

#[test]
fn trimming_shares_cells_and_keeps_the_pivot_on_its_pixel() {
    let project = Project::new();
    let frames = [patch_at(12, 11, RED), solid(40, 40, CLEAR), patch_at(20, 23, RED), patch_at(12, 11, BLUE)];
    for (number, frame) in frames.into_iter().enumerate() {
        project.image(&format!("p/f{number}.png"), frame);
    }
    project.image("blank.png", solid(9, 9, [9, 9, 9, 0]));
    let atlas = project.bake(json!({ "atlas": { "trim": true }, "clips": { "p": { "images": "p" }, "blank": { "images": "blank.png" } } }));
    let [first, blank, moved, blue] = atlas.entries("p") else { panic!("a frame was dropped") };
    assert_eq!(place(first), place(moved));
    assert_ne!(place(first), place(blue));
    assert_eq!(
        [&first["offset"], &moved["offset"], &blank["w"]],
        [&json!([12, 11]), &json!([20, 23]), &json!(1)]
    );
    for entry in atlas.entries("p") {
        let anchor = |axis: usize, side: &str| {
            entry["offset"][axis].as_f64().unwrap()
                + entry["pivot"][axis].as_f64().unwrap() * entry[side].as_f64().unwrap()
        };
        assert!((anchor(0, "w") - 20.0).abs() + (anchor(1, "h") - 36.0).abs() < 1e-9);
    }
    assert_eq!(atlas.first("p", "albedo"), solid(6, 4, RED));
    assert_eq!(atlas.cells("p", "albedo", 2)[0][(0, 0)].0, [255, 0, 0, 0], "the margin is the dilated frame");
    assert_eq!(atlas.run.codes(), ["blank-clip"]);
}

#[test]
fn trimming_keeps_what_only_emits() {
    let project = Project::new();
    project.write("e.wgsl", effect("s.emissive = vec3f(f32(all(px.uv < vec2f(0.25))));"));
    let atlas = project.bake(json!({ "atlas": { "trim": true }, "clips": { "e": { "effect": "e.wgsl" } } }));
    assert_eq!(atlas.first("e", "emissive"), solid(32, 32, [255; 4]));
}

#[test]
fn no_map_of_a_frame_depends_on_its_neighbour() {
    for padding in [0, 1, 2] {
        let beside = |neighbour| {
            let project = Project::new();
            project
                .image("s/1.png", picture(9, 9, |x, _| if x < 3 { RED } else { CLEAR }))
                .image("s/2.png", solid(9, 9, neighbour));
            let atlas = project.bake(json!({ "formats": ["png", "astc"], "atlas": { "padding": padding }, "clips": { "s": { "images": "s" } } }));
            let own_blocks = project.files("out")["a.astc"][16..][..3 * 16].to_vec();
            (["albedo", "normal"].map(|map| atlas.cells("s", map, padding).remove(0)), own_blocks)
        };
        assert_eq!(beside(BLUE), beside([0, 255, 0, 9]));
    }
}

#[test]
fn margins_clamp_and_a_tiles_wrap() {
    let project = Project::new();
    project.image("t.png", picture(8, 8, |x, _| if x < 4 { RED } else { BLUE }));
    let atlas = project.bake(
        json!({ "clips": { "plain": { "images": "t.png" }, "tile": { "images": "t.png", "tile": true } } }),
    );
    assert_eq!(["plain", "tile"].map(|clip| atlas.cells(clip, "albedo", 2)[0][(0, 0)].0), [RED, BLUE]);
    assert_eq!(atlas.manifest["clips"]["tile"]["tile"], true);
}

#[test]
fn a_frame_as_wide_as_the_page_fits_and_a_wider_one_is_refused() {
    let project = Project::new();
    project.image("fits.png", solid(64, 10, RED)).image("wide.png", solid(65, 10, RED));
    let recipe = |file| json!({ "atlas": { "size": 64 }, "clips": { "c": { "images": file } } });
    assert_eq!(project.bake(recipe("fits.png")).first("c", "albedo"), solid(64, 10, RED));
    let refused = project.try_bake(recipe("wide.png"));
    assert_eq!(refused.problems()[0]["message"], "a 65x10 frame does not fit on a 64x64 page");
}

#[test]
fn one_frame_too_many_starts_a_second_page() {
    let project = Project::new();
    project.write("n.wgsl", effect("s.alpha = f32(px.frame + 1u) / 255.0;"));
    let clips = json!({ "n": { "effect": "n.wgsl", "frames": 17, "frame": [16, 16] } });
    let atlas = project.bake(json!({ "atlas": { "size": 64, "padding": 0 }, "clips": clips }));
    assert_eq!(
        atlas.frames("n", "albedo").iter().map(|frame| frame[(3, 3)][3]).collect::<Vec<_>>(),
        Vec::from_iter(1..=17)
    );
    assert_eq!(atlas.manifest["pages"][1]["normal"]["png"], "a_1_normal.png");
    assert_eq!(atlas.run.codes(), ["several-pages"]);
}

#[test]
fn files_play_in_natural_order_and_litter_is_skipped() {
    let project = Project::new();
    for (name, side) in [("f10.png", 3), ("F9.PNG", 2), ("f8.tga", 1)] {
        project.image(&format!("my art/{name}"), solid(side, side, RED));
    }
    for litter in ["Thumbs.db", ".DS_Store", "._f1.png", "f8.tga.meta"] {
        project.write(&format!("my art/{litter}"), "litter");
    }
    let atlas = project.bake(json!({ "clips": { "all": { "images": "my art" }, "some": { "images": "my art\\f*.png", "frames": 1 } } }));
    let widths = |clip| atlas.frames(clip, "albedo").iter().map(|frame| frame.width()).collect::<Vec<_>>();
    assert_eq!((widths("all"), widths("some"), atlas.run.codes()), (vec![1, 2, 3], vec![2], vec![]));
}

#[test]
fn odd_numbering_is_questioned() {
    for (second, code) in
        [("f3.png", "frame-gap"), ("f01.png", "frame-repeat"), ("g2.png", "mixed-sequences")]
    {
        let project = Project::new();
        project.image("s/f1.png", solid(2, 2, RED)).image(&format!("s/{second}"), solid(2, 2, RED));
        let run = project.bake(json!({ "clips": { "s": { "images": "s" } } })).run;
        assert_eq!(run.codes(), [code]);
        assert!(
            ["f1.png", second]
                .iter()
                .all(|name| run.problems()[0]["message"].as_str().unwrap().contains(name))
        );
    }
}

#[test]
fn sheet_cells_start_at_rounded_edges_and_run_row_by_row() {
    let project = Project::new();
    project.image("s.png", picture(10, 5, |x, y| [x as u8, y as u8, 0, 255]));
    let atlas = project
        .bake(json!({ "frames": 2, "clips": { "s": { "sheet": "s.png", "grid": [4, 2], "frames": 6 } } }));
    let starts: Vec<_> = atlas
        .frames("s", "albedo")
        .iter()
        .map(|cell| (cell[(0, 0)][0], cell[(0, 0)][1], cell.width()))
        .collect();
    assert_eq!(starts, [(0, 0, 3), (3, 0, 2), (5, 0, 3), (8, 0, 2), (0, 3, 3), (3, 3, 2)]);
}

#[test]
fn resizing_is_premultiplied_and_in_linear_light() {
    let project = Project::new();
    project.image("clear.png", picture(16, 16, |x, _| if x % 2 == 0 { [255; 4] } else { CLEAR }));
    project.image("black.png", picture(16, 16, |x, _| if x % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] }));
    let atlas = project.bake(json!({ "clips": { "clear": { "images": "clear.png", "frame": [4, 4] }, "black": { "images": "black.png", "frame": [4, 4] } } }));
    assert_eq!(
        ["clear", "black"].map(|clip| atlas.first(clip, "albedo")[(1, 1)].0),
        [[255, 255, 255, 128], [188, 188, 188, 255]]
    );
}

#[test]
fn frames_made_in_any_order_give_the_same_bytes() {
    let bake = |order: [u8; 4]| {
        let project = Project::new();
        for frame in order {
            project.image(&format!("s/f{frame}.png"), solid(u32::from(frame), 3, [frame, 0, 0, 255]));
        }
        project.bake(json!({ "clips": { "s": { "images": "s" } } }));
        project.files("out")
    };
    assert!(bake([8, 9, 10, 11]) == bake([10, 8, 11, 9]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn packing_loses_no_pixel_and_moves_no_pivot(
        patches in prop::collection::vec((1..30u32, 1..30u32, 0..12u32, 0..12u32, 0..3u8), 1..24),
        (padding, trim, pivot) in (0..4u32, any::<bool>(), [0.0..1.0, 0.0..1.0f64]),
    ) {
        let project = Project::new();
        let draw = |&(width, height, left, top, shade): &(u32, u32, u32, u32, u8)| {
            let inside = |x, y| (left..left + 9).contains(&x) && (top..top + 7).contains(&y);
            picture(width, height, |x, y| if inside(x, y) { [(x - left) as u8, (y - top) as u8, shade, 200] } else { CLEAR })
        };
        let frames: Vec<_> = patches.iter().map(draw).collect();
        frames.iter().enumerate().for_each(|(number, frame)| _ = project.image(&format!("s/{number}.png"), frame.clone()));
        let atlas = json!({ "size": 64, "padding": padding, "trim": trim, "dilate": 0 });
        let atlas = project.bake(json!({ "atlas": atlas, "pivot": pivot, "clips": { "s": { "images": "s" } } }));
        prop_assert_eq!(atlas.entries("s").len(), frames.len());
        for ((entry, stored), frame) in atlas.entries("s").iter().zip(atlas.frames("s", "albedo")).zip(frames) {
            let [offset, anchor] = ["offset", "pivot"].map(|key| [0, 1].map(|axis| entry[key][axis].as_f64().unwrap()));
            let mut restored = solid(frame.width(), frame.height(), CLEAR);
            image::imageops::replace(&mut restored, &stored, offset[0] as i64, offset[1] as i64);
            prop_assert_eq!(&restored, &frame);
            for (axis, [kept, whole]) in [[stored.width(), frame.width()], [stored.height(), frame.height()]].into_iter().enumerate() {
                prop_assert!((offset[axis] + anchor[axis] * f64::from(kept) - pivot[axis] * f64::from(whole)).abs() < 1e-9);
            }
        }
    }
}
