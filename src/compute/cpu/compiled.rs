//! A kernel compiled for one executor, and the driver that spreads a dispatch of it over threads.
//!
//! [`Variant::new`] runs the compiler's stages. To follow one WGSL loop through them, start with the example in
//! `ssa.rs`, then read the openings of these files:
//!
//! ```text
//! lower/mod.rs, lower/loops.rs    naga IR to SSA, which builder.rs splits into a prelude and lane code
//! optimise.rs                     dead code removal and fused multiply-adds
//! prelude.rs                      the prelude to scalar code that writes a table
//! schedule.rs                     an order of the lane code that keeps few values live
//! allocate.rs                     the lane code to a flat program over slots
//! jit/translate.rs                the program to machine code; without a JIT, vm.rs interprets the program
//! ```
//!
//! A dispatch covers a grid of width x height x slices. For each slice, the driver runs the prelude once to get a
//! table. It then cuts the slice into *tiles*, with one SIMD lane for each point. One run of the program does a whole
//! row of tiles, from left to right. Slices and rows of tiles run in parallel.
//!
//! ```text
//! a 20 x 8 slice, with tiles of 8 x 4
//! +--------+--------+----....+
//! | tile 0 | tile 1 | tile 2 |    one run of the program
//! +--------+--------+----....+
//! | tile 0 | tile 1 | tile 2 |    another run; the lanes past x = 19 are masked off
//! +--------+--------+----....+
//! ```

use std::sync::OnceLock;

use rayon::prelude::*;

use super::executor::Executor;
use super::memory::View;
use super::prelude::Prelude;
use super::program::Program;
use super::ssa::{Memory, Supplied};
use super::vm::{self, CacheLine};
use super::{allocate, jit, lower, optimise, schedule};
use crate::compute::kernel::{Kernel, on_deep_stack};

/// Fewer pixels than this are not worth handing to another thread.
const MIN_PIXELS_PER_TASK: u32 = 512;

pub(super) struct CompiledKernel {
    executor: Executor,
    tabled: Variant,
    /// Has no tabled loops. Compiled when a slice's table first proves too large.
    untabled: OnceLock<Variant>,
}

/// One compilation of a kernel.
struct Variant {
    prelude: Prelude,
    program: Program,
    /// `None` if the VM runs the program.
    machine_code: Option<jit::Function>,
    constants: Vec<u32>,
    scratch_words: u32,
}

impl CompiledKernel {
    pub(super) fn new(kernel: &Kernel, executor: Executor) -> Self {
        CompiledKernel { executor, tabled: Variant::new(kernel, executor, true), untabled: OnceLock::new() }
    }

    /// `bindings` are in the order of their `@binding` numbers.
    pub(super) fn dispatch(&self, kernel: &Kernel, grid: [u32; 3], bindings: &[View]) {
        (0..grid[2]).into_par_iter().for_each(|z| {
            let untabled = || self.untabled.get_or_init(|| Variant::new(kernel, self.executor, false));
            self.tabled
                .run_slice(self.executor, grid, z, bindings)
                .or_else(|| untabled().run_slice(self.executor, grid, z, bindings))
                .expect("without loops in the prelude, a table is one row");
        });
    }
}

impl Variant {
    /// `tables` allows tabled loops.
    fn new(kernel: &Kernel, executor: Executor, tables: bool) -> Self {
        on_deep_stack(kernel.source_bytes, || {
            let mut ssa = lower::lower(kernel, tables);
            optimise::optimise(&mut ssa);
            // A block search has so many live values that no order keeps them in registers.
            if !kernel.is_unrolled {
                schedule::schedule(&mut ssa);
            }
            let (prelude, layout) = Prelude::compile(&ssa);
            let program = allocate::allocate(&ssa, &layout);
            // The VM takes over if the system refuses executable memory.
            let machine_code = executor.jit.then(|| jit::compile(&program, executor.isa)).flatten();
            Variant {
                prelude,
                program,
                machine_code,
                constants: ssa.constants,
                scratch_words: ssa.scratch_words,
            }
        })
    }

    /// Does nothing and returns `None` if the slice's table would be too large.
    fn run_slice(
        &self,
        executor: Executor,
        [width, height, _]: [u32; 3],
        z: u32,
        bindings: &[View],
    ) -> Option<()> {
        let vm_tile = [vm::TILE_WIDTH as u32, vm::TILE_HEIGHT as u32];
        let [tile_width, tile_height] = self.machine_code.as_ref().map_or(vm_tile, jit::Function::tile);
        let lanes = tile_width * tile_height;
        // The memories, in the order of `Memory::index`. The second is a placeholder for scratch memory, which each
        // task has for itself and the prelude never reads.
        let shared = [&[View::shared(&self.constants); 2], bindings].concat();
        let supplied = |supplied| match supplied {
            Supplied::Z => z,
            Supplied::Width => width,
            Supplied::Height => height,
            Supplied::TileWidth => tile_width,
            Supplied::LaneCount => lanes,
            Supplied::Length(memory) => shared[memory.index()].len(),
            Supplied::X | Supplied::Y | Supplied::Lane => unreachable!("the prelude is uniform"),
        };
        let table = self.prelude.run(&supplied, &|memory, index| shared[memory.index()].read(index))?;

        // One task's slots and scratch memory. A cache line is 16 words.
        let allot = || {
            let lines = ((self.program.slot_count + vm::SPARE_SLOTS) * lanes as usize).div_ceil(16);
            (bytemuck::zeroed_vec::<CacheLine>(lines), vec![0; (self.scratch_words * lanes).max(1) as usize])
        };
        let rows_per_task = MIN_PIXELS_PER_TASK.div_ceil(width.max(1) * tile_height) as usize;
        let rows = (0..height.div_ceil(tile_height)).into_par_iter().with_min_len(rows_per_task);
        rows.for_each_init(allot, |(slots, scratch), row| {
            // Fill the first slots with each lane's x, y and number.
            let supplied_slots = bytemuck::cast_slice_mut::<CacheLine, u32>(slots).chunks_mut(lanes as usize);
            for (supplied, slot) in Supplied::VARYING.into_iter().zip(supplied_slots) {
                for (line, words) in (0..).zip(slot.chunks_mut(tile_width as usize)) {
                    match supplied {
                        Supplied::Y => words.fill(row * tile_height + line),
                        Supplied::X => words.iter_mut().zip(0..).for_each(|(word, x)| *word = x),
                        _ => words.iter_mut().zip(line * tile_width..).for_each(|(word, lane)| *word = lane),
                    }
                }
            }
            let mut memories = shared.clone();
            memories[Memory::Scratch.index()] = View::writable(scratch);
            match &self.machine_code {
                Some(function) => function.call(slots, &table, &memories),
                None => vm::run(&self.program, executor.isa, slots, &table, &memories),
            }
        });
        Some(())
    }
}
