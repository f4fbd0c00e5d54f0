//! Lists what a recipe could use.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::drafts::Drafts;
use crate::app::catalogue::{Artwork, Catalogue};
use crate::app::inspect;
use crate::base::problem::Result;
use crate::compute::library::link;
use crate::files::cache::Cache;
use crate::files::inputs::Inputs;
use crate::files::names::stem_of;
use crate::frames::model::{ModelSummary, is_model};
use crate::frames::source::effect_text;

/// Of each kind of file. The page makes a thumbnail for each.
const MOST_LISTED: usize = 100;

/// With `filters`, only those that are filters, or only those that are not.
pub(super) fn effects(drafts: &Drafts, cache: &Cache, words: &str, filters: Option<bool>) -> Value {
    let roots = drafts.roots();
    // To compile them all would be slow, and would hide those that are broken.
    let is_filter = |id: &str| {
        let text = effect_text(id.as_ref(), &roots, &Inputs::default()).map(|text| text.content);
        let code = text.iter().flat_map(|text| text.lines()).filter_map(|line| line.split("//").next());
        link(&Vec::from_iter(code).join("\n")).contains("fx__about_below")
    };
    let mut effects = Catalogue::new(&roots, true, cache).search(words, 0).listed;
    effects.retain(|effect| filters.is_none_or(|wanted| wanted == is_filter(&effect.id)));
    json!({ "results": effects })
}

/// The folders that images are in, at any depth.
fn folders_of(artwork: &Artwork) -> impl Iterator<Item = &str> {
    let ends = artwork.path.rmatch_indices('/').filter(|_| artwork.images > 0);
    ends.map(|(end, _)| &artwork.path[..end])
}

/// The models and images that match the words, and the folders of those images.
pub(super) fn art(drafts: &Drafts, cache: &Cache, words: &str) -> Value {
    let catalogue = Catalogue::new(&drafts.roots(), true, cache);
    let (all, found, mut images_in) =
        (catalogue.artworks(""), catalogue.artworks(words), FxHashMap::default());
    for artwork in &all {
        folders_of(artwork).for_each(|folder| *images_in.entry(folder).or_insert(0) += artwork.images);
    }
    let folders = IndexSet::<&str>::from_iter(found.iter().flat_map(folders_of));
    let (models, images): (Vec<_>, Vec<_>) = found.iter().partition(|artwork| artwork.images == 0);
    let image = |Artwork { path, images }: &Artwork| json!({ "path": path, "kind": "image", "images": Some(images).filter(|&&images| images > 1) });
    let kinds: [Vec<Value>; 3] = [
        models.into_iter().map(|model| json!({ "path": model.path, "kind": "model" })).collect(),
        images.into_iter().map(image).collect(),
        folders
            .iter()
            .map(|path| json!({ "path": path, "kind": "folder", "images": images_in[path] }))
            .collect(),
    ];
    let unlisted: usize = kinds.iter().map(|files| files.len().saturating_sub(MOST_LISTED)).sum();
    json!({ "files": Vec::from_iter(kinds.iter().flat_map(|files| files.iter().take(MOST_LISTED))), "unlisted": unlisted })
}

pub(super) fn inspect(drafts: &Drafts, path: &str) -> Result<Value> {
    let (name, roots) = (drafts.admit(path)?, drafts.roots());
    let file = roots.locate(&name, &Inputs::default())?;
    let listed = if file.is_dir() { Inputs::default().list(&file).unwrap_or_default() } else { Vec::new() };
    let models = Vec::from_iter(listed.iter().filter(|file| is_model(file)));
    if models.is_empty() {
        return Ok(json!(inspect::inspect(&name, &roots)?));
    }
    // A folder in an actor's `animations`. A lone animation goes by its file's name.
    let names =
        models.into_iter().flat_map(|file| match ModelSummary::read(file).unwrap_or_default().animations {
            lone if lone.len() == 1 => vec![stem_of(file)],
            several => several,
        });
    Ok(json!({ "animations": Vec::from_iter(names.map(|name| json!({ "name": name }))) }))
}
