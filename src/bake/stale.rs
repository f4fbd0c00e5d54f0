//! Warns when a recipe has changed since it was baked. Only what the manifest records is compared: maps, formats, and
//! each baked clip's source, frame count, sizes, timing and looping.

use rustc_hash::FxHashMap;

use crate::atlas::manifest::{ClipEntry, FrameEntry, Manifest};
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::table::Named;
use crate::frames::source::Clip;
use crate::recipe::Recipe;

/// The baked clips that the recipe no longer gives.
pub(crate) fn clips<'m>(recipe: &Recipe, manifest: &'m Manifest) -> Vec<&'m str> {
    let clips = FxHashMap::from_iter(recipe.clips.iter().map(|clip| (&clip.name, clip)));
    let is_stale = |(name, baked): &(&String, &ClipEntry)| {
        // A bake falls back from a broken override to the clip that it replaced, so either may match.
        let clip = clips.get(name).copied();
        let is_its_source =
            |clip: &Clip| manifest.fingerprints.get(*name).is_none_or(|own| *own == clip.fingerprint());
        !std::iter::successors(clip, |clip| clip.replaced.as_deref())
            .any(|clip| is_bake_of(baked, clip) && is_its_source(clip))
    };
    manifest.clips.iter().filter(is_stale).map(|(name, _)| name.as_str()).collect()
}

/// The top-level keys that have changed.
pub(crate) fn keys(recipe: &Recipe, manifest: &Manifest) -> Option<Vec<&'static str>> {
    let maps = manifest.pages.first()?;
    let settings = [
        ("maps", are_named(&recipe.look.maps, maps.keys())),
        ("formats", are_named(&recipe.formats, maps.values().next()?.keys())),
    ];
    Some(settings.into_iter().filter_map(|(key, is_same)| (!is_same).then_some(key)).collect())
}

pub(crate) fn warning(recipe: &Recipe, manifest: &Manifest) -> Option<Problem> {
    let changed = [keys(recipe, manifest)?, clips(recipe, manifest)].concat();
    (!changed.is_empty()).then(|| {
        let message = format!("this bake no longer matches the recipe in `{}`", changed.join("`, `"));
        Problem::new(Code::StaleAtlas, message).in_file(&recipe.file).with_hint("bake it again")
    })
}

/// Whether `baked` holds exactly the names of `wanted`, in any order.
fn are_named<'a>(wanted: &[impl Named], mut baked: impl ExactSizeIterator<Item = &'a String>) -> bool {
    baked.len() == wanted.len() && baked.all(|name| wanted.iter().any(|one| one.name() == name))
}

fn is_bake_of(baked: &ClipEntry, clip: &Clip) -> bool {
    let is_same = |(index, frame): (u32, &FrameEntry)| {
        frame.source_size == clip.frame_size(index).to_array()
            && frame.duration == clip.duration(index as usize)
    };
    (baked.frames.len(), baked.r#loop) == (clip.settings.frames as usize, clip.settings.looping)
        && (0..).zip(&baked.frames).all(is_same)
}
