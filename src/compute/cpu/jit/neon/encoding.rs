//! A64 instructions. Each is one word: an opcode from the Arm Architecture Reference Manual, with its registers at
//! fixed places.
//!
//! ```text
//!  31        21 20  16 15    10 9    5 4    0
//! +------------+------+--------+------+------+
//! |   opcode   |  Rm  | opcode |  Rn  |  Rd  |     Rd = Rn op Rm
//! +------------+------+--------+------+------+
//! ```

use rustc_hash::FxHashMap;

use crate::compute::cpu::jit::assembler::{Jump, Vector};
use crate::compute::cpu::prelude::RowWord;

pub(super) const LANES: u32 = 4;

/// A general register.
#[derive(Clone, Copy)]
pub(super) struct General(pub(super) u32);

// These three, and the root's row, hold the arguments of the generated function throughout.
pub(super) const SLOTS: General = General(0);
pub(super) const MEMORIES: General = General(2);
pub(super) const POOL: General = General(3);
/// For an address whose offset is too large for its instruction.
const FAR: General = General(9);
/// For a word that is about to be tested.
pub(super) const TESTED: General = General(11);
pub(super) const STACK: General = General(31);

/// For the steps between an operation's operands and its result.
pub(super) const SCRATCH: [Vector; 2] = [Vector(30), Vector(31)];

/// The address of the current table row at a depth. The root's is the table itself.
pub(super) fn row(depth: u8) -> General {
    General(if depth == 0 { 1 } else { 3 + u32::from(depth) })
}

/// A number of bytes past a register.
#[derive(Clone, Copy)]
pub(super) struct Offset(pub(super) General, pub(super) u32);

pub(super) fn table_word(word: RowWord) -> Offset {
    Offset(row(word.depth), 4 * word.offset)
}

/// A load or a store with an unsigned offset, which counts in the size of what is moved.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    opcode: u32,
    bytes: u32,
}

pub(super) const LOAD_VECTOR: Transfer = Transfer { opcode: 0x3dc0_0000, bytes: 16 };
pub(super) const STORE_VECTOR: Transfer = Transfer { opcode: 0x3d80_0000, bytes: 16 };
pub(super) const LOAD_WORD: Transfer = Transfer { opcode: 0xb940_0000, bytes: 4 };
pub(super) const LOAD_ADDRESS: Transfer = Transfer { opcode: 0xf940_0000, bytes: 8 };

/// Each jumps if its register is zero, or is not; or if the last comparison found its first operand higher.
pub(super) const CBZ: u32 = 0xb400_0000;
pub(super) const CBNZ: u32 = 0xb500_0000;
pub(super) const B_HI: u32 = 0x5400_0008;
pub(super) const B: u32 = 0x1400_0000;
pub(super) const BL: u32 = 0x9400_0000;

pub(super) struct Neon {
    /// Vectors per slot.
    pub(super) parts: u32,
    pub(super) words: Vec<u32>,
    /// Whole vectors. The first holds the lane numbers.
    pub(super) pool: Vec<u32>,
    /// The place in the pool of each constant that has been added.
    pooled: FxHashMap<u32, u32>,
    /// What was last broadcast to the second temporary, if that was a constant.
    pub(super) second_constant: Option<u32>,
    /// Where the routine for scattered stores starts.
    pub(super) scatter_start: usize,
}

impl Neon {
    pub(super) fn new(parts: u32) -> Neon {
        let (pool, pooled) = ((0..LANES).collect(), FxHashMap::default());
        Neon { parts, words: Vec::new(), pool, pooled, second_constant: None, scatter_start: 0 }
    }

    pub(super) fn emit(&mut self, opcode: u32, [d, n, m]: [u32; 3]) {
        self.words.push(opcode | m << 16 | n << 5 | d);
    }

    pub(super) fn emit2(&mut self, opcode: u32, to: Vector, from: Vector) {
        self.emit(opcode, [to.0, from.0, 0]);
    }

    pub(super) fn emit3(&mut self, opcode: u32, to: Vector, a: Vector, b: Vector) {
        self.emit(opcode, [to.0, a.0, b.0]);
    }

    /// A vector with these bits in every lane.
    pub(super) fn constant(&mut self, bits: u32) -> Offset {
        let place = self.pooled.entry(bits).or_insert_with(|| {
            self.pool.extend([bits; LANES as usize]);
            self.pool.len() as u32 - LANES
        });
        Offset(POOL, 4 * *place)
    }

    pub(super) fn set(&mut self, to: General, number: u32) {
        const MOVZ: u32 = 0xd280_0000;
        const MOVK_HIGH: u32 = 0xf2a0_0000;
        self.emit(MOVZ, [to.0, number & 0xffff, 0]);
        if number > 0xffff {
            self.emit(MOVK_HIGH, [to.0, number >> 16, 0]);
        }
    }

    /// `base` plus `index` times 2 to the `shift`.
    pub(super) fn add_shifted(&mut self, to: General, base: General, index: General, shift: u32) {
        const ADD: u32 = 0x8b00_0000;
        self.emit(ADD | shift << 10, [to.0, base.0, index.0]);
    }

    pub(super) fn add(&mut self, to: General, Offset(base, bytes): Offset) {
        const ADD_IMMEDIATE: u32 = 0x9100_0000;
        if bytes < 1 << 12 {
            return self.emit(ADD_IMMEDIATE | bytes << 10, [to.0, base.0, 0]);
        }
        self.set(FAR, bytes);
        self.add_shifted(to, base, FAR, 0);
    }

    pub(super) fn transfer(&mut self, Transfer { opcode, bytes }: Transfer, register: u32, at: Offset) {
        if at.1 / bytes < 1 << 12 {
            return self.emit(opcode | (at.1 / bytes) << 10, [register, at.0.0, 0]);
        }
        self.add(FAR, at);
        self.emit(opcode, [register, FAR.0, 0]);
    }

    pub(super) fn load_to_all_lanes(&mut self, to: Vector, at: Offset) {
        const LD1R: u32 = 0x4d40_c800;
        self.add(FAR, at);
        self.emit(LD1R, [to.0, FAR.0, 0]);
    }

    /// Leaves zero in [`TESTED`] if all of `vector` is zero. Overwrites the first scratch vector.
    pub(super) fn test(&mut self, vector: Vector) {
        const UMAXP: u32 = 0x6ea0_a400;
        const FMOV_TO_GENERAL: u32 = 0x9e66_0000;
        self.emit3(UMAXP, SCRATCH[0], vector, vector);
        self.emit(FMOV_TO_GENERAL, [TESTED.0, SCRATCH[0].0, 0]);
    }

    /// A jump is known by its own position. A conditional one reaches 1 MiB, and the others 128.
    pub(super) fn jump(&mut self, instruction: u32) -> Jump {
        self.words.push(instruction);
        Jump(self.words.len() - 1)
    }

    pub(super) fn aim(&mut self, Jump(from): Jump, to: usize) {
        let (distance, word) = (to.wrapping_sub(from) as u32, &mut self.words[from]);
        *word |= if [B, BL].contains(word) { distance & 0x03ff_ffff } else { (distance & 0x7_ffff) << 5 };
    }
}
