//! Uses the vector registers as a write-back cache of slots.
//!
//! Every slot has a home in memory. The registers, apart from three temporaries, are divided into *groups* with one
//! register for each part of a slot. With AVX2 and four parts:
//!
//! ```text
//! ymm0-2        ymm3-6     ymm7-10    ymm11-14    ymm15
//! temporaries   group 0    group 1    group 2     unused
//! ```
//!
//! A computed result goes to a group, and is *dirty* until it is spilled to memory. An operand that is not cached is
//! read from memory, and does not enter the cache. A result is spilled only if it is still live when its group is
//! taken or control flow intervenes. A short-lived result therefore never reaches memory.
//!
//! When no group is free, a clean one is evicted before a dirty one, and among those the one whose next read is
//! furthest away. All of this happens at compile time.

use super::assembler::{Assembler, TEMPORARIES, Vector};
use crate::compute::cpu::program::{Operand, Program, ResultSlot};

#[derive(Clone, Copy)]
struct Cached {
    target: ResultSlot,
    /// The index of the step that computed the value.
    written: u32,
    /// The slot's memory is out of date.
    dirty: bool,
}

/// Which step's result each group holds.
pub(super) struct Snapshot(Vec<Option<u32>>);

pub(super) struct Registers {
    parts: u32,
    groups: Vec<Option<Cached>>,
    /// For each slot, the steps that read it, in order.
    readers: Vec<Vec<u32>>,
}

impl Registers {
    pub(super) fn new(program: &Program, assembler: &impl Assembler) -> Self {
        let mut readers = vec![Vec::new(); program.slot_count];
        for (at, step) in (0..).zip(&program.steps) {
            for operand in step.operands() {
                if let Operand::Slot(slot) = operand {
                    readers[slot as usize].push(at);
                }
            }
        }
        let parts = assembler.parts();
        Registers { parts, groups: vec![None; (assembler.spare_registers() / parts) as usize], readers }
    }

    pub(super) fn vector(&self, group: usize, part: u32) -> Vector {
        Vector(TEMPORARIES.len() as u32 + group as u32 * self.parts + part)
    }

    /// The group that caches `slot`.
    pub(super) fn find(&self, slot: u32) -> Option<usize> {
        self.groups.iter().position(|group| group.is_some_and(|cached| cached.target.slot == slot))
    }

    /// Picks the group for the result of step `now`, and spills its content if that is still needed. The step can
    /// still read the old content, until [`Self::assign`].
    pub(super) fn choose(
        &mut self,
        assembler: &mut impl Assembler,
        now: u32,
        to: ResultSlot,
        operands: &[Operand],
    ) -> usize {
        // Spent: not read after this step, or about to be overwritten by it.
        let is_spent = |cached: Cached| cached.target.live_until <= now || cached.target.slot == to.slot;
        let is_operand = |cached: Cached| operands.contains(&Operand::Slot(cached.target.slot));
        // The highest (rank, next read) wins. The ranks: 3 a spent operand, 2 free or spent, 1 clean, 0 dirty.
        let preference = |group: &usize| match self.groups[*group] {
            // Reusing an operand's registers saves a move for instructions that overwrite an operand.
            Some(cached) if is_spent(cached) => (2 + u8::from(is_operand(cached)), 0),
            None => (2, 0),
            Some(cached) => {
                let readers = &self.readers[cached.target.slot as usize];
                let next = readers.get(readers.partition_point(|&reader| reader <= now));
                (u8::from(!cached.dirty), next.copied().unwrap_or(u32::MAX))
            }
        };
        let group = (0..self.groups.len()).max_by_key(preference).expect("there are registers");
        if self.groups[group].is_some_and(|cached| !is_spent(cached)) {
            self.save(assembler, group);
        }
        group
    }

    /// Records that `group` now holds the result of step `now`.
    pub(super) fn assign(&mut self, group: usize, now: u32, target: ResultSlot) {
        self.forget(target.slot);
        self.groups[group] = Some(Cached { target, written: now, dirty: true });
    }

    /// Drops a slot from the cache without spilling it.
    pub(super) fn forget(&mut self, slot: u32) {
        if let Some(group) = self.find(slot) {
            self.groups[group] = None;
        }
    }

    /// Spills a group if it is dirty. The slot stays cached.
    fn save(&mut self, assembler: &mut impl Assembler, group: usize) {
        if let Some(cached) = &mut self.groups[group]
            && std::mem::take(&mut cached.dirty)
        {
            let slot = cached.target.slot;
            (0..self.parts)
                .for_each(|part| assembler.store(assembler.slot(slot, part), self.vector(group, part)));
        }
    }

    /// Spills every slot that is live after step `end`.
    pub(super) fn save_live_after(&mut self, assembler: &mut impl Assembler, end: u32) {
        for group in 0..self.groups.len() {
            if self.groups[group].is_some_and(|cached| cached.target.live_until > end) {
                self.save(assembler, group);
            }
        }
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot(self.groups.iter().map(|group| group.map(|cached| cached.written)).collect())
    }

    /// Where two paths meet, keeps only what both have in registers.
    pub(super) fn join(&mut self, other: &Snapshot) {
        for (group, &written) in self.groups.iter_mut().zip(&other.0) {
            *group = group.filter(|cached| Some(cached.written) == written);
        }
    }

    pub(super) fn clear(&mut self) {
        self.groups.fill(None);
    }
}
