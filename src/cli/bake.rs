//! `vfxbake bake`

use std::path::PathBuf;
use std::time::Instant;

use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use serde_json::{Map, json};

use super::report::{backend_json, backend_text, count, file_json};
use super::{Machine, Output, Report};
use crate::bake::{BakeOptions, Baker};
use crate::problem::Result;
use crate::recipe::Recipe;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A recipe file, or a folder that holds vfxbake.json
    #[arg(default_value = ".")]
    recipe: PathBuf,
    /// The output folder, in place of the recipe's
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Publish nothing if there is a warning
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    machine: Machine,
}

pub(super) fn run(arguments: Arguments, output: Output) -> Result<Report> {
    let started = Instant::now();
    let options = arguments.machine.options().strict(arguments.strict);
    let baker = Baker::new(arguments.out.into_iter().fold(options, BakeOptions::out))?;
    let recipe = baker.pool.install(|| Recipe::load(&arguments.recipe))?;

    // It draws only on a terminal.
    let bar = if output.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
    bar.set_style(ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}").expect("the template is valid"));
    let bake = baker.bake_observed(&recipe, &|unit, done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        bar.set_message(unit);
    });
    bar.finish_and_clear();
    let bake = bake?;

    let summary = format!(
        "Baked {} ({}) onto {} of {side}x{side} in {:.2} s, on {}\n{} and {}, {}",
        count(recipe.clips.len(), "clip"),
        count(recipe.frame_count(), "frame"),
        count(bake.page_count, "page"),
        started.elapsed().as_secs_f64(),
        backend_text(&baker.device),
        bake.manifest_path().display(),
        count(bake.files.len() - 1, "texture"),
        HumanBytes(bake.files.iter().map(|file| file.bytes).sum()),
        side = bake.page_side,
    );
    let details = json!({
        "backend": backend_json(&baker.device),
        "clips": recipe.clips.iter().map(|clip| (clip.name.clone(), json!({ "cached": false }))).collect::<Map<_, _>>(),
        "files": bake.files.iter().map(|file| file_json(&bake.folder.join(&file.name), file.bytes)).collect::<Vec<_>>(),
        "stages": bake.stages,
    });
    Ok(Report { summary, details, problems: bake.warnings().to_vec() })
}
