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
mod executor;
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
pub(crate) use self::executor::Executor;
use self::memory::View;
use crate::compute::kernel::{Kernel, KernelCache};
use crate::compute::plan::{Buffer, Outcome, Plan};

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
