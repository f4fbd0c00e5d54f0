//! A method for each primitive operation, which takes literals as well as values.

use crate::compute::cpu::builder::Builder;
use crate::compute::cpu::op::{Op, TRUE};
use crate::compute::cpu::ssa::Value;

/// Declares one method per two-operand operation.
macro_rules! binary_methods {
    ($($method:ident: $op:ident),*) => {
        impl Builder {$(
            pub(in crate::compute::cpu) fn $method(&mut self, a: impl IntoValue, b: impl IntoValue) -> Value {
                let operands = [a.value(self), b.value(self)];
                self.op(Op::$op, &operands)
            }
        )*}
    };
}
binary_methods! {
    fadd: FAdd, fsub: FSub, fmul: FMul, fdiv: FDiv, fmin: FMin, fmax: FMax, feq: FEq, flt: FLt, fle: FLe,
    iadd: IAdd, isub: ISub, imul: IMul, imin: IMin, imax: IMax, umin: UMin, umax: UMax, ieq: IEq, ilt: ILt,
    and: And, and_not: AndNot, or: Or, xor: Xor, shl: Shl, shr: Shr, sar: Sar
}

impl Builder {
    pub(in crate::compute::cpu) fn unary(&mut self, op: Op, a: Value) -> Value {
        self.op(op, &[a])
    }

    pub(in crate::compute::cpu) fn not(&mut self, a: Value) -> Value {
        self.xor(a, TRUE)
    }

    pub(in crate::compute::cpu) fn mul_add(
        &mut self,
        a: impl IntoValue,
        b: impl IntoValue,
        c: impl IntoValue,
    ) -> Value {
        let operands = [a.value(self), b.value(self), c.value(self)];
        self.op(Op::MulAdd, &operands)
    }

    pub(in crate::compute::cpu) fn select(
        &mut self,
        condition: Value,
        yes: impl IntoValue,
        no: impl IntoValue,
    ) -> Value {
        let operands = [condition, yes.value(self), no.value(self)];
        self.op(Op::Select, &operands)
    }
}

/// A value, or a literal that stands for one.
pub(in crate::compute::cpu) trait IntoValue: Copy {
    fn value(self, builder: &mut Builder) -> Value;
}

impl IntoValue for Value {
    fn value(self, _: &mut Builder) -> Value {
        self
    }
}

impl IntoValue for f32 {
    fn value(self, builder: &mut Builder) -> Value {
        builder.float(self)
    }
}

impl IntoValue for u32 {
    fn value(self, builder: &mut Builder) -> Value {
        builder.word(self)
    }
}
