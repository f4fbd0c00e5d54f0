//! The program around the library: its commands, the studio, benchmarks and templates.

pub mod bench;
pub(crate) mod catalogue;
pub mod cli;
pub(crate) mod fetch;
pub(crate) mod inspect;
pub(crate) mod stand_ins;
pub(crate) mod studio;
