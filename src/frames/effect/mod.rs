//! An artist's WGSL file: checking it, reading its parameters and header, and wrapping it in a kernel.

mod compile;
mod header;
mod outline;
mod parameters;
mod size;
mod subset;

pub(crate) use self::compile::Effect;
pub(crate) use self::header::describe;
