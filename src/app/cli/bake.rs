//! `vfxbake bake`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use serde_json::{Map, json};

use super::flags::Baking;
use super::report::{Output, Report, backend_json, backend_text, file_json};
use super::{depfile, lock};
use crate::bake::{Bake, Baker, MadeAtlas, MadeTarget, WAITING};
use crate::base::problem::{Error, Result, count};
use crate::files::inputs::Inputs;
use crate::files::staging::Staged;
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

    let folder = baker.folder(baker.atlases(&recipe)?[0]);
    if let Some(path) = &arguments.depfile {
        // Before the bake, so that a failure here publishes nothing.
        let manifest = folder.join(recipe.manifest_name());
        depfile::write(path, &manifest, &recipe)
            .map_err(|problem| Error::from(problem).after(recipe.remarks.all()))?;
    }

    // It draws only on a terminal.
    let bar = if output.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
    bar.set_style(ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}").expect("the template is valid"));
    let bake = baker.bake_observed(&recipe, &|unit, done, total| {
        if unit == WAITING {
            bar.suspend(|| {
                output.say(&format!("Waiting for another bake to finish with {}", folder.display()))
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
        files(&bake).for_each(|(path, _)| _ = inputs.look(&path));
    }
    Ok(report(baker, &bake, started.elapsed()))
}

fn files(bake: &Bake) -> impl Iterator<Item = (PathBuf, &Staged)> {
    bake.atlases.iter().flat_map(|atlas| atlas.files.iter().map(|file| (atlas.folder.join(&file.name), file)))
}

fn describe(atlas: &MadeAtlas) -> String {
    let sizes = |target: &MadeTarget| {
        let [memory, download] =
            [target.gpu_bytes, target.download_bytes].map(|bytes| HumanBytes(bytes as u64));
        format!("\n  {}: {}, {memory} on a GPU, {download} to download", target.name, atlas.pages())
    };
    format!(
        "\n{} and {}, {}; {} rewritten{}",
        atlas.manifest_path().display(),
        count(atlas.files.len() - 1, "other file"),
        HumanBytes(atlas.files.iter().map(|file| file.content.bytes).sum()),
        atlas.files.iter().filter(|file| file.is_new).count(),
        atlas.target.as_ref().map(sizes).unwrap_or_default(),
    )
}

fn report(baker: &Baker, bake: &Bake, time: Duration) -> Report {
    let (maker, each) = (&bake.atlases[0].maker, String::from_iter(bake.atlases.iter().map(describe)));
    let summary = format!("{}, on {}{each}", bake.summary(time), backend_text(&baker.devices, maker));
    let clips = bake.cached().map(|(name, cached)| (name.to_owned(), json!({ "cached": cached })));
    let mut details = json!({
        "backend": backend_json(&baker.devices, maker),
        "clips": Map::from_iter(clips),
        "files": Vec::from_iter(files(bake).map(|(path, file)| file_json(&path, file))),
        "stages": bake.stages,
    });
    for (atlas, target) in bake.atlases.iter().filter_map(|atlas| Some((atlas, atlas.target.as_ref()?))) {
        details["targets"][&target.name] = json!({
            "manifest": atlas.manifest_path().display().to_string(),
            "framesRendered": target.frames_rendered,
            "gpuBytes": target.gpu_bytes,
            "downloadBytes": target.download_bytes,
        });
    }
    Report { summary, details, problems: bake.remarks.all().to_vec() }
}
