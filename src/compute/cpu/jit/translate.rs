//! Walks a program's steps, finding each operand and laying out the control flow.
//!
//! This is the example loop of `allocate.rs`, with AVX2. `rdi` points at the slots, `rsi` at the table, and `rbx` at
//! the loop's current row. Instructions marked `*` are emitted once for each part of the tile.
//!
//! ```text
//!         ...                                         Loop: spill the live registers,
//!         mov   eax, [rsi + FIRST_ROW]                and point rbx at the first row
//!         lea   rbx, [rsi + rax*4]
//! top:    cmp   dword [rbx + 4], 0                    Exit: test row[1], which is `done`
//!         jne   after
//!         vpbroadcastd ymm1, [rbx + 8]                Pure: row[2], which is `weight`, in every lane
//!       * vmovups      ymm11, [rdi + U]
//!       * vfmadd213ps  ymm11, ymm1, [rdi + SUM]       u * weight + sum
//!       * vmovups      [rdi + SUM], ymm11             Repeat: spill the live registers,
//!         mov   eax, [rbx]                            follow the link to the next row,
//!         lea   rbx, [rsi + rax*4]
//!         jmp   top                                   and take the back edge
//! after:
//! ```
//!
//! The counter `i` and its comparison do not appear, because the prelude has run them. An untabled loop has the same
//! shape without the `mov` and `lea` pairs. An exit on a varying mask, as in a divergent loop, ors the mask's parts
//! together and tests all the lanes at once:
//!
//! ```text
//!         vpor   ymm2, ymm3, ymm4
//!         vpor   ymm2, ymm2, ymm5
//!         vpor   ymm2, ymm2, ymm6
//!         vptest ymm2, ymm2
//!         je     after                                no lane is still in the loop
//! ```
//!
//! No slot is in a register at the top of a loop or just after it, and every exit first spills what is live after
//! the loop. So all the paths that meet at those two points agree on where each slot is.

use iced_x86::Code::*;
use iced_x86::{Instruction, Register};

use super::assembler::{
    Assembled, Assembler, BROADCAST, Jump, Location, ROWS, TEMPORARIES, Vector, at, table_word, word,
};
use super::registers::{Registers, Snapshot};
use crate::compute::cpu::op::Op;
use crate::compute::cpu::program::{Operand, Program, ResultSlot, Step};
use crate::compute::cpu::ssa::ExitWhen;

struct Translator {
    asm: Assembler,
    registers: Registers,
    /// Where the routine for scattered stores starts.
    scatter: usize,
    branches: Vec<OpenIf>,
    loops: Vec<OpenLoop>,
}

struct OpenIf {
    skip: Jump,
    /// What the registers hold if it is skipped.
    skipped: Snapshot,
}

struct OpenLoop {
    /// The position that the back edge jumps to.
    top: usize,
    exits: Vec<Jump>,
}

/// `wide` chooses AVX-512 rather than AVX2.
pub(super) fn translate(program: &Program, wide: bool) -> Assembled {
    // Measured with AVX2: effects have long dependency chains and few live values, and gain a quarter from four
    // parts over two. A block search has hundreds of live values, which must stay in registers and in the
    // processor's cache, and gains a sixth from one part over two. With AVX-512 no other count is clearly better than two.
    let parts = match program.slot_count {
        ..=128 => 4,
        200.. if !wide => 1,
        _ => 2,
    };
    let mut asm = Assembler::new(wide, parts);
    // The scatter routine comes first, so that stores know its address. The entry point jumps over it.
    let entry = asm.jump(Jmp_rel32_64);
    let scatter = asm.position();
    asm.scatter_routine();
    asm.land(entry);
    ROWS[1..].iter().for_each(|&row| asm.emit(Instruction::with1(Push_r64, row)));

    let registers = Registers::new(program, &asm);
    let mut translator = Translator { asm, registers, scatter, branches: Vec::new(), loops: Vec::new() };
    (0..).zip(&program.steps).for_each(|(now, step)| translator.step(now, step));

    let mut asm = translator.asm;
    ROWS[1..].iter().rev().for_each(|&row| asm.emit(Instruction::with1(Pop_r64, row)));
    asm.emit(Ok(Instruction::with(VEX_Vzeroupper)));
    asm.emit(Ok(Instruction::with(Retnq)));
    asm.finish()
}

