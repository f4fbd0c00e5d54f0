//! The instructions for each primitive operation, on one vector. Where Arm's differ from x86's, further ones mend that.

use super::encoding::{LOAD_VECTOR, Neon, SCRATCH};
use crate::compute::cpu::jit::assembler::{Assembler, Location, TEMPORARIES, Vector};
use crate::compute::cpu::op::{Op, SIGN};

/// The form for four lanes of 32 bits. Those of `FLt`, `FLe`, `ILt` and `AndNot` take the operands the other way around.
pub(super) fn opcode(op: Op) -> u32 {
    match op {
        Op::FAdd => 0x4e20_d400,
        Op::FSub => 0x4ea0_d400,
        Op::FMul => 0x6e20_dc00,
        Op::FDiv => 0x6e20_fc00,
        Op::MulAdd | Op::MulSub => 0x4e20_cc00, // FMLA
        Op::NegMulAdd => 0x4ea0_cc00,           // FMLS
        Op::FEq => 0x4e20_e400,
        Op::FLt | Op::FMin | Op::FMax => 0x6ea0_e400, // FCMGT
        Op::FLe => 0x6e20_e400,                       // FCMGE
        Op::Sqrt => 0x6ea1_f800,
        Op::Floor => 0x4e21_9800,   // FRINTM
        Op::Ceil => 0x4ea1_8800,    // FRINTP
        Op::Trunc => 0x4ea1_9800,   // FRINTZ
        Op::Round => 0x4e21_8800,   // FRINTN
        Op::ToFloat => 0x4e21_d800, // SCVTF
        Op::ToInt => 0x4ea1_b800,   // FCVTZS
        Op::IAdd => 0x4ea0_8400,
        Op::ISub => 0x6ea0_8400,
        Op::IMul => 0x4ea0_9c00,
        Op::IMin => 0x4ea0_6c00,
        Op::IMax => 0x4ea0_6400,
        Op::UMin => 0x6ea0_6c00,
        Op::UMax => 0x6ea0_6400,
        Op::IEq => 0x6ea0_8c00,
        Op::ILt => 0x4ea0_3400, // CMGT
        Op::And => 0x4e20_1c00,
        Op::AndNot => 0x4e60_1c00, // BIC
        Op::Or => 0x4ea0_1c00,
        Op::Xor => 0x6e20_1c00,
        Op::Shl | Op::Shr => 0x6ea0_4400, // USHL
        Op::Sar => 0x4ea0_4400,           // SSHL
        Op::Select => 0x6e60_1c00,        // BSL
    }
}

impl Neon {
    /// Operands past the arity are ignored.
    pub(super) fn calculate(&mut self, op: Op, to: Vector, [a, b, c]: [Vector; 3]) {
        match op {
            Op::MulAdd | Op::MulSub | Op::NegMulAdd => self.fused(op, to, [a, b, c]),
            Op::Select => self.select(to, [a, b, c]),
            // FMIN and FMAX treat NaN and the two zeros in another way than x86 does.
            Op::FMin | Op::FMax => {
                let (high, low) = if op == Op::FMin { (b, a) } else { (a, b) };
                let takes_first = if [a, b].contains(&to) { SCRATCH[0] } else { to };
                self.emit3(opcode(op), takes_first, high, low);
                self.select(to, [takes_first, a, b]);
            }
            Op::ToInt => self.truncate(to, a),
            Op::Shl | Op::Shr | Op::Sar => self.shift(op, to, a, b),
            Op::FLt | Op::FLe | Op::ILt | Op::AndNot => self.emit3(opcode(op), to, b, a),
            _ if op.arity() == 1 => self.emit2(opcode(op), to, a),
            _ => self.emit3(opcode(op), to, a, b),
        }
    }

    fn load_constant(&mut self, to: Vector, bits: u32) {
        let at = self.constant(bits);
        self.transfer(LOAD_VECTOR, to.0, at);
    }

    /// The instruction adds to its target, which must therefore start as `c`.
    fn fused(&mut self, op: Op, to: Vector, [a, b, c]: [Vector; 3]) {
        const FNEG: u32 = 0x6ea0_f800;
        let sum = if [a, b].contains(&to) { SCRATCH[0] } else { to };
        match op {
            Op::MulSub => self.emit2(FNEG, sum, c),
            _ => self.copy(sum, Location::Register(c)),
        }
        self.emit3(opcode(op), sum, a, b);
        self.copy(to, Location::Register(sum));
    }

    /// There is an instruction for each operand that the target may be.
    fn select(&mut self, to: Vector, [mask, yes, no]: [Vector; 3]) {
        const INSERT_IF_TRUE: u32 = 0x6ea0_1c00;
        const INSERT_IF_FALSE: u32 = 0x6ee0_1c00;
        if to == no {
            self.emit3(INSERT_IF_TRUE, to, yes, mask);
        } else if to == yes {
            self.emit3(INSERT_IF_FALSE, to, no, mask);
        } else {
            self.copy(to, Location::Register(mask));
            self.emit3(opcode(Op::Select), to, yes, no);
        }
    }

    /// Arm saturates, and makes 0 of a NaN. x86 gives the least integer for both.
    fn truncate(&mut self, to: Vector, x: Vector) {
        let [fits, least] = SCRATCH;
        self.load_constant(fits, 2_147_483_648f32.to_bits());
        self.load_constant(least, SIGN);
        self.calculate(Op::FLt, fits, [x, fits, x]);
        self.emit2(opcode(Op::ToInt), to, x);
        self.select(to, [fits, to, least]);
    }

    fn shift(&mut self, op: Op, to: Vector, x: Vector, count: Vector) {
        const SHL: u32 = 0x4f00_5400;
        const USHR: u32 = 0x6f00_0400;
        const SSHR: u32 = 0x4f00_0400;
        const NEG: u32 = 0x6ea0_b800;
        match (op, self.second_constant.filter(|_| count == TEMPORARIES[1])) {
            // The count is in the place of Rm, and of the bit above it.
            (Op::Shl, Some(bits @ 1..32)) => self.emit(SHL, [to.0, x.0, 32 + bits]),
            (Op::Shr, Some(bits @ 1..32)) => self.emit(USHR, [to.0, x.0, 64 - bits]),
            (Op::Sar, Some(bits @ 1..32)) => self.emit(SSHR, [to.0, x.0, 64 - bits]),
            // The instruction reads only the count's low byte, and shifts right if that is negative.
            _ => {
                let signed = SCRATCH[0];
                self.load_constant(signed, 32);
                self.emit3(opcode(Op::UMin), signed, signed, count);
                if op != Op::Shl {
                    self.emit2(NEG, signed, signed);
                }
                self.emit3(opcode(op), to, x, signed);
            }
        }
    }
}
