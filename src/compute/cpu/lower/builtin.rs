//! WGSL's built-in functions.

use std::f32::consts::PI;

use naga::{Expression, Handle, MathFunction, ScalarKind, TypeInner};

use super::operator::dot;
use super::state::Lowering;
use super::words::Words;
use crate::compute::cpu::builder::Builder;
use crate::compute::cpu::op::{Op, TRUE};
use crate::compute::cpu::ssa::Value;
use crate::compute::library::is_reserved;

/// How a number is stored in one field of a packed word.
#[derive(Clone, Copy)]
enum PackedFormat {
    Unorm,
    Snorm,
    Half,
    Unsigned { clamped: bool },
    Signed { clamped: bool },
}

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, function: MathFunction, arguments: &[Handle<Expression>]) -> Words {
        use MathFunction::*;
        let (ty, kind) = (self.type_of(arguments[0]), self.kind_of(arguments[0]));
        let all: Vec<Words> = arguments.iter().map(|&argument| self.words(argument)).collect();
        let (first, last) = (&all[0], &all[all.len() - 1]);
        let rows = if let TypeInner::Matrix { rows, .. } = ty { *rows as usize } else { 1 };
        let b = &mut self.b;
        match function {
            Dot => [dot(b, kind, first, last)].into(),
            Dot4I8Packed | Dot4U8Packed => {
                let packing = match function {
                    Dot4I8Packed => PackedFormat::Signed { clamped: false },
                    _ => PackedFormat::Unsigned { clamped: false },
                };
                let [left, right] = [first, last].map(|word| unpack(b, word[0], 8, packing));
                [dot(b, kind, &left, &right)].into()
            }
            Length => [length(b, first)].into(),
            Distance => {
                let between = self.each(&all, |b, [x, y, ..]| b.fsub(x, y));
                [length(&mut self.b, &between)].into()
            }
            Normalize => {
                let length = length(b, first);
                let scale = b.fdiv(1.0, length);
                self.each(&all, |b, [x, ..]| b.fmul(x, scale))
            }
            Cross => [(1, 2), (2, 0), (0, 1)]
                .map(|(i, j)| determinant(b, &[first[i], first[j], last[i], last[j]], 2))
                .into(),
            FaceForward => {
                let facing = dot(b, kind, &all[1], last);
                let away = b.flt(facing, 0.0);
                self.each(&all, |b, [x, ..]| {
                    let flipped = b.fneg(x);
                    b.select(away, x, flipped)
                })
            }
            Reflect => {
                let along = dot(b, kind, first, last);
                let back = b.fmul(along, -2.0);
                self.each(&all, |b, [incident, normal, ..]| b.mul_add(back, normal, incident))
            }
            Refract => self.refract(&all),
            Transpose => (0..rows).flat_map(|row| first[row..].iter().step_by(rows).copied()).collect(),
            Determinant => [determinant(b, first, rows)].into(),
            Modf => {
                let whole: Vec<Value> = first.iter().map(|&x| b.unary(Op::Trunc, x)).collect();
                let fractions: Vec<Value> =
                    first.iter().zip(&whole).map(|(&x, &whole)| b.fsub(x, whole)).collect();
                [fractions, whole].concat().into()
            }
            Frexp => {
                let (fractions, exponents): (Vec<_>, Vec<_>) = first.iter().map(|&x| b.frexp(x)).unzip();
                [fractions, exponents].concat().into()
            }
            Pack4x8unorm | Pack2x16unorm => pack(b, first, PackedFormat::Unorm),
            Pack4x8snorm | Pack2x16snorm => pack(b, first, PackedFormat::Snorm),
            Pack2x16float => pack(b, first, PackedFormat::Half),
            Pack4xU8 | Pack4xU8Clamp => {
                pack(b, first, PackedFormat::Unsigned { clamped: function == Pack4xU8Clamp })
            }
            Pack4xI8 | Pack4xI8Clamp => {
                pack(b, first, PackedFormat::Signed { clamped: function == Pack4xI8Clamp })
            }
            Unpack4x8unorm => unpack(b, first[0], 8, PackedFormat::Unorm),
            Unpack4x8snorm => unpack(b, first[0], 8, PackedFormat::Snorm),
            Unpack2x16unorm => unpack(b, first[0], 16, PackedFormat::Unorm),
            Unpack2x16snorm => unpack(b, first[0], 16, PackedFormat::Snorm),
            Unpack2x16float => unpack(b, first[0], 16, PackedFormat::Half),
            Unpack4xU8 => unpack(b, first[0], 8, PackedFormat::Unsigned { clamped: false }),
            Unpack4xI8 => unpack(b, first[0], 8, PackedFormat::Signed { clamped: false }),
            _ if kind == ScalarKind::Float => {
                // Our own WGSL gives `min` and `max` no NaN, so only an artist's functions pay for handling one.
                let name = self.current_call().function.name.as_deref().unwrap_or_default();
                let may_have_nan = self.kernel.iteration_counter.is_some() && !is_reserved(name);
                self.each(&all, |b, operands @ [x, y, ..]| match function {
                    Min if may_have_nan => b.extreme_of_numbers(Op::FMin, x, y),
                    Max if may_have_nan => b.extreme_of_numbers(Op::FMax, x, y),
                    _ => float_builtin(b, function, operands),
                })
            }
            _ => self
                .each(&all, |b, operands| integer_builtin(b, function, kind == ScalarKind::Sint, operands)),
        }
    }

    fn refract(&mut self, arguments: &[Words]) -> Words {
        let b = &mut self.b;
        let (cosine, ratio, one) =
            (dot(b, ScalarKind::Float, &arguments[0], &arguments[1]), arguments[2][0], b.float(1.0));
        let (sine_squared, ratio_squared) =
            (b.op(Op::NegMulAdd, &[cosine, cosine, one]), b.fmul(ratio, ratio));
        let k = b.op(Op::NegMulAdd, &[ratio_squared, sine_squared, one]);
        let (reflected, root) = (b.flt(k, 0.0), b.unary(Op::Sqrt, k));
        let bend = b.mul_add(ratio, cosine, root);
        self.each(arguments, |b, [incident, normal, ..]| {
            let scaled = b.fmul(ratio, incident);
            let refracted = b.op(Op::NegMulAdd, &[bend, normal, scaled]);
            b.select(reflected, 0.0, refracted)
        })
    }
}

