//! The primitive operations on 32-bit words. All of WGSL is built from these.
//!
//! [`Op::apply`] is the definition: constant folding, the prelude and the VM call it, and the JIT must
//! match it bit for bit. Where processors disagree, the definition is x86's. A boolean is a word of all
//! zeros or all ones.

use super::emulate;

pub(super) const TRUE: u32 = u32::MAX;
/// The sign bit, of a float or an integer.
pub(super) const SIGN: u32 = 1 << 31;

/// Expands `$then! { Name, Name, ... }` over every operation.
macro_rules! with_every_op {
    ($then:ident) => {
        $then! {
            FAdd, FSub, FMul, FDiv, MulAdd, MulSub, NegMulAdd, FMin, FMax, FEq, FLt, FLe,
            Sqrt, Floor, Ceil, Trunc, Round, ToFloat, ToInt,
            IAdd, ISub, IMul, IMin, IMax, UMin, UMax, IEq, ILt,
            And, AndNot, Or, Xor, Shl, Shr, Sar, Select
        }
    };
}
pub(super) use with_every_op;

macro_rules! declare {
    ($($name:ident),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(super) enum Op { $($name),* }
    };
}
with_every_op!(declare);

impl Op {
    /// Operands past the arity are ignored.
    #[inline(always)]
    pub(super) fn apply(self, a: u32, b: u32, c: u32) -> u32 {
        self.apply_with::<false>(a, b, c)
    }

    /// `HAS_FMA` says that the caller is compiled for a processor with a fused multiply-add. All such
    /// processors have rounding instructions too.
    #[inline(always)]
    pub(super) fn apply_with<const HAS_FMA: bool>(self, a: u32, b: u32, c: u32) -> u32 {
        let (x, y, z) = (f32::from_bits(a), f32::from_bits(b), f32::from_bits(c));
        let (i, j) = (a as i32, b as i32);
        let mask = |truth: bool| if truth { TRUE } else { 0 };
        match self {
            Op::FAdd => (x + y).to_bits(),
            Op::FSub => (x - y).to_bits(),
            Op::FMul => (x * y).to_bits(),
            Op::FDiv => (x / y).to_bits(),
            Op::MulAdd => fused::<HAS_FMA>(x, y, z).to_bits(),
            Op::MulSub => fused::<HAS_FMA>(x, y, -z).to_bits(),
            Op::NegMulAdd => fused::<HAS_FMA>(-x, y, z).to_bits(),
            // As on x86, a NaN in either operand gives the second operand.
            Op::FMin => (if x < y { x } else { y }).to_bits(),
            Op::FMax => (if x > y { x } else { y }).to_bits(),
            Op::FEq => mask(x == y),
            Op::FLt => mask(x < y),
            Op::FLe => mask(x <= y),
            Op::Sqrt => x.sqrt().to_bits(),
            Op::Floor => (if HAS_FMA { x.floor() } else { emulate::floor(x) }).to_bits(),
            Op::Ceil => (if HAS_FMA { x.ceil() } else { emulate::ceil(x) }).to_bits(),
            Op::Trunc => (if HAS_FMA { x.trunc() } else { emulate::trunc(x) }).to_bits(),
            Op::Round => (if HAS_FMA { x.round_ties_even() } else { emulate::round_ties_even(x) }).to_bits(),
            Op::ToFloat => (i as f32).to_bits(),
            Op::ToInt => truncate(x),
            Op::IAdd => a.wrapping_add(b),
            Op::ISub => a.wrapping_sub(b),
            Op::IMul => a.wrapping_mul(b),
            Op::IMin => i.min(j) as u32,
            Op::IMax => i.max(j) as u32,
            Op::UMin => a.min(b),
            Op::UMax => a.max(b),
            Op::IEq => mask(a == b),
            Op::ILt => mask(i < j),
            Op::And => a & b,
            Op::AndNot => !a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Shl => a.unbounded_shl(b),
            Op::Shr => a.unbounded_shr(b),
            Op::Sar => (i >> b.min(31)) as u32,
            Op::Select => (a & b) | (!a & c),
        }
    }

    pub(super) fn arity(self) -> usize {
        match self {
            Op::Sqrt | Op::Floor | Op::Ceil | Op::Trunc | Op::Round | Op::ToFloat | Op::ToInt => 1,
            Op::MulAdd | Op::MulSub | Op::NegMulAdd | Op::Select => 3,
            _ => 2,
        }
    }

    /// Whether it gives a boolean from two numbers.
    pub(super) fn compares(self) -> bool {
        matches!(self, Op::FEq | Op::FLt | Op::FLe | Op::IEq | Op::ILt)
    }

    /// Whether the first two operands may be swapped.
    pub(super) fn commutes(self) -> bool {
        use Op::*;
        matches!(self, FAdd | FMul | MulAdd | MulSub | NegMulAdd | FEq)
            || matches!(self, IAdd | IMul | IMin | IMax | UMin | UMax | IEq | And | Or | Xor)
    }
}

#[inline(always)]
#[expect(clippy::disallowed_methods, reason = "it is one instruction where it is used")]
fn fused<const HAS_FMA: bool>(x: f32, y: f32, z: f32) -> f32 {
    if HAS_FMA { x.mul_add(y, z) } else { emulate::mul_add(x, y, z) }
}

/// Toward zero, with `i32::MIN` for NaN and anything out of range.
#[inline(always)]
#[expect(unsafe_code, reason = "`as i32` saturates, which the compiler does not vectorise")]
fn truncate(x: f32) -> u32 {
    const LIMIT: f32 = 2_147_483_648.0;
    let in_range = if x.abs() < LIMIT { x } else { -LIMIT };
    // SAFETY: `in_range` is finite and within `i32`.
    unsafe { in_range.to_int_unchecked::<i32>() as u32 }
}
