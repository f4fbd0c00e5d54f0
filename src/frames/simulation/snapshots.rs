//! Where the snapshots of simulations are kept, and what names each.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use serde::Serialize;

use crate::compute::device::Maker;
use crate::files::cache::{Cache, Key, Recent};
use crate::files::digest::Digest;
use crate::frames::effect::{Dynamics, Schedule, Stateful};
use crate::frames::passes::Layer;

/// A simulation whose snapshots come to more than this stays out of the cache, as it would push all else out.
const MAX_CACHED_BYTES: usize = 2 << 30;

/// All that shapes a simulation, and nothing that shapes only its look.
#[derive(Clone, Serialize)]
pub(super) struct SnapshotKey<'a> {
    code: &'a str,
    pub(super) dynamics: &'a Dynamics,
    parameters: Vec<u32>,
    inputs: Option<Digest>,
    seed: u32,
    pub(super) schedule: Schedule,
    maker: Maker,
    /// Whether its grid is coarser than the recipe's, so that no bake will want it.
    is_coarse: bool,
    frame: u32,
}

impl Key for SnapshotKey<'_> {
    const KIND: &'static str = "snapshot";
}

impl<'a> SnapshotKey<'a> {
    pub(super) fn new(layer: &Layer, stateful: &'a Stateful, schedule: Schedule, maker: Maker) -> Self {
        let widths = layer.effect.summary.parameters.iter().map(|parameter| parameter.default.len());
        let is_read =
            widths.zip(&stateful.reads_parameter).flat_map(|(width, &is_read)| vec![is_read; width]);
        SnapshotKey {
            code: &stateful.code,
            dynamics: &stateful.dynamics,
            parameters: layer
                .parameters
                .iter()
                .zip(is_read)
                .filter_map(|(&word, is_read)| is_read.then_some(word))
                .collect(),
            inputs: stateful.reads_inputs.then(|| Digest::of(bytemuck::cast_slice(&layer.inputs))),
            seed: layer.seed,
            schedule,
            maker,
            is_coarse: false,
            frame: 0,
        }
    }

    pub(super) fn of_frame(&self, frame: u32) -> Self {
        SnapshotKey { frame, ..self.clone() }
    }

    /// The same simulation on a grid that is quick to run. `None` if it is quick as it is. Only a fluid has one: the
    /// sites of a `@grid` may be particles, or the cells of a game.
    fn coarse(&self) -> Option<Self> {
        const SITES: f64 = 32.0 * 32.0 * 32.0;
        /// The pressure is solved quickest where each side is a multiple of this.
        const STEP: u32 = 8;
        let shrink = libm::cbrt(SITES / self.schedule.sites() as f64);
        let side = |side: u32| ((f64::from(side) * shrink / f64::from(STEP)).round() as u32).max(1) * STEP;
        let schedule = Schedule { grid: self.schedule.grid.map(side), ..self.schedule };
        (matches!(self.dynamics, Dynamics::Fluid { .. }) && 2 * schedule.sites() <= self.schedule.sites())
            .then(|| SnapshotKey { schedule, is_coarse: true, ..self.clone() })
    }

    fn words(&self) -> usize {
        self.schedule.sites()
            * if let Dynamics::Grid { floats, .. } = self.dynamics { floats.len() } else { 1 }
    }
}

/// The snapshots that one piece of work can find and keep, and what it has had to simulate. The default keeps none.
#[derive(Default)]
pub(crate) struct Snapshots<'a> {
    cache: Option<&'a Cache<'a>>,
    recent: Option<&'a Recent>,
    may_be_coarse: bool,
    is_coarse: AtomicBool,
    steps: AtomicU64,
}

impl<'a> Snapshots<'a> {
    pub(crate) fn new(cache: &'a Cache<'a>) -> Self {
        Snapshots { cache: Some(cache), ..Snapshots::default() }
    }

    /// With `may_be_coarse`, a fluid that has to be simulated is given a coarse grid.
    pub(crate) fn for_preview(self, recent: &'a Recent, may_be_coarse: bool) -> Self {
        Snapshots { recent: Some(recent), may_be_coarse, ..self }
    }

    /// Whether any fluid has been given a coarse grid.
    pub(crate) fn is_coarse(&self) -> bool {
        self.is_coarse.load(Relaxed)
    }

    /// How many have been simulated so far.
    pub(crate) fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    pub(super) fn count_steps(&self, steps: u32) {
        self.steps.fetch_add(steps.into(), Relaxed);
    }

    /// The simulation to show these frames of: the one that is asked for, or its coarse form.
    pub(super) fn choose<'k>(
        &self,
        key: SnapshotKey<'k>,
        mut frames: impl Iterator<Item = u32>,
    ) -> SnapshotKey<'k> {
        let is_kept = |frame| {
            let key = key.of_frame(frame);
            self.recent.is_some_and(|recent| recent.get(&key).is_some())
                || self.cache.is_some_and(|cache| cache.read(&key).is_some())
        };
        let coarse = key.coarse().filter(|_| self.may_be_coarse && !frames.all(is_kept));
        self.is_coarse.fetch_or(coarse.is_some(), Relaxed);
        coarse.unwrap_or(key)
    }

    pub(super) fn recall(&self, key: &SnapshotKey) -> Option<Vec<u32>> {
        let recent = self.recent.and_then(|recent| recent.get(key));
        let packed = recent.or_else(|| Some(self.cache?.read(key)?.bytes()?.into()))?;
        let mut words = vec![0; key.words()];
        lz4_flex::block::decompress_into(&packed, bytemuck::cast_slice_mut(&mut words)).ok().map(|_| words)
    }

    pub(super) fn keep(&self, key: &SnapshotKey, words: &[u32]) {
        let fits = 4 * key.words() * key.schedule.frames as usize <= MAX_CACHED_BYTES;
        let pack = || lz4_flex::block::compress(bytemuck::cast_slice(words));
        let packed = self.recent.map(|recent| {
            let packed = Arc::<[u8]>::from(pack());
            recent.put(key, Arc::clone(&packed));
            packed
        });
        if let Some(cache) = self.cache.filter(|_| fits && !key.is_coarse) {
            cache.write(key, |entry| entry.bytes(&packed.unwrap_or_else(|| pack().into())));
        }
    }
}
