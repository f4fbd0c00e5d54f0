//! `vfxbake find`

use std::path::Path;

use serde_json::json;

use super::report::Report;
use crate::app::catalogue;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// What the effect looks like. The project in the current folder is searched too
    words: Vec<String>,
}

pub(super) fn run(Arguments { words }: Arguments) -> Report {
    let results = catalogue::search(catalogue::entries(Path::new("")), &words.join(" "));
    let width = results.iter().map(|entry| entry.id.chars().count()).max().unwrap_or(0);
    let lines: Vec<_> =
        results.iter().map(|entry| format!("{:width$}  {}", entry.id, entry.description)).collect();
    let summary = if lines.is_empty() {
        "Nothing matches. `vfxbake find` lists every effect.".to_owned()
    } else {
        lines.join("\n")
    };
    Report { summary, details: json!({ "results": results }), problems: Vec::new() }
}
