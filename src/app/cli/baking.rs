//! What `bake` and `pack` print, as they work and when they are done.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use serde_json::{Map, json};

use super::report::{Output, Report, backend_json, backend_text, file_json};
use crate::bake::{Bake, Baker, MadeAtlas, MadeTarget, Overdraw, WAITING};
use crate::base::problem::{Result, count};
use crate::files::staging::Staged;
use crate::recipe::Recipe;

pub(super) fn with_progress(baker: &Baker, recipe: &Recipe, output: Output) -> Result<Bake> {
    let folder = baker.folder(baker.atlases(recipe)?[0]);
    // It draws only on a terminal.
    let bar = if output.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
    bar.set_style(ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}").expect("the template is valid"));
    let bake = baker.bake_observed(recipe, &|unit, done, total| {
        if unit == WAITING {
            bar.suspend(|| {
                output.say(&format!("Waiting for another bake to finish with {}", folder.display()))
            });
        }
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        bar.set_message(unit);
    });
    bar.finish_and_clear();
    bake
}

pub(super) fn files(bake: &Bake) -> impl Iterator<Item = (PathBuf, &Staged)> {
    bake.atlases.iter().flat_map(|atlas| atlas.files.iter().map(|file| (atlas.folder.join(&file.name), file)))
}

fn describe(atlas: &MadeAtlas) -> String {
    let sizes = |target: &MadeTarget| {
        let [memory, download] =
            [target.gpu_bytes, target.download_bytes].map(|bytes| HumanBytes(bytes as u64));
        format!("\n  {}: {}, {memory} on a GPU, {download} to download", target.name, atlas.pages())
    };
    let saving = |overdraw: Overdraw| {
        format!("\n  Polygons draw {:.0}% fewer pixels than rectangles", 100.0 * overdraw.saved)
    };
    let scales =
        Vec::from_iter(atlas.pixels_per_unit.iter().map(|(actor, scale)| format!("{actor} {scale:.2}")));
    let scales = (!scales.is_empty()).then(|| format!("\n  pixelsPerUnit: {}", scales.join(", ")));
    format!(
        "\n{} and {}, {}; {} rewritten{}{}{}",
        atlas.manifest_path().display(),
        count(atlas.files.len() - 1, "other file"),
        HumanBytes(atlas.files.iter().map(|file| file.content.bytes).sum()),
        atlas.files.iter().filter(|file| file.is_new).count(),
        atlas.target.as_ref().map(sizes).unwrap_or_default(),
        atlas.overdraw.map(saving).unwrap_or_default(),
        scales.unwrap_or_default(),
    )
}

pub(super) fn report(baker: &Baker, bake: &Bake, time: Duration) -> Report {
    let (maker, each) = (&bake.atlases[0].maker, String::from_iter(bake.atlases.iter().map(describe)));
    let summary = format!("{}, on {}{each}", bake.summary(time), backend_text(&baker.devices, maker));
    let clips = bake.cached().map(|(name, cached)| (name.to_owned(), json!({ "cached": cached })));
    let mut details = json!({
        "backend": backend_json(&baker.devices, maker),
        "clips": Map::from_iter(clips),
        "files": Vec::from_iter(files(bake).map(|(path, file)| file_json(&path, file))),
        "stages": bake.stages,
    });
    for (atlas, target) in bake.atlases.iter().filter_map(|atlas| Some((atlas, atlas.target.as_ref()?))) {
        details["targets"][&target.name] = json!({
            "manifest": atlas.manifest_path().display().to_string(),
            "framesRendered": target.frames_rendered,
            "gpuBytes": target.gpu_bytes,
            "downloadBytes": target.download_bytes,
        });
        atlas
            .overdraw
            .into_iter()
            .for_each(|overdraw| details["targets"][&target.name]["overdraw"] = json!(overdraw));
    }
    bake.atlases[0].overdraw.into_iter().for_each(|overdraw| details["overdraw"] = json!(overdraw));
    for (actor, scale) in &bake.atlases[0].pixels_per_unit {
        details["actors"][actor] = json!({ "pixelsPerUnit": scale });
    }
    Report { summary, details, problems: bake.remarks.all().to_vec() }
}
