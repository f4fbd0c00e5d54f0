//! Loops. A short one with a constant trip count is unrolled. Any other is lowered on the most hopeful
//! [`Shape`], and again on a weaker one whenever its body proves the hope wrong.
//!
//! A lane that leaves a loop early has its variables copied aside, and then idles along on garbage. So
//! nothing inside needs masking, and a counter stays uniform even when lanes leave at different times.

use naga::{Block, Expression, Handle};

use super::flow::Jumps;
use super::{Lowering, Slot};
use crate::base::limits::LOOP_ITERATIONS;
use crate::compute::cpu::builder::BlockKind;
use crate::compute::cpu::op::TRUE;
use crate::compute::cpu::prelude::MAX_TABLE_DEPTH;
use crate::compute::cpu::ssa::{Cell, ExitWhen, Rate, Value};

const MAX_UNROLLED_ITERATIONS: usize = 32;
const MAX_UNROLLED_INSTRUCTIONS: usize = 1500;
const MAX_UNROLLING_WORK: usize = 30_000;
/// Past this much work on the whole kernel, nothing more is unrolled.
const MAX_KERNEL_WORK: usize = 1_000_000;

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) body: &'a Block,
    pub(super) continuing: &'a Block,
    pub(super) break_if: Option<Handle<Expression>>,
}

/// What is assumed of a loop. It only ever weakens, so lowering ends.
#[derive(Clone, PartialEq)]
pub(super) struct Shape {
    /// For each slot, how it changes between iterations. `Constant` means not at all.
    carried: Vec<Rate>,
    /// Lanes leave at different times.
    divergent: bool,
    /// The prelude can run the loop, as it has a uniform way out.
    tabled: bool,
}

/// One try at lowering a loop that is not unrolled.
struct Attempt {
    shape: Shape,
    /// `shape`, weakened by what the body has shown.
    seen: Shape,
    /// The slots as an iteration starts.
    start: Vec<Slot>,
    /// Per carried slot: the cell for its uniform value, and the cell for its value in lanes that have left.
    cells: Vec<(usize, Cell, Cell)>,
    /// The lanes still in a divergent loop.
    alive: Cell,
    has_uniform_exit: bool,
}

impl<'a> Lowering<'a> {
    pub(super) fn lower_loop(&mut self, source: Source<'a>) {
        // Each loop counts from zero, so that its count stays uniform whatever came before it.
        let earlier =
            self.iterations.map(|slot| std::mem::replace(&mut self.slots[slot].value, self.b.word(0)));
        let outer = self.frame().jumps;
        let (broke, continued) = (self.push_flag(), self.push_flag());
        self.frame().jumps = Jumps { broke: Some(broke), continued: Some(continued), ..outer };

        let known = self.shapes.remove(&self.path);
        if known.is_some() || !self.unroll(source) {
            let mut shape = known.unwrap_or_else(|| Shape {
                carried: vec![Rate::Constant; broke],
                divergent: false,
                tabled: self.tables,
            });
            shape.tabled &= self.b.table_depth() < MAX_TABLE_DEPTH;
            while let Err(weaker) = self.attempt(source, &shape) {
                shape = weaker;
            }
            self.shapes.insert(self.path.clone(), shape);
        }

        self.frame().jumps = outer;
        self.slots.truncate(broke);
        if let Some((slot, earlier)) = self.iterations.zip(earlier) {
            self.slots[slot].value = self.b.iadd(self.slots[slot].value, earlier);
        }
    }

    /// Lowers one iteration. Wherever some lanes may leave, it calls `leave` with them, and stops at once
    /// if that returns false.
    fn iteration(&mut self, source: Source<'a>, mut leave: impl FnMut(&mut Self, Value) -> bool) -> bool {
        let Jumps { returned, broke: Some(broke), continued: Some(continued) } = self.frame().jumps else {
            unreachable!("a loop has both flags");
        };
        let mut goes_on = |this: &mut Self| {
            let leaving = this.raised([returned, broke]);
            if this.b.as_constant(leaving) != Some(0) && !leave(this, leaving) {
                return false;
            }
            [returned, broke].into_iter().for_each(|flag| this.set_flag(flag, false));
            true
        };
        for (position, statement) in source.body.iter().enumerate() {
            let some_continued = self.b.as_constant(self.slots[continued].value) != Some(0);
            if some_continued {
                self.block(&source.body[position..]);
            } else {
                self.statement(statement);
            }
            if !goes_on(self) {
                return false;
            }
            if some_continued {
                break;
            }
        }
        self.set_flag(continued, false);
        self.block(source.continuing);
        if let Some(slot) = self.iterations {
            self.slots[slot].value = self.b.iadd(self.slots[slot].value, 1);
        }
        if let Some(condition) = source.break_if {
            self.slots[broke].value = self.words(condition)[0];
        }
        goes_on(self)
    }

    fn unroll(&mut self, source: Source<'a>) -> bool {
        let before = self.slots.clone();
        let (requested, varying) = (self.b.requested, self.b.varying);
        self.b.open(BlockKind::Plain);
        let mut finished = false;
        for _ in 0..=MAX_UNROLLED_ITERATIONS {
            let affordable = self.b.varying - varying < MAX_UNROLLED_INSTRUCTIONS
                && self.b.requested < MAX_KERNEL_WORK.min(requested + MAX_UNROLLING_WORK);
            let note_exit = |this: &mut Self, leaving| {
                finished = this.b.as_constant(leaving) == Some(TRUE);
                false
            };
            if !affordable || !self.iteration(source, note_exit) {
                break;
            }
        }
        if finished {
            self.b.merge_into_parent();
        } else {
            self.b.discard();
            (self.slots, self.b.varying) = (before, varying);
        }
        finished
    }

