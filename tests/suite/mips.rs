//! KTX2 and mip levels, as the `ktx2` crate and Arm's decoder read them.

use ctt_astcenc::Preset;
use image::RgbaImage;
use ktx2::{Format, Reader};
use serde_json::{Value, json};
use vfxbake::ColorSpace;

use crate::arm::Arm;
use crate::project::{BLUE, CLEAR, Project, RED, assert_near, picture, sha256, solid};

fn levels(project: &Project, name: &str) -> Vec<RgbaImage> {
    let reader = Reader::new(project.bytes(name)).unwrap();
    let (header, is_color) = (reader.header(), reader.header().format == Some(Format::ASTC_4x4_SRGB_BLOCK));
    let mut arm = Arm::new(4, if is_color { ColorSpace::Srgb } else { ColorSpace::Linear }, Preset::Fastest);
    let sizes =
        (0..).map(|level| ((header.pixel_width >> level).max(1), (header.pixel_height >> level).max(1)));
    reader.levels().zip(sizes).map(|(level, size)| arm.decode(level.data, size)).collect()
}

fn recipe(levels: u32, clips: Value) -> Value {
    json!({ "formats": ["png", "astc", "ktx2"], "atlas": { "mipLevels": levels, "padding": 0 }, "clips": clips })
}

#[test]
fn ktx2_holds_the_blocks_in_the_right_colour_space() {
    let project = Project::new();
    project.image("p.png", picture(13, 7, |x, y| [x as u8 * 19, y as u8 * 36, 0, 255]));
    project.bake(recipe(0, json!({ "p": { "images": "p.png" } })));
    for (out, flag) in
        [("p.astc", "--quiet"), ("p.ktx2", "--quiet"), ("l.astc", "--linear"), ("l.ktx2", "--linear")]
    {
        project.run(&["encode", "p.png", out, flag]).succeeded();
    }
    for (stem, is_color) in
        [("out/a", true), ("out/a_normal", false), ("out/a_emissive", true), ("p", true), ("l", false)]
    {
        let reader = Reader::new(project.bytes(&format!("{stem}.ktx2"))).unwrap();
        let expected = match is_color {
            true => (Format::ASTC_4x4_SRGB_BLOCK, ktx2::TransferFunction::SRGB),
            false => (Format::ASTC_4x4_UNORM_BLOCK, ktx2::TransferFunction::Linear),
        };
        assert_eq!(reader.header().format.zip(reader.transfer_function()), Some(expected));
        assert_eq!(reader.levels().next().unwrap().data, &project.bytes(&format!("{stem}.astc"))[16..]);
        assert_eq!(reader.key_value_data().next(), Some(("KTXorientation", &b"rd\0"[..])));
    }
    assert_eq!(levels(&project, "p.ktx2")[0].dimensions(), (13, 7));
}

#[test]
fn levels_are_filtered_premultiplied_and_in_linear_light() {
    const WHITE: [u8; 4] = [255; 4];
    for (other, alpha, expected) in [
        ([0, 0, 0, 255], "straight", [188, 188, 188, 255]),
        (CLEAR, "straight", [255, 255, 255, 128]),
        (CLEAR, "premultiplied", [128; 4]),
    ] {
        let (project, mut recipe) = (Project::new(), recipe(2, json!({ "p": { "images": "p.png" } })));
        (recipe["alpha"], recipe["atlas"]["dilate"]) = (json!(alpha), json!(0));
        project
            .image("p.png", picture(16, 16, |x, y| if (x + y) % 2 == 0 { WHITE } else { other }))
            .bake(recipe);
        let levels = levels(&project, "out/a.ktx2");
        assert_eq!(levels.len(), 3);
        levels[1..].iter().flat_map(RgbaImage::pixels).for_each(|pixel| assert_near(pixel, expected, 2));
    }
}

#[test]
fn normals_stay_unit_length_and_colour_stays_dilated() {
    let project = Project::new();
    project.image("p.png", picture(64, 64, |x, _| if x < 16 { RED } else { CLEAR }));
    project.image("p_normal.png", picture(64, 64, |x, _| [if x % 2 == 0 { 38 } else { 218 }, 128, 218, 255]));
    project.bake(recipe(4, json!({ "p": { "images": "p.png" } })));
    assert_near(levels(&project, "out/a_normal.ktx2")[1].get_pixel(0, 0), [128, 128, 255, 255], 2);
    assert_near(levels(&project, "out/a.ktx2")[4].get_pixel(1, 0), [255, 0, 0, 0], 2);
}

