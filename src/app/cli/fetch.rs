//! `vfxbake fetch`

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, json};

use super::flags::RecipePath;
use super::report::{Output, Report, usage};
use crate::app::fetch::{ArchiveSource, Downloader, Fetcher};
use crate::app::studio::set_value;
use crate::base::code::Code;
use crate::base::problem::{Error, Problem, Result};
use crate::files::cache::variable;
use crate::files::digest::Digest;
use crate::files::inputs::Inputs;
use crate::files::names::folded;
use crate::files::packs::Pack;
use crate::files::roots::Roots;
use crate::recipe::{Recipe, pack_name};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    recipe: RecipePath,
    /// Get each pack from MIRROR/NAME.zip, in place of its URL [default: VFXBAKE_MIRROR]
    #[arg(long, value_name = "URL|DIR")]
    mirror: Option<String>,
    /// Get a new pack from its own address, and pin it in the recipe
    #[arg(long, value_name = "URL")]
    add: Option<String>,
    /// What the recipe calls the new pack [default: its file's name]
    #[arg(long, requires = "add")]
    name: Option<String>,
    /// Only say which packs are here, and which are missing
    #[arg(long, conflicts_with = "add")]
    list: bool,
    /// How long a server may be silent
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

pub(super) fn run(arguments: Arguments, output: Output) -> Result<Report> {
    let file = Recipe::file_at(&arguments.recipe.path);
    let roots = Recipe::roots_of(&file)?;
    if arguments.list {
        let status = |pack: &Pack| if pack.is_fetched(&Inputs::default()) { "present" } else { "missing" };
        return Ok(report(roots.packs.iter().map(|pack| (pack, status(pack)))));
    }
    // It draws only on a terminal.
    let bar = if output.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
    let style = ProgressStyle::with_template("{bar:40} {bytes}/{total_bytes} {bytes_per_sec}");
    bar.set_style(style.expect("the template is valid"));
    let say = |text: &str| bar.suspend(|| output.say(text));
    let start = || {
        let downloader = Downloader::new(Duration::from_secs(arguments.timeout.into()), &bar);
        Fetcher::new(downloader, || say("Waiting for another fetch to finish"))
    };
    let outcome = match &arguments.add {
        Some(url) => add(url, arguments.name.as_deref(), &file, &roots, &start()?),
        None => {
            let mirror = arguments.mirror.clone().or_else(|| variable("VFXBAKE_MIRROR")?.into_string().ok());
            let mirror = mirror.map(|mirror| ArchiveSource::parse(&mirror, Path::new(""))).transpose()?;
            fetch_missing(&roots, |pack| {
                let from = match &mirror {
                    Some(mirror) => mirror.archive(&pack.name),
                    None => ArchiveSource::parse(&pack.url, &roots.project)?,
                };
                let fetcher = start()?;
                // The fetch that this one waited for may have brought it.
                if !pack.is_intact() {
                    say(&format!("Fetching {} from {from}", pack.name));
                    fetcher.fetch(&from, Some(pack.sha256))?;
                }
                Ok(())
            })
        }
    };
    bar.finish_and_clear();
    outcome
}

/// One pack's failure does not keep the others away.
fn fetch_missing(roots: &Roots, fetch: impl Fn(&Pack) -> Result<(), Problem>) -> Result<Report> {
    let (mut statuses, mut problems) = (Vec::new(), Vec::new());
    for pack in &roots.packs {
        let is_there = pack.is_intact();
        problems
            .extend((!is_there).then(|| fetch(pack).err()).flatten().map(|problem| problem.at(&pack.origin)));
        statuses.push((pack, if is_there { "present" } else { "fetched" }));
    }
    Error::check(problems)?;
    let problems = roots.packs.iter().filter_map(|pack| changed_origin(pack, &roots.project)).collect();
    Ok(Report { problems, ..report(statuses.into_iter()) })
}

/// A note, if a pack is from a file on this machine that is no longer the pinned one. A new machine would fail on it.
fn changed_origin(pack: &Pack, project: &Path) -> Option<Problem> {
    let ArchiveSource::Disk(path) = ArchiveSource::parse(&pack.url, project).ok()? else { return None };
    let file = path.is_file().then(|| File::open(&path))?;
    let digest = file.and_then(Digest::of_stream).ok().filter(|&digest| digest != pack.sha256)?;
    let problem = Problem::new(Code::WrongDigest, format!("`{}` has changed since it was pinned", pack.url));
    Some(
        problem
            .at(&pack.origin)
            .with_hint(format!("to use it, set `sha256` to {digest} and fetch again"))
            .into_note(),
    )
}

/// No mirror is asked: there is no digest yet to hold it to.
fn add(url: &str, name: Option<&str>, file: &Path, roots: &Roots, fetcher: &Fetcher) -> Result<Report> {
    let from = ArchiveSource::parse(url, &roots.project)?;
    let of_this_url = roots.packs.iter().find(|pack| pack.url == url).map(|pack| pack.name.clone());
    let name = name
        .map(str::to_owned)
        .or(of_this_url)
        .unwrap_or_else(|| from.stem().to_lowercase().replace(' ', "_"));
    let name =
        pack_name(&name).map_err(|problem| usage(problem.message()).with_hint("give the pack a `--name`"))?;
    if name.starts_with(['_', '$']) {
        return Err(usage(format!("a recipe ignores the key `{name}`"))
            .with_hint("give the pack a `--name`")
            .into());
    }
    match roots.packs.iter().find(|pack| folded(&pack.name) == folded(&name)) {
        Some(pinned) if pinned.url == url => drop(fetcher.fetch(&from, Some(pinned.sha256))?),
        Some(other) => {
            let problem =
                Problem::new(Code::RepeatedKey, format!("the recipe has a pack `{name}` from another URL"));
            return Err(problem
                .at(&other.origin)
                .with_hint("give the new one a `--name`, or remove the old")
                .into());
        }
        None => {
            let entry = json!({ "url": url, "sha256": fetcher.fetch(&from, None)? });
            set_value(file, &[json!("packs"), json!(name)], &entry)?;
        }
    }
    let packs = Recipe::roots_of(file)?.packs;
    Ok(report(packs.iter().filter(|pack| folded(&pack.name) == folded(&name)).map(|pack| (pack, "pinned"))))
}

fn report<'a>(statuses: impl Iterator<Item = (&'a Pack, &'static str)>) -> Report {
    let (mut lines, mut packs) = (Vec::new(), Map::new());
    for (pack @ Pack { name, url, sha256, .. }, status) in statuses {
        lines.push(format!("{status:7}  pack:{name}  {url}"));
        let folder = pack.files().display().to_string();
        packs.insert(
            name.clone(),
            json!({ "status": status, "url": url, "sha256": sha256, "folder": folder }),
        );
    }
    lines.extend(
        lines.is_empty().then(|| "The recipe has no packs. `vfxbake fetch --add URL` adds one.".to_owned()),
    );
    Report { summary: lines.join("\n"), details: json!({ "packs": packs }), problems: Vec::new() }
}
