//! Reads the JSON of an atlas that another tool has packed: TexturePacker's hash, array and multi-atlas, and Aseprite's.

use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::cutout::Cutout;
use super::numbering;
use super::timeline::{Run, SliceKey, Tag, Timeline, slice_pivots};
use crate::base::code::Code;
use crate::base::limits::{ATLAS_BYTES, IMAGE_SIDE};
use crate::base::problem::Problem;
use crate::base::raster::{Rect, Size};
use crate::files::inputs::Inputs;
use crate::files::names::composed;
use crate::files::text::Text;

#[derive(Deserialize)]
struct PackedFile {
    #[serde(default)]
    frames: Value,
    #[serde(default)]
    meta: Meta,
    /// A multi-atlas has these in place of `frames`.
    #[serde(default)]
    textures: Vec<PackedPage>,
    /// Names of frames, as PixiJS reads them.
    #[serde(default)]
    animations: IndexMap<String, Vec<String>>,
}

#[derive(Deserialize)]
struct PackedPage {
    image: Option<String>,
    frames: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    frame_tags: Vec<FrameTag>,
    slices: Vec<Slice>,
}

#[derive(Deserialize)]
struct FrameTag {
    name: String,
    from: u32,
    to: u32,
    #[serde(default)]
    direction: String,
    /// Aseprite writes this number as a string.
    #[serde(default)]
    repeat: Value,
}

#[derive(Deserialize)]
struct Slice {
    name: String,
    keys: Vec<SliceEntry>,
}

#[derive(Deserialize)]
struct SliceEntry {
    frame: u32,
    bounds: Area,
    pivot: Option<Area>,
}

/// A rectangle, a size or a point. What it lacks is zero.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Area {
    x: f64,
    y: f64,
    w: f64,
    h: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(default)]
    filename: String,
    /// Its width and height are those before any rotation.
    frame: Area,
    #[serde(default)]
    rotated: bool,
    #[serde(default)]
    sprite_source_size: Area,
    source_size: Option<Area>,
    /// In milliseconds.
    duration: Option<f64>,
    pivot: Option<Area>,
    anchor: Option<Area>,
    #[serde(skip)]
    page: u32,
}

impl Entry {
    /// `None` unless its numbers are whole pixels within the limits, and its stored part is inside its frame.
    fn cutout(&self) -> Option<Cutout> {
        let pixels = |number: f64| {
            (number.fract() == 0.0 && (0.0..=IMAGE_SIDE.into()).contains(&number)).then_some(number as u32)
        };
        let size = |area: Area| Some(Size::new(pixels(area.w)?, pixels(area.h)?));
        let place = Rect {
            x: pixels(self.sprite_source_size.x)?,
            y: pixels(self.sprite_source_size.y)?,
            size: size(self.frame)?,
        };
        let frame = size(self.source_size.unwrap_or(self.frame)).filter(|frame| frame.area() > 0)?;
        let is_inside =
            place.x + place.size.width <= frame.width && place.y + place.size.height <= frame.height;
        is_inside.then_some(Cutout {
            corner: [pixels(self.frame.x)?, pixels(self.frame.y)?],
            is_rotated: self.rotated,
            place,
            frame,
        })
    }
}

pub(super) struct Packed {
    /// Each page's path, from the JSON's folder.
    pub(super) images: Vec<String>,
    /// Each frame's page, and its place there.
    pub(super) frames: Vec<(u32, Cutout)>,
    pub(super) timeline: Timeline,
}

pub(super) fn is_packed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

pub(super) fn bad_atlas(path: &Path, cause: impl std::fmt::Display) -> Problem {
    Problem::new(Code::BadAtlas, format!("cannot read `{}` as an atlas: {cause}", path.display()))
        .with_hint("export it as TexturePacker's or Aseprite's JSON hash or array")
}

fn entries(frames: Value) -> Result<Vec<Entry>, serde_json::Error> {
    let named = |(filename, entry)| Ok(Entry { filename, ..serde_json::from_value(entry)? });
    match frames {
        Value::Object(members) => members.into_iter().map(named).collect(),
        Value::Null => Ok(Vec::new()),
        list => serde_json::from_value(list),
    }
}

impl Packed {
    pub(super) fn read(path: &Path, inputs: &Inputs) -> Result<Packed, Problem> {
        let text = Text::read(path, ATLAS_BYTES, inputs)?;
        Packed::parse(&text.content).map_err(|cause| bad_atlas(path, cause))
    }

