//! The ways to share a block's 128 bits between weights and endpoints.

use super::alphabet::Alphabet;
use super::precision::precision;

/// In the order that a block's mode numbers them.
const WEIGHT_LEVELS: [u32; 12] = [2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32];

/// A grid of weights at one precision.
pub(super) struct Rate {
    parts: u32,
    pub(super) block_mode: u32,
    pub(super) weights: Alphabet,
    /// When all partitions have one endpoint mode.
    color_bits: u32,
    grid: [u32; 2],
    /// Where each stored weight is among the kernel's two planes of sixteen.
    pub(super) stored: Vec<usize>,
    /// The symbol of each step, from the lightest weight up.
    pub(super) symbols: Vec<u8>,
}

impl Rate {
    /// Each side of `grid` is 3 or 4.
    pub(super) fn new(parts: u32, is_dual: bool, grid @ [width, height]: [u32; 2], levels: u32) -> Rate {
        let (weights, planes) = (Alphabet::of(levels), 1 + usize::from(is_dual));
        let number = WEIGHT_LEVELS.iter().take_while(|&&other| other < levels).count() as u32;
        let (range, is_fine) = (number % 6 + 2, number / 6);
        let shape = if width == 3 { 0x18c } else { 0 } | (height - 2) << 5;
        let block_mode = shape | range >> 1 | (range & 1) << 4 | is_fine << 9 | u32::from(is_dual) << 10;

        let kept = |side: u32| (0..4).filter(move |&at| side == 4 || at != 2);
        let texels = kept(height).flat_map(|y| kept(width).map(move |x| 4 * y + x));
        let stored: Vec<usize> = texels.flat_map(|texel| 2 * texel..2 * texel + planes).collect();
        let weight_bits = weights.sequence_bits(stored.len() as u32);
        let header_bits = if parts == 1 { 17 } else { 29 } + 2 * u32::from(is_dual);
        let mut symbols: Vec<u8> = (0..levels as u8).collect();
        symbols.sort_by_key(|&symbol| weights.weight(symbol.into()));
        Rate {
            parts,
            block_mode,
            weights,
            color_bits: 128 - header_bits - weight_bits,
            grid,
            stored,
            symbols,
        }
    }

    pub(super) fn color_bits(&self, modes_differ: bool) -> u32 {
        self.color_bits - if modes_differ { (3 * self.parts).saturating_sub(4) } else { 0 }
    }

    fn spacing(&self) -> f32 {
        let lower_half = (1..).zip(&self.symbols[1..self.symbols.len().div_ceil(2)]);
        lower_half
            .map(|(step, &symbol)| (self.weights.weight(symbol.into()) as f32 + 0.01) / step as f32)
            .fold(0.0, f32::max)
    }

    /// `Rate` in `weights.wgsl`.
    pub(super) fn words(&self) -> Vec<u32> {
        let noise = |class_sum: u32| {
            let pairs = class_sum + self.parts;
            // Two modes of one class may differ too, so it must fit either way.
            let likely = precision(self.color_bits(true), pairs)
                .and(precision(self.color_bits(!pairs.is_multiple_of(self.parts)), pairs));
            likely.map_or(1e20, |color| (color.spacing().powi(2) - 1.0) / 12.0)
        };
        let [across, down] = self.grid.map(|side| f32::from(side == 3));
        let head = [self.weights.levels() as f32 - 1.0, self.spacing(), across, down].map(f32::to_bits);
        head.into_iter().chain([self.color_bits]).chain((0..7).map(noise).map(f32::to_bits)).collect()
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