fn length(b: &mut Builder, vector: &[Value]) -> Value {
    if let [scalar] = vector {
        return b.fabs(*scalar);
    }
    let square = dot(b, ScalarKind::Float, vector, vector);
    b.unary(Op::Sqrt, square)
}

/// The determinant of a column-major matrix, by cofactor expansion along the first column.
fn determinant(b: &mut Builder, matrix: &[Value], size: usize) -> Value {
    if size == 1 {
        return matrix[0];
    }
    let zero = b.float(0.0);
    (0..size).fold(zero, |sum, row| {
        let minor: Vec<Value> =
            (size..matrix.len()).filter(|at| at % size != row).map(|at| matrix[at]).collect();
        let minor = determinant(b, &minor, size - 1);
        let term = b.fmul(matrix[row], minor);
        if row % 2 == 0 { b.fadd(sum, term) } else { b.fsub(sum, term) }
    })
}

fn pack(b: &mut Builder, components: &[Value], packing: PackedFormat) -> Words {
    let bits = 32 / components.len() as u32;
    let largest = (1u32 << bits) - 1;
    let mut packed = b.word(0);
    for (position, &x) in components.iter().enumerate() {
        let field = match packing {
            PackedFormat::Unorm => {
                let unit = b.fclamp(x, 0.0, 1.0);
                let scaled = b.mul_add(unit, largest as f32, 0.5);
                b.unary(Op::ToInt, scaled)
            }
            PackedFormat::Snorm => {
                let unit = b.fclamp(x, -1.0, 1.0);
                let scaled = b.mul_add(unit, (largest / 2) as f32, 0.5);
                let rounded = b.unary(Op::Floor, scaled);
                b.unary(Op::ToInt, rounded)
            }
            PackedFormat::Half => b.float_to_half(x),
            PackedFormat::Unsigned { clamped: true } => b.umin(x, largest),
            PackedFormat::Signed { clamped: true } => {
                let raised = b.imax(x, !(largest / 2));
                b.imin(raised, largest / 2)
            }
            PackedFormat::Unsigned { .. } | PackedFormat::Signed { .. } => x,
        };
        let field = if matches!(packing, PackedFormat::Unorm | PackedFormat::Half) {
            field
        } else {
            b.and(field, largest)
        };
        let moved = b.shl(field, position as u32 * bits);
        packed = b.or(packed, moved);
    }
    [packed].into()
}

