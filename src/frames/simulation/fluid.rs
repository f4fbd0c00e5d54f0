//! A solver for fire and smoke: an incompressible gas on a staggered grid, which carries fuel, heat and smoke.
//!
//! A step runs these kernels of `shaders/passes/fluid`:
//!
//! ```text
//! swirl, feed       the artist's sources; burning, cooling and forces
//! (pressure.rs)     makes the flow neither gain nor lose gas, except where burning expands it
//! spread, trace     finds the cells that gas can reach in this step
//! predict, amend    MacCormack advection of the gas, and then of the velocity, in those cells alone
//! ```
//!
//! Advection is most of the work, and is skipped in empty space. The air there still gives way, as the pressure is
//! solved everywhere.

use super::caller::Caller;
use super::pressure::{Pressure, planes};
use super::run::{Remembered, Solver};
use crate::compute::buffer::Buffer;
use crate::compute::interface::arguments;
use crate::compute::kernel::{Kernel, pass};
use crate::compute::plan::Plan;

/// Which bricks of a box hold something, or are beside one that does.
pub(super) struct Bricks {
    grid: [u32; 3],
    /// A kernel writes its step's number plus one here, so it is never cleared.
    pub(super) occupied: Buffer<u32>,
    pub(super) nearness: Buffer<f32>,
}

impl Bricks {
    pub(super) fn new(cells: [u32; 3]) -> Bricks {
        /// As in `lattice.wgsl`.
        const SIDE: u32 = 4;
        let grid = cells.map(|side| side.div_ceil(SIDE));
        Bricks { grid, occupied: planes(grid, 1).cast(), nearness: planes(grid, 1) }
    }

    /// Works out `nearness` from what was written in this step.
    pub(super) fn spread(&self, plan: &mut Plan, step: u32) {
        let Bricks { grid, occupied, nearness } = self;
        plan.dispatch(pass!("fluid/spread"), *grid, &arguments! { stamp: step + 1, occupied, nearness });
    }
}

pub(super) struct FluidSolver {
    grid: [u32; 3],
    gas: Buffer<f32>,
    velocity: Buffer<f32>,
    pressure: Pressure,
    bricks: Bricks,
    swirl: Buffer<f32>,
    travel: Buffer<f32>,
    activity: Buffer<f32>,
    /// Advection's prediction, and the lowest and highest value that it may be amended to.
    advection: [Buffer<f32>; 3],
    packed: Buffer<u32>,
}

impl FluidSolver {
    pub(super) fn new(grid: [u32; 3], has_floor: bool, has_solids: bool) -> Self {
        FluidSolver {
            grid,
            gas: planes(grid, 3),
            velocity: planes(grid, 3),
            pressure: Pressure::new(grid, has_floor, has_solids),
            bricks: Bricks::new(grid),
            swirl: planes(grid, 3),
            travel: planes(grid, 3),
            activity: planes(grid, 1),
            advection: [(); 3].map(|()| planes(grid, 3)),
            packed: planes(grid, 1).cast(),
        }
    }

    /// The slowest to compile, so that threads can share that work.
    pub(super) fn kernels() -> [&'static Kernel; 2] {
        [pass!("fluid/predict"), pass!("fluid/amend")]
    }
}

impl<'a> Solver<'a> for FluidSolver {
    fn step(&mut self, plan: &mut Plan<'a>, caller: &Caller<'a>, step: u32) {
        let FluidSolver { grid, gas, velocity, pressure, bricks, swirl, travel, activity, advection, .. } =
            &*self;
        let (terms, [predicted, lowest, highest]) = (pressure.terms(), advection);
        plan.dispatch(pass!("fluid/swirl"), *grid, &arguments! { velocity, activity, swirl });
        caller.call(
            plan,
            "fluid/feed",
            *grid,
            step,
            &arguments! { gas, velocity, swirl, terms, occupied: &bricks.occupied },
        );
        pressure.project(plan, velocity);
        bricks.spread(plan, step);
        let given = arguments! { velocity, terms, nearness: &bricks.nearness, travel, activity };
        plan.dispatch(pass!("fluid/trace"), *grid, &given);
        let [predict, amend] = FluidSolver::kernels();
        for (is_staggered, field) in [(false, gas), (true, velocity)] {
            plan.dispatch(
                predict,
                *grid,
                &arguments! { is_staggered, travel, activity, field, predicted, lowest, highest },
            );
            let given = arguments! { is_staggered, travel, activity, field: predicted, lowest, highest, original: field };
            plan.dispatch(amend, *grid, &given);
        }
    }

    fn snapshot(&self, plan: &mut Plan<'a>) -> Buffer<u32> {
        plan.dispatch(
            pass!("fluid/snapshot"),
            self.grid,
            &arguments! { gas: &self.gas, volume: &self.packed },
        );
        self.packed.clone()
    }

    fn memory(&self) -> Remembered {
        Remembered {
            buffers: vec![self.gas.cast(), self.velocity.cast()],
            floats: vec![true; 3],
            points: self.grid,
            sweeps: true,
        }
    }
}
