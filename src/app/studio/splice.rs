//! Changes one value in the text of a recipe, and leaves every other byte as it is.
//!
//! `jsonc_parser`'s own editable tree is not used, as it spreads a one-line object over several lines to add a key.

use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::{Value, json};

use super::items::{Item, items};
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::files::text::Text;
use crate::recipe::json;

#[derive(Clone, Copy)]
pub(super) enum Alteration<'a> {
    /// It creates any objects that are missing on the way.
    Set(&'a Value),
    Remove,
    /// Gives a member another key, which must be free.
    Rename(&'a str),
    /// Takes an item out, and puts it back at this index.
    Move(usize),
}

/// Each step of `path` is an object key or a list index. An item's comments go where it goes.
pub(super) fn splice(text: &str, path: &[Value], change: Alteration) -> Result<String, Problem> {
    let parsed = Text::new("recipe", text);
    let (root, mut edited) = (json::parse(&parsed)?, text.to_owned());
    let mut splices = plan(text, &root, path, change).ok_or_else(|| {
        let message = match change {
            Alteration::Set(_) | Alteration::Remove => format!("the recipe has no place for {}", json!(path)),
            Alteration::Rename(name) => format!("{} is missing, or the name `{name}` is taken", json!(path)),
            Alteration::Move(index) => format!("{} cannot be moved to {index}", json!(path)),
        };
        Problem::new(Code::BadEdit, message).with_hint("undo the edit")
    })?;
    splices.sort_by_key(|(range, _)| range.start);
    splices.into_iter().rev().for_each(|(range, new)| edited.replace_range(range, &new));
    Ok(edited)
}

/// Byte ranges of the original text, each with its replacement.
type Splices = Vec<(Range<usize>, String)>;

/// The replacements that make an edit within `container`. `None` if `path` does not fit the recipe's structure.
fn plan(text: &str, container: &ast::Value, path: &[Value], change: Alteration) -> Option<Splices> {
    let ((step, rest), items) = (path.split_first()?, items(text, container));
    let named = |name: &str| items.iter().position(|item| item.key.is_some_and(|key| key.as_str() == name));
    let found = match (container, step) {
        (ast::Value::Object(_), Value::String(key)) => named(key),
        (ast::Value::Array(_), Value::Number(index)) => {
            Some(index.as_u64()? as usize).filter(|&index| index < items.len())
        }
        _ => return None,
    };
    // Wraps a value in an object for each remaining step of the path.
    let nested = |value: &Value| {
        rest.iter().rev().try_fold(value.clone(), |inner, key| Some(json!({ key.as_str()?: inner })))
    };
    match (found.map(|position| (position, items[position].value)), change) {
        (Some((_, inner @ (ast::Value::Object(_) | ast::Value::Array(_)))), _) if !rest.is_empty() => {
            plan(text, inner, rest, change)
        }
        (Some((_, old)), Alteration::Set(value)) if json::plain(old) == *value => Some(Vec::new()),
        (Some((_, old)), Alteration::Set(value)) => {
            Some(vec![(old.start()..old.end(), one_line(&nested(value)?))])
        }
        (None, Alteration::Set(value)) => {
            let key = if step.is_string() { format!("{step}: ") } else { String::new() };
            Some(append(text, container, items.last(), key + &one_line(&nested(value)?)))
        }
        (Some((position, _)), Alteration::Remove) if rest.is_empty() => {
            Some(remove(text, &items[position], items[..position].last()))
        }
        (_, Alteration::Remove) => Some(Vec::new()),
        (Some((position, _)), Alteration::Rename(name)) if rest.is_empty() => {
            let key = items[position].key.filter(|_| named(name).is_none_or(|own| own == position))?;
            Some(vec![(key.start()..key.end(), json!(name).to_string())])
        }
        (Some((from, _)), Alteration::Move(to)) if rest.is_empty() && to < items.len() => {
            Some(reorder(text, &items, from, to))
        }
        _ => None,
    }
}

fn one_line(value: &Value) -> String {
    match value {
        Value::Object(members) if !members.is_empty() => {
            let members = members.iter().map(|(key, value)| format!("{}: {}", json!(key), one_line(value)));
            format!("{{ {} }}", Vec::from_iter(members).join(", "))
        }
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(one_line)).join(", ")),
        other => other.to_string(),
    }
}