    fn parse(text: &str) -> Result<Packed, Box<dyn std::error::Error>> {
        let PackedFile { frames, meta, mut textures, animations } = serde_json::from_str(text)?;
        textures.extend(textures.is_empty().then_some(PackedPage { image: meta.image, frames }));
        let (mut images, mut all) = (Vec::new(), Vec::new());
        for (page, PackedPage { image, frames }) in (0..).zip(textures) {
            all.extend(entries(frames)?.into_iter().map(|entry| Entry { page, ..entry }));
            images.push(image);
        }
        if all.is_empty() {
            return Err("it has no `frames`".into());
        }
        // Aseprite's frames are in the order that they play, and a packer's in any.
        let seconds = |entry: &Entry| {
            entry.duration.filter(|&duration| duration >= 0.1).map(|duration| duration.min(1e6) / 1000.0)
        };
        if meta.frame_tags.is_empty() && all.iter().all(|entry| entry.duration.is_none()) {
            all = numbering::sorted(all, |entry| entry.filename.clone());
        }
        let place = |entry: &Entry| {
            let cutout =
                entry.cutout().ok_or_else(|| format!("the rectangles of `{}` make no frame", entry.filename));
            cutout.map(|cutout| (entry.page, cutout))
        };
        let frames = all.iter().map(place).collect::<Result<Vec<_>, _>>()?;
        let timeline = Timeline {
            seconds: all.iter().map(seconds).collect::<Option<_>>().unwrap_or_default(),
            loops: None,
            tags: meta.frame_tags.iter().map(FrameTag::tag).chain(listed_tags(animations, &all)).collect(),
            names: all.iter().map(|entry| composed(&entry.filename)).collect(),
            pivots: pivots(&meta.slices, &all, &frames),
        };
        let images = images.into_iter().collect::<Option<_>>().ok_or("it names no image in `meta.image`")?;
        Ok(Packed { images, frames, timeline })
    }
}

impl FrameTag {
    fn tag(&self) -> Tag {
        let (first, last) =
            if self.direction.ends_with("reverse") { (self.to, self.from) } else { (self.from, self.to) };
        let repeats = self.repeat.to_string().trim_matches('"').parse().unwrap_or(0);
        Tag::aseprite(&self.name, Run { first, last }, self.direction.starts_with("pingpong"), repeats)
    }
}

fn listed_tags(animations: IndexMap<String, Vec<String>>, entries: &[Entry]) -> Vec<Tag> {
    let numbers = FxHashMap::from_iter(entries.iter().map(|entry| &entry.filename).zip(0..));
    let tag = |(name, frames): (String, Vec<String>)| {
        // A frame that is missing is on another page of a set, and the tag is of no use without it.
        let runs = frames
            .iter()
            .map(|frame| numbers.get(frame).copied().map(Run::one))
            .collect::<Option<Vec<_>>>()?;
        (!runs.is_empty()).then_some(Tag { name, runs, loops: None })
    };
    animations.into_iter().filter_map(tag).collect()
}

/// Each frame's own pivot if all have one, or else those of the slices.
fn pivots(slices: &[Slice], entries: &[Entry], frames: &[(u32, Cutout)]) -> Vec<(u32, [f64; 2])> {
    let own = entries.iter().map(|entry| entry.pivot.or(entry.anchor).map(|Area { x, y, .. }| [x, y]));
    let key = |&SliceEntry { frame, bounds: Area { x, y, w, h }, pivot }: &SliceEntry| SliceKey {
        frame,
        bounds: [x, y, w, h],
        pivot: pivot.map(|at| [at.x, at.y]),
    };
    let slices = Vec::from_iter(
        slices.iter().map(|slice| (slice.name.as_str(), slice.keys.iter().map(key).collect())),
    );
    let as_fraction = |(frame, [x, y]): (u32, [f64; 2])| {
        let Size { width, height } = frames.get(frame as usize)?.1.frame;
        Some((frame, [x / f64::from(width), y / f64::from(height)]))
    };
    match own.collect::<Option<Vec<_>>>() {
        Some(pivots) => (0..).zip(pivots).collect(),
        None => slice_pivots(&slices).into_iter().filter_map(as_fraction).collect(),
    }
}
