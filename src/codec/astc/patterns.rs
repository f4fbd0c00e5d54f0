//! The partition patterns: the ways to split a block's texels into two or three sets, each with its own endpoints.
//!
//! A block cannot store any split it likes. It stores a 10-bit seed, from which a hash gives each texel's partition.
//! On a small block many seeds give the same split, or leave a partition empty. So we run the hash for all 1,024 seeds
//! and list the useful ones, which `arrangements.wgsl` ranks for each block.

use rustc_hash::FxHashSet;

use crate::codec::lines::Members;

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
fn members(side: u32, parts: u32, seed: u32) -> Members {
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
    let stretch = if side * side < 31 { 2 } else { 1 };
    for texel in 0..side * side {
        let (x, y) = (texel % side * stretch, texel / side * stretch);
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
    pub(super) members: Members,
}

/// The distinct patterns that use every partition. Those with short borders suit more blocks, and come first, because
/// a search may rank only the start of the list.
pub(super) fn all(side: u32, parts: u32) -> Vec<Pattern> {
    let (mut seen, seeds) = (FxHashSet::default(), if parts == 1 { 1 } else { 1024 });
    let mut all =
        Vec::from_iter((0..seeds).map(|seed| Pattern { seed, members: members(side, parts, seed) }));
    all.retain(|&Pattern { mut members, .. }| {
        // Sorted, patterns that only number their partitions differently are equal, and empty masks come first.
        members.sort_unstable();
        members[3 - parts as usize] != 0 && seen.insert(members)
    });
    // Counts the neighbours, across and then down, of which just one is in the partition. The masks leave out the last
    // column and the last row, which have no next texel.
    let mask = |has_next: &dyn Fn(u32) -> bool| {
        (0..side * side).map(|texel| u64::from(has_next(texel)) << texel).sum::<u64>()
    };
    let [across, down] = [mask(&|texel| texel % side < side - 1), mask(&|texel| texel / side < side - 1)];
    let border =
        |part: u64| ((part ^ part >> 1) & across).count_ones() + ((part ^ part >> side) & down).count_ones();
    all.sort_by_cached_key(|pattern| pattern.members.map(border).iter().sum::<u32>());
    all
}
