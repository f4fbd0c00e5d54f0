//! Sees that no two clips, and no two frames of an export, get one name.

use rustc_hash::FxHashMap;

use super::resolved::Recipe;
use crate::atlas::export::{Export, frame_name};
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::frames::source::Clip;

/// Where a clip comes from, for a message.
fn source(clip: &Clip) -> String {
    match &clip.sprite {
        Some(sprite) => sprite.path.display().to_string(),
        None => clip.origin.path.clone().unwrap_or_default(),
    }
}

fn clashes<'a>(kind: &str, names: impl Iterator<Item = (String, &'a Clip)>) -> Vec<Problem> {
    let mut owners = FxHashMap::<String, &Clip>::default();
    let clash = |(name, clip): (String, &'a Clip)| {
        // A clip may play one file twice.
        let first = *owners.entry(name.clone()).or_insert(clip);
        (!std::ptr::eq(first, clip)).then(|| {
            let message =
                format!("two {kind} would be named `{name}`: `{}` and `{}`", source(first), source(clip));
            let cure = if clip.sprite.is_some() { ", or use `exclude` or `prefix`" } else { "" };
            Problem::new(Code::RepeatedKey, message)
                .at(&clip.origin)
                .with_hint(format!("rename one of them{cure}"))
        })
    };
    names.filter_map(clash).collect()
}

impl Recipe {
    pub(super) fn name_clashes(&self) -> Vec<Problem> {
        let of_clips = clashes("clips", self.clips.iter().map(|clip| (clip.name.clone(), clip)));
        let names_frames = self
            .exports
            .iter()
            .any(|export| ![Export::Cocos, Export::Godot, Export::LibGdx].contains(export));
        // The frames of stills differ as their clips do.
        let is_still = |clip: &Clip| clip.settings.frames == 1 && clip.frame_name(0).is_some();
        if !of_clips.is_empty()
            || !names_frames
            || self.clips.iter().all(is_still)
            || self.clips.iter().all(|clip| clip.sprite.is_none())
        {
            return of_clips;
        }
        let frames = self
            .clips
            .iter()
            .flat_map(|clip| (0..clip.settings.frames as usize).map(move |frame| (frame, clip)));
        // Some exports drop the extension.
        let stem = |name: String| name.rsplit_once('.').map_or(&*name, |(stem, _)| stem).to_owned();
        clashes(
            "frames",
            frames.map(|(frame, clip)| (stem(frame_name(&clip.name, frame, clip.frame_name(frame))), clip)),
        )
    }
}
