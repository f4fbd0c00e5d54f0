//! Integer division and the bit built-ins, with the results that WGSL defines for their edge cases.

use crate::compute::cpu::builder::Builder;
use crate::compute::cpu::op::{Op, SIGN, TRUE};
use crate::compute::cpu::ssa::{Inst, Value};

pub(in crate::compute::cpu) struct Division {
    pub(in crate::compute::cpu) quotient: Value,
    pub(in crate::compute::cpu) remainder: Value,
}

impl Builder {
    /// An upper bound on `x` as an unsigned number, judged only from the instruction that defines `x`.
    pub(in crate::compute::cpu) fn upper_bound(&self, x: Value) -> u32 {
        match self.inst(x) {
            Inst::Const(bits) => bits,
            Inst::Pure(Op::And | Op::UMin, [_, limit, _]) => self.as_constant(limit).unwrap_or(u32::MAX),
            Inst::Pure(Op::Shr, [_, by, _]) => u32::MAX.unbounded_shr(self.as_constant(by).unwrap_or(0)),
            _ => u32::MAX,
        }
    }

    /// Unsigned less-than. Flipping both sign bits turns it into the signed comparison.
    pub(in crate::compute::cpu) fn ult(&mut self, a: Value, b: Value) -> Value {
        if self.upper_bound(a).max(self.upper_bound(b)) < SIGN {
            return self.ilt(a, b);
        }
        let (a, b) = (self.xor(a, SIGN), self.xor(b, SIGN));
        self.ilt(a, b)
    }

    pub(in crate::compute::cpu) fn iabs(&mut self, x: Value) -> Value {
        let negated = self.isub(0, x);
        self.imax(x, negated)
    }

    /// `count` bits of `x` from bit `offset` up.
    pub(in crate::compute::cpu) fn field(&mut self, x: Value, offset: u32, count: u32) -> Value {
        let shifted = self.shr(x, offset);
        if offset + count == 32 { shifted } else { self.and(shifted, (1 << count) - 1) }
    }

    pub(in crate::compute::cpu) fn signed_field(&mut self, x: Value, offset: u32, count: u32) -> Value {
        let raised = self.shl(x, 32 - offset - count);
        self.sar(raised, 32 - count)
    }

    /// The top half of the 64-bit product.
    fn mul_high(&mut self, a: Value, b: Value) -> Value {
        let [(a0, a1), (b0, b1)] = [a, b].map(|x| (self.field(x, 0, 16), self.field(x, 16, 16)));
        let [low, cross_a, cross_b, high] =
            [(a0, b0), (a1, b0), (a0, b1), (a1, b1)].map(|(a, b)| self.imul(a, b));
        let carry = self.shr(low, 16);
        let first = self.iadd(cross_a, carry);
        let first_low = self.field(first, 0, 16);
        let second = self.iadd(cross_b, first_low);
        [first, second].into_iter().fold(high, |sum, part| {
            let carry = self.shr(part, 16);
            self.iadd(sum, carry)
        })
    }

    /// Dividing by zero is dividing by one.
    pub(in crate::compute::cpu) fn udivide(&mut self, x: Value, divisor: Value) -> Division {
        let y = self.umax(divisor, 1);
        if let Some(constant) = self.as_constant(y).filter(|constant| constant.is_power_of_two()) {
            return Division {
                quotient: self.shr(x, constant.trailing_zeros()),
                remainder: self.and(x, constant - 1),
            };
        }
        // There is no SIMD integer division, so multiply by 2^32 / y. That reciprocal is estimated from below (the
        // constant is 2^32 - 512) and refined by one Newton step, which leaves the quotient at most 2 too small.
        let as_float = self.u32_to_float(y);
        let estimate = self.fdiv(4_294_966_784.0, as_float);
        let rough = self.float_to_u32(estimate);
        let product = self.imul(y, rough);
        let error = self.isub(0, product);
        let correction = self.mul_high(rough, error);
        let reciprocal = self.iadd(rough, correction);

        let mut quotient = self.mul_high(x, reciprocal);
        let covered = self.imul(quotient, y);
        let mut remainder = self.isub(x, covered);
        for _ in 0..2 {
            let smaller = self.umin(remainder, y);
            let fits = self.ieq(smaller, y);
            let taken = self.and(fits, y);
            // True is -1, so subtracting `fits` adds one.
            (quotient, remainder) = (self.isub(quotient, fits), self.isub(remainder, taken));
        }
        Division { quotient, remainder }
    }

