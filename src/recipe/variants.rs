//! A clip's `variants`: several clips from one entry.

use serde_json::Value;

use super::json::{Fields, Located, Reader};
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::settings::{seed, seed_from_name};
use crate::base::values::{expected, is_ignored, whole};

const MAX_VARIANTS: u32 = 1000;

/// One clip of an entry.
pub(super) struct Variation<'a> {
    pub(super) name: String,
    /// Where its problems are reported.
    pub(super) node: Located<'a>,
    pub(super) fields: Fields<'a>,
    pub(super) seed: u32,
}

fn count(value: &Value) -> Result<u32, Problem> {
    match value.is_number() {
        true => whole(value, 1..=MAX_VARIANTS),
        false => Err(expected("a count, or an object with the keys of each variant", value)),
    }
}

/// The names of an entry's clips, worked out without reading it.
pub(super) fn possible_clips(entry: &Located) -> Vec<String> {
    let name = |ending: &dyn std::fmt::Display| format!("{}_{ending}", entry.key);
    match &entry.value()["variants"] {
        Value::Null => vec![entry.key.to_owned()],
        Value::Object(members) => {
            members.keys().filter(|key| !is_ignored(key)).map(|key| name(key)).collect()
        }
        other => (1..=count(other).unwrap_or(0)).map(|number| name(&number)).collect(),
    }
}

impl<'a> Reader<'a> {
    /// The entry itself, if it has no `variants`. `keys` are those of a clip.
    pub(super) fn variants(&mut self, entry: &Located<'a>, keys: &[&str]) -> Vec<Variation<'a>> {
        let fields = self.fields(Some(entry), &[keys, &["variants"]].concat());
        let given_seed = self.read(fields.get("seed"), seed);
        let own_seed = given_seed.unwrap_or_else(|| seed_from_name(entry.key));
        let plain = |name, seed| Variation { name, node: entry.clone(), fields: fields.clone(), seed };
        let Some(list) = fields.get("variants") else { return vec![plain(entry.key.to_owned(), own_seed)] };

        if !list.is_object() {
            let varies = ["effect", "layers", "filters"].iter().any(|key| fields.get(key).is_some());
            let problem = Problem::new(
                Code::ConflictingKeys,
                "numbered `variants` differ only in their seeds, and nothing here has one",
            )
            .with_hint("name each variant, and give it keys of its own");
            let total = self.read(Some(list), |value| {
                count(value).and_then(|total| varies.then_some(total).ok_or(problem))
            });
            let numbered = |number: u32| {
                let name = format!("{}_{number}", entry.key);
                let seed = given_seed
                    .map_or_else(|| seed_from_name(&name), |seed| seed ^ seed_from_name(&number.to_string()));
                plain(name, seed)
            };
            return (1..=total.unwrap_or(0)).map(numbered).collect();
        }
        let members = self.baked_members(Some(list));
        if !(1..=MAX_VARIANTS as usize).contains(&members.len()) {
            let problem = Problem::new(
                Code::Limit,
                format!("{} variants are outside the limits 1..{MAX_VARIANTS}", members.len()),
            );
            self.report(list, problem.with_hint("add a variant, or remove the key"));
            return Vec::new();
        }
        // Named variants keep the entry's seed, so that a recoloured effect keeps its shape.
        let named = |node: Located<'a>| {
            let own = self.fields(Some(&node), keys);
            let seed = self.read(own.get("seed"), seed).unwrap_or(own_seed);
            Variation { name: format!("{}_{}", entry.key, node.key), fields: own.over(&fields), node, seed }
        };
        members.into_iter().map(named).collect()
    }
}
