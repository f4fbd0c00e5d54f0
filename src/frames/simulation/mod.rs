//! Effects that remember: `@grid` and `@fluid`.
//!
//! ```text
//! grid.rs   the artist's passes --+                   +--------------------------+
//!                                 +-> run.rs -> a snapshot for each frame        +-> the effect is drawn as any other
//! fluid.rs  the solver -----------+             +-> volume.rs, for a fluid ------+
//! ```
//!
//! `playback.rs` drives this frame by frame. `snapshots.rs` keeps each under a key that holds only what shapes the
//! simulation, so a change to the look alone simulates nothing.

mod caller;
mod fluid;
mod grid;
mod playback;
mod pressure;
mod run;
mod snapshots;
mod volume;

pub(crate) use self::playback::{Deliver, collect, gather, play};
#[cfg(test)]
pub(crate) use self::pressure::Pressure;
pub(crate) use self::snapshots::Snapshots;
