//! Lowers loops.
//!
//! naga has only `loop { body; continuing { ...; break if c; } }`. A `for` or a `while` is such a loop whose body
//! starts with `if condition {} else { break; }`. A `break` or a `return` raises a flag (see `flow.rs`), and after
//! each top-level statement of the body, a flag that may be raised becomes an exit.
//!
//! # Unrolling
//!
//! This is tried first. Iterations are lowered one after another until the exit condition folds to true. If it does
//! not fold to a constant, or the code grows too large, the work is discarded and a real loop is built.
//! A kernel that `is_unrolled` has no limit on size.
//!
//! # Assumptions
//!
//! To lower the body, we must know which variables change between iterations and which of those stay uniform, but
//! only lowering the body shows that. So the first attempt makes the strongest [`Assumptions`], and an attempt that
//! contradicts its assumptions is discarded and repeated with weaker ones. `foresight.rs` gives the largest
//! kernels a better first guess.
//!
//! ```text
//! var sum = 0.0;
//! for (var i = 0; i < p.count; i++) { sum += u * f32(i); }
//!
//! attempt   assumes                          sees
//! 1         nothing changes                  `i` changes but is not varying; `sum` becomes varying
//! 2         `i` uniform, `sum` varying       the same, so this attempt is kept
//! ```
//!
//! The variables that change are *carried*: set in a carrier before the loop and at the end of each iteration, and
//! read back at the top and after the loop. The exit is uniform, so this loop is tabled and `i` exists only in the
//! prelude. `ssa.rs` shows the result.
//!
//! An *untabled* loop runs wholly in the lane code, and everything that it carries is varying, even a counter. A
//! loop is untabled if it has no uniform exit, if [`MAX_TABLE_DEPTH`] tabled loops already enclose it, or if the
//! kernel is being compiled again because its table was too large.
//!
//! # Divergent loops
//!
//! If an exit condition is varying, lanes leave at different times, and the loop runs until the last has left. A lane
//! that leaves has its carried variables saved, and is removed from the mask. It goes on computing values that
//! nothing uses. So assignments need no select, and a tabled loop's counter stays uniform. With
//! `if (sum > 1.0) { break; }` at the end of the example's body, the lane code is:
//!
//! ```text
//! set SUM, 0.0;  set ALIVE, mask;  set LEFT, 0
//! loop #0
//!   sum = get SUM;  alive = get ALIVE
//!   exit if any lane of row.done                    the uniform exit
//!   total = sum + u * row.weight
//!   leaving = alive & (total > 1.0)
//!   set LEFT, select(leaving, total, get LEFT)      save `sum` in the lanes that leave
//!   staying = alive ^ leaving
//!   set ALIVE, staying
//!   exit if no lane of staying                      the divergent exit
//!   set SUM, total
//! result = select(get ALIVE, get SUM, get LEFT)
//! ```

use naga::{Block, Expression, Handle};

use super::state::{Assumptions, Jumps, Lowering, Variable};
use crate::base::limits::LOOP_ITERATIONS;
use crate::compute::cpu::builder::BlockKind;
use crate::compute::cpu::op::TRUE;
use crate::compute::cpu::prelude::MAX_TABLE_DEPTH;
use crate::compute::cpu::ssa::{Carrier, ExitWhen, Value, Variability};

const MAX_UNROLLED_ITERATIONS: usize = 32;
/// The varying instructions that unrolling one loop may add.
const MAX_UNROLLED_INSTRUCTIONS: usize = 1500;
/// The work that unrolling one loop may take, as `Builder::requested` counts it.
const MAX_UNROLLING_WORK: usize = 30_000;
/// Past this much work on the whole kernel, nothing more is unrolled.
const MAX_KERNEL_WORK: usize = 1_000_000;

/// The fields of naga's loop statement.
#[derive(Clone, Copy)]
pub(super) struct LoopParts<'a> {
    pub(super) body: &'a Block,
    pub(super) continuing: &'a Block,
    pub(super) break_if: Option<Handle<Expression>>,
}

