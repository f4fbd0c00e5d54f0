//! The first stage of a bake: each clip's frames go into the scratch file, from the cache or from its source, and
//! each frame is cut to a cell.
//!
//! A thread takes a batch of frames all the way, so one thread's host work overlaps another's time on the device.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use indexmap::IndexSet;
use rayon::prelude::*;
use serde::Serialize;

use super::job::Job;
use crate::atlas::{Cell, CellId, Cut, Edges, Packing, PixelStore, StoredFrame};
use crate::base::maps::{Look, Map};
use crate::base::problem::Problem;
use crate::base::workers::{self, lock};
use crate::compute::device::{Device, Maker};
use crate::files::cache::Key;
use crate::files::scratch::Scratch;
use crate::frames::passes::{Frame, Tracker};
use crate::frames::simulation::Snapshots;
use crate::frames::source::{Batch, Clip, Identity};

/// More batches than this add memory and no speed, as each spreads over threads by itself.
const MAX_BATCHES_AT_ONCE: usize = 12;

/// How long the entry with all the cuts is used. Reading each clip's own again marks them as used, so the cache keeps them.
const STANDS_IN_FOR: Duration = Duration::from_secs(3600);

/// The settings of this stage that all clips share.
#[derive(Clone, Copy, Serialize)]
pub(super) struct FrameSettings<'a> {
    pub(super) look: &'a Look,
    pub(super) packing: Packing,
    pub(super) maker: &'a Maker,
}

/// A clip's whole frames: records for the maps of each. Nothing about the atlas or its formats shapes them.
#[derive(Serialize)]
struct FramesKey<'a> {
    clip: Identity<'a>,
    look: &'a Look,
    maker: &'a Maker,
}

impl Key for FramesKey<'_> {
    const KIND: &'static str = "frames";
}

/// How each of a clip's frames is cut. It is all that a layout needs.
#[derive(Serialize)]
struct CutsKey<'a> {
    frames: FramesKey<'a>,
    packing: Packing,
    edges: Edges,
}

impl Key for CutsKey<'_> {
    const KIND: &'static str = "cuts";
}

/// The cuts of all the clips of an atlas together. Thousands of sprites are then one read rather than thousands.
#[derive(Serialize)]
struct AllCutsKey<'a> {
    clips: Vec<(Identity<'a>, Edges)>,
    settings: FrameSettings<'a>,
}

impl Key for AllCutsKey<'_> {
    const KIND: &'static str = "all cuts";
}

/// A clip, and how each of its frames was cut.
pub(super) struct CutClip<'r> {
    pub(super) clip: &'r Clip,
    pub(super) cuts: Vec<Cut>,
    /// Whether its frames came from the cache.
    pub(super) is_cached: bool,
}

impl CutClip<'_> {
    pub(super) fn distinct_cells(&self) -> IndexSet<CellId> {
        self.cuts.iter().map(|cut| cut.cell).collect()
    }
}

impl<'a> FrameSettings<'a> {
    fn key(self, clip: &'a Clip) -> CutsKey<'a> {
        // Without `..`, a new setting does not compile until it is in a key.
        let FrameSettings { look, packing, maker } = self;
        CutsKey {
            frames: FramesKey { clip: clip.identity(look), look, maker },
            packing,
            edges: Edges::of(&clip.settings),
        }
    }

    fn cut(self, clip: &Clip, frame: &Frame) -> Result<Cut, Problem> {
        let cell = Cell::new(frame, &self.look.maps, self.packing, Edges::of(&clip.settings));
        cell.map(|cell| cell.cut).map_err(|problem| clip.blame(problem))
    }

    fn key_of_all(self, clips: impl Iterator<Item = &'a Clip>) -> AllCutsKey<'a> {
        AllCutsKey {
            clips: clips.map(|clip| (clip.identity(self.look), Edges::of(&clip.settings))).collect(),
            settings: self,
        }
    }

    /// The cuts alone, if the cache has them all. `keep_fresh` marks whatever else of a clip is in the cache as used.
    pub(super) fn recall<'r>(
        self,
        job: Job,
        clips: &'r [Clip],
        keep_fresh: impl Fn(&CutClip),
    ) -> Option<Vec<CutClip<'r>>> {
        let cached = |(clip, cuts)| CutClip { clip, cuts, is_cached: true };
        let together = job.cache.read(&self.key_of_all(clips.iter())).and_then(|mut entry| entry.value());
        let is_recent =
            |(made, _): &(SystemTime, Vec<_>)| made.elapsed().is_ok_and(|age| age < STANDS_IN_FOR);
        if let Some((_, cuts)) = together.filter(is_recent) {
            return Some(clips.iter().zip(cuts).map(cached).collect());
        }
        let recall = |clip| self.recall_one(job, clip).inspect(&keep_fresh);
        clips.iter().map(recall).collect::<Option<Vec<_>>>().inspect(|clips| self.remember(job, clips))
    }

