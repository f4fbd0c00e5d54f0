//! Groups models into casts: those that share a skeleton, and so can play each other's animations.

use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::files::names::stem_of;

/// A glTF file.
pub(super) struct Rigged<'a> {
    pub(super) path: String,
    pub(super) has_mesh: bool,
    pub(super) skeleton: &'a [String],
    pub(super) animations: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Cast {
    pub(crate) models: Vec<String>,
    /// All can play these, given `animation_files` as their `animations`.
    pub(crate) animations: Vec<String>,
    pub(crate) animation_files: Vec<String>,
}

/// Rigs from one maker differ by a few bones, such as eyes and a cape.
fn is_most(shared: usize, all: usize) -> bool {
    5 * shared >= 4 * all
}

/// Those of two files or more.
pub(super) fn casts(files: &[Rigged]) -> Vec<Cast> {
    let (bodies, motions): (Vec<_>, Vec<_>) =
        files.iter().filter(|file| !file.skeleton.is_empty()).partition(|file| file.has_mesh);
    let mut groups = Vec::<Vec<&Rigged>>::new();
    // The groups whose first body has each bone, and those that each skeleton has joined. An index holds each skeleton
    // once, so its address will do as a key.
    let (mut with_bone, mut joined) =
        (FxHashMap::<&str, Vec<usize>>::default(), FxHashMap::<_, Vec<usize>>::default());
    for file in bodies.into_iter().chain(motions) {
        let homes = joined.entry((file.skeleton.as_ptr(), file.has_mesh)).or_insert_with(|| {
            let mut shared = FxHashMap::<usize, usize>::default();
            let sharing = file.skeleton.iter().filter_map(|bone| with_bone.get(bone.as_str())).flatten();
            sharing.for_each(|&group| *shared.entry(group).or_default() += 1);
            // An animation may move only a few bones, and suits every cast that has them.
            let fits = |&(group, count): &(usize, usize)| {
                is_most(count, file.skeleton.len())
                    && (!file.has_mesh || is_most(count, groups[group][0].skeleton.len()))
            };
            let homes = shared.into_iter().filter(fits).map(|(group, _)| group);
            if !file.has_mesh {
                return homes.collect();
            }
            vec![homes.min().unwrap_or_else(|| {
                file.skeleton.iter().for_each(|bone| with_bone.entry(bone).or_default().push(groups.len()));
                groups.push(Vec::new());
                groups.len() - 1
            })]
        });
        homes.iter().for_each(|&group| groups[group].push(file));
    }
    groups.iter().filter(|group| group.len() > 1).map(|group| cast(group)).collect()
}

fn cast(files: &[&Rigged]) -> Cast {
    let (bodies, motions): (Vec<&Rigged>, Vec<_>) = files.iter().partition(|file| file.has_mesh);
    let mut seen = FxHashSet::default();
    let distinct =
        Vec::from_iter(bodies.iter().copied().filter(|body| seen.insert(body.animations.as_ptr())));
    let mut animations = IndexSet::<String>::from_iter(distinct[0].animations.iter().cloned());
    for own in distinct.iter().map(|body| FxHashSet::from_iter(body.animations)) {
        animations.retain(|name| own.contains(name));
    }
    let mut animation_files = Vec::new();
    for file in motions.into_iter().chain(distinct) {
        let known = animations.len();
        match file.animations {
            [name] if name.contains("mixamo") => _ = animations.insert(stem_of(Path::new(&file.path))),
            names => animations.extend(names.iter().cloned()),
        }
        animation_files.extend((animations.len() > known).then(|| file.path.clone()));
    }
    let models = bodies.iter().map(|body| body.path.clone()).collect();
    Cast { models, animations: animations.into_iter().collect(), animation_files }
}
