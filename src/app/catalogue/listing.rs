//! Joins the indexes of a project and its packs, and words what a search finds in them.

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use super::casts::{Cast, Rigged, casts};
use super::index::{Asset, Holds, Index};
use super::search::{Described, Ranker};
use super::walk::{AssetKind, art_files};
use crate::base::problem::count;
use crate::compute::library::{built_in_effect, built_in_effect_ids, built_in_filter_ids};
use crate::files::cache::Cache;
use crate::files::inputs::Inputs;
use crate::files::packs::PREFIX;
use crate::files::roots::Roots;
use crate::frames::source::{EFFECTS_FOLDER, is_effect_id};

/// The most animations that a model's description names.
const NAMED_ANIMATIONS: usize = 6;

#[derive(Serialize)]
pub(crate) struct Listed {
    /// What a recipe names it by: an effect's id, or a path.
    pub(crate) id: String,
    pub(crate) description: String,
    pub(crate) tags: Vec<String>,
    pub(crate) kind: AssetKind,
    /// What to put in the recipe.
    pub(crate) snippet: String,
}

pub(crate) struct Matches {
    /// The best first.
    pub(crate) listed: Vec<Listed>,
    /// How many more images and models match.
    pub(crate) unlisted: usize,
}

/// A model, an image or a sequence of images.
pub(crate) struct Artwork {
    /// As a recipe writes it.
    pub(crate) path: String,
    /// How many it has, which for a model is none.
    pub(crate) images: usize,
}

/// The index of one root.
struct IndexedRoot {
    /// What its paths start with in a recipe.
    prefix: String,
    index: Index,
    /// Each of the index's lists, as one text.
    texts: Vec<String>,
}

pub(crate) struct Catalogue(Vec<IndexedRoot>);

impl Catalogue {
    /// A folder that is not known to be a project may be anything, so only the shaders near its top are looked for.
    pub(crate) fn new(roots: &Roots, is_project: bool, cache: &Cache) -> Catalogue {
        let mut files = art_files(&roots.project, if is_project { usize::MAX } else { 1 });
        files.retain(|file| is_project || file.kind == AssetKind::Effect);
        let own = with_built_in(Index::of_files(&roots.project, &files, cache));
        let fetched = roots.packs.iter().filter(|pack| pack.is_fetched(&Inputs::default()));
        let packs = fetched.map(|pack| (format!("{PREFIX}{}/", pack.name), Index::of_pack(pack, cache)));
        let root = |(prefix, index): (String, Index)| IndexedRoot {
            prefix,
            texts: index.lists.iter().map(|list| list.join(" ")).collect(),
            index,
        };
        Catalogue([(String::new(), own)].into_iter().chain(packs).map(root).collect())
    }

    fn assets(&self) -> impl Iterator<Item = (&IndexedRoot, &Asset)> {
        self.0.iter().flat_map(|root| root.index.assets.iter().map(move |asset| (root, asset)))
    }

    /// Every effect that matches, and at most `most_art` images and models. With no words, just every effect.
    pub(crate) fn search(&self, query: &str, most_art: usize) -> Matches {
        let (mut ranker, is_effect) =
            (Ranker::new(query), |asset: &Asset| matches!(asset.holds, Holds::Effect { .. }));
        let wants_art = ranker.has_words() && most_art > 0;
        let assets = Vec::from_iter(self.assets().filter(|(_, asset)| wants_art || is_effect(asset)));
        let (mut listed, mut art) = (Vec::new(), 0);
        for (root, asset) in ranker
            .rank(assets.iter().map(|(root, asset)| root.described(asset)))
            .into_iter()
            .map(|at| assets[at])
        {
            art += usize::from(!is_effect(asset));
            listed.extend((is_effect(asset) || art <= most_art).then(|| root.listed(asset, &mut ranker)));
        }
        Matches { listed, unlisted: art.saturating_sub(most_art) }
    }

    /// All that match, the best first. With no words, all that there are.
    pub(crate) fn artworks(&self, query: &str) -> Vec<Artwork> {
        let assets = Vec::from_iter(self.assets());
        let ranked = Ranker::new(query).rank(assets.iter().map(|(root, asset)| root.described(asset)));
        let artwork = |(root, Asset { path, holds }): (&IndexedRoot, &Asset)| {
            let images = match holds {
                Holds::Effect { .. } => return None,
                Holds::Images(images) => *images,
                Holds::Model { .. } => 0,
            };
            Some(Artwork { path: [root.prefix.as_str(), path].concat(), images })
        };
        ranked.into_iter().filter_map(|at| artwork(assets[at])).collect()
    }

