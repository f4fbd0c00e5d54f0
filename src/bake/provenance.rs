//! What a bake was made from, in full. A manifest records only a part of that, so the cache keeps the rest.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::base::table::Named;
use crate::files::cache::Key;
use crate::files::digest::Digest;
use crate::frames::source::Clip;
use crate::recipe::Recipe;

#[derive(Serialize)]
pub(crate) struct ProvenanceKey<'a> {
    /// The SHA-256 of the manifest, and so of every file.
    pub(crate) manifest: &'a str,
}

impl Key for ProvenanceKey<'_> {
    const KIND: &'static str = "provenance";
}

/// Two recipes that agree in all of it bake the same files.
#[derive(Serialize, Deserialize)]
pub(crate) struct Provenance {
    /// A digest of all that shapes each clip's pixels and its entry in the manifest.
    pub(crate) clips: IndexMap<String, String>,
    /// A digest of all else.
    pub(crate) atlas: String,
}

impl Provenance {
    pub(crate) fn of(recipe: &Recipe) -> Provenance {
        let Recipe { name, look, formats, exports, coding, scale, packing, settings, credits, .. } = recipe;
        let shared = Digest::of_value((look, packing, coding));
        let of_clip = |clip: &Clip| {
            let entry = (clip.settings, &clip.durations, &clip.pivots, clip.slice_padding, &clip.role);
            (clip.name.clone(), Digest::of_value((clip.identity(look), entry, shared)).to_string())
        };
        let clips = IndexMap::from_iter(recipe.clips.iter().map(of_clip));
        let outputs = (
            Vec::from_iter(formats.iter().map(|format| format.name())),
            Vec::from_iter(exports.iter().map(|export| export.name())),
            credits.to_text(),
        );
        let defaults = (settings.frame, settings.pivot, settings.normal_y);
        let atlas = Digest::of_value((name, shared, outputs, scale, defaults, Vec::from_iter(clips.keys())));
        Provenance { clips, atlas: atlas.to_string() }
    }
}