#[test]
fn no_level_mixes_two_frames() {
    let project = Project::new();
    project.image("red.png", solid(21, 9, RED)).image("blue.png", solid(9, 37, BLUE));
    let mut recipe = recipe(3, json!({ "red": { "images": "red.png" }, "blue": { "images": "blue.png" } }));
    recipe["exports"] = json!(["cocos"]);
    assert_eq!(project.bake(recipe).manifest["mipLevels"], 3);
    for level in levels(&project, "out/a.ktx2") {
        let colors = std::collections::BTreeSet::from_iter(level.pixels().map(|pixel| pixel.0));
        assert_eq!(Vec::from_iter(colors), [CLEAR, BLUE, RED]);
    }

    let (wrapped, reader) = (
        project.bytes("out/cocos/resources/vfx/a_astc.bin"),
        Reader::new(project.bytes("out/a.ktx2")).unwrap(),
    );
    let word = |at: usize| u32::from_le_bytes(wrapped[4 * at..][..4].try_into().unwrap()) as usize;
    assert_eq!((&wrapped[..4], word(1)), (&b"CMIP"[..], 4));
    let rest = reader.levels().enumerate().fold(&wrapped[24..], |rest, (number, level)| {
        let (file, rest) = rest.split_at(word(2 + number));
        assert_eq!((u32::from(file[7]), &file[16..]), (reader.header().pixel_width >> number, level.data));
        rest
    });
    assert!(rest.is_empty());
}

#[test]
fn a_level_smaller_than_a_pixel_is_refused() {
    let run = Project::new().try_bake(
        json!({ "atlas": { "size": 256, "mipLevels": 9 }, "clips": { "f": { "effect": "flame" } } }),
    );
    assert!(run.codes() == ["out-of-range"] && run.mentions("level 8"));
}

#[test]
fn levels_that_no_file_holds_get_a_note_which_a_strict_bake_lets_pass() {
    let project = Project::new();
    let bake = |formats: Value, exports: Value| {
        let clips = json!({ "f": { "effect": "flame", "frames": 1, "frame": [32, 32], "gate": false } });
        project.recipe(
            json!({ "formats": formats, "exports": exports, "atlas": { "mipLevels": 1 }, "clips": clips }),
        );
        project.run(&["bake", "--backend", "cpu", "--strict"]).succeeded()
    };
    assert!(bake(json!(["ktx2"]), json!([])).note("unused-key").is_none());
    assert!(bake(json!(["astc"]), json!(["cocos"])).note("unused-key").is_none());
    let run = bake(json!(["png", "astc"]), json!([]));
    assert!(run.note("unused-key").unwrap().contains("ktx2") && run.problems().is_empty());

    let recipe = vfxbake::Recipe::load(project.path("")).unwrap();
    assert!(recipe.warnings().is_empty());
    assert_eq!(recipe.notes()[0].severity(), vfxbake::Severity::Note);
    assert!(recipe.notes()[0].to_string().starts_with("note[unused-key]: "));
}

#[test]
fn the_gate_judges_every_level() {
    for (format, exports, file) in
        [("ktx2", json!([]), "a.ktx2"), ("astc", json!(["cocos"]), "cocos/resources/vfx/a_astc.bin")]
    {
        let project = Project::new();
        project.image("p.png", solid(16, 16, RED));
        let mut recipe = recipe(2, json!({ "p": { "images": "p.png" } }));
        (recipe["formats"], recipe["exports"]) = (json!([format]), exports);
        project.try_bake(recipe).succeeded();
        let drift = || {
            let checks = project.run(&["check"]).json["clips"]["p"]["checks"].take();
            checks.as_array().unwrap().iter().find(|check| check["name"] == "mipDrift").unwrap()["value"]
                .as_f64()
        };
        assert_eq!(drift(), Some(0.0));

        // The smallest level is one constant block. It loses its red, and the manifest is made to agree.
        let (path, sound) = (format!("out/{file}"), project.bytes(&format!("out/{file}")));
        let (mut damaged, block) =
            (sound.clone(), sound.len() - 16 * if format == "ktx2" { 1 + 4 + 16 } else { 1 });
        damaged[block + 8..][..2].fill(0);
        project
            .write(&path, &damaged)
            .write("out/a.json", project.text("out/a.json").replace(&sha256(&sound), &sha256(&damaged)));
        assert_eq!((drift(), project.run(&["check"]).status), (Some(255.0), 1));
    }
}

#[test]
fn a_full_chain_ends_in_one_pixel_of_the_mean_colour() {
    let project = Project::new();
    project.image("p.png", picture(32, 16, |x, _| if x < 16 { RED } else { BLUE }));
    for layout in ["shelf", "grid"] {
        let mut recipe = recipe(0, json!({ "p": { "sheet": "p.png", "grid": [2, 1] } }));
        recipe["atlas"] = json!({ "layout": layout, "mipLevels": "full", "padding": 0 });
        let manifest = project.bake(recipe).manifest;
        let levels =
            levels(&project, &format!("out/{}", manifest["pages"][0]["albedo"]["ktx2"].as_str().unwrap()));
        assert_eq!((levels.len(), levels[5].dimensions(), &manifest["mipLevels"]), (6, (1, 1), &json!(5)));
        assert_near(&levels[5][(0, 0)], [188, 0, 188, if layout == "grid" { 255 } else { 128 }], 1);
        project.run(&["check"]).succeeded();
    }
}
