//! Guesses which variables a loop changes, from the statements that write them.
//!
//! A loop is lowered again for each wrong assumption (see `loops.rs`), and the block searches are so large that each
//! attempt shows in a bake's time. The guess takes all that such a loop writes to be varying, but for its counter. It
//! would cost an effect its uniform work, so only a kernel that `is_unrolled` uses it.

use naga::valid::GlobalUse;
use naga::{Block, Expression, Handle, Statement, TypeInner};

use super::loops::LoopParts;
use super::state::{Evaluated, Lowering, Place};
use crate::compute::cpu::ssa::Variability;

impl Lowering<'_> {
    /// Raises the entry in `carried` of each variable that the loop may write.
    pub(super) fn foresee(&mut self, parts: LoopParts, carried: &mut [Variability]) {
        self.foresee_block(parts.continuing, carried, Variability::Uniform);
        self.foresee_block(parts.body, carried, Variability::Varying);
    }

    fn foresee_block(&mut self, block: &Block, carried: &mut [Variability], guess: Variability) {
        for statement in block {
            match statement {
                Statement::Block(inner) => self.foresee_block(inner, carried, guess),
                Statement::If { accept: first, reject: second, .. }
                | Statement::Loop { body: first, continuing: second, .. } => {
                    self.foresee_block(first, carried, guess);
                    self.foresee_block(second, carried, guess);
                }
                Statement::Store { pointer, .. } => self.foresee_write(*pointer, carried, guess),
                Statement::Call { function, arguments, .. } => {
                    arguments.iter().for_each(|&argument| self.foresee_write(argument, carried, guess));
                    for (handle, global) in self.module.global_variables.iter() {
                        if let Some(place) = &self.globals[handle.index()]
                            && self.kernel.info[*function][handle].contains(GlobalUse::WRITE)
                        {
                            self.raise(place, &self.module.types[global.ty].inner, carried, guess);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// A write to part of a variable counts as one to all of it. What is not a pointer is passed over.
    fn foresee_write(
        &mut self,
        pointer: Handle<Expression>,
        carried: &mut [Variability],
        guess: Variability,
    ) {
        match self.current_call().function.expressions[pointer] {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                self.foresee_write(base, carried, guess)
            }
            Expression::LocalVariable(_)
            | Expression::GlobalVariable(_)
            | Expression::FunctionArgument(_) => {
                if let Evaluated::Pointer(place) = self.evaluated(pointer) {
                    let ty = self.pointee(pointer);
                    self.raise(&place, &ty, carried, guess);
                }
            }
            _ => {}
        }
    }

    fn raise(&self, place: &Place, ty: &TypeInner, carried: &mut [Variability], guess: Variability) {
        let Place::Variables(choices) = place else { return };
        for choice in choices {
            let words = &mut carried[choice.first..][..self.word_count(ty) as usize];
            words.iter_mut().for_each(|word| *word = guess.max(*word));
        }
    }
}
