//! A kernel compiled for the device, and how fast it has run there.

use std::borrow::Cow;
use std::sync::Mutex;

use wgpu::{BindGroupLayoutEntry, BindingType, BufferBindingType, Device, ShaderRuntimeChecks};

use super::rewrite;
use crate::base::workers::lock;
use crate::compute::kernel::Kernel;

/// As `shaders/passes/entry.wgsl` declares.
pub(super) const WORKGROUP: [u32; 3] = [8, 8, 1];

pub(super) struct Pipeline {
    pub(super) layout: wgpu::BindGroupLayout,
    pub(super) pipeline: wgpu::ComputePipeline,
    measured: Mutex<Measured>,
}

/// Totals over every timed dispatch of a kernel. Large dispatches count most, so fixed overheads fade.
#[derive(Default)]
struct Measured {
    points: f64,
    seconds: f64,
}

fn points(grid: [u32; 3]) -> f64 {
    grid.into_iter().map(f64::from).product()
}

impl Pipeline {
    pub(super) fn new(device: &Device, kernel: &Kernel) -> Self {
        let storage =
            kernel.interface.writable().map(|writable| BufferBindingType::Storage { read_only: !writable });
        let entries: Vec<_> = (0..)
            .zip([BufferBindingType::Uniform; 2].into_iter().chain(storage))
            .map(|(binding, ty)| BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
                count: None,
            })
            .collect();
        let label = Some(kernel.name.as_str());
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let layouts =
            wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&layouts)),
            module: &shader_module(device, kernel),
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions::default(),
            cache: None,
        });
        Pipeline { layout, pipeline, measured: Mutex::default() }
    }

    pub(super) fn record(&self, grid: [u32; 3], seconds: f64) {
        let mut measured = lock(&self.measured);
        measured.points += points(grid);
        measured.seconds += seconds;
    }

    /// `None` until a dispatch of it has been timed.
    pub(super) fn expected_seconds(&self, grid: [u32; 3]) -> Option<f64> {
        let measured = lock(&self.measured);
        (measured.seconds > 0.0).then(|| points(grid) * measured.seconds / measured.points)
    }
}

#[expect(unsafe_code, reason = "wgpu's own loop counters would double ours, and stop drivers from unrolling")]
fn shader_module(device: &Device, kernel: &Kernel) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Naga(Cow::Owned(rewrite::for_driver(kernel)));
    let checks = ShaderRuntimeChecks { force_loop_bounding: false, ..ShaderRuntimeChecks::checked() };
    // SAFETY: every loop ends. An effect's are cut off by `rewrite`, and the passes' have fixed bounds.
    unsafe {
        device.create_shader_module_trusted(
            wgpu::ShaderModuleDescriptor { label: Some(&kernel.name), source },
            checks,
        )
    }
}
