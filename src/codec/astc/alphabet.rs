//! The ranges that ASTC stores numbers in, and its integer sequence encoding.
//!
//! A symbol is some low bits under an optional digit of base 3 or 5. Digits are packed five or three to a
//! group. The specification gives only how to read all this, so the tables for writing are its inverses.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Alphabet {
    /// 1, 3 or 5.
    base: u32,
    bits: u32,
}

impl Alphabet {
    pub(super) const fn of(levels: u32) -> Self {
        Alphabet { base: levels >> levels.trailing_zeros(), bits: levels.trailing_zeros() }
    }

    pub(super) fn levels(self) -> u32 {
        self.base << self.bits
    }

    pub(super) fn sequence_bits(self, count: u32) -> u32 {
        count * self.bits + self.digit_bits().iter().cycle().take(count as usize).sum::<u32>()
    }

    /// How many bits of a packed group follow each of its symbols.
    fn digit_bits(self) -> &'static [u32] {
        match self.base {
            3 => &[2, 2, 1, 2, 1],
            5 => &[3, 2, 2],
            _ => &[0; 4],
        }
    }

    /// The first symbol is in the lowest bits.
    pub(super) fn sequence(self, symbols: &[u8]) -> u128 {
        let groups: &[u8] = if self.base == 3 { &TRIT_GROUPS } else { &QUINT_GROUPS };
        let (mut sequence, mut length) = (0, 0);
        for group in symbols.chunks(self.digit_bits().len()) {
            let digits = group
                .iter()
                .rev()
                .fold(0, |digits, &symbol| digits * self.base + (u32::from(symbol) >> self.bits));
            let (mut packed, mut word, mut used) = (u64::from(groups[digits as usize]), 0, 0);
            for (&symbol, &share) in group.iter().zip(self.digit_bits()) {
                word |= (u64::from(symbol) & ((1 << self.bits) - 1)
                    | (packed & ((1 << share) - 1)) << self.bits)
                    << used;
                (packed, used) = (packed >> share, used + self.bits + share);
            }
            (sequence, length) = (sequence | u128::from(word) << length, length + used);
        }
        sequence
    }

    /// The byte that a colour symbol stands for.
    pub(super) fn color(self, symbol: u32) -> u32 {
        let (scale, layout) = match self.levels() {
            6 => (204, "000000000"),
            10 => (113, "000000000"),
            12 => (93, "b000b0bb0"),
            20 => (54, "b0000bb00"),
            24 => (44, "cb000cbcb"),
            40 => (26, "cb0000cbc"),
            48 => (22, "dcb000dcb"),
            80 => (13, "dcb0000dc"),
            96 => (11, "edcb000ed"),
            160 => (6, "edcb0000e"),
            192 => (5, "fedcb000f"),
            _ => return self.replicate(symbol, 8),
        };
        self.unscramble(symbol, scale, layout)
    }

    /// The weight, of 64, that a symbol stands for.
    pub(super) fn weight(self, symbol: u32) -> u32 {
        let of_63 = match self.levels() {
            3 => [0, 32, 63][symbol as usize],
            5 => [0, 16, 32, 47, 63][symbol as usize],
            6 => self.unscramble(symbol, 50, "0000000"),
            10 => self.unscramble(symbol, 28, "0000000"),
            12 => self.unscramble(symbol, 23, "b000b0b"),
            20 => self.unscramble(symbol, 13, "b0000b0"),
            24 => self.unscramble(symbol, 11, "cb000cb"),
            _ => self.replicate(symbol, 6),
        };
        of_63 + u32::from(of_63 > 32)
    }

    fn replicate(self, symbol: u32, width: u32) -> u32 {
        let copies = width.div_ceil(self.bits);
        (0..copies).fold(0, |all, _| all << self.bits | symbol) >> (copies * self.bits - width)
    }

    /// In `layout`, `b` is the symbol's bit 1, `c` its bit 2, and so on. Bit 0 mirrors the result.
    fn unscramble(self, symbol: u32, scale: u32, layout: &str) -> u32 {
        let bit = |letter: u8| if letter == b'0' { 0 } else { symbol >> (letter - b'a') & 1 };
        let spread = layout.bytes().fold(0, |spread, letter| spread << 1 | bit(letter));
        let mirror = (symbol & 1) * ((1 << layout.len()) - 1);
        mirror & 1 << (layout.len() - 2) | (((symbol >> self.bits) * scale + spread) ^ mirror) >> 2
    }
}

static TRIT_GROUPS: LazyLock<Vec<u8>> = LazyLock::new(|| invert(3, 256, read_trits));
static QUINT_GROUPS: LazyLock<Vec<u8>> = LazyLock::new(|| invert(5, 128, read_quints));

/// The lowest code wins, so that the bits cut from a short group are zeros.
fn invert<const N: usize>(base: u32, codes: u32, read: fn(u32) -> [u32; N]) -> Vec<u8> {
    let mut table = vec![0; base.pow(N as u32) as usize];
    for code in (0..codes).rev() {
        table[read(code).iter().rev().fold(0, |number, digit| number * base + digit) as usize] = code as u8;
    }
    table
}

fn bits(word: u32, high: u32, low: u32) -> u32 {
    word >> low & ((2 << (high - low)) - 1)
}

fn read_trits(t: u32) -> [u32; 5] {
    let (c, fourth, fifth) = match (bits(t, 4, 2), bits(t, 6, 5)) {
        (7, _) => (bits(t, 7, 5) << 2 | bits(t, 1, 0), 2, 2),
        (_, 3) => (bits(t, 4, 0), t >> 7, 2),
        (_, fourth) => (bits(t, 4, 0), fourth, t >> 7),
    };
    match (bits(c, 1, 0), bits(c, 3, 2)) {
        (3, first) => [first.min(2), c >> 4, 2, fourth, fifth],
        (first, 3) => [first, 2, 2, fourth, fifth],
        (first, second) => [first, second, c >> 4, fourth, fifth],
    }
}

fn read_quints(q: u32) -> [u32; 3] {
    let (c, third) = match (bits(q, 2, 1), bits(q, 6, 5)) {
        (3, 0) => return [4, 4, if q & 1 == 1 { 4 } else { bits(q, 4, 3) }],
        (3, high) => (bits(q, 4, 3) << 3 | (3 - high) << 1 | q & 1, 4),
        (_, high) => (bits(q, 4, 0), high),
    };
    if c & 7 == 5 { [c >> 3, 4, third] } else { [c & 7, c >> 3, third] }
}
