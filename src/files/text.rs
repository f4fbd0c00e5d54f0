//! Recipes and shaders as text, in the encodings that editors save, with positions for messages.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::digest::Digest;
use super::inputs::Inputs;
use crate::base::code::Code;
use crate::base::problem::{Origin, Problem};

#[derive(Clone)]
pub(crate) struct Text {
    /// What messages call it.
    pub(crate) name: String,
    pub(crate) content: String,
    line_starts: Vec<usize>,
    /// The bytes that do not start a character. With them, a column costs no walk along a long line.
    continuations: Vec<u32>,
    /// For each text that has been appended: the number of lines before it, and its name.
    appended: Vec<(usize, String)>,
    /// If it is translated from another language, where each line comes from.
    originals: Vec<Origin>,
}

impl Text {
    pub(crate) fn new(name: impl Into<String>, content: impl Into<String>) -> Self {
        let content = content.into();
        let line_starts = [0].into_iter().chain(content.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let continuations =
            (0..content.len() as u32).filter(|&at| !content.is_char_boundary(at as usize)).collect();
        Text {
            name: name.into(),
            content,
            line_starts,
            continuations,
            appended: Vec::new(),
            originals: Vec::new(),
        }
    }

    /// With any kind of line end.
    pub(crate) fn typed(name: impl Into<String>, content: &str) -> Text {
        Text::new(name, content.replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// A position in it is reported as the origin of its line.
    pub(crate) fn translated(name: &str, lines: Vec<(String, Origin)>) -> Text {
        let (lines, originals): (Vec<_>, _) = lines.into_iter().unzip();
        Text { originals, ..Text::new(name, lines.join("\n")) }
    }

    pub(crate) fn is_translated(&self) -> bool {
        !self.originals.is_empty()
    }

    /// One or more texts in a row, under the name of the first. A position in another is still reported as its own.
    pub(crate) fn joined(mut texts: Vec<Text>) -> Text {
        let first = texts.remove(0);
        let (mut content, mut lines, mut appended) = (first.content, first.line_starts.len(), Vec::new());
        for other in texts {
            content.extend(["\n", &other.content]);
            appended.push((lines, other.name));
            lines += other.line_starts.len();
        }
        Text { appended, ..Text::new(first.name, content) }
    }

    pub(crate) fn read(path: &Path, max_bytes: u64, inputs: &Inputs) -> Result<Self, Problem> {
        Ok(Saved::read(path, max_bytes, inputs)?.to_text(path))
    }

    pub(crate) fn origin(&self, offset: usize) -> Origin {
        let offset = offset.min(self.content.len());
        let line = self.line_starts.partition_point(|&start| start <= offset);
        if let Some(original) = self.originals.get(line - 1) {
            return original.clone();
        }
        let characters_before =
            |at: usize| at - self.continuations.partition_point(|&byte| (byte as usize) < at);
        let characters = characters_before(offset) - characters_before(self.line_starts[line - 1]);
        let part = self.appended.iter().rfind(|(before, _)| *before < line);
        let (before, name) = part.map_or((0, &self.name), |(before, name)| (*before, name));
        Origin {
            path: None,
            file: Some(name.clone()),
            line: Some((line - before) as u32),
            column: Some(characters as u32 + 1),
        }
    }

    /// The start of the line that has this offset, for a message.
    pub(crate) fn excerpt(&self, offset: usize) -> String {
        let start = self.line_starts[self.line_starts.partition_point(|&start| start <= offset) - 1];
        self.content[start..].lines().next().unwrap_or_default().trim().chars().take(100).collect()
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
    encoding: &'static Encoding,
}

const MARK: &str = "\u{feff}";

impl Saved {
    pub(crate) fn read(path: &Path, max_bytes: u64, inputs: &Inputs) -> Result<Saved, Problem> {
        let (bytes, digest) = inputs.read(path, max_bytes)?;
        // A byte-order mark overrides this. Without one, UTF-16 shows in the zero half of its first character.
        let unmarked = match bytes[..] {
            [_, 0, ..] => UTF_16LE,
            [0, _, ..] => UTF_16BE,
            _ => UTF_8,
        };
        let (text, encoding, is_malformed) = unmarked.decode(&bytes);
        if is_malformed {
            let problem = Problem::new(Code::BadEncoding, "the file is not Unicode text");
            return Err(problem.in_file(path).with_hint("save it as UTF-8"));
        }
        // An editor that takes a mark for text saves a second one in front of it.
        let content = text.trim_start_matches(MARK).to_owned();
        Ok(Saved { content, digest, has_mark: Encoding::for_bom(&bytes).is_some(), encoding })
    }

    pub(crate) fn to_text(&self, path: &Path) -> Text {
        Text::typed(path.display().to_string(), &self.content)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let text = [if self.has_mark { MARK } else { "" }, &self.content].concat();
        // The library decodes UTF-16, but does not encode it.
        match self.encoding {
            encoding if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved(bytes: &[u8]) -> Result<Saved, Problem> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Saved::read(file.path(), 100, &Inputs::default())
    }

    #[test]
    fn each_encoding_is_read_and_written_back_with_or_without_its_mark() {
        const TEXT: &str = "{ é 💥\r\n}";
        let encodings: [fn(&str) -> Vec<u8>; 3] = [
            |text| text.into(),
            |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for encode in encodings {
            for marks in 0..3 {
                let file = saved(&encode(&(MARK.repeat(marks) + TEXT))).unwrap();
                assert_eq!(file.content, TEXT);
                assert_eq!(file.to_bytes(), encode(&(MARK.repeat(marks.min(1)) + TEXT)));
            }
        }
    }

    #[test]
    fn what_is_not_unicode_is_refused() {
        let (latin_1, half_a_unit, lone_surrogate) = (b"caf\xe9", b"{\0}", b"{\0\0\xd8");
        for bytes in [&latin_1[..], half_a_unit, lone_surrogate] {
            assert_eq!(saved(bytes).err().map(|problem| problem.kind()), Some(Code::BadEncoding));
        }
    }
}
