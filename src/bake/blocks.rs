//! The second stage of a bake: each distinct cell is compressed into blocks, unless the cache has them.
//!
//! Where cells are whole blocks, each is compressed once and then copied into any layout. Cells are grouped across
//! clips, so that a GPU gets much work for each readback.

use std::collections::VecDeque;
use std::sync::Mutex;

use indexmap::IndexSet;
use indexmap::set::Slice;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::frames::CutClip;
use super::job::Job;
use crate::atlas::{BlockStore, CellId, PixelStore, StoredBlocks, smaller_levels};
use crate::base::maps::{Look, Map};
use crate::base::problem::Problem;
use crate::base::raster::Image;
use crate::base::workers::{self, lock};
use crate::codec::compress::Compression;
use crate::compute::device::{Device, Maker};
use crate::files::cache::Key;
use crate::files::scratch::{Blob, Scratch};

/// More groups than this add memory and no speed, as each spreads over threads by itself.
const MAX_GROUPS_AT_ONCE: usize = 12;

/// Everything but a cell's pixels that shapes its blocks.
#[derive(Clone, Copy, Serialize)]
pub(super) struct BlockSettings<'a> {
    pub(super) compression: Compression,
    /// Those of the look that are compressed so.
    pub(super) maps: &'a [Map],
    /// Mip levels are premultiplied and dilated as it says.
    pub(super) look: &'a Look,
    /// How many mip levels, from the first, each cell is compressed at.
    pub(super) levels: u32,
    pub(super) maker: &'a Maker,
}

/// The blocks of one clip's cells: a record for each mip level of each map of each cell.
#[derive(Serialize)]
struct BlocksKey<'a> {
    settings: BlockSettings<'a>,
    /// An id is a digest of pixels, so it does not matter what made them.
    cells: IndexSet<CellId>,
}

impl Key for BlocksKey<'_> {
    const KIND: &'static str = "blocks";
}

impl<'a> BlockSettings<'a> {
    fn key(self, clip: &CutClip) -> BlocksKey<'a> {
        BlocksKey { settings: self, cells: clip.distinct_cells() }
    }

    pub(super) fn keep_fresh(self, job: Job, clip: &CutClip) {
        job.cache.keep_fresh(&self.key(clip));
    }
}

pub(super) struct BlockStage<'a, 's> {
    job: Job<'a>,
    settings: BlockSettings<'a>,
    device: &'a Device,
    scratch: &'s Scratch,
    ledger: Mutex<Ledger<'a>>,
}

/// What the threads of the stage share.
#[derive(Default)]
struct Ledger<'a> {
    done: FxHashMap<CellId, StoredBlocks>,
    /// The cells of each entry that has been read from the cache.
    recalled: FxHashSet<Box<Slice<CellId>>>,
    /// The clips that the cache lacks, in the order that their cells are compressed.
    unsaved: VecDeque<BlocksKey<'a>>,
}

impl<'a, 's> BlockStage<'a, 's> {
    pub(super) fn new(
        job: Job<'a>,
        settings: BlockSettings<'a>,
        device: &'a Device,
        scratch: &'s Scratch,
    ) -> Self {
        BlockStage { job, settings, device, scratch, ledger: Mutex::default() }
    }

    /// Takes a clip's blocks from the cache, and returns whether it had them. [`Self::run`] then reads none of its pixels.
    pub(super) fn recall(&self, clip: &CutClip) -> bool {
        let key = self.settings.key(clip);
        if lock(&self.ledger).recalled.contains(key.cells.as_slice()) {
            return true;
        }
        let Some(loaded) = self.load(&key) else { return false };
        let Ledger { done, recalled, .. } = &mut *lock(&self.ledger);
        done.extend(loaded);
        recalled.insert(key.cells.into_boxed_slice());
        true
    }

    pub(super) fn run(self, clips: &[CutClip], pixels: &PixelStore) -> Result<BlockStore<'s>, Problem> {
        let (progress, ledger) = (self.job.progress, &self.ledger);
        let is_missing = |clip: &&CutClip| !progress.time("cache", || self.recall(clip));
        let unsaved: VecDeque<_> =
            clips.par_iter().filter(is_missing).map(|clip| self.settings.key(clip)).collect();
        let mut missing =
            IndexSet::<CellId>::from_iter(unsaved.iter().flat_map(|key| key.cells.iter().copied()));
        missing.retain(|cell| !lock(ledger).done.contains_key(cell));
        lock(ledger).unsaved = unsaved;

