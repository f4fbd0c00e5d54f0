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

#![cfg_attr(not(any(test, feature = "bench")), warn(unused_crate_dependencies))]
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "some of the core serves only commands")
)]

// `docs/architecture.md` has the order in which these may import each other, and a test holds them to it.

#[cfg(feature = "cli")]
mod app;
mod atlas;
mod bake;
mod base;
mod check;
mod codec;
mod compute;
mod files;
mod frames;
mod recipe;
#[cfg(test)]
mod testing;

// These are public for the binary and the benchmarks alone, and may change in any release.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use crate::app::{bench, cli};
pub use crate::bake::{Bake, BakeOptions, Baker};
pub use crate::base::problem::{Error, Problem, Severity};
pub use crate::base::raster::ColorSpace;
pub use crate::codec::block::Quality;
pub use crate::compute::device::Backend;
pub use crate::recipe::Recipe;
