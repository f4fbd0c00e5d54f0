//! Runs plans on a GPU, grouping their dispatches into submissions that each fit a time budget.
//!
//! A submission costs the driver time, and one that runs too long is killed by the system. So dispatches are held
//! back until their expected time fills the budget. That time comes from the device's timestamps of earlier
//! dispatches of the same kernel.

use std::collections::VecDeque;

use super::context::{Gpu, MAX_DISPATCHES};
use super::submission::{Queued, STORAGE, Submission};
use crate::base::problem::Problem;
use crate::compute::buffer::{Allocations, BufferId};
use crate::compute::plan::{Dispatch, Plan};

/// The share of the budget that a dispatch is taken to need until its kernel has been timed.
const UNTIMED_SHARE: f64 = 0.3;
/// A session that never reads waits when it is this far ahead of the device, which bounds its memory.
const MAX_IN_FLIGHT: usize = 16;

pub(crate) struct GpuSession<'a> {
    gpu: &'a Gpu,
    buffers: Allocations<wgpu::Buffer>,
    /// The dispatches of the next submission.
    queued: Vec<Queued>,
    queued_seconds: f64,
    /// The submissions whose marks have not been checked, the oldest first.
    in_flight: VecDeque<Submission>,
}

impl<'a> GpuSession<'a> {
    pub(in crate::compute) fn new(gpu: &'a Gpu) -> Self {
        let (buffers, in_flight) = (Allocations::new(), VecDeque::new());
        GpuSession { gpu, buffers, queued: Vec::new(), queued_seconds: 0.0, in_flight }
    }

    pub(in crate::compute) fn run(&mut self, plan: Plan) -> Result<(), Problem> {
        let gpu = self.gpu;
        gpu.checked(|| {
            for (buffer, words) in plan.uploads {
                self.buffers.ensure(&buffer, |_| gpu.filled(&words, STORAGE));
            }
            plan.dispatches.into_iter().try_for_each(|dispatch| self.queue(dispatch))?;
            self.buffers.free_unreachable();
            Ok(())
        })
    }

    pub(in crate::compute) fn read(&mut self, buffers: &[BufferId]) -> Result<Vec<Vec<u32>>, Problem> {
        let gpu = self.gpu;
        gpu.checked(|| {
            let wanted = Vec::from_iter(buffers.iter().map(|buffer| self.storage(buffer)));
            let last = self.submit(&wanted);
            // The queue runs in order, so the others have ended by the time that the last has.
            let contents = last.finish(gpu)?;
            self.in_flight.drain(..).try_for_each(|earlier| earlier.finish(gpu).map(drop))?;
            Ok(contents)
        })
    }

    fn storage(&mut self, buffer: &BufferId) -> wgpu::Buffer {
        self.buffers.ensure(buffer, |words| self.gpu.zeroed(words, STORAGE)).clone()
    }

    fn queue(&mut self, Dispatch { kernel, grid, arguments }: Dispatch) -> Result<(), String> {
        let (pipeline, budget) = (self.gpu.pipeline(kernel), self.gpu.budget_seconds);
        let seconds = pipeline.expected_seconds(grid).unwrap_or(UNTIMED_SHARE * budget);
        let is_full = self.queued_seconds + seconds > budget || self.queued.len() == MAX_DISPATCHES;
        if is_full && !self.queued.is_empty() {
            let submission = self.submit(&[]);
            self.in_flight.push_back(submission);
            self.retire()?;
        }
        let buffers = arguments.bindings.iter().map(|binding| self.storage(&binding.buffer)).collect();
        self.queued.push(Queued { pipeline, grid, uniform: arguments.uniform, buffers });
        self.queued_seconds += seconds;
        Ok(())
    }

    fn submit(&mut self, wanted: &[wgpu::Buffer]) -> Submission {
        self.queued_seconds = 0.0;
        Submission::send(self.gpu, std::mem::take(&mut self.queued), wanted)
    }

    /// Checks the submissions that have ended, so that their timings size the next ones.
    fn retire(&mut self) -> Result<(), String> {
        self.gpu.device.poll(wgpu::PollType::Poll).map_err(|error| error.to_string())?;
        while self.in_flight.len() > MAX_IN_FLIGHT
            || self.in_flight.front().is_some_and(Submission::has_ended)
        {
            self.in_flight.pop_front().expect("there is one").finish(self.gpu)?;
        }
        Ok(())
    }
}
