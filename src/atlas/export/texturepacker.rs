//! TexturePacker's JSON hash, as PixiJS and Phaser read it.

use serde_json::{Map as Object, Value, json};

use super::common::{TextFile, albedo, frame_name, frames_on, image, stem, tidy};
use crate::atlas::manifest::{FrameEntry, Manifest};
use crate::base::maps::{Alpha, Map};
use crate::base::table::Named;

pub(super) fn file(manifest: &Manifest, page: usize) -> TextFile {
    let sheet = |page| format!("{}.sheet.json", stem(albedo(manifest, page)));
    let frames: Object<_, _> = frames_on(manifest, page).map(|(name, frame)| (name, entry(frame))).collect();
    // A clip that spans pages is listed whole, once.
    let animations: Object<_, _> = (manifest.clips.iter().filter(|(_, clip)| clip.frames[0].page == page))
        .map(|(name, clip)| (name.clone(), clip.frames.iter().map(|frame| frame_name(name, frame)).collect()))
        .collect();
    let mut meta = json!({
        "app": "vfxbake",
        "version": "1.0",
        "image": albedo(manifest, page),
        "format": "RGBA8888",
        "size": { "w": manifest.page_size(page).width, "h": manifest.page_size(page).height },
        "scale": manifest.scale.unwrap_or(1.0).to_string(),
        "premultipliedAlpha": manifest.alpha == Alpha::Premultiplied.name(),
    });
    if let Some(normals) = image(manifest, page, Map::Normal) {
        meta["normalMap"] = normals.into();
    }
    if manifest.pages.len() > 1 {
        meta["related_multi_packs"] =
            (0..manifest.pages.len()).filter(|&other| other != page).map(sheet).collect();
    }
    (sheet(page), format!("{:#}\n", json!({ "frames": frames, "animations": animations, "meta": meta })))
}

fn entry(frame: &FrameEntry) -> Value {
    let FrameEntry { x, y, w, h, offset: [left, top], source_size: [width, height], .. } = *frame;
    let [across, down] = frame.untrimmed_pivot().map(tidy);
    // Phaser reads `pivot`, and PixiJS `anchor`.
    let pivot = json!({ "x": across, "y": down });
    json!({
        "frame": { "x": x, "y": y, "w": w, "h": h },
        "rotated": false,
        "trimmed": w != width || h != height,
        "spriteSourceSize": { "x": left, "y": top, "w": w, "h": h },
        "sourceSize": { "w": width, "h": height },
        "pivot": pivot,
        "anchor": pivot,
        "duration": tidy(1000.0 * frame.duration),
    })
}
