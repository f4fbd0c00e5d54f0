//! What the search leaves for one block: its best encoding, not yet laid out as bits.

use bytemuck::{Pod, Zeroable};

/// `save` in `search.wgsl` writes these 16 words.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Found {
    /// The sum of the squared errors of the block's bytes. Later sweeps read it.
    error: f32,
    /// ```text
    ///  31  30 29         20 19   16 15   12 11    8 7      0
    /// |family| arrangement | mode 2| mode 1| mode 0|  rate  |
    /// ```
    choices: u32,
    /// The endpoints of each partition, as `endpoints.wgsl` holds them.
    pub(super) endpoints: [[u8; 8]; 3],
    /// For each texel, the step of its weight in each of the two planes.
    pub(super) steps: [u8; 32],
}

impl Found {
    pub(super) const WORDS: usize = size_of::<Found>() / 4;

    pub(super) fn family(&self) -> u32 {
        self.choices >> 30
    }

    /// The channel that has the second plane, or the position of the partition pattern in its family.
    pub(super) fn arrangement(&self) -> u32 {
        self.choices >> 20 & 0x3ff
    }

    /// The endpoint mode of each partition.
    pub(super) fn modes(&self) -> [u32; 3] {
        [8, 12, 16].map(|low| self.choices >> low & 15)
    }

    /// A position in its family's rates.
    pub(super) fn rate(&self) -> usize {
        self.choices as usize & 0xff
    }
}
