//! Finds the files of an image sequence, puts them in natural order, and questions odd numbering.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use super::decode::{EXTENSIONS, UNREAD_EXTENSIONS};
use crate::manifest::Listing;
use crate::problem::Problem;
use crate::staging::folder_of;
use crate::text::unreadable;

/// `path` is a folder, one file, or a pattern for the names in a folder.
pub(super) fn find(path: &Path, warnings: &mut Vec<Problem>) -> Result<Vec<PathBuf>, Problem> {
    let last = path.file_name().unwrap_or_default().to_string_lossy();
    let (folder, pattern) = match path.is_dir() {
        true => (path, "*"),
        false if last.contains(['*', '?', '[', '{']) && !path.exists() => (folder_of(path), &*last),
        false => return Ok(vec![path.to_owned()]),
    };
    let glob = GlobBuilder::new(pattern).case_insensitive(true).build();
    let glob = glob.map_err(|error| {
        Problem::error("bad-value", error.to_string()).with_hint("write a pattern such as `art/run_*.png`")
    })?;
    let matcher = glob.compile_matcher();

    // The folder may hold baked pages too.
    let baked: Vec<String> =
        Listing::all_in(folder).into_iter().flat_map(|listing| listing.files.into_keys()).collect();
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(|error| unreadable(folder, &error))? {
        let file = entry.map_err(|error| unreadable(folder, &error))?.path();
        let name = name_of(&file);
        let is_image = file.extension().is_some_and(|own| {
            EXTENSIONS.iter().chain(&UNREAD_EXTENSIONS).any(|known| own.eq_ignore_ascii_case(known))
        });
        if is_image
            && !name.starts_with('.')
            && matcher.is_match(&name)
            && !baked.contains(&name)
            && !file.is_dir()
        {
            files.push(file);
        }
    }
    if files.is_empty() {
        let problem = Problem::error("missing-file", format!("there are no images in `{}`", path.display()));
        return Err(problem.with_hint(format!("a frame's name ends in one of: {}", EXTENSIONS.join(", "))));
    }
    files.sort_by_cached_key(|file| (parts(file), file.clone()));
    warnings.extend(files.windows(2).find_map(|pair| oddity(&pair[0], &pair[1])));
    Ok(files)
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Number(u128),
    Words(String),
}

fn parts(file: &Path) -> Vec<Part> {
    let stem: Vec<char> =
        file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().chars().collect();
    let runs = stem.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    runs.map(|run| run.parse().map_or(Part::Words(run), Part::Number)).collect()
}

/// What is doubtful about `second` playing right after `first`.
fn oddity(first: &Path, second: &Path) -> Option<Problem> {
    let (before, after) = (parts(first), parts(second));
    let changes: Vec<_> = before.iter().zip(&after).filter(|(before, after)| before != after).collect();
    let (code, doubt, hint) = match (before.len() == after.len(), &changes[..]) {
        (true, [(Part::Number(before), Part::Number(after))]) if after - before == 1 => return None,
        (true, [(Part::Number(_), Part::Number(_))]) => {
            ("frame-gap", "have a gap between their numbers", "check that no frame is missing")
        }
        (true, []) => ("frame-repeat", "have the same number, and both are played", "remove one of them"),
        _ => (
            "mixed-sequences",
            "are not of one numbered sequence",
            "pick one sequence with a pattern such as `run_*.png`",
        ),
    };
    Some(
        Problem::warning(code, format!("`{}` and `{}` {doubt}", name_of(first), name_of(second)))
            .with_hint(hint),
    )
}
