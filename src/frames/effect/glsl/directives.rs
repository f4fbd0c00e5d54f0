//! Follows the lines that start with `#`, and gives the words that remain, with their macros expanded.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::lexer::{Word, lines_of};
use super::macros::Macros;
use super::types::{NumberKind, evaluate};
use crate::base::limits::GLSL_TOKENS;
use crate::base::problem::Problem;
use crate::files::text::Text;

/// As Shadertoy defines them on a desktop.
const DEFINES: &str = "GL_ES 1\n__VERSION__ 300\nGL_FRAGMENT_PRECISION_HIGH 1\nHW_PERFORMANCE 1";
/// The operators of an `#if`, loosest first.
const RANKS: [&str; 10] = ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"];

/// An `#if` that has not met its `#endif`.
struct Conditional<'a> {
    start: Word<'a>,
    is_on: bool,
    /// Whether none of its further branches can be on.
    is_settled: bool,
    has_else: bool,
}

struct Preprocessor<'a> {
    macros: Macros<'a>,
    conditionals: Vec<Conditional<'a>>,
    /// A macro's arguments may go on over lines, so words wait here until a macro is about to change.
    unexpanded: Vec<Word<'a>>,
    done: Vec<Word<'a>>,
    /// What `#line` has added to the numbers of lines.
    line_shift: i64,
}

pub(super) fn preprocess(text: &Text) -> Result<Vec<Word<'_>>, Problem> {
    let mut macros = Macros::new(text);
    for line in lines_of(DEFINES) {
        macros.define(&line[0], &[Word { offset: 0, ..line[1] }])?;
    }
    let mut reader = Preprocessor {
        macros,
        conditionals: Vec::new(),
        unexpanded: Vec::new(),
        done: Vec::new(),
        line_shift: 0,
    };
    for mut line in lines_of(&text.content) {
        line.iter_mut().for_each(|word| word.line += reader.line_shift);
        match &line[..] {
            [Word { text: "#", .. }] => {}
            [Word { text: "#", .. }, name, rest @ ..] => reader.follow(name, rest)?,
            _ if reader.is_on() => reader.unexpanded.extend(line),
            _ => {}
        }
    }
    match reader.conditionals.last() {
        Some(open) => Err(reader.unmatched(&open.start)),
        None => reader.expand().map(|()| reader.done),
    }
}

impl<'a> Preprocessor<'a> {
    fn is_on(&self) -> bool {
        self.conditionals.last().is_none_or(|innermost| innermost.is_on)
    }

    fn unmatched(&self, at: &Word) -> Problem {
        self.macros.error(at, "`#if`, `#else` and `#endif` do not match", "close each `#if` once")
    }

    fn unreadable(&self, at: &Word) -> Problem {
        self.macros.error(at, "the preprocessor cannot read this", "check the directive, and its brackets")
    }

    fn expand(&mut self) -> Result<(), Problem> {
        self.done.extend(self.macros.expand(&std::mem::take(&mut self.unexpanded), 0)?);
        self.done.get(GLSL_TOKENS).map_or(Ok(()), |word| Err(self.macros.too_long(word)))
    }

