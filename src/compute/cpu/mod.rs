//! The CPU backend: compiles a kernel's WGSL and runs it across pixels in SIMD lanes.
//!
//! Read `ssa.rs` first, and then follow the arrows. `compiled.rs` calls each step in turn.
//!
//! ```text
//! naga IR -> lower -> ssa -> optimise -+-> prelude               scalar, once for each slice of the grid
//!                                      +-> schedule -> allocate -> program -> vm or jit
//! ```

mod allocate;
mod builder;
mod compiled;
mod emulate;
mod executor;
mod isa;
#[cfg_attr(
    not(any(
        target_arch = "x86_64",
        all(target_arch = "aarch64", target_endian = "little", target_os = "linux")
    )),
    path = "jit/absent.rs"
)]
mod jit;
mod lower;
mod math;
mod memory;
mod op;
mod optimise;
mod prelude;
mod program;
mod schedule;
mod session;
mod simplify;
mod spares;
mod ssa;
mod vm;

pub(crate) use self::executor::Executor;
pub(crate) use self::isa::Isa;
pub(crate) use self::session::{Cpu, CpuSession};
