//! `vfxbake bake`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::flags::Baking;
use super::report::{Output, Report};
use super::{baking, depfile, lock};
use crate::bake::Baker;
use crate::base::problem::{Error, Result};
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
    /// Bake only the clips that this matches, such as 'skill_*', as a preview that leaves the atlas alone
    #[arg(long = "clip", value_name = "PATTERN", conflicts_with = "depfile")]
    clips: Vec<String>,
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
    let mut recipe =
        baker.pool.install(|| Recipe::load_tracked(arguments.baking.recipe(), inputs, &baker.cache()))?;
    if arguments.locked {
        lock::check(&recipe).map_err(|error| error.after(recipe.remarks.all()))?;
    }

    if !arguments.clips.is_empty() {
        recipe.keep_clips(&arguments.clips)?;
        recipe.make_preview();
    }
    if let Some(path) = &arguments.depfile {
        // Before the bake, so that a failure here publishes nothing.
        let manifest = baker.folder(baker.atlases(&recipe)?[0]).join(recipe.manifest_name());
        depfile::write(path, &manifest, &recipe)
            .map_err(|problem| Error::from(problem).after(recipe.remarks.all()))?;
    }

    let bake = baking::with_progress(baker, &recipe, output)?;
    let failed = |problem| Error::from(problem).after(bake.remarks.all());
    if arguments.write_lock {
        lock::write(&recipe).map_err(failed)?;
    }
    if arguments.watch {
        // So that deleting or changing an output bakes again.
        baking::files(&bake).for_each(|(path, _)| _ = inputs.look(&path));
    }
    Ok(baking::report(baker, &bake, started.elapsed()))
}
