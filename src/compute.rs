//! Chooses a backend, and runs plans on it.

use crate::cpu::{Cpu, Executor};
use crate::gpu::Gpu;
use crate::plan::{Outcome, Plan};
use crate::problem::{Problem, Result};
use crate::shader::Kernel;

/// Where the shaders run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Backend {
    /// A hardware GPU if there is one, else the CPU
    #[default]
    Auto,
    /// Any GPU adapter, a software one included
    Gpu,
    /// The built-in compiler, which needs no driver
    Cpu,
}

pub(crate) enum Device {
    Cpu(Cpu),
    Gpu(Box<Gpu>),
}

impl Device {
    /// A GPU that `Auto` cannot use is a warning.
    pub(crate) fn open(backend: Backend, warnings: &mut Vec<Problem>) -> Result<Device> {
        let gpu = match backend {
            Backend::Cpu => None,
            Backend::Gpu => Some(Gpu::open(true)?.ok_or_else(|| {
                Problem::error("no-gpu", "there is no GPU adapter")
                    .with_hint("install a driver, or use `--backend cpu`")
            })?),
            Backend::Auto => Gpu::open(false).unwrap_or_else(|problem| {
                warnings.push(Problem::warning(
                    "gpu-skipped",
                    format!("using the CPU, as {}", problem.message()),
                ));
                None
            }),
        };
        Ok(match gpu {
            Some(gpu) => Device::Gpu(Box::new(gpu)),
            None => Device::cpu(Executor::capped(&std::env::var("VFXBAKE_CPU").unwrap_or_default())?),
        })
    }

    pub(crate) fn cpu(executor: Executor) -> Device {
        Device::Cpu(Cpu::new(executor))
    }

    pub(crate) fn is_gpu(&self) -> bool {
        matches!(self, Device::Gpu(_))
    }

    pub(crate) fn name(&self) -> String {
        match self {
            Device::Cpu(cpu) => cpu.executor.name(),
            Device::Gpu(gpu) => gpu.name.clone(),
        }
    }

    /// Compiles a kernel now. Threads that first need it at the same moment would all wait for one of them.
    pub(crate) fn prepare(&self, kernel: &Kernel) {
        match self {
            Device::Cpu(cpu) => cpu.prepare(kernel),
            // Its compiler's errors are caught by a run.
            Device::Gpu(_) => {}
        }
    }

    pub(crate) fn run(&self, plan: &Plan) -> Result<Outcome, Problem> {
        match self {
            Device::Cpu(cpu) => Ok(cpu.run(plan)),
            Device::Gpu(gpu) => gpu.run(plan),
        }
    }
}
