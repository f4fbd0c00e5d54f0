//! What the search leaves for one block: its best encoding, not yet laid out as bits.
//!
//! `save` in `search.wgsl` writes these words:
//!
//! ```text
//! 0        the sum of the squared errors of the block's bytes, which later sweeps read
//! 1        | 31-30 family | 29-20 arrangement | 19-0 the codec's own choices |
//! 2 to 7   two words of endpoints for each partition
//! 8 on     the steps of the first plane, in four fields of six bits to a word; and then those of the second
//! ```

use super::family::Family;

const HEAD_WORDS: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Found<'a>(&'a [u32]);

impl<'a> Found<'a> {
    pub(super) fn words(side: u32) -> usize {
        HEAD_WORDS + 2 * side.pow(2).div_ceil(4) as usize
    }

    pub(crate) fn each(found: &'a [u32], side: u32) -> impl Iterator<Item = Found<'a>> {
        found.chunks_exact(Found::words(side)).map(Found)
    }

    pub(crate) fn family(self) -> Family {
        Family::ALL[self.0[1] as usize >> 30]
    }

    /// The channel that has the second plane, or the position of the partition pattern in its family.
    pub(crate) fn arrangement(self) -> usize {
        self.0[1] as usize >> 20 & 0x3ff
    }

    pub(crate) fn choices(self) -> u32 {
        self.0[1] & 0xf_ffff
    }

    /// The bytes of a partition's two words.
    pub(crate) fn endpoints(self, part: usize) -> [[u8; 4]; 2] {
        [2, 3].map(|word| self.0[word + 2 * part].to_le_bytes())
    }

    pub(crate) fn step(self, plane: usize, texel: usize) -> usize {
        let plane_words = (self.0.len() - HEAD_WORDS) / 2;
        self.0[HEAD_WORDS + plane * plane_words + texel / 4] as usize >> (6 * (texel % 4)) & 63
    }
}
