//! Reads one JSON value as a number, a name or a path, with a message that says what was expected.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde_json::Value;

use super::code::Code;
use super::problem::{Problem, choices};
use super::table::Named;

/// Such keys are for notes and for editors.
pub(crate) fn is_ignored(key: &str) -> bool {
    key.starts_with(['_', '$'])
}

/// A value as a message shows it.
pub(crate) fn quoted(value: &Value) -> String {
    let text = value.to_string();
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text,
    }
}

pub(crate) fn expected(what: &str, found: &Value) -> Problem {
    Problem::new(Code::BadType, format!("expected {what}, found {}", quoted(found)))
        .with_hint(format!("write {what}"))
}

pub(crate) fn number(value: &Value, range: RangeInclusive<f64>) -> Result<f64, Problem> {
    let (low, high) = (*range.start(), *range.end());
    let number = value.as_f64().ok_or_else(|| expected("a number", value))?;
    if range.contains(&number) {
        return Ok(number);
    }
    let problem = Problem::new(Code::OutOfRange, format!("{value} is outside the limits {low}..{high}"));
    Err(problem.with_hint(format!("use a value from {low} to {high}")))
}

pub(crate) fn whole(value: &Value, range: RangeInclusive<u32>) -> Result<u32, Problem> {
    if value.as_f64().is_none_or(|number| number.fract() != 0.0) {
        return Err(expected("a whole number", value));
    }
    Ok(number(value, f64::from(*range.start())..=f64::from(*range.end()))? as u32)
}

pub(crate) fn string(value: &Value) -> Result<&str, Problem> {
    value.as_str().ok_or_else(|| expected("a string", value))
}

pub(crate) fn choice<T: Named>(value: &Value) -> Result<T, Problem> {
    let typed = value.as_str().unwrap_or_default();
    T::named(typed).ok_or_else(|| {
        Problem::new(Code::BadValue, format!("{} is not a choice here", quoted(value)))
            .with_hint(choices(typed, &Vec::from_iter(T::all().map(T::name))))
    })
}

pub(crate) fn boolean(value: &Value) -> Result<bool, Problem> {
    value.as_bool().ok_or_else(|| expected("true or false", value))
}

pub(crate) fn pair<T>(value: &Value, part: impl Fn(&Value) -> Result<T, Problem>) -> Result<[T; 2], Problem> {
    match value.as_array().map(Vec::as_slice) {
        Some([first, second]) => Ok([part(first)?, part(second)?]),
        _ => Err(expected("a list of two numbers", value)),
    }
}

/// Reads a value written without JSON's punctuation: `0.4`, `1 0.5`, `[1, 0.5]`, `#ff8030`. Nothing is `true`.
pub(crate) fn loose_value(text: &str) -> Value {
    let word = |word: &str| match (word.parse::<i64>(), word.parse::<f64>(), word.parse::<bool>()) {
        (Ok(whole), ..) => Value::from(whole),
        (_, Ok(number), _) if number.is_finite() => Value::from(number),
        (.., Ok(truth)) => Value::from(truth),
        _ => Value::from(word.trim_matches('"')),
    };
    let words =
        text.split(|c: char| c.is_whitespace() || ",[]()".contains(c)).filter(|word| !word.is_empty());
    let mut values: Vec<Value> = words.map(word).collect();
    if values.len() > 1 { Value::Array(values) } else { values.pop().unwrap_or(Value::Bool(true)) }
}

/// Either slash separates folders, so that a recipe means the same on every system.
pub(crate) fn relative_path(value: &Value) -> Result<PathBuf, Problem> {
    match string(value)? {
        "" => Err(Problem::new(Code::BadValue, "the path is empty")
            .with_hint("write a path relative to the recipe")),
        path => Ok(path.replace('\\', "/").into()),
    }
}

/// The bytes of `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`.
pub(crate) fn hex_bytes(text: &str) -> Option<Vec<u8>> {
    let digits = text.strip_prefix('#')?.chars().map(|digit| Some(digit.to_digit(16)? as u8));
    let digits: Vec<u8> = digits.collect::<Option<_>>()?;
    match digits.len() {
        3 | 4 => Some(digits.iter().map(|digit| digit * 17).collect()),
        6 | 8 => Some(digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect()),
        _ => None,
    }
}

/// One value, or a list of them, as a list.
pub(crate) fn one_or_more<T>(
    value: &Value,
    item: impl Fn(&Value) -> Result<T, Problem>,
) -> Result<Vec<T>, Problem> {
    match value.as_array() {
        Some(items) if items.is_empty() => Err(expected("a list with something in it", value)),
        Some(items) => items.iter().map(item).collect(),
        None => Ok(vec![item(value)?]),
    }
}
