//! A rough tokeniser for an effect's WGSL, for the work that must be done before naga parses it: refusing private names
//! and overlong code, and renaming declarations that shadow built-ins.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::base::code::Code;
use crate::base::limits::{CONSTANT_TOKENS, FUNCTION_TOKENS};
use crate::base::problem::Problem;
use crate::compute::library::{self, PRIVATE_PREFIX};
use crate::files::text::Text;

struct Token<'a> {
    /// The byte offset in the source.
    start: usize,
    /// A word, or one other character.
    text: &'a str,
    /// The number of braces open before this token.
    depth: u32,
}

/// An effect's source as tokens, without comments.
pub(super) struct Outline<'a> {
    source: &'a Text,
    tokens: Vec<Token<'a>>,
    /// The functions that `@passes` names, which may be words that WGSL reserves, such as `move`.
    pub(super) passes: Vec<String>,
    /// Whether the program wrote it, so that it may use the library's private names.
    pub(super) is_ours: bool,
}

/// Each of these ends a `//` comment in WGSL.
const LINE_BREAKS: &str = "\n\x0b\x0c\r\u{85}\u{2028}\u{2029}";
const DECLARING: [&str; 5] = ["fn", "const", "struct", "alias", "var"];

fn name_of<'a>(declaration: &[Token<'a>]) -> Option<&'a str> {
    declaration.iter().skip(1).map(|token| token.text).find(|text| !["<", "private", ">"].contains(text))
}

impl<'a> Outline<'a> {
    pub(super) fn new(source: &'a Text) -> Self {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let (mut tokens, mut start, mut depth, mut comments) = (Vec::new(), 0, 0u32, 0);
        while let Some(first) = source.content[start..].chars().next() {
            let rest = &source.content[start..];
            let until = |end: &dyn Fn(char) -> bool| rest.find(end).unwrap_or(rest.len());
            start += match rest.as_bytes() {
                [b'/', b'*', ..] => {
                    comments += 1;
                    2
                }
                [b'*', b'/', ..] if comments > 0 => {
                    comments -= 1;
                    2
                }
                _ if comments > 0 || first.is_whitespace() => first.len_utf8(),
                [b'/', b'/', ..] => until(&|c| LINE_BREAKS.contains(c)),
                _ => {
                    let text =
                        &rest[..if is_word(first) { until(&|c| !is_word(c)) } else { first.len_utf8() }];
                    tokens.push(Token { start, text, depth });
                    depth = (depth + u32::from(text == "{")).saturating_sub(u32::from(text == "}"));
                    text.len()
                }
            };
        }
        Outline { source, tokens, passes: Vec::new(), is_ours: source.is_translated() }
    }

    /// The tokens, split before the keyword of each top-level declaration.
    fn declarations(&self) -> impl Iterator<Item = &[Token<'a>]> {
        self.tokens.chunk_by(|_, next| next.depth > 0 || !DECLARING.contains(&next.text))
    }

    /// Refuses the library's private names, and code over the token limits.
    pub(super) fn check(&self) -> Result<(), Problem> {
        let at = |token: &Token| self.source.origin(token.start);
        let private = self.tokens.iter().find(|token| token.text.starts_with(PRIVATE_PREFIX));
        if let Some(token) = private.filter(|_| !self.is_ours) {
            let problem =
                Problem::new(Code::ReservedName, format!("`{}` is private to the library", token.text));
            return Err(problem.at(&at(token)).with_hint("use a name with one underscore after `fx`"));
        }
        // naga's time is quadratic in the length of a function, and in the total length of the constants.
        let mut constant_tokens = 0;
        for declaration in self.declarations() {
            let (what, tokens, limit) = if declaration[0].text == "fn" {
                ("this function is", declaration.len(), FUNCTION_TOKENS)
            } else {
                constant_tokens += declaration.len();
                ("the constants are", constant_tokens, CONSTANT_TOKENS)
            };
            if tokens > limit {
                let problem = Problem::new(Code::Limit, format!("{what} over the limit of {limit} tokens"));
                return Err(problem
                    .at(&at(&declaration[0]))
                    .with_hint("use loops, smaller functions, or an input image"));
            }
        }
        Ok(())
    }

    /// The name that a declaration has in [`Self::without_shadowing`].
    pub(super) fn linked_name(&self, own: &str) -> String {
        self.new_names().remove(own).unwrap_or_else(|| own.to_owned())
    }

    /// The tokens of each declaration that `roots` use, directly or not, by its name. `Params` is not followed.
    pub(super) fn reachable(&self, roots: &[&str]) -> BTreeMap<&'a str, Vec<&'a str>> {
        let mut unreached =
            FxHashMap::from_iter(self.declarations().filter_map(|tokens| Some((name_of(tokens)?, tokens))));
        let (mut reached, mut unread) = (BTreeMap::new(), roots.to_vec());
        while let Some(name) = unread.pop() {
            let Some((name, tokens)) = unreached.remove_entry(name) else { continue };
            for around in tokens.windows(3).filter(|around| around[0].text != ".") {
                // Its fields are followed one by one, unless it is built by position.
                unread
                    .extend((around[1].text != "Params" || around[2].text == "(").then_some(around[1].text));
            }
            reached.insert(name, tokens.iter().map(|token| token.text).collect());
        }
        reached
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        self.declarations().any(|tokens| name_of(tokens) == Some(name))
    }

    /// Puts the artist's own names back into messages about the source that [`Self::without_shadowing`] gave.
    pub(super) fn restore_names(&self, problems: &mut [Problem]) {
        for (own, new) in self.new_names() {
            problems.iter_mut().for_each(|problem| problem.replace(&new, own));
        }
    }

    /// A replacement for each declared name that would hide a built-in.
    fn new_names(&self) -> FxHashMap<&'a str, String> {
        let is_reserved_pass = |name: &str| {
            name.len() > 2
                && self.passes.iter().any(|pass| pass == name)
                && naga::keywords::wgsl::RESERVED.contains(&name)
        };
        let unused = (0..256).filter(|number| !self.source.content.contains(&format!("Q{number:x}")));
        let hiding = self
            .declarations()
            .filter_map(name_of)
            .filter(|name| library::calls_built_in(name) || is_reserved_pass(name));
        hiding
            .zip(unused)
            .map(|(name, number)| (name, format!("Q{number:_<width$x}", width = name.len() - 1)))
            .collect()
    }

    /// The source, with each declaration renamed that shadows a built-in which the library calls.
    ///
    /// WGSL lets a shader declare its own `saturate` or `step`, and the library would then call that instead. A new
    /// name is as long as the old one, so that the positions in error messages stay right.
    pub(super) fn without_shadowing(&self) -> String {
        let new_names = self.new_names();
        let mut source = self.source.content.clone();
        for declaration in self.declarations() {
            for around in declaration.windows(3) {
                let is_member =
                    around[0].text == "." || (declaration[0].text == "struct" && around[2].text == ":");
                if new_names.contains_key(around[1].text) && !is_member {
                    source.replace_range(
                        around[1].start..around[1].start + around[1].text.len(),
                        &new_names[around[1].text],
                    );
                }
            }
        }
        source
    }
}
