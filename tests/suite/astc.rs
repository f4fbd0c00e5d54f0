//! The encoder, judged by Arm's decoder.

use ctt_astcenc::Preset;
use image::{Rgba, RgbaImage, imageops};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use vfxbake::{Backend, BakeOptions, Baker, ColorSpace, Quality};

use crate::arm::{Arm, psnr};

/// Each block has its own number of colours, contrast, noise, greyness and kind of alpha.
fn random_blocks(across: u32) -> RgbaImage {
    let (mut random, mut image) =
        (TestRng::deterministic_rng(RngAlgorithm::ChaCha), RgbaImage::new(4 * across, 4 * across));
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
        for (x, y) in (0..16).map(|texel| (texel % 4, texel / 4)) {
            let color = colors[(x + y * (block % 3)) as usize * colors.len() / 10];
            let mut texel: [u8; 4] = std::array::from_fn(|channel| {
                let ramp = (i32::from(slopes[channel][0]) * x as i32
                    + i32::from(slopes[channel][1]) * y as i32)
                    * steepness
                    / 16;
                (color[channel] + ramp + random.random_range(-noise..=noise)).clamp(0, 255) as u8
            });
            texel[3] = [0, 255, texel[3], texel[3]][alpha];
            image[(block % across * 4 + x, block / across * 4 + y)] =
                Rgba(if is_grey { [texel[0], texel[0], texel[0], texel[3]] } else { texel });
        }
    }
    image
}

fn check(backend: Backend, across: u32) {
    let (baker, image) =
        (Baker::new(BakeOptions::default().backend(backend)).unwrap(), random_blocks(across));
    for (quality, peer) in [(Quality::Fast, Preset::Fastest), (Quality::Balanced, Preset::Medium)] {
        for space in [ColorSpace::Srgb, ColorSpace::Linear] {
            let mut arm = Arm::new(space, peer);
            let ours = arm.decode(
                &baker.encode_astc([4 * across; 2], &image, space, quality).unwrap()[16..],
                image.dimensions(),
            );
            for (x, y) in (0..across * across).map(|block| (block % across * 4, block / across * 4)) {
                let [before, after] =
                    [&image, &ours].map(|image| imageops::crop_imm(image, x, y, 4, 4).to_image());
                let is_all = |block: &RgbaImage, alpha| block.pixels().all(|texel| texel[3] == alpha);
                let is_error_color = after.pixels().all(|texel| texel.0 == [255, 0, 255, 255]);
                assert!(!is_error_color || psnr(&before, &after) > 40.0, "the block at {x}, {y} is illegal");
                assert!(psnr(&before, &after) > 16.0, "the block at {x}, {y} is garbled");
                assert!(
                    [0, 255].iter().all(|&alpha| !is_all(&before, alpha) || is_all(&after, alpha)),
                    "alpha leaks at {x}, {y}"
                );
                assert!(
                    before.pixels().any(|texel| *texel != before[(0, 0)]) || before == after,
                    "a constant changed at {x}, {y}"
                );
            }
            let theirs = arm.encode(&image);
            let (ours, theirs) =
                (psnr(&image, &ours), psnr(&image, &arm.decode(&theirs, image.dimensions())));
            assert!(ours > theirs - 0.5, "{quality:?}, {space:?}: {ours} dB against {theirs}");
        }
    }
}

#[test]
fn random_blocks_are_legal_and_good_on_the_cpu() {
    check(Backend::Cpu, 160);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn random_blocks_are_legal_and_good_on_the_gpu() {
    check(Backend::Gpu, 64);
}

#[test]
fn bytes_that_are_not_an_image_are_refused() {
    let baker = Baker::new(BakeOptions::default().backend(Backend::Cpu)).unwrap();
    for (size, bytes) in [([2, 2], 15), ([0, 4], 0), ([u32::MAX; 2], 4)] {
        let error = baker.encode_astc(size, &vec![0; bytes], ColorSpace::Srgb, Quality::Fast).unwrap_err();
        assert_eq!(error.problems()[0].code(), "bad-image");
    }
}
