//! Random programs must give the same bits everywhere. `VFXBAKE_SEEDS=0..50000` widens the search.

use std::ops::Range;

use proptest::prelude::RngExt;
use rayon::prelude::*;

use super::generator::{Generator, RESULTS, UNIFORM_WORDS};
use super::{cpus, fastest_cpu, gpu, probe, random, run};
use crate::compute::device::Device;

/// Not a whole number of any executor's tiles.
const GRID: [u32; 2] = [19, 9];

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(range) = std::env::var("VFXBAKE_SEEDS") else { return usual };
    let (start, end) = range.split_once("..").unwrap();
    start.parse().unwrap()..end.parse().unwrap()
}

fn agree(seeds: Range<u64>, has_floats: fn(u64) -> bool, devices: fn() -> Vec<Device>) {
    let disagreements = seeds
        .collect::<Vec<_>>()
        .par_chunks(25)
        .flat_map_iter(|seeds| {
            // A device keeps what it compiles, so each serves only a few programs.
            let devices = devices();
            seeds.iter().filter_map(move |&seed| {
                let (kernel, mut random) =
                    (probe(&Generator::program(seed, has_floats(seed)), RESULTS), random(seed));
                let words = 0..=UNIFORM_WORDS + (GRID[0] * GRID[1]) as usize;
                let input: Vec<u32> =
                    words.map(|_| random.random::<u32>() >> random.random_range(0..32)).collect();
                let expected = run(&devices[0], &kernel, GRID, &input, RESULTS);
                let odd_one = devices[1..]
                    .iter()
                    .find(|device| run(device, &kernel, GRID, &input, RESULTS) != expected);
                odd_one.map(|device| (seed, device.name()))
            })
        })
        .collect::<Vec<_>>();
    if let Some(&(seed, _)) = disagreements.first() {
        panic!("{}\nis the first of {disagreements:?}", Generator::program(seed, has_floats(seed)));
    }
}

#[test]
fn every_cpu_executor_agrees() {
    agree(seeds(0..400), |seed| seed % 4 != 0, cpus);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_gpu_agrees_on_integer_programs() {
    agree(seeds(0..200), |_| false, || vec![fastest_cpu(), gpu()]);
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[ignore = "needs qemu-user"]
fn the_neon_jit_agrees() {
    let devices = || vec![fastest_cpu(), Device::cpu(crate::compute::cpu::Executor::emulated_neon())];
    agree(seeds(0..100), |seed| seed % 4 != 0, devices);
}
