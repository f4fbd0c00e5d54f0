//! The partition patterns: the ways to split a block's texels into two or three sets, each with its own endpoints.
//!
//! A block cannot store any split it likes. It stores a 10-bit seed, from which a hash gives each texel's partition.
//! On a 4x4 block many seeds give the same split, or leave a partition empty. So we run the hash for all 1,024 seeds
//! and list the useful ones, which `arrangements.wgsl` ranks for each block.

use rustc_hash::FxHashSet;

/// For each partition, a mask of its texels. Bit `4 * y + x` is the texel at (x, y).
type Members = [u16; 3];

/// The pattern of a seed, by "Partition Pattern Generation" in the ASTC chapter of the Khronos Data Format
/// Specification, which fixes every constant here. Only what a 2D block of up to three partitions needs is kept.
///
/// Each partition has a ramp across the block, `(slope_x * x + slope_y * y + offset) % 64`, and a texel goes to the
/// partition whose ramp is highest there. The slopes and offsets are overlapping bits of the hashed seed. A slope's
/// four bits are squared, then shifted down.
///
/// ```text
///               slope_x   slope_y   offset
/// partition 0   3-0       7-4       19-14
/// partition 1   11-8      15-12     15-10
/// partition 2   19-16     23-20     11-6
/// ```
fn members(parts: u32, seed: u32) -> Members {
    let mut random = seed + 1024 * (parts - 1);
    random ^= random >> 15;
    // Three of `hash52`'s steps in one: (1 - 2^17) * (1 + 2^7) * (1 + 2^4), modulo 2^32.
    random = random.wrapping_mul(0xeede_0891);
    random ^= random >> 5;
    random = random.wrapping_add(random << 16);
    random ^= random >> 7;
    random ^= random >> 3;
    random ^= random << 6;
    random ^= random >> 17;

    // For the slopes in x and in y. An even seed swaps them.
    let mut shifts = [if seed & 2 == 0 { 5 } else { 4 }, if parts == 3 { 6 } else { 5 }];
    shifts.rotate_left(usize::from(seed & 1 == 0));
    let slope = |nibble: usize| (random >> (4 * nibble) & 15).pow(2) >> shifts[nibble % 2];
    let mut members = [0; 3];
    for texel in 0..16 {
        // Coordinates are doubled in a block of fewer than 31 texels.
        let (x, y) = (texel % 4 * 2, texel / 4 * 2);
        let claim = |&part: &usize| {
            (slope(2 * part) * x + slope(2 * part + 1) * y + (random >> (14 - 4 * part))) % 64
        };
        // The first of equal claims wins.
        members[(0..parts as usize).rev().max_by_key(claim).unwrap_or(0)] |= 1 << texel;
    }
    members
}

pub(super) struct Pattern {
    /// What the block stores: its "partition index".
    pub(super) seed: u32,
    /// `Arrangement.pattern` in `search.wgsl`: the second partition's mask in the low 16 bits, and the third's in the
    /// high 16. The first partition has the texels that are left.
    pub(super) word: u32,
}

/// The distinct patterns that use every partition. Those with short borders suit more blocks, and come first, because
/// a search ranks only the start of the list.
pub(super) fn all(parts: u32) -> Vec<Pattern> {
    let mut seen = FxHashSet::default();
    let mut all: Vec<(u32, Members)> = (0..1024).map(|seed| (seed, members(parts, seed))).collect();
    all.retain(|&(_, mut members)| {
        // Sorted, patterns that only number their partitions differently are equal, and empty masks come first.
        members.sort_unstable();
        members[3 - parts as usize] != 0 && seen.insert(members)
    });
    // Counts the neighbours, across and then down, of which just one is in the partition. The masks leave out the last
    // column and the last row, which have no next texel.
    let border =
        |part: u16| ((part ^ part >> 1) & 0x7777).count_ones() + ((part ^ part >> 4) & 0x0fff).count_ones();
    all.sort_by_key(|(_, members)| members.map(border).iter().sum::<u32>());
    all.into_iter()
        .map(|(seed, [_, second, third])| Pattern { seed, word: u32::from(second) | u32::from(third) << 16 })
        .collect()
}
