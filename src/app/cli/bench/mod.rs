//! `vfxbake bench`

mod baseline;
mod row;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use serde_json::json;

use self::baseline::Baseline;
use self::row::{Row, table};
use super::flags::Machine;
use super::report::{Output, Report, backend_json, backend_text, usage};
use crate::app::bench::{Stage, StageOutput, stages};
use crate::bake::Baker;
use crate::base::problem::Result;
use crate::compute::device::Device;

/// A stage is run again until it has had this long, and at least three times.
const WARM_TIME: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Measure only the stages whose names contain one of these
    stages: Vec<String>,
    /// The --json output of an earlier run, to compare with
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Fail if a stage is this much slower than in the baseline
    #[arg(long, value_name = "PERCENT", default_value_t = 30, value_parser = clap::value_parser!(u8).range(0..=100))]
    threshold: u8,
    #[command(flatten)]
    machine: Machine,
}

pub(super) fn run(arguments: Arguments, output: Output) -> Result<Report> {
    let baseline =
        arguments.baseline.as_deref().map(|path| Baseline::read(path, arguments.threshold)).transpose()?;
    let Baker { devices, pool, .. } = Baker::new(arguments.machine.options())?;
    // The CPU is always measured, as parity is with it.
    let cpu = devices.current()?.is_gpu().then_some(&devices.cpu);
    let (runners, mut problems) =
        (Vec::from_iter(cpu.into_iter().chain([devices.current()?])), Vec::from_iter(devices.warning()));
    let mut stages = pool.install(stages)?;
    stages.retain(|stage| {
        arguments.stages.is_empty() || arguments.stages.iter().any(|part| stage.name.contains(part))
    });
    if stages.is_empty() {
        return Err(usage("no stage has such a name").with_hint("try `effect`, `astc` or `dilate`").into());
    }

    let bar = if output.quiet { ProgressBar::hidden() } else { ProgressBar::new(stages.len() as u64) };
    let measure = |stage: &Stage| pool.install(|| measure(stage, &runners));
    let rows: Result<Vec<_>> = bar.wrap_iter(stages.iter()).map(measure).collect();
    bar.finish_and_clear();
    let mut rows: Vec<Row> = rows?.into_iter().flatten().collect();
    if let Some(baseline) = &baseline {
        let again =
            |name: &str| measure(stages.iter().find(|stage| stage.name == name).expect("it was measured"));
        baseline.confirm(&mut rows, again)?;
        problems.extend(baseline.compare(&mut rows));
    }

    let threads = pool.current_num_threads();
    let backends: Vec<_> = runners.iter().map(|runner| backend_text(&devices, &runner.maker())).collect();
    let summary = format!("Mpix/s with {threads} threads, on {}\n\n{}", backends.join(" and "), table(&rows));
    let backends: Vec<_> = runners.iter().map(|runner| backend_json(&devices, &runner.maker())).collect();
    Ok(Report {
        summary,
        details: json!({ "threads": threads, "backends": backends, "results": rows }),
        problems,
    })
}

fn measure(stage: &Stage, runners: &[&Device]) -> Result<Vec<Row>> {
    let speed = |seconds: f64| stage.pixels as f64 / seconds / 1e6;
    let (mut rows, mut on_cpu) = (Vec::new(), None);
    for runner in &runners[..if stage.uses_device { runners.len() } else { 1 }] {
        let once = || -> Result<(StageOutput, f64)> {
            let started = Instant::now();
            Ok((stage.run_on(runner)?, speed(started.elapsed().as_secs_f64())))
        };
        let ((made, cold), started, mut speeds) = (once()?, Instant::now(), Vec::new());
        while speeds.len() < 3 || started.elapsed() < WARM_TIME {
            speeds.push(once()?.1);
        }
        speeds.sort_by(f64::total_cmp);
        let (timed, busy_seconds) = match runner {
            Device::Gpu(gpu) => gpu.timed(|| once().map(drop)),
            Device::Cpu(_) => (Ok(()), None),
        };
        timed?;
        rows.push(Row {
            stage: stage.name.clone(),
            backend: runner.maker().kind().to_owned(),
            cold,
            warm: speeds[speeds.len() / 2],
            device: busy_seconds.filter(|&seconds| seconds > 0.0).map(speed),
            psnr: stage.psnr(&made),
            parity: on_cpu.as_ref().and_then(|on_cpu| stage.parity(on_cpu, &made)),
            ratio: None,
        });
        on_cpu.get_or_insert(made);
    }
    Ok(rows)
}
