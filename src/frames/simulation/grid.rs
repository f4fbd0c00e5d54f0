//! Runs the passes of a `@grid` effect. Each reads one copy of the state and writes the other.

use super::caller::Caller;
use super::run::{Remembered, Solver};
use crate::compute::buffer::Buffer;
use crate::compute::interface::arguments;
use crate::compute::plan::Plan;

/// The width of the rows that a grid of one side is folded into.
const FOLD: u32 = 256;

pub(super) struct GridSolver<'a> {
    passes: &'a [(String, u32)],
    floats: &'a [bool],
    points: [u32; 3],
    /// That of the last finished pass is first.
    states: [Buffer<u32>; 2],
}

impl<'a> GridSolver<'a> {
    pub(super) fn new(
        plan: &mut Plan<'a>,
        caller: &Caller<'a>,
        passes: &'a [(String, u32)],
        floats: &'a [bool],
        has_start: bool,
    ) -> Self {
        let points = match caller.schedule.grid {
            [length, 1, 1] => [length.min(FOLD), length.div_ceil(FOLD), 1],
            grid => grid,
        };
        let states = [(); 2].map(|()| Buffer::zeroed(caller.schedule.sites() * floats.len()));
        let mut solver = GridSolver { passes, floats, points, states };
        if has_start {
            solver.pass(plan, caller, "start", 0);
        }
        solver
    }

    fn pass(&mut self, plan: &mut Plan<'a>, caller: &Caller<'a>, name: &str, step: u32) {
        let [state, after] = &self.states;
        caller.call(plan, name, self.points, step, &arguments! { state, after });
        self.states.reverse();
    }
}

impl<'a> Solver<'a> for GridSolver<'a> {
    fn step(&mut self, plan: &mut Plan<'a>, caller: &Caller<'a>, step: u32) {
        for (name, times) in self.passes {
            (0..*times).for_each(|_| self.pass(plan, caller, name, step));
        }
    }

    fn snapshot(&self, _: &mut Plan<'a>) -> Buffer<u32> {
        self.states[0].clone()
    }

    fn memory(&self) -> Remembered {
        Remembered {
            buffers: vec![self.states[0].clone()],
            floats: self.floats.to_vec(),
            points: self.points,
            sweeps: false,
        }
    }
}
