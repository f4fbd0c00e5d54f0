//! Art as artists save it, and the options for importing it.

use image::{DynamicImage, ImageFormat, Rgba32FImage, RgbaImage};
use png::{BitDepth, BlendOp, ColorType, DisposeOp};
use serde_json::{Value, json};

use crate::project::{Atlas, BLACK, BLUE, CLEAR, GREEN, Project, RED, effect, picture, solid};

pub(crate) fn import(project: &Project, clip: Value) -> Atlas {
    project.bake(json!({ "atlas": { "dilate": 0 }, "fps": 7, "loop": true, "clips": { "c": clip } }))
}

pub(crate) fn pixels(atlas: &Atlas, map: &str) -> Vec<Vec<[u8; 4]>> {
    atlas.frames("c", map).iter().map(|frame| frame.pixels().map(|pixel| pixel.0).collect()).collect()
}

pub(crate) fn timing(atlas: &Atlas) -> Value {
    let clip = &atlas.manifest["clips"]["c"];
    json!([
        clip["loop"],
        clip["fps"],
        clip["duration"],
        Vec::from_iter(atlas.entries("c").iter().map(|frame| &frame["duration"]))
    ])
}

/// Two pixels wide. Each patch is its left edge, its pixels and how it is laid.
fn apng(depth: BitDepth, has_poster: bool, patches: &[(u32, &[[u8; 4]], BlendOp, DisposeOp)]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(depth);
    encoder.set_animated(patches.len() as u32, 1).and_then(|()| encoder.set_sep_def_img(has_poster)).unwrap();
    encoder.set_frame_delay(1, 20).unwrap();
    let mut writer = encoder.write_header().unwrap();
    let poster = has_poster.then_some((0, &[GREEN; 2][..], BlendOp::Source, DisposeOp::None));
    for &(left, pixels, blend, dispose) in poster.iter().chain(patches) {
        writer
            .reset_frame_position()
            .and_then(|()| writer.set_frame_dimension(pixels.len() as u32, 1))
            .unwrap();
        writer.set_frame_position(left, 0).and_then(|()| writer.set_blend_op(blend)).unwrap();
        let bytes = pixels.as_flattened().iter().flat_map(|&byte| vec![byte; depth as usize / 8]);
        writer
            .set_dispose_op(dispose)
            .and_then(|()| writer.write_image_data(&Vec::from_iter(bytes)))
            .unwrap();
    }
    drop(writer);
    file
}

#[test]
fn an_apng_is_composed_as_its_specification_says() {
    use BlendOp::*;
    use DisposeOp::*;
    let project = Project::new();
    let patches = [
        (0, &[RED; 2][..], Source, None),
        (0, &[[0, 0, 255, 51]], Over, Previous),
        (1, &[GREEN], Over, Background),
        (0, &[[0, 0, 255, 51]], Source, None),
    ];
    for (depth, has_poster) in [(BitDepth::Eight, false), (BitDepth::Sixteen, false), (BitDepth::Eight, true)]
    {
        let atlas =
            import(project.write("a.png", apng(depth, has_poster, &patches)), json!({ "images": "a.png" }));
        assert_eq!(
            pixels(&atlas, "albedo"),
            [[RED, RED], [[204, 0, 51, 255], RED], [RED, GREEN], [[0, 0, 255, 51], CLEAR]]
        );
        assert_eq!(timing(&atlas), json!([false, 20, 0.2, [0.05, 0.05, 0.05, 0.05]]));
    }
    project.image("s/1.png", solid(2, 1, RED)).write("s/2.png", project.files("")["a.png"].clone());
    assert!(project.try_bake(json!({ "clips": { "c": { "images": "s" } } })).mentions("2.png` is animated"));
}

pub(crate) fn gif(repeat: Option<gif::Repeat>) -> Vec<u8> {
    use gif::DisposalMethod::*;
    let mut encoder =
        gif::Encoder::new(Vec::new(), 2, 1, &[255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0]).unwrap();
    repeat.into_iter().try_for_each(|repeat| encoder.set_repeat(repeat)).unwrap();
    for (indices, delay, dispose) in [([0, 0], 0, Keep), ([3, 1], 4, Background), ([2, 3], 50, Keep)] {
        let frame = gif::Frame::from_indexed_pixels(2, 1, indices, Some(3));
        encoder.write_frame(&gif::Frame { delay, dispose, ..frame }).unwrap();
    }
    encoder.into_inner().unwrap()
}

