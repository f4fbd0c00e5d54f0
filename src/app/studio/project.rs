//! Describes a recipe to the page.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::chosen::{ChosenClip, atlas_of};
use super::drafts::Drafts;
use super::edit::Edit;
use crate::bake::Baker;
use crate::base::code::Code;
use crate::base::problem::{Problem, Result};
use crate::base::settings::Glow;
use crate::files::digest::Digest;
use crate::frames::effect::Dynamics;
use crate::frames::passes::Layer;
use crate::frames::source::{Clip, Source};
use crate::recipe::Recipe;

/// Changes whenever the clip's frames would.
pub(super) fn key(recipe: &Recipe, clip: &Clip) -> Digest {
    // A tile is packed in another way when it is the only clip, as it is in a preview.
    let packing = if clip.settings.tile { recipe.packing.for_lone_tile() } else { recipe.packing };
    Digest::of_value((clip.identity(&recipe.look), &recipe.look, packing, recipe.coding))
}

pub(super) fn whole(drafts: &Drafts, baker: &Baker, edits: &[Edit]) -> Result<Value> {
    let file = drafts.file.display().to_string();
    // Another project may later have this one's port, and must not be given its unsaved edits.
    let id = Digest::of(drafts.file.canonicalize().unwrap_or_default().as_os_str().as_encoded_bytes());
    let (draft, recipe) = match drafts
        .draft(edits)
        .and_then(|draft| drafts.whole(&draft).map(|own| (draft, own)))
    {
        Ok(both) => both,
        Err(error) if [Code::Forbidden, Code::BadEdit].contains(&error.problems()[0].kind()) => {
            return Err(error);
        }
        Err(error) => {
            return Ok(json!({
                "id": id, "file": file, "revision": null, "saved": null, "recipe": null, "problems": error.problems(),
                "clips": [], "sprites": [],
            }));
        }
    };
    let names = draft.edited["targets"].as_object().into_iter().flat_map(|targets| targets.keys());
    // So that the page hears of a bake from the command line.
    for atlas in names.filter_map(|name| atlas_of(&recipe, Some(name)).ok()).chain([&*recipe]) {
        recipe.inputs.look(&baker.folder(atlas).join(atlas.manifest_name()));
    }
    let mut described = json!({
        "id": id,
        "file": file,
        "revision": draft.file.digest,
        "saved": *draft.saved,
        "recipe": draft.edited,
        "problems": recipe.remarks.all(),
    });
    described["clips"] = clips(&recipe).into();
    described["sprites"] = recipe.clips.iter().filter_map(|clip| sprite(&recipe, clip)).collect();
    Ok(described)
}

/// One clip, which may be a sprite or a variant.
pub(super) fn one(drafts: &Drafts, edits: &[Edit], name: &str) -> Result<Value> {
    let found = ChosenClip::new(drafts, &drafts.draft(edits)?, name, false)?;
    let (recipe, clip) = (&found.recipe, found.clip_in(&found.recipe)?);
    let variants = recipe.clips.iter().filter(|other| other.variant_of.as_deref() == Some(name));
    Ok(describe(recipe, name, clip, &Vec::from_iter(variants)))
}

