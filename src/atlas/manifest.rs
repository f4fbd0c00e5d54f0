//! The JSON file that tells a game where each frame is. Fields are written in the order they are declared.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::json::compact_json;
use crate::base::borders::Borders;
use crate::base::limits::PAGE_SIDE;
use crate::base::maps::{Alpha, Map};
use crate::base::raster::Size;
use crate::base::settings::MotionFlip;
use crate::base::table::Named;
use crate::codec::astc::Footprint;
use crate::codec::format::Format;
use crate::frames::actor::{Role, ShadowPlace};

pub(crate) const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Manifest {
    pub(crate) name: String,
    pub(crate) texture_width: u32,
    pub(crate) texture_height: u32,
    /// Present only if the pages differ in size. The two keys above are then the first page's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) page_sizes: Vec<[u32; 2]>,
    /// The recipe's top-level frame size. A frame's real size is its `source_size`.
    pub(crate) frame_width: u32,
    pub(crate) frame_height: u32,
    pub(crate) default_pivot: [f64; 2],
    /// What every size in the recipe was multiplied by, unless that is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) scale: Option<f64>,
    pub(crate) clips: IndexMap<String, ClipEntry>,
    pub(crate) version: u32,
    pub(crate) pivot_origin: String,
    pub(crate) normal_y: String,
    pub(crate) alpha: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) premultiplied_linear: bool,
    pub(crate) dilate: u32,
    /// The number of mip levels below the full-size image, in the formats that store mipmaps. A page that
    /// reaches 1x1 sooner has fewer.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) mip_levels: u32,
    /// For each page, its file names by map and then by format.
    pub(crate) pages: Vec<IndexMap<String, IndexMap<String, String>>>,
    /// For each page, the ASTC block of each map. Present only if some are not 4x4.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) blocks: Vec<IndexMap<String, Footprint>>,
    /// A fingerprint of what each clip was made from, by which `check` notices a stale bake.
    #[serde(default)]
    pub(crate) fingerprints: IndexMap<String, String>,
    /// SHA-256 digests, by file name.
    pub(crate) files: IndexMap<String, String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ClipEntry {
    pub(crate) frame_count: usize,
    pub(crate) fps: f64,
    pub(crate) r#loop: bool,
    pub(crate) duration: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) tile: bool,
    /// Present only if it differs from the atlas's `normal_y`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) normal_y: Option<String>,
    /// In a grid layout, the columns and rows of its page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) grid: Option<[u32; 2]>,
    /// What a full byte of its motion map means, in widths and heights of the untrimmed frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) motion_scale: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) motion_flip: Option<MotionFlip>,
    /// The nine-slice borders, in pixels of its frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) slice: Option<Borders>,
    /// How far in from each edge the content of a nine-slice goes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) slice_padding: Option<Borders>,
    /// It is a sprite whose recipe gives no pivot, so an export leaves it to the engine's own.
    #[serde(skip)]
    pub(crate) is_unanchored: bool,
    /// Present only for an actor's clip.
    #[serde(flatten)]
    pub(crate) role: Option<Role>,
    /// The scale that a model was rendered at, whether it was given or fitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pixels_per_unit: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) shadow: Option<ShadowPlace>,
    pub(crate) frames: Vec<FrameEntry>,
}

/// One frame. `x`, `y`, `w` and `h` are its stored rectangle on its page, in pixels, after any trimming.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FrameEntry {
    pub(crate) index: usize,
    pub(crate) x: u32,
    pub(crate) y: u32,
    pub(crate) w: u32,
    pub(crate) h: u32,
    /// As fractions of the stored rectangle, from its top left.
    pub(crate) pivot: [f64; 2],
    pub(crate) page: usize,
    pub(crate) duration: f64,
    /// The stored rectangle's top left, in the untrimmed frame.
    pub(crate) offset: [u32; 2],
    /// The size of the untrimmed frame.
    pub(crate) source_size: [u32; 2],
    /// A sprite's path, by which the exports name it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<String>,
    /// Corners around all that shows, clockwise, in pixels from the stored rectangle's top left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) polygon: Option<Vec<[f64; 2]>>,
    /// What happens as this frame starts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) events: Vec<String>,
    /// In pixels from the pivot: right, down and toward the viewer.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) bones: IndexMap<String, [f64; 3]>,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

/// The size of the smallest box that holds all the frames, untrimmed and with their pivots aligned, and the pivot's
/// position in pixels from the box's top left.
pub(crate) fn window<'a>(frames: impl Iterator<Item = &'a FrameEntry> + Clone) -> (Size, [f64; 2]) {
    let [(left, width), (top, height)] = [0, 1].map(|axis| {
        let before = |frame: &FrameEntry| frame.untrimmed_anchor()[axis];
        let after = |frame: &FrameEntry| f64::from(frame.source_size[axis]) - before(frame);
        let start = frames.clone().map(before).fold(f64::MIN, f64::max);
        let end = frames.clone().map(after).fold(f64::MIN, f64::max);
        (start, (start + end).round().clamp(1.0, PAGE_SIDE.into()) as u32)
    });
    (Size::new(width, height), [left, top])
}

impl FrameEntry {
    /// The pivot, as a fraction of the untrimmed frame.
    pub(crate) fn untrimmed_pivot(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.untrimmed_anchor()[axis] / f64::from(self.source_size[axis]))
    }

    /// The pivot, in pixels from the untrimmed frame's top left.
    pub(crate) fn untrimmed_anchor(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.anchor()[axis] + f64::from(self.offset[axis]))
    }

    /// The pivot, in pixels from the stored rectangle's top left.
    pub(crate) fn anchor(&self) -> [f64; 2] {
        [self.pivot[0] * f64::from(self.w), self.pivot[1] * f64::from(self.h)]
    }
}

impl Manifest {
    pub(crate) fn page_size(&self, page: usize) -> Size {
        let [width, height] =
            *self.page_sizes.get(page).unwrap_or(&[self.texture_width, self.texture_height]);
        Size::new(width, height)
    }

    /// The mip levels of a page, counting the first.
    pub(crate) fn levels(&self, page: usize) -> RangeInclusive<u32> {
        0..=self.mip_levels.min(self.page_size(page).last_level())
    }

    /// What one map of a page takes on a GPU, with its mip levels.
    pub(crate) fn gpu_bytes(&self, page: usize, map: Map, format: Format) -> usize {
        let footprint =
            self.blocks.get(page).and_then(|maps| maps.get(map.name())).copied().unwrap_or(Footprint::Four);
        let bytes_in = |size: Size| match format.scheme() {
            Some(scheme) => scheme.codec(map, footprint).bytes_in(size),
            None => size.area() * if format.depth().is_some() { 8 } else { 4 },
        };
        self.levels(page).map(|level| bytes_in(self.page_size(page).at_level(level))).sum()
    }

    pub(crate) fn albedo_alpha(&self) -> Alpha {
        if self.premultiplied_linear {
            Alpha::PremultipliedLinear
        } else {
            Alpha::named(&self.alpha).unwrap_or(Alpha::Straight)
        }
    }

    /// One frame to a line, so that a change reads well in a diff.
    pub(crate) fn to_json(&self) -> String {
        compact_json(self)
    }
}
