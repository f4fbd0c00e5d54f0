//! Translates a [`Program`] to AVX2 or AVX-512 code that gives the same bits as the VM.
//!
//! A slot is several vectors, one per row of the tile, and each step is emitted once for each. Those copies
//! are independent, which hides the latency of shader maths. Registers cache slots in groups of that size.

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

pub(super) fn compile(program: &Program, isa: Isa) -> Option<Function> {
    let wide = match isa.level() {
        Level::Baseline => return None,
        Level::Avx2 => false,
        Level::Avx512 => true,
    };
    Function::new(program, translate::translate(program, wide))
}
