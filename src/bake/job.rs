//! What the stages of one bake share.

use super::progress::Progress;
use crate::files::cache::Cache;
use crate::files::staging::Staging;

/// It holds no settings. Each stage gets its own from its cache key.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) staging: &'a Staging,
    pub(super) cache: &'a Cache<'a>,
    pub(super) progress: &'a Progress<'a>,
}
