//! The block encoders, judged by decoders that are not ours: Arm's, the `texture2ddecoder` crate's and Pillow's.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use ctt_astcenc::Preset;
use image::{Rgba, RgbaImage, imageops};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use vfxbake::bench::Runner;
use vfxbake::{Backend, BakeOptions, Baker, ColorSpace, Quality};

use crate::arm::{Arm, psnr};
use crate::data;
use crate::project::{Project, is_blessing, picture, repository};

const SIDES: [u32; 4] = [4, 5, 6, 8];

/// Each block has its own number of colours, contrast, noise, greyness and kind of alpha.
fn random_blocks(across: u32, side: u32) -> RgbaImage {
    let (mut random, mut image) =
        (TestRng::deterministic_rng(RngAlgorithm::ChaCha), RgbaImage::new(side * across, side * across));
    for block in 0..across * across {
        let (base, contrast, noise) = (
            random.random::<[u8; 4]>(),
            1 << random.random_range(0..9),
            (1 << random.random_range(0..6)) / 2,
        );
        let colors: Vec<_> = (0..random.random_range(1..5))
            .map(|_| base.map(|byte| i32::from(byte) + random.random_range(-contrast..contrast)))
            .collect();
        let (slopes, is_grey, alpha) =
            (random.random::<[[i8; 2]; 4]>(), random.random_bool(0.2), random.random_range(0..4));
        let steepness = random.random_range(0..3);
        for (x, y) in (0..side * side).map(|texel| (texel % side, texel / side)) {
            let color = colors[(x + y * (block % 3)) as usize * colors.len() / (3 * side as usize - 2)];
            let mut texel: [u8; 4] = std::array::from_fn(|channel| {
                let ramp = (i32::from(slopes[channel][0]) * x as i32
                    + i32::from(slopes[channel][1]) * y as i32)
                    * steepness
                    / (4 * side as i32);
                (color[channel] + ramp + random.random_range(-noise..=noise)).clamp(0, 255) as u8
            });
            texel[3] = [0, 255, texel[3], texel[3]][alpha];
            image[(block % across * side + x, block / across * side + y)] =
                Rgba(if is_grey { [texel[0], texel[0], texel[0], texel[3]] } else { texel });
        }
    }
    image
}

fn whole_map(space: ColorSpace) -> &'static str {
    if space == ColorSpace::Srgb { "albedo" } else { "orm" }
}

fn through_astc(
    runner: &Runner,
    image: &RgbaImage,
    side: u32,
    space: ColorSpace,
    quality: &str,
) -> RgbaImage {
    let names = [whole_map(space), "astc", &format!("{side}x{side}"), quality];
    let file = runner.encode(image.dimensions().into(), image, names).unwrap();
    Arm::new(side, space, Preset::Fastest).decode(&file[16..], image.dimensions())
}

/// The channels that BC4 and BC5 do not store are left as they were.
fn through_bc(runner: &Runner, image: &RgbaImage, map: &str, quality: &str) -> RgbaImage {
    let file = runner.encode(image.dimensions().into(), image, [map, "dds", "4x4", quality]).unwrap();
    let kind = ["height", "normal"].iter().take_while(|&&own| own != map).count();
    let decode =
        [texture2ddecoder::decode_bc4, texture2ddecoder::decode_bc5, texture2ddecoder::decode_bc7][kind];
    let mut pixels = vec![0; image.len() / 4];
    decode(&file[148..], image.width() as usize, image.height() as usize, &mut pixels).unwrap();
    picture(image.width(), image.height(), |x, y| {
        let [blue, green, red, alpha] = pixels[(y * image.width() + x) as usize].to_le_bytes();
        std::array::from_fn(|channel| {
            if channel < 1 << kind { [red, green, blue, alpha][channel] } else { image[(x, y)][channel] }
        })
    })
}

