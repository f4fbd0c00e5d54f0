//! Tests of the product as its users meet it: the binary and the public API.

mod actors;
mod advice;
mod alphas;
#[path = "../support/arm.rs"]
mod arm;
mod art;
mod aseprite;
#[path = "../support/aseprite.rs"]
mod aseprite_file;
mod atlas;
mod authoring;
mod block_formats;
mod builds;
mod cache;
mod casts;
mod codecs;
mod commands;
mod companions;
mod compat;
#[path = "../support/data.rs"]
mod data;
mod depths;
mod diff;
mod exporters;
mod exports;
mod extremes;
#[cfg(unix)]
mod faults;
mod fetching;
mod filters;
mod flipbooks;
mod fluids;
mod gate;
mod gltf;
mod grids;
mod imports;
mod layers;
mod layouts;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod mips;
mod models;
mod motion;
mod overlap;
mod overrides;
mod packs;
mod pinned;
mod pixels;
mod problems;
mod project;
mod reference;
mod safety;
mod server;
mod shadertoy;
mod shadows;
mod sheets;
mod six_way;
mod slices;
mod sprites;
mod structure;
mod studio;
mod studio_atlas;
#[path = "../support/studio.rs"]
mod studio_client;
mod studio_edits;
mod studio_files;
mod studio_frames;
mod targets;
