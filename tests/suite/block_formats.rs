//! `block`, `dds`, `bc.ktx2` and `zstd` in a bake.

use std::collections::HashMap;

use ctt_astcenc::Preset;
use ktx2::{Format, Reader, SupercompressionScheme};
use serde_json::{Value, json};
use vfxbake::ColorSpace;

use crate::arm::{Arm, psnr};
use crate::project::{Atlas, Project, Run, picture, sha256};

fn recipe(mut own: Value) -> Value {
    own["frame"] = json!([45, 38]);
    // In frames this small, an outline is as thin as the error of a block.
    own["gate"] = json!({ "halo": 0.3 });
    own["clips"] = json!({ "a": { "effect": "flame", "frames": 3 }, "b": { "effect": "fury", "frames": 4 } });
    own
}

fn block_side(project: &Project, name: &str) -> u32 {
    project.bytes(name)[4].into()
}

fn value(run: &Run, clip: &str, check: &str) -> f64 {
    let checks = run.json["clips"][clip]["checks"].as_array().unwrap();
    checks.iter().find(|own| own["name"] == check).unwrap()["value"].as_f64().unwrap()
}

#[track_caller]
fn assert_no_block_holds_two_frames(atlas: &Atlas, side: u64) {
    let mut owners = HashMap::new();
    for frame in ["a", "b"].iter().flat_map(|clip| atlas.entries(clip)) {
        let [x, y, w, h] = ["x", "y", "w", "h"].map(|key| frame[key].as_u64().unwrap());
        for block in (y / side..(y + h).div_ceil(side))
            .flat_map(|row| (x / side..(x + w).div_ceil(side)).map(move |column| (column, row)))
        {
            assert_eq!(*owners.entry(block).or_insert((x, y)), (x, y), "blocks of {side}");
        }
    }
}

#[test]
fn each_map_has_its_block_and_no_block_holds_two_frames() {
    let project = Project::new();
    for (block, sides) in [
        (json!("5x5"), [5, 5, 5]),
        (json!({ "albedo": "6x6", "emissive": "6x6" }), [6, 4, 6]),
        (json!({ "albedo": "5x5", "normal": "6x6", "emissive": "8x8" }), [5, 6, 8]),
    ] {
        let atlas = project.bake(recipe(json!({ "formats": ["png", "astc", "ktx2"], "block": block, "atlas": { "trim": true, "padding": 0, "mipLevels": 1 } })));
        for ((stem, map, space), side) in [
            ("a", "albedo", ColorSpace::Srgb),
            ("a_normal", "normal", ColorSpace::Linear),
            ("a_emissive", "emissive", ColorSpace::Srgb),
        ]
        .into_iter()
        .zip(sides)
        {
            let (page, file) =
                (project.open(&format!("out/{stem}.png")), project.bytes(&format!("out/{stem}.astc")));
            assert_eq!(
                (file[4].into(), &atlas.manifest["blocks"][0][map]),
                (side, &json!(format!("{side}x{side}")))
            );
            assert!(
                psnr(&page, &Arm::new(side, space, Preset::Fastest).decode(&file[16..], page.dimensions()))
                    > 26.0,
                "{stem}"
            );
            let ktx2 = Reader::new(project.bytes(&format!("out/{stem}.ktx2"))).unwrap();
            assert!(
                format!("{:?}", ktx2.header().format.unwrap()).starts_with(&format!("ASTC_{side}x{side}"))
            );
            let lengths = [0, 1].map(|level| 16 * (page.width() >> level).div_ceil(side).pow(2) as usize);
            assert_eq!(Vec::from_iter(ktx2.levels().map(|level| level.data.len())), lengths);
            assert_no_block_holds_two_frames(&atlas, 2 * u64::from(side));
        }
        assert!(value(&project.run(&["check"]), "a", "mipDrift") < 24.0);
    }
}

#[test]
fn a_frame_as_large_as_the_page_fits_whatever_the_block() {
    let project = Project::new();
    project.image("p.png", picture(32, 32, |x, y| [8 * x as u8, 8 * y as u8, 0, 255]));
    project.bake(json!({ "formats": ["png", "astc"], "block": "6x6", "atlas": { "size": 32 }, "clips": { "p": { "images": "p.png" } } }));
    assert!(value(&project.run(&["check"]), "p", "astcPsnr") > 30.0);
}

#[test]
fn auto_takes_the_largest_block_that_keeps_every_clip_over_the_limit() {
    let (project, mut sides) = (Project::new(), Vec::new());
    for least in [0.0, 22.0, 24.0, 26.0, 99.0] {
        let atlas = project.bake(recipe(
            json!({ "formats": ["png", "astc"], "maps": ["albedo"], "block": "auto", "minPsnr": least }),
        ));
        let (side, run) = (block_side(&project, "out/a.astc"), project.run(&["check"]));
        assert!(side == 4 || ["a", "b"].iter().all(|clip| value(&run, clip, "astcPsnr") >= least), "{least}");
        assert_no_block_holds_two_frames(&atlas, side.into());
        assert_eq!(project.run(&["bake", "--backend", "cpu"]).written(), 0);
        sides.push(side);
    }
    assert!(
        sides.is_sorted_by(|a, b| a >= b)
            && sides[0] == 8
            && sides[4] == 4
            && sides.iter().any(|side| [5, 6].contains(side)),
        "{sides:?}"
    );
}

