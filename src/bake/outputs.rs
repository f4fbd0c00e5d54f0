//! The names of a bake's files, and what it may and may not replace.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::codec::Format;
use crate::manifest::{self, Listing};
use crate::maps::Map;
use crate::problem::Problem;
use crate::recipe::Recipe;
use crate::settings::Named;
use crate::source::Clip;

pub(super) fn manifest_name(recipe: &Recipe) -> String {
    format!("{}.json", recipe.name)
}

pub(super) fn page_name(recipe: &Recipe, page: usize, map: Map, format: Format) -> String {
    let page = if page == 0 { String::new() } else { format!("_{page}") };
    let map = if map == Map::Albedo { String::new() } else { format!("_{}", map.name()) };
    format!("{}{page}{map}.{}", recipe.name, format.name())
}

/// The output folder as a bake found it.
pub(super) struct Outputs {
    /// What the last bake of this atlas wrote, and this one does not.
    stale: Vec<PathBuf>,
}

impl Outputs {
    /// Fails if the bake would replace one of its own inputs, or a file of another atlas.
    pub(super) fn survey(recipe: &Recipe, folder: &Path, pages: usize) -> Result<Outputs, Problem> {
        let mut names = vec![manifest_name(recipe)];
        for (page, &map) in (0..pages).flat_map(|page| recipe.look.maps.iter().map(move |map| (page, map))) {
            names.extend(recipe.formats.iter().map(|&format| page_name(recipe, page, map, format)));
        }
        let inputs = inputs(recipe);
        let is_input = |name: &str| folder.join(name).canonicalize().is_ok_and(|path| inputs.contains(&path));
        let mut others = Listing::all_in(folder);
        others.retain(|listing| listing.name != recipe.name);
        // Many file systems ignore case.
        let owner = |name: &str| {
            others.iter().find(|other| other.files.keys().any(|file| file.eq_ignore_ascii_case(name)))
        };
        for name in &names {
            let clash = match owner(name) {
                Some(other) => format!("belongs to the atlas `{}`", other.name),
                None if is_input(name) => "is one of the recipe's inputs".to_owned(),
                None if *name == names[0] && manifest::is_other_json(&folder.join(name)) => {
                    "is not a manifest".to_owned()
                }
                None => continue,
            };
            let message = format!("the bake would replace `{}`, which {clash}", folder.join(name).display());
            return Err(Problem::error("output-clash", message)
                .in_file(&recipe.file)
                .with_hint("change the recipe's `name` or `out`"));
        }

        // An edited manifest cannot reach beyond this atlas's own files.
        let last = Listing::read(&folder.join(manifest_name(recipe)));
        let is_ours = |name: &String| {
            name.starts_with(&recipe.name) && !name.contains(['/', '\\']) && owner(name).is_none()
        };
        let listed = last.into_iter().flat_map(|listing| listing.files.into_keys());
        let stale = listed.filter(|name| is_ours(name) && !names.contains(name) && !is_input(name));
        Ok(Outputs { stale: stale.map(|name| folder.join(name)).collect() })
    }

    pub(super) fn remove_stale(self) {
        for path in self.stale {
            // The atlas is already whole; a file that will not go is only clutter.
            let _ = std::fs::remove_file(path);
        }
    }
}

fn inputs(recipe: &Recipe) -> FxHashSet<PathBuf> {
    let images = recipe.clips.iter().flat_map(Clip::image_paths);
    images.chain([recipe.file.as_path()]).filter_map(|path| path.canonicalize().ok()).collect()
}
