//! The portable executor: an interpreter whose every step is a loop over 128 lanes, which the Rust compiler
//! vectorises. It is also the reference that the JIT must match.

use std::sync::atomic::Ordering::Relaxed;

use super::isa::Isa;
use super::memory::View;
use super::op::{Op, with_every_op};
use super::prelude::MAX_TABLE_DEPTH;
use super::program::{Operand, Program, Step};
use super::ssa::ExitWhen;

pub(super) const TILE_WIDTH: usize = 16;
pub(super) const TILE_HEIGHT: usize = 8;
const LANES: usize = TILE_WIDTH * TILE_HEIGHT;

type Lanes = [u32; LANES];

/// Sixteen words on a cache line of their own.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct CacheLine([u32; 16]);

/// The VM needs this many slots beyond the program's: one for each operand that it splats, one for a result.
pub(super) const SPARE_SLOTS: usize = 4;

/// Runs the program along one row of tiles.
pub(super) fn run(program: &Program, isa: Isa, slots: &mut [CacheLine], table: &[u32], memories: &[View]) {
    let storage = bytemuck::cast_slice_mut(slots);
    if !isa.has_fma() {
        return interpret::<false>(program, storage, table, memories);
    }
    isa.vectorised(
        #[inline(always)]
        || interpret::<true>(program, storage, table, memories),
    );
}

/// A step writes into `result`, which overlaps none of its operands. `commit` then swaps that reference with the
/// target slot's, so no lanes are copied.
struct SlotStorage<'a> {
    /// The program's slots, by number.
    named: Vec<&'a mut Lanes>,
    result: &'a mut Lanes,
    /// Room to repeat a scalar operand across all lanes.
    splats: [&'a mut Lanes; 3],
}

impl SlotStorage<'_> {
    #[inline(always)]
    fn commit(&mut self, slot: u32) {
        std::mem::swap(&mut self.named[slot as usize], &mut self.result);
    }
}

#[inline(always)]
fn interpret<const HAS_FMA: bool>(
    program: &Program,
    storage: &mut [Lanes],
    table: &[u32],
    memories: &[View],
) {
    let (named, [result, a, b, c]) = storage.split_at_mut(program.slot_count) else {
        unreachable!("the driver allots the spare slots");
    };
    let mut slots = SlotStorage { named: named.iter_mut().collect(), result, splats: [a, b, c] };
    // The index in the table of the current row at each depth.
    let mut rows = [0; MAX_TABLE_DEPTH + 1];
    let mut next = 0;
    while let Some(step) = program.steps.get(next) {
        next += 1;
        let fetch = |operand: Operand| match operand {
            Operand::Slot(slot) => Fetched::Lanes(&*slots.named[slot as usize]),
            Operand::Const(bits) => Fetched::Scalar(bits),
            Operand::Table(word) => Fetched::Scalar(table[rows[word.depth as usize] + word.offset as usize]),
        };
        let [splat_a, splat_b, splat_c] = &mut slots.splats;
        match *step {
            Step::Pure { op, to, from: [a, b, c] } => {
                apply::<HAS_FMA>(op, slots.result, fetch(a).lanes(splat_a), fetch(b), fetch(c));
                slots.commit(to.slot);
            }
            Step::Copy { to, from } => {
                *slots.result = *fetch(from).lanes(splat_a);
                slots.commit(to.slot);
            }
            Step::Load { memory, to, index, .. } => {
                load(memories[memory.index()], fetch(index).lanes(splat_a), slots.result);
                slots.commit(to.slot);
            }
            Step::Store { memory, index, value, mask, .. } => {
                let (index, value) = (fetch(index).lanes(splat_a), fetch(value).lanes(splat_b));
                store(memories[memory.index()], index, value, fetch(mask).lanes(splat_c));
            }
            Step::If { mask, end } if !fetch(mask).any() => next = end as usize + 1,
            Step::Exit { when, mask, repeat } if fetch(mask).any() == (when == ExitWhen::AnyLane) => {
                next = repeat as usize + 1;
            }
            Step::Loop { first_row: Some(word) } => {
                let depth = word.depth as usize;
                rows[depth + 1] = table[rows[depth] + word.offset as usize] as usize;
            }
            Step::Repeat { depth, start } => {
                if let Some(depth) = depth {
                    rows[depth as usize] = table[rows[depth as usize]] as usize;
                }
                next = start as usize + 1;
            }
            Step::If { .. } | Step::EndIf | Step::Exit { .. } | Step::Loop { .. } => {}
        }
    }
}

