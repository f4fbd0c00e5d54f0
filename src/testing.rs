//! What the unit tests share.

use proptest::prelude::{ProptestConfig, RngExt};
use proptest::test_runner::{RngAlgorithm, RngSeed, TestRng};

use crate::compute::{Backend, Device};
use crate::cpu::Executor;
use crate::raster::{Image, Pixel, Size};

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

pub(crate) fn random(seed: u64) -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, [seed.to_le_bytes(); 4].as_flattened())
}

/// Noise, ramps or a few flat colours, with clear areas of any share.
pub(crate) fn random_image(size: Size, seed: u64) -> Image {
    let mut random = random(seed);
    let palette: [Pixel; 3] = random.random();
    let (style, clear) = (random.random_range(0..3), [0.0, 0.5, 0.98][random.random_range(0..3)]);
    let pixel = |at: u32| {
        let (x, y) = (at % size.width, at / size.width);
        let pixel = match style {
            0 => random.random(),
            1 => palette[0].wrapping_add(x * 0x0002_0202 + y * 0x0100_0103),
            _ => palette[(x / 5 + y / 3) as usize % 3],
        };
        if random.random_bool(clear) { pixel & 0x00ff_ffff } else { pixel }
    };
    Image { size, pixels: (0..size.area() as u32).map(pixel).collect() }
}

/// The baseline VM is first.
pub(crate) fn cpus() -> Vec<Device> {
    Executor::available().into_iter().map(Device::cpu).collect()
}

pub(crate) fn fastest_cpu() -> Device {
    Device::cpu(Executor::capped("").unwrap())
}

/// Fails where there is no adapter, so a test that calls it is marked `#[ignore]`.
pub(crate) fn gpu() -> Device {
    Device::open(Backend::Gpu, &mut Vec::new()).unwrap()
}
