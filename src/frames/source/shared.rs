//! Lets the batches of one clip read a file once between them.

use std::sync::{Arc, OnceLock};

use crate::base::problem::Problem;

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