#[test]
fn a_gif_keeps_its_timing_whatever_it_is_named() {
    let project = Project::new();
    project.write("once.png", gif(None)).write("loop.GIF", gif(Some(gif::Repeat::Infinite)));
    let once = import(&project, json!({ "images": "once.png" }));
    assert_eq!(pixels(&once, "albedo"), [[RED, RED], [RED, GREEN], [BLUE, CLEAR]]);
    assert_eq!(timing(&once), json!([false, 4.6875, 0.64, [0.1, 0.04, 0.5]]));
    assert_eq!(
        timing(&import(&project, json!({ "images": "loop.GIF", "frames": 1 }))),
        json!([true, 10, 0.1, [0.1]])
    );
    let retimed = import(&project, json!({ "images": "loop.GIF", "fps": 4, "loop": false }));
    assert_eq!(timing(&retimed), json!([false, 4, 0.75, [0.25, 0.25, 0.25]]));
}

#[test]
fn an_animation_of_many_batches_plays_in_order() {
    let project = Project::new();
    project.write("e.wgsl", effect("s.alpha = f32(px.frame + 1u) / 255.0;"));
    let settings = ["frame=300,300", "frames=20", "fps=25", "samples=1"].map(|setting| ["--set", setting]);
    project.run(&[&["render", "e.wgsl", "--out", "a.webp"], settings.as_flattened()].concat()).succeeded();
    let atlas = import(&project, json!({ "images": "a.webp" }));
    assert_eq!(
        Vec::from_iter(atlas.frames("c", "albedo").iter().map(|frame| frame[(9, 9)][3])),
        Vec::from_iter(1..=20)
    );
    assert_eq!(timing(&atlas), json!([true, 25, 0.8, vec![0.04; 20]]));
}

#[test]
fn an_exr_is_linear_and_premultiplied_and_loses_no_light() {
    let project = Project::new();
    let floats =
        [[0.18, 0.18, 0.18, 1.0], [0.09, 0.09, 0.09, 0.5], [0.18, 0.0, 0.0, 0.0], [4.0, 0.0, f32::NAN, 1.0]];
    Rgba32FImage::from_raw(4, 1, floats.concat()).unwrap().save(project.path("a.exr")).unwrap();
    let atlas = import(&project, json!({ "images": "a.exr" }));
    assert_eq!(
        pixels(&atlas, "albedo"),
        [[[118, 118, 118, 255], [118, 118, 118, 128], CLEAR, [255, 188, 188, 255]]]
    );
    assert_eq!(pixels(&atlas, "emissive"), [[BLACK, BLACK, [118, 0, 0, 255], BLACK]]);
}

#[test]
fn lossless_stills_keep_their_bytes_whatever_gamma_they_claim() {
    let (project, art) =
        (Project::new(), picture(3, 2, |x, y| [40 * x as u8, 90 * y as u8, 7, 100 + x as u8]));
    for name in ["é 1.tga", "é 2.BMP", "é 3.webp"] {
        project.image(&format!("s/{name}"), art.clone());
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 3, 2);
    encoder.set_color(ColorType::Rgba);
    encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    encoder.write_header().unwrap().write_image_data(&art).unwrap();
    assert_eq!(
        import(project.write("s/é 4.png", file), json!({ "images": "s" })).frames("c", "albedo"),
        vec![art; 4]
    );
}

#[test]
fn a_jpeg_is_turned_as_its_camera_says() {
    let mut jpeg = std::io::Cursor::new(Vec::new());
    let art = DynamicImage::from(picture(32, 16, |x, _| if x < 16 { RED } else { BLUE }));
    art.into_rgb8().write_to(&mut jpeg, ImageFormat::Jpeg).unwrap();
    let (jpeg, quarter_turn) = (
        jpeg.into_inner(),
        b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0",
    );
    let project = Project::new();
    project.write("a.jpg", [&jpeg[..2], quarter_turn, &jpeg[2..]].concat());
    let frame = import(&project, json!({ "images": "a.jpg" })).first("c", "albedo");
    assert!(frame.dimensions() == (16, 32) && frame[(8, 4)][0] > 250 && frame[(8, 28)][2] > 250);
}

