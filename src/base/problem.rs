//! What went wrong, in a form that both people and programs can use.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::code::{Class, Code};
use super::table::Named;

/// Whether a [`Problem`] stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The work goes on.
    Warning,
    /// Nothing is published.
    Error,
    /// Advice. The work goes on, even in a strict bake.
    Note,
}

/// One fault. It displays as a compiler's message does, and serialises as `--json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Problem(Box<Details>);

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Details {
    severity: Severity,
    code: Code,
    message: String,
    #[serde(flatten)]
    origin: Origin,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
}

/// Where something was written.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Origin {
    /// In a recipe: `clips.smoke.fps`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) column: Option<u32>,
}

impl Problem {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        let severity = match code.class() {
            Class::Warning => Severity::Warning,
            Class::Note => Severity::Note,
            Class::Input | Class::Usage | Class::Signal | Class::Machine | Class::Request => Severity::Error,
        };
        let (message, origin) = (message.into(), Origin::default());
        Problem(Box::new(Details { severity, code, message, origin, hint: None }))
    }

    pub(crate) fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub(crate) fn into_note(mut self) -> Self {
        self.0.severity = Severity::Note;
        self
    }

    /// Puts words before the message.
    pub(crate) fn after_words(mut self, words: &str) -> Self {
        self.0.message.insert_str(0, words);
        self
    }

    /// Replaces some text in the message and the hint.
    pub(crate) fn replace(&mut self, old: &str, new: &str) {
        [&mut self.0.message]
            .into_iter()
            .chain(&mut self.0.hint)
            .for_each(|text| *text = text.replace(old, new));
    }

    /// Drops a place in text that no file holds, as the user cannot look at it.
    pub(crate) fn forget_unnamed_file(&mut self) {
        self.0.origin.path = None;
        if self.file() == Some("") {
            self.0.origin = Origin::default();
        }
    }

    pub(crate) fn in_file(self, file: &Path) -> Self {
        self.at(&Origin { file: Some(file.display().to_string()), ..Origin::default() })
    }

    /// Fills in what is not yet known: a shader's error keeps its own line and gains its clip's path.
    pub(crate) fn at(mut self, origin: &Origin) -> Self {
        let own = &mut self.0.origin;
        let path = own.path.take().or_else(|| origin.path.clone());
        if own.file.is_none() {
            *own = origin.clone();
        }
        own.path = path;
        self
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.0.origin
    }

    pub(crate) fn kind(&self) -> Code {
        self.0.code
    }

    pub(crate) fn is_note(&self) -> bool {
        self.0.severity == Severity::Note
    }

    pub(crate) fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    pub(crate) fn blames_machine(&self) -> bool {
        self.0.code.class() == Class::Machine
    }

    /// Whether it stops the work.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// A stable name for this kind of problem, such as `unknown-key`.
    pub fn code(&self) -> &str {
        self.0.code.name()
    }

    /// What is wrong, in a sentence.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The place in the recipe, such as `clips.smoke.fps`.
    pub fn path(&self) -> Option<&str> {
        self.0.origin.path.as_deref()
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.origin.file.as_deref()
    }

    /// The line in that file, from 1.
    pub fn line(&self) -> Option<u32> {
        self.0.origin.line
    }

    /// The character in that line, from 1.
    pub fn column(&self) -> Option<u32> {
        self.0.origin.column
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { severity, code, message, origin, hint } = &*self.0;
        let severity = match severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        write!(f, "{severity}[{}]: {message}", code.name())?;
        if let Some(file) = &origin.file {
            write!(f, "\n  --> {file}")?;
            [origin.line, origin.column].iter().flatten().try_for_each(|number| write!(f, ":{number}"))?;
        }
        origin.path.iter().try_for_each(|path| write!(f, " ({path})"))?;
        hint.iter().try_for_each(|hint| write!(f, "\n  hint: {hint}"))
    }
}

/// What was found on the way to a result. The notes are last, so that each kind can be lent as a slice.
#[derive(Clone, Debug, Default)]
pub(crate) struct Remarks(Vec<Problem>);

impl Remarks {
    pub(crate) fn new(mut problems: Vec<Problem>) -> Self {
        problems.sort_by_key(Problem::is_note);
        Remarks(problems)
    }

    pub(crate) fn all(&self) -> &[Problem] {
        &self.0
    }

    pub(crate) fn warnings(&self) -> &[Problem] {
        &self.0[..self.0.partition_point(|problem| !problem.is_note())]
    }

    pub(crate) fn notes(&self) -> &[Problem] {
        &self.0[self.warnings().len()..]
    }
}

/// Why work stopped: at least one error, with any warnings met on the way.
#[derive(Clone, Debug)]
pub struct Error {
    problems: Vec<Problem>,
}

impl Error {
    /// Passes warnings through, and fails if there is an error among them.
    pub(crate) fn check(problems: Vec<Problem>) -> Result<Vec<Problem>> {
        let failed = problems.iter().any(Problem::is_error);
        if failed { Err(Error { problems }) } else { Ok(problems) }
    }

    /// Puts earlier warnings in front.
    pub(crate) fn after(mut self, warnings: &[Problem]) -> Self {
        self.problems.splice(0..0, warnings.iter().cloned());
        self
    }

    pub(crate) fn problems_mut(&mut self) -> &mut [Problem] {
        &mut self.problems
    }

    /// Everything that was found.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Whether the disk or the device failed, so that the same input may succeed elsewhere.
    pub fn is_machine_failure(&self) -> bool {
        self.problems.iter().any(Problem::blames_machine)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Error { problems: vec![problem] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The candidate that `typed` is probably a slip for.
pub(crate) fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(100).flat_map(char::to_lowercase).collect();
    let scored =
        candidates.into_iter().map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(score, _)| *score > 0.8).map(|(_, name)| name)
}

/// A hint that lists the valid names, the likeliest first.
pub(crate) fn choices(typed: &str, valid: &[&str]) -> String {
    let guess = nearest(typed, valid.iter().copied()).map(|name| format!("did you mean `{name}`? "));
    format!("{}the choices are: {}", guess.unwrap_or_default(), valid.join(", "))
}

/// `1 clip`, `2 clips`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
