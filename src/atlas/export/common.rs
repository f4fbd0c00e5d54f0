//! What the exporters share: the names of images and frames, and the form of their result.

use crate::atlas::manifest::{FrameEntry, Manifest};
use crate::base::maps::Map;
use crate::base::table::Named;
use crate::codec::format::Format;

/// A path inside the output folder, and its text.
pub(crate) type TextFile = (String, String);

/// The formats that a sheet may point at, the best first.
pub(super) const IMAGES: [Format; 2] = [Format::Png, Format::Webp];

pub(super) fn image(manifest: &Manifest, page: usize, map: Map) -> Option<&str> {
    let names = manifest.pages[page].get(map.name())?;
    IMAGES.iter().find_map(|format| names.get(format.name())).map(String::as_str)
}

pub(super) fn albedo(manifest: &Manifest, page: usize) -> &str {
    image(manifest, page, Map::Albedo).expect("the recipe was checked")
}

pub(super) fn stem(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

pub(super) fn frame_name(clip: &str, frame: &FrameEntry) -> String {
    format!("{clip}_{:03}.png", frame.index)
}

pub(super) fn frames_on(manifest: &Manifest, page: usize) -> impl Iterator<Item = (String, &FrameEntry)> {
    manifest.clips.iter().flat_map(move |(name, clip)| {
        clip.frames
            .iter()
            .filter(move |frame| frame.page == page)
            .map(|frame| (frame_name(name, frame), frame))
    })
}

/// Without the noise that a trip through the trimmed rectangle leaves.
pub(super) fn tidy(number: f64) -> f64 {
    (number * 1e9).round() / 1e9 + 0.0
}
