//! WGSL: linking it with the library, checking it, and reading an effect's parameters and header.

mod diagnose;
mod effect;
mod header;
mod kernel;
mod library;
mod outline;
mod parameters;
mod size;
mod subset;

pub(crate) use self::effect::Effect;
pub(crate) use self::header::describe;
pub(crate) use self::kernel::{Kernel, KernelCache, on_deep_stack};
pub(crate) use self::library::benchmark_effects;
pub(crate) use self::library::{built_in_effect, built_in_effect_ids, library_digest, pass as pass_source};
pub(crate) use self::size::word_count;
