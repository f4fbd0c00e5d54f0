//! The quantisation levels of endpoints. We call each a *precision*, and `endpoints.wgsl` sees it as a `Quantiser`.
//!
//! A block does not store its precision. The decoder counts the bits that the header and weights leave, and takes the
//! finest precision at which all the endpoint values fit. In 53 bits, for example, the six values of an RGB mode get
//! 256 levels, and the eight of an RGBA mode get 96. The search and the packer must infer the same, so both use the
//! table that is built here.
//!
//! See "Data Size Determination" in the ASTC chapter of the Khronos Data Format Specification.

use std::sync::LazyLock;

use super::alphabet::Alphabet;

/// Every range that endpoints may have. A block with room for fewer than 6 levels is illegal.
const COLOR_LEVELS: [u32; 17] = [6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256];

pub(super) struct Precision {
    /// Its index in `COLOR_LEVELS`.
    number: usize,
    pub(super) alphabet: Alphabet,
    /// The symbol of each byte that it can store. Other bytes have 0.
    pub(super) symbols: [u8; 256],
    /// The bytes that it can store, in rising order.
    bytes: Vec<u32>,
}

impl Precision {
    fn new((number, levels): (usize, u32)) -> Precision {
        let alphabet = Alphabet::of(levels);
        let mut bytes: Vec<u32> = (0..levels).map(|symbol| alphabet.color(symbol)).collect();
        let mut symbols = [0; 256];
        bytes.iter().enumerate().for_each(|(symbol, &byte)| symbols[byte as usize] = symbol as u8);
        bytes.sort_unstable();
        Precision { number, alphabet, symbols, bytes }
    }

    /// The mean gap between the bytes that it can store.
    pub(super) fn spacing(&self) -> f32 {
        255.0 / (self.alphabet.levels() - 1) as f32
    }

    /// The storable byte nearest to every value from `half / 2` up to `(half + 1) / 2`. They share one answer, because
    /// the midpoint of two bytes is always a multiple of a half.
    fn nearest(&self, half: u32) -> u32 {
        let above = self.bytes.partition_point(|&byte| 2 * byte <= half).min(self.bytes.len() - 1);
        self.bytes[above - usize::from(half < self.bytes[above - 1] + self.bytes[above])]
    }
}

/// A block may hold 18 endpoint values at most ("Illegal Encodings").
const MAX_PAIRS: u32 = 9;
/// The entries that each precision has in the kernel's `nearest`: two for each byte.
const HALVES: u32 = 512;

static PRECISIONS: LazyLock<Vec<Precision>> =
    LazyLock::new(|| COLOR_LEVELS.into_iter().enumerate().map(Precision::new).collect());

/// The precision for each number of bits and of pairs. 96 is just a bound: a header takes at least 17 bits and legal
/// weights at least 24, which leaves 87.
static INFERRED: LazyLock<Vec<Option<&Precision>>> = LazyLock::new(|| {
    let finest = |bits, pairs| {
        PRECISIONS.iter().rfind(|precision| precision.alphabet.sequence_bits(2 * pairs) <= bits)
    };
    (0..96).flat_map(|bits| (1..=MAX_PAIRS).map(move |pairs| finest(bits, pairs))).collect()
});

/// What the decoder infers for `pairs` pairs of endpoint values in `bits` bits. `None` if they do not fit.
pub(super) fn precision(bits: u32, pairs: u32) -> Option<&'static Precision> {
    INFERRED[(bits * MAX_PAIRS + pairs - 1) as usize]
}

/// The buffer `nearest` of `endpoints.wgsl`.
pub(super) static NEAREST: LazyLock<Vec<f32>> = LazyLock::new(|| {
    PRECISIONS.iter().flat_map(|precision| (0..HALVES).map(|half| precision.nearest(half) as f32)).collect()
});

/// The buffer `precisions` there: `INFERRED` with a `Quantiser` for each entry, or zeroes where nothing fits.
pub(super) static QUANTISERS: LazyLock<Vec<[u32; 2]>> = LazyLock::new(|| {
    let quantiser = |precision: &Precision| [precision.number as u32 * HALVES, precision.spacing().to_bits()];
    INFERRED.iter().map(|precision| precision.map_or([0; 2], quantiser)).collect()
});
