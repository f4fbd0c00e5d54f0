//! The ways in which files say what is clear, and what colour they mean.

use exr::prelude::attribute::Chromaticities;
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, Vec2, WritableImage, f16};
use image::DynamicImage;
use serde_json::json;

use crate::imports::{import, pixels};
use crate::project::{BLACK, BLUE, CLEAR, GREEN, Project, RED, assert_near, picture, solid, square};

#[test]
fn added_light_needs_no_alpha_unless_the_clip_has_some() {
    let project = Project::new();
    project
        .image("s/1.png", square([255, 128, 0, 0], CLEAR))
        .image("s/2.png", square([255, 128, 0, 0], CLEAR));
    let clip = json!({ "images": "s", "blend": "add" });
    let atlas = import(&project, clip.clone());
    assert_eq!(atlas.frames("c", "emissive"), vec![square([255, 128, 0, 255], BLACK); 2]);
    assert_eq!((atlas.first("c", "albedo"), atlas.run.codes()), (solid(16, 16, CLEAR), vec![]));

    let fading = import(project.image("s/1.png", square(RED, CLEAR)), clip);
    assert_eq!(fading.frames("c", "emissive"), [square(RED, BLACK), solid(16, 16, BLACK)]);
}

#[test]
fn a_premultiplied_source_loses_its_grey_rim_and_none_of_its_light() {
    let project = Project::new();
    project.image("a.png", picture(3, 1, |x, _| [[128; 4], [255; 4], [90, 0, 0, 0]][x as usize]));
    let clip = json!({ "images": "a.png", "sourceAlpha": "premultiplied" });
    let atlas = import(&project, clip.clone());
    assert_eq!(pixels(&atlas, "albedo"), [[[255, 255, 255, 128], [255; 4], CLEAR]]);
    assert_eq!(pixels(&atlas, "emissive"), [[BLACK, BLACK, [90, 0, 0, 255]]]);
    let premultiplied = project.bake(json!({ "alpha": "premultiplied", "clips": { "c": clip } }));
    assert_eq!(pixels(&premultiplied, "albedo")[0][0], [128; 4]);
}

#[test]
fn a_colour_key_is_clear_before_anything_is_filtered() {
    let project = Project::new();
    for name in ["a.bmp", "a.png"] {
        DynamicImage::from(square(GREEN, [255, 0, 255, 255])).into_rgb8().save(project.path(name)).unwrap();
        let clip = json!({ "images": name, "colorKey": "#F0f" });
        assert_eq!(import(&project, clip.clone()).first("c", "albedo"), square(GREEN, CLEAR));
        assert_eq!(
            project.bake(json!({ "clips": { "c": clip } })).first("c", "albedo")[(3, 4)].0,
            [0, 255, 0, 0]
        );
        let small = import(&project, json!({ "images": name, "colorKey": "#ff00ff", "frame": [7, 7] }));
        assert!(small.first("c", "albedo").pixels().all(|pixel| pixel[0] == 0));
    }
    assert_eq!(
        project.try_bake(json!({ "clips": { "c": { "images": "a.png", "colorKey": "pink" } } })).codes(),
        ["bad-type"]
    );
}

/// Two pixels in a row. `rest` is the palette, if there is one, and then the pixels.
fn tga(kind: u8, bits: u8, alpha_bits: u8, rest: &[u8]) -> Vec<u8> {
    let palette = if kind == 1 { [1, kind, 0, 0, 2, 0, 16] } else { [0, kind, 0, 0, 0, 0, 0] };
    [&[0][..], &palette, &[0, 0, 0, 0, 2, 0, 1, 0, bits, alpha_bits], rest].concat()
}

