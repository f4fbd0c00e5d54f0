//! Counts a bake's work as it is done, and the time that each stage takes.

use std::sync::Mutex;
use std::time::Instant;

use indexmap::IndexMap;

use crate::base::workers::lock;

/// The unit that an observer is told of when a bake has to wait for its output folder.
pub(crate) const WAITING: &str = "waiting for another bake";

/// Is told what is being counted, how many are done, and how many there are.
pub(crate) type Observer<'a> = dyn Fn(&'static str, usize, usize) + Sync + 'a;

pub(crate) struct Progress<'a> {
    observer: &'a Observer<'a>,
    done: Mutex<IndexMap<&'static str, usize>>,
    stages: Mutex<IndexMap<&'static str, f64>>,
}

impl<'a> Progress<'a> {
    pub(super) fn new(observer: &'a Observer<'a>) -> Self {
        Progress { observer, done: Mutex::default(), stages: Mutex::default() }
    }

    pub(super) fn start(&self, unit: &'static str, total: usize) {
        lock(&self.done).swap_remove(unit);
        self.advance(unit, 0, total);
    }

    pub(super) fn advance(&self, unit: &'static str, by: usize, total: usize) {
        let mut done = lock(&self.done);
        *done.entry(unit).or_default() += by;
        (self.observer)(unit, done[unit], total);
    }

    pub(super) fn time<T>(&self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        self.share_out(&[(stage, 1.0)], work)
    }

    /// For work that is done while `outer` is being timed, and is no part of it.
    pub(super) fn time_within<T>(
        &self,
        outer: &'static str,
        stage: &'static str,
        work: impl FnOnce() -> T,
    ) -> T {
        self.share_out(&[(outer, -1.0), (stage, 1.0)], work)
    }

    fn share_out<T>(&self, shares: &[(&'static str, f64)], work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        let (seconds, mut stages) = (started.elapsed().as_secs_f64(), lock(&self.stages));
        shares.iter().for_each(|&(stage, share)| *stages.entry(stage).or_default() += share * seconds);
        result
    }

    pub(super) fn into_stages(self) -> IndexMap<&'static str, f64> {
        lock(&self.stages).clone()
    }
}
