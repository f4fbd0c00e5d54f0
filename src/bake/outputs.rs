//! The names of a bake's files, and what it may and may not replace.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde::Serialize;

use crate::atlas::export::{Export, cocos};
use crate::base::code::Code;
use crate::base::maps::Map;
use crate::base::problem::Problem;
use crate::base::table::Named;
use crate::codec::format::Format;
use crate::files::listing::{Listing, is_other_json};
use crate::files::staging::{self, Staged, Staging};
use crate::recipe::Recipe;

pub(super) fn credits_name(recipe: &Recipe) -> String {
    format!("{}_credits.txt", recipe.name)
}

/// While the set of files changes, a listing of both sets. If the bake is killed, the next knows them as its own.
fn journal_name(recipe: &Recipe) -> String {
    format!("{}-{}.json", staging::PREFIX, recipe.name)
}

fn stem(recipe: &Recipe, page: usize, map: Map) -> String {
    let page = if page == 0 { String::new() } else { format!("_{page}") };
    let map = if map == Map::Albedo { String::new() } else { format!("_{}", map.name()) };
    format!("{}{page}{map}", recipe.name)
}

pub(super) fn page_name(recipe: &Recipe, page: usize, map: Map, format: Format) -> String {
    format!("{}.{}", stem(recipe, page, map), format.name())
}

/// What a texture's file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) enum Encoding {
    Plain(Format),
    /// ASTC in the engine's own wrapper, as an `.astc` file cannot hold mip levels.
    CocosMipChain,
}

impl Encoding {
    pub(super) fn format(self) -> Format {
        match self {
            Encoding::Plain(format) => format,
            Encoding::CocosMipChain => Format::Astc,
        }
    }
}

/// The files of one map of one page. Those of one encoding are copies.
pub(super) fn texture_files(recipe: &Recipe, page: usize, map: Map) -> Vec<(Encoding, Vec<String>)> {
    let mut files: BTreeMap<_, _> = (recipe.formats.iter())
        .map(|&format| (Encoding::Plain(format), vec![page_name(recipe, page, map, format)]))
        .collect();
    if recipe.exports.contains(&Export::Cocos) {
        for &format in BTreeSet::from_iter(recipe.formats.iter().chain([&cocos::ALWAYS])) {
            let has_levels = format == Format::Astc && recipe.packing.mip_levels > 0;
            let encoding = if has_levels { Encoding::CocosMipChain } else { Encoding::Plain(format) };
            files.entry(encoding).or_default().extend(cocos::texture_path(&stem(recipe, page, map), format));
        }
    }
    files.into_iter().filter(|(_, names)| !names.is_empty()).collect()
}

/// Where the recipe's inputs really are.
fn inputs(recipe: &Recipe) -> IndexSet<PathBuf> {
    recipe.inputs.all().into_keys().filter_map(|path| path.canonicalize().ok()).collect()
}

/// A journal is cleared by the bake that finishes its work.
pub(super) fn clear_litter(recipe: &Recipe, staging: &Staging, cache: Option<&Path>) {
    staging.clear_litter(|path| {
        let mut in_use = inputs(recipe).into_iter().chain(cache.and_then(|cache| cache.canonicalize().ok()));
        Listing::read(path).is_some()
            || path.canonicalize().is_ok_and(|path| in_use.any(|used| used.starts_with(&path)))
    });
}

/// Moves the files into place, and removes those that the last bake of this atlas wrote and this one does not.
/// The manifest is last in `files`.
pub(super) fn publish(recipe: &Recipe, mut staging: Staging, files: &[Staged]) -> Result<(), Problem> {
    let folder = staging.destination().to_owned();
    let (inputs, mut others) = (inputs(recipe), Listing::all_in(&folder));
    others.retain(|listing| listing.name != recipe.name);
    let claim = |name: &str| {
        // Many file systems ignore case.
        let lists = |other: &&Listing| other.files.keys().any(|file| file.eq_ignore_ascii_case(name));
        let is_input = || folder.join(name).canonicalize().is_ok_and(|path| inputs.contains(&path));
        let owned = others.iter().find(lists).map(|other| format!("belongs to the atlas `{}`", other.name));
        owned.or_else(|| is_input().then(|| "is one of the recipe's inputs".to_owned()))
    };
    let (manifest, journal) = (recipe.manifest_name(), journal_name(recipe));
    for Staged { name, .. } in files.iter().filter(|file| !cocos::is_runtime(&file.name)) {
        let is_foreign = *name == manifest && is_other_json(&folder.join(name));
        if let Some(clash) = claim(name).or_else(|| is_foreign.then(|| "is not a manifest".to_owned())) {
            let message = format!("the bake would replace `{}`, which {clash}", folder.join(name).display());
            return Err(Problem::new(Code::OutputClash, message)
                .in_file(&recipe.file)
                .with_hint("change the recipe's `name` or `out`"));
        }
    }

    let listings = [&manifest, &journal].into_iter().filter_map(|name| Listing::read(&folder.join(name)));
    let old: IndexSet<String> = listings.flat_map(|listing| listing.files.into_keys()).collect();
    let new: IndexSet<String> =
        files.iter().map(|file| file.name.clone()).filter(|name| *name != manifest).collect();
    let both = (old != new)
        .then(|| staging.stage(&journal, Listing::json(&recipe.name, old.union(&new)).as_bytes()));
    staging.publish(both.transpose()?.iter().chain(files))?;

    // An edited manifest cannot reach beyond this atlas's own files.
    let is_ours = |path: &&String| {
        let name = cocos::resource_name(path).unwrap_or(path);
        let is_named_so =
            name.starts_with(&recipe.name) && !name.contains(['/', '\\']) && !name.ends_with(".meta");
        staging::is_inside(path)
            && (is_named_so || cocos::is_runtime(path))
            && **path != manifest
            && claim(path).is_none()
    };
    for name in old.difference(&new).filter(is_ours).chain([&journal]) {
        // The atlas is already whole; a file that will not go is only clutter.
        let _ = fs::remove_file(folder.join(name));
        let parents = Path::new(name).ancestors().skip(1).filter(|parent| *parent != Path::new(""));
        let _ = parents.map(|parent| folder.join(parent)).try_for_each(fs::remove_dir);
    }
    Ok(())
}
