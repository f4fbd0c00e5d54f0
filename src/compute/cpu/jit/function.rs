//! Owns machine code and calls it. The memory is writable, then executable, never both.
#![expect(unsafe_code, reason = "calls generated code")]

use memmap2::{Mmap, MmapMut};

use super::assembler::Assembled;
use crate::compute::cpu::memory::View;
use crate::compute::cpu::program::{Program, Step};
use crate::compute::cpu::vm::CacheLine;

/// Takes the slots, the table, the memories and the pool. It uses the System V convention even on Windows, because that
/// has no vector registers to preserve. The arguments arrive in `rdi`, `rsi`, `rdx` and `rcx`.
#[cfg(target_arch = "x86_64")]
type EntryPoint = unsafe extern "sysv64" fn(*mut CacheLine, *const u32, *const View, *const u32);
/// The arguments arrive in `x0` to `x3`.
#[cfg(target_arch = "aarch64")]
type EntryPoint = unsafe extern "C" fn(*mut CacheLine, *const u32, *const View, *const u32);

/// Runs code for another processor. It takes the code, and then the code's own arguments.
#[cfg(test)]
type Emulator = fn(&[u8], &[u8], &[u32], &[View], &[u32]);

pub(in crate::compute::cpu) struct Function {
    code: Mmap,
    pool: Vec<u32>,
    tile: [u32; 2],
    /// The cache lines that the program's slots take up.
    slot_lines: usize,
    /// The `Memory::index` of each memory that the code accesses, with true for a store and false for a load.
    memories: Vec<(usize, bool)>,
    #[cfg(test)]
    emulator: Option<Emulator>,
}

/// Copies `code` into executable memory, if the system allows that.
pub(super) fn executable(code: &[u8]) -> Option<Mmap> {
    let mut memory = MmapMut::map_anon(code.len()).ok()?;
    memory.copy_from_slice(code);
    // SAFETY: it is given the bounds of a live mapping. Arm's instruction cache does not see writes by itself.
    #[cfg(target_arch = "aarch64")]
    unsafe { clear_cache::clear_cache(memory.as_ptr_range().start, memory.as_ptr_range().end) }
        .then_some(())?;
    memory.make_exec().ok()
}

impl Function {
    pub(super) fn new(program: &Program, Assembled { code, pool, tile }: Assembled) -> Option<Self> {
        let mut memories: Vec<_> = (program.steps.iter())
            .filter_map(|step| match step {
                Step::Load { memory, .. } => Some((memory.index(), false)),
                Step::Store { memory, .. } => Some((memory.index(), true)),
                _ => None,
            })
            .collect();
        memories.sort_unstable();
        memories.dedup();
        let slot_lines = (program.slot_count * (tile[0] * tile[1]) as usize).div_ceil(16);
        Some(Function {
            code: executable(&code)?,
            pool,
            tile,
            slot_lines,
            memories,
            #[cfg(test)]
            emulator: None,
        })
    }

    #[cfg(all(test, target_arch = "x86_64", target_os = "linux"))]
    pub(super) fn emulated_by(self, emulator: Emulator) -> Function {
        Function { emulator: Some(emulator), ..self }
    }

    /// Width and height, in lanes.
    pub(in crate::compute::cpu) fn tile(&self) -> [u32; 2] {
        self.tile
    }

    /// `table` must come from the prelude that was compiled with this program.
    pub(in crate::compute::cpu) fn call(&self, slots: &mut [CacheLine], table: &[u32], memories: &[View]) {
        assert!(slots.len() >= self.slot_lines);
        assert!(self.memories.iter().all(|&(index, written)| memories[index].is_writable() || !written));
        #[cfg(test)]
        if let Some(emulate) = self.emulator {
            return emulate(&self.code, bytemuck::cast_slice(slots), table, memories, &self.pool);
        }
        // SAFETY: the code is for an `Isa` that this processor has. It stays within the slots and memories
        // checked above, as it bounds every index by its view. It leaves each loop on or before the row where
        // the prelude did, so it reads only rows that exist.
        unsafe {
            let entry = std::mem::transmute::<*const u8, EntryPoint>(self.code.as_ptr());
            entry(slots.as_mut_ptr(), table.as_ptr(), memories.as_ptr(), self.pool.as_ptr());
        }
    }
}