#[test]
fn dds_and_ktx2_hold_the_same_bc_blocks_in_the_codec_of_each_map() {
    let project = Project::new();
    let maps = ["albedo", "normal", "orm", "height", "motion"];
    let mut manifest = project
        .bake(recipe(
            json!({ "formats": ["png", "dds", "bc.ktx2"], "maps": maps, "atlas": { "mipLevels": "full" } }),
        ))
        .manifest;
    for (stem, dxgi, format) in [
        ("a", 99, Format::BC7_SRGB_BLOCK),
        ("a_normal", 83, Format::BC5_UNORM_BLOCK),
        ("a_orm", 98, Format::BC7_UNORM_BLOCK),
        ("a_height", 80, Format::BC4_UNORM_BLOCK),
        ("a_motion", 83, Format::BC5_UNORM_BLOCK),
    ] {
        let (dds, ktx2) = (
            project.bytes(&format!("out/{stem}.dds")),
            Reader::new(project.bytes(&format!("out/{stem}.bc.ktx2"))).unwrap(),
        );
        let word = |at: usize| u32::from_le_bytes(dds[at..at + 4].try_into().unwrap());
        assert_eq!((&dds[84..88], word(128), word(28), word(16)), (&b"DX10"[..], dxgi, 9, 256));
        assert_eq!(ktx2.header().format, Some(format));
        assert!(Vec::from_iter(ktx2.levels().map(|level| level.data)).concat() == dds[148..], "{stem}");
    }
    let run = project.run(&["check"]).succeeded();
    assert!(value(&run, "a", "bcPsnr") > 30.0 && value(&run, "a", "normalLength") < 0.1);

    let mut spoilt = project.bytes("out/a_height.dds");
    spoilt[148..].fill(0xf0);
    manifest["files"]["a_height.dds"] = json!(sha256(&spoilt));
    assert_eq!(
        project
            .write("out/a_height.dds", spoilt)
            .write("out/a.json", manifest.to_string())
            .run(&["check"])
            .failed("a"),
        ["bcPsnr"]
    );
}

#[test]
fn zstd_makes_ktx2_smaller_and_changes_no_pixel() {
    let project = Project::new();
    for (zstd, out) in [(false, "plain"), (true, "out")] {
        project.bake(recipe(
            json!({ "formats": ["ktx2", "bc.ktx2"], "zstd": zstd, "out": out, "atlas": { "mipLevels": 2 } }),
        ));
    }
    for name in ["a.ktx2", "a_normal.bc.ktx2"] {
        let [plain, packed] =
            ["plain", "out"].map(|folder| Reader::new(project.bytes(&format!("{folder}/{name}"))).unwrap());
        assert_eq!(packed.header().supercompression_scheme, Some(SupercompressionScheme::Zstandard));
        for (plain, packed) in plain.levels().zip(packed.levels()) {
            assert!(
                packed.data.len() < plain.data.len()
                    && packed.uncompressed_byte_length == plain.data.len() as u64
            );
            assert!(zrip::decompress(packed.data).unwrap() == plain.data);
        }
    }
    assert_eq!(project.run(&["diff", "plain", "out"]).json["same"], true);
    project.run(&["check"]).succeeded();
}

#[test]
fn keys_and_flags_that_no_file_can_use_are_pointed_out() {
    let project = Project::new();
    for (key, value) in [("block", json!("6x6")), ("zstd", json!(true)), ("minPsnr", json!(20))] {
        assert!(project.bake(recipe(json!({ key: value }))).run.note("unused-key").unwrap().contains(key));
    }
    assert!(
        project
            .bake(recipe(json!({ "formats": ["dds"], "atlas": { "layout": "grid" } })))
            .run
            .note("partial-blocks")
            .is_some()
    );
    project.image("p.png", picture(20, 20, |x, y| [12 * x as u8, 12 * y as u8, 0, 255]));
    assert_eq!(project.run(&["encode", "p.png", "p.dds", "--block", "6x6"]).status, 2);
    assert_eq!(project.run(&["encode", "p.png", "p.astc", "--zstd"]).status, 2);
    for (flags, side) in
        [(&["--block", "5x5", "--quality", "thorough"], 5), (&["--block", "auto", "--min-psnr", "10"], 8)]
    {
        project.run(&[&["encode", "p.png", "p.astc"], &flags[..]].concat()).succeeded();
        assert_eq!(block_side(&project, "p.astc"), side);
    }
}
