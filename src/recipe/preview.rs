//! Narrows a recipe to some of its clips, for a quick look.

use globset::{GlobBuilder, GlobSetBuilder};

use super::resolved::Recipe;
use crate::base::code::Code;
use crate::base::problem::{Problem, nearest};
use crate::files::names::folded;
use crate::frames::source::Clip;

impl Recipe {
    /// Keeps the clips whose names match a pattern, or that are variants of an entry or actions of an actor whose does.
    pub(crate) fn keep_clips(&mut self, patterns: &[String]) -> Result<(), Problem> {
        let bad = |error: globset::Error| {
            Problem::new(Code::Usage, error.to_string()).with_hint("write a pattern such as 'skill_*'")
        };
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns {
            globs.add(GlobBuilder::new(&folded(pattern)).build().map_err(bad)?);
        }
        let (globs, mut unmatched) = (globs.build().map_err(bad)?, Vec::from_iter(patterns.iter().map(Some)));
        let mut is_kept = |clip: &Clip| {
            let names =
                [Some(&clip.name), clip.variant_of.as_ref(), clip.role.as_ref().map(|role| &role.actor)];
            // A name may itself hold a character such as `[`.
            let typed = patterns.iter().position(|pattern| *pattern == clip.name);
            let matches =
                names.into_iter().flatten().flat_map(|name| globs.matches(folded(name))).chain(typed);
            matches.map(|pattern| unmatched[pattern] = None).count() > 0
        };
        let names = Vec::from_iter(self.clips.iter().map(|clip| clip.name.clone()));
        self.clips.retain(&mut is_kept);
        self.targets.iter_mut().for_each(|target| target.clips.retain(&mut is_kept));
        unmatched.into_iter().flatten().next().map_or(Ok(()), |pattern| {
            let guess = nearest(pattern, names.iter().map(String::as_str))
                .map(|name| format!("did you mean `{name}`?"));
            let problem =
                Problem::new(Code::UnknownName, format!("no clip matches `{pattern}`")).in_file(&self.file);
            Err(problem.with_hint(guess.unwrap_or_else(|| "`*` stands for any text".to_owned())))
        })
    }

    /// Gives it a name and a folder of its own, and no exports, so that its bake cannot touch the published one.
    pub(crate) fn make_preview(&mut self) {
        self.name += ".preview";
        // An engine would import a folder inside the output folder.
        self.out = self.file.with_file_name("preview");
        self.exports.clear();
        self.targets.iter_mut().for_each(Recipe::make_preview);
    }
}
