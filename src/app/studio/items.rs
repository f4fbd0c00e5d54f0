//! Finds where the items of an object or a list are in a recipe's text, with the comments that are about each.
//!
//! ```text
//! {  // about the object
//!   // a heading, as a blank line follows it
//!
//!   // about a        --+
//!   "a": 1 /* a */,   --+ the body   // about a: the trailer
//! }
//! ```

use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions, ast};

pub(super) struct Item<'a> {
    pub(super) value: &'a ast::Value<'a>,
    /// Absent in a list.
    pub(super) key: Option<&'a ast::ObjectPropName<'a>>,
    /// Where its key starts, or else its value.
    pub(super) start: usize,
    /// With the comments above it, and any before its comma.
    pub(super) body: Range<usize>,
    pub(super) has_comma: bool,
    /// The comments that end its line. It starts just after the comma, if there is one.
    pub(super) trailer: Range<usize>,
}

/// The comments from `start` up to the next token of another kind, and where that starts.
fn comments_from(text: &str, start: usize) -> (Vec<Range<usize>>, usize) {
    let (mut scanner, mut comments) = (Scanner::new(&text[start..], &ScannerOptions::default()), Vec::new());
    while let Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) = scanner.scan() {
        let comment = &text[start..][scanner.token_start()..scanner.token_end()];
        let first = start + scanner.token_start();
        comments.push(first..first + comment.trim_end_matches('\r').len());
    }
    (comments, start + scanner.token_start())
}

/// Where the comments end that finish the line of `start`. `None` if something else follows them on that line.
fn end_of_line(text: &str, start: usize) -> Option<usize> {
    let (comments, next) = comments_from(text, start);
    let mut end = start;
    for following in comments.into_iter().chain(std::iter::once(next..next)) {
        if text[end..following.start].contains('\n') {
            return Some(end);
        }
        end = following.end;
    }
    None
}

/// Empty for a value that is neither an object nor a list.
pub(super) fn items<'a>(text: &str, container: &'a ast::Value<'a>) -> Vec<Item<'a>> {
    let members = container.as_object().into_iter().flat_map(|object| &object.properties);
    let elements = container.as_array().into_iter().flat_map(|list| &list.elements);
    let all =
        members.map(|member| (Some(&member.name), &member.value)).chain(elements.map(|item| (None, item)));
    let open = container.start() + 1;
    // Where the text starts that neither the bracket nor the item before has claimed.
    let mut free = None;
    let item = |(key, value): (Option<&'a ast::ObjectPropName<'a>>, &'a ast::Value<'a>)| {
        let start = key.map_or(value.start(), Ranged::start);
        let (above, _) = comments_from(text, free.unwrap_or_else(|| end_of_line(text, open).unwrap_or(open)));
        let mut first = start;
        for comment in above.iter().rev() {
            if text[comment.end..first].matches('\n').count() > 1 {
                break;
            }
            first = comment.start;
        }
        let (after, next) = comments_from(text, value.end());
        let has_comma = text[next..].starts_with(',');
        let end = match end_of_line(text, value.end()) {
            _ if has_comma => next,
            Some(_) => value.end(),
            None => after.last().map_or(value.end(), |comment| comment.end),
        };
        let rest = end + usize::from(has_comma);
        let trailer = rest..end_of_line(text, rest).unwrap_or(rest);
        free = Some(trailer.end);
        Item { value, key, start, body: first..end, has_comma, trailer }
    };
    all.map(item).collect()
}
