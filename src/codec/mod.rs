//! File formats: pixels in, bytes out, and back.
//!
//! ```text
//! image -+-> png, webp, open_exr ----------------------------------------------------> file
//!        +-> compress (any codec) -> astc (one block) -> astc_file, ktx2 (containers) -> file
//! ```
//!
//! `format.rs` has the table of formats, and `block.rs` the traits for codecs and containers.

#[cfg(feature = "cli")]
pub(crate) mod animation;
mod astc;
pub(crate) mod astc_file;
pub(crate) mod block;
pub(crate) mod compress;
pub(crate) mod format;
mod ktx2;
mod open_exr;
pub(crate) mod png;
pub(crate) mod webp;
