//! File formats: pixels in, bytes out, and back.
//!
//! ```text
//! image -+-> png, webp, open_exr ----------------------------------------------------> file
//!        +-> compress -> astc, bc7, bc4 (codecs) -> astc_file, ktx2, dds (containers) -> file
//! ```
//!
//! `format.rs` has the formats and their codecs, and `block.rs` the traits for codecs and containers. `coding.rs` picks a
//! codec for each map, `lines` is the search that ASTC and BC7 share, and `bands.rs` cuts an image up for PNG and WebP.

#[cfg(feature = "cli")]
pub(crate) mod animation;
pub(crate) mod astc;
pub(crate) mod astc_file;
mod bands;
mod bc4;
mod bc7;
pub(crate) mod block;
pub(crate) mod coding;
pub(crate) mod compress;
mod dds;
pub(crate) mod format;
mod ktx2;
mod lines;
mod open_exr;
pub(crate) mod png;
pub(crate) mod webp;
