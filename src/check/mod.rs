//! Reads a baked atlas back, to judge it, compare it or draw it.

pub(crate) mod baked;
pub(crate) mod blending;
pub(crate) mod fidelity;
pub(crate) mod gate;
#[cfg(feature = "cli")]
pub(crate) mod review;
