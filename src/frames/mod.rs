//! Everything that makes frames: effects, imported art and actors, and the passes that finish them.

pub(crate) mod actor;
pub(crate) mod effect;
pub(crate) mod model;
pub(crate) mod passes;
pub(crate) mod simulation;
pub(crate) mod source;
