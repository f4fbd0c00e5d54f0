//! The GPU backend, and the only user of wgpu.
//!
//! A failed dispatch can look like success, with a readback of zeros. So a run counts only if no error scope
//! caught anything, the device was not lost, and a last dispatch left its mark in the readback.

mod adapter;
mod pipeline;
mod rewrite;
mod submission;

use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex, OnceLock};

use wgpu::ErrorFilter;

use self::pipeline::Pipeline;
#[cfg(test)]
pub(crate) use self::rewrite::for_driver;
use crate::base::code::Code;
use crate::base::guard::guarded;
use crate::base::problem::Problem;
use crate::base::workers::lock;
use crate::compute::kernel::{Kernel, KernelCache};
use crate::compute::plan::{Outcome, Plan};

/// wgpu panics on some of a driver's errors.
const DRIVER_PANICKED: &str = "the driver raised an error";

pub(crate) struct Gpu {
    pub(crate) name: String,
    pub(crate) driver: String,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: KernelCache<Pipeline>,
    mark_kernel: Kernel,
    next_mark: AtomicU32,
    /// The time that dispatches have taken by the device's own clock, while that is being measured.
    busy_seconds: Mutex<Option<f64>>,
    /// The first failure that was reported outside a run. The device is then unusable.
    broken: Arc<OnceLock<String>>,
}

impl Gpu {
    /// `None` if there is no adapter, or only a software one when `allow_software` is false.
    pub(crate) fn open(allow_software: bool) -> Result<Option<Gpu>, Problem> {
        guarded(|| Gpu::start(allow_software)).unwrap_or_else(|| Err(failure("the GPU", DRIVER_PANICKED)))
    }

    fn start(allow_software: bool) -> Result<Option<Gpu>, Problem> {
        let Some(adapter) = adapter::choose(allow_software)? else { return Ok(None) };
        let info = adapter.get_info();
        let name = format!("{} on {}", info.name, info.backend);
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| failure(&name, &error.to_string()))?;

        let broken = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (Arc::clone(&broken), Arc::clone(&broken));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| format!("the device was lost ({reason:?}) {message}"));
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        let (pipelines, mark_kernel) = (KernelCache::default(), Kernel::pass(&["mark"]));
        Ok(Some(Gpu {
            name,
            driver: format!("{} {}", info.driver, info.driver_info),
            device,
            queue,
            pipelines,
            mark_kernel,
            next_mark: AtomicU32::new(1),
            busy_seconds: Mutex::default(),
            broken,
        }))
    }

    pub(crate) fn run(&self, plan: &Plan) -> Result<Outcome, Problem> {
        let scopes = [ErrorFilter::Internal, ErrorFilter::OutOfMemory, ErrorFilter::Validation]
            .map(|filter| self.device.push_error_scope(filter));
        let outcome =
            guarded(|| submission::run(self, plan)).unwrap_or_else(|| Err(DRIVER_PANICKED.to_owned()));
        let caught: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        let reported = self.broken.get().cloned().or_else(|| caught.first().map(ToString::to_string));
        reported.map_or(outcome, Err).map_err(|message| failure(&self.name, &message))
    }

    /// Runs `work`, and gives the seconds that its dispatches took if the device has timestamps.
    pub(crate) fn timed<T>(&self, work: impl FnOnce() -> T) -> (T, Option<f64>) {
        let busy_seconds = || lock(&self.busy_seconds);
        *busy_seconds() = self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then_some(0.0);
        (work(), busy_seconds().take())
    }

    #[cfg(test)]
    pub(crate) fn destroy(&self) {
        self.device.destroy();
    }
}

fn failure(name: &str, message: &str) -> Problem {
    Problem::new(Code::GpuFailed, format!("{name} failed: {}", message.trim()))
        .with_hint("try `--backend cpu`")
}
