//! Finds the clip that the page names, reading no more of the recipe than it must.

use std::sync::Arc;

use super::drafts::Drafts;
use super::edit::Draft;
use crate::base::code::Code;
use crate::base::problem::{Error, Problem, Result};
use crate::frames::source::Clip;
use crate::recipe::Recipe;

pub(super) struct ChosenClip<'a> {
    /// Of an entry, which means its first variant; or of any clip that is baked.
    name: &'a str,
    pub(super) recipe: Arc<Recipe>,
    /// The warnings and notes of its entry and of the top level.
    pub(super) problems: Vec<Problem>,
}

/// The atlas of a target, or else the recipe's own.
pub(super) fn atlas_of<'r>(recipe: &'r Recipe, target: Option<&str>) -> Result<&'r Recipe, Problem> {
    target.map_or(Ok(recipe), |name| Ok(recipe.atlases(&[name.to_owned()])?[0]))
}

impl<'a> ChosenClip<'a> {
    /// Fails if the clip's entry or the top level has an error. Other entries may have any.
    pub(super) fn new(drafts: &Drafts, draft: &Draft, name: &'a str, needs_targets: bool) -> Result<Self> {
        let entries = draft.edited["clips"].as_object().into_iter().flatten();
        let owners = entries.filter(|(key, entry)| match name.strip_prefix(key.as_str()) {
            Some(rest) => rest.is_empty() || rest.starts_with('_') && entry.get("variants").is_some(),
            None => false,
        });
        let entry = owners.map(|(key, _)| key.as_str()).max_by_key(|key| key.len()).unwrap_or(name);
        let recipe = Arc::new(drafts.lone(draft, entry)?);
        let chosen = ChosenClip { name, problems: Error::check(recipe.remarks.all().to_vec())?, recipe };
        if needs_targets || chosen.position_in(&chosen.recipe).is_none() {
            return Ok(ChosenClip { recipe: drafts.recent(draft)?, ..chosen });
        }
        Ok(chosen)
    }

    fn position_in(&self, atlas: &Recipe) -> Option<usize> {
        let of_entry = || atlas.clips.iter().position(|clip| clip.variant_of.as_deref() == Some(self.name));
        of_entry().or_else(|| atlas.clips.iter().position(|clip| clip.name == self.name))
    }

    /// `atlas` is the recipe, or one of its targets.
    pub(super) fn clip_in<'r>(&self, atlas: &'r Recipe) -> Result<&'r Clip> {
        // A target's own keys count, and so does whatever else kept the clip out of it.
        if atlas.target.is_some() {
            let (mut problems, is_there) = (Recipe::remarks_of(&[atlas]), self.position_in(atlas).is_some());
            problems.retain(|problem| {
                !is_there || problem.path().is_some_and(|path| path.starts_with("targets."))
            });
            Error::check(problems)?;
        }
        let missing = || Problem::new(Code::MissingFile, format!("there is no clip `{}`", self.name));
        Ok(&atlas.clips[self.position_in(atlas).ok_or_else(missing)?])
    }
}
