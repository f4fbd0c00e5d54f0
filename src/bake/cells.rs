//! The first half of a bake: every clip's cells go into the store, from the cache or from its source.
//!
//! Each thread takes a batch of frames all the way to stored cells, so one thread's host work overlaps
//! another's time on the device. A cache entry is a clip's cuts, and then the grids of each distinct cell.

use std::sync::Mutex;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::job::Job;
use crate::atlas::{Cell, CellId, Cut, Grid, Store};
use crate::base::problem::Problem;
use crate::base::workers::{self, lock};
use crate::codec::astc;
use crate::compute::device::{Device, Maker};
use crate::files::cache::Key;
use crate::files::staging::write_failed;
use crate::frames::source::{Batch, Clip};

/// More batches than this add memory and no speed, as each spreads over threads by itself.
const MAX_BATCHES_AT_ONCE: usize = 12;

/// A clip, and how each of its frames was cut.
pub(super) struct Made<'r> {
    pub(super) clip: &'r Clip,
    pub(super) cuts: Vec<Cut>,
    pub(super) is_cached: bool,
}

fn key(job: Job, clip: &Clip, maker: &Maker) -> Key {
    Key::new("clip", (clip.identity(), &job.recipe.look, job.recipe.packing, job.recipe.compression(), maker))
}

fn distinct(cuts: &[Cut]) -> IndexSet<CellId> {
    cuts.iter().map(|cut| cut.cell).collect()
}

/// The cuts alone.
pub(super) fn recall<'r>(job: Job, clip: &'r Clip, maker: &Maker) -> Option<Made<'r>> {
    Some(Made { clip, cuts: job.cache.read(key(job, clip, maker))?.value()?, is_cached: true })
}

pub(super) fn make<'r>(
    job: Job<'r, '_>,
    device: &Device,
    store: &Store,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Made<'r>>, Problem> {
    let cutter = Cutter { job, device, store, maker: device.maker() };
    let mut slots: Vec<Slot> = job.recipe.clips.par_iter().map(|clip| cutter.slot(clip)).collect();
    while let Err((position, problem)) = cutter.fill(&slots) {
        let (replaced, warning) = slots[position].clip.fall_back(&problem).ok_or(problem)?;
        warnings.push(warning);
        slots[position] = cutter.slot(replaced);
    }
    let made = |Slot { clip, cuts, is_cached }| Made {
        clip,
        cuts: lock(&cuts).iter().flatten().copied().collect(),
        is_cached,
    };
    Ok(slots.into_iter().map(made).collect())
}

/// A clip whose frames are cut in any order.
struct Slot<'r> {
    clip: &'r Clip,
    cuts: Mutex<Vec<Option<Cut>>>,
    is_cached: bool,
}

struct Cutter<'a> {
    job: Job<'a, 'a>,
    device: &'a Device,
    store: &'a Store,
    maker: Maker,
}

