//! Frames for the page, by the steps that a bake takes.
//!
//! A reply is a little-endian length, a JSON header of that length, and then each map of each frame as RGBA.

use crate::atlas::Edges;
use std::sync::Mutex;

use serde::Deserialize;
use serde_json::{Value, json};

use super::edit::Edit;
use super::project;
use crate::atlas::Cell;
use crate::base::problem::Problem;
use crate::base::raster::Rect;
use crate::base::table::Named;
use crate::base::workers::lock;
use crate::codec::coding::Scheme;
use crate::compute::device::Device;
use crate::files::cache::Cache;
use crate::frames::passes::Frame;
use crate::frames::source::Clip;
use crate::recipe::Recipe;

/// In one reply, unless a single frame is larger.
const MAX_PIXELS: usize = 1 << 23;

#[derive(Deserialize)]
pub(super) struct Wanted {
    #[serde(default)]
    pub(super) edits: Vec<Edit>,
    pub(super) clip: String,
    first: u32,
    count: u32,
    #[serde(default)]
    astc: bool,
    #[serde(default)]
    pub(super) channel: String,
}

#[derive(Default)]
struct Reply {
    entries: Vec<Value>,
    planes: Vec<u8>,
}

/// `go_on` fails once the reply is no longer wanted.
pub(super) fn render(
    device: &Device,
    cache: &Cache,
    recipe: &Recipe,
    clip: &Clip,
    wanted: &Wanted,
    go_on: &(impl Fn() -> Result<(), Problem> + Sync),
) -> Result<Vec<u8>, Problem> {
    let (maps, end) =
        (&recipe.look.maps, wanted.first.saturating_add(wanted.count).min(clip.settings.frames));
    let reply = Mutex::new(Reply::default());
    let is_full = || lock(&reply).planes.len() >= 4 * maps.len() * MAX_PIXELS;
    let deliver = |first, frames: Vec<Frame>| {
        go_on()?;
        for (index, frame) in (first..).zip(&frames) {
            let (entry, planes) = encode(device, recipe, clip, wanted.astc, index, frame)?;
            let mut reply = lock(&reply);
            reply.entries.push(entry);
            reply.planes.extend(planes);
        }
        Ok(())
    };
    // A simulation is one batch, so its frames are counted before it starts.
    let end = end.min(wanted.first.saturating_add(MAX_PIXELS.div_ceil(clip.frame_size(0).area()) as u32));
    for batch in clip.batches_of(wanted.first.min(end)..end).take_while(|_| !is_full()) {
        go_on()?;
        batch.make(device, cache, &recipe.look, &deliver)?;
    }
    let Reply { entries, planes } = std::mem::take(&mut *lock(&reply));
    let header = json!({
        "key": project::key(recipe, clip),
        "alpha": recipe.look.alpha.blending(),
        "maps": Vec::from_iter(maps.iter().map(|map| map.name())),
        "frames": entries,
        "problems": recipe.remarks.all(),
    })
    .to_string();
    Ok([&(header.len() as u32).to_le_bytes(), header.as_bytes(), &planes].concat())
}

/// One frame's entry in the header, and its maps as a game would see them: trimmed, and perhaps compressed.
fn encode(
    device: &Device,
    recipe: &Recipe,
    clip: &Clip,
    is_astc: bool,
    index: u32,
    frame: &Frame,
) -> Result<(Value, Vec<u8>), Problem> {
    let (maps, mut planes) = (&recipe.look.maps, Vec::new());
    let cell = Cell::new(frame, maps, recipe.packing, Edges::of(&clip.settings))?;
    let (kept, [left, top], whole) = (cell.cut.kept, cell.cut.inset, cell.cut.frame);
    for (map, mut image) in maps.iter().zip(cell.images) {
        if is_astc {
            let compression = recipe.coding.compression(Scheme::Astc, *map);
            let blocks = compression.encode(device, vec![(image, map.color_space())])?.concat();
            image = compression
                .codec
                .decode(&blocks, cell.cut.cell.size)
                .expect("the encoder's blocks are legal");
        }
        let shown = image.crop(Rect { x: left, y: top, ..kept });
        planes.extend_from_slice(shown.uncrop(kept, whole, map.background()).bytes());
    }
    let kept = [kept.x, kept.y, kept.size.width, kept.size.height];
    Ok((json!({ "index": index, "width": whole.width, "height": whole.height, "kept": kept }), planes))
}
