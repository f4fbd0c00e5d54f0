//! Compares two atlases as a game would draw them, so moving a frame on its page or trimming it is not a difference.

use indexmap::IndexMap;
use serde::Serialize;

use super::lit::{green_is_down, lit};
use super::sheet::{self, Panel, Window};
use crate::atlas::manifest::{ClipEntry, FrameEntry};
use crate::base::code::Code;
use crate::base::maps::Map;
use crate::base::problem::Problem;
use crate::base::raster::{Image, distance, psnr, squared_distance};
use crate::base::table::Named;
use crate::check::baked::{Baked, Sprite, overlay};
use crate::codec::format::Format;

/// How one clip differs between two atlases. `frames` is the frame count before and after.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub(crate) enum Change {
    Unchanged,
    Added {
        frames: [usize; 2],
    },
    Removed {
        frames: [usize; 2],
    },
    Changed {
        /// The names of the properties that differ, and of the maps whose pixels differ.
        what: Vec<&'static str>,
        frames: [usize; 2],
        /// How many pixels differ, over the frames that both versions have.
        pixels: usize,
        largest_difference: u8,
        psnr: Option<f64>,
    },
}

/// The `[old, new]` formats to compare: both lossless if possible, else both of one scheme, else the least lossy.
fn formats(old: &Baked, new: &Baked) -> Result<[Format; 2], Problem> {
    let pairs =
        old.versions().into_iter().flat_map(|old| new.versions().into_iter().map(move |new| [old, new]));
    let best = pairs.min_by_key(|[old, new]| (old.scheme() != new.scheme(), old.is_lossy(), new.is_lossy()));
    best.ok_or_else(|| Problem::new(Code::BadAtlas, "an atlas has no pages").with_hint("bake it again"))
}

/// The change in each clip, by name. If one atlas is absent, every clip counts as added or removed.
pub(crate) fn compare(old: Option<&Baked>, new: Option<&Baked>) -> Result<IndexMap<String, Change>, Problem> {
    let mut changes = IndexMap::new();
    for (name, clip) in new.iter().flat_map(|new| &new.manifest.clips) {
        changes.insert(name.clone(), Change::Added { frames: [0, clip.frames.len()] });
    }
    for (name, clip) in old.iter().flat_map(|old| &old.manifest.clips) {
        changes.entry(name.clone()).or_insert(Change::Removed { frames: [clip.frames.len(), 0] });
    }
    if let Some((old, new)) = old.zip(new) {
        let formats = formats(old, new)?;
        let in_both = |name: &str, after: &ClipEntry| {
            Some((name.to_owned(), compare_clip([old, new], [old.manifest.clips.get(name)?, after], formats)))
        };
        for (name, change) in new.map_clips(&formats[1..], in_both).into_iter().flatten() {
            changes[&name] = change?;
        }
    }
    Ok(changes)
}

fn compare_clip(
    atlases: [&Baked; 2],
    clips @ [before, after]: [&ClipEntry; 2],
    formats: [Format; 2],
) -> Result<Change, Problem> {
    let pairs = || before.frames.iter().zip(&after.frames);
    let pivot = |frame: &FrameEntry, axis: usize| frame.untrimmed_pivot()[axis];
    let properties = [
        ("frames", before.frames.len() != after.frames.len()),
        ("timing", pairs().any(|(a, b)| (a.duration - b.duration).abs() > 1e-9)),
        ("loop", before.r#loop != after.r#loop),
        ("motionScale", (before.motion_scale, before.motion_flip) != (after.motion_scale, after.motion_flip)),
        ("slice", (before.slice, before.slice_padding) != (after.slice, after.slice_padding)),
        ("tile", before.tile != after.tile),
        ("size", pairs().any(|(a, b)| a.source_size != b.source_size)),
        ("pivot", pairs().any(|(a, b)| (0..2).any(|axis| (pivot(a, axis) - pivot(b, axis)).abs() > 1e-6))),
    ];
    let (mut maps, mut pixels, mut largest, mut squares, mut bytes) = ([false; Map::COUNT], 0, 0, 0.0, 0.0);
    for index in 0..pairs().len() {
        let [old, new] = [0, 1].map(|side| atlases[side].sprite(&clips[side].frames[index], formats[side]));
        let (old, new) = (old?, new?);
        Map::all().for_each(|map| maps[map as usize] |= old.has(map) != new.has(map));
        // For each pixel of the two frames, aligned by their pivots: its largest difference in any map.
        let mut apart: Vec<u8> = Vec::new();
        for map in Map::all().filter(|&map| old.has(map) && new.has(map)) {
            let pairs = overlay([&old, &new], map).flat_map(|[before, after]| before.into_iter().zip(after));
            for (at, (a, b)) in pairs.enumerate() {
                maps[map as usize] |= a != b;
                apart.resize(apart.len().max(at + 1), 0);
                apart[at] = apart[at].max(distance(a, b));
                squares += f64::from(squared_distance(a, b));
                // Pixels that are empty in both frames do not count toward the PSNR.
                bytes += if a | b == 0 { 0.0 } else { 4.0 };
            }
        }
        pixels += apart.iter().filter(|&&apart| apart > 0).count();
        largest = apart.into_iter().fold(largest, u8::max);
    }
    let differing = properties.into_iter().chain(Map::all().map(|map| (map.name(), maps[map as usize])));
    let what: Vec<_> = differing.filter(|(_, differs)| *differs).map(|(name, _)| name).collect();
    let (frames, psnr) = (clips.map(|clip| clip.frames.len()), (pixels > 0).then(|| psnr(squares, bytes)));
    Ok(if what.is_empty() {
        Change::Unchanged
    } else {
        Change::Changed { what, frames, pixels, largest_difference: largest, psnr }
    })
}

impl std::fmt::Display for Change {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Change::Unchanged => write!(f, "unchanged"),
            Change::Added { frames: [_, frames] } => write!(f, "added, frames: {frames}"),
            Change::Removed { frames: [frames, _] } => write!(f, "removed, frames: {frames}"),
            Change::Changed { what, frames: [before, after], pixels, largest_difference, psnr } => {
                write!(f, "changed: {}", what.join(", "))?;
                if before != after {
                    write!(f, "; frames: {before} to {after}")?;
                }
                psnr.iter().try_for_each(|psnr| {
                    write!(f, "; {pixels} pixels, by up to {largest_difference}, {psnr:.1} dB")
                })
            }
        }
    }
}

