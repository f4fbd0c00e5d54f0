//! `vfxbake validate`

use serde_json::json;

use super::flags::RecipePath;
use super::report::Report;
use crate::bake::strictly;
use crate::base::problem::{Error, Result, count};
use crate::frames::source::Clip;
use crate::recipe::Recipe;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    recipe: RecipePath,
    /// Fail if there is a warning
    #[arg(long)]
    strict: bool,
}

pub(super) fn run(arguments: Arguments) -> Result<Report> {
    let recipe = Recipe::load(&arguments.recipe.path)?;
    let mut problems = recipe.remarks.all().to_vec();
    // Loading reads only the headers of images, and a file may be cut short.
    problems.extend(recipe.clips.iter().flat_map(Clip::problems));
    problems.dedup();
    let problems = Error::check(problems)?;
    strictly(arguments.strict, &problems).map_err(|problem| Error::from(problem).after(&problems))?;
    let frames = recipe.clips.iter().map(|clip| clip.settings.frames as usize).sum();
    let (clips, frames) = (count(recipe.clips.len(), "clip"), count(frames, "frame"));
    Ok(Report {
        summary: format!("{} is valid: {clips}, {frames}", recipe.file.display()),
        details: json!({}),
        problems,
    })
}
