//! The ways to share a block's 128 bits between weights and endpoints.
//!
//! A *rate* is a weight grid and a quantisation level for its weights, which is what ASTC's block mode field stores.
//! Endpoints get the bits that the header and weights leave, so finer weights mean coarser endpoints. For example,
//! 4x4 weights of 12 levels take 58 bits and the header of one partition takes 17, which leaves 53.
//!
//! The search works with *steps*: a weight's levels numbered in rising order, from 0 at the first endpoint. A rate
//! maps them to the symbols that a block stores, which may be in another order. `family.rs` lists the rates to try.
//!
//! Titles in quotes are from the ASTC chapter of the Khronos Data Format Specification.

use super::alphabet::Alphabet;
use super::precision::precision;

/// In the order of the table "ASTC weight range encodings": six of low precision, then six of high.
const WEIGHT_LEVELS: [u32; 12] = [2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32];

/// The bits below the endpoints. The block mode takes 11 and the partition count 2. Then come 4 for one endpoint
/// mode, or 10 for a pattern's seed and 6 for the modes. `pack.rs` has the picture.
pub(super) fn header_length(parts: u32) -> u32 {
    if parts == 1 { 17 } else { 29 }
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
    grid: [u32; 2],
    /// For each weight in the block's order, its index in `Found::steps`, which is `2 * texel + plane`.
    pub(super) step_indices: Vec<usize>,
    /// The symbol of each step.
    pub(super) symbols: Vec<u8>,
}

impl Rate {
    /// Each side of `grid` is 3 or 4.
    pub(super) fn new(parts: u32, is_dual: bool, grid @ [width, height]: [u32; 2], levels: u32) -> Rate {
        let (weights, planes) = (Alphabet::of(levels), 1 + usize::from(is_dual));
        // The block mode, from two rows of the table "ASTC 2D block mode layout, weight grid width and height":
        //
        //   bit       10    9        8  7  6  5         4   3  2  1   0
        //   width 4   dual  is_fine  0  0  height - 2   r0  0  0  r2  r1
        //   width 3   dual  is_fine  1  1  height - 2   r0  1  1  r2  r1
        //
        // The four ones are 0x18c. `is_fine` picks a half of `WEIGHT_LEVELS`, and `range` (r2 r1 r0) one of its six
        // entries, counting from 2.
        let number = WEIGHT_LEVELS.iter().take_while(|&&other| other < levels).count() as u32;
        let (range, is_fine) = (number % 6 + 2, number / 6);
        let shape = if width == 3 { 0x18c } else { 0 } | (height - 2) << 5;
        let block_mode = shape | range >> 1 | (range & 1) << 4 | is_fine << 9 | u32::from(is_dual) << 10;

        // The kernel holds a side of three weights as four, with the middle one twice. Skip the copy.
        let kept = |side: u32| (0..4).filter(move |&at| side == 4 || at != 2);
        let texels = kept(height).flat_map(|y| kept(width).map(move |x| 4 * y + x));
        let step_indices: Vec<usize> = texels.flat_map(|texel| 2 * texel..2 * texel + planes).collect();
        let weight_bits = weights.sequence_bits(step_indices.len() as u32);
        // Two planes need 2 more bits, to name the second's channel.
        let header_bits = header_length(parts) + 2 * u32::from(is_dual);
        let mut symbols: Vec<u8> = (0..levels as u8).collect();
        symbols.sort_by_key(|&symbol| weights.weight(symbol.into()));
        Rate {
            parts,
            block_mode,
            weights,
            color_bits: 128 - header_bits - weight_bits,
            grid,
            step_indices,
            symbols,
        }
    }

    /// The bits left for endpoints. Naming a mode for each partition takes `2 + 3 * parts` bits, and the header has
    /// room for only 6 of them.
    pub(super) fn color_bits(&self, modes_differ: bool) -> u32 {
        self.color_bits - if modes_differ { (3 * self.parts).saturating_sub(4) } else { 0 }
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

    /// The bits of a `Rate` in `weights.wgsl`, which describes the fields.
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
        let [across, down] = self.grid.map(|side| f32::from(side == 3));
        let head = [self.weights.levels() as f32 - 1.0, self.spacing(), across, down].map(f32::to_bits);
        let mut words = head.into_iter().chain([self.color_bits]).chain((0..7).map(noise).map(f32::to_bits));
        std::array::from_fn(|_| words.next().expect("there are twelve"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kernels_formula_gives_every_weight() {
        for rate in WEIGHT_LEVELS.map(|levels| Rate::new(1, false, [4, 4], levels)) {
            let top = rate.symbols.len() - 1;
            for (step, &symbol) in rate.symbols.iter().enumerate() {
                let from_end = (step.min(top - step) as f32 * rate.spacing()) as u32;
                let weight = if top - step < step { 64 - from_end } else { from_end };
                assert_eq!(weight, rate.weights.weight(symbol.into()), "step {step} of {top}");
            }
        }
    }
}
