//! Lowers naga IR to SSA by running it symbolically: calls are inlined, composites become lists of scalar
//! words, and variables become *variables* that hold their current SSA value.

mod builtin;
mod calls;
mod expression;
mod flow;
mod loops;
mod operator;
mod place;
mod state;

use rustc_hash::FxHashMap;

use self::state::{Evaluated, Lowering};
use super::builder::{BlockKind, Builder};
use super::ssa::{ExitWhen, Ssa, Supplied, Variability};
use crate::compute::kernel::Kernel;

/// The result runs `kernel` along one row of tiles.
pub(super) fn lower(kernel: &Kernel, tables: bool) -> Ssa {
    let mut b = Builder::new();
    let (column, first) = (b.carrier(), b.supplied(Supplied::X));
    let [y, z, width, height, step] =
        [Supplied::Y, Supplied::Z, Supplied::Width, Supplied::Height, Supplied::TileWidth]
            .map(|supplied| b.supplied(supplied));
    b.set(column, Variability::Varying, first);
    b.open(BlockKind::Loop);
    let x = b.get(column, Variability::Varying);
    b.mark_counting(x);
    let (across, down) = (b.ilt(x, width), b.ilt(y, height));
    let mask = b.and(across, down);
    b.exit(ExitWhen::NoLane, mask);

    let mut lowering = Lowering {
        b,
        kernel,
        module: &kernel.module,
        tables,
        variables: Vec::new(),
        calls: Vec::new(),
        globals: Vec::new(),
        constants: vec![None; kernel.module.global_expressions.len()],
        mask,
        iterations: None,
        scratch_top: 0,
        scratch_words: 0,
        path: Vec::new(),
        loop_assumptions: FxHashMap::default(),
    };
    lowering.declare_globals();
    lowering.call(kernel.run, vec![Evaluated::Words([x, y, z].into())]);

    let Lowering { mut b, scratch_words, .. } = lowering;
    let next = b.iadd(x, step);
    b.set(column, Variability::Varying, next);
    b.close_loop();
    b.finish(scratch_words)
}
