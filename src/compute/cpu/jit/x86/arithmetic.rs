//! The instructions for each primitive operation, on one vector.

use iced_x86::Code::*;
use iced_x86::{Instruction, MemoryOperand, Register};

use super::encoding::{LOAD, Mnemonic, X86, X86Location};
use crate::compute::cpu::jit::assembler::{Assembler, Flags, Location, TEMPORARIES, Vector};
use crate::compute::cpu::op::Op;

/// The 132, 213 and 231 forms, which add their second, third and first operand respectively.
type Fused = [Mnemonic; 3];

const MUL_ADD: Fused = [
    Mnemonic(VEX_Vfmadd132ps_ymm_ymm_ymmm256, EVEX_Vfmadd132ps_zmm_k1z_zmm_zmmm512b32_er),
    Mnemonic(VEX_Vfmadd213ps_ymm_ymm_ymmm256, EVEX_Vfmadd213ps_zmm_k1z_zmm_zmmm512b32_er),
    Mnemonic(VEX_Vfmadd231ps_ymm_ymm_ymmm256, EVEX_Vfmadd231ps_zmm_k1z_zmm_zmmm512b32_er),
];
const MUL_SUB: Fused = [
    Mnemonic(VEX_Vfmsub132ps_ymm_ymm_ymmm256, EVEX_Vfmsub132ps_zmm_k1z_zmm_zmmm512b32_er),
    Mnemonic(VEX_Vfmsub213ps_ymm_ymm_ymmm256, EVEX_Vfmsub213ps_zmm_k1z_zmm_zmmm512b32_er),
    Mnemonic(VEX_Vfmsub231ps_ymm_ymm_ymmm256, EVEX_Vfmsub231ps_zmm_k1z_zmm_zmmm512b32_er),
];
const NEG_MUL_ADD: Fused = [
    Mnemonic(VEX_Vfnmadd132ps_ymm_ymm_ymmm256, EVEX_Vfnmadd132ps_zmm_k1z_zmm_zmmm512b32_er),
    Mnemonic(VEX_Vfnmadd213ps_ymm_ymm_ymmm256, EVEX_Vfnmadd213ps_zmm_k1z_zmm_zmmm512b32_er),
    Mnemonic(VEX_Vfnmadd231ps_ymm_ymm_ymmm256, EVEX_Vfnmadd231ps_zmm_k1z_zmm_zmmm512b32_er),
];