    fn recall_one<'r>(self, job: Job, clip: &'r Clip) -> Option<CutClip<'r>> {
        let key = self.key(clip);
        job.cache.keep_fresh(&key.frames);
        Some(CutClip { clip, cuts: job.cache.read(&key)?.value()?, is_cached: true })
    }

    fn remember(self, job: Job, clips: &[CutClip]) {
        let value = (SystemTime::now(), Vec::from_iter(clips.iter().map(|made| &made.cuts)));
        job.cache.write(&self.key_of_all(clips.iter().map(|made| made.clip)), |entry| entry.value(&value));
    }
}

/// A clip whose frames arrive in any order.
struct Unfinished<'r> {
    clip: &'r Clip,
    frames: Mutex<Vec<Option<(Cut, StoredFrame)>>>,
    is_cached: bool,
    /// If its frames are not needed, how they were cut. `frames` is then empty.
    cuts_alone: Vec<Cut>,
}

pub(super) struct FrameStage<'a, 's> {
    pub(super) job: Job<'a>,
    pub(super) settings: FrameSettings<'a>,
    pub(super) device: &'a Device,
    pub(super) scratch: &'s Scratch,
    /// Runs on a spare thread if any frame has to be made.
    pub(super) meanwhile: &'a (dyn Fn() + Sync),
    /// Whether the later stages can do without the frames of a cached clip. `None` if they never can.
    pub(super) can_spare: Option<&'a (dyn Fn(&CutClip) -> bool + Sync)>,
}

