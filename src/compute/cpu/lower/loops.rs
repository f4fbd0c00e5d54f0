//! Loops. A short one with a constant trip count is unrolled. Any other is lowered on the most hopeful
//! [`Assumptions`], and again on a weaker one whenever its body proves the hope wrong.
//!
//! A lane that leaves a loop early has its variables copied aside, and then idles along on garbage. So
//! nothing inside needs masking, and a counter stays uniform even when lanes leave at different times.

use naga::{Block, Expression, Handle};

use super::state::{Assumptions, Jumps, Lowering, Variable};
use crate::base::limits::LOOP_ITERATIONS;
use crate::compute::cpu::builder::BlockKind;
use crate::compute::cpu::op::TRUE;
use crate::compute::cpu::prelude::MAX_TABLE_DEPTH;
use crate::compute::cpu::ssa::{Carrier, ExitWhen, Value, Variability};

const MAX_UNROLLED_ITERATIONS: usize = 32;
const MAX_UNROLLED_INSTRUCTIONS: usize = 1500;
const MAX_UNROLLING_WORK: usize = 30_000;
/// Past this much work on the whole kernel, nothing more is unrolled.
const MAX_KERNEL_WORK: usize = 1_000_000;

#[derive(Clone, Copy)]
pub(super) struct LoopParts<'a> {
    pub(super) body: &'a Block,
    pub(super) continuing: &'a Block,
    pub(super) break_if: Option<Handle<Expression>>,
}

/// One try at lowering a loop that is not unrolled.
struct Attempt {
    assumed: Assumptions,
    /// `assumed`, weakened by what the body has shown.
    seen: Assumptions,
    /// The variables as an iteration starts.
    start: Vec<Variable>,
    /// Per carried variable: the carrier for its uniform value, and the carrier for its value in lanes that have left.
    carriers: Vec<(usize, Carrier, Carrier)>,
    /// The lanes still in a divergent loop.
    alive: Carrier,
    has_uniform_exit: bool,
}

impl<'a> Lowering<'a> {
    pub(super) fn lower_loop(&mut self, parts: LoopParts<'a>) {
        // Each loop counts from zero, so that its count stays uniform whatever came before it.
        let earlier = self
            .iterations
            .map(|variable| std::mem::replace(&mut self.variables[variable].value, self.b.word(0)));
        let outer = self.current_call().jumps;
        let (broke, continued) = (self.push_flag(), self.push_flag());
        self.current_call().jumps = Jumps { broke: Some(broke), continued: Some(continued), ..outer };

        let known = self.loop_assumptions.remove(&self.path);
        if known.is_some() || !self.unroll(parts) {
            let mut assumed = known.unwrap_or_else(|| Assumptions {
                carried: vec![Variability::Constant; broke],
                divergent: false,
                tabled: self.tables,
            });
            assumed.tabled &= self.b.table_depth() < MAX_TABLE_DEPTH;
            while let Err(weaker) = self.attempt(parts, &assumed) {
                assumed = weaker;
            }
            self.loop_assumptions.insert(self.path.clone(), assumed);
        }

        self.current_call().jumps = outer;
        self.variables.truncate(broke);
        if let Some((variable, earlier)) = self.iterations.zip(earlier) {
            self.variables[variable].value = self.b.iadd(self.variables[variable].value, earlier);
        }
    }

