//! The workloads that `vfxbake bench` and `cargo bench` time. They need no files.

mod compare;
mod stage;
mod stages;

pub use self::stage::{Runner, Stage, StageOutput};
pub use self::stages::stages;
