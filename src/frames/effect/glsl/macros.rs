//! Expands macros as C does, but with a limit on the work: a few lines can stand for billions of words.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::Word;
use crate::base::code::Code;
use crate::base::limits::{GLSL_NESTING, GLSL_TOKENS};
use crate::base::problem::Problem;
use crate::files::text::Text;

/// A word is copied once for each macro that it passes through.
const MAX_COPIES: usize = 16 * GLSL_TOKENS;

struct Macro<'a> {
    /// The place of each, by its name. `None` if it is used without brackets.
    parameters: Option<FxHashMap<&'a str, usize>>,
    body: Vec<Word<'a>>,
}

enum Unread<'a> {
    Word(Word<'a>),
    /// The end of this macro's expansion.
    End(&'a str),
}

pub(super) struct Macros<'a> {
    text: &'a Text,
    defined: FxHashMap<&'a str, Rc<Macro<'a>>>,
    /// Those whose expansion is being read.
    open: FxHashSet<&'a str>,
    copies: usize,
}

impl<'a> Macros<'a> {
    pub(super) fn new(text: &'a Text) -> Self {
        Macros { text, defined: FxHashMap::default(), open: FxHashSet::default(), copies: 0 }
    }

    pub(super) fn error(&self, at: &Word, message: &str, hint: &str) -> Problem {
        Problem::new(Code::BadShader, message).at(&self.text.origin(at.offset)).with_hint(hint)
    }

    pub(super) fn over_limit(&self, at: &Word, what: String) -> Problem {
        let problem = Problem::new(Code::Limit, what).with_hint("use functions in place of macros");
        problem.at(&self.text.origin(at.offset))
    }

    pub(super) fn too_long(&self, at: &Word) -> Problem {
        self.over_limit(
            at,
            format!("with its macros expanded, this is over the limit of {GLSL_TOKENS} tokens"),
        )
    }

    pub(super) fn check_depth(&self, at: &Word, depth: usize) -> Result<(), Problem> {
        let refusal = || self.over_limit(at, format!("this is nested over the limit of {GLSL_NESTING} deep"));
        if depth < GLSL_NESTING { Ok(()) } else { Err(refusal()) }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.defined.remove(name);
    }

    /// `rest` is what follows the name in a `#define`.
    pub(super) fn define(&mut self, name: &Word<'a>, rest: &[Word<'a>]) -> Result<(), Problem> {
        let (parameters, body) = match rest {
            [open, rest @ ..] if open.text == "(" && open.offset == name.offset + name.text.len() => {
                let unclosed = || self.error(open, "the macro's parameters are not closed", "add `)`");
                let end = rest.iter().position(|word| word.text == ")").ok_or_else(unclosed)?;
                let names = rest[..end].iter().map(|word| word.text).filter(|&text| text != ",");
                (Some(names.zip(0..).collect()), &rest[end + 1..])
            }
            _ => (None, rest),
        };
        let is_same = |old: &Macro| {
            old.parameters == parameters
                && old.body.iter().map(|word| word.text).eq(body.iter().map(|word| word.text))
        };
        if self.defined.get(name.text).is_some_and(|old| !is_same(old)) {
            return Err(self.error(name, "this macro is already defined", "`#undef` it first"));
        }
        self.defined.insert(name.text, Rc::new(Macro { parameters, body: body.to_vec() }));
        Ok(())
    }

    fn count_copies(&mut self, at: &Word, words: usize) -> Result<(), Problem> {
        self.copies += words + 1;
        if self.copies > MAX_COPIES { Err(self.too_long(at)) } else { Ok(()) }
    }

    /// `unread` is in reverse.
    fn next(&mut self, unread: &mut Vec<Unread<'a>>) -> Option<Word<'a>> {
        loop {
            match unread.pop()? {
                Unread::Word(word) => return Some(word),
                Unread::End(name) => self.open.remove(name),
            };
        }
    }

    /// `depth` is how many macros' arguments the words are in.
    pub(super) fn expand(&mut self, words: &[Word<'a>], depth: usize) -> Result<Vec<Word<'a>>, Problem> {
        let (mut unread, mut done) =
            (Vec::from_iter(words.iter().rev().copied().map(Unread::Word)), Vec::new());
        while let Some(mut word) = self.next(&mut unread) {
            word.is_spent |= self.open.contains(word.text);
            let called = self.defined.get(word.text).filter(|_| !word.is_spent).cloned();
            let Some(called) =
                called.filter(|called| called.parameters.is_none() || self.opens_list(&mut unread))
            else {
                done.push(word);
                if done.len() > GLSL_TOKENS {
                    return Err(self.too_long(&word));
                }
                continue;
            };
            let arguments = match &called.parameters {
                Some(parameters) => self.arguments(&word, parameters.len(), &mut unread, depth)?,
                None => Vec::new(),
            };
            self.open.insert(word.text);
            unread.push(Unread::End(word.text));
            for own in called.body.iter().rev() {
                let place = called.parameters.as_ref().and_then(|parameters| parameters.get(own.text));
                let own = [Word { line: word.line, ..*own }];
                let words = place.and_then(|&place| arguments.get(place)).map_or(&own[..], Vec::as_slice);
                self.count_copies(&word, words.len())?;
                unread.extend(words.iter().rev().copied().map(Unread::Word));
            }
        }
        Ok(done)
    }

    /// Takes the next word if it is an opening bracket.
    fn opens_list(&mut self, unread: &mut Vec<Unread<'a>>) -> bool {
        let other = self.next(unread).map(|word| Some(word).filter(|word| word.text != "("));
        unread.extend(other.flatten().map(Unread::Word));
        matches!(other, Some(None))
    }

    /// Takes them with their closing bracket, and expands each.
    fn arguments(
        &mut self,
        name: &Word<'a>,
        wanted: usize,
        unread: &mut Vec<Unread<'a>>,
        depth: usize,
    ) -> Result<Vec<Vec<Word<'a>>>, Problem> {
        self.check_depth(name, depth)?;
        let (mut arguments, mut current, mut brackets) = (Vec::new(), Vec::new(), 0);
        loop {
            let word = self.next(unread);
            let word =
                word.ok_or_else(|| self.error(name, "the macro's arguments are not closed", "add `)`"))?;
            self.count_copies(name, 0)?;
            match (word.text, brackets) {
                (")", 0) => break,
                (",", 0) => arguments.push(std::mem::take(&mut current)),
                (text, _) => {
                    brackets += i32::from(text == "(") - i32::from(text == ")");
                    current.push(word);
                }
            }
        }
        arguments.extend((wanted > 0 || !current.is_empty()).then_some(current));
        if arguments.len() != wanted {
            let message = "the macro takes another number of arguments";
            return Err(self.error(name, message, "compare this with its `#define`"));
        }
        arguments.iter().map(|argument| self.expand(argument, depth + 1)).collect()
    }
}
