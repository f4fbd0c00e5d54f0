//! Lays an encoding out as the 128 bits of a block. Fields run up from bit 0, and weights down from bit 127.

use super::Block;
use super::patterns::SEEDS;
use super::rates::{Kind, RATES, precision};
use super::search::Found;
use crate::raster::Pixel;

/// A *void-extent* block, which holds one colour exactly.
pub(crate) fn constant_block(pixel: Pixel) -> Block {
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

pub(super) fn pack(found: &Found) -> Block {
    const CONSTANT: u32 = 3;
    let field = |low: u32, bits: u32| found.header >> low & ((1 << bits) - 1);
    let (modes, detail) = ([field(6, 4), field(10, 4)], field(16, 16));
    if field(14, 2) == CONSTANT {
        return constant_block(bytemuck::cast::<_, [Pixel; 2]>(found.endpoints[0])[0]);
    }
    let rate = &RATES[field(0, 6) as usize];
    let is_mixed = rate.kind == Kind::Split && modes[0] != modes[1];
    // Two bits sit just under the weights, where they are needed.
    let (header, color_start, under_weights) = match rate.kind {
        Kind::Single => (modes[0] << 13, 17, 0),
        Kind::Dual => (modes[0] << 13, 17, detail),
        Kind::Split => {
            let class = (modes[0].min(modes[1]) / 4).min(2);
            let mixed = class + 1 | (modes[0] / 4 - class) << 2 | (modes[1] / 4 - class) << 3 | (modes[0] % 4) << 4;
            let (named, rest) = if is_mixed { (mixed, modes[1] % 4) } else { (modes[0] << 2, 0) };
            (1 << 11 | SEEDS[&(detail as u16)] << 13 | named << 23, 29, rest)
        }
    };

    let modes = &modes[..1 + usize::from(rate.kind == Kind::Split)];
    let pairs = modes.iter().map(|mode| mode / 4 + 1).sum();
    let color = precision(rate.color_bits - 2 * u32::from(is_mixed), pairs).expect("the search tries only what fits");
    let bytes = modes.iter().zip(&found.endpoints).flat_map(|(&mode, bytes)| stored_bytes(mode).iter().map(|&at| bytes[at]));
    let mut colors = [0; 16];
    colors.iter_mut().zip(bytes).for_each(|(symbol, byte)| *symbol = color.symbols[byte as usize]);

    let symbol = |step: u8| rate.symbols[step as usize];
    let weights = match rate.kind {
        Kind::Dual => rate.weights.sequence(found.steps.map(|planes| planes.map(symbol)).as_flattened()),
        _ => rate.weights.sequence(&found.steps.map(|[step, _]| symbol(step))),
    };
    let block = u128::from(rate.block_mode | header)
        | color.alphabet.sequence(&colors[..2 * pairs as usize]) << color_start
        | u128::from(under_weights) << (126 - rate.weight_bits)
        | weights.reverse_bits();
    block.to_le_bytes()
}
