//! Lays an encoding out as the 128 bits of a block. Fields run up from bit 0, and weights down from bit 127.

use super::family::Family;
use super::found::Found;
use super::precision::precision;
use crate::base::raster::Pixel;

/// A *void-extent* block, which holds one colour exactly.
pub(super) fn constant_block(pixel: Pixel) -> [u8; 16] {
    let [red, green, blue, alpha] = pixel.to_le_bytes();
    [0xfc, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, red, red, green, green, blue, blue, alpha, alpha]
}

/// Which of a partition's eight bytes, as `endpoints.wgsl` holds them, a mode stores, in order.
fn stored_bytes(mode: u32) -> &'static [usize] {
    let order: &[usize] = match mode {
        0 | 4 => &[0, 4, 3, 7],
        6 | 10 => &[0, 1, 2, 4, 7, 3],
        _ => &[0, 4, 1, 5, 2, 6, 3, 7],
    };
    &order[..2 * (mode as usize / 4 + 1)]
}

/// Names a mode for each partition: the lower of two classes, a bit each for the class, and two each for the rest.
fn mixed_modes(modes: &[u32]) -> u32 {
    let lower = modes.iter().fold(2, |lower, mode| lower.min(mode / 4));
    let own = |(part, mode): (usize, &u32)| {
        (mode / 4 - lower) << (2 + part) | (mode % 4) << (2 + modes.len() + 2 * part)
    };
    lower + 1 + modes.iter().enumerate().map(own).sum::<u32>()
}

pub(super) fn pack(family: &Family, found: &Found) -> [u8; 16] {
    let (rate, arrangement) = (&family.rates[found.rate()], found.arrangement());
    let modes = &found.modes()[..family.parts as usize];
    let modes_differ = modes.iter().any(|&mode| mode != modes[0]);
    // What does not fit in the header sits just under the weights.
    let (header, color_start, overflow) = if family.parts == 1 {
        (modes[0] << 13, 17, if family.is_dual { arrangement } else { 0 })
    } else {
        let named = if modes_differ { mixed_modes(modes) } else { modes[0] << 2 };
        (
            (family.parts - 1) << 11 | family.patterns[arrangement as usize].seed << 13 | (named % 64) << 23,
            29,
            named / 64,
        )
    };

    let (color_bits, pairs) = (rate.color_bits(modes_differ), modes.iter().map(|mode| mode / 4 + 1).sum());
    let color = precision(color_bits, pairs).expect("the search tries only what fits");
    let (mut colors, mut weights) = ([0; 18], [0; 32]);
    let bytes = modes
        .iter()
        .zip(&found.endpoints)
        .flat_map(|(&mode, bytes)| stored_bytes(mode).iter().map(|&at| bytes[at]));
    bytes.enumerate().for_each(|(at, byte)| colors[at] = color.symbols[byte as usize]);
    weights
        .iter_mut()
        .zip(&rate.stored)
        .for_each(|(symbol, &at)| *symbol = rate.symbols[found.steps[at] as usize]);
    let block = u128::from(rate.block_mode | header)
        | (color.alphabet.sequence(&colors[..2 * pairs as usize]) | u128::from(overflow) << color_bits)
            << color_start
        | rate.weights.sequence(&weights[..rate.stored.len()]).reverse_bits();
    block.to_le_bytes()
}
