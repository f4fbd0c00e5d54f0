//! Translates a [`Program`] to AVX2, AVX-512 or NEON code that gives the same bits as the VM.
//!
//! A vector has 4 lanes with NEON, 8 with AVX2, and 16 with AVX-512. A tile is one vector wide and up to four rows high,
//! so a slot is up to four vectors, called its *parts*. Each step is emitted once for each part. Those copies are independent,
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
//! decides which slots are in registers, and an [`Assembler`](assembler::Assembler) for the processor emits the
//! instructions. `function.rs` makes the result executable and calls it.

mod assembler;
mod conditions;
mod function;
#[cfg(any(target_arch = "aarch64", all(test, target_os = "linux")))]
mod neon;
mod registers;
mod translate;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(super) use self::function::Function;
use self::translate::translate;
use super::isa::{Isa, Level};
use super::program::Program;

/// Whether there is a JIT for `isa`, and the system lets it have executable memory.
pub(super) fn works(isa: Isa) -> bool {
    (isa.level() >= Level::Avx2 || cfg!(target_arch = "aarch64")) && function::executable(&[0]).is_some()
}

/// `None` if there is no JIT for `isa`, or the system refuses executable memory.
pub(super) fn compile(program: &Program, isa: Isa) -> Option<Function> {
    match isa.level() {
        #[cfg(target_arch = "x86_64")]
        level @ (Level::Avx2 | Level::Avx512) => {
            Function::new(program, translate(program, x86::assembler(program, level == Level::Avx512))?)
        }
        #[cfg(target_arch = "aarch64")]
        Level::Baseline => Function::new(program, translate(program, neon::assembler(program))?),
        #[cfg(all(test, target_arch = "x86_64", target_os = "linux"))]
        Level::Baseline => {
            let function = Function::new(program, translate(program, neon::assembler(program))?);
            Some(function.expect("a test must not fall back to the VM").emulated_by(neon::emulator::call))
        }
        #[cfg(not(all(test, target_arch = "x86_64", target_os = "linux")))]
        _ => None,
    }
}