/// The line break and the indentation just before `at`. `None` if `at` is not the first thing on its line.
fn line_start(text: &str, at: usize) -> Option<&str> {
    let before = text[..at].trim_end_matches([' ', '\t']).strip_suffix('\n')?;
    Some(&text[before.strip_suffix('\r').unwrap_or(before).len()..at])
}

fn ends_line(text: &str, at: usize) -> bool {
    text[at..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n'])
}

/// Adds `item` at the end of an object or a list, copying the `last` item's indentation and trailing comma.
fn append(text: &str, container: &ast::Value, last: Option<&Item>, item: String) -> Splices {
    let (open, close) = (container.start() + 1, container.end() - 1);
    let Some(last) = last else {
        let blank = if text[open..close].trim().is_empty() { open..close } else { open..open };
        return vec![(blank, format!(" {item} "))];
    };
    let Some(indent) = line_start(text, last.start) else {
        return vec![(last.body.end..last.body.end, format!(", {item}"))];
    };
    // Insert after any comment that follows the last item.
    let end = text[..close].trim_end().len();
    match last.has_comma {
        true => vec![(end..end, format!("{indent}{item},"))],
        false => vec![(last.body.end..last.body.end, ",".to_owned()), (end..end, format!("{indent}{item}"))],
    }
}

/// Deletes an item and one comma: its own, or else the previous item's. A line that is left empty goes too.
fn remove(text: &str, item: &Item, previous: Option<&Item>) -> Splices {
    let start = match line_start(text, item.body.start) {
        Some(indent) if ends_line(text, item.trailer.end) => item.body.start - indent.len(),
        Some(_) => item.body.start,
        None => text[..item.body.start].trim_end_matches(' ').len(),
    };
    let comma = previous.filter(|_| !item.has_comma).map(|before| before.body.end..before.trailer.start);
    comma
        .into_iter()
        .chain(std::iter::once(start..item.trailer.end))
        .map(|range| (range, String::new()))
        .collect()
}

/// The commas and the space between the items stay where they are.
fn reorder(text: &str, items: &[Item], from: usize, to: usize) -> Splices {
    let mut order = Vec::from_iter(items);
    let moved = order.remove(from);
    order.insert(to, moved);
    let fill = |(place, item): (&Item, &Item)| {
        let mut trailer = text[item.trailer.clone()].to_owned();
        // A comment must not swallow what follows it on its new line.
        if !trailer.is_empty() && !ends_line(text, place.trailer.end) {
            trailer += if text.contains("\r\n") { "\r\n" } else { "\n" };
        }
        [(place.body.clone(), text[item.body.clone()].to_owned()), (place.trailer.clone(), trailer)]
    };
    items.iter().zip(order).flat_map(fill).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_value_changes() {
        for (before, path, value, after) in [
            (
                r#"{ "a": 1.50, /* why */ "b": 2 }"#,
                json!(["b"]),
                json!([1, 2]),
                r#"{ "a": 1.50, /* why */ "b": [1, 2] }"#,
            ),
            (r#"{ "a": 1.50 }"#, json!(["a"]), json!(1.5), r#"{ "a": 1.50 }"#),
            (
                r#"{ "a": [{ "e": 1 }] }"#,
                json!(["a", 0, "p", "r"]),
                json!(2),
                r#"{ "a": [{ "e": 1, "p": { "r": 2 } }] }"#,
            ),
            (r#"{ "a": {} }"#, json!(["a", "<\""]), json!(2), r#"{ "a": { "<\"": 2 } }"#),
            (r#"{ "a": true }"#, json!(["a", "b"]), json!(2), r#"{ "a": { "b": 2 } }"#),
            (
                "{\r\n\t\"a\": 1 // one\r\n}",
                json!(["b"]),
                json!(2),
                "{\r\n\t\"a\": 1, // one\r\n\t\"b\": 2\r\n}",
            ),
            ("{\n  \"a\": 1\n}", json!(["b"]), json!(2), "{\n  \"a\": 1,\n  \"b\": 2\n}"),
            ("{\n  \"a\": 1,\n}", json!(["b"]), json!(2), "{\n  \"a\": 1,\n  \"b\": 2,\n}"),
        ] {
            let path = path.as_array().unwrap();
            assert_eq!(splice(before, path, Alteration::Set(&value)).unwrap(), after);
            if !before.contains(&path[0].to_string()) {
                assert_eq!(
                    splice(after, path, Alteration::Remove).unwrap(),
                    before,
                    "removing undoes adding"
                );
            }
        }
    }
}
