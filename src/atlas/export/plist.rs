//! The Cocos property list, format 3. Its offsets and anchors run y up.

use super::common::{Region, TextFile, albedo, stem, tidy};
use super::spelling::escaped;
use crate::atlas::manifest::{FrameEntry, Manifest};
use crate::base::maps::Alpha;
use crate::base::table::Named;

pub(super) fn file(manifest: &Manifest, page: usize, regions: &[Region]) -> TextFile {
    let frames: String = regions.iter().map(|region| entry(&region.name(), region.frame)).collect();
    let (image, is_premultiplied) =
        (escaped(albedo(manifest, page)), manifest.alpha == Alpha::Premultiplied.name());
    let [width, height] = manifest.page_size(page).to_array();
    let text = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>frames</key>
  <dict>{frames}
  </dict>
  <key>metadata</key>
  <dict>
    <key>format</key><integer>3</integer>
    <key>pixelFormat</key><string>RGBA8888</string>
    <key>premultiplyAlpha</key><{is_premultiplied}/>
    <key>realTextureFileName</key><string>{image}</string>
    <key>size</key><string>{{{width},{height}}}</string>
    <key>textureFileName</key><string>{image}</string>
  </dict>
</dict>
</plist>
"#
    );
    (format!("{}.plist", stem(albedo(manifest, page))), text)
}

fn entry(name: &str, frame: &FrameEntry) -> String {
    let FrameEntry { x, y, w, h, offset: [left, top], source_size: [width, height], .. } = *frame;
    let from_centre =
        |start: u32, kept: u32, whole: u32| f64::from(2 * start + kept) / 2.0 - f64::from(whole) / 2.0;
    let (right, up) = (from_centre(left, w, width), tidy(-from_centre(top, h, height)));
    let (name, [across, down]) = (escaped(name), frame.untrimmed_pivot().map(tidy));
    let above = tidy(1.0 - down);
    format!(
        "
    <key>{name}</key>
    <dict>
      <key>aliases</key><array/>
      <key>anchor</key><string>{{{across},{above}}}</string>
      <key>spriteOffset</key><string>{{{right},{up}}}</string>
      <key>spriteSize</key><string>{{{w},{h}}}</string>
      <key>spriteSourceSize</key><string>{{{width},{height}}}</string>
      <key>textureRect</key><string>{{{{{x},{y}}},{{{w},{h}}}}}</string>
      <key>textureRotated</key><false/>
    </dict>"
    )
}
