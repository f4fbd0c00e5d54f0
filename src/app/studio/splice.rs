//! Changes one value in the text of a recipe, and leaves every other byte as it is.
//!
//! `jsonc_parser`'s own editable tree is not used, as it spreads a one-line object over several lines to add a key.

use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions, ast};
use serde_json::{Value, json};

use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::files::text::Text;
use crate::recipe::json;

/// Sets the value at `path`, creating missing objects on the way, or removes it if `value` is `None`. Each step of
/// `path` is an object key or a list index.
pub(super) fn splice(text: &str, path: &[Value], value: Option<&Value>) -> Result<String, Problem> {
    let parsed = Text::new("recipe", text);
    let (root, mut edited) = (json::parse(&parsed)?, text.to_owned());
    let mut splices = plan(text, &root, path, value).ok_or_else(|| {
        Problem::new(Code::BadEdit, format!("the recipe has no place for {}", json!(path)))
            .with_hint("undo the edit")
    })?;
    splices.sort_by_key(|(range, _)| range.start);
    splices.into_iter().rev().for_each(|(range, new)| edited.replace_range(range, &new));
    Ok(edited)
}

/// Byte ranges of the original text, each with its replacement.
type Splices = Vec<(Range<usize>, String)>;

/// The replacements that make an edit within `container`. `None` if `path` does not fit the recipe's structure.
fn plan(text: &str, container: &ast::Value, path: &[Value], value: Option<&Value>) -> Option<Splices> {
    let (step, rest) = path.split_first()?;
    // The container's items, each with its range in the text, and the index of the item that `step` names.
    let (items, found): (Vec<(Range<usize>, &ast::Value)>, _) = match (container, step) {
        (ast::Value::Object(object), Value::String(key)) => (
            object.properties.iter().map(|member| (member.start()..member.end(), &member.value)).collect(),
            object.properties.iter().position(|member| member.name.as_str() == key),
        ),
        (ast::Value::Array(list), Value::Number(position)) => (
            list.elements.iter().map(|item| (item.start()..item.end(), item)).collect(),
            Some(position.as_u64()? as usize).filter(|&position| position < list.elements.len()),
        ),
        _ => return None,
    };
    // Wraps a value in an object for each remaining step of the path.
    let nested = |value: &Value| {
        rest.iter().rev().try_fold(value.clone(), |inner, key| Some(json!({ key.as_str()?: inner })))
    };
    match (found.map(|position| (position, items[position].1)), value) {
        (Some((_, inner @ (ast::Value::Object(_) | ast::Value::Array(_)))), _) if !rest.is_empty() => {
            plan(text, inner, rest, value)
        }
        (Some((_, old)), Some(value)) if json::plain(old) == *value => Some(Vec::new()),
        (Some((_, old)), Some(value)) => Some(vec![(old.start()..old.end(), one_line(&nested(value)?))]),
        (Some((position, _)), None) if rest.is_empty() => Some(remove(
            text,
            items[position].0.clone(),
            position.checked_sub(1).map(|before| items[before].0.end),
        )),
        (_, None) => Some(Vec::new()),
        (None, Some(value)) => {
            let key = if step.is_string() { format!("{step}: ") } else { String::new() };
            Some(append(
                text,
                container,
                items.last().map(|(range, _)| range.clone()),
                key + &one_line(&nested(value)?),
            ))
        }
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

/// The offset of the comma after an item that ends at `end`, skipping comments.
fn comma_after(text: &str, end: usize) -> Option<usize> {
    let mut scanner = Scanner::new(&text[end..], &ScannerOptions::default());
    loop {
        match scanner.scan().ok()?? {
            Token::CommentLine(_) | Token::CommentBlock(_) => {}
            token => return (token == Token::Comma).then(|| end + scanner.token_start()),
        }
    }
}

/// The line break and the indentation just before `at`. `None` if `at` is not the first thing on its line.
fn line_start(text: &str, at: usize) -> Option<&str> {
    let before = text[..at].trim_end_matches([' ', '\t']).strip_suffix('\n')?;
    Some(&text[before.strip_suffix('\r').unwrap_or(before).len()..at])
}

/// Adds `item` at the end of an object or a list, copying the `last` item's indentation and trailing comma.
fn append(text: &str, container: &ast::Value, last: Option<Range<usize>>, item: String) -> Splices {
    let (open, close) = (container.start() + 1, container.end() - 1);
    let Some(last) = last else {
        let blank = if text[open..close].trim().is_empty() { open..close } else { open..open };
        return vec![(blank, format!(" {item} "))];
    };
    let Some(indent) = line_start(text, last.start) else {
        return vec![(last.end..last.end, format!(", {item}"))];
    };
    // Insert after any comment that follows the last item.
    let end = text[..close].trim_end().len();
    match comma_after(text, last.end) {
        Some(_) => vec![(end..end, format!("{indent}{item},"))],
        None => vec![(last.end..last.end, ",".to_owned()), (end..end, format!("{indent}{item}"))],
    }
}

/// Deletes an item and one comma: its own, or else the previous item's. A line that is left empty goes too.
fn remove(text: &str, item: Range<usize>, previous_end: Option<usize>) -> Splices {
    let own_comma = comma_after(text, item.end);
    let comma = own_comma.or_else(|| comma_after(text, previous_end?));
    let rest = &text[own_comma.map_or(item.end, |comma| comma + 1)..];
    let start = match line_start(text, item.start) {
        Some(indent) if rest.trim_start_matches([' ', '\t']).starts_with(['\r', '\n']) => {
            item.start - indent.len()
        }
        Some(_) => item.start,
        None => text[..item.start].trim_end_matches(' ').len(),
    };
    comma
        .map(|comma| comma..comma + 1)
        .into_iter()
        .chain(std::iter::once(start..item.end))
        .map(|range| (range, String::new()))
        .collect()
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
            assert_eq!(splice(before, path, Some(&value)).unwrap(), after);
            if !before.contains(&path[0].to_string()) {
                assert_eq!(splice(after, path, None).unwrap(), before, "removing undoes adding");
            }
        }
        assert_eq!(splice(r#"{ "a": 1, "b": 2 }"#, &[json!("a")], None).unwrap(), r#"{ "b": 2 }"#);
        assert_eq!(
            splice("{\n \"a\": 1, // kept\n \"b\": 2\n}", &[json!("a")], None).unwrap(),
            "{\n  // kept\n \"b\": 2\n}"
        );
    }
}
