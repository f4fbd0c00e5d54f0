//! GLSL after its preprocessor, as a stream of tokens.

use pp_rs::pp::Preprocessor;
use pp_rs::token::{Location, PreprocessorError, Punct, TokenValue};

use super::types::NumberKind;
use crate::base::code::Code;
use crate::base::limits::GLSL_TOKENS;
use crate::base::problem::Problem;
use crate::files::text::Text;

/// As Shadertoy defines them on a desktop.
const DEFINES: [(&str, &str); 4] =
    [("GL_ES", "1"), ("__VERSION__", "300"), ("GL_FRAGMENT_PRECISION_HIGH", "1"), ("HW_PERFORMANCE", "1")];

struct Lexeme {
    text: String,
    number: Option<(NumberKind, f64)>,
    /// In bytes. A token of a macro's body is where the macro is defined.
    offset: usize,
}

pub(super) struct Tokens<'a> {
    text: &'a Text,
    /// The last is empty, and is never passed.
    all: Vec<Lexeme>,
    next: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a Text) -> Result<Self, Problem> {
        let mut all = Vec::new();
        for token in preprocessor(&text.content) {
            let token =
                token.map_err(|(error, at)| explain(&error).at(&text.origin(locate(text, &error, at))))?;
            let offset = token.location.start as usize;
            let (word, number) = match token.value {
                TokenValue::Ident(word) => (word, None),
                TokenValue::Punct(sign) => (spelling(sign).to_owned(), None),
                TokenValue::Float(float) => {
                    (float.value.to_string(), Some((NumberKind::Float, float.value.min(f32::MAX).into())))
                }
                TokenValue::Integer(integer) => {
                    let kind = if integer.signed { NumberKind::Int } else { NumberKind::Uint };
                    (integer.value.to_string(), Some((kind, kind.wrap(integer.value as i64))))
                }
                TokenValue::Version(_) | TokenValue::Extension(_) | TokenValue::Pragma(_) => continue,
            };
            all.push(Lexeme { text: word, number, offset });
            if all.len() > GLSL_TOKENS {
                let message =
                    format!("with its macros expanded, this is over the limit of {GLSL_TOKENS} tokens");
                let problem =
                    Problem::new(Code::Limit, message).with_hint("use functions in place of macros");
                return Err(problem.at(&text.origin(offset)));
            }
        }
        all.push(Lexeme { text: String::new(), number: None, offset: text.content.trim_end().len() });
        Ok(Tokens { text, all, next: 0 })
    }

    /// Empty at the end.
    pub(super) fn peek(&self) -> &str {
        &self.all[self.next].text
    }

    pub(super) fn peek_second(&self) -> &str {
        self.all.get(self.next + 1).map_or("", |token| &token.text)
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
        self.all[self.next].number.inspect(|_| self.next += 1)
    }

    pub(super) fn is_at_name(&self) -> bool {
        self.peek().starts_with(|first: char| first.is_alphabetic() || first == '_')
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

fn preprocessor(source: &str) -> Preprocessor<'_> {
    let mut preprocessor = Preprocessor::new(source);
    DEFINES.iter().for_each(|(name, value)| preprocessor.add_define(name, value).expect("it is a number"));
    preprocessor
}

/// The library gives a bad character or number no place. It is in the last line of the shortest text that has the same error.
fn locate(text: &Text, error: &PreprocessorError, given: Location) -> usize {
    if given != Location::default() {
        return given.start as usize;
    }
    let lines = Vec::from_iter(text.lines());
    let is_sound = |&(start, line): &(usize, &str)| {
        let first = preprocessor(&text.content[..start + line.len()]).find_map(Result::err);
        first.is_none_or(|(other, _)| other != *error)
    };
    lines.get(lines.partition_point(is_sound)).map_or(0, |(start, _)| *start)
}

fn spelling(sign: Punct) -> &'static str {
    match sign {
        Punct::AddAssign => "+=",
        Punct::SubAssign => "-=",
        Punct::MulAssign => "*=",
        Punct::DivAssign => "/=",
        Punct::ModAssign => "%=",
        Punct::LeftShiftAssign => "<<=",
        Punct::RightShiftAssign => ">>=",
        Punct::AndAssign => "&=",
        Punct::XorAssign => "^=",
        Punct::OrAssign => "|=",
        Punct::Increment => "++",
        Punct::Decrement => "--",
        Punct::LogicalAnd => "&&",
        Punct::LogicalOr => "||",
        Punct::LogicalXor => "^^",
        Punct::LessEqual => "<=",
        Punct::GreaterEqual => ">=",
        Punct::EqualEqual => "==",
        Punct::NotEqual => "!=",
        Punct::LeftShift => "<<",
        Punct::RightShift => ">>",
        Punct::LeftBrace => "{",
        Punct::RightBrace => "}",
        Punct::LeftParen => "(",
        Punct::RightParen => ")",
        Punct::LeftBracket => "[",
        Punct::RightBracket => "]",
        Punct::LeftAngle => "<",
        Punct::RightAngle => ">",
        Punct::Semicolon => ";",
        Punct::Comma => ",",
        Punct::Colon => ":",
        Punct::Dot => ".",
        Punct::Equal => "=",
        Punct::Bang => "!",
        Punct::Minus => "-",
        Punct::Tilde => "~",
        Punct::Plus => "+",
        Punct::Star => "*",
        Punct::Slash => "/",
        Punct::Percent => "%",
        Punct::Pipe => "|",
        Punct::Caret => "^",
        Punct::Ampersand => "&",
        Punct::Question => "?",
    }
}

fn explain(error: &PreprocessorError) -> Problem {
    use PreprocessorError::*;
    let (message, hint) = match error {
        UnexpectedCharacter => ("GLSL has no such character", "retype it, or put it in a comment"),
        UnknownDirective => ("unknown directive", "to include a file, write `//! @include common.glsl`"),
        ErrorDirective => ("the shader stops at this `#error`", "read the condition above it"),
        DefineRedefined => ("this macro is already defined", "`#undef` it first"),
        TooFewDefineArguments | TooManyDefineArguments => {
            ("the macro takes another number of arguments", "compare this with its `#define`")
        }
        UnfinishedBlock | ElifOutsideOfBlock | ElseOutsideOfBlock | EndifOutsideOfBlock | ElifAfterElse
        | MoreThanOneElse => ("`#if`, `#else` and `#endif` do not match", "close each `#if` once"),
        IntegerOverflow | FloatParsingError | NotSupported16BitLiteral | NotSupported64BitLiteral => {
            ("this is not a 32-bit number", "check its digits and its suffix")
        }
        _ => (
            "the preprocessor cannot read this",
            "check the directive, and that each bracket and comment is closed",
        ),
    };
    Problem::new(Code::BadShader, message).with_hint(hint)
}
