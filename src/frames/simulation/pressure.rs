//! Takes the divergence out of a velocity field, by solving for the pressure with multigrid V-cycles.
//!
//! Jacobi sweeps soon smooth the error, but barely move its broad part. So what is left of the equation is solved on a
//! grid of half the resolution, in the same way, and added. The pressure starts from that of the last step.

use crate::compute::buffer::Buffer;
use crate::compute::interface::{Argument, arguments};
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;

/// Pairs of sweeps on the coarsest level. Every other level has one pair on the way down and one on the way up.
const COARSEST_PAIRS: u32 = 4;
/// Of the two sweeps of a pair. They are Chebyshev's, which together leave a third of the error that a coarser grid cannot see.
const GAINS: [f32; 2] = [0.5695, 1.7319];
/// A level with a side under this is the coarsest.
const THINNEST: u32 = 6;

/// This many fields on a grid, one after another.
pub(super) fn planes(grid: [u32; 3], count: usize) -> Buffer<f32> {
    Buffer::zeroed(count * grid.iter().map(|&side| side as usize).product::<usize>())
}

struct Resolution {
    size: [u32; 3],
    /// See `poisson.wgsl`.
    far_weight: [f32; 3],
    /// Each cell's term of the equation, and then whether it is open.
    terms: Buffer<f32>,
    pressure: Buffer<f32>,
    /// The pressure between two sweeps.
    spare: Buffer<f32>,
    /// Between this level and the finer one: as wide as that, and as tall and deep as this.
    rows: Buffer<f32>,
}

pub(crate) struct Pressure {
    /// From the finest.
    levels: Vec<Resolution>,
    has_floor: bool,
    has_solids: bool,
}

impl Pressure {
    pub(crate) fn new(grid: [u32; 3], has_floor: bool, has_solids: bool) -> Self {
        let mut levels = Vec::<Resolution>::new();
        while levels.last().is_none_or(|finer| finer.size.iter().all(|&side| side >= THINNEST)) {
            // A side need not halve evenly, so the box may end anywhere from the last cell's centre to the next one's.
            let extent = grid.map(|side| side as f32 / (1 << levels.len()) as f32);
            let size = extent.map(|side| (side - 0.5).ceil() as u32);
            levels.push(Resolution {
                size,
                far_weight: [0, 1, 2].map(|axis| 1.0 / (extent[axis] - size[axis] as f32 + 0.5).max(0.2)),
                terms: planes(size, 2),
                pressure: planes(size, 1),
                spare: planes(size, 1),
                rows: planes([levels.last().map_or(0, |finer| finer.size[0]), size[1], size[2]], 2),
            });
        }
        Pressure { levels, has_floor, has_solids }
    }

    /// For the caller to fill before each projection: how much each cell expands, and then whether it is open.
    pub(crate) fn terms(&self) -> &Buffer<f32> {
        &self.levels[0].terms
    }

    pub(crate) fn project(&self, plan: &mut Plan, velocity: &Buffer<f32>) {
        let (Resolution { size, terms, pressure, .. }, has_floor, has_solids) =
            (&self.levels[0], self.has_floor, self.has_solids);
        plan.dispatch(
            pass!("fluid/divergence"),
            *size,
            &arguments! { has_floor, has_solids, velocity, terms },
        );
        self.relax_twice(plan, &self.levels[0]);
        // Coarse levels help less where they cannot see thin solids, or their cells do not line up with the box.
        let is_awkward = has_solids || size.iter().any(|side| side % 8 != 0);
        (0..if is_awkward { 3 } else { 2 }).for_each(|_| self.cycle(plan, &self.levels));
        plan.dispatch(
            pass!("fluid/project"),
            *size,
            &arguments! { has_floor, has_solids, terms, pressure, velocity },
        );
    }

    /// Improves the pressure of the first of `levels`, which must have just been smoothed.
    fn cycle(&self, plan: &mut Plan, levels: &[Resolution]) {
        let [fine, coarse, ..] = levels else {
            return (0..COARSEST_PAIRS).for_each(|_| self.relax_twice(plan, &levels[0]));
        };
        let (rows, between) = (&coarse.rows, [fine.size[0], coarse.size[1], coarse.size[2]]);
        plan.dispatch(
            pass!("fluid/residual"),
            between,
            &self.equation(fine, &arguments! { gain: 0f32, pressure: &fine.pressure, rows }),
        );
        let given =
            arguments! { width: fine.size[0], rows, terms: &coarse.terms, pressure: &coarse.pressure };
        plan.dispatch(pass!("fluid/narrow"), coarse.size, &given);
        self.relax_twice(plan, coarse);
        self.cycle(plan, &levels[1..]);
        plan.dispatch(
            pass!("fluid/widen"),
            between,
            &arguments! { width: coarse.size[0], pressure: &coarse.pressure, rows },
        );
        let given = arguments! { coarse_size: coarse.size, has_floor: self.has_floor, rows, pressure: &fine.pressure };
        plan.dispatch(pass!("fluid/correct"), fine.size, &given);
        self.relax_twice(plan, fine);
    }

    fn relax_twice(&self, plan: &mut Plan, level: &Resolution) {
        for (gain, pressure, relaxed) in
            [(GAINS[0], &level.pressure, &level.spare), (GAINS[1], &level.spare, &level.pressure)]
        {
            plan.dispatch(
                pass!("fluid/relax"),
                level.size,
                &self.equation(level, &arguments! { gain, pressure, relaxed }),
            );
        }
    }

    /// The arguments of `poisson.wgsl`, and then `more`.
    fn equation<'n>(&self, level: &Resolution, more: &[(&'n str, Argument)]) -> Vec<(&'n str, Argument)> {
        let (has_floor, has_solids) = (self.has_floor, self.has_solids);
        let own = arguments! { size: level.size, far_weight: level.far_weight, has_floor, has_solids, terms: &level.terms };
        [&own[..], more].concat()
    }
}
