//! Translates a [`Program`] to AVX2 or AVX-512 code that gives the same bits as the VM.
//!
//! A vector has 8 lanes with AVX2, and 16 with AVX-512. A tile is one vector wide and up to four rows high, so a slot
//! is up to four vectors, called its *parts*. Each step is emitted once for each part. Those copies are independent,
//! so the processor overlaps them, which hides the latency of shader maths. With four parts, and all three slots in
//! registers, one step `c <- FAdd(a, b)` is:
//!
//! ```text
//! vaddps ymm11, ymm3, ymm7
//! vaddps ymm12, ymm4, ymm8
//! vaddps ymm13, ymm5, ymm9
//! vaddps ymm14, ymm6, ymm10
//! ```
//!
//! Translation is one pass over the steps. `translate.rs` drives it and lays out loops and branches, `registers.rs`
//! decides which slots are in registers, `arithmetic.rs` and `access.rs` choose the instructions, and `assembler.rs`
//! encodes them. `function.rs` makes the result executable and calls it.

mod access;
mod arithmetic;
mod assembler;
mod function;
mod registers;
mod translate;

pub(super) use self::function::Function;
use super::isa::{Isa, Level};
use super::program::Program;

/// Whether there is a JIT for `isa`, and the system lets it have executable memory.
pub(super) fn works(isa: Isa) -> bool {
    isa.level() >= Level::Avx2 && function::executable(&[0]).is_some()
}

/// `None` if there is no JIT for `isa`, or the system refuses executable memory.
pub(super) fn compile(program: &Program, isa: Isa) -> Option<Function> {
    let wide = match isa.level() {
        Level::Baseline => return None,
        Level::Avx2 => false,
        Level::Avx512 => true,
    };
    Function::new(program, translate::translate(program, wide))
}
