//! Walks a program's steps, finding each operand and laying out the control flow.
//!
//! This is the example loop of `allocate.rs`, with AVX2. `rdi` points among the slots, `rsi` at the table, and `rbx` at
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

use smallvec::SmallVec;

use super::assembler::{Assembled, Assembler, Jump, Location, TEMPORARIES, UniformWord, Vector};
use super::conditions::{choice, is_condition};
use super::registers::{Registers, Snapshot};
use crate::compute::cpu::op::Op;
use crate::compute::cpu::prelude::RowWord;
use crate::compute::cpu::program::{Operand, Program, ResultSlot, Step};
use crate::compute::cpu::ssa::ExitWhen;

struct Translator<'p, A> {
    steps: &'p [Step],
    asm: A,
    registers: Registers,
    branches: Vec<OpenIf>,
    loops: Vec<OpenLoop>,
    /// The comparison whose result is in the flag registers, and nowhere else.
    condition: Option<ResultSlot>,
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

pub(super) fn translate(program: &Program, asm: impl Assembler) -> Option<Assembled> {
    let registers = Registers::new(program, &asm);
    let (steps, branches, loops) = (&program.steps[..], Vec::new(), Vec::new());
    let mut translator = Translator { steps, asm, registers, branches, loops, condition: None };
    (0..).zip(steps).for_each(|(now, step)| translator.step(now, step));
    translator.asm.finish()
}

/// `None` for a slot.
fn uniform(operand: Operand) -> Option<UniformWord> {
    match operand {
        Operand::Slot(_) => None,
        Operand::Const(bits) => Some(UniformWord::Const(bits)),
        Operand::Table(word) => Some(UniformWord::Table(word)),
    }
}

impl<A: Assembler> Translator<'_, A> {
    /// `now` is the index of the step.
    fn step(&mut self, now: u32, step: &Step) {
        let operands: SmallVec<[Operand; 3]> = step.operands().collect();
        self.condition.take_if(|condition| condition.live_until < now);
        let choice = self.condition.and_then(|condition| choice(step, condition.slot));
        let has_free_flags = self.condition.is_none() && self.asm.flags().is_some();
        match *step {
            Step::Pure { op, to, from } if has_free_flags && is_condition(self.steps, now) => {
                self.broadcast(&operands);
                for part in 0..self.asm.parts() {
                    let from = [0, 1].map(|position| self.source(from[position], position, part));
                    self.asm.flags().expect("it has them").compare(op, part, from);
                }
                self.registers.forget(to.slot);
                self.condition = Some(to);
            }
            Step::Pure { op, to, .. } => {
                self.compute(now, to, &operands, |asm, part, to, from| match choice.zip(asm.flags()) {
                    Some(((yes, no), flags)) => flags.choose(part, to, from[yes], no.map(|no| from[no])),
                    None => asm.operate(op, to, from),
                })
            }
            Step::Load { memory, pattern, to, .. } => {
                self.asm.select_memory(memory);
                self.compute(now, to, &operands, |asm, _, to, from| asm.load_lanes(pattern, to, from[0]));
            }
            // A copy sets a carrier or saves a carrier's old value. The result is seldom needed soon, so it goes
            // straight to memory.
            Step::Copy { to, from } => {
                self.broadcast(&operands);
                for part in 0..self.asm.parts() {
                    let vector = self.asm.in_register(self.source(from, 0, part), TEMPORARIES[0]);
                    self.asm.store(self.asm.slot(to.slot, part), vector);
                }
                self.registers.forget(to.slot);
            }
            Step::Store { memory, pattern, .. } => {
                self.asm.select_memory(memory);
                for part in 0..self.asm.parts() {
                    self.broadcast(&operands);
                    let sources = [0, 1, 2].map(|position| self.source(operands[position], position, part));
                    self.asm.store_lanes(pattern, sources);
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
                    self.asm.follow_link(start, start.depth + 1);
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
                    // A row starts with the index of the next.
                    self.asm.follow_link(RowWord { depth, offset: 0 }, depth);
                }
                self.asm.jump_back(top);
                exits.into_iter().for_each(|exit| self.asm.land(exit));
            }
        }
    }

    /// Chooses registers for a step's result, and calls `emit` with each part, its target and its operands.
    fn compute(
        &mut self,
        now: u32,
        to: ResultSlot,
        operands: &[Operand],
        emit: impl Fn(&mut A, u32, Vector, &[Location<A::Address>]),
    ) {
        let group = self.registers.choose(&mut self.asm, now, to, operands);
        self.broadcast(operands);
        for part in 0..self.asm.parts() {
            let sources =
                [0, 1, 2].map(|position| self.source(operands[position % operands.len()], position, part));
            emit(&mut self.asm, part, self.registers.vector(group, part), &sources[..operands.len()]);
        }
        self.registers.assign(group, now, to);
    }

    /// Broadcasts each constant or table operand into its temporary, where it serves every part.
    fn broadcast(&mut self, operands: &[Operand]) {
        for (&operand, temporary) in operands.iter().zip(TEMPORARIES) {
            uniform(operand).into_iter().for_each(|word| self.asm.broadcast(temporary, word));
        }
    }

    /// Where one part of the operand at `position` is. A scalar operand must have been broadcast already.
    fn source(&self, operand: Operand, position: usize, part: u32) -> Location<A::Address> {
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
        if let Some(word) = uniform(mask) {
            return self.asm.jump_on_word(when, word);
        }
        let mut any = self.source(mask, 0, 0);
        for part in 1..self.asm.parts() {
            self.asm.operate(Op::Or, TEMPORARIES[2], &[any, self.source(mask, 1, part)]);
            any = Location::Register(TEMPORARIES[2]);
        }
        let any = self.asm.in_register(any, TEMPORARIES[0]);
        self.asm.jump_on_vector(when, any)
    }

    /// Spills what is live after step `now`, and empties the registers.
    fn spill_and_clear(&mut self, now: u32) {
        self.registers.save_live_after(&mut self.asm, now);
        self.registers.clear();
    }
}
