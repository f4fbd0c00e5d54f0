//! Trigonometry, exponentials and logarithms, as minimax polynomials after range reduction. Each is well
//! inside the accuracy that WGSL requires, and gives NaN for NaN.

use std::f32::consts::{FRAC_1_PI, FRAC_1_SQRT_2, FRAC_PI_2, LN_2, LOG2_E, PI};

use crate::compute::cpu::builder::Builder;
use crate::compute::cpu::op::Op;
use crate::compute::cpu::ssa::Value;

/// `(sin(x) / x - 1) / x²` in x², for |x| <= π/2.
const SIN: [f32; 4] = [-0.166_666_61, 0.008_333_088, -0.000_198_111_13, 2.608_932_6e-6];
/// `2^x` for |x| <= 1/2.
#[expect(clippy::approx_constant, reason = "a fitted coefficient, which is near ln 2 but not it")]
const EXP2: [f32; 6] = [1.0, 0.693_147, 0.240_222_42, 0.055_507_336, 0.009_671_513, 0.001_326_472_7];
/// `log2(1 + x) / x` for 1 + x between √½ and √2.
const LOG2: [f32; 8] = [
    1.442_694_9,
    -0.721_352_46,
    0.480_931_16,
    -0.360_263_47,
    0.286_868_9,
    -0.248_322_84,
    0.235_709_56,
    -0.149_733_08,
];
/// `(atan(x) / x - 1) / x²` in x², for |x| <= 1.
const ATAN: [f32; 7] =
    [-0.333_324_64, 0.199_756_09, -0.140_503_75, 0.099_954_545, -0.060_609_76, 0.025_035_435, -0.004_909_848];

/// 1.5 * 2^23. Adding this rounds a small float to an integer, and leaves that integer in the low bits.
const ROUNDER: f32 = 12_582_912.0;
/// The part of π that rounding it to a float loses.
const PI_REST: f32 = (std::f64::consts::PI - PI as f64) as f32;

impl Builder {
    fn polynomial(&mut self, x: Value, coefficients: &[f32]) -> Value {
        let (&highest, rest) = coefficients.split_last().expect("a polynomial has a term");
        let highest = self.float(highest);
        rest.iter().rev().fold(highest, |sum, &coefficient| self.mul_add(sum, x, coefficient))
    }

    /// `x + x³ p(x²)`
    fn odd_polynomial(&mut self, x: Value, coefficients: &[f32]) -> Value {
        let square = self.fmul(x, x);
        let (tail, cube) = (self.polynomial(square, coefficients), self.fmul(square, x));
        self.mul_add(tail, cube, x)
    }

    /// `sin(x - half_turns * π)`, negated where the low bit of `parity` is set.
    fn reduced_sin(&mut self, x: Value, half_turns: Value, parity: Value) -> Value {
        let near = self.mul_add(half_turns, -PI, x);
        let reduced = self.mul_add(half_turns, -PI_REST, near);
        // The reduction fails for huge arguments, whose sine must still be finite.
        let reduced = self.bound(reduced, -FRAC_PI_2, FRAC_PI_2);
        let (sine, sign) = (self.odd_polynomial(reduced, &SIN), self.shl(parity, 31));
        let signed = self.xor(sine, sign);
        self.bound(signed, -1.0, 1.0)
    }

    pub(in crate::compute::cpu) fn sin(&mut self, x: Value) -> Value {
        let rounded = self.mul_add(x, FRAC_1_PI, ROUNDER);
        let half_turns = self.fsub(rounded, ROUNDER);
        self.reduced_sin(x, half_turns, rounded)
    }

    pub(in crate::compute::cpu) fn cos(&mut self, x: Value) -> Value {
        let shifted = self.mul_add(x, FRAC_1_PI, 0.5);
        let rounded = self.fadd(shifted, ROUNDER);
        let whole = self.fsub(rounded, ROUNDER);
        let half_turns = self.fsub(whole, 0.5);
        self.reduced_sin(x, half_turns, rounded)
    }

    pub(in crate::compute::cpu) fn tan(&mut self, x: Value) -> Value {
        let (sin, cos) = (self.sin(x), self.cos(x));
        self.fdiv(sin, cos)
    }

    pub(in crate::compute::cpu) fn atan2(&mut self, y: Value, x: Value) -> Value {
        let (run, rise) = (self.fabs(x), self.fabs(y));
        let steep = self.flt(run, rise);
        let (smaller, larger) = (self.select(steep, run, rise), self.select(steep, rise, run));
        // The origin has no angle; 0 is the useful answer.
        let larger = self.fmax(f32::MIN_POSITIVE, larger);
        let slope = self.fdiv(smaller, larger);
        let octant = self.odd_polynomial(slope, &ATAN);
        let complement = self.fsub(FRAC_PI_2, octant);
        let quadrant = self.select(steep, complement, octant);
        let (behind, supplement) = (self.flt(x, 0.0), self.fsub(PI, quadrant));
        let half = self.select(behind, supplement, quadrant);
        self.with_sign_of(half, y)
    }

    /// `sqrt(1 - x²)`
    fn other_leg(&mut self, x: Value) -> Value {
        let one = self.float(1.0);
        let square = self.op(Op::NegMulAdd, &[x, x, one]);
        self.unary(Op::Sqrt, square)
    }

