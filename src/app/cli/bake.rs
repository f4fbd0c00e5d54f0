//! `vfxbake bake`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use serde_json::{Map, json};

use super::flags::Baking;
use super::report::{Output, Report, backend_json, backend_text, file_json};
use super::{depfile, lock};
use crate::bake::{Bake, Baker, WAITING};
use crate::base::problem::{Error, Result, count};
use crate::files::inputs::Inputs;
use crate::recipe::Recipe;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Publish nothing if there is a warning, or a clip fails the gate
    #[arg(long)]
    strict: bool,
    /// Bake again whenever an input changes
    #[arg(long)]
    watch: bool,
    /// Write the inputs as a rule for Ninja or Make
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// Pin every input in vfxbake.lock
    #[arg(long, conflicts_with = "locked")]
    write_lock: bool,
    /// Fail if an input is not as vfxbake.lock pins it
    #[arg(long)]
    locked: bool,
    #[command(flatten)]
    baking: Baking,
}

pub(super) fn run(arguments: Arguments, output: Output) -> Result<Report> {
    const SETTLING: Duration = Duration::from_millis(100);
    let baker = Baker::new(arguments.baking.options()?.strict(arguments.strict))?;
    loop {
        let inputs = Arc::default();
        let outcome = once(&baker, &arguments, &inputs, output);
        if !arguments.watch {
            return outcome;
        }
        output.in_stream().finish(outcome);
        output.say("Watching for changes. Ctrl-C stops.");
        inputs.wait_for_change(SETTLING);
    }
}

fn once(baker: &Baker, arguments: &Arguments, inputs: &Arc<Inputs>, output: Output) -> Result<Report> {
    let started = Instant::now();
    let recipe =
        baker.pool.install(|| Recipe::load_tracked(arguments.baking.recipe(), inputs, &baker.cache()))?;
    if arguments.locked {
        lock::check(&recipe).map_err(|error| error.after(recipe.remarks.all()))?;
    }

    if let Some(path) = &arguments.depfile {
        // Before the bake, so that a failure here publishes nothing.
        let manifest = baker.folder(&recipe).join(recipe.manifest_name());
        depfile::write(path, &manifest, &recipe)
            .map_err(|problem| Error::from(problem).after(recipe.remarks.all()))?;
    }

    // It draws only on a terminal.
    let bar = if output.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
    bar.set_style(ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}").expect("the template is valid"));
    let bake = baker.bake_observed(&recipe, &|unit, done, total| {
        if unit == WAITING {
            bar.suspend(|| {
                output.say(&format!(
                    "Waiting for another bake to finish with {}",
                    baker.folder(&recipe).display()
                ))
            });
        }
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        bar.set_message(unit);
    });
    bar.finish_and_clear();
    let bake = bake?;

    let failed = |problem| Error::from(problem).after(bake.remarks.all());
    if arguments.write_lock {
        lock::write(&recipe).map_err(failed)?;
    }
    if arguments.watch {
        // So that deleting or changing an output bakes again.
        bake.files.iter().for_each(|file| _ = inputs.look(&bake.folder.join(&file.name)));
    }
    Ok(report(baker, &recipe, &bake, started.elapsed()))
}

fn report(baker: &Baker, recipe: &Recipe, bake: &Bake, time: Duration) -> Report {
    let summary = format!(
        "{}, on {}\n{} and {}, {}; {} rewritten",
        bake.summary(time),
        backend_text(&baker.devices, &bake.maker),
        bake.manifest_path().display(),
        count(bake.files.len() - 1, "other file"),
        HumanBytes(bake.files.iter().map(|file| file.content.bytes).sum()),
        bake.files.iter().filter(|file| file.is_new).count(),
    );
    let clips = recipe
        .clips
        .iter()
        .zip(&bake.cached)
        .map(|(clip, cached)| (clip.name.clone(), json!({ "cached": cached })));
    let details = json!({
        "backend": backend_json(&baker.devices, &bake.maker),
        "clips": clips.collect::<Map<_, _>>(),
        "files": bake.files.iter().map(|file| file_json(&bake.folder.join(&file.name), file)).collect::<Vec<_>>(),
        "stages": bake.stages,
    });
    Report { summary, details, problems: bake.remarks.all().to_vec() }
}