/// A variable that changes between iterations, and the carriers that it needs besides its own.
#[derive(Clone, Copy)]
struct Carried {
    variable: usize,
    /// In the prelude. Used if the variable is uniform and the loop is tabled.
    uniform: Carrier,
    /// Saves its value in the lanes that have left. Used if the loop is divergent.
    left: Carrier,
}

/// One try at lowering a loop that is not unrolled.
struct Attempt {
    assumed: Assumptions,
    /// `assumed`, weakened by what the body has shown.
    seen: Assumptions,
    /// The variables as an iteration starts.
    start: Vec<Variable>,
    carriers: Vec<Carried>,
    /// The mask of the lanes still in a divergent loop.
    alive: Carrier,
    has_uniform_exit: bool,
}

impl<'a> Lowering<'a> {
    pub(super) fn lower_loop(&mut self, parts: LoopParts<'a>) {
        // Each loop counts its iterations from zero, so that the count can be uniform even if the total so far is
        // varying. The earlier total is added back below.
        let earlier = self
            .iterations
            .map(|variable| std::mem::replace(&mut self.variables[variable].value, self.b.word(0)));
        let outer = self.current_call().jumps;
        let outer_variables = self.variables.len();
        let (broke, continued) = (self.push_flag(), self.push_flag());
        self.current_call().jumps = Jumps { broke: Some(broke), continued: Some(continued), ..outer };

        // A nested loop is lowered again for each attempt at the loop around it. Resuming from its last
        // assumptions keeps the retries from multiplying with depth.
        let known = self.loop_assumptions.remove(&self.path);
        if known.is_some() || !self.unroll(parts) {
            let mut assumed = known.unwrap_or_else(|| {
                let mut carried = vec![Variability::Constant; outer_variables];
                if self.kernel.is_unrolled {
                    self.foresee(parts, &mut carried);
                }
                Assumptions { carried, divergent: false, tabled: self.tables }
            });
            assumed.tabled &= self.b.table_depth() < MAX_TABLE_DEPTH;
            while let Err(weaker) = self.attempt(parts, &assumed) {
                assumed = weaker;
            }
            self.loop_assumptions.insert(self.path.clone(), assumed);
        }

        self.current_call().jumps = outer;
        self.variables.truncate(outer_variables);
        if let Some((variable, earlier)) = self.iterations.zip(earlier) {
            self.variables[variable].value = self.b.iadd(self.variables[variable].value, earlier);
        }
    }

