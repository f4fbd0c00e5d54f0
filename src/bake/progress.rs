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
        let started = Instant::now();
        let result = work();
        *lock(&self.stages).entry(stage).or_default() += started.elapsed().as_secs_f64();
        result
    }

    pub(super) fn into_stages(self) -> IndexMap<&'static str, f64> {
        lock(&self.stages).clone()
    }
}
