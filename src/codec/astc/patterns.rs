//! The ways that a block can be split into partitions.

use rustc_hash::FxHashSet;

/// For each partition, a bit for each of its texels.
type Members = [u16; 3];

/// The specification's hash, for a small flat block.
fn members(parts: u32, seed: u32) -> Members {
    let mut random = seed + 1024 * (parts - 1);
    random ^= random >> 15;
    random = random.wrapping_mul(0xeede_0891);
    random ^= random >> 5;
    random = random.wrapping_add(random << 16);
    random ^= random >> 7;
    random ^= random >> 3;
    random ^= random << 6;
    random ^= random >> 17;

    let mut shifts = [if seed & 2 == 0 { 5 } else { 4 }, if parts == 3 { 6 } else { 5 }];
    shifts.rotate_left(usize::from(seed & 1 == 0));
    let slope = |nibble: usize| (random >> (4 * nibble) & 15).pow(2) >> shifts[nibble % 2];
    let mut members = [0; 3];
    for texel in 0..16 {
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
    pub(super) seed: u32,
    /// `Arrangement.pattern` in `search.wgsl`.
    pub(super) word: u32,
}

/// The distinct patterns that use every partition. Those with short borders suit more blocks, and come first.
pub(super) fn all(parts: u32) -> Vec<Pattern> {
    let mut seen = FxHashSet::default();
    let mut all: Vec<(u32, Members)> = (0..1024).map(|seed| (seed, members(parts, seed))).collect();
    all.retain(|&(_, mut members)| {
        members.sort_unstable();
        members[3 - parts as usize] != 0 && seen.insert(members)
    });
    let border =
        |part: u16| ((part ^ part >> 1) & 0x7777).count_ones() + ((part ^ part >> 4) & 0x0fff).count_ones();
    all.sort_by_key(|(_, members)| members.map(border).iter().sum::<u32>());
    all.into_iter()
        .map(|(seed, [_, second, third])| Pattern { seed, word: u32::from(second) | u32::from(third) << 16 })
        .collect()
}
