//! Runs one plan on the device: upload, dispatch, and a single readback.

use std::sync::atomic::Ordering;
use std::time::Duration;

use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindingResource, BufferUsages};

use super::Gpu;
use super::pipeline::{Pipeline, WORKGROUP};
use crate::base::workers::lock;
use crate::compute::plan::{Buffer, BufferId, Dispatch, Outcome, Plan};

/// The alignment of a uniform binding that every device accepts, and room for any kernel's arguments.
const UNIFORM_WORDS: usize = 64;
const CALLBACK_TIMEOUT: Duration = Duration::from_secs(60);

pub(super) fn run(gpu: &Gpu, plan: &Plan) -> Result<Outcome, String> {
    let mark = gpu.next_mark.fetch_add(1, Ordering::Relaxed);
    let mark_buffer = BufferId(plan.buffers.len());
    let marking = Dispatch {
        kernel: &gpu.mark_kernel,
        grid: [1; 3],
        arguments: vec![mark],
        buffers: vec![mark_buffer],
    };
    let dispatches: Vec<&Dispatch> = plan.dispatches.iter().chain([&marking]).collect();
    let mut buffers: Vec<_> =
        plan.buffers.iter().chain([&Buffer::Zeroed(1)]).map(|buffer| upload(gpu, buffer)).collect();

    let mut uniforms = vec![0; dispatches.len() * 2 * UNIFORM_WORDS];
    let contents = dispatches.iter().flat_map(|dispatch| [&dispatch.grid[..], &dispatch.arguments]);
    for (slot, words) in uniforms.chunks_mut(UNIFORM_WORDS).zip(contents) {
        slot[..words.len()].copy_from_slice(words);
    }
    let uniforms = filled(gpu, &uniforms, BufferUsages::UNIFORM);
    let query_count = 2 * dispatches.len() as u32;
    let timed = lock(&gpu.busy_seconds).is_some() && query_count <= wgpu::QUERY_SET_MAX_QUERIES;
    let queries = timed.then(|| {
        gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: query_count,
        })
    });
    for (index, dispatch) in (0..).zip(&dispatches) {
        submit(gpu, dispatch, index, &uniforms, &buffers, queries.as_ref());
    }

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut wanted: Vec<usize> = plan.outputs.iter().chain([&mark_buffer]).map(|id| id.0).collect();
    if let Some(queries) = &queries {
        wanted.push(buffers.len());
        buffers.push(empty(
            gpu,
            2 * query_count as usize,
            BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
        ));
        encoder.resolve_query_set(queries, 0..query_count, &buffers[buffers.len() - 1], 0);
    }
    let mut read = read_back(gpu, encoder, wanted.iter().map(|&index| &buffers[index]).collect())?;
    if let Some(ticks) = queries.and_then(|_| read.pop()) {
        let ticks: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&ticks);
        let busy: f64 = ticks.iter().map(|[start, end]| end.saturating_sub(*start) as f64).sum();
        let seconds = busy * f64::from(gpu.queue.get_timestamp_period()) * 1e-9;
        lock(&gpu.busy_seconds).iter_mut().for_each(|total| *total += seconds);
    }
    if read.pop() != Some(vec![mark]) {
        return Err("the work did not complete".to_owned());
    }
    Ok(Outcome { outputs: plan.outputs.iter().copied().zip(read).collect() })
}

fn empty(gpu: &Gpu, words: usize, usage: BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: words as u64 * 4,
        usage,
        mapped_at_creation: false,
    })
}

fn filled(gpu: &Gpu, words: &[u32], usage: BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(words),
        usage,
    })
}

fn upload(gpu: &Gpu, buffer: &Buffer) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
    match buffer {
        Buffer::Input(words) => filled(gpu, words, usage),
        Buffer::Zeroed(words) => empty(gpu, *words, usage),
    }
}

/// Each dispatch is a submission of its own, as Windows resets a GPU that is busy with one for two seconds.
fn submit(
    gpu: &Gpu,
    dispatch: &Dispatch,
    index: u32,
    uniforms: &wgpu::Buffer,
    buffers: &[wgpu::Buffer],
    queries: Option<&wgpu::QuerySet>,
) {
    let compiled = gpu.pipelines.get(dispatch.kernel, || Pipeline::new(&gpu.device, dispatch.kernel));
    let slot_bytes = UNIFORM_WORDS as u64 * 4;
    let header = [0, 1].map(|slot| {
        let offset = u64::from(2 * index + slot) * slot_bytes;
        BindingResource::Buffer(wgpu::BufferBinding {
            buffer: uniforms,
            offset,
            size: slot_bytes.try_into().ok(),
        })
    });
    let resources =
        header.into_iter().chain(dispatch.buffers.iter().map(|id| buffers[id.0].as_entire_binding()));
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &compiled.layout,
        entries: &entries,
    });

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
        label: Some(&dispatch.kernel.name),
        timestamp_writes: queries.map(|query_set| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(2 * index),
            end_of_pass_write_index: Some(2 * index + 1),
        }),
    });
    pass.set_pipeline(&compiled.pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    let [x, y, z] = [0, 1, 2].map(|axis| dispatch.grid[axis].div_ceil(WORKGROUP[axis]));
    pass.dispatch_workgroups(x, y, z);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
}

fn read_back(
    gpu: &Gpu,
    mut encoder: wgpu::CommandEncoder,
    buffers: Vec<&wgpu::Buffer>,
) -> Result<Vec<Vec<u32>>, String> {
    let (sender, receiver) = std::sync::mpsc::channel();
    // One staging buffer each, as together they may pass the device's limit on a buffer.
    let stage = |buffer: &wgpu::Buffer| {
        let staging = empty(gpu, buffer.size() as usize / 4, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, buffer.size());
        staging
    };
    let staged: Vec<_> = buffers.into_iter().map(stage).collect();
    let submission_index = gpu.queue.submit([encoder.finish()]);
    for staging in &staged {
        let sender = sender.clone();
        staging.map_async(wgpu::MapMode::Read, .., move |mapped| drop(sender.send(mapped)));
    }
    gpu.device
        .poll(wgpu::PollType::Wait { submission_index, timeout: None })
        .map_err(|error| error.to_string())?;
    // Another thread's poll may be the one that runs the callbacks.
    for _ in &staged {
        let mapped = receiver.recv_timeout(CALLBACK_TIMEOUT).map_err(|_| "the readback never arrived")?;
        mapped.map_err(|error| error.to_string())?;
    }
    let copy = |staging: wgpu::Buffer| {
        let view = staging.get_mapped_range(..).map_err(|error| error.to_string())?;
        Ok(bytemuck::pod_collect_to_vec(&view))
    };
    staged.into_iter().map(copy).collect()
}
