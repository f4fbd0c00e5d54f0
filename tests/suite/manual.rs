//! Rules for the manual.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::project::{files_under, repository};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(repository("").join(path)).unwrap()
}

/// Every code that the manual lists. A unit test holds that list to the program's own.
pub(crate) fn problem_codes() -> BTreeSet<String> {
    let page = read("docs/problems.md");
    let first_cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split(" |").next());
    first_cells.flat_map(|cell| cell.split(", ")).map(|code| code.trim_matches('`').to_owned()).collect()
}

fn manual() -> impl Iterator<Item = PathBuf> {
    let pages = files_under(&repository("docs")).into_iter().map(|page| Path::new("docs").join(page));
    pages.filter(|page| page.extension().unwrap() == "md").chain(["README.md".into()])
}

#[test]
fn the_rows_of_each_table_in_the_manual_have_the_same_columns() {
    for page in manual() {
        let text = read(&page).replace("\\|", "");
        for rows in Vec::from_iter(text.lines()).windows(2) {
            let is_table = rows.iter().all(|row| row.starts_with('|'));
            assert!(
                !is_table || rows[0].matches('|').count() == rows[1].matches('|').count(),
                "{page:?}: {rows:#?}"
            );
        }
    }
}

#[test]
fn the_links_in_the_manual_lead_somewhere() {
    for page in manual() {
        for link in read(&page).split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_heading = |line: &str| {
                line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-").replace(['`', ','], "")
                    == anchor
            };
            let is_there = repository("").join(&target).exists()
                && (anchor.is_empty() || read(&target).lines().any(is_heading));
            assert!(is_there || link.starts_with("https:"), "{} links to {link}", page.display());
        }
    }
}
