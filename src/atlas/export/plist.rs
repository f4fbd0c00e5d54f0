//! The Cocos property list, format 3. Its offsets and anchors run y up.

use super::common::{TextFile, albedo, frames_on, stem, tidy};
use crate::atlas::manifest::{FrameEntry, Manifest};
use crate::base::code::Code;
use crate::base::maps::Alpha;
use crate::base::problem::Problem;
use crate::base::table::Named;

pub(super) fn file(manifest: &Manifest, page: usize) -> TextFile {
    let frames: String = frames_on(manifest, page).map(|(name, frame)| entry(&name, frame)).collect();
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

fn escaped(text: &str) -> String {
    let letter = |letter| match letter {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '\t' | '\n' | '\r' => format!("&#{};", u32::from(letter)),
        _ if is_outside_xml(letter) => letter.escape_unicode().to_string(),
        _ => letter.to_string(),
    };
    text.chars().map(letter).collect()
}

/// XML cannot hold these at all, even escaped.
fn is_outside_xml(letter: char) -> bool {
    matches!(letter, ..' ' | '\u{fffe}' | '\u{ffff}') && !"\t\n\r".contains(letter)
}

/// A note, if a clip's name has to be spelt differently here.
pub(super) fn respelt(clip: &str) -> Option<Problem> {
    let letter = clip.chars().find(|&letter| is_outside_xml(letter))?.escape_unicode();
    let message = format!("a plist cannot hold the control character in {clip:?}, and spells it `{letter}`");
    Some(
        Problem::new(Code::RespeltName, message)
            .with_hint("rename the clip, so that every export names it alike"),
    )
}
