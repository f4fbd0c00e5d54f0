//! Exact floating-point built-ins and conversions.

use super::primitive::IntoValue;
use crate::compute::cpu::builder::Builder;
use crate::compute::cpu::op::{Op, SIGN};
use crate::compute::cpu::ssa::Value;

const TWO_31: f32 = 2_147_483_648.0;

impl Builder {
    pub(in crate::compute::cpu) fn fneg(&mut self, x: Value) -> Value {
        self.xor(x, SIGN)
    }

    pub(in crate::compute::cpu) fn fabs(&mut self, x: Value) -> Value {
        self.and(x, !SIGN)
    }

    /// `magnitude` must not be negative.
    pub(super) fn with_sign_of(&mut self, magnitude: Value, x: Value) -> Value {
        let sign = self.and(x, SIGN);
        self.or(magnitude, sign)
    }

    /// `FMin` or `FMax`. Against a constant, a NaN gives the constant, as it does on GPUs.
    pub(in crate::compute::cpu) fn extreme(&mut self, op: Op, a: Value, b: Value) -> Value {
        if self.as_constant(a).is_some() { self.op(op, &[b, a]) } else { self.op(op, &[a, b]) }
    }

    /// `FMin` or `FMax`, in which a NaN on either side gives the other. Unless one cannot be a NaN, it costs two more
    /// instructions.
    pub(in crate::compute::cpu) fn extreme_of_numbers(&mut self, op: Op, a: Value, b: Value) -> Value {
        if self.is_number(a) || self.is_number(b) {
            return self.op(op, &if self.is_number(b) { [a, b] } else { [b, a] });
        }
        let (plain, is_number) = (self.op(op, &[a, b]), self.feq(b, b));
        self.select(is_number, plain, a)
    }

    /// A NaN gives `low`.
    pub(in crate::compute::cpu) fn fclamp(
        &mut self,
        x: Value,
        low: impl IntoValue,
        high: impl IntoValue,
    ) -> Value {
        let raised = self.fmax(x, low);
        self.fmin(raised, high)
    }

    /// Clamps like `fclamp`, except that a NaN stays a NaN.
    pub(super) fn bound(&mut self, x: Value, low: f32, high: f32) -> Value {
        let raised = self.fmax(low, x);
        self.fmin(high, raised)
    }

    pub(in crate::compute::cpu) fn fsign(&mut self, x: Value) -> Value {
        let (negative, positive) = (self.flt(x, 0.0), self.flt(0.0, x));
        let one_or_zero = self.select(positive, 1.0, 0.0);
        self.select(negative, -1.0, one_or_zero)
    }

    pub(in crate::compute::cpu) fn fract(&mut self, x: Value) -> Value {
        let floor = self.unary(Op::Floor, x);
        self.fsub(x, floor)
    }

    pub(in crate::compute::cpu) fn fmod(&mut self, x: Value, y: Value) -> Value {
        let quotient = self.fdiv(x, y);
        let whole = self.unary(Op::Trunc, quotient);
        let product = self.fmul(y, whole);
        self.fsub(x, product)
    }

    pub(in crate::compute::cpu) fn mix(&mut self, a: Value, b: Value, t: Value) -> Value {
        // Unlike `a + t * (b - a)`, this is exact at both ends.
        let rest = self.op(Op::NegMulAdd, &[a, t, a]);
        self.mul_add(b, t, rest)
    }

    pub(in crate::compute::cpu) fn smoothstep(&mut self, low: Value, high: Value, x: Value) -> Value {
        let (along, span) = (self.fsub(x, low), self.fsub(high, low));
        let fraction = if self.variability(span) < self.variability(along) {
            let reciprocal = self.fdiv(1.0, span);
            self.fmul(along, reciprocal)
        } else {
            self.fdiv(along, span)
        };
        let t = self.fclamp(fraction, 0.0, 1.0);
        let (square, ease) = (self.fmul(t, t), self.mul_add(t, -2.0, 3.0));
        self.fmul(square, ease)
    }

    /// Saturates at the largest float that fits.
    pub(in crate::compute::cpu) fn float_to_i32(&mut self, x: Value) -> Value {
        // `ToInt` already gives `i32::MIN` below the range.
        let capped = self.fmin(TWO_31.next_down(), x);
        self.unary(Op::ToInt, capped)
    }

