//! A thin layer over the encoder that hides the difference between 256-bit VEX and 512-bit EVEX code.

use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};
use rustc_hash::FxHashMap;

use crate::compute::cpu::jit::assembler::{Assembled, Assembler, Jump, Location, Vector};
use crate::compute::cpu::prelude::{MAX_TABLE_DEPTH, RowWord};

/// Each points at the middle of a *window* of the slots, and the last serves all that follow too. A large kernel runs
/// as fast as its code can be fetched, and a slot in a window takes three bytes fewer to name. The first arrives as the
/// address of the first slot.
pub(super) const SLOTS: [Register; 2] = [Register::RDI, Register::RBP];
/// How far a displacement of one byte reaches with AVX-512, each way.
pub(super) const REACH: usize = 128 * 64;
// These two, and `ROWS[0]`, hold the arguments of the generated function throughout.
pub(super) const MEMORIES: Register = Register::RDX;
const POOL: Register = Register::RCX;
/// The address of the current table row at each depth. The first is the root row, and so the table itself. The
/// others are callee-saved, so the generated function pushes and pops them.
pub(super) const ROWS: [Register; MAX_TABLE_DEPTH + 1] =
    [Register::RSI, Register::RBX, Register::R12, Register::R13, Register::R14, Register::R15];

pub(super) type X86Location = Location<MemoryOperand>;

/// One instruction in its AVX2 and its AVX-512 encoding.
#[derive(Clone, Copy)]
pub(super) struct Mnemonic(pub(super) Code, pub(super) Code);

pub(super) const LOAD: Mnemonic = Mnemonic(Code::VEX_Vmovups_ymm_ymmm256, Code::EVEX_Vmovups_zmm_k1z_zmmm512);
pub(super) const STORE: Mnemonic =
    Mnemonic(Code::VEX_Vmovups_ymmm256_ymm, Code::EVEX_Vmovups_zmmm512_k1z_zmm);
pub(super) const BROADCAST: Mnemonic =
    Mnemonic(Code::VEX_Vpbroadcastd_ymm_xmmm32, Code::EVEX_Vpbroadcastd_zmm_k1z_xmmm32);

pub(super) struct X86 {
    /// AVX-512 rather than AVX2.
    pub(super) wide: bool,
    /// Vectors per slot.
    pub(super) parts: u32,
    encoder: Encoder,
    pub(super) position: usize,
    /// Where the routine for scattered stores starts.
    pub(super) scatter_start: usize,
    /// The position of the end of each jump, and of its target.
    pub(super) jumps: Vec<(usize, usize)>,
    /// The constant pool. It starts with the lane numbers, 0 to 15.
    pool: Vec<u32>,
    /// The index in the pool of each constant that has been added.
    pooled: FxHashMap<u32, usize>,
    detours: Vec<Detour>,
}

/// Code for a rare case. It is emitted after all else, so that the usual case runs straight on with no jump.
struct Detour {
    entries: Vec<Jump>,
    emit: Box<dyn FnOnce(&mut X86)>,
    /// The position that it returns to.
    resume: usize,
}

pub(super) fn at(base: Register, offset: usize) -> MemoryOperand {
    MemoryOperand::with_base_displ_size(base, offset as i64, u32::from(offset != 0))
}

/// The word at `index` of the array at `base`.
pub(super) fn word(base: Register, index: Register) -> MemoryOperand {
    MemoryOperand::with_base_index_scale(base, index, 4)
}

pub(super) fn table_word(word: RowWord) -> MemoryOperand {
    at(ROWS[word.depth as usize], word.offset as usize * 4)
}

impl X86 {
    pub(super) fn new(wide: bool, parts: u32) -> Self {
        let (pool, pooled) = ((0..16).collect(), FxHashMap::default());
        X86 {
            wide,
            parts,
            encoder: Encoder::new(64),
            position: 0,
            scatter_start: 0,
            jumps: Vec::new(),
            pool,
            pooled,
            detours: Vec::new(),
        }
    }

    /// Emits the detours, and gives each jump its displacement.
    pub(super) fn link(mut self) -> Assembled {
        for Detour { entries, emit, resume } in std::mem::take(&mut self.detours) {
            entries.into_iter().for_each(|jump| self.land(jump));
            emit(&mut self);
            self.jump_back(resume);
        }
        let mut code = self.encoder.take_buffer();
        // A jump's last four bytes are its displacement, measured from its end.
        for &(end, target) in &self.jumps {
            code[end - 4..end].copy_from_slice(&(target as i32 - end as i32).to_le_bytes());
        }
        Assembled { code, tile: [self.lanes(), self.parts], pool: self.pool }
    }

