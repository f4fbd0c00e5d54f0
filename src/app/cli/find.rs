//! `vfxbake find`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::flags::CacheFlags;
use super::report::Report;
use crate::app::catalogue::{AssetKind, Cast, Catalogue, Listed, Matches};
use crate::bake::{BakeOptions, Baker};
use crate::base::problem::{Problem, Result, count};
use crate::files::inputs::Inputs;
use crate::files::roots::Roots;
use crate::recipe::{DEFAULT_FILE, Recipe};

/// The most models of a cast that are printed. `--json` has them all.
const PRINTED_MODELS: usize = 30;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// What it looks like, or words from its path or its animations
    words: Vec<String>,
    /// The project whose files and packs are searched [default: the one in the current folder]
    #[arg(long, value_name = "RECIPE")]
    recipe: Option<PathBuf>,
    /// The most images and models to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    #[command(flatten)]
    cache: CacheFlags,
}

pub(super) fn run(Arguments { words, recipe, limit, cache }: Arguments) -> Result<Report> {
    let is_project = recipe.is_some() || Path::new(DEFAULT_FILE).exists();
    let (roots, mut problems) = match recipe {
        Some(recipe) => (Recipe::roots_of(&Recipe::file_at(&recipe))?, Vec::new()),
        // A recipe that is half written must not stop the search for what goes into it.
        None if is_project => Recipe::roots_of(Path::new(DEFAULT_FILE))
            .map_or_else(|error| (Roots::default(), error.problems().to_vec()), |roots| (roots, Vec::new())),
        None => Default::default(),
    };
    problems.extend(
        roots.packs.iter().filter(|pack| !pack.is_fetched(&Inputs::default())).map(|pack| pack.missing()),
    );

    let baker = Baker::new(cache.apply(BakeOptions::default())?)?;
    let catalogue = baker.pool.install(|| Catalogue::new(&roots, is_project, &baker.cache()));
    let query = words.join(" ");
    let asks_for_casts = ["cast", "casts"].iter().any(|word| query.eq_ignore_ascii_case(word));
    let Matches { listed, unlisted } = catalogue.search(&query, limit);
    let is_listed = |path: &String| listed.iter().any(|entry| entry.id == *path);
    let mut casts = catalogue.casts();
    casts.retain(|cast| {
        words.is_empty() || asks_for_casts || cast.models.iter().chain(&cast.animation_files).any(is_listed)
    });

    let mut lines = lines_of(&listed);
    lines.extend((unlisted > 0).then(|| format!("{unlisted} more match. `--limit` lists them.")));
    lines.extend(casts.iter().map(describe_cast));
    let none = match asks_for_casts {
        true => "No two files share a skeleton, so there is no cast.",
        false => "Nothing matches. `vfxbake find` lists every effect.",
    };
    lines.extend(lines.is_empty().then(|| none.to_owned()));
    let (effects, art): (Vec<_>, Vec<_>) = listed.iter().partition(|entry| entry.kind == AssetKind::Effect);
    let details = json!({ "results": effects, "art": art, "unlisted": unlisted, "casts": casts });
    Ok(Report {
        summary: lines.join("\n"),
        details,
        problems: problems.into_iter().map(Problem::into_note).collect(),
    })
}

/// An effect is named in a recipe by its id, so it needs no second line.
fn lines_of(listed: &[Listed]) -> Vec<String> {
    let effects = listed.iter().filter(|entry| entry.kind == AssetKind::Effect);
    let width = effects.map(|entry| entry.id.chars().count()).max().unwrap_or(0);
    let line = |Listed { id, description, kind, snippet, .. }: &Listed| match kind {
        AssetKind::Effect => format!("{id:width$}  {description}"),
        _ => format!("{id:width$}  {description}\n    {snippet}"),
    };
    listed.iter().map(line).collect()
}

fn describe_cast(Cast { models, animations, animation_files }: &Cast) -> String {
    let mut lines = vec![format!("\nA cast of {} with one skeleton:", count(models.len(), "model"))];
    lines.extend(models.iter().take(PRINTED_MODELS).cloned());
    lines.extend((models.len() > PRINTED_MODELS).then(|| "...".to_owned()));
    lines.extend(
        (!animation_files.is_empty()).then(|| format!(r#"With "animations": {}"#, json!(animation_files))),
    );
    lines.extend((!animations.is_empty()).then(|| format!("All can play: {}", animations.join(", "))));
    lines.join("\n    ")
}
