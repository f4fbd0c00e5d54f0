//! The search that ASTC and BC7 share, as both store a block as lines through colour space with a weight for each texel.
//!
//! ```text
//! search.rs -> shaders/passes/lines -> found.rs -> the codec's pack.rs
//! plans the    searches each block,    is what it   lays that out
//! sweeps       on the device           chose        as 128 bits
//! ```

mod family;
mod found;
mod search;

pub(super) use self::family::{Family, Members, Searcher};
pub(super) use self::found::Found;
pub(super) use self::search::{LineCodec, Sweep, kernels, plan};
