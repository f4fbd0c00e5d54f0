//! The XML of Starling and Sparrow, which HaxeFlixel and Phaser read too.

use std::fmt::Write;

use super::common::{Region, TextFile, albedo, stem, tidy};
use super::spelling::escaped;
use crate::atlas::manifest::{FrameEntry, Manifest};

pub(super) fn file(manifest: &Manifest, page: usize, regions: &[Region]) -> TextFile {
    let (image, [width, height]) = (albedo(manifest, page), manifest.page_size(page).to_array());
    let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    _ = writeln!(text, r#"<TextureAtlas imagePath="{}" width="{width}" height="{height}">"#, escaped(image));
    for region in regions {
        let FrameEntry { x, y, w, h, offset, source_size: [width, height], .. } = *region.frame;
        let name = escaped(stem(&region.name()));
        _ = write!(text, r#"  <SubTexture name="{name}" x="{x}" y="{y}" width="{w}" height="{h}""#);
        if [w, h] != [width, height] {
            // The untrimmed frame, from the stored rectangle's top left.
            let [left, top] = offset.map(|offset| -i64::from(offset));
            _ = write!(
                text,
                r#" frameX="{left}" frameY="{top}" frameWidth="{width}" frameHeight="{height}""#
            );
        }
        if !region.clip.is_unanchored {
            let [across, down] = region.frame.untrimmed_anchor().map(tidy);
            _ = write!(text, r#" pivotX="{across}" pivotY="{down}""#);
        }
        text += "/>\n";
    }
    (format!("{}.xml", stem(image)), text + "</TextureAtlas>\n")
}
