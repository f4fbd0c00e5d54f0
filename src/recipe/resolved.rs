//! A recipe once it has been read: what to bake, and how.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::credits::Credits;
use crate::atlas::Packing;
use crate::atlas::export::Export;
use crate::base::maps::{Look, Map};
use crate::base::problem::{Error, Problem, Remarks, Result};
use crate::base::settings::Settings;
use crate::check::gate::Waiver;
use crate::codec::coding::Coding;
use crate::codec::compress::Compression;
use crate::codec::format::Format;
use crate::files::inputs::Inputs;
use crate::files::roots::Roots;
use crate::frames::source::Clip;

/// One of a recipe's `targets`.
pub(crate) struct Target {
    pub(crate) name: String,
    /// Whether it is baked only if it is asked for by name.
    pub(super) is_on_request: bool,
}

/// A recipe whose keys, shaders and image headers have been checked.
pub struct Recipe {
    pub(crate) file: PathBuf,
    pub(crate) roots: Roots,
    pub(crate) name: String,
    /// Present if this is the recipe as one of its `targets` changes it.
    pub(crate) target: Option<Target>,
    /// A target has none of its own.
    pub(super) targets: Vec<Recipe>,
    pub(crate) out: PathBuf,
    pub(crate) look: Look,
    pub(crate) formats: Vec<Format>,
    pub(crate) exports: Vec<Export>,
    pub(crate) coding: Coding,
    pub(crate) scale: f64,
    pub(crate) packing: Packing,
    /// More are a warning.
    pub(crate) max_pages: usize,
    /// The top level's, at its scale.
    pub(crate) settings: Settings,
    pub(crate) clips: Vec<Clip>,
    pub(crate) credits: Credits,
    pub(super) top_waivers: Vec<Waiver>,
    /// By clip.
    pub(super) waivers: FxHashMap<String, Vec<Waiver>>,
    pub(crate) inputs: Arc<Inputs>,
    /// What was found in reading this one atlas.
    pub(super) own_remarks: Vec<Problem>,
    /// Those of the atlases that it bakes by default. Until it is [checked](Self::checked), they may include errors.
    pub(crate) remarks: Remarks,
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recipe").field("file", &self.file).finish_non_exhaustive()
    }
}

impl Recipe {
    pub(crate) fn manifest_name(&self) -> String {
        format!("{}.json", self.name)
    }

    /// What is doubtful but does not stop a bake.
    pub fn warnings(&self) -> &[Problem] {
        self.remarks.warnings()
    }

    /// Advice that does not stop even a strict bake.
    pub fn notes(&self) -> &[Problem] {
        self.remarks.notes()
    }

    /// Each way in which its formats compress, with the maps that are compressed so.
    pub(crate) fn compressions(&self) -> Vec<(Compression, Vec<Map>)> {
        self.coding.compressions(self.formats.iter().filter_map(|format| format.scheme()), &self.look.maps)
    }

    pub(crate) fn checked(self) -> Result<Recipe> {
        Error::check(self.remarks.all().to_vec()).map(|_| self)
    }
}
