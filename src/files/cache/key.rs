//! What names a cache entry.

use serde::Serialize;

use crate::files::digest::Digest;

/// A struct of everything that shapes one kind of result.
///
/// Two rules keep a setting from being left out. The struct holds whole groups of settings and derives `Serialize`,
/// so a field that is added to a group is in the key at once. And the code that makes the result reads its
/// settings from this struct, not from the recipe, so it cannot use a group that the key lacks.
pub(crate) trait Key: Serialize {
    /// Differs between all keys.
    const KIND: &'static str;

    /// The program's own source is part of it, so no other build's entry is ever read.
    fn digest(&self) -> Digest {
        Digest::of_value((env!("VFXBAKE_SOURCE_DIGEST"), Self::KIND, self))
    }
}