/// Those that have an entry of their own in the recipe, and no error.
fn clips(recipe: &Recipe) -> Vec<Value> {
    let is_blamed = |clip: &Clip, problem: &Problem| {
        let rest =
            problem.path().zip(clip.origin.path.as_deref()).and_then(|(path, own)| path.strip_prefix(own));
        problem.is_error() && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let sound = recipe.clips.iter().filter(|clip| {
        // A separate shadow has no entry to edit.
        sprites_entry(clip).is_none()
            && !clip.is_shadow()
            && !recipe.remarks.all().iter().any(|problem| is_blamed(clip, problem))
    });
    let mut entries = IndexMap::<&str, Vec<&Clip>>::new();
    sound.for_each(|clip| {
        entries.entry(clip.variant_of.as_ref().unwrap_or(&clip.name)).or_default().push(clip)
    });
    // The first of an entry's variants stands for it.
    let of_entry = |(name, clips): (&str, Vec<&Clip>)| {
        describe(recipe, name, clips[0], if clips[0].variant_of.is_some() { &clips } else { &[] })
    };
    entries.into_iter().map(of_entry).collect()
}

/// The index in the recipe's `sprites` of the entry that it was found by.
fn sprites_entry(clip: &Clip) -> Option<usize> {
    clip.origin.path.as_ref()?.strip_prefix("sprites[")?.strip_suffix(']')?.parse().ok()
}

/// Enough to list a clip, and little enough for thousands.
fn outline(recipe: &Recipe, clip: &Clip) -> Value {
    json!({
        "name": clip.name,
        "key": key(recipe, clip),
        "frames": clip.settings.frames,
        "frame": clip.frame_size(0).to_array(),
    })
}

fn sprite(recipe: &Recipe, clip: &Clip) -> Option<Value> {
    let (entry, mut sprite) = (sprites_entry(clip)?, outline(recipe, clip));
    sprite["entry"] = entry.into();
    Some(sprite)
}

fn layer(clip: &Clip, layer: &Layer) -> Value {
    let Layer { seed, effect, .. } = layer;
    let simulation = layer.simulation(&clip.settings).map(|(stateful, own)| {
        let [width, height, depth] = own.grid;
        let sides = own.grid.iter().rposition(|&side| side > 1).map_or(1, |last| last + 1);
        let grid = if [height, depth] == [width; 2] && matches!(stateful.dynamics, Dynamics::Fluid { .. }) {
            json!(width)
        } else {
            json!(own.grid[..sides])
        };
        json!({ "grid": grid, "steps": own.steps, "warmup": own.warmup, "overlap": own.overlap })
    });
    json!({
        "seed": seed,
        "description": effect.summary.description,
        "parameters": Vec::from_iter(effect.summary.parameters.iter().map(|parameter| parameter.describe())),
        "simulation": simulation,
        "readsInputs": effect.summary.samples_inputs,
    })
}

fn describe(recipe: &Recipe, name: &str, clip: &Clip, variants: &[&Clip]) -> Value {
    let (layers, is_simulated) = match &clip.source {
        Source::Effects(effects) => (&effects.synthesis.layers[..], effects.synthesis.is_simulated()),
        _ => (&[][..], false),
    };
    let settings = clip.settings;
    json!({
        "name": name,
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
            "normalY": settings.normal_y,
            "tile": settings.tile,
            "glow": if settings.glow == Glow::NONE { json!(false) } else { json!(settings.glow) },
            "tone": settings.tone,
            "exposure": settings.exposure,
            "motionFlip": settings.motion_flip,
            "slice": settings.slice.map_or(json!(false), |slice| json!(slice)),
            "columns": settings.grid().width,
        },
        // As the entry would have them: without the filters' margin and the recipe's scale.
        "written": {
            "frame": clip.drawn_size(0).scaled(recipe.scale.recip()).to_array(),
            "pivot": settings.pivot,
            "pixelsPerUnit": clip.shot().map(|shot| f64::from(shot.pixels_per_unit) / recipe.scale),
        },
        "slice": clip.borders()[0],
        "simulated": is_simulated,
        "variants": Vec::from_iter(variants.iter().map(|variant| outline(recipe, variant))),
        "layers": Vec::from_iter(layers.iter().map(|own| layer(clip, own))),
        "filters": Vec::from_iter(clip.filters.iter().map(|filter| layer(clip, &filter.layer))),
        "actor": clip.role.as_ref().map(|role| &role.actor),
        "action": clip.role.as_ref().map(|role| &role.action),
        "direction": clip.role.as_ref().map(|role| &role.direction),
    })
}