    /// The quotient, rounded towards zero, and the remainder, which has the sign of `x`.
    pub(in crate::compute::cpu) fn idivide(&mut self, x: Value, y: Value) -> Division {
        let (x_size, y_size) = (self.iabs(x), self.iabs(y));
        let Division { quotient, remainder } = self.udivide(x_size, y_size);
        let signs = self.xor(x, y);
        Division {
            quotient: self.negate_if_negative(quotient, signs),
            remainder: self.negate_if_negative(remainder, x),
        }
    }

    fn negate_if_negative(&mut self, x: Value, sign: Value) -> Value {
        let negative = self.sar(sign, 31);
        let flipped = self.xor(x, negative);
        self.isub(flipped, negative)
    }

    pub(in crate::compute::cpu) fn count_ones(&mut self, x: Value) -> Value {
        // Add neighbouring fields of 1, 2 and 4 bits. The multiply then sums the four bytes into the top one.
        let bytes =
            [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f)].into_iter().fold(x, |x, (by, mask)| {
                let shifted = self.shr(x, by);
                let (even, odd) = (self.and(x, mask), self.and(shifted, mask));
                self.iadd(even, odd)
            });
        let summed = self.imul(bytes, 0x0101_0101);
        self.shr(summed, 24)
    }

    pub(in crate::compute::cpu) fn reverse_bits(&mut self, x: Value) -> Value {
        let steps = [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, 0x00ff_00ff), (16, 0xffff)];
        steps.into_iter().fold(x, |x, (by, mask)| {
            let (shifted, even) = (self.shr(x, by), self.and(x, mask));
            let (down, up) = (self.and(shifted, mask), self.shl(even, by));
            self.or(down, up)
        })
    }

    /// The number of bits up to and including the highest one that is set.
    pub(in crate::compute::cpu) fn bit_length(&mut self, x: Value) -> Value {
        let smeared = [1, 2, 4, 8, 16].into_iter().fold(x, |x, by| {
            let shifted = self.shr(x, by);
            self.or(x, shifted)
        });
        self.count_ones(smeared)
    }

    pub(in crate::compute::cpu) fn trailing_zeros(&mut self, x: Value) -> Value {
        let below = self.isub(x, 1);
        let trailing = self.and_not(x, below);
        self.count_ones(trailing)
    }

    /// The offset and count of a bit range, cut off at the end of the word.
    fn clip_range(&mut self, offset: Value, count: Value) -> (Value, Value) {
        let offset = self.umin(offset, 32);
        let room = self.isub(32, offset);
        (offset, self.umin(count, room))
    }

    pub(in crate::compute::cpu) fn extract_bits(
        &mut self,
        x: Value,
        offset: Value,
        count: Value,
        signed: bool,
    ) -> Value {
        let (offset, count) = self.clip_range(offset, count);
        let spare = self.isub(32, count);
        let above = self.isub(spare, offset);
        let raised = self.shl(x, above);
        if !signed {
            return self.shr(raised, spare);
        }
        let (empty, extended) = (self.ieq(count, 0), self.sar(raised, spare));
        self.select(empty, 0, extended)
    }

    pub(in crate::compute::cpu) fn insert_bits(
        &mut self,
        x: Value,
        bits: Value,
        offset: Value,
        count: Value,
    ) -> Value {
        let (offset, count) = self.clip_range(offset, count);
        let above = self.shl(TRUE, count);
        let ones = self.not(above);
        let (mask, moved) = (self.shl(ones, offset), self.shl(bits, offset));
        let (new, kept) = (self.and(mask, moved), self.and_not(mask, x));
        self.or(new, kept)
    }
}
