//! Algebraic identities, applied as each instruction is built. A constant operand of a commutative
//! operation is always the second.

use super::builder::Builder;
use super::op::{Op, SIGN, TRUE};
use super::ssa::{Inst, Value, Variability};

const ONE: u32 = 1f32.to_bits();

impl Builder {
    /// A cheaper equivalent of the operation, if there is one.
    pub(super) fn simplify(&mut self, op: Op, [a, b, c]: [Value; 3]) -> Option<Value> {
        use Op::*;
        if op == Select {
            return self.simplify_select(a, b, c);
        }
        let constant = if op.arity() > 1 { self.as_constant(b) } else { None };
        Some(match (op, constant) {
            // WGSL lets an implementation ignore the sign of zero.
            (FAdd | FSub | IAdd | ISub | Or | Xor | Shl | Shr | Sar | UMax, Some(0)) => a,
            (FMul | FDiv, Some(ONE)) | (IMul, Some(1)) | (And | UMin, Some(TRUE)) => a,
            (IMul | And | AndNot | UMin, Some(0)) | (Or, Some(TRUE)) => b,
            (IMul, Some(factor)) if factor.is_power_of_two() => self.shl(a, factor.trailing_zeros()),
            (AndNot, Some(TRUE)) => self.not(a),
            (And | Or | FMin | FMax | IMin | IMax | UMin | UMax, _) if a == b => a,
            (Xor | ISub | AndNot, _) if a == b => self.word(0),
            // `(x + 1) + 2` becomes `x + 3`.
            (IAdd | Xor | And, Some(outer)) => match self.inst(a) {
                Inst::Pure(inner_op, [x, inner, _]) if inner_op == op => {
                    let merged = self.word(op.apply(self.as_constant(inner)?, outer, 0));
                    self.op(op, &[x, merged])
                }
                _ => return None,
            },
            (FDiv, _) if self.variability(b) < self.variability(a) && self.has_exact_reciprocal(b) => {
                let reciprocal = self.fdiv(1.0, b);
                self.fmul(a, reciprocal)
            }
            // Negation is an xor with `SIGN`: `a + -b` becomes `a - b`.
            (FAdd, None) => match (self.flipped(a, SIGN), self.flipped(b, SIGN)) {
                (_, Some(negated)) => self.fsub(a, negated),
                (Some(negated), _) => self.fsub(b, negated),
                _ => return None,
            },
            (FSub, None) => self.fadd(a, self.flipped(b, SIGN)?),
            // `-x * k` becomes `x * -k`, which moves the negation out of the lane code.
            (FMul, _)
                if self.variability(b) < Variability::Varying
                    && self.variability(a) == Variability::Varying =>
            {
                let negated = self.flipped(a, SIGN)?;
                let factor = self.xor(b, SIGN);
                self.fmul(negated, factor)
            }
            // Logical not is an xor with `TRUE`.
            (And, None) => match (self.flipped(a, TRUE), self.flipped(b, TRUE)) {
                (Some(inverse), _) => self.and_not(inverse, b),
                (_, Some(inverse)) => self.and_not(inverse, a),
                _ => return None,
            },
            (AndNot, _) => match self.as_constant(a) {
                Some(bits) => self.and(b, !bits),
                None => self.and(self.flipped(a, TRUE)?, b),
            },
            // Rounding a whole number changes nothing.
            (Floor | Ceil | Trunc | Round, _) => match self.inst(a) {
                Inst::Pure(Floor | Ceil | Trunc | Round | ToFloat, _) => a,
                _ => return None,
            },
            _ => return None,
        })
    }

    fn simplify_select(&mut self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        if let Some(truth) = self.as_constant(condition) {
            return Some(if truth == 0 { no } else { yes });
        }
        if let Some(inverse) = self.flipped(condition, TRUE) {
            return Some(self.select(inverse, no, yes));
        }
        Some(match (self.inst(yes), self.inst(no)) {
            _ if yes == no => yes,
            (Inst::Pure(Op::Select, [same, inner, _]), _) if same == condition => {
                self.select(same, inner, no)
            }
            (_, Inst::Pure(Op::Select, [same, _, inner])) if same == condition => {
                self.select(same, yes, inner)
            }
            (_, Inst::Const(0)) => self.and(condition, yes),
            (Inst::Const(0), _) => self.and_not(condition, no),
            (Inst::Const(TRUE), _) => self.or(condition, no),
            _ => return None,
        })
    }

    /// The `x` for which `value` is `x ^ bits`.
    fn flipped(&self, value: Value, bits: u32) -> Option<Value> {
        match self.inst(value) {
            Inst::Pure(Op::Xor, [x, mask, _]) if self.as_constant(mask) == Some(bits) => Some(x),
            _ => None,
        }
    }

    /// Whether `divisor` is a constant power of two. Multiplying by an inexact reciprocal would break
    /// `floor(x / n)` and `x % n` at exact multiples.
    fn has_exact_reciprocal(&self, divisor: Value) -> bool {
        self.as_constant(divisor).is_some_and(|bits| {
            let divisor = f32::from_bits(bits);
            // The shift drops the sign and the exponent, leaving the mantissa.
            bits << 9 == 0 && divisor.is_normal() && divisor.recip().is_normal()
        })
    }
}
