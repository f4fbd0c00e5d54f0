//! `vfxbake diff`: compares two bakes, clip by clip.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, json};

use super::flags::{SheetFile, Threads};
use super::report::Report;
use crate::base::code::Code;
use crate::base::problem::{Problem, Result};
use crate::check::baked::Baked;
use crate::check::review::{self, Change};
use crate::files::inputs::Inputs;
use crate::files::listing::Listing;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// An output folder, or a manifest
    old: PathBuf,
    /// Another
    new: PathBuf,
    /// Draw the old frames, the new ones and their difference
    #[arg(long, value_name = "FILE.png", value_parser = SheetFile::parse)]
    sheet: Option<SheetFile>,
    #[command(flatten)]
    threads: Threads,
}

/// Opens one manifest, or every manifest in a folder.
fn atlases(path: &Path) -> Result<Vec<Baked<'static>>, Problem> {
    if path.is_file() {
        return Ok(vec![Baked::open(path)?]);
    }
    let mut manifests = Inputs::default().list(path)?;
    manifests.retain(|file| Listing::is_at(file));
    if manifests.is_empty() {
        let problem =
            Problem::new(Code::MissingFile, format!("there is no readable manifest in `{}`", path.display()));
        return Err(problem.with_hint("name a folder that `vfxbake bake` wrote to"));
    }
    manifests.iter().map(|file| Baked::open(file)).collect()
}

pub(super) fn run(arguments: Arguments) -> Result<Report> {
    arguments.threads.install(|| {
        let sides = [atlases(&arguments.old)?, atlases(&arguments.new)?];
        // Atlases are paired by name, except that with only one on each side the names need not match.
        let are_several = sides.iter().any(|side| side.len() > 1);
        let mut pairs = BTreeMap::<String, [Option<&Baked>; 2]>::new();
        for (side, baked) in (0..2).flat_map(|side| sides[side].iter().map(move |baked| (side, baked))) {
            pairs
                .entry(if are_several { format!("{}/", baked.manifest.name) } else { String::new() })
                .or_default()[side] = Some(baked);
        }
        let mut changes = Vec::new();
        for (prefix, pair @ [old, new]) in pairs {
            changes.extend(
                review::compare(old, new)?
                    .into_iter()
                    .map(|(name, change)| (format!("{prefix}{name}"), pair, name, change)),
            );
        }
        if let Some(sheet) = &arguments.sheet {
            let picture = review::side_by_side(
                changes.iter().map(|(_, pair, name, change)| (*pair, name.as_str(), change)),
            )?;
            sheet.write(
                &picture,
                sides
                    .iter()
                    .flatten()
                    .flat_map(|baked| baked.manifest.files.keys().map(|name| baked.path(name))),
            )?;
        }
        let lines: Vec<_> = (changes.iter().filter(|(.., change)| !matches!(change, Change::Unchanged)))
            .map(|(title, .., change)| format!("{title} {change}\n"))
            .collect();
        let summary = format!("{}Clips that differ: {} of {}", lines.concat(), lines.len(), changes.len());
        let clips: Map<_, _> =
            changes.into_iter().map(|(title, .., change)| (title, json!(change))).collect();
        Ok(Report {
            summary,
            details: json!({ "same": lines.is_empty(), "clips": clips }),
            problems: Vec::new(),
        })
    })
}
