//! Parses an effect's doc comments, which mix prose with `@tag value` pairs, and reads its `//!` header.

use crate::base::code::Code;
use crate::base::problem::{Problem, choices};
use crate::base::settings::Given;
use crate::base::values::loose_value;
use crate::files::text::Text;

/// Splits one line of a comment into its prose and its `(name, value)` tags. A tag's `@` must start a word.
pub(super) fn split_tags(line: &str) -> (&str, Vec<(&str, &str)>) {
    let starts_word = |at: &usize| line[..*at].chars().next_back().is_none_or(char::is_whitespace);
    let mut bounds: Vec<usize> = line.match_indices('@').map(|(at, _)| at).filter(starts_word).collect();
    bounds.push(line.len());
    let tags = bounds.windows(2).map(|pair| {
        let tag = line[pair[0] + 1..pair[1]].trim_end();
        let (name, value) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
        (name, value.trim())
    });
    (line[..bounds[0]].trim(), tags.collect())
}

pub(super) fn unknown_tag(name: &str, valid: &[&str]) -> Problem {
    Problem::new(Code::UnknownTag, format!("unknown tag `@{name}`")).with_hint(choices(name, valid))
}

/// Reads the clip settings that an effect's header suggests, such as `@frames 12`. Also reports a `///` comment that
/// trails a field.
pub(super) fn read(text: &Text, problems: &mut Vec<Problem>) -> Given {
    let mut given = Given::default();
    for (start, line) in text.lines() {
        let code_then_doc =
            line.split_once("//").filter(|(code, rest)| !code.trim().is_empty() && rest.starts_with('/'));
        if let Some((code, _)) =
            code_then_doc.filter(|(code, _)| code.contains(':') && !code.contains(['(', '=']))
        {
            let problem =
                Problem::new(Code::TrailingDoc, "a `///` comment after a field describes the next field");
            problems.push(
                problem.at(&text.origin(start + code.len())).with_hint("move it to the line above its field"),
            );
        }
        let Some(comment) = line.trim_start().strip_prefix("//!") else { continue };
        for (name, value) in split_tags(comment).1 {
            let outcome = match name {
                "tags" => Ok(()),
                _ if Given::KEYS.contains(&name) => given.set(name, &loose_value(value)),
                _ => Err(unknown_tag(name, &[&["tags"], Given::KEYS].concat())),
            };
            problems.extend(outcome.err().map(|problem| problem.at(&text.origin(start))));
        }
    }
    given
}

/// Returns the description in an effect's header, and the keywords in its `@tags`. The effect need not compile.
pub(crate) fn describe(source: &str) -> (String, Vec<String>) {
    let lines: Vec<_> =
        source.lines().filter_map(|line| line.trim_start().strip_prefix("//!")).map(split_tags).collect();
    let prose: Vec<&str> = lines.iter().map(|(prose, _)| *prose).filter(|prose| !prose.is_empty()).collect();
    let lists = lines.iter().flat_map(|(_, tags)| tags).filter(|(name, _)| *name == "tags");
    let tags = lists.flat_map(|(_, list)| list.split(',')).map(str::trim).filter(|tag| !tag.is_empty());
    (prose.join(" "), tags.map(str::to_owned).collect())
}
