//! Lets the batches of a clip, and the clips of a sprite sheet, read a file once between them.

use std::sync::{Arc, Mutex, OnceLock};

use crate::base::problem::Problem;
use crate::base::workers::lock;

/// What the batches of a clip read once between them. It is freed with the last.
#[derive(Clone)]
pub(super) struct Shared<T>(Arc<OnceLock<Result<T, Problem>>>);

impl<T> Shared<T> {
    pub(super) fn new() -> Self {
        Shared(Arc::default())
    }

    pub(super) fn get(&self, read: impl FnOnce() -> Result<T, Problem>) -> Result<&T, Problem> {
        self.0.get_or_init(read).as_ref().map_err(Problem::clone)
    }
}

/// Hands one [`Shared`] to each of the clips that draw on a file, and lets go of it when the last has had it.
pub(super) struct Lender<T>(Mutex<Loans<T>>);

struct Loans<T> {
    waiting: usize,
    kept: Option<Shared<T>>,
}

impl<T: Clone> Lender<T> {
    pub(super) fn new() -> Self {
        Lender(Mutex::new(Loans { waiting: 0, kept: None }))
    }

    /// Says that one more clip will borrow.
    pub(super) fn expect_borrower(&self) {
        lock(&self.0).waiting += 1;
    }

    pub(super) fn lend(&self) -> Shared<T> {
        let mut loans = lock(&self.0);
        let shared = loans.kept.take().unwrap_or_else(Shared::new);
        loans.waiting = loans.waiting.saturating_sub(1);
        loans.kept = (loans.waiting > 0).then(|| shared.clone());
        shared
    }
}
