//! Statements and branches.
//!
//! SIMD lanes cannot branch separately. So each arm of a branch runs in all lanes, and a variable that the arm
//! changed then selects between its new value and its old one. Stores in the arm are masked. An arm that does
//! enough work also gets a real branch, which skips it when no lane takes it. Its results then leave through
//! carriers:
//!
//! ```text
//! if (u < 0.5) { sum = f(u); }
//!
//! f is cheap                             f is expensive
//!   taken = u < 0.5                        taken = u < 0.5
//!   new = f(u)                             set SUM, sum
//!   result = select(taken, new, sum)       if any lane of (mask & taken)
//!                                            new = f(u)
//!                                            set SUM, select(taken, new, sum)
//!                                          result = get SUM
//! ```
//!
//! `return`, `break` and `continue` do not jump. Each raises a *flag*: a boolean variable, which is merged like any
//! other and so ends up true in the lanes that jumped. The rest of the block is lowered as `if !flag { ... }`.
//! `loops.rs` turns the flags into a loop's exits.

use naga::{Statement, SwitchCase, SwitchValue};

use super::state::{Evaluated, Jumps, Lowering, Variable};
use crate::compute::cpu::builder::BlockKind;
use crate::compute::cpu::op::TRUE;
use crate::compute::cpu::ssa::{Value, Variability};

