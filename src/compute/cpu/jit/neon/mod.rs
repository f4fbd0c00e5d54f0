//! NEON, for 64-bit Arm. `arithmetic.rs` and `access.rs` choose the instructions, and `encoding.rs` encodes them.

mod access;
mod arithmetic;
#[cfg(all(test, target_arch = "x86_64"))]
pub(super) mod emulator;
mod encoding;

use self::encoding::{
    B, CBNZ, CBZ, General, LANES, LOAD_VECTOR, LOAD_WORD, Neon, Offset, SCRATCH, SLOTS, STACK, STORE_VECTOR,
    TESTED, Transfer, row, table_word,
};
use super::assembler::{Assembled, Assembler, Jump, Location, TEMPORARIES, UniformWord, Vector};
use crate::compute::cpu::op::Op;
use crate::compute::cpu::prelude::RowWord;
use crate::compute::cpu::program::Program;
use crate::compute::cpu::ssa::{ExitWhen, LanePattern, Memory};

const RET: u32 = 0xd65f_0000;
/// Where a call leaves its return address, and where the function keeps its own while it calls the scatter routine.
const LINK: General = General(30);
const KEPT_LINK: General = General(14);
/// The vector registers that a function must preserve.
const PRESERVED: std::ops::Range<u32> = 8..16;
const FRAME_BYTES: u32 = 16 * (PRESERVED.end - PRESERVED.start);
/// How far the longest jump reaches, in instructions.
const REACH: usize = 1 << 25;

pub(super) fn assembler(program: &Program) -> impl Assembler + use<> {
    const SUB_IMMEDIATE: u32 = 0xd100_0000;
    // As with AVX-512, which has as many registers.
    let mut asm = Neon::new(if program.slot_count <= 128 { 4 } else { 2 });
    let entry = asm.jump(B);
    asm.scatter_routine();
    asm.emit(RET, [0, LINK.0, 0]);
    asm.land(entry);
    asm.add(KEPT_LINK, Offset(LINK, 0));
    asm.emit(SUB_IMMEDIATE | FRAME_BYTES << 10, [STACK.0, STACK.0, 0]);
    asm.move_preserved(STORE_VECTOR);
    asm
}

impl Neon {
    fn move_preserved(&mut self, transfer: Transfer) {
        (0..)
            .zip(PRESERVED)
            .for_each(|(place, vector)| self.transfer(transfer, vector, Offset(STACK, 16 * place)));
    }

    /// Loads each that is in memory into its temporary. Past the last operand it gives the first.
    fn in_registers(&mut self, from: &[Location<Offset>]) -> [Vector; 3] {
        let loaded =
            [0, 1, 2].map(|at| from.get(at).map(|&source| self.in_register(source, TEMPORARIES[at])));
        loaded.map(|vector| vector.or(loaded[0]).expect("there is an operand"))
    }

    /// On [`TESTED`]. A conditional jump does not reach far, so the opposite one skips a plain jump.
    fn jump_when(&mut self, when: ExitWhen) -> Jump {
        let stay = self.jump(if when == ExitWhen::NoLane { CBNZ } else { CBZ } | TESTED.0);
        let leave = self.jump(B);
        self.land(stay);
        leave
    }
}

impl Assembler for Neon {
    type Address = Offset;

    fn parts(&self) -> u32 {
        self.parts
    }

    fn spare_registers(&self) -> u32 {
        SCRATCH[0].0 - TEMPORARIES.len() as u32
    }

    fn slot(&self, slot: u32, part: u32) -> Offset {
        Offset(SLOTS, (slot * self.parts + part) * LANES * 4)
    }

    fn copy(&mut self, to: Vector, from: Location<Offset>) {
        match from {
            Location::Register(from) if from == to => {}
            Location::Register(from) => self.calculate(Op::Or, to, [from; 3]),
            Location::Memory(at) => self.transfer(LOAD_VECTOR, to.0, at),
        }
    }

    fn store(&mut self, to: Offset, from: Vector) {
        self.transfer(STORE_VECTOR, from.0, to);
    }

    fn broadcast(&mut self, to: Vector, word: UniformWord) {
        match word {
            UniformWord::Const(bits) => {
                let at = self.constant(bits);
                self.transfer(LOAD_VECTOR, to.0, at);
            }
            UniformWord::Table(word) => self.load_to_all_lanes(to, table_word(word)),
        }
        if to == TEMPORARIES[1] {
            self.second_constant = if let UniformWord::Const(bits) = word { Some(bits) } else { None };
        }
    }

    fn operate(&mut self, op: Op, to: Vector, from: &[Location<Offset>]) {
        if let Some(Location::Memory(_)) = from.get(1) {
            self.second_constant = None;
        }
        let from = self.in_registers(from);
        self.calculate(op, to, from);
    }

    fn select_memory(&mut self, memory: Memory) {
        self.point_at(memory);
    }

    fn load_lanes(&mut self, pattern: LanePattern, to: Vector, index: Location<Offset>) {
        let index = self.in_register(index, TEMPORARIES[0]);
        self.gather(pattern, to, index);
    }

    fn store_lanes(&mut self, pattern: LanePattern, from: [Location<Offset>; 3]) {
        let from = self.in_registers(&from);
        self.scatter(pattern, from);
    }

    fn jump_on_vector(&mut self, when: ExitWhen, mask: Vector) -> Jump {
        self.test(mask);
        self.jump_when(when)
    }

    fn jump_on_word(&mut self, when: ExitWhen, mask: UniformWord) -> Jump {
        match mask {
            UniformWord::Const(bits) => self.set(TESTED, bits),
            UniformWord::Table(word) => self.transfer(LOAD_WORD, TESTED.0, table_word(word)),
        }
        self.jump_when(when)
    }

    fn land(&mut self, jump: Jump) {
        self.aim(jump, self.position());
    }

    fn position(&self) -> usize {
        self.words.len()
    }

    fn jump_back(&mut self, position: usize) {
        let jump = self.jump(B);
        self.aim(jump, position);
    }

    fn follow_link(&mut self, link: RowWord, depth: u8) {
        self.transfer(LOAD_WORD, TESTED.0, table_word(link));
        self.add_shifted(row(depth), row(0), TESTED, 2);
    }

    fn finish(mut self) -> Option<Assembled> {
        self.move_preserved(LOAD_VECTOR);
        self.add(STACK, Offset(STACK, FRAME_BYTES));
        self.emit(RET, [0, KEPT_LINK.0, 0]);
        let code = self.words.iter().flat_map(|word| word.to_le_bytes()).collect();
        (self.words.len() < REACH).then_some(Assembled { code, pool: self.pool, tile: [LANES, self.parts] })
    }
}