/// For comparisons, the AVX-512 form writes a mask register.
#[rustfmt::skip]
pub(super) fn mnemonic(op: Op) -> Mnemonic {
    match op {
        Op::FAdd => Mnemonic(VEX_Vaddps_ymm_ymm_ymmm256, EVEX_Vaddps_zmm_k1z_zmm_zmmm512b32_er),
        Op::FSub => Mnemonic(VEX_Vsubps_ymm_ymm_ymmm256, EVEX_Vsubps_zmm_k1z_zmm_zmmm512b32_er),
        Op::FMul => Mnemonic(VEX_Vmulps_ymm_ymm_ymmm256, EVEX_Vmulps_zmm_k1z_zmm_zmmm512b32_er),
        Op::FDiv => Mnemonic(VEX_Vdivps_ymm_ymm_ymmm256, EVEX_Vdivps_zmm_k1z_zmm_zmmm512b32_er),
        Op::FMin => Mnemonic(VEX_Vminps_ymm_ymm_ymmm256, EVEX_Vminps_zmm_k1z_zmm_zmmm512b32_sae),
        Op::FMax => Mnemonic(VEX_Vmaxps_ymm_ymm_ymmm256, EVEX_Vmaxps_zmm_k1z_zmm_zmmm512b32_sae),
        Op::FEq | Op::FLt | Op::FLe =>
            Mnemonic(VEX_Vcmpps_ymm_ymm_ymmm256_imm8, EVEX_Vcmpps_kr_k1_zmm_zmmm512b32_imm8_sae),
        Op::Sqrt => Mnemonic(VEX_Vsqrtps_ymm_ymmm256, EVEX_Vsqrtps_zmm_k1z_zmmm512b32_er),
        Op::Floor | Op::Ceil | Op::Trunc | Op::Round =>
            Mnemonic(VEX_Vroundps_ymm_ymmm256_imm8, EVEX_Vrndscaleps_zmm_k1z_zmmm512b32_imm8_sae),
        Op::ToFloat => Mnemonic(VEX_Vcvtdq2ps_ymm_ymmm256, EVEX_Vcvtdq2ps_zmm_k1z_zmmm512b32_er),
        Op::ToInt => Mnemonic(VEX_Vcvttps2dq_ymm_ymmm256, EVEX_Vcvttps2dq_zmm_k1z_zmmm512b32_sae),
        Op::IAdd => Mnemonic(VEX_Vpaddd_ymm_ymm_ymmm256, EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32),
        Op::ISub => Mnemonic(VEX_Vpsubd_ymm_ymm_ymmm256, EVEX_Vpsubd_zmm_k1z_zmm_zmmm512b32),
        Op::IMul => Mnemonic(VEX_Vpmulld_ymm_ymm_ymmm256, EVEX_Vpmulld_zmm_k1z_zmm_zmmm512b32),
        Op::IMin => Mnemonic(VEX_Vpminsd_ymm_ymm_ymmm256, EVEX_Vpminsd_zmm_k1z_zmm_zmmm512b32),
        Op::IMax => Mnemonic(VEX_Vpmaxsd_ymm_ymm_ymmm256, EVEX_Vpmaxsd_zmm_k1z_zmm_zmmm512b32),
        Op::UMin => Mnemonic(VEX_Vpminud_ymm_ymm_ymmm256, EVEX_Vpminud_zmm_k1z_zmm_zmmm512b32),
        Op::UMax => Mnemonic(VEX_Vpmaxud_ymm_ymm_ymmm256, EVEX_Vpmaxud_zmm_k1z_zmm_zmmm512b32),
        Op::IEq => Mnemonic(VEX_Vpcmpeqd_ymm_ymm_ymmm256, EVEX_Vpcmpeqd_kr_k1_zmm_zmmm512b32),
        Op::ILt => Mnemonic(VEX_Vpcmpgtd_ymm_ymm_ymmm256, EVEX_Vpcmpgtd_kr_k1_zmm_zmmm512b32),
        Op::And => Mnemonic(VEX_Vpand_ymm_ymm_ymmm256, EVEX_Vpandd_zmm_k1z_zmm_zmmm512b32),
        Op::AndNot => Mnemonic(VEX_Vpandn_ymm_ymm_ymmm256, EVEX_Vpandnd_zmm_k1z_zmm_zmmm512b32),
        Op::Or => Mnemonic(VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vpord_zmm_k1z_zmm_zmmm512b32),
        Op::Xor => Mnemonic(VEX_Vpxor_ymm_ymm_ymmm256, EVEX_Vpxord_zmm_k1z_zmm_zmmm512b32),
        Op::Shl => Mnemonic(VEX_Vpsllvd_ymm_ymm_ymmm256, EVEX_Vpsllvd_zmm_k1z_zmm_zmmm512b32),
        Op::Shr => Mnemonic(VEX_Vpsrlvd_ymm_ymm_ymmm256, EVEX_Vpsrlvd_zmm_k1z_zmm_zmmm512b32),
        Op::Sar => Mnemonic(VEX_Vpsravd_ymm_ymm_ymmm256, EVEX_Vpsravd_zmm_k1z_zmm_zmmm512b32),
        Op::Select => Mnemonic(VEX_Vblendvps_ymm_ymm_ymmm256_ymm, EVEX_Vpternlogd_zmm_k1z_zmm_zmmm512b32_imm8),
        Op::MulAdd | Op::MulSub | Op::NegMulAdd => unreachable!("these have three forms each"),
    }
}

impl X86 {
    pub(super) fn round(&mut self, op: Op, to: Vector, x: X86Location) {
        // In the immediate, bit 3 suppresses the inexact exception, and the low bits are the direction: 0 to
        // nearest, 1 down, 2 up, 3 towards zero.
        const QUIET: u32 = 8;
        let direction =
            [Op::Round, Op::Floor, Op::Ceil].iter().take_while(|&&other| other != op).count() as u32;
        let x = self.in_register(x, to);
        let (code, to, x) = (self.code(mnemonic(op)), self.register(to), self.register(x));
        self.emit(Instruction::with3(code, to, x, QUIET | direction));
    }

    pub(super) fn binary(&mut self, op: Op, to: Vector, from: [X86Location; 2]) {
        if self.wide && op.compares() {
            self.binary_into(op, Register::K1, from);
            self.emit(Instruction::with2(EVEX_Vpmovm2d_zmm_kr, self.register(to), Register::K1));
        } else {
            self.binary_into(op, self.register(to), from);
        }
    }

