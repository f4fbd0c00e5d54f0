//! `vfxbake pack`: a bake of a recipe that the flags stand for.

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::{Value, json};

use super::baking;
use super::flags::{Caching, one_of};
use super::report::{Output, Report, usage};
use crate::atlas::Shape;
use crate::atlas::export::Export;
use crate::bake::Baker;
use crate::base::problem::{Problem, Result};
use crate::base::table::Named;
use crate::codec::format::Format;
use crate::files::inputs::name_of;
use crate::files::staging::folder_of;
use crate::recipe::Recipe;

/// The endings that name a sheet rather than an image.
const SHEETS: [(&str, Export); 7] = [
    ("json", Export::TexturePacker),
    ("sheet.json", Export::TexturePacker),
    ("plist", Export::Plist),
    ("tres", Export::Godot),
    ("atlas", Export::LibGdx),
    ("spine.atlas", Export::Spine),
    ("xml", Export::Starling),
];

/// What to say in place of a recipe's keys.
const FLAGS: [(&str, &str); 6] = [
    ("`atlas.maxSize`", "`--max-size`"),
    (", or give the clip a smaller `frame`", ", or use `--scale`"),
    ("`exclude` or `prefix`", "`--exclude`"),
    ("`exclude`", "`--exclude`"),
    ("set `pairMaps` to false", "use `--no-pair-maps`"),
    ("`atlas.padding`", "`--padding`"),
];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The sprites, at any depth. Each is named by its path in this folder
    folder: PathBuf,
    /// The image, such as ui.png, or the sheet, such as ui.atlas. The other files are named after it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A sheet to write; repeat it for more [default: what --out names, else texturepacker]
    #[arg(long = "export", value_name = "NAME", value_delimiter = ',', value_parser = one_of::<Export>())]
    exports: Vec<Export>,
    /// The sides that a page may have
    #[arg(long, value_parser = one_of::<Shape>(), default_value = "any")]
    shape: Shape,
    /// The longest side of a page. What does not fit goes on further pages
    #[arg(long, value_name = "PIXELS", default_value_t = 2048)]
    max_size: u32,
    /// Pixels on each side of a sprite, which repeat its edge
    #[arg(long, value_name = "PIXELS", default_value_t = 1)]
    padding: u32,
    /// Multiplies the size of every sprite
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    scale: f64,
    /// Leave out what this matches, such as 'wip/*'; repeat it for more
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Make an animation of each numbered run of images
    #[arg(long)]
    sequences: bool,
    /// Keep the clear borders of sprites
    #[arg(long)]
    no_trim: bool,
    /// Take an image such as ok_normal.png as a sprite, rather than as a map of ok.png
    #[arg(long)]
    no_pair_maps: bool,
    #[command(flatten)]
    caching: Caching,
}

/// The atlas's name, its format, and the sheet that `out` names if it does. Of two endings that fit, the longer is meant.
fn split(out: &Path) -> Result<(String, Format, Option<Export>), Problem> {
    let name = name_of(out);
    let images = Format::all().map(|format| (format.extension(), format, None));
    let endings = images.chain(SHEETS.map(|(ending, export)| (ending, Format::Png, Some(export))));
    let fitting =
        endings.clone().filter(|(ending, ..)| name.to_ascii_lowercase().ends_with(&format!(".{ending}")));
    let (ending, format, sheet) = fitting.max_by_key(|(ending, ..)| ending.len()).ok_or_else(|| {
        let endings = Vec::from_iter(endings.map(|(ending, ..)| ending));
        usage(format!("`{}` names neither an image nor a sheet", out.display()))
            .with_hint(format!("end it in one of: {}", endings.join(", ")))
    })?;
    Ok((name[..name.len() - ending.len() - 1].to_owned(), format, sheet))
}

fn recipe_keys(arguments: &Arguments) -> Result<Value, Problem> {
    let (name, format, sheet) = split(&arguments.out)?;
    let mut exports = Vec::from_iter(arguments.exports.iter().copied().chain(sheet));
    if exports.is_empty() {
        exports.push(Export::TexturePacker);
    }
    // A sheet must have an image that it can point at.
    let formats = [format, if format == Format::Webp { format } else { Format::Png }];
    Ok(json!({
        "name": name,
        "maps": ["albedo"],
        "formats": formats,
        "exports": exports,
        "scale": arguments.scale,
        "overrides": [],
        "atlas": {
            "layout": "maxrects",
            "shape": arguments.shape,
            "maxSize": arguments.max_size,
            "maxPages": 100_000,
            "padding": arguments.padding,
            "trim": !arguments.no_trim,
        },
        "sprites": [{
            "from": arguments.folder.to_string_lossy(),
            "exclude": arguments.exclude,
            "sequences": arguments.sequences,
            "pairMaps": !arguments.no_pair_maps,
        }],
    }))
}

fn in_terms_of_flags(problems: &mut [Problem]) {
    for problem in problems {
        FLAGS.iter().for_each(|(key, flag)| problem.replace(key, flag));
        problem.forget_unnamed_file();
    }
}

pub(super) fn run(arguments: Arguments, output: Output) -> Result<Report> {
    let (started, keys) = (Instant::now(), recipe_keys(&arguments)?);
    let baker = Baker::new(arguments.caching.options()?.out(folder_of(&arguments.out)))?;
    let pack = || {
        let recipe = baker.pool.install(|| Recipe::of_keys(&keys))?;
        Ok(baking::report(&baker, &baking::with_progress(&baker, &recipe, output)?, started.elapsed()))
    };
    let mut outcome: Result<Report> = pack();
    in_terms_of_flags(match &mut outcome {
        Ok(report) => &mut report.problems,
        Err(error) => error.problems_mut(),
    });
    outcome
}
