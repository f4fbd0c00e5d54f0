//! Collects the author, licence and URL of each clip's source, for the credits file.

use indexmap::{IndexMap, IndexSet};

use super::json::{Located, Reader};
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::values::string;

/// Each key of a `credit`, with its label in the credits file. Both spellings of "licence" are accepted.
pub(super) const FIELDS: [(&str, &str); 4] =
    [("author", "Author"), ("licence", "Licence"), ("license", "Licence"), ("url", "URL")];

/// Maps the text of each distinct credit to the names of the clips and actors that it covers.
#[derive(Default)]
pub(crate) struct Credits(IndexMap<String, IndexSet<String>>);

impl<'a> Reader<'a> {
    /// The lines that a `credit` has in the credits file.
    pub(super) fn credit(&mut self, credit: &Located<'a>) -> String {
        let fields = self.fields(Some(credit), &FIELDS.map(|(key, _)| key));
        if credit.is_object() && FIELDS.iter().all(|(key, _)| fields.get(key).is_none()) {
            let problem = Problem::new(Code::MissingKey, "the credit is empty");
            self.report(credit, problem.with_hint("give an `author`, a `licence` or a `url`"));
        }
        if let Some(second) = fields.get("licence").and(fields.get("license")) {
            let problem = Problem::new(Code::ConflictingKeys, "`licence` and `license` are one key");
            self.report(second, problem.with_hint("remove one"));
        }
        let line = |(key, label)| {
            self.read(fields.get(key), |value| Ok(format!("{label}: {}\n", on_one_line(string(value)?))))
        };
        FIELDS.into_iter().filter_map(line).collect()
    }
}

impl Credits {
    pub(super) fn read<'a>(&mut self, reader: &mut Reader<'a>, clip: &str, credit: &Located<'a>) {
        self.add(reader.credit(credit), clip);
    }

    pub(super) fn add(&mut self, lines: String, clip: &str) {
        self.0.entry(lines).or_default().insert(on_one_line(clip));
    }

    /// The credits file, if there is anyone to credit.
    pub(crate) fn to_text(&self) -> Option<String> {
        let paragraphs: Vec<_> = self
            .0
            .iter()
            .map(|(lines, clips)| format!("{}\n{lines}", Vec::from_iter(clips.iter().cloned()).join(", ")))
            .collect();
        (!paragraphs.is_empty()).then(|| paragraphs.join("\n"))
    }
}

/// Spells out line breaks and other controls, so that no text can pass for another entry of the credits.
fn on_one_line(text: &str) -> String {
    let is_control = |letter: char| letter.is_control() || ['\u{2028}', '\u{2029}'].contains(&letter);
    text.chars()
        .map(|letter| if is_control(letter) { letter.escape_default().to_string() } else { letter.into() })
        .collect()
}
