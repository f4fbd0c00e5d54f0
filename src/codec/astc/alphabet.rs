//! Quantisation levels, and the integer sequence encoding that packs endpoints and weights into bits.
//!
//! ASTC stores each number as one of 2^n, 3 * 2^n or 5 * 2^n levels. We call such a range an *alphabet*, and a stored
//! number a *symbol*. A symbol is n plain bits under an optional *digit*: a trit (base 3) or a quint (base 5). With 12
//! levels, for example, symbol 9 is the trit 2 over the bits `01`. Digits are packed in groups, five trits to 8 bits or
//! three quints to 7, so a symbol of 12 levels costs 3.6 bits rather than 4.
//!
//! The decoder *unquantises* a symbol to an endpoint's byte or to a weight. With a digit and plain bits, the results
//! are not in order: the six symbols of 6 levels stand for the bytes 0, 255, 51, 204, 102 and 153.
//!
//! The specification defines only decoding, so our tables for encoding are made by decoding every code. Titles in
//! quotes are from the ASTC chapter of the Khronos Data Format Specification.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Alphabet {
    /// 3 for a trit, 5 for a quint, or 1 for no digit.
    base: u32,
    /// How many plain bits a symbol has.
    bits: u32,
}

impl Alphabet {
    pub(super) const fn of(levels: u32) -> Self {
        Alphabet { base: levels >> levels.trailing_zeros(), bits: levels.trailing_zeros() }
    }

    pub(super) fn levels(self) -> u32 {
        self.base << self.bits
    }

    /// The length of `count` symbols once they are packed.
    pub(super) fn sequence_bits(self, count: u32) -> u32 {
        count * self.bits + self.digit_bits().iter().cycle().take(count as usize).sum::<u32>()
    }