#[derive(Clone, Copy)]
enum Fetched<'a> {
    Lanes(&'a Lanes),
    Scalar(u32),
}

impl<'a> Fetched<'a> {
    #[inline(always)]
    fn lanes(self, splat: &'a mut Lanes) -> &'a Lanes {
        match self {
            Fetched::Lanes(lanes) => lanes,
            Fetched::Scalar(word) => {
                splat.fill(word);
                splat
            }
        }
    }

    #[inline(always)]
    fn any(self) -> bool {
        match self {
            Fetched::Lanes(lanes) => lanes.iter().fold(0, |any, lane| any | lane) != 0,
            Fetched::Scalar(word) => word != 0,
        }
    }
}

#[inline(always)]
fn apply<const HAS_FMA: bool>(op: Op, result: &mut Lanes, a: &Lanes, b: Fetched, c: Fetched) {
    macro_rules! dispatch {
        ($($name:ident),*) => {
            match op { $(Op::$name => apply_known::<HAS_FMA>(Op::$name, result, a, b, c),)* }
        };
    }
    with_every_op!(dispatch)
}

/// Inlined once for each operation, so that `op` is a constant in every loop.
#[inline(always)]
fn apply_known<const HAS_FMA: bool>(op: Op, result: &mut Lanes, a: &Lanes, b: Fetched, c: Fetched) {
    let unused = Fetched::Scalar(0);
    let (b, c) = (if op.arity() > 1 { b } else { unused }, if op.arity() > 2 { c } else { unused });
    macro_rules! each_lane {
        ($lane:ident, $b:expr, $c:expr) => {
            for $lane in 0..LANES {
                result[$lane] = op.apply_with::<HAS_FMA>(a[$lane], $b, $c);
            }
        };
    }
    match (b, c) {
        (Fetched::Lanes(b), Fetched::Lanes(c)) => each_lane!(lane, b[lane], c[lane]),
        (Fetched::Lanes(b), Fetched::Scalar(c)) => each_lane!(lane, b[lane], c),
        (Fetched::Scalar(b), Fetched::Lanes(c)) => each_lane!(lane, b, c[lane]),
        (Fetched::Scalar(b), Fetched::Scalar(c)) => each_lane!(lane, b, c),
    }
}

/// The range that one row of indices covers, if they count up.
#[inline(always)]
fn consecutive(indices: &[u32; TILE_WIDTH]) -> Option<std::ops::Range<usize>> {
    let first = indices[0];
    let strays =
        (0..TILE_WIDTH).fold(0, |strays, lane| strays | (indices[lane].wrapping_sub(lane as u32) ^ first));
    (strays == 0).then(|| first as usize..first as usize + TILE_WIDTH)
}

#[inline(always)]
fn load(memory: View, indices: &Lanes, result: &mut Lanes) {
    for (indices, row) in indices.as_chunks().0.iter().zip(result.as_chunks_mut::<TILE_WIDTH>().0) {
        match (consecutive(indices), memory.read_only_words()) {
            (Some(range), Some(words)) if range.end <= words.len() => row.copy_from_slice(&words[range]),
            (Some(range), None) if range.end <= memory.len() as usize => {
                row.iter_mut()
                    .zip(&memory.atomics()[range])
                    .for_each(|(lane, word)| *lane = word.load(Relaxed));
            }
            _ => row.iter_mut().zip(indices).for_each(|(lane, &index)| *lane = memory.read(index)),
        }
    }
}

#[inline(always)]
fn store(memory: View, indices: &Lanes, values: &Lanes, mask: &Lanes) {
    let words = memory.atomics();
    for lane in 0..LANES {
        if let Some(word) = words.get(indices[lane] as usize).filter(|_| mask[lane] != 0) {
            word.store(values[lane], Relaxed);
        }
    }
}
