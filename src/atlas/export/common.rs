//! What the exporters share: the names of images and frames, and the form of their result.

use crate::atlas::manifest::{ClipEntry, FrameEntry, Manifest};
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

/// A sprite's frame has its own path. Any other is numbered.
pub(crate) fn frame_name(clip: &str, index: usize, own: Option<&String>) -> String {
    own.cloned().unwrap_or_else(|| format!("{clip}_{index:03}.png"))
}

/// A frame, with all that an export may say of it.
#[derive(Clone, Copy)]
pub(super) struct Region<'a> {
    pub(super) clip_name: &'a str,
    pub(super) clip: &'a ClipEntry,
    pub(super) frame: &'a FrameEntry,
}

impl Region<'_> {
    pub(super) fn name(self) -> String {
        frame_name(self.clip_name, self.frame.index, self.frame.name.as_ref())
    }

    /// Whether it is a sprite that is part of no animation.
    pub(super) fn is_still(self) -> bool {
        self.frame.name.is_some() && self.clip.frames.len() == 1
    }
}

pub(super) fn regions<'a>(clip_name: &'a str, clip: &'a ClipEntry) -> impl Iterator<Item = Region<'a>> {
    clip.frames.iter().map(move |frame| Region { clip_name, clip, frame })
}

/// By page.
pub(super) fn regions_by_page(manifest: &Manifest) -> Vec<Vec<Region<'_>>> {
    let mut pages = vec![Vec::new(); manifest.pages.len()];
    manifest
        .clips
        .iter()
        .flat_map(|(name, clip)| regions(name, clip))
        .for_each(|region| pages[region.frame.page].push(region));
    pages
}

/// Without the noise that a trip through the trimmed rectangle leaves.
pub(super) fn tidy(number: f64) -> f64 {
    (number * 1e9).round() / 1e9 + 0.0
}
