//! What is needed to turn any entry of a recipe into clips. Each kind of entry adds its methods in its own file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::credits::Credits;
use super::json::{Fields, Located, Reader};
use crate::atlas::Packing;
use crate::base::code::Code;
use crate::base::limits::RECIPE_FRAMES;
use crate::base::problem::{Problem, Result};
use crate::base::settings::Given;
use crate::check::gate::Waiver;
use crate::files::inputs::Inputs;
use crate::frames::effect::Effect;
use crate::frames::model::Model;
use crate::frames::source::Clip;

/// For each name, from the weakest to the strongest.
pub(super) type Overrides = FxHashMap<String, Vec<PathBuf>>;

/// The outer error is that an effect cannot be read, and the inner that it does not compile.
pub(super) type CompiledEffects = FxHashMap<PathBuf, Result<Result<Arc<Effect>>, Problem>>;

/// By the path that the recipe gives.
pub(super) type Models = FxHashMap<PathBuf, Result<Arc<Model>, Problem>>;

pub(super) struct Resolver<'r, 'a> {
    pub(super) reader: &'r mut Reader<'a>,
    /// The recipe's.
    pub(super) folder: &'r Path,
    pub(super) inputs: &'r Inputs,
    pub(super) inherited: Given,
    pub(super) packing: Packing,
    pub(super) credits: &'r mut Credits,
    pub(super) waivers: &'r mut FxHashMap<String, Vec<Waiver>>,
    pub(super) overrides: Overrides,
    pub(super) compiled: CompiledEffects,
    pub(super) models: Models,
    pub(super) reported: FxHashSet<PathBuf>,
    /// In the clips so far.
    pub(super) frames: usize,
}

impl Resolver<'_, '_> {
    /// Fails if the recipe cannot have this many `more` frames.
    pub(super) fn check_frames(&mut self, node: &Located, more: usize) -> Option<()> {
        let problem =
            || Problem::new(Code::Limit, format!("the recipe is over the limit of {RECIPE_FRAMES} frames"));
        let fits = (self.frames + more <= RECIPE_FRAMES).then_some(());
        self.reader.check(node, fits.ok_or_else(|| problem().with_hint("split it into several recipes")))
    }

    /// A trimmed frame's size is known only once it is made.
    pub(super) fn check_fit(&self, clip: &Clip) -> Result<(), Problem> {
        let untrimmed = if self.packing.trim && !clip.settings.tile { 0 } else { clip.settings.frames };
        (0..untrimmed).try_for_each(|frame| self.packing.check_fit(clip.frame_size(frame)))
    }
}

impl<'a> Reader<'a> {
    /// Those of `clips`, `actors` or `actions` that are not ignored.
    pub(super) fn baked_members(&mut self, list: Option<&Located<'a>>) -> Vec<Located<'a>> {
        let members = list.map(|list| self.members(list)).unwrap_or_default();
        let (ignored, members): (Vec<_>, Vec<_>) = members.into_iter().partition(Located::is_ignored);
        for node in ignored.iter().filter(|node| node.is_object()) {
            let message = format!("`{}` is not baked, as its name starts with `_` or `$`", node.key);
            self.report(node, Problem::new(Code::IgnoredClip, message).with_hint("rename it to bake it"));
        }
        members
    }

    pub(super) fn settings(&mut self, fields: &Fields) -> Given {
        let mut given = Given::default();
        for key in Given::KEYS {
            self.read(fields.get(key), |value| given.set(key, value));
        }
        given
    }
}
