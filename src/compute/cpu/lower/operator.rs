//! Unary and binary operators.

use naga::{BinaryOperator, Expression, Handle, ScalarKind, TypeInner, UnaryOperator};

use super::state::Lowering;
use super::words::Words;
use crate::compute::cpu::builder::Builder;
use crate::compute::cpu::ssa::Value;

impl Lowering<'_> {
    /// Applies `scalar` to each component of up to four operands. A scalar operand serves every component.
    pub(super) fn each(
        &mut self,
        operands: &[Words],
        mut scalar: impl FnMut(&mut Builder, [Value; 4]) -> Value,
    ) -> Words {
        let count = operands.iter().map(|words| words.len()).max().unwrap_or(0);
        (0..count)
            .map(|component| {
                let pick = |position: usize| {
                    let words = operands.get(position).unwrap_or(&operands[0]);
                    words[component.min(words.len() - 1)]
                };
                scalar(&mut self.b, std::array::from_fn(pick))
            })
            .collect()
    }

    pub(super) fn unary(&mut self, op: UnaryOperator, operand: Handle<Expression>) -> Words {
        let (kind, words) = (self.kind_of(operand), self.words(operand));
        self.each(&[words], |b, [x, ..]| match (op, kind) {
            (UnaryOperator::Negate, ScalarKind::Float) => b.fneg(x),
            (UnaryOperator::Negate, _) => b.isub(0, x),
            (UnaryOperator::LogicalNot | UnaryOperator::BitwiseNot, _) => b.not(x),
        })
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOperator,
        left: Handle<Expression>,
        right: Handle<Expression>,
    ) -> Words {
        let operands = [self.words(left), self.words(right)];
        // The rows of the left factor of a matrix product, where a vector is one row. Matrices are column-major.
        let rows = match (op, self.type_of(left), self.type_of(right)) {
            (BinaryOperator::Multiply, TypeInner::Vector { .. }, TypeInner::Matrix { .. }) => 1,
            (
                BinaryOperator::Multiply,
                TypeInner::Matrix { rows, .. },
                TypeInner::Vector { .. } | TypeInner::Matrix { .. },
            ) => *rows as usize,
            _ => {
                let kind = self.kind_of(left);
                return self.each(&operands, |b, [x, y, ..]| scalar_binary(b, op, kind, x, y));
            }
        };
        let [left, right] = operands;
        let mut product = Vec::new();
        for column in right.chunks(left.len() / rows) {
            for row in 0..rows {
                let row: Vec<Value> = left[row..].iter().step_by(rows).copied().collect();
                product.push(dot(&mut self.b, ScalarKind::Float, &row, column));
            }
        }
        product.into()
    }
}

pub(super) fn dot(b: &mut Builder, kind: ScalarKind, left: &[Value], right: &[Value]) -> Value {
    let zero = b.word(0);
    left.iter().zip(right).fold(zero, |sum, (&x, &y)| {
        let product = scalar_binary(b, BinaryOperator::Multiply, kind, x, y);
        scalar_binary(b, BinaryOperator::Add, kind, sum, product)
    })
}

fn scalar_binary(b: &mut Builder, op: BinaryOperator, kind: ScalarKind, x: Value, y: Value) -> Value {
    use BinaryOperator::*;
    use ScalarKind::{Float, Sint};
    match (op, kind) {
        (Add, Float) => b.fadd(x, y),
        (Add, _) => b.iadd(x, y),
        (Subtract, Float) => b.fsub(x, y),
        (Subtract, _) => b.isub(x, y),
        (Multiply, Float) => b.fmul(x, y),
        (Multiply, _) => b.imul(x, y),
        (Divide, Float) => b.fdiv(x, y),
        (Divide, Sint) => b.idivide(x, y).quotient,
        (Divide, _) => b.udivide(x, y).quotient,
        (Modulo, Float) => b.fmod(x, y),
        (Modulo, Sint) => b.idivide(x, y).remainder,
        (Modulo, _) => b.udivide(x, y).remainder,
        (Equal, Float) => b.feq(x, y),
        (Equal, _) => b.ieq(x, y),
        (Less, Float) => b.flt(x, y),
        (Less, Sint) => b.ilt(x, y),
        (Less, _) => b.ult(x, y),
        (LessEqual, Float) => b.fle(x, y),
        (LessEqual, _) => {
            let greater = scalar_binary(b, Less, kind, y, x);
            b.not(greater)
        }
        (NotEqual, _) => {
            let equal = scalar_binary(b, Equal, kind, x, y);
            b.not(equal)
        }
        (Greater, _) => scalar_binary(b, Less, kind, y, x),
        (GreaterEqual, _) => scalar_binary(b, LessEqual, kind, y, x),
        (And | LogicalAnd, _) => b.and(x, y),
        (InclusiveOr | LogicalOr, _) => b.or(x, y),
        (ExclusiveOr, _) => b.xor(x, y),
        (ShiftLeft | ShiftRight, _) => {
            let by = b.and(y, 31);
            match (op, kind) {
                (ShiftLeft, _) => b.shl(x, by),
                (_, Sint) => b.sar(x, by),
                _ => b.shr(x, by),
            }
        }
    }
}