#[track_caller]
fn assert_guarantees(image: &RgbaImage, decoded: &RgbaImage, side: u32, what: &str) {
    let across = image.width() / side;
    for (x, y) in (0..across * across).map(|block| (block % across * side, block / across * side)) {
        let [before, after] =
            [image, decoded].map(|image| imageops::crop_imm(image, x, y, side, side).to_image());
        let is_all = |block: &RgbaImage, alpha| block.pixels().all(|texel| texel[3] == alpha);
        let is_error_color = after.pixels().all(|texel| texel.0 == [255, 0, 255, 255]);
        assert!(!is_error_color || psnr(&before, &after) > 40.0, "{what}: the block at {x}, {y} is illegal");
        assert!(psnr(&before, &after) > 19.0 - f64::from(side), "{what}: the block at {x}, {y} is garbled");
        assert!(
            [0, 255].iter().all(|&alpha| !is_all(&before, alpha) || is_all(&after, alpha)),
            "{what}: alpha leaks at {x}, {y}"
        );
        assert!(
            before.pixels().any(|texel| *texel != before[(0, 0)]) || before == after,
            "{what}: a constant changed at {x}, {y}"
        );
    }
}

fn check(runner: &Runner, pixels_across: u32) {
    let presets = [("fast", Preset::Fastest), ("balanced", Preset::Medium), ("thorough", Preset::Thorough)];
    for (side, (quality, peer)) in SIDES.into_iter().flat_map(|side| presets.map(|preset| (side, preset))) {
        let image = random_blocks(pixels_across / side, side);
        for space in [ColorSpace::Srgb, ColorSpace::Linear] {
            let (ours, what) =
                (through_astc(runner, &image, side, space, quality), format!("{side}, {quality}, {space:?}"));
            assert_guarantees(&image, &ours, side, &what);
            let mut arm = Arm::new(side, space, peer);
            let theirs = arm.encode(&image);
            let (ours, theirs) =
                (psnr(&image, &ours), psnr(&image, &arm.decode(&theirs, image.dimensions())));
            assert!(ours > theirs - if side == 4 { 0.5 } else { 1.0 }, "{what}: {ours} dB against {theirs}");
        }
    }
    let image = random_blocks(pixels_across / 4, 4);
    let astc = psnr(&image, &through_astc(runner, &image, 4, ColorSpace::Srgb, "fast"));
    for (map, (quality, _)) in
        ["albedo", "normal", "height"].into_iter().flat_map(|map| presets.map(|preset| (map, preset)))
    {
        let ours = through_bc(runner, &image, map, quality);
        assert_guarantees(&image, &ours, 4, &format!("{map}, {quality}"));
        assert!(
            psnr(&image, &ours) > astc - 3.0,
            "{map}, {quality}: {} dB, and ASTC has {astc}",
            psnr(&image, &ours)
        );
    }
}

