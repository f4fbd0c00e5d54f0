//! Recipes and shaders as text, in the encodings that editors save, with positions for messages.

use std::path::Path;

use super::digest::Digest;
use super::inputs::Inputs;
use crate::base::code::Code;
use crate::base::problem::{Origin, Problem};

pub(crate) struct Text {
    /// What messages call it.
    pub(crate) name: String,
    pub(crate) content: String,
    line_starts: Vec<usize>,
    /// The bytes that do not start a character. With them, a column costs no walk along a long line.
    continuations: Vec<u32>,
}

impl Text {
    pub(crate) fn new(name: impl Into<String>, content: impl Into<String>) -> Self {
        let content = content.into();
        let line_starts = [0].into_iter().chain(content.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let continuations =
            (0..content.len() as u32).filter(|&at| !content.is_char_boundary(at as usize)).collect();
        Text { name: name.into(), content, line_starts, continuations }
    }

    pub(crate) fn read(path: &Path, max_bytes: u64, inputs: &Inputs) -> Result<Self, Problem> {
        Ok(Saved::read(path, max_bytes, inputs)?.to_text(path))
    }

    pub(crate) fn origin(&self, offset: usize) -> Origin {
        let offset = offset.min(self.content.len());
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let characters_before =
            |at: usize| at - self.continuations.partition_point(|&byte| (byte as usize) < at);
        let characters = characters_before(offset) - characters_before(self.line_starts[line - 1]);
        Origin {
            path: None,
            file: Some(self.name.clone()),
            line: Some(line as u32),
            column: Some(characters as u32 + 1),
        }
    }

    /// Each line, with where it starts.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.line_starts.iter().copied().zip(self.content.lines())
    }
}

/// A file's text with its own line ends, and all that it takes to write it back as it was.
#[derive(Clone)]
pub(crate) struct Saved {
    pub(crate) content: String,
    pub(crate) digest: Digest,
    has_mark: bool,
    /// Turns the bytes of a UTF-16 unit into little-endian ones, and back.
    utf16: Option<fn([u8; 2]) -> [u8; 2]>,
}

const MARK: &str = "\u{feff}";

impl Saved {
    pub(crate) fn read(path: &Path, max_bytes: u64, inputs: &Inputs) -> Result<Saved, Problem> {
        let (bytes, digest) = inputs.read(path, max_bytes)?;
        let utf16: Option<fn([u8; 2]) -> [u8; 2]> = match bytes[..] {
            [0xff, 0xfe, ..] | [_, 0, ..] => Some(|unit| unit),
            [0xfe, 0xff, ..] | [0, _, ..] => Some(|[high, low]| [low, high]),
            _ => None,
        };
        let text = match (utf16, bytes.as_chunks()) {
            (Some(order), (units, [])) => {
                String::from_utf16(&Vec::from_iter(units.iter().map(|&unit| u16::from_le_bytes(order(unit)))))
                    .ok()
            }
            (Some(_), _) => None,
            (None, _) => String::from_utf8(bytes).ok(),
        };
        let text = text.ok_or_else(|| {
            Problem::new(Code::BadEncoding, "the file is not Unicode text")
                .in_file(path)
                .with_hint("save it as UTF-8")
        })?;
        Ok(Saved {
            content: text.trim_start_matches(MARK).to_owned(),
            digest,
            has_mark: text.starts_with(MARK),
            utf16,
        })
    }

    pub(crate) fn to_text(&self, path: &Path) -> Text {
        Text::new(path.display().to_string(), self.content.replace("\r\n", "\n").replace('\r', "\n"))
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let text = [if self.has_mark { MARK } else { "" }, &self.content].concat();
        match self.utf16 {
            Some(order) => text.encode_utf16().flat_map(|unit| order(unit.to_le_bytes())).collect(),
            None => text.into_bytes(),
        }
    }
}
