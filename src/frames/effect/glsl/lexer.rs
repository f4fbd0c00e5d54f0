//! Cuts GLSL into the words of its preprocessor. Nothing is an error yet, as a macro or an `#if` may drop any of them.

use super::types::NumberKind;

/// Longest first.
const SIGNS: [&str; 21] = [
    "<<=", ">>=", "+=", "-=", "*=", "/=", "%=", "&=", "^=", "|=", "++", "--", "&&", "||", "^^", "<=", ">=",
    "==", "!=", "<<", ">>",
];

/// A name, a number, a sign, or any other character.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    /// In bytes. A word of a macro's body is where the macro is defined.
    pub(super) offset: usize,
    /// What `__LINE__` is here.
    pub(super) line: i64,
    /// Whether it named a macro inside that macro's own expansion, and so is never expanded.
    pub(super) is_spent: bool,
}

impl Word<'_> {
    pub(super) fn is_name(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }

    pub(super) fn is_number(&self) -> bool {
        self.text == "__LINE__" || starts_with_number(self.text)
    }

    /// `None` unless it is a well-formed number of 32 bits.
    pub(super) fn number(&self) -> Option<(NumberKind, f64)> {
        if self.text == "__LINE__" {
            return Some((NumberKind::Int, self.line as f64));
        }
        let text = Some(self.text).filter(|text| starts_with_number(text))?.to_ascii_lowercase();
        if !text.starts_with("0x") && text.contains(['.', 'e', 'f']) {
            let float: f32 = text.strip_suffix('f').unwrap_or(&text).parse().ok()?;
            return Some((NumberKind::Float, float.min(f32::MAX).into()));
        }
        let (kind, digits) =
            text.strip_suffix('u').map_or((NumberKind::Int, &*text), |digits| (NumberKind::Uint, digits));
        let radix = if digits.starts_with('0') { 8 } else { 10 };
        let (digits, radix) = digits.strip_prefix("0x").map_or((digits, radix), |digits| (digits, 16));
        Some((kind, kind.wrap(u32::from_str_radix(digits, radix).ok()?.into())))
    }
}

fn starts_with_number(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
}

fn number_length(text: &str) -> usize {
    let (bytes, is_hexadecimal) = (text.as_bytes(), text.starts_with("0x") || text.starts_with("0X"));
    let is_part = |at: &usize| match bytes[*at] {
        b'+' | b'-' => !is_hexadecimal && bytes[at - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    (1..bytes.len()).take_while(is_part).count() + 1
}

/// The words of each line that has any. A backslash at a line's end, or a comment over several lines, joins them.
pub(super) fn lines_of(source: &str) -> Vec<Vec<Word<'_>>> {
    let (mut lines, mut words, mut offset, mut line) = (Vec::new(), Vec::new(), 0, 1);
    while let Some(first) = source[offset..].chars().next() {
        let rest = &source[offset..];
        let (length, is_word) = match rest.as_bytes() {
            [b'\\', b'\n', ..] => (2, false),
            [b'/', b'/', ..] => {
                let end = rest.match_indices('\n').find(|&(at, _)| !rest[..at].ends_with('\\'));
                (end.map_or(rest.len(), |(at, _)| at), false)
            }
            [b'/', b'*', ..] => rest[2..].find("*/").map_or((rest.len(), false), |at| (at + 4, false)),
            _ if first.is_whitespace() || first == '\u{feff}' => (first.len_utf8(), false),
            _ if starts_with_number(rest) => (number_length(rest), true),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                (rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count(), true)
            }
            _ => (
                SIGNS.iter().find(|&sign| rest.starts_with(sign)).map_or(first.len_utf8(), |sign| sign.len()),
                true,
            ),
        };
        words.extend(is_word.then(|| Word { text: &rest[..length], offset, line, is_spent: false }));
        (offset, line) = (offset + length, line + rest[..length].matches('\n').count() as i64);
        if (first == '\n' || offset == source.len()) && !words.is_empty() {
            lines.push(std::mem::take(&mut words));
        }
    }
    lines
}
