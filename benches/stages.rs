//! Every stage on every executor and GPU adapter, and astcenc beside ASTC, in pixels per second of CPU time.

#[path = "../tests/support/arm.rs"]
#[expect(dead_code, reason = "only the encoder is timed")]
mod arm;

use std::time::Duration;

use cpu_time::ProcessTime;
use criterion::{Bencher, Criterion, SamplingMode, Throughput};
use ctt_astcenc::Preset;
use image::RgbaImage;
use vfxbake::ColorSpace;
use vfxbake::bench::{Runner, stages};

fn time<T>(bencher: &mut Bencher, mut work: impl FnMut() -> T) {
    bencher.iter_custom(|runs| {
        let started = ProcessTime::now();
        (0..runs).for_each(|_| drop(work()));
        started.elapsed()
    });
}

fn main() {
    let brief = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(100));
    let mut criterion = brief.measurement_time(Duration::from_millis(500)).configure_from_args();
    let runners = Runner::all();
    for stage in stages().unwrap() {
        let mut group = criterion.benchmark_group(&stage.name);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(stage.pixels as u64));
        for runner in &runners[..if stage.uses_device { runners.len() } else { 1 }] {
            let name = if stage.uses_device { runner.name() } else { "host".to_owned() };
            group.bench_function(name, |bencher| time(bencher, || stage.run(runner).unwrap()));
        }
        if let Some((width, height, rgba)) = stage.original() {
            let preset = if stage.name == "astc/fast" { Preset::Fastest } else { Preset::Medium };
            let (mut peer, image) = (
                arm::Arm::new(4, ColorSpace::Srgb, preset),
                RgbaImage::from_raw(width, height, rgba.to_vec()).unwrap(),
            );
            group.bench_function(format!("astcenc {preset:?}"), |bencher| {
                time(bencher, || peer.encode(&image))
            });
        }
        group.finish();
    }
}