    fn attempt(&mut self, source: Source<'a>, shape: &Shape) -> Result<(), Shape> {
        let (before, outer_mask, varying) = (self.slots.clone(), self.mask, self.b.varying);
        // Holds the stores that set the loop up, so that a failure can drop them too.
        self.b.open(BlockKind::Plain);
        let mut attempt = self.enter(shape);
        self.iteration(source, |this, leaving| this.leave(&mut attempt, leaving));
        self.carry(&mut attempt);
        self.mask = outer_mask;

        let Attempt { mut seen, has_uniform_exit, cells, alive, .. } = attempt;
        if seen == *shape {
            seen.tabled &= has_uniform_exit;
        }
        if seen != *shape {
            self.b.discard();
            self.b.discard();
            (self.slots, self.b.varying) = (before, varying);
            return Err(seen);
        }
        self.b.close_loop();
        self.b.merge_into_parent();

        self.slots = before;
        self.slots.iter_mut().for_each(|slot| slot.stored = None);
        let stayed = (shape.divergent && has_uniform_exit).then(|| self.b.get(alive, Rate::Varying));
        for (slot, uniform, left) in cells {
            match shape.carried[slot] {
                Rate::Uniform if shape.tabled => self.slots[slot].value = self.b.get(uniform, Rate::Uniform),
                _ => self.reload(slot),
            }
            if shape.divergent {
                let left = self.b.get(left, Rate::Varying);
                let last = self.slots[slot].value;
                // A runaway loop ends with lanes still in it, and they must keep their count.
                let stayed = stayed
                    .or_else(|| (Some(slot) == self.iterations).then(|| self.b.get(alive, Rate::Varying)));
                self.slots[slot].value = stayed.map_or(left, |stayed| self.b.select(stayed, last, left));
            }
        }
        Ok(())
    }

    /// Opens the loop, with its variables read from their cells.
    fn enter(&mut self, shape: &Shape) -> Attempt {
        let cells = (0..shape.carried.len())
            .filter(|&slot| shape.carried[slot] != Rate::Constant)
            .map(|slot| (slot, self.b.cell(), self.b.cell()))
            .collect();
        let mut attempt = Attempt {
            shape: shape.clone(),
            seen: shape.clone(),
            start: self.slots.clone(),
            cells,
            alive: self.b.cell(),
            has_uniform_exit: false,
        };
        self.carry(&mut attempt);
        if shape.divergent {
            self.b.set(attempt.alive, Rate::Varying, self.mask);
            let zero = self.b.word(0);
            attempt.cells.iter().for_each(|&(_, _, left)| self.b.set(left, Rate::Varying, zero));
        }

        self.b.open(if shape.tabled { BlockKind::TabledLoop } else { BlockKind::Loop });
        // An earlier iteration may have written any cell.
        self.slots.iter_mut().for_each(|slot| slot.stored = None);
        for &(slot, uniform, _) in &attempt.cells {
            match shape.carried[slot] {
                Rate::Uniform if shape.tabled => self.slots[slot].value = self.b.get(uniform, Rate::Uniform),
                _ => self.reload(slot),
            }
        }
        // A lane that has returned is no longer in the loop.
        let returned = self.frame().jumps.returned;
        self.set_flag(returned, false);
        attempt.start = self.slots.clone();
        if shape.divergent {
            self.mask = self.b.get(attempt.alive, Rate::Varying);
        }
        if let Some(slot) = self.iterations {
            // The whole tile gives up: one runaway lane fails the bake anyway.
            let mut runaway = self.b.ilt(LOOP_ITERATIONS, self.slots[slot].value);
            if self.b.rate(runaway) == Rate::Varying {
                runaway = self.b.and(runaway, self.mask);
            }
            self.b.exit(ExitWhen::AnyLane, runaway);
        }
        attempt
    }

    /// Notes every slot that has changed since the iteration began.
    fn observe(&self, attempt: &mut Attempt) {
        for ((seen, now), start) in attempt.seen.carried.iter_mut().zip(&self.slots).zip(&attempt.start) {
            if now.value != start.value {
                *seen = (*seen).max(Rate::Uniform).max(self.b.rate(now.value));
            }
        }
    }

    /// Puts the carried variables in their cells, for the next iteration or for the code after the loop.
    fn carry(&mut self, attempt: &mut Attempt) {
        self.observe(attempt);
        for &(index, uniform, _) in &attempt.cells {
            let slot = &mut self.slots[index];
            if attempt.shape.carried[index] == Rate::Varying || !attempt.shape.tabled {
                Self::flush(&mut self.b, slot);
            } else if self.b.rate(slot.value) == Rate::Varying {
                attempt.seen.carried[index] = Rate::Varying;
            } else {
                self.b.set(uniform, Rate::Uniform, slot.value);
            }
        }
    }

    fn leave(&mut self, attempt: &mut Attempt, leaving: Value) -> bool {
        if self.b.rate(leaving) < Rate::Varying {
            attempt.has_uniform_exit = true;
            self.carry(attempt);
            self.b.exit(ExitWhen::AnyLane, leaving);
            return self.b.rate(leaving) != Rate::Constant;
        }
        attempt.seen.divergent = true;
        self.observe(attempt);
        let leaving = self.b.and(self.mask, leaving);
        for &(slot, _, left) in &attempt.cells {
            let earlier = self.b.get(left, Rate::Varying);
            let kept = self.b.select(leaving, self.slots[slot].value, earlier);
            self.b.set(left, Rate::Varying, kept);
        }
        self.mask = self.b.xor(self.mask, leaving);
        self.b.set(attempt.alive, Rate::Varying, self.mask);
        self.b.exit(ExitWhen::NoLane, self.mask);
        true
    }
}
