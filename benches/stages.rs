//! Every stage on every executor and GPU adapter, in pixels per second of CPU time.

use std::time::Duration;

use cpu_time::ProcessTime;
use criterion::{Criterion, SamplingMode, Throughput};
use vfxbake::bench::{Runner, stages};

fn main() {
    let brief = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(100));
    let mut criterion = brief.measurement_time(Duration::from_millis(500)).configure_from_args();
    let runners = Runner::all();
    for stage in stages().expect("the built-in effects compile") {
        let mut group = criterion.benchmark_group(&stage.name);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(stage.pixels as u64));
        for runner in &runners[..if stage.uses_device { runners.len() } else { 1 }] {
            let name = if stage.uses_device { runner.name() } else { "host".to_owned() };
            group.bench_function(name, |bencher| {
                bencher.iter_custom(|runs| {
                    let started = ProcessTime::now();
                    (0..runs).for_each(|_| drop(stage.run(runner).expect("the stage runs")));
                    started.elapsed()
                });
            });
        }
        group.finish();
    }
}
