//! How a block's 128 bits are shared between weights and endpoints, as tables for the search and the packer.

use std::sync::LazyLock;

use super::alphabet::Alphabet;

/// What the lines of an encoding cover. The numbers are the kernel's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Single,
    Dual,
    Split,
}

/// In the order that a block's mode numbers them.
const WEIGHT_LEVELS: [u32; 12] = [2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32];
const COLOR_LEVELS: [u32; 17] = [6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256];
/// The weight levels that the search tries. Others never win, or are not allowed.
const SEARCHED: [(Kind, &[u32]); 3] = [
    (Kind::Single, &[3, 4, 6, 8, 10, 12, 16, 20, 24, 32]),
    (Kind::Dual, &[2, 3, 4, 5, 6]),
    (Kind::Split, &[3, 4, 5, 6, 8, 10, 12, 16]),
];

/// A full 4x4 grid of weights at one precision.
pub(super) struct Rate {
    pub(super) kind: Kind,
    pub(super) block_mode: u32,
    pub(super) weights: Alphabet,
    pub(super) weight_bits: u32,
    pub(super) color_bits: u32,
    /// The symbol of each step, from the lightest weight up.
    pub(super) symbols: Vec<u8>,
}

impl Rate {
    fn new(kind: Kind, levels: u32) -> Rate {
        const GRID_4X4: u32 = 0x40;
        let (weights, is_dual) = (Alphabet::of(levels), u32::from(kind == Kind::Dual));
        let number = WEIGHT_LEVELS.iter().take_while(|&&other| other < levels).count() as u32;
        let (range, is_fine) = (number % 6 + 2, number / 6);
        let block_mode = GRID_4X4 | range >> 1 | (range & 1) << 4 | is_fine << 9 | is_dual << 10;
        let weight_bits = weights.sequence_bits(16 << is_dual);
        let header_bits = [17, 19, 29][kind as usize];
        let mut symbols: Vec<u8> = (0..levels as u8).collect();
        symbols.sort_by_key(|&symbol| weights.weight(symbol.into()));
        Rate { kind, block_mode, weights, weight_bits, color_bits: 128 - header_bits - weight_bits, symbols }
    }

    fn spacing(&self) -> f32 {
        let lower_half = (1..).zip(&self.symbols[1..self.symbols.len().div_ceil(2)]);
        lower_half.map(|(step, &symbol)| (self.weights.weight(symbol.into()) as f32 + 0.01) / step as f32).fold(0.0, f32::max)
    }

    /// `Rate` in `estimate.wgsl`.
    fn words(&self) -> [u32; 12] {
        let noise = |bits: u32, pairs: u32| precision(bits, pairs).map_or(1e20, |color| (color.spacing().powi(2) - 1.0) / 12.0);
        let partitions = 1 + u32::from(self.kind == Kind::Split);
        // Two modes of one class may differ too, so a split must fit either way.
        let fits = |pairs: u32| precision(self.color_bits - 2 * (partitions - 1), pairs).is_some();
        let same = [1, 2, 3, 4].map(|pairs| if fits(pairs * partitions) { noise(self.color_bits, pairs * partitions) } else { 1e20 });
        let mixed = [3, 5, 7, 7].map(|pairs| noise(self.color_bits - 2, pairs));
        let head = [(self.weights.levels() as f32 - 1.0).to_bits(), self.spacing().to_bits(), self.color_bits, 0];
        bytemuck::cast([head, same.map(f32::to_bits), mixed.map(f32::to_bits)])
    }
}

pub(super) static RATES: LazyLock<Vec<Rate>> =
    LazyLock::new(|| SEARCHED.iter().flat_map(|&(kind, levels)| levels.iter().map(move |&levels| Rate::new(kind, levels))).collect());

/// Where the rates of each kind start in [`RATES`], and where the last end.
pub(super) fn rate_starts() -> [u32; 4] {
    [0, 1, 2, 3].map(|kinds| SEARCHED[..kinds].iter().map(|(_, levels)| levels.len() as u32).sum())
}

/// One range that endpoints are stored in.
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

    fn spacing(&self) -> f32 {
        255.0 / (self.alphabet.levels() - 1) as f32
    }

    /// The byte nearest to the values from `half / 2` up to the next half.
    fn nearest(&self, half: u32) -> u32 {
        let above = self.bytes.partition_point(|&byte| 2 * byte <= half).min(self.bytes.len() - 1);
        self.bytes[above - usize::from(half < self.bytes[above - 1] + self.bytes[above])]
    }
}

const MAX_PAIRS: u32 = 8;
const HALVES: u32 = 512;

static PRECISIONS: LazyLock<Vec<Precision>> = LazyLock::new(|| COLOR_LEVELS.into_iter().enumerate().map(Precision::new).collect());

/// The decoder takes the finest range that fits.
static INFERRED: LazyLock<Vec<Option<&Precision>>> = LazyLock::new(|| {
    let finest = |bits, pairs| PRECISIONS.iter().rfind(|precision| precision.alphabet.sequence_bits(2 * pairs) <= bits);
    (0..96).flat_map(|bits| (1..=MAX_PAIRS).map(move |pairs| finest(bits, pairs))).collect()
});

pub(super) fn precision(bits: u32, pairs: u32) -> Option<&'static Precision> {
    INFERRED[(bits * MAX_PAIRS + pairs - 1) as usize]
}

/// The kernel's `rates`, `nearest` and `precisions`.
pub(super) static TABLES: LazyLock<[Vec<u32>; 3]> = LazyLock::new(|| {
    let nearest = |precision: &'static Precision| (0..HALVES).map(|half| (precision.nearest(half) as f32).to_bits());
    let grid = |precision: &Precision| [precision.number as u32 * HALVES, precision.spacing().to_bits()];
    [
        RATES.iter().flat_map(Rate::words).collect(),
        PRECISIONS.iter().flat_map(nearest).collect(),
        INFERRED.iter().flat_map(|precision| precision.map_or([0; 2], grid)).collect(),
    ]
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kernels_formula_gives_every_weight() {
        for rate in RATES.iter() {
            let top = rate.symbols.len() - 1;
            for (step, &symbol) in rate.symbols.iter().enumerate() {
                let from_end = (step.min(top - step) as f32 * rate.spacing()) as u32;
                let weight = if top - step < step { 64 - from_end } else { from_end };
                assert_eq!(weight, rate.weights.weight(symbol.into()), "step {step} of {top}");
            }
        }
    }
}
