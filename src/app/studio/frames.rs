//! Frames for the page, by the steps that a bake takes.
//!
//! A reply is a little-endian length, a JSON header of that length, and then each map of each frame as RGBA.

use serde::Deserialize;
use serde_json::json;

use super::edit::Edit;
use super::project;
use crate::atlas::Cell;
use crate::base::problem::Problem;
use crate::base::raster::Rect;
use crate::base::table::Named;
use crate::codec::compress::Compression;
use crate::codec::format::ASTC;
use crate::compute::device::Device;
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

/// `go_on` fails once the reply is no longer wanted.
pub(super) fn render(
    device: &Device,
    recipe: &Recipe,
    clip: &Clip,
    wanted: &Wanted,
    go_on: &impl Fn() -> Result<(), Problem>,
) -> Result<Vec<u8>, Problem> {
    let (maps, end) =
        (&recipe.look.maps, wanted.first.saturating_add(wanted.count).min(clip.settings.frames));
    let (mut entries, mut planes) = (Vec::new(), Vec::new());
    for batch in clip.batches_of(wanted.first.min(end)..end) {
        go_on()?;
        for (index, frame) in batch.frames.clone().zip(batch.make(device, &recipe.look)?) {
            let cell = Cell::new(&frame, maps, recipe.packing, clip.settings.tile)
                .map_err(|problem| problem.at(&clip.origin))?;
            let (kept, [left, top], whole) = (cell.cut.kept, cell.cut.inset, cell.cut.frame);
            for (map, mut image) in maps.iter().zip(cell.images) {
                if wanted.astc {
                    let compression = Compression { codec: ASTC, quality: recipe.quality };
                    let blocks = compression.encode(device, vec![(image, map.color_space())])?.concat();
                    image = ASTC.decode(&blocks, cell.cut.cell.size).expect("the encoder's blocks are legal");
                }
                let shown = image.crop(Rect { x: left, y: top, ..kept });
                planes.extend_from_slice(shown.uncrop(kept, whole, map.background()).bytes());
            }
            let kept = [kept.x, kept.y, kept.size.width, kept.size.height];
            entries
                .push(json!({ "index": index, "width": whole.width, "height": whole.height, "kept": kept }));
        }
        if planes.len() >= 4 * maps.len() * MAX_PIXELS {
            break;
        }
    }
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
