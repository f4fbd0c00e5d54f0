//! An artist's shader: checking it, reading its parameters and header, and wrapping it in a kernel.

mod compile;
mod filter;
mod form;
mod glsl;
mod header;
mod hooks;
mod includes;
mod kinds;
mod outline;
mod parameters;
mod read;
mod schedule;
mod shadertoy;
mod size;
mod state;
mod subset;

pub(crate) use self::compile::Effect;
pub(crate) use self::header::describe;
pub(crate) use self::includes::includes_of;
pub(crate) use self::read::{is_shader, read_shader, shader_from};
pub(crate) use self::schedule::{Dynamics, Pacing, Schedule, Stateful};
