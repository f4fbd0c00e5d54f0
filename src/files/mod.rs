//! Reading and writing files: tracked reads, text, digests, safe publishing, packs and the cache.

pub(crate) mod cache;
pub(crate) mod digest;
pub(crate) mod inputs;
pub(crate) mod listing;
pub(crate) mod names;
pub(crate) mod packs;
pub(crate) mod roots;
pub(crate) mod scratch;
pub(crate) mod staging;
pub(crate) mod text;