    pub(in crate::compute::cpu) fn asin(&mut self, x: Value) -> Value {
        let leg = self.other_leg(x);
        self.atan2(x, leg)
    }

    pub(in crate::compute::cpu) fn acos(&mut self, x: Value) -> Value {
        let leg = self.other_leg(x);
        self.atan2(leg, x)
    }

    /// Results under 2^-126 are zero: subnormals are slow, and WGSL lets them be flushed.
    pub(in crate::compute::cpu) fn exp2(&mut self, x: Value) -> Value {
        let x = self.bound(x, -127.0, 128.0);
        // The exponent bias is 127, so shifting `rounded` into the exponent field gives 2^(whole - 1). The polynomial is
        // doubled to match. 2^whole itself would overflow from x = 127.5, where the result is still finite.
        let rounded = self.fadd(x, ROUNDER + 126.0);
        let whole = self.fsub(rounded, ROUNDER + 126.0);
        let fraction = self.fsub(x, whole);
        let near_two = self.polynomial(fraction, &EXP2.map(|coefficient| 2.0 * coefficient));
        let (scale, underflows) = (self.shl(rounded, 23), self.flt(x, -126.0));
        let scale = self.and_not(underflows, scale);
        self.fmul(near_two, scale)
    }

    pub(in crate::compute::cpu) fn exp(&mut self, x: Value) -> Value {
        let exponent = self.fmul(x, LOG2_E);
        self.exp2(exponent)
    }

    pub(in crate::compute::cpu) fn log2(&mut self, x: Value) -> Value {
        // Integer arithmetic on the bits splits x into 2^exponent * near_one, with near_one between √½ and √2.
        let from_root_half = self.isub(x, FRAC_1_SQRT_2);
        let exponent = self.sar(from_root_half, 23);
        let scale = self.shl(exponent, 23);
        let near_one = self.isub(x, scale);
        let offset = self.fsub(near_one, 1.0);
        let (ratio, whole) = (self.polynomial(offset, &LOG2), self.unary(Op::ToFloat, exponent));
        let finite = self.mul_add(ratio, offset, whole);
        let (below_infinity, positive, zero) =
            (self.flt(x, f32::INFINITY), self.flt(0.0, x), self.feq(x, 0.0));
        let (regular, undefined) =
            (self.select(below_infinity, finite, x), self.select(zero, f32::NEG_INFINITY, f32::NAN));
        self.select(positive, regular, undefined)
    }

    pub(in crate::compute::cpu) fn log(&mut self, x: Value) -> Value {
        let log2 = self.log2(x);
        self.fmul(log2, LN_2)
    }

    pub(in crate::compute::cpu) fn pow(&mut self, x: Value, y: Value) -> Value {
        // GPU compilers special-case constant exponents too, so `pow(x, 2.0)` of a negative `x` works on both.
        match self.as_constant(y).map(f32::from_bits) {
            Some(0.5) => self.unary(Op::Sqrt, x),
            Some(1.0) => x,
            Some(2.0) => self.fmul(x, x),
            Some(4.0) => {
                let square = self.fmul(x, x);
                self.fmul(square, square)
            }
            _ => {
                let log2 = self.log2(x);
                let exponent = self.fmul(log2, y);
                self.exp2(exponent)
            }
        }
    }

    /// `(e^x + sign * e^-x) / 2`: cosh for 1, sinh for -1.
    pub(in crate::compute::cpu) fn hyperbolic(&mut self, x: Value, sign: f32) -> Value {
        let halves = [LOG2_E, -LOG2_E].map(|scale| {
            let exponent = self.mul_add(x, scale, -1.0);
            self.exp2(exponent)
        });
        self.mul_add(halves[1], sign, halves[0])
    }

    pub(in crate::compute::cpu) fn tanh(&mut self, x: Value) -> Value {
        // Beyond this range the result rounds to ±1, and the bound keeps `growth` finite.
        let x = self.bound(x, -10.0, 10.0);
        let exponent = self.fmul(x, 2.0 * LOG2_E);
        let growth = self.exp2(exponent);
        let (above, below) = (self.fsub(growth, 1.0), self.fadd(growth, 1.0));
        self.fdiv(above, below)
    }

    /// `log(x + sqrt(x² + offset))`
    fn inverse_hyperbolic(&mut self, x: Value, offset: f32) -> Value {
        let square = self.mul_add(x, x, offset);
        let root = self.unary(Op::Sqrt, square);
        let sum = self.fadd(x, root);
        self.log(sum)
    }

    pub(in crate::compute::cpu) fn asinh(&mut self, x: Value) -> Value {
        let size = self.fabs(x);
        let magnitude = self.inverse_hyperbolic(size, 1.0);
        self.with_sign_of(magnitude, x)
    }

    pub(in crate::compute::cpu) fn acosh(&mut self, x: Value) -> Value {
        self.inverse_hyperbolic(x, -1.0)
    }

    pub(in crate::compute::cpu) fn atanh(&mut self, x: Value) -> Value {
        let (above, below) = (self.fadd(1.0, x), self.fsub(1.0, x));
        let ratio = self.fdiv(above, below);
        let log2 = self.log2(ratio);
        self.fmul(log2, 0.5 * LN_2)
    }
}
