//! GLSL after its preprocessor, as a stream of tokens.

use super::directives::preprocess;
use super::lexer::Word;
use super::types::NumberKind;
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::files::text::Text;

/// What a sign may start with.
const SIGN_STARTS: &str = "{}()[]<>;,:.=!-~+*/%|^&?";

pub(super) struct Tokens<'a> {
    text: &'a Text,
    /// The last is empty, and is never passed.
    all: Vec<Word<'a>>,
    next: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a Text) -> Result<Self, Problem> {
        let mut all = preprocess(text)?;
        for word in &all {
            let (message, hint) = match word.is_number() {
                true if word.number().is_none() => {
                    ("this is not a 32-bit number", "check its digits and its suffix")
                }
                false if !word.is_name() && !word.text.starts_with(|first| SIGN_STARTS.contains(first)) => {
                    ("GLSL has no such character", "retype it, or put it in a comment")
                }
                _ => continue,
            };
            return Err(Problem::new(Code::BadShader, message).at(&text.origin(word.offset)).with_hint(hint));
        }
        all.push(Word { text: "", offset: text.content.trim_end().len(), line: 0, is_spent: false });
        Ok(Tokens { text, all, next: 0 })
    }

    /// Empty at the end.
    pub(super) fn peek(&self) -> &str {
        self.all[self.next].text
    }

    pub(super) fn peek_second(&self) -> &str {
        self.all.get(self.next + 1).map_or("", |token| token.text)
    }

    pub(super) fn take(&mut self) -> String {
        let text = self.peek().to_owned();
        self.next += usize::from(!text.is_empty());
        text
    }

    /// Takes the next token if it is this one.
    pub(super) fn skip(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.next += usize::from(is_next);
        is_next
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<(), Problem> {
        if self.skip(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub(super) fn number(&mut self) -> Option<(NumberKind, f64)> {
        self.all[self.next].number().inspect(|_| self.next += 1)
    }

    pub(super) fn is_at_name(&self) -> bool {
        self.all[self.next].is_name() && !self.all[self.next].is_number()
    }

    pub(super) fn name(&mut self) -> Result<String, Problem> {
        if self.is_at_name() { Ok(self.take()) } else { Err(self.unexpected("a name")) }
    }

    /// Of the token that was last taken.
    pub(super) fn offset(&self) -> usize {
        self.all[self.next.saturating_sub(1)].offset
    }

    pub(super) fn unexpected(&self, wanted: &str) -> Problem {
        let found = match self.peek() {
            "" => "the end of the file".to_owned(),
            text => format!("`{text}`"),
        };
        self.error(format!("expected {wanted}, found {found}"))
    }

    /// At the token that was last taken.
    pub(super) fn error(&self, message: impl Into<String>) -> Problem {
        self.error_at(self.offset(), message)
    }

    pub(super) fn error_at(&self, offset: usize, message: impl Into<String>) -> Problem {
        let hint = format!("in `{}`", self.text.excerpt(offset));
        Problem::new(Code::BadShader, message).at(&self.text.origin(offset)).with_hint(hint)
    }
}
