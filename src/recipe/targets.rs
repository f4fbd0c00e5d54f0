//! A recipe's `targets`: versions of it for different platforms, each baked to a folder of its own.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::json::{Fields, Located, Reader};
use super::output::file_stem;
use super::resolved::{Recipe, Target};
use crate::base::code::Code;
use crate::base::problem::{Problem, Remarks, choices};
use crate::base::values::boolean;
use crate::files::names::folded;

const MAX_TARGETS: usize = 16;

impl<'a> Reader<'a> {
    /// Each target, with those of `keys` that it replaces.
    pub(super) fn targets(&mut self, list: Option<&Located<'a>>, keys: &[&str]) -> Vec<(Target, Fields<'a>)> {
        let (members, mut taken) = (self.baked_members(list), FxHashSet::default());
        if let Some(extra) = members.get(MAX_TARGETS) {
            let problem =
                Problem::new(Code::Limit, format!("the recipe is over the limit of {MAX_TARGETS} targets"));
            self.report(extra, problem.with_hint("split it into several recipes"));
            return Vec::new();
        }
        let target = |node: &Located<'a>| {
            let name = self.check(node, file_stem(&node.key.into()))?;
            // Windows drops the dots and spaces that end a folder's name.
            if !taken.insert(folded(name.trim_end_matches(['.', ' ']))) {
                let problem = Problem::new(
                    Code::BadName,
                    format!("`{name}` would share its folder with another target"),
                );
                self.report(node, problem.with_hint("rename one of them"));
            }
            let fields = self.fields(Some(node), &[keys, &["onRequest"]].concat());
            Some((
                Target { name, is_on_request: self.read(fields.get("onRequest"), boolean).unwrap_or(false) },
                fields,
            ))
        };
        members.iter().filter_map(target).collect()
    }
}

impl Recipe {
    /// The atlases of these targets. With no names: those of the targets that are not on request, or else its own.
    pub(crate) fn atlases(&self, names: &[String]) -> Result<Vec<&Recipe>, Problem> {
        let known = Vec::from_iter(self.targets.iter().filter_map(Recipe::target_name));
        if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
            let hint =
                if known.is_empty() { "it has no `targets`".to_owned() } else { choices(name, &known) };
            return Err(Problem::new(Code::UnknownName, format!("the recipe has no target `{name}`"))
                .in_file(&self.file)
                .with_hint(hint));
        }
        let is_chosen = |Target { name, is_on_request }: &Target| {
            if names.is_empty() { !is_on_request } else { names.contains(name) }
        };
        let chosen =
            Vec::from_iter(self.targets.iter().filter(|own| own.target.as_ref().is_some_and(is_chosen)));
        Ok(if chosen.is_empty() { vec![self] } else { chosen })
    }

    pub(crate) fn usual_atlases(&self) -> Vec<&Recipe> {
        self.atlases(&[]).expect("no name is unknown")
    }

    pub(crate) fn target_name(&self) -> Option<&str> {
        self.target.as_ref().map(|target| target.name.as_str())
    }

    /// Where it is baked to. `out` takes the place of the recipe's own.
    pub(crate) fn folder(&self, out: Option<&Path>) -> PathBuf {
        out.unwrap_or(&self.out).iter().chain(self.target_name().map(AsRef::as_ref)).collect()
    }

    /// What was found in reading some atlases.
    pub(crate) fn remarks_of(atlases: &[&Recipe]) -> Vec<Problem> {
        Recipe::merge(atlases.iter().map(|&atlas| (atlas, atlas.own_remarks.clone())).collect())
    }

    /// What all of several atlases have is said once. Anything else names its target.
    pub(crate) fn merge(each: Vec<(&Recipe, Vec<Problem>)>) -> Vec<Problem> {
        let sets = Vec::from_iter(
            each.iter().map(|(_, problems)| FxHashSet::from_iter(problems.iter().map(Problem::to_string))),
        );
        let is_common = |problem: &Problem| sets.iter().all(|set| set.contains(&problem.to_string()));
        let mut merged = Vec::new();
        for (position, (atlas, problems)) in each.into_iter().enumerate() {
            merged.extend(problems.into_iter().filter_map(|problem| match is_common(&problem) {
                true => (position == 0).then_some(problem),
                false => Some(atlas.blame(problem)),
            }));
        }
        merged
    }

    /// Names its target in a problem, if it is one.
    pub(crate) fn blame(&self, problem: Problem) -> Problem {
        match self.target_name() {
            Some(name) => problem.after_words(&format!("in the target `{name}`, ")),
            None => problem,
        }
    }

    /// `shared` are the problems of the keys that no target can replace. An error in any target is the recipe's.
    pub(super) fn gather_remarks(&mut self, shared: Vec<Problem>) {
        let usual = self.usual_atlases();
        let mut all = [shared.clone(), Recipe::remarks_of(&usual)].concat();
        if !all.iter().any(Problem::is_error) {
            let errors = |own: &Recipe| {
                Vec::from_iter(
                    own.own_remarks
                        .iter()
                        .filter(|problem| problem.is_error())
                        .map(|error| own.blame(error.clone())),
                )
            };
            all.extend(self.targets.iter().flat_map(errors));
        }
        self.remarks = Remarks::new(all);
        self.targets.iter_mut().for_each(|target| _ = target.own_remarks.splice(0..0, shared.clone()));
        self.own_remarks.splice(0..0, shared);
    }
}