    pub(in crate::compute::cpu) fn float_to_u32(&mut self, x: Value) -> Value {
        let x = self.fclamp(x, 0.0, (2.0 * TWO_31).next_down());
        let (low, excess) = (self.unary(Op::ToInt, x), self.fsub(x, TWO_31));
        // From 2^31 up, `low` is just the top bit.
        let (is_high, high) = (self.sar(low, 31), self.unary(Op::ToInt, excess));
        let rest = self.and(is_high, high);
        self.or(low, rest)
    }

    pub(in crate::compute::cpu) fn u32_to_float(&mut self, x: Value) -> Value {
        if self.upper_bound(x) < SIGN {
            return self.unary(Op::ToFloat, x);
        }
        let (high, low) = (self.shr(x, 16), self.and(x, 0xffff));
        let (high, low) = (self.unary(Op::ToFloat, high), self.unary(Op::ToFloat, low));
        self.mul_add(high, 65536.0, low)
    }

    /// 2^n for an integer n in -126..=127.
    pub(super) fn power_of_two(&mut self, n: Value) -> Value {
        let biased = self.iadd(n, 127);
        self.shl(biased, 23)
    }

    pub(in crate::compute::cpu) fn ldexp(&mut self, x: Value, exponent: Value) -> Value {
        let raised = self.imax(exponent, -252i32 as u32);
        let exponent = self.imin(raised, 254);
        // Scale in two steps, since one power of two covers only half of this range.
        let half = self.sar(exponent, 1);
        [half, self.isub(exponent, half)].into_iter().fold(x, |x, n| {
            let scale = self.power_of_two(n);
            self.fmul(x, scale)
        })
    }

    /// The fraction and the exponent. A subnormal counts as zero.
    pub(in crate::compute::cpu) fn frexp(&mut self, x: Value) -> (Value, Value) {
        let magnitude = self.fabs(x);
        let field = self.shr(magnitude, 23);
        let (zero, exponent) = (self.ieq(field, 0), self.isub(field, 126));
        // Keep the sign and the mantissa, and take the exponent of 0.5.
        let digits = self.and(x, 0x807f_ffff);
        let fraction = self.or(digits, 0.5);
        (self.select(zero, 0.0, fraction), self.select(zero, 0, exponent))
    }

    /// The nearest half-precision float, in the low 16 bits.
    pub(in crate::compute::cpu) fn float_to_half(&mut self, x: Value) -> Value {
        let magnitude = self.fabs(x);
        // Adding 0.5 leaves a subnormal half's digits, rounded, at the bottom of the word.
        let aligned = self.fadd(magnitude, 0.5);
        let subnormal = self.isub(aligned, 0.5);
        // A half has 13 fewer mantissa bits, and an exponent bias that is 112 lower. Adding 0xfff and the lowest
        // kept bit rounds to nearest, with ties to even. 0x7c00 is a half's infinity.
        let odd = self.field(magnitude, 13, 1);
        let rebiased = self.iadd(magnitude, 0xfff_u32.wrapping_sub(112 << 23));
        let rounded = self.iadd(rebiased, odd);
        let normal = self.shr(rounded, 13);
        let normal = self.umin(normal, 0x7c00);
        // Below 2^-14, the smallest normal half.
        let is_small = self.ilt(magnitude, 113 << 23);
        let half = self.select(is_small, subnormal, normal);
        let top = self.shr(x, 16);
        let sign = self.and(top, 0x8000);
        self.or(half, sign)
    }

    /// Reads the low 16 bits.
    pub(in crate::compute::cpu) fn half_to_float(&mut self, half: Value) -> Value {
        let digits = self.and(half, 0x7fff);
        let moved = self.shl(digits, 13);
        let (normal, special) = (self.iadd(moved, 112 << 23), self.or(moved, f32::INFINITY));
        let count = self.unary(Op::ToFloat, digits);
        // A subnormal half, whose digits are below 0x400, counts units of 2^-24.
        let subnormal = self.fmul(count, 1.0 / 16_777_216.0);
        let (is_small, is_finite) = (self.ilt(digits, 0x400), self.ilt(digits, 0x7c00));
        let finite = self.select(is_small, subnormal, normal);
        let magnitude = self.select(is_finite, finite, special);
        let sign = self.shl(half, 16);
        self.with_sign_of(magnitude, sign)
    }
}
