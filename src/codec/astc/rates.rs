//! The ways to share a block's 128 bits between weights and endpoints.
//!
//! A *rate* is a weight grid and a quantisation level for its weights, which is what ASTC's block mode field stores.
//! Endpoints get the bits that the header and weights leave, so finer weights mean coarser endpoints. For example,
//! 4x4 weights of 12 levels take 58 bits and the header of one partition takes 17, which leaves 53.
//!
//! The search works with *steps*: a weight's levels numbered in rising order, from 0 at the first endpoint. A rate
//! maps them to the symbols that a block stores, which may be in another order. `presets.rs` says which are tried.
//!
//! Titles in quotes are from the ASTC chapter of the Khronos Data Format Specification.

use super::alphabet::Alphabet;
use super::precision::precision;
use crate::codec::lines::Family;

/// In the order of the table "ASTC weight range encodings": six of low precision, then six of high.
const WEIGHT_LEVELS: [u32; 12] = [2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32];

pub(super) const MAX_WEIGHTS: usize = 64;

/// The bits below the endpoints. The block mode takes 11 and the partition count 2. Then come 4 for one endpoint
/// mode, or 10 for a pattern's seed and 6 for the modes. `pack.rs` has the picture.
pub(super) fn header_length(parts: u32) -> u32 {
    if parts == 1 { 17 } else { 29 }
}

/// Naming a mode for each partition takes `2 + 3 * parts` bits, and the header has room for only 6 of them.
fn mixing_bits(parts: u32) -> u32 {
    (3 * parts).saturating_sub(4)
}

/// The block mode, by the table "ASTC 2D block mode layout, weight grid width and height". `None` if it has no such one.
///
/// `fine` picks a half of `WEIGHT_LEVELS`, and `r2 r1 r0` one of its six entries, counting from 2. `w` is the width and `h`
/// the height. The rows for sides over 8 are left out.
///
/// ```text
/// 10    9     8   7   6   5   4   3   2   1   0
/// dual  fine  w - 4   h - 2   r0  0   0   r2  r1
/// dual  fine  w - 8   h - 2   r0  0   1   r2  r1
/// dual  fine  h - 8   w - 2   r0  1   0   r2  r1
/// dual  fine  0  h-6  w - 2   r0  1   1   r2  r1
/// dual  fine  1  w-2  h - 2   r0  1   1   r2  r1
/// h - 6       1   0   w - 6   r0  r2  r1  0   0
/// ```
fn block_mode([width, height]: [u32; 2], level_number: u32, is_dual: bool) -> Option<u32> {
    let (range, flags) = (level_number % 6 + 2, (level_number / 6) << 9 | u32::from(is_dual) << 10);
    let (high, middle, layout) = match (width, height) {
        (4..=7, 2..=5) => (width - 4, height - 2, 0),
        (8, 2..=5) => (0, height - 2, 1),
        (2..=5, 8) => (0, width - 2, 2),
        (2..=5, 6..=7) => (height - 6, width - 2, 3),
        (2..=3, 2..=5) => (width, height - 2, 3),
        _ => {
            return (flags == 0).then(|| {
                (height - 6) << 9 | 1 << 8 | (width - 6) << 5 | (range & 1) << 4 | (range >> 1) << 2
            });
        }
    };
    Some(flags | high << 7 | middle << 5 | (range & 1) << 4 | layout << 2 | range >> 1)
}

/// A weight grid at one quantisation level, in a block with a given number of partitions and planes.
pub(super) struct Rate {
    parts: u32,
    /// Bits 0 to 10 of the block.
    pub(super) block_mode: u32,
    pub(super) weights: Alphabet,
    /// The bits left for endpoints when all partitions have one endpoint mode.
    color_bits: u32,
    /// How many weights are stored across and down.
    pub(super) grid: [u32; 2],
    /// For each weight in the block's order, its plane and where the kernel holds it.
    pub(super) places: Vec<[u8; 2]>,
    /// The symbol of each step.
    pub(super) symbols: Vec<u8>,
}

