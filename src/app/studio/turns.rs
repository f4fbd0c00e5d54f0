//! Decides which previews run. On one *channel* a newer request ends an older one, and channels run side by side.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};

use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashMap;

use crate::base::code::Code;
use crate::base::problem::{Problem, Result};
use crate::base::workers::lock;

/// It bounds the memory that previews take.
const MAX_AT_ONCE: usize = 4;

pub(super) struct Turns {
    /// In each pool.
    threads: usize,
    channels: Mutex<FxHashMap<String, Weak<Lane>>>,
    /// A pool for each preview that may start, which is `None` until it is first needed. In a shared pool, a thread that
    /// waits within a short preview could take up a long one, and so hold up the short one until that ends.
    idle: Mutex<Vec<Option<ThreadPool>>>,
    freed: Condvar,
}

/// The requests of one channel.
#[derive(Default)]
struct Lane {
    newest: AtomicU64,
    turn: Mutex<()>,
}

/// One request's place on its channel.
pub(super) struct Ticket {
    lane: Arc<Lane>,
    number: u64,
}

pub(super) fn superseded() -> Problem {
    Problem::new(Code::Superseded, "a newer request has taken its place")
}

impl Ticket {
    pub(super) fn check(&self) -> Result<(), Problem> {
        if self.lane.newest.load(Relaxed) == self.number { Ok(()) } else { Err(superseded()) }
    }
}

/// Gives its pool back when it is dropped, even by a panic.
struct Loan<'a> {
    turns: &'a Turns,
    pool: Option<ThreadPool>,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        lock(&self.turns.idle).push(self.pool.take());
        self.turns.freed.notify_one();
    }
}

impl Turns {
    pub(super) fn new(threads: usize) -> Turns {
        let idle = Mutex::new(Vec::from_iter((0..MAX_AT_ONCE).map(|_| None)));
        Turns { threads, channels: Mutex::default(), idle, freed: Condvar::new() }
    }

    /// Every earlier ticket of the channel fails its check from now on.
    pub(super) fn ticket(&self, channel: &str) -> Ticket {
        let mut channels = lock(&self.channels);
        channels.retain(|_, lane| lane.strong_count() > 0);
        let lane = channels.get(channel).and_then(Weak::upgrade).unwrap_or_default();
        channels.insert(channel.to_owned(), Arc::downgrade(&lane));
        Ticket { number: lane.newest.fetch_add(1, Relaxed) + 1, lane }
    }

    /// Waits for the channel's older work to end, and runs `work` on threads of its own.
    pub(super) fn run(&self, ticket: &Ticket, work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
        let _turn = lock(&ticket.lane.turn);
        ticket.check()?;
        let idle = self.freed.wait_while(lock(&self.idle), |idle| idle.is_empty());
        let pool = idle.unwrap_or_else(PoisonError::into_inner).pop().flatten();
        let mut loan = Loan { turns: self, pool };
        ticket.check()?;
        let start = || {
            let pool = ThreadPoolBuilder::new().num_threads(self.threads).build();
            pool.map_err(|error| Problem::new(Code::NoThreads, format!("cannot start threads: {error}")))
        };
        let pool = loan.pool.take().map_or_else(start, Ok)?;
        loan.pool.insert(pool).install(work)
    }
}
