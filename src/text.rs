//! Recipes and shaders as text, in the encodings that editors save, with positions for messages.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::digest::Digest;
use crate::inputs::{Inputs, unreadable};
use crate::problem::{Origin, Problem};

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
        inputs.look(path);
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(path, &error))?;
        if bytes.len() as u64 > max_bytes {
            let message = format!("the file is over the limit of {} MiB", max_bytes >> 20);
            return Err(Problem::error("limit", message).in_file(path));
        }
        inputs.pin(path, Digest::of(&bytes));
        let content = decode(&bytes).ok_or_else(|| {
            Problem::error("bad-encoding", "the file is not Unicode text")
                .in_file(path)
                .with_hint("save it as UTF-8")
        })?;
        Ok(Text::new(path.display().to_string(), content))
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

fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, []) = bytes.as_chunks() else { return None };
        char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok()
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, _, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => str::from_utf8(bytes).ok()?.to_owned(),
    };
    Some(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}
