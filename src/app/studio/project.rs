//! Describes a recipe and its baked atlas to the page.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::base::problem::Problem;
use crate::base::table::Named;
use crate::check::baked::Baked;
use crate::check::gate;
use crate::files::digest::Digest;
use crate::frames::passes::Layer;
use crate::frames::source::{Clip, Source};
use crate::recipe::Recipe;

/// Changes whenever the clip's frames would.
pub(super) fn key(recipe: &Recipe, clip: &Clip) -> Digest {
    Digest::of_value((clip.identity(&recipe.look), &recipe.look, recipe.packing, recipe.coding))
}

/// Those that have an entry of their own in the recipe, and no error.
pub(super) fn clips(recipe: &Recipe) -> Vec<Value> {
    let is_blamed = |clip: &Clip, problem: &Problem| {
        let rest =
            problem.path().zip(clip.origin.path.as_deref()).and_then(|(path, own)| path.strip_prefix(own));
        problem.is_error() && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let sound = recipe.clips.iter().filter(|clip| {
        clip.sprite.is_none() && !recipe.remarks.all().iter().any(|problem| is_blamed(clip, problem))
    });
    // The first of an entry's variants stands for it.
    let mut entries = FxHashSet::default();
    sound.filter(|clip| entries.insert(entry_name(clip))).map(|clip| describe(recipe, clip)).collect()
}

/// What the page calls a clip.
pub(super) fn entry_name(clip: &Clip) -> &str {
    clip.variant_of.as_ref().unwrap_or(&clip.name)
}

fn describe(recipe: &Recipe, clip: &Clip) -> Value {
    let layer = |Layer { seed, effect, .. }: &Layer| {
        let parameters =
            Vec::from_iter(effect.summary.parameters.iter().map(|parameter| parameter.describe()));
        json!({ "seed": seed, "description": effect.summary.description, "parameters": parameters })
    };
    let layers = match &clip.source {
        Source::Effects(effects) => effects.synthesis.layers.iter().map(layer).collect(),
        _ => Vec::new(),
    };
    let settings = clip.settings;
    json!({
        "name": entry_name(clip),
        "key": key(recipe, clip),
        "override": clip.replaced.as_ref().and(clip.origin.file.as_ref()),
        "durations": Vec::from_iter((0..settings.frames as usize).map(|frame| clip.duration(frame))),
        "settings": {
            "frame": clip.frame_size(0).to_array(),
            "pivot": clip.pivot(0),
            "frames": settings.frames,
            "fps": settings.fps,
            "loop": settings.looping,
            "samples": settings.samples,
            "shutter": settings.shutter,
            "depth": settings.depth,
            "normalY": settings.normal_y.name(),
            "tile": settings.tile,
        },
        "layers": layers,
        "actor": clip.role.as_ref().map(|role| &role.actor),
        "action": clip.role.as_ref().map(|role| &role.action),
        "direction": clip.role.as_ref().map(|role| &role.direction),
    })
}

pub(super) fn atlas(recipe: &Recipe, baked: &Baked) -> Value {
    let manifest = &baked.manifest;
    let frames = manifest.clips.values().flat_map(|clip| &clip.frames);
    let mut used = vec![0; manifest.pages.len()];
    for (page, _, _, area) in
        FxHashSet::from_iter(frames.map(|frame| (frame.page, frame.x, frame.y, frame.w * frame.h)))
    {
        used[page] += area as usize;
    }
    let page = |(page, used): (usize, usize)| json!({ "fill": used as f64 / manifest.page_size(page).area() as f64, "bytes": baked.page_bytes(page) });
    let verdicts = gate::judge(baked, &recipe.expected(&recipe.clips));
    json!({ "manifest": manifest, "pages": Vec::from_iter(used.into_iter().enumerate().map(page)), "gate": verdicts })
}
