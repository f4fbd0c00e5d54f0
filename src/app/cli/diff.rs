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
use crate::files::inputs::{Inputs, name_of};
use crate::files::listing::Listing;
use crate::files::staging::folder_of;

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

/// One manifest, or every manifest in a folder.
fn manifests_at(path: &Path) -> Result<Vec<PathBuf>, Problem> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    Ok(Inputs::default().list(path)?.into_iter().filter(|file| Listing::is_at(file)).collect())
}

/// Opens those manifests, or those of the targets in a folder. Each comes with a label.
fn atlases(path: &Path, has_targets: bool) -> Result<Vec<(String, Baked<'static>)>, Problem> {
    let mut manifests = manifests_at(path)?;
    if has_targets {
        let folders = Inputs::default().list(path)?.into_iter().filter(|entry| entry.is_dir());
        manifests = folders.flat_map(|folder| manifests_at(&folder)).flatten().collect();
    }
    if manifests.is_empty() {
        let problem =
            Problem::new(Code::MissingFile, format!("there is no readable manifest in `{}`", path.display()));
        return Err(problem.with_hint("name a folder that `vfxbake bake` wrote to"));
    }
    let open = |file: &PathBuf| {
        let (baked, target) = (Baked::open(file)?, has_targets.then(|| name_of(folder_of(file)) + "/"));
        Ok((format!("{}{}/", target.unwrap_or_default(), baked.manifest.name), baked))
    };
    manifests.iter().map(open).collect()
}

pub(super) fn run(arguments: Arguments) -> Result<Report> {
    arguments.threads.install(|| {
        let has_targets =
            manifests_at(&arguments.old)?.is_empty() && manifests_at(&arguments.new)?.is_empty();
        let sides = [atlases(&arguments.old, has_targets)?, atlases(&arguments.new, has_targets)?];
        // Atlases are paired by name, except that with only one on each side the names need not match.
        let are_several = sides.iter().any(|side| side.len() > 1);
        let mut pairs = BTreeMap::<String, [Option<&Baked>; 2]>::new();
        for (side, (label, baked)) in
            (0..2).flat_map(|side| sides[side].iter().map(move |baked| (side, baked)))
        {
            pairs.entry(if are_several { label.clone() } else { String::new() }).or_default()[side] =
                Some(baked);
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
                    .flat_map(|(_, baked)| baked.manifest.files.keys().map(|name| baked.path(name))),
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