impl<'s> FrameStage<'_, 's> {
    /// An override that fails gives way to the clip that it replaced, with a warning.
    pub(super) fn run<'r>(
        &self,
        clips: &'r [Clip],
        warnings: &mut Vec<Problem>,
    ) -> Result<(Vec<CutClip<'r>>, PixelStore<'s>), Problem> {
        let mut clips: Vec<Unfinished> = clips.par_iter().map(|clip| self.start(clip)).collect();
        while let Err((position, problem)) = self.make_missing(&clips) {
            let (replaced, warning) = clips[position].clip.fall_back(&problem).ok_or(problem)?;
            warnings.push(warning);
            clips[position] = self.start(replaced);
        }
        let mut store = PixelStore { scratch: self.scratch, cells: Default::default() };
        let finish = |Unfinished { clip, frames, is_cached, cuts_alone: mut cuts }| {
            for (cut, frame) in lock(&frames).drain(..).flatten() {
                store.cells.entry(cut.cell).or_insert_with(|| (cut.clone(), frame));
                cuts.push(cut);
            }
            CutClip { clip, cuts, is_cached }
        };
        let clips = Vec::from_iter(clips.into_iter().map(finish));
        self.job.progress.time("cache", || self.settings.remember(self.job, &clips));
        Ok((clips, store))
    }

    fn start<'r>(&self, clip: &'r Clip) -> Unfinished<'r> {
        let spare = |can_spare| self.settings.recall_one(self.job, clip).filter(can_spare);
        if let Some(spared) = self.job.progress.time("cache", || self.can_spare.and_then(spare)) {
            return Unfinished { clip, frames: Mutex::default(), is_cached: true, cuts_alone: spared.cuts };
        }
        let loaded = self.job.progress.time("cache", || self.load(clip));
        let is_cached = loaded.is_some();
        let mut frames = Vec::from_iter(loaded.into_iter().flatten().map(Some));
        frames.resize(clip.settings.frames as usize, None);
        Unfinished { clip, frames: Mutex::new(frames), is_cached, cuts_alone: Vec::new() }
    }

    /// Cached frames are cut again if the packing has changed.
    fn load(&self, clip: &Clip) -> Option<Vec<(Cut, StoredFrame)>> {
        let (key, cache) = (self.settings.key(clip), self.job.cache);
        let mut entry = cache.read(&key.frames)?;
        let load =
            |frame| StoredFrame::load(&mut entry, clip.frame_size(frame), self.settings.look, self.scratch);
        let frames: Vec<StoredFrame> = (0..clip.settings.frames).map(load).collect::<Option<_>>()?;
        let cut_again = || {
            let cut = |frame: &StoredFrame| self.settings.cut(clip, &frame.read(self.scratch).ok()?).ok();
            let cuts: Vec<Cut> = frames.iter().map(cut).collect::<Option<_>>()?;
            cache.write(&key, |entry| entry.value(&cuts));
            Some(cuts)
        };
        let cuts = cache.read(&key).and_then(|mut entry| entry.value()).or_else(cut_again)?;
        Some(cuts.into_iter().zip(frames).collect())
    }

    fn save(&self, clip: &Clip, frames: &[(Cut, StoredFrame)]) {
        let key = self.settings.key(clip);
        self.job.cache.write(&key.frames, |entry| {
            frames.iter().try_for_each(|(_, frame)| frame.save(entry, self.scratch))
        });
        self.job.cache.write(&key, |entry| entry.value(&Vec::from_iter(frames.iter().map(|(cut, _)| cut))));
    }

    /// An error comes with the position of its clip.
    fn make_missing(&self, clips: &[Unfinished]) -> Result<(), (usize, Problem)> {
        let progress = self.job.progress;
        let open = Vec::from_iter(
            clips.iter().enumerate().filter(|(_, open)| lock(&open.frames).iter().any(Option::is_none)),
        );
        let total = open.iter().map(|(_, open)| open.clip.settings.frames as usize).sum();
        progress.start("frames", total);
        let batches =
            open.iter().flat_map(|&(position, open)| open.clip.batches().map(move |batch| (position, batch)));
        let make = |(position, batch): (usize, Batch)| {
            let deliver = |first, frames| {
                let count = self.keep(&clips[position], first, frames)?;
                progress.advance("frames", count, total);
                Ok(())
            };
            let snapshots = Snapshots::new(self.job.cache);
            let made =
                progress.time("frames", || batch.make(self.device, &snapshots, self.settings.look, &deliver));
            made.map_err(|problem| (position, problem))
        };
        rayon::join(
            || (total > 0).then(self.meanwhile),
            || workers::run(batches, MAX_BATCHES_AT_ONCE, make).map(drop),
        )
        .1
    }

    /// Cuts and stores some frames of a clip. Returns how many there were.
    fn keep(&self, open: &Unfinished, first: u32, frames: Vec<Frame>) -> Result<usize, Problem> {
        let (progress, clip, first, count) = (self.job.progress, open.clip, first as usize, frames.len());
        let store = |frame: Frame| self.store(clip, &frame).map(Some);
        let made: Vec<_> = progress.time_within("frames", "pack", || {
            frames.into_iter().map(store).collect::<Result<_, Problem>>()
        })?;
        let mut whole: Vec<_> = {
            let mut frames = lock(&open.frames);
            frames.splice(first..first + count, made);
            if count == 0 || frames.iter().any(Option::is_none) {
                return Ok(count);
            }
            // They are put back once nothing more can fail.
            frames.iter_mut().filter_map(Option::take).collect()
        };
        if self.settings.look.has(Map::Motion) {
            whole = progress.time_within("frames", "motion", || self.with_motion(clip, &whole))?;
        }
        // A clip is saved as soon as it is whole, so that a bake that fails or is stopped keeps it.
        progress.time_within("frames", "cache", || self.save(clip, &whole));
        *lock(&open.frames) = whole.into_iter().map(Some).collect();
        Ok(count)
    }

    fn store(&self, clip: &Clip, frame: &Frame) -> Result<(Cut, StoredFrame), Problem> {
        Ok((self.settings.cut(clip, frame)?, StoredFrame::new(frame, self.scratch)?))
    }

    fn with_motion(
        &self,
        clip: &Clip,
        frames: &[(Cut, StoredFrame)],
    ) -> Result<Vec<(Cut, StoredFrame)>, Problem> {
        let read = |number: u32| frames[number as usize].1.read(self.scratch);
        let tracker = Tracker::new(
            self.device,
            self.scratch,
            (&clip.settings, self.settings.look),
            clip.frame_size(0),
            read,
        )?;
        workers::run(0..clip.settings.frames, MAX_BATCHES_AT_ONCE, |number| {
            let mut frame = read(number)?;
            tracker.complete(number, &mut frame)?;
            self.store(clip, &frame)
        })
    }
}
