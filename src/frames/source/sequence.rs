//! Finds the files of an image sequence, sorts them in natural order (2 before 10), and warns about odd numbering.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use super::companions;
use super::decode::{EXTENSIONS, UNREAD_EXTENSIONS};
use crate::base::code::Code;
use crate::base::maps::Painted;
use crate::base::problem::Problem;
use crate::files::inputs::{Inputs, name_of};
use crate::files::listing::Listing;
use crate::files::staging::folder_of;

pub(crate) fn is_image(file: &Path) -> bool {
    let is_known = |own: &OsStr| {
        EXTENSIONS.iter().chain(&UNREAD_EXTENSIONS).any(|known| own.eq_ignore_ascii_case(known))
    };
    file.extension().is_some_and(is_known) && !file.is_dir()
}

/// `path` is a folder, one file, or a pattern for the names in a folder.
pub(super) fn find(
    path: &Path,
    inputs: &Inputs,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Painted<PathBuf>>, Problem> {
    let last = name_of(path);
    let (folder, pattern) = match path.is_dir() {
        true => (path, "*"),
        false if last.contains(['*', '?', '[', '{']) && !path.exists() => (folder_of(path), &*last),
        false => return Ok(vec![companions::beside(path, inputs)]),
    };
    let glob = GlobBuilder::new(pattern).case_insensitive(true).build();
    let glob = glob.map_err(|error| {
        Problem::new(Code::BadValue, error.to_string()).with_hint("write a pattern such as `art/run_*.png`")
    })?;
    let matcher = glob.compile_matcher();

    let mut files = inputs.list(folder)?;
    // Leave out the atlas pages that an earlier bake wrote to this folder.
    let baked: Vec<String> =
        Listing::all_in(folder).into_iter().flat_map(|listing| listing.files.into_keys()).collect();
    files.retain(|file| is_image(file) && !baked.contains(&name_of(file)));
    let mut frames = companions::pair(files.clone());
    frames.retain(|frame| matcher.is_match(name_of(&frame.color)));
    if frames.is_empty() {
        // The pattern may name the companions themselves, as `*_normal.png` does.
        frames.extend(files.into_iter().filter(|file| matcher.is_match(name_of(file))).map(Painted::plain));
    }
    if frames.is_empty() {
        let problem = Problem::new(Code::MissingFile, format!("there are no images in `{}`", path.display()));
        return Err(problem.with_hint(format!("a frame's name ends in one of: {}", EXTENSIONS.join(", "))));
    }
    frames.sort_by_cached_key(|frame| (parts(&frame.color), frame.color.clone()));
    warnings.extend(frames.windows(2).find_map(|pair| oddity(&pair[0].color, &pair[1].color)));
    if frames.iter().any(|frame| frame.normal.is_some())
        && let Some(lone) = frames.iter().find(|frame| frame.normal.is_none())
    {
        let message = format!("`{}` has no `_normal` image, though other frames do", name_of(&lone.color));
        warnings.push(
            Problem::new(Code::MissingNormal, message)
                .with_hint("add one, or its normals come from its height"),
        );
    }
    Ok(frames)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NamePart {
    Number(u128),
    Words(String),
}

/// The key for natural order: a file's stem, split into runs of digits and runs of other characters.
fn parts(file: &Path) -> Vec<NamePart> {
    let stem: Vec<char> =
        file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().chars().collect();
    let runs = stem.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    runs.map(|run| run.parse().map_or(NamePart::Words(run), NamePart::Number)).collect()
}

/// A warning, unless `second` is the next file after `first` in one numbered sequence.
fn oddity(first: &Path, second: &Path) -> Option<Problem> {
    let (before, after) = (parts(first), parts(second));
    let changes: Vec<_> = before.iter().zip(&after).filter(|(before, after)| before != after).collect();
    let (code, doubt, hint) = match (before.len() == after.len(), &changes[..]) {
        (true, [(NamePart::Number(before), NamePart::Number(after))]) if after - before == 1 => return None,
        (true, [(NamePart::Number(_), NamePart::Number(_))]) => {
            (Code::FrameGap, "have a gap between their numbers", "check that no frame is missing")
        }
        (true, []) => (Code::FrameRepeat, "have the same number, and both are played", "remove one of them"),
        _ => (
            Code::MixedSequences,
            "are not of one numbered sequence",
            "pick one sequence with a pattern such as `run_*.png`",
        ),
    };
    Some(
        Problem::new(code, format!("`{}` and `{}` {doubt}", name_of(first), name_of(second))).with_hint(hint),
    )
}
