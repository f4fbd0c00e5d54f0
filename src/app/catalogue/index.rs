//! What a search needs to know of the files in a project or a pack. It is cached, so that a search opens none of them.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::walk::{ArtFile, AssetKind, art_files};
use crate::files::cache::{Cache, Key};
use crate::files::digest::Digest;
use crate::files::inputs::{Inputs, Stamp};
use crate::files::packs::Pack;
use crate::frames::effect::{describe, read_shader};
use crate::frames::model::ModelSummary;
use crate::frames::source::Companions;

/// The fewest numbered images that are listed as one sequence.
const LEAST_RUN: usize = 3;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Index {
    pub(super) assets: Vec<Asset>,
    /// Skeletons and lists of animations, each once: the models of a pack mostly share theirs.
    pub(super) lists: Vec<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Asset {
    /// From the root, with slashes. For a sequence it is a pattern.
    pub(super) path: String,
    pub(super) holds: Holds,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Holds {
    Effect {
        description: String,
        tags: String,
        is_filter: bool,
    },
    /// How many.
    Images(usize),
    /// The numbers are places in [`Index::lists`].
    Model {
        has_mesh: bool,
        skeleton: usize,
        animations: usize,
    },
}

impl Holds {
    /// `None` for a shader that is only there to be included.
    pub(super) fn effect(source: &str) -> Option<Holds> {
        let (description, tags) =
            ["fn effect", "@fluid"].iter().any(|sign| source.contains(sign)).then(|| describe(source))?;
        Some(Holds::Effect { description, tags: tags.join(","), is_filter: source.contains("fx_below") })
    }
}

#[derive(Serialize)]
enum IndexKey<'a> {
    Pack(Digest),
    /// Each file. An image is not opened, so it needs no stamp.
    Folder(Vec<(std::borrow::Cow<'a, str>, Option<Stamp>)>),
}

impl Key for IndexKey<'_> {
    const KIND: &'static str = "index";
}

impl Index {
    pub(super) fn of_pack(pack: &Pack, cache: &Cache) -> Index {
        let root = pack.files();
        cache.value(&IndexKey::Pack(pack.sha256), || Index::new(&root, &art_files(&root, usize::MAX)))
    }

    pub(super) fn of_files(root: &Path, files: &[ArtFile], cache: &Cache) -> Index {
        let stamp = |file: &ArtFile| (file.kind != AssetKind::Image).then(|| Stamp::of(&file.path));
        let stamps: Vec<_> = files.par_iter().with_min_len(256).map(stamp).collect();
        let names =
            files.iter().map(|file| file.path.strip_prefix(root).unwrap_or(&file.path).to_string_lossy());
        cache.value(&IndexKey::Folder(names.zip(stamps).collect()), || Index::new(root, files))
    }

    fn new(root: &Path, files: &[ArtFile]) -> Index {
        let within =
            |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/");
        let of_kind = |kind| {
            Vec::from_iter(files.iter().filter(|file| file.kind == kind).map(|file| file.path.clone()))
        };
        let effect = |path: &PathBuf| {
            let holds = Holds::effect(&read_shader(path, &Inputs::default()).ok()?.content)?;
            Some(Asset { path: within(path), holds })
        };
        let mut assets: Vec<Asset> = of_kind(AssetKind::Effect).par_iter().filter_map(effect).collect();

        let (models, mut lists) = (of_kind(AssetKind::Model), IndexSet::new());
        // A damaged model is still listed. Using it says what is wrong.
        let contents = |path: &PathBuf| {
            ModelSummary::read(path).unwrap_or(ModelSummary { has_mesh: true, ..ModelSummary::default() })
        };
        for (path, own) in models.iter().zip(models.par_iter().map(contents).collect::<Vec<_>>()) {
            let [skeleton, animations] = [own.skeleton, own.animations].map(|list| lists.insert_full(list).0);
            assets.push(Asset {
                path: within(path),
                holds: Holds::Model { has_mesh: own.has_mesh, skeleton, animations },
            });
        }
        for images in of_kind(AssetKind::Image).chunk_by(|a, b| a.parent() == b.parent()) {
            let maps = Companions::among(images).claimed(images);
            assets.extend(sequences(
                images.iter().filter(|path| !maps.contains(*path)).map(|path| within(path)),
            ));
        }
        Index { assets, lists: lists.into_iter().collect() }
    }
}

/// Makes one asset of each run of images that differ only in a last number, which counts up without a gap.
fn sequences(paths: impl Iterator<Item = String>) -> Vec<Asset> {
    let mut runs = IndexMap::<String, Vec<(Option<u64>, String)>>::new();
    for path in paths {
        let (stem, extension) = path.rsplit_once('.').unwrap_or_default();
        let start = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = stem[start.len()..].parse().ok();
        let (folder, name) = start.split_at(start.rfind('/').map_or(0, |slash| slash + 1));
        let pattern =
            number.map_or(path.clone(), |_| format!("{folder}{}[0-9]*.{extension}", globset::escape(name)));
        runs.entry(pattern).or_default().push((number, path));
    }
    let assets = |(pattern, mut run): (String, Vec<(Option<u64>, String)>)| {
        run.sort();
        let counts_up =
            run.windows(2).all(|pair| pair[0].0.and_then(|number| number.checked_add(1)) == pair[1].0);
        match run.len() >= LEAST_RUN && counts_up {
            true => vec![Asset { path: pattern, holds: Holds::Images(run.len()) }],
            false => run.into_iter().map(|(_, path)| Asset { path, holds: Holds::Images(1) }).collect(),
        }
    };
    runs.into_iter().flat_map(assets).collect()
}
