//! An open GPU: what all sessions on it share, and how its errors become problems.

use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex, OnceLock};

use wgpu::ErrorFilter;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::pipeline::Pipeline;
use super::{adapter, lavapipe};
use crate::base::code::Code;
use crate::base::guard::guarded;
use crate::base::problem::Problem;
use crate::base::workers::lock;
use crate::compute::kernel::{Kernel, KernelCache};

/// wgpu panics on some of a driver's errors.
const DRIVER_PANICKED: &str = "the driver raised an error";

/// The time that one submission should take. Windows resets a GPU that is busy with one for two seconds, and macOS
/// may kill it after a few hundred milliseconds.
const HARDWARE_BUDGET_SECONDS: f64 = 0.1;
/// A software adapter has no such watchdog.
const SOFTWARE_BUDGET_SECONDS: f64 = 10.0;
/// In one submission. Each takes two of the timestamps.
pub(super) const MAX_DISPATCHES: usize = 256;

pub(crate) struct Gpu {
    pub(crate) name: String,
    pub(crate) driver: String,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(crate) budget_seconds: f64,
    pub(crate) is_lavapipe: bool,
    /// `None` on a device that cannot time its work. Submissions run in order, so all use this one set.
    pub(super) timestamps: Option<wgpu::QuerySet>,
    pub(super) mark_kernel: Kernel,
    pub(super) next_mark: AtomicU32,
    pub(crate) traffic: Mutex<Traffic>,
    pipelines: KernelCache<Pipeline>,
    /// The first failure that was reported outside an error scope. The device is then unusable.
    broken: Arc<OnceLock<String>>,
}

/// What a GPU has done since it was opened.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traffic {
    pub(crate) submissions: usize,
    /// The times that a thread had to wait for the device.
    pub(crate) stalls: usize,
    /// By the device's own clock.
    pub(crate) busy_seconds: f64,
}

impl Gpu {
    /// `None` if there is no adapter, or none that beats the CPU backend when `takes_any` is false.
    pub(crate) fn open(takes_any: bool) -> Result<Option<Gpu>, Problem> {
        guarded(|| Gpu::start(takes_any)).unwrap_or_else(|| Err(failure("the GPU", DRIVER_PANICKED)))
    }

    fn start(takes_any: bool) -> Result<Option<Gpu>, Problem> {
        let Some(adapter) = adapter::choose(takes_any)? else { return Ok(None) };
        let info = adapter.get_info();
        let name = format!("{} on {}", info.name, info.backend);
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            // A fine simulation needs larger buffers than every GPU promises.
            required_limits: wgpu::Limits {
                max_buffer_size: adapter.limits().max_buffer_size,
                max_storage_buffer_binding_size: adapter.limits().max_storage_buffer_binding_size,
                ..wgpu::Limits::default()
            },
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
        let timestamps = device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            let (ty, count) = (wgpu::QueryType::Timestamp, 2 * MAX_DISPATCHES as u32);
            device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count })
        });
        let is_software = info.device_type == wgpu::DeviceType::Cpu;
        Ok(Some(Gpu {
            name,
            driver: format!("{} {}", info.driver, info.driver_info),
            device,
            queue,
            budget_seconds: if is_software { SOFTWARE_BUDGET_SECONDS } else { HARDWARE_BUDGET_SECONDS },
            is_lavapipe: is_software && info.name.contains("llvmpipe"),
            timestamps,
            mark_kernel: Kernel::pass("mark"),
            next_mark: AtomicU32::new(1),
            traffic: Mutex::default(),
            pipelines: KernelCache::default(),
            broken,
        }))
    }

    /// Refuses a kernel that this driver is known to get wrong, or to take minutes over.
    pub(crate) fn admit(&self, kernel: &Kernel) -> Result<(), Problem> {
        if self.is_lavapipe { lavapipe::admit(kernel) } else { Ok(()) }
    }

    pub(super) fn pipeline(&self, kernel: &Kernel) -> Arc<Pipeline> {
        self.pipelines.get(kernel, || Pipeline::new(&self.device, kernel))
    }

    /// Runs calls to wgpu, which reports its errors through scopes, callbacks and panics rather than results.
    pub(super) fn checked<T>(&self, calls: impl FnOnce() -> Result<T, String>) -> Result<T, Problem> {
        let scopes = [ErrorFilter::Internal, ErrorFilter::OutOfMemory, ErrorFilter::Validation]
            .map(|filter| self.device.push_error_scope(filter));
        let outcome = guarded(calls).unwrap_or_else(|| Err(DRIVER_PANICKED.to_owned()));
        let caught: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        let reported = self.broken.get().cloned().or_else(|| caught.first().map(ToString::to_string));
        reported.map_or(outcome, Err).map_err(|message| failure(&self.name, &message))
    }

    /// Runs `work`, and gives the seconds that its dispatches took if the device has timestamps.
    pub(crate) fn timed<T>(&self, work: impl FnOnce() -> T) -> (T, Option<f64>) {
        let busy_seconds = || lock(&self.traffic).busy_seconds;
        let (before, result) = (busy_seconds(), work());
        (result, self.timestamps.is_some().then(|| busy_seconds() - before))
    }

    pub(super) fn zeroed(&self, words: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let size = words as u64 * 4;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(super) fn filled(&self, words: &[u32], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(words);
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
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