#[test]
fn light_painted_on_black_is_emitted_or_folded() {
    let project = Project::new();
    let art = picture(256, 1, |x, _| [x as u8, x as u8 / 2, 0, 255]);
    let clip = json!({ "images": "a.png", "blend": "add" });
    let lit = import(project.image("a.png", art.clone()), clip.clone());
    assert_eq!((lit.first("c", "albedo"), lit.first("c", "emissive")), (solid(256, 1, CLEAR), art.clone()));
    let sprite = project.bake(json!({ "maps": ["albedo"], "clips": { "c": clip } })).first("c", "albedo");
    for (folded, painted) in sprite.pixels().zip(art.pixels()) {
        let over_black = (u32::from(folded[1]) * u32::from(folded[3]) + 127) / 255;
        assert!(folded[3] == painted[0] && over_black.abs_diff(painted[1].into()) <= 1);
    }
}

#[test]
fn colour_above_the_threshold_emits() {
    let (project, art) = (
        Project::new(),
        picture(3, 1, |x, _| [[127, 127, 127, 255], [191, 191, 191, 255], [255; 4]][x as usize]),
    );
    let atlas =
        import(project.image("a.png", art.clone()), json!({ "images": "a.png", "emissionThreshold": 0.5 }));
    assert_eq!(atlas.first("c", "albedo"), art);
    // Half way up, half the light: 0.26 in linear terms.
    assert_eq!(pixels(&atlas, "emissive"), [[BLACK, [139, 139, 139, 255], [255; 4]]]);
}

#[test]
fn a_bevel_rounds_the_outline_and_ignores_the_colour() {
    let project = Project::new();
    let disc = |x: u32, y: u32| {
        [(x * y) as u8, 0, 0, if x.abs_diff(32).pow(2) + y.abs_diff(32).pow(2) < 28 * 28 { 255 } else { 0 }]
    };
    let normals =
        import(project.image("a.png", picture(65, 65, disc)), json!({ "images": "a.png", "bevel": 8 }))
            .first("c", "normal");
    let lean = |x, y| [0, 1].map(|channel| (i32::from(normals[(x, y)][channel]) - 128) / 20).map(i32::signum);
    assert_eq!(
        [lean(57, 32), lean(7, 32), lean(32, 7), lean(32, 57), lean(50, 14)],
        [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1]]
    );
    assert!((24..40).all(|at| normals[(at, at)].0 == [128, 128, 255, 255]));
}

#[test]
fn an_artists_own_maps_go_with_the_colour() {
    const TILTED: [u8; 4] = [218, 128, 218, 255];
    let project = Project::new();
    let paint = |name: &str, pixel| project.image(name, solid(4, 4, pixel));
    for (name, pixel) in
        [("f_1", RED), ("f_1_Normal", TILTED), ("f_1_emissive", BLUE), ("f_2", GREEN), ("f_normal_2", TILTED)]
    {
        paint(&format!("s/{name}.png"), pixel);
    }
    let corners = |atlas: &Atlas| {
        ["albedo", "normal", "emissive"]
            .map(|map| Vec::from_iter(pixels(atlas, map).iter().map(|frame| frame[0])))
    };
    for clip in [json!({ "images": "s" }), json!({ "images": "s/f_?.png", "frame": [3, 3] })] {
        let atlas = import(&project, clip);
        assert_eq!(
            (corners(&atlas), atlas.run.codes()),
            ([vec![RED, GREEN], vec![TILTED; 2], vec![BLUE, BLACK]], vec![])
        );
    }
    assert_eq!(import(paint("s/f_3.png", RED), json!({ "images": "s" })).run.codes(), ["missing-normal"]);

    paint("sheet.tga", RED)
        .image("sheet_normal.png", picture(4, 4, |x, _| if x < 2 { TILTED } else { CLEAR }));
    let sheet = json!({ "sheet": "sheet.tga", "grid": [2, 1] });
    assert_eq!(corners(&import(&project, sheet.clone()))[1], [TILTED, [128, 128, 255, 255]]);
    project.image("sheet_emissive.png", RgbaImage::new(5, 4));
    assert!(project.try_bake(json!({ "clips": { "c": sheet } })).mentions("sheet_emissive.png` is 5x4"));
}

#[test]
fn recipes_and_shaders_may_be_saved_by_any_editor() {
    let project = Project::new();
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let shader = format!("//! é\n//! @frames 3\n{}", effect("s.alpha = px.t;"));
    project.write("é.wgsl", &shader).bake(json!({ "clips": { "é": { "effect": "é.wgsl" } } }));
    let (recipe, plain) = (project.text("vfxbake.json"), project.files("out"));
    for encode in encodings {
        project.write("é.wgsl", encode(&shader)).write("vfxbake.json", encode(&recipe));
        assert!(
            project.remove("out").run(&["bake", "--no-cache"]).status == 0 && project.files("out") == plain
        );
    }
}
