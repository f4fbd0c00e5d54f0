//! Bakes WGSL effects and sprite art into texture atlases, on a GPU or on a vectorised CPU backend.
//!
//! ```no_run
//! use vfxbake::{BakeOptions, Baker, Recipe};
//!
//! let recipe = Recipe::load("manifests/savage_primal_skills.json")?;
//! let bake = Baker::new(BakeOptions::default())?.bake(&recipe)?;
//! println!("wrote {}", bake.manifest_path().display());
//! # Ok::<(), vfxbake::Error>(())
//! ```

#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "some of the core serves only commands")
)]

// Each group imports only the groups above it.
mod digest;
mod guard;
mod limits;
mod problem;
mod raster;
mod workers;

mod inputs;
mod settings;

mod text;

mod maps;
mod shader;
mod staging;

mod cache;
mod filter;
mod manifest;
mod model;
mod plan;

mod cpu;
mod gpu;

mod compute;

mod codec;
mod passes;

mod actor;

mod atlas;
mod baked;
mod export;
mod source;

mod gate;

#[cfg(feature = "cli")]
mod catalogue;
mod recipe;
#[cfg(feature = "cli")]
mod review;
#[cfg(feature = "cli")]
mod stand_ins;

mod bake;

#[cfg(feature = "cli")]
mod studio;

// These two are public for the binary and the benchmarks alone, and may change in any release.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod bench;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(test)]
mod testing;

pub use crate::bake::{Bake, BakeOptions, Baker};
pub use crate::codec::astc::Quality;
pub use crate::compute::Backend;
pub use crate::problem::{Error, Problem, Severity};
pub use crate::raster::ColorSpace;
pub use crate::recipe::Recipe;