#[test]
fn random_blocks_are_legal_and_good_on_the_cpu() {
    check(&Runner::cpu().unwrap(), 360);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn random_blocks_are_legal_and_good_on_the_gpu() {
    let gpu = Runner::all()
        .pop()
        .filter(|runner| !runner.name().ends_with("JIT") && !runner.name().ends_with("VM"));
    check(&gpu.expect("there is an adapter"), 120);
}

#[test]
fn every_cpu_executor_gives_the_same_blocks() {
    let (image, cpus) = (
        random_blocks(12, 6),
        Runner::all()
            .into_iter()
            .filter(|runner| ["JIT", "VM"].iter().any(|kind| runner.name().ends_with(kind))),
    );
    let encode = |runner: Runner| {
        [
            ["albedo", "astc", "6x6", "balanced"],
            ["albedo", "dds", "4x4", "balanced"],
            ["normal", "dds", "4x4", "balanced"],
        ]
        .map(|names| runner.encode([72, 72], &image, names).unwrap())
    };
    let files = Vec::from_iter(cpus.map(encode));
    assert!(!files.is_empty() && files.iter().all(|own| *own == files[0]));
}

#[test]
fn every_constant_is_exact_in_bc7_bc5_and_bc4() {
    let number = |x: u32, y: u32| (x / 4 + y / 4 * 16) as u8;
    let image =
        picture(64, 64, |x, y| [number(x, y), !number(x, y), number(y, x), number(x, y).reverse_bits()]);
    for map in ["albedo", "normal", "height"] {
        assert!(through_bc(&Runner::cpu().unwrap(), &image, map, "fast") == image, "{map}");
    }
}

#[test]
#[ignore = "needs Pillow"]
fn pillow_reads_each_kind_of_dds_as_we_do() {
    let (project, image) =
        (Project::new(), imageops::crop_imm(&random_blocks(24, 4), 0, 0, 94, 61).to_image());
    project.image("in.png", image.clone());
    for (map, channels) in [("albedo", 4), ("orm", 4), ("normal", 2), ("height", 1)] {
        project.run(&["encode", "in.png", "out.dds", "--map", map, "--backend", "cpu"]).succeeded();
        // Pillow 9 decodes BC4, but does not know its number in this header.
        let open = if channels == 1 {
            "frombytes('L', (94, 61), open('out.dds', 'rb').read()[148:], 'bcn', 4)"
        } else {
            "open('out.dds')"
        };
        let script = &format!("from PIL import Image; Image.{open}.convert('RGBA').save('out.png')");
        assert!(
            Command::new(data::python())
                .args(["-c", script])
                .current_dir(project.path(""))
                .status()
                .unwrap()
                .success()
        );
        let (theirs, ours) =
            (project.open("out.png"), through_bc(&Runner::cpu().unwrap(), &image, map, "balanced"));
        assert!(
            theirs.dimensions() == (94, 61)
                && theirs.pixels().zip(ours.pixels()).all(|(a, b)| a.0[..channels] == b.0[..channels]),
            "{map}"
        );
    }
}

#[test]
#[ignore = "needs the reference data"]
fn no_texture_loses_quality() {
    /// Less than any real change to the search, and more than the rounding of the file.
    const TOLERANCE: f64 = 0.02;
    const HEADING: &str = "image,4x4 fast,4x4,5x5,6x6,8x8,6x6 thorough,bc7,bc5,bc4";
    let (runner, mut measured) = (Runner::cpu().unwrap(), BTreeMap::new());
    for (name, image, space) in data::textures() {
        let settings = [
            (4, "fast"),
            (4, "balanced"),
            (5, "balanced"),
            (6, "balanced"),
            (8, "balanced"),
            (6, "thorough"),
        ];
        let astc = settings.map(|(side, quality)| through_astc(&runner, &image, side, space, quality));
        let bc =
            [whole_map(space), "normal", "height"].map(|map| through_bc(&runner, &image, map, "balanced"));
        measured.insert(name, Vec::from_iter(astc.iter().chain(&bc).map(|decoded| psnr(&image, decoded))));
    }
    let path = repository("tests/block_psnr.csv");
    if is_blessing() {
        let row = |(name, all): (&String, &Vec<f64>)| {
            format!("{name}{}\n", String::from_iter(all.iter().map(|psnr| format!(",{psnr:.2}"))))
        };
        fs::write(&path, format!("{HEADING}\n{}", String::from_iter(measured.iter().map(row)))).unwrap();
    }
    let baselines = fs::read_to_string(path).unwrap();
    assert_eq!(baselines.lines().count(), 1 + measured.len());
    for row in baselines.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>()) {
        let holds = |(own, baseline): (&f64, &&str)| *own > baseline.parse::<f64>().unwrap() - TOLERANCE;
        assert!(
            measured[row[0]].iter().zip(&row[1..]).all(holds),
            "{row:?} fell to {:.2?}",
            measured[row[0]]
        );
    }
}

#[test]
fn bytes_that_are_not_an_image_are_refused() {
    let baker = Baker::new(BakeOptions::default().backend(Backend::Cpu)).unwrap();
    for (size, bytes) in [([2, 2], 15), ([0, 4], 0), ([u32::MAX; 2], 4)] {
        let error = baker.encode_astc(size, &vec![0; bytes], ColorSpace::Srgb, Quality::Fast).unwrap_err();
        assert_eq!(error.problems()[0].code(), "bad-image");
    }
}