        progress.start("cells", missing.len());
        let compress = |group: Vec<CellId>| {
            let blocks = self.compress(&group, pixels)?;
            progress.advance("cells", group.len(), missing.len());
            lock(ledger).done.extend(group.into_iter().zip(blocks));
            progress.time("cache", || self.save_finished());
            Ok::<(), Problem>(())
        };
        workers::run(self.groups(&missing), MAX_GROUPS_AT_ONCE, compress)?;
        // Other clips' entries may have had every cell.
        self.save_finished();
        let cells = std::mem::take(&mut lock(ledger).done);
        Ok(BlockStore { scratch: self.scratch, codec: self.settings.compression.codec, cells })
    }

    fn groups(&self, cells: &IndexSet<CellId>) -> impl Iterator<Item = Vec<CellId>> {
        let most = Compression::batch_pixels(self.device) / self.settings.maps.len();
        let mut cells = cells.iter().copied().peekable();
        std::iter::from_fn(move || {
            let mut group = vec![cells.next()?];
            let mut pixels = group[0].size.area();
            while let Some(cell) = cells.next_if(|cell| pixels + cell.size.area() <= most) {
                pixels += cell.size.area();
                group.push(cell);
            }
            Some(group)
        })
    }

    fn compress(&self, group: &[CellId], pixels: &PixelStore) -> Result<Vec<StoredBlocks>, Problem> {
        let (BlockSettings { compression, maps, look, levels, .. }, progress) =
            (self.settings, self.job.progress);
        // By cell, then by map, then by level.
        let mut images = Vec::<(Image, _)>::new();
        progress.time("pack", || {
            for &cell in group {
                let is_weighted = levels > 1 && look.has(Map::Albedo);
                let albedo = is_weighted.then(|| pixels.cell(cell, Map::Albedo)).transpose()?;
                for &map in maps {
                    let first = pixels.cell(cell, map)?;
                    let smaller =
                        smaller_levels(self.device, look, (map, &first), albedo.as_ref(), 1..=levels - 1)?;
                    images.extend([first].into_iter().chain(smaller).map(|image| (image, map.color_space())));
                }
            }
            Ok::<(), Problem>(())
        })?;
        let blocks = progress.time(compression.codec.family(), || compression.encode(self.device, images))?;
        let put = |blocks: &Vec<u8>| self.scratch.put(blocks);
        let mut blobs =
            progress.time("pack", || blocks.iter().map(put).collect::<Result<Vec<_>, _>>())?.into_iter();
        Ok(group.iter().filter_map(|_| self.gather(|| blobs.next())).collect())
    }

    /// One cell's blocks, from a source that gives them by map and then by level.
    fn gather(&self, mut next: impl FnMut() -> Option<Blob>) -> Option<StoredBlocks> {
        let levels = |&map| Some((map, (0..self.settings.levels).map(|_| next()).collect::<Option<_>>()?));
        self.settings.maps.iter().map(levels).collect()
    }

    fn load(&self, key: &BlocksKey) -> Option<Vec<(CellId, StoredBlocks)>> {
        let mut entry = self.job.cache.read(key)?;
        key.cells.iter().map(|&cell| Some((cell, self.gather(|| self.scratch.load(&mut entry))?))).collect()
    }

    /// Saves clips as soon as all their cells are done, so that a bake that is stopped keeps them.
    fn save_finished(&self) {
        let next_finished = || {
            let Ledger { done, unsaved, .. } = &mut *lock(&self.ledger);
            let cells =
                unsaved.front()?.cells.iter().map(|cell| done.get(cell)).collect::<Option<Vec<_>>>()?;
            let blobs = Vec::from_iter(cells.into_iter().flatten().flat_map(|(_, levels)| levels).copied());
            Some((unsaved.pop_front()?, blobs))
        };
        while let Some((key, blobs)) = next_finished() {
            self.job
                .cache
                .write(&key, |entry| blobs.iter().try_for_each(|&blob| self.scratch.save(blob, entry)));
        }
    }
}