impl Rate {
    /// Every legal one, with those of a grid together.
    pub(super) fn all(side: u32, family: Family) -> impl Iterator<Item = Rate> {
        let grids = (2..=side).flat_map(move |height| (2..=side).map(move |width| [width, height]));
        grids.flat_map(move |grid| {
            (0..WEIGHT_LEVELS.len()).filter_map(move |number| Rate::new(side, family, grid, number))
        })
    }

    /// `None` if it is illegal ("Illegal Encodings"), or leaves no room for endpoints.
    fn new(side: u32, family: Family, grid @ [width, height]: [u32; 2], level_number: usize) -> Option<Rate> {
        let (weights, planes, parts) =
            (Alphabet::of(WEIGHT_LEVELS[level_number]), 1 + u8::from(family.is_dual()), family.parts());
        let count = Some(width * height * u32::from(planes)).filter(|&count| count <= MAX_WEIGHTS as u32)?;
        let weight_bits = Some(weights.sequence_bits(count)).filter(|bits| (24..=96).contains(bits))?;
        // Two planes need 2 more bits, to name the second's channel.
        let color_bits = 128 - header_length(parts) - 2 * u32::from(family.is_dual()) - weight_bits;
        precision(color_bits.checked_sub(mixing_bits(parts))?, parts)?;
        let texels = (0..height).flat_map(|y| (0..width).map(move |x| (side * y + x) as u8));
        let mut symbols: Vec<u8> = (0..weights.levels() as u8).collect();
        symbols.sort_by_key(|&symbol| weights.weight(symbol.into()));
        Some(Rate {
            parts,
            block_mode: block_mode(grid, level_number as u32, family.is_dual())?,
            weights,
            color_bits,
            grid,
            places: texels.flat_map(|texel| (0..planes).map(move |plane| [plane, texel])).collect(),
            symbols,
        })
    }

    /// The bits left for endpoints.
    pub(super) fn color_bits(&self, modes_differ: bool) -> u32 {
        self.color_bits - if modes_differ { mixing_bits(self.parts) } else { 0 }
    }

    /// The factor with which the kernel finds a weight without a table: `floor(step * spacing)` for the lower half of
    /// the steps, which the upper half mirrors. It is the least that reaches every weight, and 0.01 is a margin for
    /// rounding. The test below checks that it overshoots none.
    fn spacing(&self) -> f32 {
        let lower_half = (1..).zip(&self.symbols[1..self.symbols.len().div_ceil(2)]);
        lower_half
            .map(|(step, &symbol)| (self.weights.weight(symbol.into()) as f32 + 0.01) / step as f32)
            .fold(0.0, f32::max)
    }

    /// The bits of a `Rate` in `estimate.wgsl`, which describes the fields.
    pub(super) fn words(&self) -> [u32; 12] {
        let noise = |class_sum: u32| {
            let pairs = class_sum + self.parts;
            // Modes must differ if the pairs do not divide evenly among the partitions. Otherwise they are taken to be
            // the same, but two modes of one class may differ too, so the endpoints must fit either way.
            let likely = precision(self.color_bits(true), pairs)
                .and(precision(self.color_bits(!pairs.is_multiple_of(self.parts)), pairs));
            // The variance of rounding whole numbers to this spacing: 0 when every byte can be stored.
            likely.map_or(1e20, |color| (color.spacing().powi(2) - 1.0) / 12.0)
        };
        let head = [self.weights.levels() as f32 - 1.0, self.spacing()].map(f32::to_bits);
        let mut words = head
            .into_iter()
            .chain(self.grid)
            .chain([self.color_bits])
            .chain((0..7).map(noise).map(f32::to_bits));
        std::array::from_fn(|_| words.next().expect("there are twelve"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kernels_formula_gives_every_weight() {
        for rate in Rate::all(6, Family::Single) {
            let top = rate.symbols.len() - 1;
            for (step, &symbol) in rate.symbols.iter().enumerate() {
                let from_end = (step.min(top - step) as f32 * rate.spacing()) as u32;
                let weight = if top - step < step { 64 - from_end } else { from_end };
                assert_eq!(weight, rate.weights.weight(symbol.into()), "step {step} of {top}");
            }
        }
    }
}
