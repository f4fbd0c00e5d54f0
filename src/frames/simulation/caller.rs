//! Dispatches the kernels that call a simulation's own functions, and checks what they report. See `hook.wgsl`.

use crate::base::limits::LOOP_ITERATIONS;
use crate::base::problem::Problem;
use crate::compute::buffer::{Buffer, Element};
use crate::compute::interface::{Argument, arguments};
use crate::compute::plan::Plan;
use crate::compute::session::Session;
use crate::frames::effect::{Dynamics, Schedule};
use crate::frames::passes::{Layer, fault};

/// A GPU cannot be interrupted within a dispatch, and an artist's function may be slow.
const MAX_POINTS: u32 = 1 << 20;

/// The picture that a fluid is drawn into.
#[derive(Clone, Copy, Default)]
pub(super) struct Viewport {
    pub(super) size: [u32; 2],
    pub(super) pivot: [f32; 2],
    /// The frame's width over its height.
    pub(super) aspect: f32,
    pub(super) has_six_way: bool,
}

pub(super) struct Caller<'a> {
    layer: &'a Layer,
    pub(super) schedule: Schedule,
    pub(super) viewport: Viewport,
    parameters: Buffer<u32>,
    inputs: Buffer<u32>,
    alarm: Buffer<u32>,
}

impl<'a> Caller<'a> {
    pub(super) fn new(plan: &mut Plan<'a>, layer: &'a Layer, schedule: Schedule) -> Self {
        let (parameters, inputs) = (plan.upload(&layer.parameters[..]), plan.upload(&layer.inputs[..]));
        Caller {
            layer,
            schedule,
            viewport: Viewport::default(),
            parameters,
            inputs,
            alarm: Buffer::zeroed(2),
        }
    }

    /// Runs one of the effect's kernels over `grid`, as of `step`. `buffers` are that kernel's own.
    pub(super) fn call(
        &self,
        plan: &mut Plan<'a>,
        kernel: &str,
        grid: [u32; 3],
        step: u32,
        buffers: &[(&str, Argument)],
    ) {
        let Schedule { frames, steps, warmup, .. } = self.schedule;
        let (dt, stateful) =
            (1.0 / (f64::from(frames) * f64::from(steps)), self.layer.effect.summary.stateful.as_ref());
        let rows = (MAX_POINTS / grid[0]).clamp(1, grid[1]);
        let slices = (MAX_POINTS / (grid[0] * grid[1])).max(1);
        for z in (0..grid[2]).step_by(slices as usize) {
            for y in (0..grid[1]).step_by(rows as usize) {
                let shared = arguments! {
                    state_size: self.schedule.grid,
                    step,
                    first: [0, y, z],
                    seed: self.layer.seed,
                    picture: self.viewport.size,
                    pivot: self.viewport.pivot,
                    has_six_way: self.viewport.has_six_way,
                    aspect: self.viewport.aspect,
                    t: ((f64::from(step) - f64::from(warmup)) * dt) as f32,
                    dt: dt as f32,
                    seconds: self.schedule.seconds as f32,
                    wraps: self.schedule.wraps,
                    has_floor: stateful.is_some_and(|own| matches!(own.dynamics, Dynamics::Fluid { has_floor: true, .. })),
                    iteration_limit: LOOP_ITERATIONS,
                    two: 2u32,
                    parameters: &self.parameters,
                    inputs: &self.inputs,
                    alarm: &self.alarm,
                };
                let part = [grid[0], rows.min(grid[1] - y), slices.min(grid[2] - z)];
                plan.dispatch(&self.layer.effect.kernels()[kernel], part, &[&shared[..], buffers].concat());
            }
        }
    }

    /// Waits for the session, and returns a buffer's words. Fails if any call so far has gone wrong.
    pub(super) fn read<T: Element>(
        &self,
        session: &mut Session,
        buffer: &Buffer<T>,
    ) -> Result<Vec<u32>, Problem> {
        let readback = session.read(&[self.alarm.id(), buffer.id()])?;
        let (&[verdict, site], [width, height, _]) = (readback.get(&self.alarm), self.schedule.grid) else {
            unreachable!("the alarm is two words")
        };
        if verdict == 0 {
            return Ok(readback.get(&buffer.cast::<u32>()).to_vec());
        }
        let place = format!(
            "in step {} at site ({}, {}, {})",
            verdict / 4,
            site % width,
            site / width % height,
            site / width / height
        );
        Err(fault(verdict % 4, &place).at(&self.layer.effect.origin))
    }

    pub(super) fn check(&self, session: &mut Session) -> Result<(), Problem> {
        self.read(session, &Buffer::<u32>::zeroed(1)).map(drop)
    }
}