#[test]
fn a_tga_has_the_alpha_that_it_declares_and_uses() {
    let project = Project::new();
    for (file, expected) in [
        (tga(2, 16, 1, &[0, 0xfc, 0x1f, 0]), [RED, CLEAR]),
        (tga(10, 16, 1, &[0x80, 0, 0xfc, 0, 0x1f, 0]), [RED, CLEAR]),
        (tga(1, 8, 1, &[0x1f, 0, 0, 0xfc, 1, 0]), [RED, CLEAR]),
        (tga(2, 16, 0, &[0, 0xfc, 0x1f, 0]), [RED, BLUE]),
        (tga(2, 16, 1, &[0, 0x7c, 0x1f, 0]), [RED, BLUE]),
        (tga(2, 32, 0, &[0, 0, 255, 0, 255, 0, 0, 0]), [RED, BLUE]),
        (tga(2, 32, 0, &[0, 0, 255, 255, 255, 0, 0, 0]), [RED, CLEAR]),
        (tga(2, 32, 8, &[0, 0, 255, 0, 255, 0, 0, 0]), [CLEAR; 2]),
    ] {
        assert_eq!(
            pixels(&import(project.write("a.tga", &file), json!({ "images": "a.tga" })), "albedo"),
            [expected],
            "{file:?}"
        );
    }
}

/// Saves one pixel as `a.exr`.
fn save_exr(project: &Project, channels: &[(&str, f32)], chromaticities: Option<Chromaticities>) {
    let channel = |&(name, value): &(&str, f32)| match name.ends_with('G') {
        true => AnyChannel::new(name, FlatSamples::F16(vec![f16::from_f32(value)])),
        false => AnyChannel::new(name, FlatSamples::F32(vec![value])),
    };
    let mut image = Image::from_channels((1, 1), AnyChannels::sort(channels.iter().map(channel).collect()));
    image.attributes.chromaticities = chromaticities;
    image.write().non_parallel().to_file(project.path("a.exr")).unwrap();
}

#[test]
fn an_exr_gives_its_colour_pass_in_our_primaries() {
    const ORANGE: [u8; 4] = [231, 124, 63, 255];
    let project = Project::new();
    let acescg = Chromaticities {
        red: Vec2(0.713, 0.293),
        green: Vec2(0.165, 0.83),
        blue: Vec2(0.128, 0.044),
        white: Vec2(0.32168, 0.33767),
    };
    let layers = [
        ("V.AO.R", 0.0),
        ("V.AO.G", 1.0),
        ("V.AO.B", 0.0),
        ("V.Depth.Z", 9.0),
        ("V.Combined.R", 0.4),
        ("V.Combined.G", 0.1),
        ("V.Combined.B", 0.025),
        ("V.Combined.A", 0.5),
    ];
    for (channels, primaries, expected) in [
        // Rec. 709's (0.8, 0.2, 0.05), by the matrix that the Academy publishes.
        (&[("R", 0.5608), ("G", 0.2401), ("B", 0.0819)][..], Some(acescg), ORANGE),
        (&layers, None, [231, 124, 63, 128]),
        (&[("fire.red", 0.8), ("fire.green", 0.2), ("fire.blue", 0.05), ("Z", 4.0)], None, ORANGE),
        (&[("Y", 0.18)], None, [118, 118, 118, 255]),
        (&[("Y", 0.09), ("A", 0.5)], None, [118, 118, 118, 128]),
    ] {
        save_exr(&project, channels, primaries);
        assert_near(
            &import(&project, json!({ "images": "a.exr" })).first("c", "albedo")[(0, 0)],
            expected,
            1,
        );
    }
    let straight = import(&project, json!({ "images": "a.exr", "sourceAlpha": "straight" }));
    assert_eq!(pixels(&straight, "albedo"), [[[85, 85, 85, 128]]]);

    save_exr(&project, &[("mist.Y", 1.0), ("depth.Z", 1.0)], None);
    assert!(project.try_bake(json!({ "clips": { "c": { "images": "a.exr" } } })).mentions("`depth`, `mist`"));
}

#[test]
fn faint_alpha_can_be_trimmed() {
    let (project, mut art) = (Project::new(), square(RED, CLEAR));
    (art[(0, 0)].0, art[(15, 15)].0) = ([255, 0, 0, 1], [255, 0, 0, 1]);
    project.image("a.png", art);
    for (threshold, expected) in [(0, json!([16, [0, 0], [16, 16]])), (1, json!([8, [4, 4], [16, 16]]))] {
        let atlas = project.bake(json!({ "atlas": { "trim": true, "trimThreshold": threshold }, "clips": { "c": { "images": "a.png" } } }));
        let frame = &atlas.entries("c")[0];
        assert_eq!(json!([frame["w"], frame["offset"], frame["sourceSize"]]), expected);
    }
}
