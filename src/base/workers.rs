//! Runs large jobs a few at a time. A parallel iterator would let a thread that waits inside one job start
//! another, and so hold any number of them in memory.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The results are in the order of `jobs`, and an error is the first in that order, whatever the timing.
pub(crate) fn run<Job, Done: Send, Failure: Send>(
    jobs: impl Iterator<Item = Job> + Send,
    at_once: usize,
    work: impl Fn(Job) -> Result<Done, Failure> + Sync,
) -> Result<Vec<Done>, Failure> {
    let (queue, results, failed) =
        (Mutex::new(jobs.enumerate()), Mutex::new(Vec::new()), AtomicBool::new(false));
    let take = || if failed.load(Relaxed) { None } else { lock(&queue).next() };
    rayon::scope(|scope| {
        for _ in 0..at_once.clamp(1, rayon::current_num_threads()) {
            scope.spawn(|_| {
                while let Some((position, job)) = take() {
                    let result = work(job);
                    failed.fetch_or(result.is_err(), Relaxed);
                    lock(&results).push((position, result));
                }
            });
        }
    });
    let mut results = std::mem::take(&mut *lock(&results));
    results.sort_by_key(|(position, _)| *position);
    results.into_iter().map(|(_, result)| result).collect()
}
