//! The `.atlas` text of libGDX and Spine. It has the older of the format's two sets of fields, which every version
//! reads. Only `pma` is of the newer.

use std::fmt::Write;

use super::common::{Region, albedo, stem};
use super::spelling::{IN_LINES, spelt};
use crate::atlas::manifest::{FrameEntry, Manifest};
use crate::base::borders::Borders;
use crate::base::maps::Alpha;
use crate::base::table::Named;

/// A region's name, and its place in an animation.
pub(super) type Naming = fn(Region) -> (String, Option<usize>);

/// libGDX finds all the frames of an animation by one name.
pub(super) const BY_CLIP: Naming =
    |region| (region.clip_name.to_owned(), (!region.is_still()).then_some(region.frame.index));

/// Spine finds each region by a name of its own.
pub(super) const BY_FRAME: Naming = |region| (stem(&region.name()).to_owned(), None);

pub(super) fn text(manifest: &Manifest, pages: &[Vec<Region>], naming: Naming) -> String {
    let mut text = String::new();
    for (page, regions) in pages.iter().enumerate() {
        let (image, size) = (albedo(manifest, page), manifest.page_size(page));
        let is_tile = matches!(regions[..], [only] if only.clip.tile && [only.frame.w, only.frame.h] == size.to_array());
        let ([width, height], repeat) = (size.to_array(), if is_tile { "xy" } else { "none" });
        _ = writeln!(
            text,
            "\n{image}\nsize: {width}, {height}\nformat: RGBA8888\nfilter: Linear, Linear\nrepeat: {repeat}"
        );
        if manifest.alpha == Alpha::Premultiplied.name() {
            text += "pma: true\n";
        }
        regions.iter().for_each(|&region| write_region(&mut text, region, naming));
    }
    text
}

fn write_region(text: &mut String, region: Region, naming: Naming) {
    let FrameEntry { x, y, w, h, offset: [left, top], source_size: [width, height], .. } = *region.frame;
    let (name, index) = naming(region);
    _ = writeln!(text, "{}\n  rotate: false\n  xy: {x}, {y}\n  size: {w}, {h}", spelt(&name, IN_LINES));
    for (key, borders) in [("split", region.clip.slice), ("pad", region.clip.slice_padding)] {
        if let Some(Borders([left, top, right, bottom])) = borders {
            _ = writeln!(text, "  {key}: {left}, {right}, {top}, {bottom}");
        }
    }
    // The offset is from the bottom left.
    let (below, index) = (height - top - h, index.map_or(-1, |index| index as i64));
    _ = writeln!(text, "  orig: {width}, {height}\n  offset: {left}, {below}\n  index: {index}");
}
