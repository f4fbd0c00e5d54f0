//! Loads and stores of one vector.
//!
//! Each lane has its own index. If the indices are consecutive and all inside the buffer, one vector move accesses
//! them as a *block*. Otherwise a load clamps the indices and gathers, and a store calls a routine that writes lane
//! by lane. The index's [`LanePattern`] says which tests to emit:
//!
//! ```text
//! pattern           example index        tested at run time
//! Counting          y * width + x        that the block is inside the buffer
//! MostlyCounting    min(x, width - 1)    that the indices are consecutive, and then as above
//! Same, Scattered   a hash of x          nothing: there is no block path
//! ```

use iced_x86::Code::*;
use iced_x86::{Instruction, MemoryOperand, Register};

use super::encoding::{BROADCAST, MEMORIES, STORE, X86, X86Location, at, word};
use crate::compute::cpu::jit::assembler::{Assembler, Jump, Location, TEMPORARIES, Vector};
use crate::compute::cpu::memory::View;
use crate::compute::cpu::op::Op;
use crate::compute::cpu::ssa::{LanePattern, Memory};

/// The address of the first word of the memory that is being accessed.
const WORDS: Register = Register::R8;
/// The address of the view that is being accessed.
const VIEW: Register = Register::R9;

/// How far past a block the buffer is prefetched. A prefetch past its end does nothing.
const PREFETCH_BYTES: i64 = 3072;

fn last_index() -> MemoryOperand {
    at(VIEW, View::LAST_INDEX_OFFSET)
}

impl X86 {
    /// Points [`VIEW`] and [`WORDS`] at `memory`, for the loads or stores that follow.
    pub(super) fn point_at(&mut self, memory: Memory) {
        self.emit(Instruction::with2(Lea_r64_m, VIEW, at(MEMORIES, memory.index() * size_of::<View>())));
        self.emit(Instruction::with2(Mov_r64_rm64, WORDS, at(VIEW, 0)));
    }

    /// Emits code that falls through, with the first index in `rax`, if the indices are a block inside the buffer.
    /// Returns the jumps that are taken otherwise. May overwrite `spare`.
    fn jump_unless_contiguous(&mut self, pattern: LanePattern, index: Vector, spare: Vector) -> Vec<Jump> {
        let (low, mut jumps) = (Register::XMM0 + index.0, Vec::new());
        // Compare the indices with the first index plus 0, 1, 2 ...
        if pattern != LanePattern::Counting {
            self.emit(Instruction::with2(self.code(BROADCAST), self.register(spare), low));
            self.operate(Op::IAdd, spare, &[Location::Register(spare), self.lane_numbers()]);
            self.operate(Op::Xor, spare, &[spare, index].map(Location::Register));
            self.test(spare);
            jumps.push(self.jump(Jne_rel32_64));
        }
        let extract = if self.wide { EVEX_Vmovd_rm32_xmm } else { VEX_Vmovd_rm32_xmm };
        self.emit(Instruction::with2(extract, Register::EAX, low));
        self.emit(Instruction::with2(Lea_r64_m, Register::R10, at(Register::RAX, self.lanes() as usize - 1)));
        self.emit(Instruction::with2(Cmp_r64_rm64, Register::R10, last_index()));
        jumps.push(self.jump(Ja_rel32_64));
        jumps
    }

    /// Emits `block` behind the tests that `pattern` calls for, and `general` for all other indices.
    fn access(
        &mut self,
        pattern: LanePattern,
        [index, spare]: [Vector; 2],
        block: impl FnOnce(&mut Self, MemoryOperand),
        general: impl FnOnce(&mut Self) + 'static,
    ) {
        if matches!(pattern, LanePattern::Same | LanePattern::Scattered) {
            return general(self);
        }
        let scattered = self.jump_unless_contiguous(pattern, index, spare);
        // A tile reads several rows at once, which the processor's own prefetcher does not follow.
        let ahead =
            MemoryOperand::with_base_index_scale_displ_size(WORDS, Register::RAX, 4, PREFETCH_BYTES, 1);
        self.emit(Instruction::with1(Prefetcht0_m8, ahead));
        block(self, word(WORDS, Register::RAX));
        self.detour(scattered, general);
    }

