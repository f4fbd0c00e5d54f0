//! One command buffer: some dispatches, copies of what is to be read back, and a completion mark.
//!
//! The mark is a number that no other submission has, written by a last dispatch and read back. It is the only
//! sign of a command buffer that the system killed, which wgpu does not report on Metal.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use wgpu::{BindingResource, BufferAsyncError, BufferUsages, CommandEncoder};

use super::context::Gpu;
use super::pipeline::{Pipeline, WORKGROUP};
use crate::base::workers::lock;
use crate::compute::interface::MAX_ARGUMENT_WORDS;

pub(super) const STORAGE: BufferUsages = BufferUsages::STORAGE.union(BufferUsages::COPY_SRC);
const CALLBACK_TIMEOUT: Duration = Duration::from_secs(60);

/// A dispatch, with its kernel compiled and its buffers allocated.
pub(super) struct Queued {
    pub(super) pipeline: Arc<Pipeline>,
    pub(super) grid: [u32; 3],
    pub(super) uniform: [u32; MAX_ARGUMENT_WORDS],
    pub(super) buffers: Vec<wgpu::Buffer>,
}

pub(super) struct Submission {
    index: Option<wgpu::SubmissionIndex>,
    mark: u32,
    /// The pipeline and the grid of each dispatch that has timestamps.
    timed: Vec<(Arc<Pipeline>, [u32; 3])>,
    wanted: Vec<Download>,
    ticks: Option<Download>,
    proof: Download,
}

impl Submission {
    /// Returns at once. `wanted` are read back after the dispatches.
    pub(super) fn send(gpu: &Gpu, mut dispatches: Vec<Queued>, wanted: &[wgpu::Buffer]) -> Submission {
        let (mark, proof) = (gpu.next_mark.fetch_add(1, Relaxed), gpu.zeroed(1, STORAGE));
        let (count, mut uniform) = (dispatches.len(), [0; MAX_ARGUMENT_WORDS]);
        uniform[0] = mark;
        let pipeline = gpu.pipeline(&gpu.mark_kernel);
        dispatches.push(Queued { pipeline, grid: [1; 3], uniform, buffers: vec![proof.clone()] });

        let mut recorder = Recorder::new(gpu, &dispatches);
        let timestamps = gpu.timestamps.as_ref().filter(|_| count > 0);
        (0..count).for_each(|position| recorder.dispatch(position, timestamps));
        let wanted = wanted.iter().map(|buffer| recorder.download(buffer)).collect();
        let ticks = timestamps.map(|timestamps| recorder.download_ticks(timestamps, 2 * count));
        recorder.dispatch(count, None);
        let proof = recorder.download(&proof);

        lock(&gpu.traffic).submissions += 1;
        let index = gpu.queue.submit([recorder.encoder.finish()]);
        let timed = dispatches.into_iter().take(count).map(|queued| (queued.pipeline, queued.grid)).collect();
        Submission { index, mark, timed, wanted, ticks, proof }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.proof.is_mapped.load(Relaxed)
    }

    /// Waits for it, checks its mark, records its timings, and returns what was wanted.
    pub(super) fn finish(self, gpu: &Gpu) -> Result<Vec<Vec<u32>>, String> {
        if !self.has_ended() {
            lock(&gpu.traffic).stalls += 1;
            let wait = wgpu::PollType::Wait { submission_index: self.index, timeout: None };
            gpu.device.poll(wait).map_err(|error| error.to_string())?;
        }
        if self.proof.words()? != [self.mark] {
            return Err("the work did not complete".to_owned());
        }
        let ticks: Vec<[u64; 2]> = match self.ticks {
            Some(ticks) => bytemuck::pod_collect_to_vec(&ticks.words()?),
            None => Vec::new(),
        };
        for ([start, end], (pipeline, grid)) in ticks.into_iter().zip(self.timed) {
            let seconds =
                end.saturating_sub(start) as f64 * f64::from(gpu.queue.get_timestamp_period()) * 1e-9;
            pipeline.record(grid, seconds);
            lock(&gpu.traffic).busy_seconds += seconds;
        }
        self.wanted.into_iter().map(Download::words).collect()
    }
}

