//! Loads and stores of one vector. Indices that are consecutive and inside the buffer take one vector move, as with x86.
//! NEON has no gather and no masked store, so all else goes lane by lane.

use super::arithmetic::opcode;
use super::encoding::{
    B, B_HI, BL, CBNZ, CBZ, General, LANES, LOAD_ADDRESS, LOAD_VECTOR, MEMORIES, Neon, Offset, POOL, SCRATCH,
    STORE_VECTOR, TESTED,
};
use crate::compute::cpu::jit::assembler::{Assembler, Jump, Location, TEMPORARIES, Vector};
use crate::compute::cpu::memory::View;
use crate::compute::cpu::op::Op;
use crate::compute::cpu::ssa::{LanePattern, Memory};

/// One lane's index, and then the address of its word.
const PLACE: General = General(10);
/// Of the memory that is being accessed: the address of its first word, and its last index.
const WORDS: General = General(12);
const LAST_INDEX: General = General(13);

const LOAD_LANE: u32 = 0x0d40_8000;
const STORE_LANE: u32 = 0x0d00_8000;

impl Neon {
    pub(super) fn point_at(&mut self, memory: Memory) {
        let field = |offset| Offset(MEMORIES, (memory.index() * size_of::<View>() + offset) as u32);
        self.transfer(LOAD_ADDRESS, WORDS.0, field(0));
        self.transfer(LOAD_ADDRESS, LAST_INDEX.0, field(View::LAST_INDEX_OFFSET));
    }

    fn extract(&mut self, to: General, from: Vector, lane: u32) {
        const UMOV: u32 = 0x0e04_3c00;
        self.emit(UMOV | lane << 19, [to.0, from.0, 0]);
    }

    /// Between one lane and the word whose index is in [`PLACE`].
    fn move_lane(&mut self, opcode: u32, vector: Vector, lane: u32) {
        self.add_shifted(PLACE, WORDS, PLACE, 2);
        self.emit(opcode | (lane >> 1) << 30 | (lane & 1) << 12, [vector.0, PLACE.0, 0]);
    }

    fn jump_if_outside(&mut self, index: General) -> Jump {
        const CMP: u32 = 0xeb00_001f;
        self.emit(CMP, [0, index.0, LAST_INDEX.0]);
        self.jump(B_HI)
    }

    /// Emits `block` behind the tests that `pattern` calls for, and `general` for all other indices. `block` is given
    /// the address of the first lane, and may return a jump to `general`.
    fn access(
        &mut self,
        pattern: LanePattern,
        index: Vector,
        block: impl FnOnce(&mut Self, Offset) -> Option<Jump>,
        general: impl FnOnce(&mut Self),
    ) {
        const DUP_FIRST_LANE: u32 = 0x4e04_0400;
        if matches!(pattern, LanePattern::Same | LanePattern::Scattered) {
            return general(self);
        }
        let (mut to_general, [first, counted]) = (Vec::new(), SCRATCH);
        if pattern != LanePattern::Counting {
            self.transfer(LOAD_VECTOR, counted.0, Offset(POOL, 0));
            self.emit2(DUP_FIRST_LANE, first, index);
            self.emit3(opcode(Op::IAdd), counted, counted, first);
            self.emit3(opcode(Op::Xor), counted, counted, index);
            self.test(counted);
            to_general.push(self.jump(CBNZ | TESTED.0));
        }
        self.extract(PLACE, index, 0);
        self.add(TESTED, Offset(PLACE, LANES - 1));
        to_general.push(self.jump_if_outside(TESTED));
        self.add_shifted(PLACE, WORDS, PLACE, 2);
        to_general.extend(block(self, Offset(PLACE, 0)));
        let done = self.jump(B);
        to_general.into_iter().for_each(|jump| self.land(jump));
        general(self);
        self.land(done);
    }

    pub(super) fn gather(&mut self, pattern: LanePattern, to: Vector, index: Vector) {
        const DUP_GENERAL: u32 = 0x4e04_0c00;
        let block = |this: &mut Self, at| {
            this.transfer(LOAD_VECTOR, to.0, at);
            None
        };
        self.access(pattern, index, block, |this| {
            let clamped = SCRATCH[0];
            this.emit(DUP_GENERAL, [clamped.0, LAST_INDEX.0, 0]);
            this.emit3(opcode(Op::UMin), clamped, clamped, index);
            for lane in 0..LANES {
                this.extract(PLACE, clamped, lane);
                this.move_lane(LOAD_LANE, to, lane);
            }
        });
    }

    pub(super) fn scatter(&mut self, pattern: LanePattern, [index, value, mask]: [Vector; 3]) {
        const NOT: u32 = 0x6e20_5800;
        let block = |this: &mut Self, at| {
            this.emit2(NOT, SCRATCH[0], mask);
            this.test(SCRATCH[0]);
            let partial = this.jump(CBNZ | TESTED.0);
            this.transfer(STORE_VECTOR, value.0, at);
            Some(partial)
        };
        self.access(pattern, index, block, |this| {
            for (temporary, source) in TEMPORARIES.into_iter().zip([index, value, mask]) {
                this.copy(temporary, Location::Register(source));
            }
            let call = this.jump(BL);
            this.aim(call, this.scatter_start);
        });
    }

    /// Emits the body of a subroutine that stores lane by lane, skipping lanes that are masked off or out of range. It
    /// takes the indices, the values and the mask in the temporaries, in that order.
    pub(super) fn scatter_routine(&mut self) {
        let [index, value, mask] = TEMPORARIES;
        self.scatter_start = self.position();
        for lane in 0..LANES {
            self.extract(TESTED, mask, lane);
            let masked = self.jump(CBZ | TESTED.0);
            self.extract(PLACE, index, lane);
            let outside = self.jump_if_outside(PLACE);
            self.move_lane(STORE_LANE, value, lane);
            self.land(masked);
            self.land(outside);
        }
    }
}