    fn follow(&mut self, directive: &Word<'a>, rest: &[Word<'a>]) -> Result<(), Problem> {
        match (directive.text, rest) {
            ("if" | "ifdef" | "ifndef", _) => {
                let is_on = self.is_on() && self.holds(directive, rest)?;
                let is_settled = is_on || !self.is_on();
                self.conditionals.push(Conditional { start: *directive, is_on, is_settled, has_else: false });
            }
            ("elif" | "else", _) => {
                let open = self.conditionals.pop().filter(|open| !open.has_else);
                let (open, has_else) =
                    (open.ok_or_else(|| self.unmatched(directive))?, directive.text == "else");
                let is_on = !open.is_settled && (has_else || self.holds(directive, rest)?);
                self.conditionals.push(Conditional {
                    is_on,
                    is_settled: open.is_settled || is_on,
                    has_else,
                    ..open
                });
            }
            ("endif", _) => _ = self.conditionals.pop().ok_or_else(|| self.unmatched(directive))?,
            _ if !self.is_on() => {}
            ("define", [name, rest @ ..]) if name.is_name() => {
                self.expand()?;
                self.macros.define(name, rest)?;
            }
            ("undef", [name, ..]) => self.expand().map(|()| self.macros.remove(name.text))?,
            ("line", [number, ..]) => {
                self.line_shift += self.value(directive, &[*number])? - (directive.line + 1)
            }
            ("version" | "extension" | "pragma", _) => {}
            ("define" | "undef" | "line", _) => return Err(self.unreadable(directive)),
            ("error", _) => {
                return Err(self.macros.error(
                    directive,
                    "the shader stops at this `#error`",
                    "read the condition above it",
                ));
            }
            _ => {
                let hint = "to include a file, write `//! @include common.glsl`";
                return Err(self.macros.error(directive, "unknown directive", hint));
            }
        }
        Ok(())
    }

    fn holds(&mut self, directive: &Word<'a>, condition: &[Word<'a>]) -> Result<bool, Problem> {
        match (directive.text, condition) {
            ("ifdef" | "ifndef", [name, ..]) => Ok(self.macros.has(name.text) == (directive.text == "ifdef")),
            _ => Ok(self.value(directive, condition)? != 0),
        }
    }

    fn value(&mut self, directive: &Word<'a>, mut expression: &[Word<'a>]) -> Result<i64, Problem> {
        let mut words = Vec::new();
        while let [first, after @ ..] = expression {
            let text;
            (text, expression) = match (first.text, after) {
                (
                    "defined",
                    [Word { text: "(", .. }, name, Word { text: ")", .. }, rest @ ..] | [name, rest @ ..],
                ) => (if self.macros.has(name.text) { "1" } else { "0" }, rest),
                other => other,
            };
            words.push(Word { text, ..*first });
        }
        let mut words = self.macros.expand(&words, 0)?.into_iter().peekable();
        let value = self.operation(directive, &mut words, 0, 0)?;
        words.next().map_or(Ok(value), |_| Err(self.unreadable(directive)))
    }

    /// Reads on for as long as the operators have at least the rank `least`.
    fn operation(
        &self,
        directive: &Word,
        words: &mut Peekable<IntoIter<Word>>,
        least: usize,
        depth: usize,
    ) -> Result<i64, Problem> {
        self.macros.check_depth(directive, depth)?;
        let first = words.next().ok_or_else(|| self.unreadable(directive))?;
        let mut inner = |least| self.operation(directive, words, least, depth + 1);
        let mut left = match first.text {
            "(" => Some(inner(0)?).filter(|_| words.next().is_some_and(|word| word.text == ")")),
            "+" => Some(inner(RANKS.len())?),
            "-" => Some(-inner(RANKS.len())?),
            "~" => Some(!inner(RANKS.len())?),
            "!" => Some((inner(RANKS.len())? == 0).into()),
            _ if first.is_number() => first.number().map(|(_, number)| number as i64),
            _ => first.is_name().then_some(0),
        }
        .ok_or_else(|| self.unreadable(directive))?;
        let rank_of =
            |word: &Word| RANKS.iter().position(|rank| rank.split(' ').any(|sign| sign == word.text));
        while let Some(sign) = words.next_if(|word| rank_of(word) >= Some(least)) {
            let right =
                self.operation(directive, words, rank_of(&sign).map_or(0, |rank| rank + 1), depth + 1)?;
            let [a, b] = match sign.text {
                "&&" | "||" => [left, right].map(|side| (side != 0).into()),
                "<<" | ">>" => [left, right & 31],
                _ => [left, right],
            };
            // A division by zero may be on the side of `&&` that does not count.
            left = evaluate(sign.text, NumberKind::Int, a as f64, b as f64)
                .map_or(0, |value| value as i32)
                .into();
        }
        Ok(left)
    }
}
