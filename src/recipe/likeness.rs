//! An actor's `like`, by which a cast's shared settings are written once.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::json::{Fields, Located, Reader};
use crate::base::code::Code;
use crate::base::problem::{Problem, choices};
use crate::base::values::string;

/// The most entries that one actor takes its keys from.
const MAX_LINEAGE: usize = 16;

/// An actor to bake, with the keys that it takes from others.
pub(super) struct ActorEntry<'a> {
    pub(super) node: Located<'a>,
    /// Itself, the entry that it is like, the one that that is like, and so on.
    pub(super) lineage: Vec<Located<'a>>,
    pub(super) fields: Fields<'a>,
}

impl<'a> Reader<'a> {
    /// The members of `actors`. One whose name starts with `_` or `$` is not baked, and is there for others to be like.
    pub(super) fn actor_entries(&mut self, list: Option<&Located<'a>>, keys: &[&str]) -> Vec<ActorEntry<'a>> {
        let members = list.map(|list| self.members(list)).unwrap_or_default();
        let by_name = FxHashMap::from_iter(members.iter().map(|member| (member.key, member)));
        let known = self.problems.len();
        let entries = Vec::from_iter(
            members
                .iter()
                .filter(|member| !member.is_ignored())
                .map(|node| self.actor_entry(node, &by_name, keys)),
        );
        self.drop_repeats(known);
        let used = FxHashSet::from_iter(entries.iter().flat_map(|entry| &entry.lineage).map(|node| node.key));
        members
            .iter()
            .filter(|member| !used.contains(member.key))
            .for_each(|member| self.warn_ignored(member));
        entries
    }

    fn actor_entry(
        &mut self,
        node: &Located<'a>,
        by_name: &FxHashMap<&str, &Located<'a>>,
        keys: &[&str],
    ) -> ActorEntry<'a> {
        let fields = self.fields(Some(node), keys);
        let mut like = fields.get("like").cloned();
        let mut entry = ActorEntry { node: node.clone(), lineage: vec![node.clone()], fields };
        while let Some(other) = self.read(like.as_ref(), |name| find(string(name)?, by_name, &entry.lineage))
        {
            let weaker = self.fields(Some(&other), keys);
            like = weaker.get("like").cloned();
            entry.lineage.push(other);
            entry.fields = entry.fields.over(&weaker);
        }
        entry
    }

    /// Each action of an actor or of those that it is like, with their keys merged in the same way.
    pub(super) fn merged_actions(
        &mut self,
        actor: &Fields<'a>,
        keys: &[&str],
    ) -> Vec<(Located<'a>, Fields<'a>)> {
        let mut merged = IndexMap::<&str, (Located, Fields)>::new();
        for list in actor.all("actions").rev() {
            for node in self.baked_members(Some(list)) {
                let (own, weaker) =
                    (self.fields(Some(&node), keys), merged.get(node.key).map(|(_, fields)| fields));
                // Drawn frames take the place of an animation, or the other way around, and the keys of the two clash.
                let is_drawn = |fields: &Fields| fields.get("images").is_some();
                let is_replaced = |weaker: &&Fields| {
                    if is_drawn(weaker) { own.get("animation").is_some() } else { is_drawn(&own) }
                };
                let weaker = weaker.filter(|weaker| !is_replaced(weaker)).cloned().unwrap_or_default();
                merged.insert(node.key, (node, own.over(&weaker)));
            }
        }
        merged.into_values().collect()
    }
}

fn find<'a>(
    name: &str,
    by_name: &FxHashMap<&str, &Located<'a>>,
    lineage: &[Located],
) -> Result<Located<'a>, Problem> {
    if lineage.iter().any(|earlier| earlier.key == name) {
        let problem = Problem::new(Code::BadValue, format!("`{name}` is like itself"));
        return Err(problem
            .with_hint("put the shared keys in an entry such as `_hero`, and make each actor like that"));
    }
    if lineage.len() >= MAX_LINEAGE {
        let message = format!("a chain of `like` is over the limit of {MAX_LINEAGE} entries");
        return Err(Problem::new(Code::Limit, message).with_hint("merge some of them"));
    }
    by_name.get(name).map(|&other| other.clone()).ok_or_else(|| {
        let mut names = Vec::from_iter(by_name.keys().copied());
        names.sort_unstable();
        Problem::new(Code::UnknownName, format!("there is no actor `{name}`"))
            .with_hint(choices(name, &names))
    })
}