    /// How many bits of a group's packed digits follow each of its symbols.
    fn digit_bits(self) -> &'static [u32] {
        match self.base {
            3 => &[2, 2, 1, 2, 1],
            5 => &[3, 2, 2],
            _ => &[],
        }
    }

    /// Packs symbols as in "Integer Sequence Encoding", the first in the lowest bits.
    ///
    /// A group's digits become one code, whose bits are dealt out between the symbols' plain bits, `s0` to `s4` here
    /// (tables "ASTC trit-based packing" and "ASTC quint-based packing"). A short last group just stops early.
    ///
    /// ```text
    ///         high                                                                      low
    /// trits   | code 7 | s4 | code 6-5 | s3 | code 4 | s2 | code 3-2 | s1 | code 1-0 | s0 |
    /// quints                              | code 6-5 | s2 | code 4-3 | s1 | code 2-0 | s0 |
    /// ```
    pub(super) fn sequence(self, symbols: &[u8]) -> u128 {
        // Each arm gets a copy of the loop, in which the base is a constant.
        match self.base {
            3 => Alphabet { base: 3, ..self }.sequence_by(&TRIT_GROUPS, symbols),
            5 => Alphabet { base: 5, ..self }.sequence_by(&QUINT_GROUPS, symbols),
            _ => symbols.iter().rfold(0, |sequence, &symbol| sequence << self.bits | u128::from(symbol)),
        }
    }

    /// `groups` has the code of each group's digits.
    #[inline(always)]
    fn sequence_by(self, groups: &[u8], symbols: &[u8]) -> u128 {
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

    /// The byte that an endpoint's symbol stands for. The pairs are columns C and B of the table "ASTC color
    /// unquantization parameters".
    pub(super) fn color(self, symbol: u32) -> u32 {
        let (scale, bit_pattern) = match self.levels() {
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
        self.unquantise_with_digit(symbol, scale, bit_pattern)
    }

    /// The weight, 0 to 64, that a symbol stands for. The lists are from the table "ASTC weight unquantization values",
    /// and the pairs are columns C and B of "ASTC weight unquantization parameters".
    pub(super) fn weight(self, symbol: u32) -> u32 {
        let of_63 = match self.levels() {
            3 => [0, 32, 63][symbol as usize],
            5 => [0, 16, 32, 47, 63][symbol as usize],
            6 => self.unquantise_with_digit(symbol, 50, "0000000"),
            10 => self.unquantise_with_digit(symbol, 28, "0000000"),
            12 => self.unquantise_with_digit(symbol, 23, "b000b0b"),
            20 => self.unquantise_with_digit(symbol, 13, "b0000b0"),
            24 => self.unquantise_with_digit(symbol, 11, "cb000cb"),
            _ => self.replicate(symbol, 6),
        };
        // Skips 33, so that the heaviest weight is 64.
        of_63 + u32::from(of_63 > 32)
    }

    /// Unquantises a symbol that has no digit, by repeating its bits to fill `width`: `xyz` becomes `xyzxyzxy`.
    fn replicate(self, symbol: u32, width: u32) -> u32 {
        let copies = width.div_ceil(self.bits);
        (0..copies).fold(0, |all, _| all << self.bits | symbol) >> (copies * self.bits - width)
    }

    /// Unquantises a symbol that has a digit and plain bits ("Endpoint Unquantization", "Weight Unquantization").
    ///
    /// `bit_pattern` says where the plain bits go in a number two bits wider than the result: `b` is the symbol's
    /// bit 1, `c` its bit 2, and so on. Bit 0, `a`, mirrors the result into the upper half of the range. For 24 colour
    /// levels:
    ///
    /// ```text
    /// symbol   digit c b a
    /// spread   c b 0 0 0 c b c b
    /// sum      s s s s s s s - -   digit * scale + spread, with every bit flipped if a is 1
    /// result   a s s s s s s s
    /// ```
    fn unquantise_with_digit(self, symbol: u32, scale: u32, bit_pattern: &str) -> u32 {
        let bit = |letter: u8| if letter == b'0' { 0 } else { symbol >> (letter - b'a') & 1 };
        let spread = bit_pattern.bytes().fold(0, |spread, letter| spread << 1 | bit(letter));
        let mirror = (symbol & 1) * ((1 << bit_pattern.len()) - 1);
        mirror & 1 << (bit_pattern.len() - 2) | (((symbol >> self.bits) * scale + spread) ^ mirror) >> 2
    }
}

/// The 8-bit code of each five trits.
static TRIT_GROUPS: LazyLock<Vec<u8>> = LazyLock::new(|| invert(3, 256, read_trits));
/// The 7-bit code of each three quints.
static QUINT_GROUPS: LazyLock<Vec<u8>> = LazyLock::new(|| invert(5, 128, read_quints));

/// The code of each group, indexed by its digits as one number in `base`, the first digit lowest.
///
/// Some groups have several codes. The lowest wins, because a short last group loses its code's top bits, and the
/// decoder takes those to be zeros.
fn invert<const N: usize>(base: u32, codes: u32, read: fn(u32) -> [u32; N]) -> Vec<u8> {
    let mut table = vec![0; base.pow(N as u32) as usize];
    for code in (0..codes).rev() {
        table[read(code).iter().rev().fold(0, |number, digit| number * base + digit) as usize] = code as u8;
    }
    table
}

/// Both `high` and `low` are included.
fn bits(word: u32, high: u32, low: u32) -> u32 {
    word >> low & ((2 << (high - low)) - 1)
}

/// Decodes a group of trits, as in "Integer Sequence Encoding". The code gives the last two and a five-bit `c`, which
/// gives the first three. In each picture, the first row that matches applies.
///
/// ```text
/// t: 7 6 5 4 3 2 1 0   fourth  fifth      c: 4 3 2 1 0   first       second  third
///    c c c 1 1 1 c c   2       2             y x x 1 1   min(xx, 2)  y       2
///    x 1 1 c c c c c   x       2             - 1 1 x x   xx          2       2
///    y x x c c c c c   xx      y             z y y x x   xx          yy      z
/// ```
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

/// Decodes a group of quints, as in "Integer Sequence Encoding". The code gives the third and a five-bit `c`, which
/// gives the first two. In each picture, the first row that matches applies.
///
/// ```text
/// q: 6 5 4 3 2 1 0   third                     c: 4 3 2 1 0   first  second
///    0 0 - - 1 1 1   4    the others are 4        x x 1 0 1   xx     4
///    0 0 z z 1 1 0   zz   the others are 4        y y x x x   xxx    yy
///    n n h h 1 1 l   4    c is hh !nn l
///    z z c c c c c   zz
/// ```
fn read_quints(q: u32) -> [u32; 3] {
    let (c, third) = match (bits(q, 2, 1), bits(q, 6, 5)) {
        (3, 0) => return [4, 4, if q & 1 == 1 { 4 } else { bits(q, 4, 3) }],
        (3, high) => (bits(q, 4, 3) << 3 | (3 - high) << 1 | q & 1, 4),
        (_, high) => (bits(q, 4, 0), high),
    };
    if c & 7 == 5 { [c >> 3, 4, third] } else { [c & 7, c >> 3, third] }
}