    /// Lowers one iteration. Wherever some lanes may leave, it calls `leave` with them, and stops at once
    /// if that returns false.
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
            [returned, broke].into_iter().for_each(|flag| this.set_flag(flag, false));
            true
        };
        for (position, statement) in parts.body.iter().enumerate() {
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

    fn unroll(&mut self, parts: LoopParts<'a>) -> bool {
        let before = self.variables.clone();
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

    fn attempt(&mut self, parts: LoopParts<'a>, assumed: &Assumptions) -> Result<(), Assumptions> {
        let (before, outer_mask, varying) = (self.variables.clone(), self.mask, self.b.varying);
        // Holds the stores that set the loop up, so that a failure can drop them too.
        self.b.open(BlockKind::Plain);
        let mut attempt = self.enter(assumed);
        self.iteration(parts, |this, leaving| this.leave(&mut attempt, leaving));
        self.carry(&mut attempt);
        self.mask = outer_mask;

        let Attempt { mut seen, has_uniform_exit, carriers, alive, .. } = attempt;
        if seen == *assumed {
            seen.tabled &= has_uniform_exit;
        }
        if seen != *assumed {
            self.b.discard();
            self.b.discard();
            (self.variables, self.b.varying) = (before, varying);
            return Err(seen);
        }
        self.b.close_loop();
        self.b.merge_into_parent();

        self.variables = before;
        self.variables.iter_mut().for_each(|variable| variable.stored = None);
        let stayed = (assumed.divergent && has_uniform_exit).then(|| self.b.get(alive, Variability::Varying));
        for (variable, uniform, left) in carriers {
            match assumed.carried[variable] {
                Variability::Uniform if assumed.tabled => {
                    self.variables[variable].value = self.b.get(uniform, Variability::Uniform)
                }
                _ => self.reload(variable),
            }
            if assumed.divergent {
                let left = self.b.get(left, Variability::Varying);
                let last = self.variables[variable].value;
                // A runaway loop ends with lanes still in it, and they must keep their count.
                let stayed = stayed.or_else(|| {
                    (Some(variable) == self.iterations).then(|| self.b.get(alive, Variability::Varying))
                });
                self.variables[variable].value =
                    stayed.map_or(left, |stayed| self.b.select(stayed, last, left));
            }
        }
        Ok(())
    }

    /// Opens the loop, with its variables read from their carriers.
    fn enter(&mut self, assumed: &Assumptions) -> Attempt {
        let carriers = (0..assumed.carried.len())
            .filter(|&variable| assumed.carried[variable] != Variability::Constant)
            .map(|variable| (variable, self.b.carrier(), self.b.carrier()))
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
            attempt.carriers.iter().for_each(|&(_, _, left)| self.b.set(left, Variability::Varying, zero));
        }

        self.b.open(if assumed.tabled { BlockKind::TabledLoop } else { BlockKind::Loop });
        // An earlier iteration may have written any carrier.
        self.variables.iter_mut().for_each(|variable| variable.stored = None);
        for &(variable, uniform, _) in &attempt.carriers {
            match assumed.carried[variable] {
                Variability::Uniform if assumed.tabled => {
                    self.variables[variable].value = self.b.get(uniform, Variability::Uniform)
                }
                _ => self.reload(variable),
            }
        }
        // A lane that has returned is no longer in the loop.
        let returned = self.current_call().jumps.returned;
        self.set_flag(returned, false);
        attempt.start = self.variables.clone();
        if assumed.divergent {
            self.mask = self.b.get(attempt.alive, Variability::Varying);
        }
        if let Some(variable) = self.iterations {
            // The whole tile gives up: one runaway lane fails the bake anyway.
            let mut runaway = self.b.ilt(LOOP_ITERATIONS, self.variables[variable].value);
            if self.b.variability(runaway) == Variability::Varying {
                runaway = self.b.and(runaway, self.mask);
            }
            self.b.exit(ExitWhen::AnyLane, runaway);
        }
        attempt
    }

    /// Notes every variable that has changed since the iteration began.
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
        for &(index, uniform, _) in &attempt.carriers {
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

    fn leave(&mut self, attempt: &mut Attempt, leaving: Value) -> bool {
        if self.b.variability(leaving) < Variability::Varying {
            attempt.has_uniform_exit = true;
            self.carry(attempt);
            self.b.exit(ExitWhen::AnyLane, leaving);
            return self.b.variability(leaving) != Variability::Constant;
        }
        attempt.seen.divergent = true;
        self.observe(attempt);
        let leaving = self.b.and(self.mask, leaving);
        for &(variable, _, left) in &attempt.carriers {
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