/// Writes the commands of one submission.
struct Recorder<'a> {
    gpu: &'a Gpu,
    encoder: CommandEncoder,
    dispatches: &'a [Queued],
    /// For each dispatch, its grid and then its arguments, each padded to [`MAX_ARGUMENT_WORDS`].
    uniforms: wgpu::Buffer,
}

impl<'a> Recorder<'a> {
    fn new(gpu: &'a Gpu, dispatches: &'a [Queued]) -> Self {
        let padded = |grid: [u32; 3]| std::array::from_fn(|word| grid.get(word).copied().unwrap_or(0));
        let uniforms =
            Vec::from_iter(dispatches.iter().flat_map(|queued| [padded(queued.grid), queued.uniform]));
        let uniforms = gpu.filled(uniforms.as_flattened(), BufferUsages::UNIFORM);
        Recorder {
            gpu,
            encoder: gpu.device.create_command_encoder(&Default::default()),
            dispatches,
            uniforms,
        }
    }

    fn dispatch(&mut self, position: usize, timestamps: Option<&wgpu::QuerySet>) {
        const UNIFORM_BYTES: u64 = 4 * MAX_ARGUMENT_WORDS as u64;
        let Queued { pipeline, grid, buffers, .. } = &self.dispatches[position];
        let pair = [0, 1].map(|half| 2 * position as u32 + half);
        let uniforms = pair.map(|number| {
            let (offset, size) = (u64::from(number) * UNIFORM_BYTES, UNIFORM_BYTES.try_into().ok());
            BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.uniforms, offset, size })
        });
        let resources = uniforms.into_iter().chain(buffers.iter().map(wgpu::Buffer::as_entire_binding));
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let bindings = wgpu::BindGroupDescriptor { label: None, layout: &pipeline.layout, entries: &entries };
        let bindings = self.gpu.device.create_bind_group(&bindings);

        // Every API can take timestamps at the ends of a pass, but not all can inside one.
        let mut pass = self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: None,
            timestamp_writes: timestamps.map(|query_set| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(pair[0]),
                end_of_pass_write_index: Some(pair[1]),
            }),
        });
        pass.set_pipeline(&pipeline.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        let [x, y, z] = [0, 1, 2].map(|axis| grid[axis].div_ceil(WORKGROUP[axis]));
        pass.dispatch_workgroups(x, y, z);
    }

    /// Each buffer has a copy of its own, as together they may pass the device's limit on a buffer's size.
    fn download(&mut self, buffer: &wgpu::Buffer) -> Download {
        let copy =
            self.gpu.zeroed(buffer.size() as usize / 4, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        self.encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, buffer.size());
        let ((sender, outcome), is_mapped) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
        let flag = Arc::clone(&is_mapped);
        self.encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., move |mapped| {
            let _ = sender.send(mapped);
            flag.store(true, Relaxed);
        });
        Download { copy, outcome, is_mapped }
    }

    fn download_ticks(&mut self, timestamps: &wgpu::QuerySet, count: usize) -> Download {
        let ticks = self.gpu.zeroed(2 * count, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        self.encoder.resolve_query_set(timestamps, 0..count as u32, &ticks, 0);
        self.download(&ticks)
    }
}

/// A buffer on its way to the host.
struct Download {
    copy: wgpu::Buffer,
    outcome: Receiver<Result<(), BufferAsyncError>>,
    is_mapped: Arc<AtomicBool>,
}

impl Download {
    /// The device must have been polled past its submission. Another thread's poll may be what runs the callback.
    fn words(self) -> Result<Vec<u32>, String> {
        let mapped = self.outcome.recv_timeout(CALLBACK_TIMEOUT).map_err(|_| "the readback never arrived")?;
        mapped.map_err(|error| error.to_string())?;
        let view = self.copy.get_mapped_range(..).map_err(|error| error.to_string())?;
        Ok(bytemuck::pod_collect_to_vec(&view))
    }
}
