//! TexturePacker's JSON hash, as PixiJS and Phaser read it.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::common::{self, Region, TextFile, albedo, image, stem, tidy};
use crate::atlas::manifest::{FrameEntry, Manifest};
use crate::base::borders::Borders;
use crate::base::maps::{Alpha, Map};
use crate::base::table::Named;

#[derive(Serialize)]
struct Hash<'a> {
    frames: IndexMap<String, HashFrame>,
    animations: IndexMap<&'a str, Vec<String>>,
    meta: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct HashFrame {
    frame: HashRect,
    rotated: bool,
    trimmed: bool,
    sprite_source_size: HashRect,
    source_size: Sides,
    /// Phaser reads this, and PixiJS `anchor`.
    pivot: Fractions,
    #[serde(skip_serializing_if = "Option::is_none")]
    anchor: Option<Fractions>,
    duration: f64,
    #[serde(flatten)]
    nine_slice: Option<Value>,
}

#[derive(Serialize)]
struct HashRect {
    x: u32,
    y: u32,
    w: u32,
    h: u32,
}

#[derive(Serialize)]
struct Sides {
    w: u32,
    h: u32,
}

#[derive(Clone, Copy, Serialize)]
struct Fractions {
    x: f64,
    y: f64,
}

pub(super) fn file(manifest: &Manifest, page: usize, regions: &[Region]) -> TextFile {
    let (sheet, scale) =
        (|page| format!("{}.sheet.json", stem(albedo(manifest, page))), manifest.scale.unwrap_or(1.0));
    // A clip that spans pages is listed whole, once.
    let starts = regions.iter().filter(|region| region.frame.index == 0 && !region.is_still());
    let animations = starts.map(|start| {
        (start.clip_name, common::regions(start.clip_name, start.clip).map(Region::name).collect())
    });
    let mut meta = json!({
        "app": "vfxbake",
        "version": "1.0",
        "image": albedo(manifest, page),
        "format": "RGBA8888",
        "size": { "w": manifest.page_size(page).width, "h": manifest.page_size(page).height },
        "scale": scale.to_string(),
        "premultipliedAlpha": manifest.alpha == Alpha::Premultiplied.name(),
    });
    if let Some(normals) = image(manifest, page, Map::Normal) {
        meta["normalMap"] = normals.into();
    }
    if manifest.pages.len() > 1 {
        meta["related_multi_packs"] =
            (0..manifest.pages.len()).filter(|&other| other != page).map(sheet).collect();
    }
    let frames = regions.iter().map(|&region| (region.name(), entry(region, scale))).collect();
    let text = serde_json::to_string_pretty(&Hash { frames, animations: animations.collect(), meta });
    (sheet(page), text.expect("it is plain data") + "\n")
}

fn entry(region: Region, scale: f64) -> HashFrame {
    let frame @ &FrameEntry { x, y, w, h, offset: [left, top], source_size: [width, height], .. } =
        region.frame;
    let [across, down] = frame.untrimmed_pivot().map(tidy);
    let pivot = Fractions { x: across, y: down };
    HashFrame {
        frame: HashRect { x, y, w, h },
        rotated: false,
        trimmed: w != width || h != height,
        sprite_source_size: HashRect { x: left, y: top, w, h },
        source_size: Sides { w: width, h: height },
        pivot,
        anchor: (!region.clip.is_unanchored).then_some(pivot),
        duration: tidy(1000.0 * frame.duration),
        nine_slice: region.clip.slice.map(|borders| nine_slice(borders, [width, height], scale)),
    }
}

fn nine_slice(
    Borders(widths @ [left, top, right, bottom]): Borders,
    [width, height]: [u32; 2],
    scale: f64,
) -> Value {
    // PixiJS divides a frame by the sheet's scale, but takes its borders as they are.
    let unscaled = widths.map(|width| tidy(f64::from(width) / scale));
    json!({
        "borders": { "left": unscaled[0], "top": unscaled[1], "right": unscaled[2], "bottom": unscaled[3] },
        "scale9Enabled": true,
        "scale9Borders": { "x": left, "y": top, "w": width - left - right, "h": height - top - bottom },
    })
}