    pub(crate) fn casts(&self) -> Vec<Cast> {
        casts(&Vec::from_iter(self.assets().filter_map(|(root, asset)| {
            let (Holds::Model { has_mesh, skeleton, animations }, lists) = (&asset.holds, &root.index.lists)
            else {
                return None;
            };
            let path = [root.prefix.as_str(), &asset.path].concat();
            Some(Rigged {
                path,
                has_mesh: *has_mesh,
                skeleton: &lists[*skeleton],
                animations: &lists[*animations],
            })
        })))
    }
}

/// Gives `effects/NAME.wgsl` the id `NAME`, and adds the built-in effects that none of those hides.
fn with_built_in(mut index: Index) -> Index {
    let mut ids = FxHashSet::default();
    for Asset { path, .. } in &mut index.assets {
        let stem =
            path.strip_prefix(EFFECTS_FOLDER).and_then(|rest| rest.strip_prefix('/')?.strip_suffix(".wgsl"));
        if let Some(id) = stem.filter(|stem| is_effect_id(stem)).map(str::to_owned) {
            ids.insert(id.clone());
            *path = id;
        }
    }
    let built_in =
        built_in_effect_ids().into_iter().chain(built_in_filter_ids()).filter(|id| !ids.contains(id));
    index.assets.extend(
        built_in.filter_map(|id| Some(Asset { holds: Holds::effect(&built_in_effect(&id)?)?, path: id })),
    );
    index.assets.sort_by(|a, b| a.path.cmp(&b.path));
    index
}

/// A path's folders, and its file's name without the extension or a sequence's pattern.
fn folders_and_stem(path: &str) -> (&str, &str) {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    (folders, name.rsplit_once('.').map_or(name, |(stem, _)| stem.trim_end_matches("[0-9]*")))
}

impl IndexedRoot {
    fn described<'a>(&'a self, Asset { path, holds }: &'a Asset) -> Described<'a> {
        let (folders, stem) = folders_and_stem(path);
        match holds {
            Holds::Effect { description, tags, .. } => [path, tags, description],
            Holds::Images(_) => [stem, folders, ""],
            Holds::Model { animations, .. } => [stem, folders, &self.texts[*animations]],
        }
    }

    fn listed<'a>(&'a self, Asset { path, holds }: &Asset, ranker: &mut Ranker<'a>) -> Listed {
        let id = [self.prefix.as_str(), path].concat();
        // Frames that are only numbered are named after their folder.
        let (folders, stem) = folders_and_stem(path);
        let name = [stem, folders.rsplit('/').next().unwrap_or_default()]
            .map(|name| name.trim_matches(['_', '-', '.', ' ']));
        let name =
            Value::from(name.into_iter().find(|name| !name.is_empty()).unwrap_or("art").to_lowercase());
        let entry = |list: &str, key: &str| {
            format!(r#""{list}": {{ {name}: {{ "{key}": {} }} }}"#, Value::from(id.as_str()))
        };
        let (kind, description, snippet) = match holds {
            Holds::Effect { description, is_filter: true, .. } => {
                let snippet = format!(r#""filters": [{{ "effect": {} }}]"#, Value::from(id.as_str()));
                (AssetKind::Effect, description.clone(), snippet)
            }
            Holds::Effect { description, .. } => {
                (AssetKind::Effect, description.clone(), entry("clips", "effect"))
            }
            Holds::Images(1) => (AssetKind::Image, "An image".to_owned(), entry("clips", "images")),
            Holds::Images(frames) => {
                (AssetKind::Image, format!("A sequence of {frames} images"), entry("clips", "images"))
            }
            Holds::Model { has_mesh, animations, .. } => {
                let animations = some_of(&self.index.lists[*animations], ranker);
                match has_mesh {
                    true => {
                        (AssetKind::Model, format!("A model with {animations}"), entry("actors", "model"))
                    }
                    false => (
                        AssetKind::Model,
                        format!("A file of {animations}"),
                        format!(r#""animations": [{}]"#, Value::from(id.as_str())),
                    ),
                }
            }
        };
        let tags = if let Holds::Effect { tags, .. } = holds { tags.as_str() } else { "" };
        Listed {
            id,
            description,
            tags: tags.split_terminator(',').map(str::to_owned).collect(),
            kind,
            snippet,
        }
    }
}

/// Such as `12 animations: Walk, Walk_Back`. Those that match the query are named, or else the first few.
fn some_of<'a>(animations: &'a [String], ranker: &mut Ranker<'a>) -> String {
    let mut shown = ranker.rank(animations.iter().map(|name| [name.as_str(), "", ""]));
    if shown.is_empty() {
        shown.extend(0..animations.len());
    }
    let mut names = Vec::from_iter(shown.iter().take(NAMED_ANIMATIONS).map(|&at| animations[at].as_str()));
    names.extend((names.len() < animations.len()).then_some("..."));
    if names.is_empty() {
        "no animation".to_owned()
    } else {
        format!("{}: {}", count(animations.len(), "animation"), names.join(", "))
    }
}
