//! Sorts frames by their names in natural order (2 before 10, and -1 before 0), and warns about odd numbering.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::files::names::folded;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NamePart {
    Number(i128),
    Words(String),
}

/// A name without its extension, split into runs of digits and runs of other characters.
fn runs(name: &str) -> Vec<String> {
    let extension =
        Path::new(name).extension().filter(|own| own.to_string_lossy().contains(char::is_alphabetic));
    let stem = &name[..name.len() - extension.map_or(0, |own| own.len() + 1).min(name.len())];
    let letters = Vec::from_iter(folded(stem).chars());
    letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter).collect()
}

/// The key for natural order. A hyphen before a number is its sign if there is a separator without it: `f_-002`. It is
/// too if another name has the same `words` with no hyphen, as `f-002` is beside `f000`.
fn parts(runs: &[String], words: &FxHashSet<&str>) -> Vec<NamePart> {
    let (mut parts, mut sign) = (Vec::new(), 1);
    for (position, run) in runs.iter().enumerate() {
        if let Ok(number) = run.parse::<i128>() {
            parts.push(NamePart::Number(std::mem::replace(&mut sign, 1) * number));
            continue;
        }
        let is_sign_after = |rest: &&str| match rest.is_empty() {
            true => position == 0,
            false => rest.ends_with(['_', '-', '.', ' ']) || words.contains(rest),
        };
        let unsigned = run.strip_suffix('-').filter(|_| position + 1 < runs.len()).filter(is_sign_after);
        sign = if unsigned.is_some() { -1 } else { 1 };
        parts.extend(
            Some(unsigned.unwrap_or(run))
                .filter(|rest| !rest.is_empty())
                .map(|rest| NamePart::Words(rest.to_owned())),
        );
    }
    parts
}

fn keys(names: &[String]) -> Vec<Vec<NamePart>> {
    let runs = Vec::from_iter(names.iter().map(|name| runs(name)));
    let words = runs.iter().flat_map(|runs| runs.iter().rev().skip(1)).map(String::as_str).collect();
    runs.iter().map(|runs| parts(runs, &words)).collect()
}

pub(super) fn sorted<T>(items: Vec<T>, name_of: impl Fn(&T) -> String) -> Vec<T> {
    let names = Vec::from_iter(items.iter().map(name_of));
    let mut keyed = Vec::from_iter(keys(&names).into_iter().zip(names).zip(items));
    keyed.sort_by(|(a, _), (b, _)| a.cmp(b));
    keyed.into_iter().map(|(_, item)| item).collect()
}

/// A warning about the first two of some sorted names that do not follow each other in one numbered sequence.
pub(super) fn oddity(names: &[String]) -> Option<Problem> {
    keys(names).windows(2).zip(names.windows(2)).find_map(|(keys, names)| {
        let changes = Vec::from_iter(keys[0].iter().zip(&keys[1]).filter(|(before, after)| before != after));
        let (code, doubt, hint) = match (keys[0].len() == keys[1].len(), &changes[..]) {
            (true, [(NamePart::Number(before), NamePart::Number(after))]) if before.abs_diff(*after) == 1 => {
                return None;
            }
            (true, [(NamePart::Number(_), NamePart::Number(_))]) => {
                (Code::FrameGap, "have a gap between their numbers", "check that no frame is missing")
            }
            (true, []) => {
                (Code::FrameRepeat, "have the same number, and both are played", "remove one of them")
            }
            _ => (
                Code::MixedSequences,
                "are not of one numbered sequence",
                "pick one sequence with a pattern such as `run_*.png`",
            ),
        };
        Some(Problem::new(code, format!("`{}` and `{}` {doubt}", names[0], names[1])).with_hint(hint))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hyphen_is_a_sign_unless_it_is_the_only_separator() {
        for sequence in [
            "f_-002.png f_-001.png f_000.png f_001.png",
            "f-002.png f-001.png f0000.png f0001.png",
            "f.-2.exr f.-1.exr",
            "-1.png 0.png 1.png",
            "run-9.png run-10.png run-11.png",
            "2-1.png 2-2.png",
            "a.9 a.10",
        ] {
            let names = Vec::from_iter(sequence.split(' ').map(str::to_owned));
            assert_eq!(sorted(names.iter().rev().cloned().collect(), String::clone), names);
            assert_eq!(oddity(&names), None, "{sequence}");
        }
    }
}
