//! What the translation of a program needs from a processor. `x86/` and `neon/` provide it.

use crate::compute::cpu::op::Op;
use crate::compute::cpu::prelude::RowWord;
use crate::compute::cpu::ssa::{ExitWhen, LanePattern, Memory};

/// A vector register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Vector(pub(super) u32);

/// Registers that never cache a slot. Operand `n` of a step may use `TEMPORARIES[n]`.
pub(super) const TEMPORARIES: [Vector; 3] = [Vector(0), Vector(1), Vector(2)];

/// Where an instruction finds one vector.
#[derive(Clone, Copy)]
pub(super) enum Location<Address> {
    Register(Vector),
    Memory(Address),
}

/// A word that is the same in all lanes.
#[derive(Clone, Copy)]
pub(super) enum UniformWord {
    Const(u32),
    Table(RowWord),
}

/// A forward jump, which [`Assembler::land`] gives its target. Only its assembler knows what the number means.
#[must_use]
pub(super) struct Jump(pub(super) usize);

/// Registers that hold a bit for each lane. There is one for each part, so they hold one condition.
pub(super) trait Flags<Address> {
    /// Sets the flags of a part. It overwrites what [`Assembler::operate`] may.
    fn compare(&mut self, op: Op, part: u32, from: [Location<Address>; 2]);
    /// `yes` where the part's flags are set, and else `no`, or 0. It may overwrite the last temporary, if `no` is in memory.
    fn choose(&mut self, part: u32, to: Vector, yes: Location<Address>, no: Option<Location<Address>>);
}

pub(super) struct Assembled {
    pub(super) code: Vec<u8>,
    /// The constants that the code reads.
    pub(super) pool: Vec<u32>,
    /// Width and height, in lanes.
    pub(super) tile: [u32; 2],
}

/// Emits one function of the slots, the table, the memories and the constant pool. A new one has its prologue.
pub(super) trait Assembler {
    type Address: Copy;

    /// Vectors per slot.
    fn parts(&self) -> u32;
    /// How many registers may cache slots. They follow the temporaries.
    fn spare_registers(&self) -> u32;
    /// The memory of one part of a slot.
    fn slot(&self, slot: u32, part: u32) -> Self::Address;

    fn copy(&mut self, to: Vector, from: Location<Self::Address>);
    fn store(&mut self, to: Self::Address, from: Vector);
    fn broadcast(&mut self, to: Vector, word: UniformWord);
    /// Overwrites only `to`, and the temporaries of operands that are in memory.
    fn operate(&mut self, op: Op, to: Vector, from: &[Location<Self::Address>]);

    /// `None` if the processor has none.
    fn flags(&mut self) -> Option<&mut dyn Flags<Self::Address>> {
        None
    }

    /// Chooses the memory for the loads or stores that follow.
    fn select_memory(&mut self, memory: Memory);
    /// An index past the end reads the last word. It keeps an index that was broadcast.
    fn load_lanes(&mut self, pattern: LanePattern, to: Vector, index: Location<Self::Address>);
    /// Takes the index, the value and the mask. An index past the end writes nothing. Overwrites all the temporaries.
    fn store_lanes(&mut self, pattern: LanePattern, from: [Location<Self::Address>; 3]);

    fn jump_on_vector(&mut self, when: ExitWhen, mask: Vector) -> Jump;
    fn jump_on_word(&mut self, when: ExitWhen, mask: UniformWord) -> Jump;
    /// Makes `jump` go to the next instruction that is emitted.
    fn land(&mut self, jump: Jump);
    /// Of the next instruction, for [`Assembler::jump_back`].
    fn position(&self) -> usize;
    fn jump_back(&mut self, position: usize);
    /// Makes the current row at `depth` the one whose index is in the table word `link`.
    fn follow_link(&mut self, link: RowWord, depth: u8);

    /// Emits the return. `None` if the code is too long for the processor's jumps.
    fn finish(self) -> Option<Assembled>;

    /// `source` if it is a register, else `spare` loaded from it.
    fn in_register(&mut self, source: Location<Self::Address>, spare: Vector) -> Vector {
        match source {
            Location::Register(vector) => vector,
            Location::Memory(_) => {
                self.copy(spare, source);
                spare
            }
        }
    }
}