    fn binary_into(&mut self, op: Op, to: Register, [a, b]: [X86Location; 2]) {
        // The instruction for `ILt` is "greater than". And only the second operand can come from memory.
        let swapped = op == Op::ILt || (op.commutes() && matches!(a, Location::Memory(_)));
        let (a, b) = if swapped { (b, a) } else { (a, b) };
        let a = self.in_register(a, TEMPORARIES[usize::from(swapped)]);
        // The immediate of `vcmpps`: 0 equal, 1 less, 2 less or equal.
        let predicate =
            [Op::FEq, Op::FLt, Op::FLe].iter().position(|&other| other == op).map(|code| code as u32);
        self.emit3(mnemonic(op), to, a, b, predicate);
    }

    pub(super) fn blend(&mut self, to: Vector, condition: X86Location, yes: X86Location, no: X86Location) {
        let (condition, no) =
            (self.in_register(condition, TEMPORARIES[0]), self.in_register(no, TEMPORARIES[2]));
        let [to, no, condition] = [to, no, condition].map(|vector| self.register(vector));
        let code = self.code(mnemonic(Op::Select));
        self.emit(match yes {
            Location::Register(yes) => Instruction::with4(code, to, no, self.register(yes), condition),
            Location::Memory(yes) => Instruction::with4(code, to, no, yes, condition),
        });
    }

    /// Emits a fused multiply-add, or AVX-512's select. These instructions overwrite their first operand and can
    /// read only their third from memory, but have a form for every order of operands.
    pub(super) fn ternary(&mut self, op: Op, to: Vector, from: [X86Location; 3]) {
        // `order[n]` is the index in `from` of the instruction's operand `n`.
        let mut order = [0, 1, 2];
        let in_memory = |operand: usize| matches!(from[operand], Location::Memory(_));
        let in_place = |operand: usize| matches!(from[operand], Location::Register(vector) if vector == to);
        order.sort_by_key(|&operand| (!in_place(operand), !in_memory(operand)));
        if in_memory(order[1]) {
            order.swap(1, 2);
        }
        self.copy(to, from[order[0]]);
        let second = self.in_register(from[order[1]], TEMPORARIES[order[1]]);
        let place = |operand: usize| order.iter().take_while(|&&other| other != operand).count();
        // The position of the addend, `from[2]`, picks the form.
        let form = [2, 0, 1][place(2)];
        let (mnemonic, truth_table) = match op {
            Op::MulAdd => (MUL_ADD[form], None),
            Op::MulSub => (MUL_SUB[form], None),
            Op::NegMulAdd => (NEG_MUL_ADD[form], None),
            _ => {
                // `vpternlogd` takes a truth table. These bytes are the tables of its three operands alone.
                let [a, b, c] = [0, 1, 2].map(|operand| [0xf0, 0xcc, 0xaa][place(operand)]);
                (mnemonic(op), Some(op.apply(a, b, c)))
            }
        };
        self.emit3(mnemonic, self.register(to), second, from[order[2]], truth_table);
    }
}

/// `k1` is left for the comparisons and the accesses in between.
fn flags_of(part: u32) -> Register {
    Register::K4 + part
}

impl Flags<MemoryOperand> for X86 {
    fn compare(&mut self, op: Op, part: u32, from: [X86Location; 2]) {
        self.binary_into(op, flags_of(part), from);
    }

    fn choose(&mut self, part: u32, to: Vector, yes: X86Location, no: Option<X86Location>) {
        const BLEND: iced_x86::Code = EVEX_Vblendmps_zmm_k1z_zmm_zmmm512b32;
        let no = no.map(|no| self.in_register(no, TEMPORARIES[2]));
        let (to, no) = (self.register(to), no.map(|no| self.register(no)));
        let instruction = match (yes, no) {
            (Location::Register(yes), Some(no)) => Instruction::with3(BLEND, to, no, self.register(yes)),
            (Location::Memory(yes), Some(no)) => Instruction::with3(BLEND, to, no, yes),
            (Location::Register(yes), None) => Instruction::with2(LOAD.1, to, self.register(yes)),
            (Location::Memory(yes), None) => Instruction::with2(LOAD.1, to, yes),
        };
        self.emit(instruction.map(|mut instruction| {
            instruction.set_op_mask(flags_of(part));
            instruction.set_zeroing_masking(no.is_none());
            instruction
        }));
    }
}
