//! An artist's WGSL file: checking it, reading its parameters and header, and wrapping it in a kernel.

mod compile;
mod filter;
mod form;
mod header;
mod hooks;
mod includes;
mod kinds;
mod outline;
mod parameters;
mod schedule;
mod size;
mod state;
mod subset;

pub(crate) use self::compile::Effect;
pub(crate) use self::header::describe;
pub(crate) use self::includes::read_shader;
pub(crate) use self::schedule::{Dynamics, Pacing, Schedule, Stateful};
