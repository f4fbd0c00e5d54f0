//! Keeps the page's edits from reaching outside the project. What the saved recipe already names is trusted.

use serde_json::Value;

use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::values::is_ignored;
use crate::files::staging::is_inside;

/// The keys whose strings are never opened. Every other string counts as a path, so a new key is guarded from the start.
const TEXT_KEYS: &[&str] = &[
    "animation",
    "author",
    "bone",
    "bones",
    "exclude",
    "hide",
    "hideLayers",
    "licence",
    "license",
    "prefix",
    "sequences",
    "showLayers",
    "tag",
    "to",
    "url",
];

pub(super) fn outside(path: &str) -> Problem {
    Problem::new(Code::Forbidden, format!("`{path}` is outside the project"))
        .with_hint("to use it, write it in the recipe with an editor")
}

pub(super) fn check_path(saved: &Value, path: &str) -> Result<(), Problem> {
    if is_inside(path) || paths(saved, "").contains(&path) { Ok(()) } else { Err(outside(path)) }
}

pub(super) fn check_edits(saved: &Value, edited: &Value) -> Result<(), Problem> {
    // `vfxbake fetch` downloads what a pack names.
    if edited.get("packs") != saved.get("packs") {
        let problem = Problem::new(Code::Forbidden, "the studio does not change `packs`");
        return Err(problem.with_hint("use `vfxbake fetch --add URL`, or an editor"));
    }
    // A folder that the recipe may read is not thereby one that it may write.
    if let Some(out) = edited["out"].as_str().filter(|&out| !is_inside(out) && saved["out"] != out) {
        return Err(outside(out));
    }
    paths(edited, "").into_iter().try_for_each(|path| check_path(saved, path))
}

/// `key` is that of the member that `value` is, or is in a list under.
fn paths<'a>(value: &'a Value, key: &str) -> Vec<&'a str> {
    match value {
        Value::String(text) if !TEXT_KEYS.contains(&key) && !is_ignored(key) => vec![text],
        Value::Array(items) => items.iter().flat_map(|item| paths(item, key)).collect(),
        Value::Object(members) => members.iter().flat_map(|(key, value)| paths(value, key)).collect(),
        _ => Vec::new(),
    }
}