/// Draws each clip that differs as rows of old frames, new frames and heat maps of their difference. Each item of
/// `changes` is `([old, new] atlases, clip name, change)`.
pub(crate) fn side_by_side<'a>(
    changes: impl Iterator<Item = ([Option<&'a Baked<'a>>; 2], &'a str, &'a Change)>,
) -> Result<Image, Problem> {
    let mut panels = Vec::new();
    for (atlases, name, change) in changes.filter(|(.., change)| !matches!(change, Change::Unchanged)) {
        let sides: Vec<_> = atlases
            .into_iter()
            .flatten()
            .filter_map(|baked| Some((baked, baked.manifest.clips.get(name)?)))
            .collect();
        let (window, formats) = (
            Window::around(sides.iter().flat_map(|(_, clip)| &clip.frames)),
            formats(sides[0].0, sides[sides.len() - 1].0)?,
        );
        let mut rows = vec![Vec::new(); 3];
        for index in sheet::sampled(sides.iter().map(|(_, clip)| clip.frames.len()).max().unwrap_or(0)) {
            let mut sprites = Vec::new();
            for (((baked, clip), format), row) in sides.iter().zip(formats).zip(&mut rows) {
                let Some(frame) = clip.frames.get(index) else { continue };
                let (sprite, is_down) = (baked.sprite(frame, format)?, green_is_down(baked, clip));
                row.push(lit(&sprite, window, is_down));
                sprites.push(sprite);
            }
            if let [old, new] = &sprites[..] {
                rows[2].push(heat([old, new], window));
            }
        }
        let color = match change {
            Change::Added { .. } => sheet::GREEN,
            Change::Removed { .. } => sheet::RED,
            _ => sheet::AMBER,
        };
        panels.push(Panel { label: format!("{name} {change}"), color, is_outlined: false, rows });
    }
    let nothing = panels.is_empty().then(|| Panel {
        label: "No change".to_owned(),
        color: sheet::GREEN,
        is_outlined: false,
        rows: Vec::new(),
    });
    Ok(sheet::lay_out(panels.into_iter().chain(nothing)))
}

/// A heat map of each pixel's largest difference in any map: black for none, then red, then yellow.
fn heat(sprites: [&Sprite; 2], window: Window) -> Image {
    let color = |apart: u8| [apart.saturating_mul(16), apart.saturating_mul(2), apart / 2];
    window.draw(|y| {
        let mut apart = vec![0; window.width()];
        for map in Map::all().filter(|&map| sprites.iter().all(|sprite| sprite.has(map))) {
            let [old, new] = sprites.map(|sprite| window.line(sprite, y, |y| sprite.drawn(map, y)));
            apart
                .iter_mut()
                .zip(old.into_iter().zip(new))
                .for_each(|(apart, (a, b))| *apart = distance(a, b).max(*apart));
        }
        apart.into_iter().map(color).collect()
    })
}
