//! AVX2 and AVX-512. `arithmetic.rs` and `access.rs` choose the instructions, and `encoding.rs` encodes them.

mod access;
mod arithmetic;
mod encoding;

use iced_x86::Code::*;
use iced_x86::{Instruction, MemoryOperand, Register};

use self::encoding::{BROADCAST, REACH, ROWS, SLOTS, STORE, X86, X86Location, at, table_word, word};
use super::assembler::{Assembled, Assembler, Flags, Jump, Location, TEMPORARIES, UniformWord, Vector};
use crate::compute::cpu::op::Op;
use crate::compute::cpu::prelude::RowWord;
use crate::compute::cpu::program::Program;
use crate::compute::cpu::ssa::{ExitWhen, LanePattern, Memory};

/// `wide` chooses AVX-512 rather than AVX2.
pub(super) fn assembler(program: &Program, wide: bool) -> impl Assembler + use<> {
    // Measured with AVX2: effects have long dependency chains and few live values, and gain a quarter from four
    // parts over two. A block search has hundreds of live values, which must stay in registers and in the
    // processor's cache, and gains a sixth from one part over two. With AVX-512 no other count is clearly better than two.
    let parts = match program.slot_count {
        ..=128 => 4,
        200.. if !wide => 1,
        _ => 2,
    };
    let mut asm = X86::new(wide, parts);
    // The scatter routine comes first, so that stores know its address. The entry point jumps over it.
    let entry = asm.jump(Jmp_rel32_64);
    asm.scatter_routine();
    asm.land(entry);
    callee_saved().for_each(|saved| asm.emit(Instruction::with1(Push_r64, saved)));
    for (window, &base) in SLOTS.iter().enumerate().rev() {
        asm.emit(Instruction::with2(Lea_r64_m, base, at(SLOTS[0], middle_of(window))));
    }
    asm
}

fn callee_saved() -> impl DoubleEndedIterator<Item = Register> {
    ROWS[1..].iter().chain(&SLOTS[1..]).copied()
}

/// In bytes from the first slot.
fn middle_of(window: usize) -> usize {
    (2 * window + 1) * REACH
}

impl X86 {
    fn address_of(&mut self, word: UniformWord) -> MemoryOperand {
        match word {
            UniformWord::Const(bits) => self.constant(bits),
            UniformWord::Table(word) => table_word(word),
        }
    }

    /// After a test that sets the zero flag if no lane is true.
    fn jump_when(&mut self, when: ExitWhen) -> Jump {
        self.jump(if when == ExitWhen::NoLane { Je_rel32_64 } else { Jne_rel32_64 })
    }
}

impl Assembler for X86 {
    type Address = MemoryOperand;

    fn parts(&self) -> u32 {
        self.parts
    }

    fn spare_registers(&self) -> u32 {
        (if self.wide { 32 } else { 16 }) - TEMPORARIES.len() as u32
    }

    fn slot(&self, slot: u32, part: u32) -> MemoryOperand {
        let offset = ((slot * self.parts + part) * self.lanes() * 4) as usize;
        let window = (offset / (2 * REACH)).min(SLOTS.len() - 1);
        MemoryOperand::with_base_displ_size(SLOTS[window], offset as i64 - middle_of(window) as i64, 1)
    }

    fn copy(&mut self, to: Vector, from: X86Location) {
        if !matches!(from, Location::Register(from) if from == to) {
            self.emit2(encoding::LOAD, to, from);
        }
    }

    fn store(&mut self, to: MemoryOperand, from: Vector) {
        self.emit(Instruction::with2(self.code(STORE), to, self.register(from)));
    }

    fn broadcast(&mut self, to: Vector, word: UniformWord) {
        let word = self.address_of(word);
        self.emit2(BROADCAST, to, Location::Memory(word));
    }

    fn operate(&mut self, op: Op, to: Vector, from: &[X86Location]) {
        match (op, from) {
            (Op::Floor | Op::Ceil | Op::Trunc | Op::Round, &[x]) => self.round(op, to, x),
            (_, &[x]) => self.emit2(arithmetic::mnemonic(op), to, x),
            (_, &[a, b]) => self.binary(op, to, [a, b]),
            (Op::Select, &[condition, yes, no]) if !self.wide => self.blend(to, condition, yes, no),
            (_, &[a, b, c]) => self.ternary(op, to, [a, b, c]),
            _ => unreachable!("operations have one to three operands"),
        }
    }

    fn flags(&mut self) -> Option<&mut dyn Flags<MemoryOperand>> {
        if self.wide { Some(self) } else { None }
    }

    fn select_memory(&mut self, memory: Memory) {
        self.point_at(memory);
    }

    fn load_lanes(&mut self, pattern: LanePattern, to: Vector, index: X86Location) {
        self.gather(pattern, to, index);
    }

    fn store_lanes(&mut self, pattern: LanePattern, from: [X86Location; 3]) {
        self.scatter(pattern, from);
    }

    fn jump_on_vector(&mut self, when: ExitWhen, mask: Vector) -> Jump {
        self.test(mask);
        self.jump_when(when)
    }

    fn jump_on_word(&mut self, when: ExitWhen, mask: UniformWord) -> Jump {
        let mask = self.address_of(mask);
        self.emit(Instruction::with2(Cmp_rm32_imm8, mask, 0));
        self.jump_when(when)
    }

    fn land(&mut self, jump: Jump) {
        self.jumps.push((jump.0, self.position));
    }

    fn position(&self) -> usize {
        self.position
    }

    fn jump_back(&mut self, position: usize) {
        self.jump_to(Jmp_rel32_64, position);
    }

    fn follow_link(&mut self, link: RowWord, depth: u8) {
        self.emit(Instruction::with2(Mov_r32_rm32, Register::EAX, table_word(link)));
        self.emit(Instruction::with2(Lea_r64_m, ROWS[depth as usize], word(ROWS[0], Register::RAX)));
    }

    fn finish(mut self) -> Option<Assembled> {
        callee_saved().rev().for_each(|saved| self.emit(Instruction::with1(Pop_r64, saved)));
        self.emit(Ok(Instruction::with(VEX_Vzeroupper)));
        self.emit(Ok(Instruction::with(Retnq)));
        Some(self.link())
    }
}