    /// The lanes in one vector.
    pub(super) fn lanes(&self) -> u32 {
        if self.wide { 16 } else { 8 }
    }

    pub(super) fn register(&self, vector: Vector) -> Register {
        (if self.wide { Register::ZMM0 } else { Register::YMM0 }) + vector.0
    }

    pub(super) fn code(&self, Mnemonic(avx2, avx512): Mnemonic) -> Code {
        if self.wide { avx512 } else { avx2 }
    }

    pub(super) fn constant(&mut self, bits: u32) -> MemoryOperand {
        let index = *self.pooled.entry(bits).or_insert_with(|| {
            self.pool.push(bits);
            self.pool.len() - 1
        });
        at(POOL, index * 4)
    }

    pub(super) fn lane_numbers(&self) -> X86Location {
        Location::Memory(at(POOL, 0))
    }

    pub(super) fn emit(&mut self, instruction: Result<Instruction, IcedError>) {
        let length = instruction.and_then(|instruction| self.encoder.encode(&instruction, 0));
        self.position += length.expect("the JIT asks only for valid instructions");
    }

    /// Emits an instruction that is predicated on `k1`.
    pub(super) fn emit_masked(&mut self, instruction: Result<Instruction, IcedError>) {
        self.emit(instruction.map(|mut instruction| {
            instruction.set_op_mask(Register::K1);
            instruction
        }));
    }

    /// `code` must be a form with a 32-bit displacement. A jump is known by the position of its end.
    pub(super) fn jump(&mut self, code: Code) -> Jump {
        self.emit(Instruction::with_branch(code, 0));
        Jump(self.position)
    }

    /// Makes `entries` go to the code that `emit` gives, and then on to the next instruction that is emitted.
    pub(super) fn detour(&mut self, entries: Vec<Jump>, emit: impl FnOnce(&mut Self) + 'static) {
        self.detours.push(Detour { entries, emit: Box::new(emit), resume: self.position });
    }

    pub(super) fn jump_to(&mut self, code: Code, target: usize) {
        let Jump(end) = self.jump(code);
        self.jumps.push((end, target));
    }

    /// Emits an instruction with two operands.
    pub(super) fn emit2(&mut self, mnemonic: Mnemonic, to: Vector, from: X86Location) {
        let (code, to) = (self.code(mnemonic), self.register(to));
        self.emit(match from {
            Location::Register(from) => Instruction::with2(code, to, self.register(from)),
            Location::Memory(from) => Instruction::with2(code, to, from),
        });
    }

    /// Emits an instruction with three operands and perhaps an immediate byte. `to` may be a mask register.
    pub(super) fn emit3(
        &mut self,
        mnemonic: Mnemonic,
        to: Register,
        a: Vector,
        b: X86Location,
        immediate: Option<u32>,
    ) {
        let (code, a) = (self.code(mnemonic), self.register(a));
        self.emit(match (b, immediate) {
            (Location::Register(b), None) => Instruction::with3(code, to, a, self.register(b)),
            (Location::Memory(b), None) => Instruction::with3(code, to, a, b),
            (Location::Register(b), Some(byte)) => Instruction::with4(code, to, a, self.register(b), byte),
            (Location::Memory(b), Some(byte)) => Instruction::with4(code, to, a, b, byte),
        });
    }

    /// Sets `k1` to the lanes of `vector` that are not zero.
    pub(super) fn mask_from(&mut self, vector: Vector) {
        let vector = self.register(vector);
        self.emit(Instruction::with3(Code::EVEX_Vptestmd_kr_k1_zmm_zmmm512b32, Register::K1, vector, vector));
    }

    /// Sets the zero flag if all of `vector` is zero.
    pub(super) fn test(&mut self, vector: Vector) {
        if self.wide {
            self.mask_from(vector);
            self.emit(Instruction::with2(Code::VEX_Kortestw_kr_kr, Register::K1, Register::K1));
        } else {
            let vector = self.register(vector);
            self.emit(Instruction::with2(Code::VEX_Vptest_ymm_ymmm256, vector, vector));
        }
    }
}
