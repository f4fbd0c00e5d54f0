//! The CPU backend: compiles a kernel's WGSL and runs it across pixels in SIMD lanes.
//!
//! ```text
//! naga IR -> lower -> ssa -> optimise -+-> prelude               once a frame, scalar
//!                                      +-> allocate -> program -> vm or jit
//! ```

mod allocate;
mod builder;
mod compiled;
mod emulate;
mod isa;
#[cfg_attr(not(target_arch = "x86_64"), path = "jit/absent.rs")]
mod jit;
mod lower;
mod math;
mod memory;
mod op;
mod optimise;
mod prelude;
mod program;
mod simplify;
mod ssa;
mod vm;

use std::borrow::Cow;
use std::sync::Arc;

use self::compiled::CompiledKernel;
use self::isa::{Isa, Level};
use self::memory::View;
use crate::base::problem::Problem;
use crate::compute::kernel::{Kernel, KernelCache};
use crate::compute::plan::{Buffer, Outcome, Plan};

/// A way to run programs. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Executor {
    isa: Isa,
    jit: bool,
}

impl Executor {
    /// Every executor that this machine has, slowest first.
    pub(crate) fn available() -> Vec<Executor> {
        let vms = Isa::available().into_iter().map(|isa| Executor { isa, jit: false });
        let jits = Isa::available()
            .into_iter()
            .filter(|&isa| jit::works(isa))
            .map(|isa| Executor { isa, jit: true });
        vms.chain(jits).collect()
    }

    /// The fastest executor within a value of `VFXBAKE_CPU`.
    pub(crate) fn capped(cap: &str) -> Result<Executor, Problem> {
        let allowed: fn(&Executor) -> bool = match cap.to_ascii_lowercase().as_str() {
            "" | "avx512" => |_| true,
            "avx2" => |executor| executor.isa.level() <= Level::Avx2,
            "portable" => |executor| !executor.jit,
            _ => {
                let problem = Problem::error("bad-environment", format!("VFXBAKE_CPU is `{cap}`"));
                return Err(problem.with_hint("use `portable`, `avx2` or `avx512`"));
            }
        };
        Ok(Self::available().into_iter().rfind(allowed).expect("the baseline VM is always allowed"))
    }

    pub(crate) fn name(self) -> String {
        format!("{} {}", self.isa.name(), if self.jit { "JIT" } else { "VM" })
    }
}

pub(crate) struct Cpu {
    pub(crate) executor: Executor,
    compiled: KernelCache<CompiledKernel>,
}

impl Cpu {
    pub(crate) fn new(executor: Executor) -> Self {
        Cpu { executor, compiled: KernelCache::default() }
    }

    fn compiled(&self, kernel: &Kernel) -> Arc<CompiledKernel> {
        self.compiled.get(kernel, || CompiledKernel::new(kernel, self.executor))
    }

    pub(crate) fn prepare(&self, kernel: &Kernel) {
        if self.compiled.claim(kernel) {
            self.compiled(kernel);
        }
    }

    pub(crate) fn run(&self, plan: &Plan) -> Outcome {
        let mut buffers: Vec<Cow<[u32]>> = (plan.buffers.iter())
            .map(|buffer| match buffer {
                Buffer::Input(words) => Cow::Borrowed(&words[..]),
                Buffer::Zeroed(length) => Cow::Owned(vec![0; *length]),
            })
            .collect();
        for dispatch in &plan.dispatches {
            let kernel = dispatch.kernel;
            let views: Vec<View> =
                (buffers.iter_mut().enumerate())
                    .map(|(id, words)| {
                        if dispatch.writes(id) { View::writable(words.to_mut()) } else { View::shared(words) }
                    })
                    .collect();
            let header = [View::shared(&dispatch.grid), View::shared(&dispatch.arguments)];
            let bindings: Vec<View> =
                header.into_iter().chain(dispatch.buffers.iter().map(|id| views[id.0])).collect();
            self.compiled(kernel).dispatch(kernel, dispatch.grid, &bindings);
        }
        let outputs =
            plan.outputs.iter().map(|id| (*id, std::mem::take(&mut buffers[id.0]).into_owned())).collect();
        Outcome { outputs }
    }
}
