//! The same WGSL on each CPU executor and on lavapipe.

use vfxbake::bench::{Runner, stages};

use crate::{heading, race};

pub(crate) fn compare() {
    let runners = Runner::all();
    let Some((_, ours)) = runners.split_last().filter(|(last, _)| last.name().contains("llvmpipe")) else {
        return println!(
            "\nSkipping `effects`: install lavapipe, or choose it with WGPU_ADAPTER_NAME=llvmpipe."
        );
    };
    let columns =
        ["Mpix/s".to_owned(), "lavapipe".to_owned()].into_iter().chain(ours.iter().map(Runner::name));
    heading(&columns.collect::<Vec<_>>());
    let mut effect_ratios = vec![Vec::new(); ours.len()];
    for stage in stages().unwrap().iter().filter(|stage| stage.uses_device) {
        let run = |runner: usize| drop(stage.run(&runners[runner]).unwrap());
        // The first run compiles.
        (0..runners.len()).for_each(run);
        let speeds: Vec<f64> =
            race(runners.len(), run).iter().map(|seconds| stage.pixels as f64 / seconds / 1e6).collect();
        let peer = speeds[ours.len()];
        print!("| {} | {peer:.2} |", stage.name);
        for (speed, ratios) in speeds.iter().zip(&mut effect_ratios) {
            print!(" {speed:.2} ({:.1}x) |", speed / peer);
            ratios.extend(stage.name.starts_with("effect").then_some(speed / peer));
        }
        println!();
    }
    let summaries = effect_ratios.iter().map(|ratios| {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        format!(" {mean:.2}x, least {:.2}x |", ratios.iter().copied().fold(f64::INFINITY, f64::min))
    });
    println!("| effects, geometric mean | |{}", summaries.collect::<String>());
}
