//! Patterns that pick files out of a folder of sprites, as those of a `.gitignore` do.

use std::cell::Cell;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::json::{Located, Reader};
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::values::string;
use crate::files::names::folded;

/// A pattern also takes a file without its extension, and all that is in a folder.
const ENDINGS: [&str; 3] = ["", ".*", "/**"];

pub(super) struct Patterns<'a> {
    /// A glob for each ending of each pattern.
    globs: GlobSet,
    /// Each as it was typed, with its place, and whether it has matched anything.
    each: Vec<(String, Located<'a>, Cell<bool>)>,
}

impl<'a> Patterns<'a> {
    /// One that is not valid is reported, and matches nothing.
    pub(super) fn new(reader: &mut Reader, typed: Vec<(String, Located<'a>)>) -> Self {
        let mut globs = GlobSetBuilder::new();
        for (pattern, node) in &typed {
            let pattern = folded(pattern).replace('\\', "/");
            let pattern = pattern.trim_end_matches('/');
            // Without a slash it matches at any depth.
            let anchored = match pattern.contains('/') {
                true => pattern.trim_start_matches("./").trim_start_matches('/').to_owned(),
                false => format!("**/{pattern}"),
            };
            let glob = |text: &str| GlobBuilder::new(text).literal_separator(true).build();
            let own: Result<Vec<_>, _> =
                ENDINGS.iter().map(|ending| glob(&format!("{anchored}{ending}"))).collect();
            let own = reader.check(node, own.map_err(bad_pattern));
            let nothing = || vec![glob("").expect("it is valid"); ENDINGS.len()];
            own.unwrap_or_else(nothing).into_iter().for_each(|glob| _ = globs.add(glob));
        }
        let globs =
            typed.first().and_then(|(_, node)| reader.check(node, globs.build().map_err(bad_pattern)));
        Patterns {
            globs: globs.unwrap_or_default(),
            each: typed.into_iter().map(|(text, node)| (text, node, Cell::new(false))).collect(),
        }
    }

    /// From one string, or a list of them.
    pub(super) fn read(reader: &mut Reader<'a>, node: Option<&Located<'a>>) -> Self {
        let nodes = reader.one_or_each(node);
        let typed = |node: Located<'a>| {
            Some((reader.read(Some(&node), |value| string(value).map(str::to_owned))?, node))
        };
        let typed = nodes.into_iter().filter_map(typed).collect();
        Patterns::new(reader, typed)
    }

    /// The positions of those that match a path, in order.
    pub(super) fn matching(&self, path: &str) -> Vec<usize> {
        if self.globs.is_empty() {
            return Vec::new();
        }
        let mut found =
            Vec::from_iter(self.globs.matches(folded(path)).into_iter().map(|glob| glob / ENDINGS.len()));
        found.dedup();
        found.iter().for_each(|&pattern| self.each[pattern].2.set(true));
        found
    }

    pub(super) fn matches(&self, path: &str) -> bool {
        !self.matching(path).is_empty()
    }

    /// A pattern that matches nothing is probably mistyped.
    pub(super) fn note_unused(&self, reader: &mut Reader) {
        for (pattern, node, _) in self.each.iter().filter(|(.., has_matched)| !has_matched.get()) {
            let note = Problem::new(Code::UnusedKey, format!("`{pattern}` matches no sprite"));
            reader.report(
                node,
                note.with_hint("a pattern is relative to `from`, and its `*` does not cross a slash"),
            );
        }
    }
}

fn bad_pattern(error: globset::Error) -> Problem {
    Problem::new(Code::BadValue, format!("the pattern is not valid: {}", error.kind()))
        .with_hint("write one such as `buttons/*_old.png`")
}
