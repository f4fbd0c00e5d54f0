//! Runs WGSL kernels, on a GPU or on the CPU.

pub(crate) mod buffer;
mod copies;
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "part of a program serves only the JIT"))]
pub(crate) mod cpu;
pub(crate) mod device;
pub(crate) mod diagnose;
pub(crate) mod gpu;
pub(crate) mod interface;
pub(crate) mod kernel;
pub(crate) mod library;
pub(crate) mod plan;
pub(crate) mod session;
mod statements;
