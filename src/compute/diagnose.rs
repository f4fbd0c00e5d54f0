//! Turns naga's errors into problems that point at the artist's own line.

use std::error::Error as _;
use std::ops::Range;

use naga::WithSpan;
use naga::front::wgsl::ParseError;
use naga::valid::ValidationError;

use super::library;
use super::library::is_reserved;
use crate::base::code::Code;
use crate::base::problem::{Problem, nearest};
use crate::files::text::Text;

pub(crate) struct ShaderError {
    message: String,
    notes: Vec<String>,
    /// In the linked source, the most telling first.
    spans: Vec<Range<usize>>,
}

impl From<ParseError> for ShaderError {
    fn from(error: ParseError) -> Self {
        let labels = error.labels().map(|(_, label)| label).filter(|label| !error.message().contains(label));
        ShaderError {
            message: error.message().to_owned(),
            notes: error.notes().chain(labels).map(str::to_owned).collect(),
            spans: error.labels().filter_map(|(span, _)| span.to_range()).collect(),
        }
    }
}

impl From<WithSpan<ValidationError>> for ShaderError {
    fn from(error: WithSpan<ValidationError>) -> Self {
        // The outer layers say only which function and expression; the innermost says what is wrong.
        let causes = std::iter::successors(error.as_inner().source(), |&cause| cause.source());
        let mut spans: Vec<_> = error.spans().filter_map(|(span, _)| span.to_range()).collect();
        spans.sort_by_key(Range::len);
        let message = causes.last().map_or_else(|| error.to_string(), ToString::to_string);
        ShaderError { message, notes: Vec::new(), spans }
    }
}

impl ShaderError {
    /// Whether it points into the first `length` bytes.
    pub(crate) fn is_within(&self, length: usize) -> bool {
        self.spans.iter().any(|span| span.start < length)
    }

    pub(crate) fn in_full(&self, source: &str) -> String {
        self.to_problem(&Text::new("source", source)).to_string()
    }

    pub(crate) fn to_problem(&self, text: &Text) -> Problem {
        let source = text.content.trim_end();
        let span = self.spans.iter().find(|span| span.start < text.content.len());
        let culprit = span.and_then(|span| source.get(span.clone())).unwrap_or_default();
        let origin = text.origin(span.map_or(source.len(), |span| span.start));
        // naga keeps its kinds of parse error private, so its words are matched. Tests pin each of these hints.
        if is_reserved(culprit) && self.message.contains("redefinition") {
            return reserved(culprit).at(&origin);
        }
        let unknown_name = self.message.contains("no definition in scope");
        let hint = if let Some(name) =
            nearest(culprit, library::names()).filter(|_| unknown_name && !text.is_translated())
        {
            format!("did you mean `{name}`?")
        } else if ["extension", "Capabilities"].iter().any(|word| self.message.contains(word)) {
            // naga's own advice is to turn it on.
            "an effect must run on every device, so it has no extensions, and only 32-bit numbers".to_owned()
        } else if text.is_translated() {
            "a function must be defined and may not call itself, and `break` and `continue` need a loop"
                .to_owned()
        } else if !self.notes.is_empty() {
            self.notes.join("; ")
        } else {
            let line = span.map(|span| text.excerpt(span.start)).unwrap_or_default();
            if line.is_empty() {
                "check that every bracket is closed".to_owned()
            } else {
                format!("in `{line}`")
            }
        };
        Problem::new(Code::BadShader, &self.message).at(&origin).with_hint(hint)
    }
}

pub(crate) fn reserved(name: &str) -> Problem {
    Problem::new(Code::ReservedName, format!("`{name}` is reserved")).with_hint(
        "`Pixel`, `Sample` and names that start with `fx_` or `FX_` belong to the library; choose another name",
    )
}
