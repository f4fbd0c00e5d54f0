//! The ways that a block can be split in two. A pattern has a bit for each texel of the second partition.

use std::sync::LazyLock;

use indexmap::IndexMap;

/// As `layouts.wgsl` has them.
const SPREAD_PATTERNS: usize = 32;
const NEIGHBOURS: usize = 16;

/// The specification's hash, for two partitions of a small flat block.
fn pattern(seed: u32) -> u16 {
    let mut random = seed + 1024;
    random ^= random >> 15;
    random = random.wrapping_mul(0xeede_0891);
    random ^= random >> 5;
    random = random.wrapping_add(random << 16);
    random ^= random >> 7;
    random ^= random >> 3;
    random ^= random << 6;
    random ^= random >> 17;

    let chosen_shift = if seed & 2 == 0 { 5 } else { 4 };
    let shifts = if seed & 1 == 0 { [5, chosen_shift] } else { [chosen_shift, 5] };
    let slope = |nibble: usize| (random >> (4 * nibble) & 15).pow(2) >> shifts[nibble % 2];
    let is_second = |texel: &u32| {
        let (x, y) = (texel % 4 * 2, texel / 4 * 2);
        (slope(0) * x + slope(1) * y + (random >> 14)) % 64 < (slope(2) * x + slope(3) * y + (random >> 10)) % 64
    };
    (0..16).filter(is_second).map(|texel| 1 << texel).sum()
}

/// Swapping the partitions changes nothing.
fn distance(a: u16, b: u16) -> u32 {
    (a ^ b).count_ones().min((a ^ b).count_zeros())
}

/// The seed of each distinct pattern. The first few are chosen to be close to all the others.
pub(super) static SEEDS: LazyLock<IndexMap<u16, u32>> = LazyLock::new(|| {
    let mut seeds = IndexMap::new();
    for (seed, pattern) in (0..1024).map(|seed| (seed, pattern(seed))) {
        if distance(pattern, 0) > 0 && !seeds.contains_key(&!pattern) {
            seeds.entry(pattern).or_insert(seed);
        }
    }
    for (place, pattern) in SPREAD.iter().enumerate() {
        let nearest = (place..seeds.len()).min_by_key(|&at| distance(*seeds.get_index(at).expect("in range").0, *pattern));
        seeds.swap_indices(place, nearest.expect("there are hundreds"));
    }
    seeds
});

/// Straight edges at every angle and offset, then stripes.
const SPREAD: [u16; SPREAD_PATTERNS] = [
    0x000f, 0x00ff, 0x0fff, 0x1111, 0x3333, 0x7777, 0x0013, 0x0137, 0x137f, 0x37ff, 0x008c, 0x08ce, 0x8cef, 0xceff, 0x003f, 0x03ff,
    0x00cf, 0x0cff, 0x1133, 0x3377, 0x3311, 0x7733, 0x0ff0, 0x6666, 0x0f0f, 0x5555, 0x00f0, 0x0f00, 0x2222, 0x4444, 0x8c63, 0x136c,
];

/// The kernel's `patterns` and `neighbours`.
pub(super) static TABLES: LazyLock<[Vec<u32>; 2]> = LazyLock::new(|| {
    let words: Vec<u32> = (0..).zip(SEEDS.keys()).map(|(number, &pattern)| number << 16 | u32::from(pattern)).collect();
    let neighbours = |&word: &u32| {
        // Every block scores the spread patterns anyway.
        let others = words[SPREAD_PATTERNS..].iter().filter(|&&other| other != word);
        let mut keys: Vec<_> = others.map(|&other| distance(word as u16, other as u16) << 26 | other).collect();
        keys.select_nth_unstable(NEIGHBOURS);
        keys[..NEIGHBOURS].sort_unstable();
        keys.into_iter().take(NEIGHBOURS).map(|key| key % (1 << 26))
    };
    let neighbours = words.iter().flat_map(neighbours).collect();
    [words, neighbours]
});