impl Jumps {
    fn flags(self) -> impl Iterator<Item = usize> {
        [Some(self.returned), self.broke, self.continued].into_iter().flatten()
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn push_flag(&mut self) -> usize {
        let not_raised = self.b.boolean(false);
        self.push_variables(&[not_raised])
    }

    pub(super) fn set_flag(&mut self, flag: usize, raised: bool) {
        self.variables[flag].value = self.b.boolean(raised);
    }

    /// The lanes in which any of `flags` is raised.
    pub(super) fn raised(&mut self, flags: impl IntoIterator<Item = usize>) -> Value {
        let none = self.b.boolean(false);
        flags.into_iter().fold(none, |any, flag| match self.variables[flag].value {
            // This is asked before every statement, and a flag is nearly always down.
            down if down == none => {
                self.b.requested += 1;
                any
            }
            flag => self.b.or(any, flag),
        })
    }

    /// Lowers `statements` for the lanes that have not jumped.
    pub(super) fn block(&mut self, statements: &'a [Statement]) {
        let jumps = self.current_call().jumps;
        for (position, statement) in statements.iter().enumerate() {
            let jumped = self.raised(jumps.flags());
            if self.b.as_constant(jumped) != Some(0) {
                let running = self.b.not(jumped);
                let before = self.variables.clone();
                return self.arm(running, &before, |this| {
                    // The flags are false in every lane that takes this arm.
                    jumps.flags().for_each(|flag| this.set_flag(flag, false));
                    this.block(&statements[position..]);
                });
            }
            self.statement(statement);
        }
    }

    pub(super) fn statement(&mut self, statement: &'a Statement) {
        self.b.requested += 1;
        let jumps = self.current_call().jumps;
        match statement {
            Statement::Emit(range) => range.clone().for_each(|handle| self.emit(handle)),
            Statement::Block(block) => self.block(block),
            Statement::If { condition, accept, reject } => {
                let taken = self.words(*condition)[0];
                let not_taken = self.b.not(taken);
                let before = self.variables.clone();
                for (condition, block) in [(taken, accept), (not_taken, reject)] {
                    if !block.is_empty() {
                        self.arm(condition, &before, |this| this.block(block));
                    }
                }
            }
            Statement::Switch { selector, cases } => {
                let selector = self.words(*selector)[0];
                self.switch(selector, cases);
            }
            Statement::Loop { body, continuing, break_if } => {
                self.path.push(std::ptr::from_ref(statement).addr());
                self.lower_loop(super::loops::LoopParts { body, continuing, break_if: *break_if });
                self.path.pop();
            }
            Statement::Break => self.set_flag(jumps.broke.expect("naga checks `break`"), true),
            Statement::Continue => self.set_flag(jumps.continued.expect("naga checks `continue`"), true),
            Statement::Return { value } => {
                let words = value.map(|value| self.words(value)).unwrap_or_default();
                let first = self.current_call().result;
                for (variable, &word) in self.variables[first..].iter_mut().zip(words.iter()) {
                    variable.value = word;
                }
                self.set_flag(jumps.returned, true);
            }
            Statement::Store { pointer, value } => self.store(*pointer, *value),
            Statement::Call { function, arguments, result } => {
                let arguments = arguments.iter().map(|&argument| self.evaluated(argument)).collect();
                self.path.push(std::ptr::from_ref(statement).addr());
                let words = self.call(*function, arguments);
                self.path.pop();
                if let Some(result) = result {
                    self.current_call().expressions[result.index()] = Some(Evaluated::Words(words));
                }
            }
            other => unreachable!("{other:?} is outside the checked subset"),
        }
    }

    fn switch(&mut self, selector: Value, cases: &'a [SwitchCase]) {
        // The lanes that match each case, or `None` for the default.
        let matches: Vec<Option<Value>> = cases
            .iter()
            .map(|case| match case.value {
                SwitchValue::I32(value) => Some(self.b.ieq(selector, value as u32)),
                SwitchValue::U32(value) => Some(self.b.ieq(selector, value)),
                SwitchValue::Default => None,
            })
            .collect();
        let never = self.b.boolean(false);
        let any_match = matches.iter().flatten().fold(never, |any, &matched| self.b.or(any, matched));

        let outer = self.current_call().jumps;
        let broke = self.push_flag();
        self.current_call().jumps.broke = Some(broke);
        let before = self.variables.clone();
        let mut taken = never;
        for (case, matched) in cases.iter().zip(matches) {
            let matched = matched.unwrap_or_else(|| self.b.not(any_match));
            taken = self.b.or(taken, matched);
            // WGSL falls through only from the empty cases that stand for a list of selectors.
            if !case.fall_through {
                self.arm(taken, &before, |this| this.block(&case.body));
                taken = never;
            }
        }
        self.current_call().jumps = outer;
        self.variables.truncate(broke);
    }

    /// Lowers one arm of a branch. `body` sees the variables as they were in `start`, before the branch, and its
    /// changes are kept in the lanes where `condition` holds. Those lanes must not have taken an earlier arm.
    fn arm(&mut self, condition: Value, start: &[Variable], body: impl FnOnce(&mut Self)) {
        match self.b.as_constant(condition) {
            Some(0) => return,
            Some(TRUE) => return body(self),
            _ => {}
        }
        let outer_mask = self.mask;
        let mask = self.b.and(outer_mask, condition);
        // The values for the lanes that do not take this arm, with the results of earlier arms.
        let mut merged = self.variables.clone();
        for (variable, start) in self.variables.iter_mut().zip(start) {
            // The `before_block` call below may set the carrier to the outer value ahead of the arm, so that is the
            // only content that the arm may rely on.
            variable.stored = variable.stored.filter(|&stored| stored == variable.value);
            variable.value = start.value;
        }
        self.mask = mask;
        self.b.open(BlockKind::Plain);
        body(self);
        self.mask = outer_mask;

        let skippable = self.b.worth_skipping();
        let mut carried = Vec::new();
        for (index, (outer, start)) in merged.iter_mut().zip(start).enumerate() {
            let inner = &mut self.variables[index];
            let changed = inner.value != start.value;
            inner.value =
                if changed { self.b.select(condition, inner.value, outer.value) } else { outer.value };
            if skippable && changed && self.b.variability(inner.value) == Variability::Varying {
                // The carrier gets the outer value before the branch, and the selected value inside it.
                self.b.before_block(|b| Self::flush(b, outer));
                inner.stored = None;
                Self::flush(&mut self.b, inner);
                carried.push(index);
            } else if skippable && inner.stored != outer.stored {
                inner.stored = None;
            }
        }
        if skippable {
            self.b.close_if(mask);
            carried.into_iter().for_each(|variable| self.reload(variable));
        } else {
            // There is no branch, so the selected values stay in scope.
            self.b.merge_into_parent();
        }
    }
}
