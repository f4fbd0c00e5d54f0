//! The GPU backend, and the only user of wgpu.
//!
//! A failed dispatch can look like success, with a readback of zeroes. So a result counts only if no error scope
//! caught anything, the device was not lost, and every submission left its completion mark.

mod adapter;
mod context;
mod lavapipe;
mod pipeline;
mod rewrite;
mod session;
mod submission;

pub(crate) use self::context::Gpu;
#[cfg(test)]
pub(crate) use self::rewrite::for_driver;
pub(crate) use self::session::GpuSession;