impl Translator {
    /// `now` is the index of the step.
    fn step(&mut self, now: u32, step: &Step) {
        let operands: Vec<Operand> = step.operands().collect();
        match *step {
            Step::Pure { op, to, .. } => {
                self.compute(now, to, &operands, |asm, to, from| asm.operate(op, to, from))
            }
            Step::Load { memory, pattern, to, .. } => {
                self.asm.select_memory(memory);
                self.compute(now, to, &operands, |asm, to, from| asm.load(pattern, to, from[0]));
            }
            // A copy sets a carrier or saves a carrier's old value. The result is seldom needed soon, so it goes
            // straight to memory.
            Step::Copy { to, from } => {
                self.broadcast(&operands);
                for part in 0..self.asm.parts {
                    let vector = self.asm.in_register(self.source(from, 0, part), TEMPORARIES[0]);
                    self.asm.store(self.asm.slot(to.slot, part), vector);
                }
                self.registers.forget(to.slot);
            }
            Step::Store { memory, pattern, .. } => {
                self.asm.select_memory(memory);
                for part in 0..self.asm.parts {
                    self.broadcast(&operands);
                    let sources = [0, 1, 2].map(|position| self.source(operands[position], position, part));
                    self.asm.store_lanes(pattern, sources, self.scatter);
                }
            }
            Step::If { mask, end } => {
                let skip = self.jump_when(ExitWhen::NoLane, mask, end);
                self.branches.push(OpenIf { skip, skipped: self.registers.snapshot() });
            }
            Step::EndIf => {
                let OpenIf { skip, skipped } = self.branches.pop().expect("branches nest");
                self.registers.save_live_after(&mut self.asm, now);
                self.registers.join(&skipped);
                self.asm.land(skip);
            }
            Step::Loop { first_row } => {
                self.spill_and_clear(now);
                if let Some(start) = first_row {
                    self.follow_link(table_word(start), start.depth + 1);
                }
                self.loops.push(OpenLoop { top: self.asm.position(), exits: Vec::new() });
            }
            Step::Exit { when, mask, repeat } => {
                let exit = self.jump_when(when, mask, repeat);
                self.loops.last_mut().expect("an exit is in a loop").exits.push(exit);
            }
            Step::Repeat { depth, .. } => {
                let OpenLoop { top, exits } = self.loops.pop().expect("loops nest");
                self.spill_and_clear(now);
                if let Some(depth) = depth {
                    self.follow_link(at(ROWS[depth as usize], 0), depth);
                }
                self.asm.jump_back(Jmp_rel32_64, top);
                exits.into_iter().for_each(|exit| self.asm.land(exit));
            }
        }
    }

    /// Chooses registers for a step's result, and calls `emit` for each part with its target and its operands.
    fn compute(
        &mut self,
        now: u32,
        to: ResultSlot,
        operands: &[Operand],
        emit: impl Fn(&mut Assembler, Vector, &[Location]),
    ) {
        let group = self.registers.choose(&mut self.asm, now, to, operands);
        self.broadcast(operands);
        for part in 0..self.asm.parts {
            let sources: Vec<Location> = operands
                .iter()
                .enumerate()
                .map(|(position, &operand)| self.source(operand, position, part))
                .collect();
            emit(&mut self.asm, self.registers.vector(group, part), &sources);
        }
        self.registers.assign(group, now, to);
    }

    /// Broadcasts each constant or table operand into its temporary, where it serves every part.
    fn broadcast(&mut self, operands: &[Operand]) {
        for (&operand, temporary) in operands.iter().zip(TEMPORARIES) {
            let scalar = match operand {
                Operand::Slot(_) => continue,
                Operand::Const(bits) => self.asm.constant(bits),
                Operand::Table(word) => table_word(word),
            };
            self.asm.emit2(BROADCAST, temporary, Location::Memory(scalar));
        }
    }

    /// Where one part of the operand at `position` is. A scalar operand must have been broadcast already.
    fn source(&self, operand: Operand, position: usize, part: u32) -> Location {
        let Operand::Slot(slot) = operand else { return Location::Register(TEMPORARIES[position]) };
        match self.registers.find(slot) {
            Some(group) => Location::Register(self.registers.vector(group, part)),
            None => Location::Memory(self.asm.slot(slot, part)),
        }
    }

    /// Emits a test of `mask` and a conditional jump, which the caller must land just after step `end`. First
    /// spills what is live there.
    fn jump_when(&mut self, when: ExitWhen, mask: Operand, end: u32) -> Jump {
        self.registers.save_live_after(&mut self.asm, end);
        match mask {
            Operand::Slot(_) => {
                let mut any = self.source(mask, 0, 0);
                for part in 1..self.asm.parts {
                    self.asm.operate(Op::Or, TEMPORARIES[2], &[any, self.source(mask, 1, part)]);
                    any = Location::Register(TEMPORARIES[2]);
                }
                let any = self.asm.in_register(any, TEMPORARIES[0]);
                self.asm.test(any);
            }
            Operand::Const(bits) => {
                let constant = self.asm.constant(bits);
                self.asm.emit(Instruction::with2(Cmp_rm32_imm8, constant, 0));
            }
            Operand::Table(word) => self.asm.emit(Instruction::with2(Cmp_rm32_imm8, table_word(word), 0)),
        }
        self.asm.jump(if when == ExitWhen::NoLane { Je_rel32_64 } else { Jne_rel32_64 })
    }

    /// Spills what is live after step `now`, and empties the registers.
    fn spill_and_clear(&mut self, now: u32) {
        self.registers.save_live_after(&mut self.asm, now);
        self.registers.clear();
    }

    /// Makes the current row at `depth` the one whose index is in the table word `link`.
    fn follow_link(&mut self, link: iced_x86::MemoryOperand, depth: u8) {
        self.asm.emit(Instruction::with2(Mov_r32_rm32, Register::EAX, link));
        self.asm.emit(Instruction::with2(Lea_r64_m, ROWS[depth as usize], word(ROWS[0], Register::RAX)));
    }
}
