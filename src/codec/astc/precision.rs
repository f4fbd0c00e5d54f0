//! The ranges that endpoints are stored in. A block does not name its range: the decoder takes the finest
//! that fits the bits that are left.

use std::sync::LazyLock;

use super::alphabet::Alphabet;

const COLOR_LEVELS: [u32; 17] = [6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256];

pub(super) struct Precision {
    number: usize,
    pub(super) alphabet: Alphabet,
    /// The symbol of each byte that it can store.
    pub(super) symbols: [u8; 256],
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

    pub(super) fn spacing(&self) -> f32 {
        255.0 / (self.alphabet.levels() - 1) as f32
    }

    /// The byte nearest to the values from `half / 2` up to the next half.
    fn nearest(&self, half: u32) -> u32 {
        let above = self.bytes.partition_point(|&byte| 2 * byte <= half).min(self.bytes.len() - 1);
        self.bytes[above - usize::from(half < self.bytes[above - 1] + self.bytes[above])]
    }
}

const MAX_PAIRS: u32 = 9;
const HALVES: u32 = 512;

static PRECISIONS: LazyLock<Vec<Precision>> =
    LazyLock::new(|| COLOR_LEVELS.into_iter().enumerate().map(Precision::new).collect());

static INFERRED: LazyLock<Vec<Option<&Precision>>> = LazyLock::new(|| {
    let finest = |bits, pairs| {
        PRECISIONS.iter().rfind(|precision| precision.alphabet.sequence_bits(2 * pairs) <= bits)
    };
    (0..96).flat_map(|bits| (1..=MAX_PAIRS).map(move |pairs| finest(bits, pairs))).collect()
});

pub(super) fn precision(bits: u32, pairs: u32) -> Option<&'static Precision> {
    INFERRED[(bits * MAX_PAIRS + pairs - 1) as usize]
}

/// The kernel's `nearest` and `precisions`.
pub(super) static TABLES: LazyLock<[Vec<u32>; 2]> = LazyLock::new(|| {
    let nearest =
        |precision: &'static Precision| (0..HALVES).map(|half| (precision.nearest(half) as f32).to_bits());
    let grid = |precision: &Precision| [precision.number as u32 * HALVES, precision.spacing().to_bits()];
    [
        PRECISIONS.iter().flat_map(nearest).collect(),
        INFERRED.iter().flat_map(|precision| precision.map_or([0; 2], grid)).collect(),
    ]
});
