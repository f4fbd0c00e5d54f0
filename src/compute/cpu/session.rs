//! Runs plans on the CPU. Each dispatch runs to its end at once, spread over the threads.

use std::sync::Arc;

use super::compiled::CompiledKernel;
use super::executor::Executor;
use super::memory::View;
use super::spares::{BufferWords, Spares};
use crate::compute::buffer::{Allocations, BufferId};
use crate::compute::kernel::{Kernel, KernelCache};
use crate::compute::plan::{Dispatch, Plan};

/// The CPU as a device: an executor, and the kernels that have been compiled for it.
pub(crate) struct Cpu {
    pub(crate) executor: Executor,
    compiled: KernelCache<CompiledKernel>,
    spares: Spares,
}

impl Cpu {
    pub(crate) fn new(executor: Executor) -> Self {
        Cpu { executor, compiled: KernelCache::default(), spares: Spares::default() }
    }

    fn compiled(&self, kernel: &Kernel) -> Arc<CompiledKernel> {
        self.compiled.get(kernel, || CompiledKernel::new(kernel, self.executor))
    }

    pub(crate) fn free_spare_memory(&self) {
        self.spares.clear();
    }

    /// Compiles a kernel now, unless another thread has begun to.
    pub(crate) fn prepare(&self, kernel: &Kernel) {
        if self.compiled.claim(kernel) {
            self.compiled(kernel);
        }
    }
}

pub(crate) struct CpuSession<'a> {
    cpu: &'a Cpu,
    buffers: Allocations<BufferWords<'a>>,
}

impl<'a> CpuSession<'a> {
    pub(in crate::compute) fn new(cpu: &'a Cpu) -> Self {
        CpuSession { cpu, buffers: Allocations::new() }
    }

    pub(in crate::compute) fn run(&mut self, plan: Plan<'a>) {
        for (buffer, words) in plan.uploads {
            self.buffers.ensure(&buffer, |_| words.into());
        }
        for dispatch in plan.dispatches {
            self.dispatch(dispatch);
            self.buffers.free_unreachable();
        }
    }

    fn dispatch(&mut self, Dispatch { kernel, grid, arguments }: Dispatch) {
        for binding in &arguments.bindings {
            self.buffers.ensure(&binding.buffer, |count| self.cpu.spares.zeroes(count));
        }
        // The views are in the order of their `@binding` numbers. The placeholders are all replaced below.
        let mut views = vec![View::shared(&grid); 2 + arguments.bindings.len()];
        views[1] = View::shared(&arguments.uniform);
        for (buffer, BufferWords { words, .. }) in self.buffers.iter_mut() {
            let Some(first) = arguments.bindings.iter().find(|binding| binding.buffer == *buffer) else {
                continue;
            };
            let view = if first.is_writable { View::writable(words.to_mut()) } else { View::shared(words) };
            let places = views[2..].iter_mut().zip(&arguments.bindings);
            places.filter(|(_, binding)| binding.buffer == *buffer).for_each(|(place, _)| *place = view);
        }
        self.cpu.compiled(kernel).dispatch(kernel, grid, &views);
    }

    pub(in crate::compute) fn read(&mut self, buffers: &[BufferId]) -> Vec<&[u32]> {
        for buffer in buffers {
            self.buffers.ensure(buffer, |count| self.cpu.spares.zeroes(count));
        }
        buffers.iter().map(|buffer| &self.buffers.get(buffer).words[..]).collect()
    }
}
