//! The state shared while a recipe's entries are turned into clips. Each kind of entry adds methods to `Resolver` in
//! its own file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::credits::Credits;
use super::json::{Fields, Located, Reader};
use crate::atlas::{Edges, Packing};
use crate::base::code::Code;
use crate::base::limits::{RECIPE_FRAMES, RECIPE_PIXELS};
use crate::base::problem::{Problem, Result};
use crate::base::settings::Given;
use crate::base::values::relative_path;
use crate::check::gate::Waiver;
use crate::files::cache::Cache;
use crate::files::inputs::Inputs;
use crate::files::roots::Roots;
use crate::frames::effect::Effect;
use crate::frames::model::{Model, Purpose};
use crate::frames::source::{Clip, Opener};

/// The override paths for each clip or actor name, from the lowest priority to the highest.
pub(super) type Overrides = FxHashMap<String, Vec<PathBuf>>;

/// The outer error means that the effect's file cannot be read, and the inner error that it does not compile.
pub(super) type CompiledEffects = FxHashMap<PathBuf, Result<Result<Arc<Effect>>, Problem>>;

/// Loaded models, by their file and by how much of it was read.
pub(super) type Models = FxHashMap<(PathBuf, Purpose), Result<Arc<Model>, Problem>>;

/// What is shared as a recipe is read once by itself, and once for each target.
pub(super) struct Library<'r> {
    /// If present, just the clip of this name is read, or the actor that may produce it.
    pub(super) only: Option<&'r str>,
    pub(super) cache: &'r Cache<'r>,
    /// Whether the atlas gains each map that is painted for one of its sprites.
    pub(super) adds_painted_maps: bool,
    /// From the first reading on.
    pub(super) loaded: Option<(CompiledEffects, Models)>,
}

impl<'r> Library<'r> {
    pub(super) fn new(only: Option<&'r str>, cache: &'r Cache) -> Self {
        Library { only, cache, adds_painted_maps: false, loaded: None }
    }
}

pub(super) struct Resolver<'r, 'a> {
    pub(super) reader: &'r mut Reader<'a>,
    pub(super) roots: &'r Roots,
    /// What the credits call the entry that is being read.
    pub(super) entry: String,
    pub(super) inputs: &'r Inputs,
    pub(super) opener: Opener<'r>,
    /// The clip settings at the top level of the recipe.
    pub(super) inherited: Given,
    pub(super) packing: Packing,
    pub(super) scale: f64,
    pub(super) credits: &'r mut Credits,
    pub(super) waivers: &'r mut FxHashMap<String, Vec<Waiver>>,
    pub(super) overrides: Overrides,
    pub(super) compiled: CompiledEffects,
    pub(super) models: Models,
    /// The effects whose own problems have been reported already.
    pub(super) reported: FxHashSet<PathBuf>,
    /// The total number of frames in the clips so far.
    pub(super) frames: usize,
    pub(super) pixels: u64,
    /// The sites times the passes of their simulations.
    pub(super) work: u64,
}

impl Resolver<'_, '_> {
    /// The file or the folder that a path in the recipe names.
    pub(super) fn locate(&mut self, node: &Located) -> Option<PathBuf> {
        let path =
            self.reader.read(Some(node), |value| self.roots.locate(&relative_path(value)?, self.inputs))?;
        self.credit_pack(&path);
        Some(path)
    }

    /// If a file is in a pack, gives the entry that is being read the pack's credit.
    pub(super) fn credit_pack(&mut self, file: &Path) {
        if let Some(lines) = self.roots.pack_of(file).and_then(|pack| pack.credit.clone()) {
            self.credits.add(lines, &self.entry);
        }
    }

    /// Reports an error and returns `None` if `more` frames would take the recipe over its limit.
    pub(super) fn check_frames(&mut self, node: &Located, more: usize) -> Option<()> {
        let problem =
            || Problem::new(Code::Limit, format!("the recipe is over the limit of {RECIPE_FRAMES} frames"));
        let fits = (self.frames + more <= RECIPE_FRAMES).then_some(());
        self.reader.check(node, fits.ok_or_else(|| problem().with_hint("split it into several recipes")))
    }

    /// Adds clips to the totals. Reports an error and returns `None` if the recipe is then over a limit.
    pub(super) fn count(&mut self, node: &Located, clips: &[Clip]) -> Option<()> {
        self.frames += clips.iter().map(|clip| clip.settings.frames as usize).sum::<usize>();
        self.check_frames(node, 0)?;
        let areas = clips
            .iter()
            .flat_map(|clip| (0..clip.settings.frames).map(|frame| clip.frame_size(frame).area()));
        self.pixels += areas.map(|area| area as u64).sum::<u64>();
        let problem = Problem::new(
            Code::Limit,
            format!("the recipe's frames are over the limit of {RECIPE_PIXELS} pixels in all"),
        );
        let fits = (self.pixels <= RECIPE_PIXELS).then_some(());
        self.reader
            .check(node, fits.ok_or(problem.with_hint("use fewer or smaller frames, or split the recipe")))
    }

    /// Checks that each frame holds its slice, and will fit on a page once it is scaled. The size of a frame that will be
    /// trimmed is not known yet.
    pub(super) fn check_fit(&self, clip: &Clip) -> Result<(), Problem> {
        clip.check_slice()?;
        clip.check_filters(self.scale)?;
        let untrimmed =
            if Edges::of(&clip.settings).are_trimmed(self.packing) { 0 } else { clip.settings.frames };
        (0..untrimmed).try_for_each(|frame| self.packing.check_fit(clip.size_at(frame, self.scale)))
    }
}

impl<'a> Reader<'a> {
    /// The members of `clips`, `actors` or `actions`, without those whose names start with `_` or `$`.
    pub(super) fn baked_members(&mut self, list: Option<&Located<'a>>) -> Vec<Located<'a>> {
        let members = list.map(|list| self.members(list)).unwrap_or_default();
        members.iter().filter(|member| member.is_ignored()).for_each(|member| self.warn_ignored(member));
        members.into_iter().filter(|member| !member.is_ignored()).collect()
    }

    /// An ignored key that holds an object may be an entry that the user expects to be baked.
    pub(super) fn warn_ignored(&mut self, node: &Located) {
        if node.is_object() {
            let message = format!("`{}` is not baked, as its name starts with `_` or `$`", node.key);
            self.report(node, Problem::new(Code::IgnoredClip, message).with_hint("rename it to bake it"));
        }
    }

    /// Drops the repeats among the problems after the first `known`. A key that several clips share is read for each.
    pub(super) fn drop_repeats(&mut self, known: usize) {
        let mut seen = FxHashSet::default();
        self.problems.extract_if(known.., |problem| !seen.insert(problem.to_string())).for_each(drop);
    }

    pub(super) fn settings(&mut self, fields: &Fields) -> Given {
        let mut given = Given::default();
        for key in Given::KEYS {
            self.read(fields.get(key), |value| given.set(key, value));
        }
        given
    }
}