    pub(super) fn gather(&mut self, pattern: LanePattern, to: Vector, index: X86Location) {
        let [own, clamped, spare] = TEMPORARIES;
        let index = self.in_register(index, own);
        let gather = move |this: &mut Self| {
            this.emit2(BROADCAST, clamped, Location::Memory(last_index()));
            this.operate(Op::UMin, clamped, &[clamped, index].map(Location::Register));
            // A gather merges into its target. Zeroing the target breaks the dependency on its old value.
            this.operate(Op::Xor, to, &[Location::Register(to); 2]);
            // A gather needs a mask of all ones, and clears it: `k1` with AVX-512, and `spare` with AVX2.
            let (to, address) = (this.register(to), word(WORDS, this.register(clamped)));
            if this.wide {
                this.emit(Instruction::with3(VEX_Kxnorw_kr_kr_kr, Register::K1, Register::K0, Register::K0));
                this.emit_masked(Instruction::with2(EVEX_Vpgatherdd_zmm_k1_vm32z, to, address));
            } else {
                this.operate(Op::IEq, spare, &[Location::Register(clamped); 2]);
                this.emit(Instruction::with3(
                    VEX_Vpgatherdd_ymm_vm32y_ymm,
                    to,
                    address,
                    this.register(spare),
                ));
            }
        };
        self.access(pattern, [index, spare], |this, block| this.copy(to, Location::Memory(block)), gather);
    }

    pub(super) fn scatter(&mut self, pattern: LanePattern, [index, value, mask]: [X86Location; 3]) {
        let [index_register, value_register, mask_register] = TEMPORARIES;
        let first = self.in_register(index, index_register);
        let block = |this: &mut Self, block| {
            let (value, mask) =
                (this.in_register(value, value_register), this.in_register(mask, mask_register));
            if this.wide {
                this.mask_from(mask);
                this.emit_masked(Instruction::with2(STORE.1, block, this.register(value)));
            } else {
                let (mask, value) = (this.register(mask), this.register(value));
                // A masked store takes twenty times as long as a plain one on AMD, and most masks are full.
                this.emit(Instruction::with2(VEX_Vmovmskps_r32_ymm, Register::R10D, mask));
                this.emit(Instruction::with2(Cmp_rm8_imm8, Register::R10L, 0xff));
                let partial = this.jump(Jne_rel32_64);
                this.emit(Instruction::with2(STORE.0, block, value));
                this.detour(vec![partial], move |this| {
                    this.emit(Instruction::with3(VEX_Vpmaskmovd_m256_ymm_ymm, block, mask, value));
                });
            }
        };
        let one_by_one = move |this: &mut Self| {
            for (register, source) in TEMPORARIES.into_iter().zip([Location::Register(first), value, mask]) {
                this.copy(register, source);
            }
            this.jump_to(Call_rel32_64, this.scatter_start);
        };
        // Testing for consecutive indices needs a spare register, and only the mask's temporary can be free. If a
        // broadcast mask occupies it, the block path is left out.
        let mask_holds_it = matches!(mask, Location::Register(vector) if vector == mask_register);
        let pattern = if mask_holds_it && pattern == LanePattern::MostlyCounting {
            LanePattern::Scattered
        } else {
            pattern
        };
        self.access(pattern, [first, mask_register], block, one_by_one);
    }

    /// Emits a subroutine that stores lane by lane, skipping lanes that are masked off or out of range. It takes
    /// the indices, the values and the mask in the temporaries, in that order.
    pub(super) fn scatter_routine(&mut self) {
        // Room for the three temporaries, at the 64 bytes of an AVX-512 vector.
        const STACK: u32 = 3 * 64;
        self.scatter_start = self.position;
        let (lane, stack) = (Register::R10, Register::RSP);
        let spilled =
            |operand: i64| MemoryOperand::with_base_index_scale_displ_size(stack, lane, 4, operand * 64, 1);
        self.emit(Instruction::with2(Sub_rm64_imm32, stack, STACK));
        for (operand, vector) in TEMPORARIES.into_iter().enumerate() {
            self.store(at(stack, operand * 64), vector);
        }
        self.emit(Instruction::with2(Xor_r64_rm64, lane, lane));
        let top = self.position();
        self.emit(Instruction::with2(Cmp_rm32_imm8, spilled(2), 0));
        let masked = self.jump(Je_rel32_64);
        self.emit(Instruction::with2(Mov_r32_rm32, Register::EAX, spilled(0)));
        self.emit(Instruction::with2(Cmp_r64_rm64, Register::RAX, last_index()));
        let outside = self.jump(Ja_rel32_64);
        self.emit(Instruction::with2(Mov_r32_rm32, Register::R11D, spilled(1)));
        self.emit(Instruction::with2(Mov_rm32_r32, word(WORDS, Register::RAX), Register::R11D));
        self.land(masked);
        self.land(outside);
        self.emit(Instruction::with1(Inc_rm64, lane));
        self.emit(Instruction::with2(Cmp_rm64_imm8, lane, self.lanes()));
        self.jump_to(Jb_rel32_64, top);
        self.emit(Instruction::with2(Add_rm64_imm32, stack, STACK));
        self.emit(Ok(Instruction::with(Retnq)));
    }
}
