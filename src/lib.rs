//! Bakes WGSL effects, sprite art and glTF models into texture atlases, on a GPU or on a vectorised CPU backend.
//!
//! ```
//! use vfxbake::{Backend, BakeOptions, Baker, Recipe};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let project = scratch.path();
//! let json = r#"{ "name": "fx", "clips": { "fire": { "effect": "flame", "frames": 4 } } }"#;
//! std::fs::write(project.join("vfxbake.json"), json)?;
//!
//! let baker = Baker::new(BakeOptions::default().backend(Backend::Cpu).strict(true))?;
//! let bake = baker.bake(&Recipe::load(project)?)?;
//! assert_eq!(bake.manifest_path(), project.join("out/fx.json"));
//! assert!(project.join("out/fx_normal.astc").is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(not(test), warn(unused_crate_dependencies))]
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

#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "part of a program serves only the JIT"))]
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

// This and `cli` are public for the binary and the benchmarks alone, and may change in any release.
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
