//! Describes a baked atlas in the forms that engines read.

pub(crate) mod cocos;
mod godot;
mod plist;
mod texturepacker;

use crate::atlas::manifest::{FrameEntry, Manifest};
use crate::base::maps::Map;
use crate::base::problem::Problem;
use crate::base::settings::Named;
use crate::codec::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Export {
    Cocos,
    Plist,
    TexturePacker,
    Godot,
}

impl Named for Export {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("cocos", Export::Cocos),
        ("plist", Export::Plist),
        ("texturepacker", Export::TexturePacker),
        ("godot", Export::Godot),
    ];
}

/// A path inside the output folder, and its text.
pub(crate) type TextFile = (String, String);

/// The formats that a sheet may point at, the best first.
const IMAGES: [Format; 2] = [Format::Png, Format::Webp];

impl Export {
    /// Fails if it would point at an image that the bake does not make.
    pub(crate) fn check(self, maps: &[Map], formats: &[Format]) -> Result<(), Problem> {
        let needs = |what: &str, hint: &str| {
            let message = format!("the `{}` export needs {what}", self.name());
            Err(Problem::error("conflicting-keys", message).with_hint(hint))
        };
        if !maps.contains(&Map::Albedo) {
            return needs("an albedo", "add \"albedo\" to `maps`");
        }
        if self != Export::Cocos && !IMAGES.iter().any(|format| formats.contains(format)) {
            return needs("a PNG or a WebP", "add \"png\" to `formats`");
        }
        Ok(())
    }

    /// All but its textures, which are written with the pages.
    pub(crate) fn files(self, manifest: &Manifest) -> Vec<TextFile> {
        let pages = 0..manifest.pages.len();
        match self {
            Export::Cocos => cocos::files(manifest),
            Export::Plist => pages.map(|page| plist::file(manifest, page)).collect(),
            Export::TexturePacker => pages.map(|page| texturepacker::file(manifest, page)).collect(),
            Export::Godot => vec![godot::file(manifest)],
        }
    }
}

fn image(manifest: &Manifest, page: usize, map: Map) -> Option<&str> {
    let names = manifest.pages[page].get(map.name())?;
    IMAGES.iter().find_map(|format| names.get(format.name())).map(String::as_str)
}

fn albedo(manifest: &Manifest, page: usize) -> &str {
    image(manifest, page, Map::Albedo).expect("the recipe was checked")
}

fn stem(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

fn frame_name(clip: &str, frame: &FrameEntry) -> String {
    format!("{clip}_{:03}.png", frame.index)
}

fn frames_on(manifest: &Manifest, page: usize) -> impl Iterator<Item = (String, &FrameEntry)> {
    manifest.clips.iter().flat_map(move |(name, clip)| {
        clip.frames
            .iter()
            .filter(move |frame| frame.page == page)
            .map(|frame| (frame_name(name, frame), frame))
    })
}

/// Without the noise that a trip through the trimmed rectangle leaves.
fn tidy(number: f64) -> f64 {
    (number * 1e9).round() / 1e9 + 0.0
}
