//! Parses an effect's doc comments, which mix prose with `@tag value` pairs, and reads its `//!` header.

use super::schedule::Pacing;
use crate::base::code::Code;
use crate::base::limits::STEP_PASSES;
use crate::base::problem::{Origin, Problem, choices};
use crate::base::settings::Given;
use crate::base::values::{boolean, loose_value, whole};
use crate::files::text::Text;

/// Splits one line of a comment into its prose and its `(name, value)` tags. A tag's `@` must start a word.
pub(super) fn split_tags(line: &str) -> (&str, Vec<(&str, &str)>) {
    let starts_word = |at: &usize| line[..*at].chars().next_back().is_none_or(char::is_whitespace);
    let mut bounds: Vec<usize> = line.match_indices('@').map(|(at, _)| at).filter(starts_word).collect();
    bounds.push(line.len());
    let tags = bounds.windows(2).map(|pair| {
        let tag = line[pair[0] + 1..pair[1]].trim_end();
        let (name, value) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
        (name, value.trim())
    });
    (line[..bounds[0]].trim(), tags.collect())
}

pub(super) fn unknown_tag(name: &str, valid: &[&str]) -> Problem {
    Problem::new(Code::UnknownTag, format!("unknown tag `@{name}`")).with_hint(choices(name, valid))
}

#[derive(Default)]
pub(super) struct Directives {
    /// The clip settings that it suggests, such as `@frames 12`.
    pub(super) settings: Given,
    pub(super) pacing: Pacing,
    pub(super) is_fluid: bool,
    pub(super) has_floor: bool,
    /// The functions of `@passes`, each with how many times it runs.
    pub(super) passes: Option<Vec<(String, u32)>>,
    /// A filter's `@margin`: numbers and the names of parameters.
    pub(super) margin: Vec<(String, Origin)>,
    /// A filter's `@repeat`.
    pub(super) runs: Option<u32>,
}

const MAX_FILTER_RUNS: u32 = 16;

const SIMULATION_TAGS: &[&str] = &["grid", "fluid", "steps", "warmup", "overlap", "passes", "floor"];

impl Directives {
    pub(super) fn is_stateful(&self) -> bool {
        self.pacing.grid.is_some()
    }

    fn set_simulation(&mut self, tag: &str, value: &str) -> Result<(), Problem> {
        match tag {
            "grid" | "fluid" if self.is_stateful() => {
                return Err(Problem::new(Code::ConflictingKeys, "an effect has one `@grid` or one `@fluid`")
                    .with_hint("remove one"));
            }
            "grid" | "fluid" => {
                self.is_fluid = tag == "fluid";
                // If the size is wrong, the file is still checked as a simulation.
                self.pacing.grid = Some(Vec::new());
                if (tag, value) != ("grid", "frame") {
                    self.pacing.set("grid", &loose_value(&value.replace(['x', '×'], " ")))?;
                }
            }
            "floor" => self.has_floor = boolean(&loose_value(value))?,
            "passes" => self.passes = Some(passes(value)?),
            _ => self.pacing.set(tag, &loose_value(value))?,
        }
        Ok(())
    }

    /// Whether a tag that was given means anything for this kind of effect.
    fn check_kind(&self, tag: &str) -> Result<(), Problem> {
        let (fits, owner) = match tag {
            "floor" => (self.is_fluid, "`@fluid`"),
            "passes" => (self.is_stateful() && !self.is_fluid, "`@grid`"),
            _ => (self.is_stateful(), "`@grid` or `@fluid`"),
        };
        let problem = || {
            Problem::new(Code::UnknownTag, format!("`@{tag}` goes with {owner}"))
                .with_hint("add that, or remove it")
        };
        fits.then_some(()).ok_or_else(problem)
    }
}

/// Reads `push relax*20 move`.
fn passes(list: &str) -> Result<Vec<(String, u32)>, Problem> {
    let list = Vec::from_iter(list.split('*').map(str::trim)).join("*");
    let pass = |word: &str| {
        let (name, times) = word.split_once('*').unwrap_or((word, "1"));
        Ok((name.to_owned(), whole(&loose_value(times), 1..=STEP_PASSES)?))
    };
    let words =
        list.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|word| !word.is_empty());
    let passes = words.map(pass).collect::<Result<Vec<_>, Problem>>()?;
    if (1..=STEP_PASSES).contains(&passes.iter().map(|(_, times)| times).sum()) {
        return Ok(passes);
    }
    let problem = Problem::new(Code::Limit, format!("a step must have from 1 to {STEP_PASSES} passes"));
    Err(problem.with_hint("write `@passes push relax*20 move`"))
}

/// Also reports a `///` comment that trails a field.
pub(super) fn read(text: &Text, problems: &mut Vec<Problem>) -> Directives {
    let (mut header, mut simulation_tags) = (Directives::default(), Vec::new());
    for (start, line) in text.lines() {
        let code_then_doc =
            line.split_once("//").filter(|(code, rest)| !code.trim().is_empty() && rest.starts_with('/'));
        if let Some((code, _)) =
            code_then_doc.filter(|(code, _)| code.contains(':') && !code.contains(['(', '=']))
        {
            let problem =
                Problem::new(Code::TrailingDoc, "a `///` comment after a field describes the next field");
            problems.push(
                problem.at(&text.origin(start + code.len())).with_hint("move it to the line above its field"),
            );
        }
        let Some(comment) = line.trim_start().strip_prefix("//!") else { continue };
        for (name, value) in split_tags(comment).1 {
            let outcome = match name {
                "tags" | "include" => Ok(()),
                "repeat" => {
                    whole(&loose_value(value), 1..=MAX_FILTER_RUNS).map(|runs| header.runs = Some(runs))
                }
                "margin" => {
                    header.margin.extend(
                        value
                            .split([' ', ',', '+'])
                            .filter(|word| !word.is_empty())
                            .map(|word| (word.to_owned(), text.origin(start))),
                    );
                    Ok(())
                }
                _ if Given::KEYS.contains(&name) => header.settings.set(name, &loose_value(value)),
                _ if SIMULATION_TAGS.contains(&name) => {
                    simulation_tags.push((name, start));
                    header.set_simulation(name, value)
                }
                _ => Err(unknown_tag(
                    name,
                    &[&["tags", "include", "margin", "repeat"], Given::KEYS, SIMULATION_TAGS].concat(),
                )),
            };
            problems.extend(outcome.err().map(|problem| problem.at(&text.origin(start))));
        }
    }
    for (tag, start) in simulation_tags {
        problems.extend(header.check_kind(tag).err().map(|problem| problem.at(&text.origin(start))));
    }
    header
}

/// Returns the description in an effect's header, and the keywords in its `@tags`. The effect need not compile.
pub(crate) fn describe(source: &str) -> (String, Vec<String>) {
    let lines: Vec<_> =
        source.lines().filter_map(|line| line.trim_start().strip_prefix("//!")).map(split_tags).collect();
    let prose: Vec<&str> = lines.iter().map(|(prose, _)| *prose).filter(|prose| !prose.is_empty()).collect();
    let lists = lines.iter().flat_map(|(_, tags)| tags).filter(|(name, _)| *name == "tags");
    let tags = lists.flat_map(|(_, list)| list.split(',')).map(str::trim).filter(|tag| !tag.is_empty());
    (prose.join(" "), tags.map(str::to_owned).collect())
}
