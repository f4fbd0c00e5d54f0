//! How to bake, as opposed to what.

use std::num::NonZero;
use std::path::PathBuf;

use crate::compute::device::Backend;

/// How to bake, as opposed to what.
#[derive(Clone, Debug, Default)]
pub struct BakeOptions {
    pub(super) backend: Backend,
    pub(super) threads: Option<NonZero<usize>>,
    pub(super) out: Option<PathBuf>,
    pub(super) strict: bool,
    /// The names of the targets to bake. Empty for the usual ones.
    pub(crate) targets: Vec<String>,
    pub(super) cache: Option<PathBuf>,
    pub(super) cache_bytes: Option<u64>,
}

impl BakeOptions {
    /// Where the shaders run.
    pub fn backend(self, backend: Backend) -> Self {
        BakeOptions { backend, ..self }
    }

    /// How many threads work. 0, the default, is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        BakeOptions { threads: NonZero::new(threads), ..self }
    }

    /// The output folder, in place of the recipe's.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        BakeOptions { out: Some(folder.into()), ..self }
    }

    /// Whether a warning, or a clip that fails the gate, stops the bake before anything is published.
    pub fn strict(self, strict: bool) -> Self {
        BakeOptions { strict, ..self }
    }

    /// A folder that keeps frames, blocks and pages for later bakes. By default nothing is kept.
    pub fn cache(self, folder: impl Into<PathBuf>) -> Self {
        BakeOptions { cache: Some(folder.into()), ..self }
    }

    /// The most that the cache holds, in bytes. The default is 2 GiB.
    pub fn cache_limit(self, bytes: u64) -> Self {
        BakeOptions { cache_bytes: Some(bytes), ..self }
    }
}
