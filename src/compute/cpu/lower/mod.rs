//! Lowers naga IR to SSA by executing it symbolically.
//!
//! Calls are inlined, and a vector, matrix, array or struct becomes a list of 32-bit words. Each word of a WGSL
//! variable is a *variable* here, which records the SSA value that the word has now. So an assignment emits no code
//! of its own: after `sum += u`, the variable for `sum` names the result of the addition. Only large variables
//! live in memory.
//!
//! All the SIMD lanes of a tile follow one path through the code, and a *mask* says which of them have really
//! reached the current statement. Arithmetic runs in every lane, and stores are masked. `flow.rs` turns branches
//! into masks and selects, and `loops.rs` does the same for loops.
//!
//! The kernel's `fx_run` is wrapped in a loop that moves the tile from left to right across the grid:
//!
//! ```text
//! set COLUMN, X                          X, Y and Z are supplied by the driver
//! loop
//!   x = get COLUMN
//!   mask = (x < width) & (Y < height)    false in lanes that overhang the grid
//!   exit if no lane of mask
//!   fx_run(vec3u(x, Y, Z))               inlined
//!   set COLUMN, x + tile width
//! ```

mod builtin;
mod calls;
mod expression;
mod flow;
mod foresight;
mod loops;
mod operator;
mod place;
mod state;
mod words;

use rustc_hash::FxHashMap;

use self::state::{Evaluated, Lowering};
use super::builder::{BlockKind, Builder};
use super::ssa::{ExitWhen, Ssa, Supplied, Variability};
use crate::compute::kernel::Kernel;

/// The result runs `kernel` along one row of tiles. If `tables` is false, no loop is tabled.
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