    /// Lowers one iteration. At each point where lanes may leave the loop, calls `leave` with their mask. Stops
    /// and returns false as soon as `leave` returns false.
    fn iteration(&mut self, parts: LoopParts<'a>, mut leave: impl FnMut(&mut Self, Value) -> bool) -> bool {
        let Jumps { returned, broke: Some(broke), continued: Some(continued) } = self.current_call().jumps
        else {
            unreachable!("a loop has both flags");
        };
        let mut goes_on = |this: &mut Self| {
            let leaving = this.raised([returned, broke]);
            if this.b.as_constant(leaving) != Some(0) && !leave(this, leaving) {
                return false;
            }
            // What follows matters only in the lanes that stayed, where these flags are false.
            [returned, broke].into_iter().for_each(|flag| this.set_flag(flag, false));
            true
        };
        for (position, statement) in parts.body.iter().enumerate() {
            // Lanes that have continued stay in the loop, so the rest of the body becomes one masked block.
            let some_continued = self.b.as_constant(self.variables[continued].value) != Some(0);
            if some_continued {
                self.block(&parts.body[position..]);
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
        self.block(parts.continuing);
        if let Some(variable) = self.iterations {
            self.variables[variable].value = self.b.iadd(self.variables[variable].value, 1);
        }
        if let Some(condition) = parts.break_if {
            self.variables[broke].value = self.words(condition)[0];
        }
        goes_on(self)
    }

    /// Returns whether the loop was unrolled completely. If not, the variables are left as they were.
    fn unroll(&mut self, parts: LoopParts<'a>) -> bool {
        let before = self.variables.clone();
        let (requested, varying) = (self.b.requested, self.b.varying);
        self.b.open(BlockKind::Plain);
        let mut finished = false;
        for done in 0.. {
            let affordable = self.kernel.is_unrolled
                || (done <= MAX_UNROLLED_ITERATIONS
                    && self.b.varying - varying < MAX_UNROLLED_INSTRUCTIONS
                    && self.b.requested < MAX_KERNEL_WORK.min(requested + MAX_UNROLLING_WORK));
            // The first possible exit ends the unrolling, which has succeeded only if every lane is sure to take it.
            let note_exit = |this: &mut Self, leaving| {
                finished = this.b.as_constant(leaving) == Some(TRUE);
                false
            };
            if !affordable || !self.iteration(parts, note_exit) {
                break;
            }
        }
        if finished {
            self.b.merge_into_parent();
        } else {
            self.b.discard();
            (self.variables, self.b.varying) = (before, varying);
        }
        finished
    }

    /// Lowers the loop under `assumed`. If the body contradicts that, discards the code and returns weaker
    /// assumptions to try next.
    fn attempt(&mut self, parts: LoopParts<'a>, assumed: &Assumptions) -> Result<(), Assumptions> {
        let (before, outer_mask, varying) = (self.variables.clone(), self.mask, self.b.varying);
        // This block holds the `set`s that come before the loop, so that a failed attempt can drop them too.
        self.b.open(BlockKind::Plain);
        let mut attempt = self.enter(assumed);
        self.iteration(parts, |this, leaving| this.leave(&mut attempt, leaving));
        self.carry(&mut attempt);
        self.mask = outer_mask;

        let Attempt { mut seen, has_uniform_exit, carriers, alive, .. } = attempt;
        // Judged only once the rest has settled: while a counter is assumed not to change, its exit test may fold
        // to false and so go unseen.
        if seen == *assumed {
            seen.tabled &= has_uniform_exit;
        }
        // A failure discards two blocks: the loop, and the plain block around it.
        if seen != *assumed {
            self.b.discard();
            self.b.discard();
            (self.variables, self.b.varying) = (before, varying);
            return Err(seen);
        }
        self.b.close_loop();
        self.b.merge_into_parent();

        // Values defined in the loop are now out of scope, so the carried variables are read from their carriers.
        self.variables = before;
        self.variables.iter_mut().for_each(|variable| variable.stored = None);
        // The lanes that were still in the loop at a uniform exit. All others take the values saved as they left.
        let stayed = (assumed.divergent && has_uniform_exit).then(|| self.b.get(alive, Variability::Varying));
        for carried @ Carried { variable, left, .. } in carriers {
            self.read_back(carried, assumed);
            if assumed.divergent {
                let left = self.b.get(left, Variability::Varying);
                let last = self.variables[variable].value;
                // The iteration limit also ends a loop with lanes still in it, and they must keep their count.
                let stayed = stayed.or_else(|| {
                    (Some(variable) == self.iterations).then(|| self.b.get(alive, Variability::Varying))
                });
                self.variables[variable].value =
                    stayed.map_or(left, |stayed| self.b.select(stayed, last, left));
            }
        }
        Ok(())
    }

    /// Sets the carriers to their initial values, opens the loop, and reads the carried variables back.
    fn enter(&mut self, assumed: &Assumptions) -> Attempt {
        let carriers = (0..assumed.carried.len())
            .filter(|&variable| assumed.carried[variable] != Variability::Constant)
            .map(|variable| Carried { variable, uniform: self.b.carrier(), left: self.b.carrier() })
            .collect();
        let mut attempt = Attempt {
            assumed: assumed.clone(),
            seen: assumed.clone(),
            start: self.variables.clone(),
            carriers,
            alive: self.b.carrier(),
            has_uniform_exit: false,
        };
        self.carry(&mut attempt);
        if assumed.divergent {
            self.b.set(attempt.alive, Variability::Varying, self.mask);
            let zero = self.b.word(0);
            attempt
                .carriers
                .iter()
                .for_each(|&Carried { left, .. }| self.b.set(left, Variability::Varying, zero));
        }

        self.b.open(if assumed.tabled { BlockKind::TabledLoop } else { BlockKind::Loop });
        // An earlier iteration may have written any carrier.
        self.variables.iter_mut().for_each(|variable| variable.stored = None);
        attempt.carriers.iter().for_each(|&carried| self.read_back(carried, assumed));
        // A lane that has returned is no longer in the loop.
        let returned = self.current_call().jumps.returned;
        self.set_flag(returned, false);
        attempt.start = self.variables.clone();
        if assumed.divergent {
            self.mask = self.b.get(attempt.alive, Variability::Varying);
        }
        if let Some(variable) = self.iterations {
            // One lane over the iteration limit ends the loop for the whole tile, as that lane fails the bake anyway.
            let mut runaway = self.b.ilt(LOOP_ITERATIONS, self.variables[variable].value);
            if self.b.variability(runaway) == Variability::Varying {
                runaway = self.b.and(runaway, self.mask);
            }
            self.b.exit(ExitWhen::AnyLane, runaway);
        }
        attempt
    }

    fn read_back(&mut self, Carried { variable, uniform, .. }: Carried, assumed: &Assumptions) {
        match assumed.carried[variable] {
            Variability::Uniform if assumed.tabled => {
                self.variables[variable].value = self.b.get(uniform, Variability::Uniform)
            }
            _ => self.reload(variable),
        }
    }

    /// Weakens `attempt.seen` for every variable that has changed since the iteration began.
    fn observe(&self, attempt: &mut Attempt) {
        for ((seen, now), start) in attempt.seen.carried.iter_mut().zip(&self.variables).zip(&attempt.start) {
            if now.value != start.value {
                *seen = (*seen).max(Variability::Uniform).max(self.b.variability(now.value));
            }
        }
    }

    /// Puts the carried variables in their carriers, for the next iteration or for the code after the loop.
    fn carry(&mut self, attempt: &mut Attempt) {
        self.observe(attempt);
        for &Carried { variable: index, uniform, .. } in &attempt.carriers {
            let variable = &mut self.variables[index];
            if attempt.assumed.carried[index] == Variability::Varying || !attempt.assumed.tabled {
                Self::flush(&mut self.b, variable);
            } else if self.b.variability(variable.value) == Variability::Varying {
                attempt.seen.carried[index] = Variability::Varying;
            } else {
                self.b.set(uniform, Variability::Uniform, variable.value);
            }
        }
    }

    /// Emits an exit for the lanes in `leaving`. Returns false if the exit is always taken, which makes the rest
    /// of the iteration unreachable.
    fn leave(&mut self, attempt: &mut Attempt, leaving: Value) -> bool {
        if self.b.variability(leaving) < Variability::Varying {
            attempt.has_uniform_exit = true;
            self.carry(attempt);
            self.b.exit(ExitWhen::AnyLane, leaving);
            return self.b.variability(leaving) != Variability::Constant;
        }
        // The exit is divergent: save the leaving lanes' variables, and go on until no lane remains.
        attempt.seen.divergent = true;
        self.observe(attempt);
        let leaving = self.b.and(self.mask, leaving);
        for &Carried { variable, left, .. } in &attempt.carriers {
            let earlier = self.b.get(left, Variability::Varying);
            let kept = self.b.select(leaving, self.variables[variable].value, earlier);
            self.b.set(left, Variability::Varying, kept);
        }
        self.mask = self.b.xor(self.mask, leaving);
        self.b.set(attempt.alive, Variability::Varying, self.mask);
        self.b.exit(ExitWhen::NoLane, self.mask);
        true
    }
}
