//! The first half of a bake. Each thread takes a batch of frames all the way to stored cells, so one
//! thread's host work overlaps another's time on the device.

use super::Job;
use crate::atlas::{Cell, Cut};
use crate::codec::{Format, astc};
use crate::problem::Problem;
use crate::source::{Batch, Clip};
use crate::staging::write_failed;
use crate::workers;

/// More batches than this add memory and no speed, as each spreads over threads by itself.
const MAX_BATCHES_AT_ONCE: usize = 12;

impl Job<'_> {
    /// How each frame of each clip was cut.
    pub(super) fn make_cells(&self) -> Result<Vec<Vec<Cut>>, Problem> {
        let clips = &self.recipe.clips;
        let total = self.recipe.frame_count();
        self.progress.advance("frames", 0, total);
        let make =
            |batch| self.make_batch(batch).inspect(|cuts| self.progress.advance("frames", cuts.len(), total));
        let make_all = || workers::run(clips.iter().flat_map(Clip::batches), MAX_BATCHES_AT_ONCE, make);
        let made = match self.recipe.formats.contains(&Format::Astc) {
            true => astc::while_compiling(self.device, self.recipe.quality, make_all)?,
            false => make_all()?,
        };
        let mut cuts = made.into_iter().flatten();
        Ok(clips.iter().map(|clip| cuts.by_ref().take(clip.settings.frames as usize).collect()).collect())
    }

    fn make_batch(&self, batch: Batch) -> Result<Vec<Cut>, Problem> {
        let (recipe, clip) = (self.recipe, batch.clip);
        let frames = self.progress.time("frames", || batch.make(self.device, &recipe.look))?;
        let cut = |frame| Cell::new(&frame, &recipe.look.maps, recipe.packing, clip.settings.tile);
        let cells: Result<Vec<Cell>, Problem> =
            self.progress.time("pack", || frames.into_iter().map(cut).collect());
        let mut cells = cells.map_err(|problem| problem.at(&clip.origin))?;
        let cuts = cells.iter().map(|cell| cell.cut).collect();
        cells.retain(|cell| self.store.claim(cell.cut.cell));

        for (position, map) in recipe.look.maps.iter().enumerate() {
            let images: Vec<_> = cells.iter().map(|cell| &cell.images[position]).collect();
            let blocks = match recipe.formats.contains(&Format::Astc) {
                true => self
                    .progress
                    .time("astc", || astc::encode(self.device, &images, map.color_space(), recipe.quality))?,
                false => vec![Vec::new(); images.len()],
            };
            for ((cell, image), blocks) in cells.iter().zip(images).zip(blocks) {
                let put = |grid| self.store.put(cell.cut.cell, grid);
                let stored = self
                    .progress
                    .time("pack", || put(image.bytes()).and_then(|()| put(blocks.as_flattened())));
                stored.map_err(|error| write_failed(self.staging.destination(), &error))?;
            }
        }
        Ok(cuts)
    }
}
