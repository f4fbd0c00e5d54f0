//! Tests that span the backends, and what the unit tests share.

mod accuracy;
#[path = "../../tests/support/aseprite.rs"]
mod aseprite;
mod conformance;
mod differential;
mod fallback;
mod generator;
#[cfg(feature = "cli")]
mod mutation;
mod oracles;
mod portability;
mod schema;
mod sessions;
mod simulations;

use proptest::prelude::ProptestConfig;
use proptest::test_runner::{RngAlgorithm, RngSeed, TestRng};

use crate::base::problem::Problem;
use crate::base::raster::{Image, Pixel, Size};
use crate::compute::buffer::Buffer;
use crate::compute::cpu::Executor;
use crate::compute::device::Device;
use crate::compute::interface::arguments;
use crate::compute::kernel::Kernel;
use crate::compute::plan::Plan;
use crate::compute::session::Session;

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub(crate) fn random(seed: u64) -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, [seed.to_le_bytes(); 4].as_flattened())
}

/// Noise, ramps or a few flat colours, with clear areas of any share.
pub(crate) fn random_image(size: Size, seed: u64) -> Image {
    let mut random = fastrand::Rng::with_seed(seed);
    let palette: [Pixel; 3] = std::array::from_fn(|_| random.u32(..));
    let (style, clear) = (random.u8(..3), [0.0, 0.5, 0.98][random.usize(..3)]);
    let pixel = |at: u32| {
        let (x, y) = (at % size.width, at / size.width);
        let pixel = match style {
            0 => random.u32(..),
            1 => palette[0].wrapping_add((x * 0x0002_0202).wrapping_add(y.wrapping_mul(0x0100_0103))),
            _ => palette[(x / 5 + y / 3) as usize % 3],
        };
        if random.f64() < clear { pixel & 0x00ff_ffff } else { pixel }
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
    Device::any_gpu().unwrap()
}

/// A kernel that reads `input`, and writes `results` words for each point of a 2D grid with `put`.
pub(crate) fn probe(source: &str, results: usize) -> Kernel {
    let frame = format!(
        "@group(0) @binding(2) var<storage> input: array<u32>;
        @group(0) @binding(3) var<storage, read_write> output: array<u32>;
        var<private> lane: u32;
        fn put(index: u32, word: u32) {{ output[lane * {results}u + index] = word; }}
        fn fx_run(id: vec3u) {{ lane = id.y * fx_grid.x + id.x; main(); }}"
    );
    Kernel::trusted("probe", &format!("{source}\n{frame}"))
}

/// The results of each lane of a [`probe`], one lane after another.
pub(crate) fn run(
    device: &Device,
    probe: &Kernel,
    [width, height]: [u32; 2],
    input: &[u32],
    results: usize,
) -> Vec<u32> {
    try_run(device, probe, [width, height, 1], input, results).unwrap()
}

pub(crate) fn try_run(
    device: &Device,
    probe: &Kernel,
    grid: [u32; 3],
    input: &[u32],
    results: usize,
) -> Result<Vec<u32>, Problem> {
    let mut plan = Plan::default();
    let (input, output) = (&plan.upload(input), &Buffer::zeroed((grid[0] * grid[1]) as usize * results));
    plan.dispatch(probe, grid, &arguments! { input, output });
    Ok(Session::start(device, plan)?.read(&[output.id()])?.get(output).to_vec())
}