/// Splits a word into fields of `bits` bits, lowest first.
fn unpack(b: &mut Builder, packed: Value, bits: u32, packing: PackedFormat) -> Words {
    let largest = (1u32 << bits) - 1;
    (0..32 / bits)
        .map(|position| {
            let (unsigned, signed) =
                (b.field(packed, position * bits, bits), b.signed_field(packed, position * bits, bits));
            match packing {
                PackedFormat::Unorm => {
                    // Only the top field must be shifted down. For the others the factor does that, and exactly.
                    let offset = if (position + 1) * bits < 32 { position * bits } else { 0 };
                    let field = if offset == 0 { unsigned } else { b.and(packed, largest << offset) };
                    let whole = b.unary(Op::ToFloat, field);
                    b.fmul(whole, 1.0 / (largest << offset) as f32)
                }
                PackedFormat::Snorm => {
                    let whole = b.unary(Op::ToFloat, signed);
                    let unit = b.fmul(whole, 1.0 / (largest / 2) as f32);
                    b.fmax(unit, -1.0)
                }
                PackedFormat::Half => b.half_to_float(unsigned),
                PackedFormat::Unsigned { .. } => unsigned,
                PackedFormat::Signed { .. } => signed,
            }
        })
        .collect()
}

fn float_builtin(b: &mut Builder, function: MathFunction, [x, y, z, _]: [Value; 4]) -> Value {
    use MathFunction::*;
    match function {
        Abs => b.fabs(x),
        Min => b.extreme(Op::FMin, x, y),
        Max => b.extreme(Op::FMax, x, y),
        Clamp => b.fclamp(x, y, z),
        Saturate => b.fclamp(x, 0.0, 1.0),
        Sign => b.fsign(x),
        Ceil => b.unary(Op::Ceil, x),
        Floor => b.unary(Op::Floor, x),
        Round => b.unary(Op::Round, x),
        Trunc => b.unary(Op::Trunc, x),
        Fract => b.fract(x),
        Sqrt => b.unary(Op::Sqrt, x),
        InverseSqrt => {
            let root = b.unary(Op::Sqrt, x);
            b.fdiv(1.0, root)
        }
        Fma => b.mul_add(x, y, z),
        Mix => b.mix(x, y, z),
        Step => {
            let reached = b.fle(x, y);
            b.select(reached, 1.0, 0.0)
        }
        SmoothStep => b.smoothstep(x, y, z),
        Radians => b.fmul(x, PI / 180.0),
        Degrees => b.fmul(x, (180.0 / std::f64::consts::PI) as f32),
        Sin => b.sin(x),
        Cos => b.cos(x),
        Tan => b.tan(x),
        Asin => b.asin(x),
        Acos => b.acos(x),
        Atan => {
            let one = b.float(1.0);
            b.atan2(x, one)
        }
        Atan2 => b.atan2(x, y),
        Sinh => b.hyperbolic(x, -1.0),
        Cosh => b.hyperbolic(x, 1.0),
        Tanh => b.tanh(x),
        Asinh => b.asinh(x),
        Acosh => b.acosh(x),
        Atanh => b.atanh(x),
        Exp => b.exp(x),
        Exp2 => b.exp2(x),
        Log => b.log(x),
        Log2 => b.log2(x),
        Pow => b.pow(x, y),
        Ldexp => b.ldexp(x, y),
        QuantizeToF16 => {
            let half = b.float_to_half(x);
            b.half_to_float(half)
        }
        other => unreachable!("WGSL has no {other:?} on floats"),
    }
}

fn integer_builtin(b: &mut Builder, function: MathFunction, signed: bool, [x, y, z, w]: [Value; 4]) -> Value {
    use MathFunction::*;
    let (min, max) = if signed { (Op::IMin, Op::IMax) } else { (Op::UMin, Op::UMax) };
    match function {
        Abs if signed => b.iabs(x),
        Abs => x,
        Min => b.op(min, &[x, y]),
        Max => b.op(max, &[x, y]),
        Clamp => {
            let raised = b.op(max, &[x, y]);
            b.op(min, &[raised, z])
        }
        Sign => {
            // `TRUE` is -1, here and in `FirstTrailingBit`.
            let raised = b.imax(x, TRUE);
            b.imin(raised, 1)
        }
        CountOneBits => b.count_ones(x),
        CountTrailingZeros => b.trailing_zeros(x),
        CountLeadingZeros => {
            let length = b.bit_length(x);
            b.isub(32, length)
        }
        FirstTrailingBit => {
            let (zero, position) = (b.ieq(x, 0), b.trailing_zeros(x));
            b.select(zero, TRUE, position)
        }
        FirstLeadingBit => {
            let sign = if signed { b.sar(x, 31) } else { b.word(0) };
            let unlike_sign = b.xor(x, sign);
            let length = b.bit_length(unlike_sign);
            b.isub(length, 1)
        }
        ReverseBits => b.reverse_bits(x),
        ExtractBits => b.extract_bits(x, y, z, signed),
        InsertBits => b.insert_bits(x, y, z, w),
        other => unreachable!("WGSL has no {other:?} on integers"),
    }
}