impl Cutter<'_> {
    fn grids_per_cell(&self) -> usize {
        self.job.recipe.packing.grids_per_map() * self.job.recipe.look.maps.len()
    }

    fn slot<'r>(&self, clip: &'r Clip) -> Slot<'r> {
        let loaded = self.job.progress.time("cache", || self.load(clip));
        let cuts =
            (0..clip.settings.frames as usize).map(|frame| loaded.as_ref()?.get(frame).copied()).collect();
        Slot { clip, cuts: Mutex::new(cuts), is_cached: loaded.is_some() }
    }

    fn load(&self, clip: &Clip) -> Option<Vec<Cut>> {
        let mut entry = self.job.cache.read(key(self.job, clip, &self.maker))?;
        let cuts: Vec<Cut> = entry.value()?;
        for cell in distinct(&cuts) {
            let grids =
                (0..self.grids_per_cell()).map(|_| entry.bytes().map(Grid)).collect::<Option<Vec<_>>>()?;
            self.store.put(cell, &grids).ok()?;
        }
        Some(cuts)
    }

    fn save(&self, clip: &Clip, cuts: &[Cut]) {
        self.job.cache.write(key(self.job, clip, &self.maker), |entry| {
            entry.value(&cuts)?;
            let mut grids = distinct(cuts)
                .into_iter()
                .flat_map(|cell| (0..self.grids_per_cell()).map(move |grid| (cell, grid)));
            grids.try_for_each(|(cell, grid)| entry.bytes(&self.store.get(cell, grid)?.0))
        });
    }

    /// Makes the frames that are missing. An error says which slot it is of.
    fn fill(&self, slots: &[Slot]) -> Result<(), (usize, Problem)> {
        let Job { recipe, progress, .. } = self.job;
        let open: Vec<_> = slots
            .iter()
            .enumerate()
            .filter(|(_, slot)| lock(&slot.cuts).iter().any(Option::is_none))
            .collect();
        let total = open.iter().map(|(_, slot)| slot.clip.settings.frames as usize).sum();
        progress.start("frames", total);
        let batches =
            open.iter().flat_map(|&(position, slot)| slot.clip.batches().map(move |batch| (position, batch)));
        let make = |(position, batch): (usize, Batch)| {
            let (clip, first) = (batch.clip, batch.frames.start as usize);
            let cuts = self.cut(batch).map_err(|problem| (position, problem))?;
            progress.advance("frames", cuts.len(), total);
            let whole: Option<Vec<Cut>> = {
                let mut known = lock(&slots[position].cuts);
                known.splice(first..first + cuts.len(), cuts.into_iter().map(Some));
                known.iter().copied().collect()
            };
            // At once, so that a bake that fails or is stopped keeps what it has finished.
            whole.inspect(|cuts| progress.time("cache", || self.save(clip, cuts)));
            Ok(())
        };
        let make_all = || workers::run(batches, MAX_BATCHES_AT_ONCE, make).map(drop);
        match recipe.compression().filter(|_| total > 0) {
            Some(quality) => astc::while_compiling(self.device, quality, make_all),
            None => make_all(),
        }
    }

    fn cut(&self, batch: Batch) -> Result<Vec<Cut>, Problem> {
        let (Job { recipe, progress, staging, .. }, clip) = (self.job, batch.clip);
        let frames = progress.time("frames", || batch.make(self.device, &recipe.look))?;
        let cut = |frame| Cell::new(&frame, &recipe.look.maps, recipe.packing, clip.settings.tile);
        let cells: Result<Vec<Cell>, Problem> =
            progress.time("pack", || frames.into_iter().map(cut).collect());
        let mut cells = cells.map_err(|problem| problem.at(&clip.origin))?;
        let cuts: Vec<Cut> = cells.iter().map(|cell| cell.cut).collect();
        let mut unseen = distinct(&cuts);
        cells.retain(|cell| unseen.swap_remove(&cell.cut.cell) && !self.store.has(cell.cut.cell));

        let mut grids: Vec<Vec<Grid>> = cells.iter().map(|_| Vec::new()).collect();
        for map in 0..recipe.look.maps.len() {
            let blocks = self.compress(&cells, map)?;
            let levels = blocks.chunks(1 + recipe.packing.mip_levels as usize);
            for ((grids, cell), levels) in grids.iter_mut().zip(&cells).zip(levels) {
                progress.time("pack", || {
                    grids.push(Grid::new(&cell.images[map].pixels));
                    grids.extend(levels.iter().map(|blocks| Grid::new(blocks)));
                });
            }
        }
        let put = |(cell, grids): (&Cell, Vec<Grid>)| self.store.put(cell.cut.cell, &grids);
        let stored = progress.time("pack", || cells.iter().zip(grids).try_for_each(put));
        stored.map(|()| cuts).map_err(|error| write_failed(staging.destination(), &error))
    }

    /// The blocks of one map, by cell and then by level. They are empty if no format needs them.
    fn compress(&self, cells: &[Cell], map: usize) -> Result<Vec<Vec<astc::Block>>, Problem> {
        let Job { recipe, progress, .. } = self.job;
        let (look, levels) = (&recipe.look, recipe.packing.mip_levels);
        let Some(quality) = recipe.compression() else {
            return Ok(vec![Vec::new(); cells.len() * (1 + levels as usize)]);
        };
        let shrink = |cell: &Cell| cell.smaller_levels(self.device, look, map, levels);
        let smaller = progress.time("pack", || cells.iter().map(shrink).collect::<Result<Vec<_>, _>>())?;
        let images = cells
            .iter()
            .zip(&smaller)
            .flat_map(|(cell, smaller)| [&cell.images[map]].into_iter().chain(smaller));
        let images = Vec::from_iter(images);
        progress.time("astc", || astc::encode(self.device, &images, look.maps[map].color_space(), quality))
    }
}
