//! Chooses a backend, and falls back to the CPU when a GPU fails.

use std::sync::{LazyLock, OnceLock};

use serde::{Deserialize, Serialize};

use super::cpu::{Cpu, Executor};
use super::gpu::Gpu;
use super::kernel::Kernel;
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::table::Named;

/// Where the shaders run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// A hardware GPU if there is one, else the CPU.
    #[default]
    Auto,
    /// Any GPU adapter, a software one included.
    Gpu,
    /// The built-in compiler, which needs no driver.
    Cpu,
}

impl Named for Backend {
    const NAMES: &'static [(&'static str, Self)] =
        &[("auto", Backend::Auto), ("gpu", Backend::Gpu), ("cpu", Backend::Cpu)];
}

pub(crate) enum Device {
    Cpu(Cpu),
    Gpu(Box<Gpu>),
}

/// What made some bytes. Every CPU executor makes the same ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Maker {
    Cpu,
    Gpu { name: String, driver: String },
}

impl Maker {
    pub(crate) fn kind(&self) -> &'static str {
        if *self == Maker::Cpu { "cpu" } else { "gpu" }
    }
}

/// The device that a [`Backend`] stands for. A GPU starts only when there is work for it.
pub(crate) struct Devices {
    pub(crate) backend: Backend,
    pub(crate) cpu: Device,
    gpu: OnceLock<Result<Option<Device>, Problem>>,
    /// Why `Auto` has given its GPU up.
    fallback: OnceLock<Problem>,
}

impl Devices {
    pub(crate) fn new(backend: Backend) -> Result<Devices, Problem> {
        Ok(Devices { backend, cpu: Device::allowed_cpu()?, gpu: OnceLock::new(), fallback: OnceLock::new() })
    }

    /// `Auto`, as if it had found this GPU.
    #[cfg(test)]
    pub(crate) fn with_gpu(gpu: Device) -> Devices {
        Devices { gpu: OnceLock::from(Ok(Some(gpu))), ..Devices::new(Backend::Auto).unwrap() }
    }

    pub(crate) fn current(&self) -> Result<&Device, Problem> {
        if self.backend == Backend::Cpu || self.fallback.get().is_some() {
            return Ok(&self.cpu);
        }
        let open = || match self.backend {
            Backend::Gpu => Device::any_gpu().map(Some),
            _ => Gpu::open(false).map(|gpu| gpu.map(|gpu| Device::Gpu(Box::new(gpu)))),
        };
        match self.gpu.get_or_init(open) {
            Ok(gpu) => Ok(gpu.as_ref().unwrap_or(&self.cpu)),
            Err(problem) => self.fall_back(problem),
        }
    }

    fn fall_back(&self, cause: &Problem) -> Result<&Device, Problem> {
        if self.backend != Backend::Auto {
            return Err(cause.clone());
        }
        self.fallback
            .get_or_init(|| Problem::new(Code::GpuSkipped, format!("using the CPU, as {}", cause.message())));
        Ok(&self.cpu)
    }

    /// If the GPU fails under `Auto`, the CPU does all of `work` again, so that one device makes every byte.
    pub(crate) fn with<T>(&self, work: impl Fn(&Device) -> Result<T, Problem>) -> Result<T, Problem> {
        match work(self.current()?) {
            Err(problem) if problem.kind() == Code::GpuFailed => work(self.fall_back(&problem)?),
            outcome => outcome,
        }
    }

    pub(crate) fn name_of(&self, maker: &Maker) -> String {
        match maker {
            Maker::Cpu => self.cpu.name(),
            Maker::Gpu { name, .. } => name.clone(),
        }
    }

    pub(crate) fn warning(&self) -> Option<Problem> {
        self.fallback.get().cloned()
    }
}

impl Device {
    /// A software adapter will do.
    pub(crate) fn any_gpu() -> Result<Device, Problem> {
        Gpu::open(true)?.map(|gpu| Device::Gpu(Box::new(gpu))).ok_or_else(|| {
            Problem::new(Code::NoGpu, "there is no GPU adapter")
                .with_hint("install a driver, or use `--backend cpu`")
        })
    }

    pub(crate) fn maker(&self) -> Maker {
        match self {
            Device::Cpu(_) => Maker::Cpu,
            Device::Gpu(gpu) => Maker::Gpu { name: gpu.name.clone(), driver: gpu.driver.clone() },
        }
    }

    pub(crate) fn cpu(executor: Executor) -> Device {
        Device::Cpu(Cpu::new(executor))
    }

    fn allowed_cpu() -> Result<Device, Problem> {
        Executor::capped(&std::env::var("VFXBAKE_CPU").unwrap_or_default()).map(Device::cpu)
    }

    /// The device for one of our own kernels that has long loops. Lavapipe takes minutes to compile one, and then ends its
    /// loops early without a word, so the CPU stands in for it.
    pub(crate) fn for_long_loops(&self) -> Result<&Device, Problem> {
        static CPU: LazyLock<Result<Device, Problem>> = LazyLock::new(Device::allowed_cpu);
        match self {
            Device::Gpu(gpu) if gpu.is_lavapipe => CPU.as_ref().map_err(Problem::clone),
            _ => Ok(self),
        }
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

    /// Call it when the work that follows has no use for buffers like those so far.
    pub(crate) fn free_spare_memory(&self) {
        if let Device::Cpu(cpu) = self {
            cpu.free_spare_memory();
        }
    }

    /// Compiles a kernel now, unless another thread has begun to.
    pub(crate) fn prepare(&self, kernel: &Kernel) {
        match self {
            Device::Cpu(cpu) => cpu.prepare(kernel),
            // Its compiler's errors are caught by a run.
            Device::Gpu(_) => {}
        }
    }
}
