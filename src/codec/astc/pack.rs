//! Writes the encoding that the search found as the 128 bits of a block.
//!
//! The search has made every choice, and has quantised the endpoints and weights. Here each becomes a symbol, the
//! symbols are packed by integer sequence encoding (`alphabet.rs`), and a header is added. Fields run up from bit 0,
//! except the weights, which run down from bit 127 with their bits reversed.
//!
//! ```text
//!                | from 127   |          |       |              from 17 | 16-13 | 12-11 | 10-0       |
//! one partition  | weights -> | channel  | spare |         <- endpoints | CEM   | 0     | block mode |
//!
//!                | from 127   |          |       |      from 29 | 28-23 | 22-13 | 12-11 | 10-0       |
//! two or three   | weights -> | more CEM | spare | <- endpoints | CEM   | seed  | n - 1 | block mode |
//! ```
//!
//! - The block mode gives the weight grid, the weights' quantisation level, and whether there are two planes
//!   (`rates.rs`).
//! - `n` is the number of partitions, and the seed picks their pattern (`patterns.rs`).
//! - A colour endpoint mode (CEM), or just *mode*, says how a partition's stored values become its two endpoints
//!   (`endpoints.wgsl`). Its *class* is `mode / 4`, and it stores `class + 1` pairs of values.
//! - `channel` is two bits, in a dual-plane block only: the channel that takes the second plane of weights.
//! - `more CEM` is there only if the partitions' modes differ.
//! - No field gives the endpoints' quantisation level. It follows from the room that is left (`precision.rs`).
//!
//! The search's *arrangement* number is the channel, or an index into the family's patterns. See "Block Layout" in the
//! ASTC chapter of the Khronos Data Format Specification, which the other titles here are also from.

use super::precision::precision;
use super::rates::{MAX_WEIGHTS, header_length};
use super::tables::Tables;
use crate::base::raster::Pixel;
use crate::codec::lines::Found;

/// A *void-extent* block, which holds one colour exactly (table "ASTC 2D void-extent block layout overview").
///
/// ```text
/// | 127-112 | 111-96 | 95-80 | 79-64 | 63-12            | 11-10        | 9      | 8-0                    |
/// | alpha   | blue   | green | red   | all 1: no extent | 11: reserved | 0: LDR | 111111100: void-extent |
/// ```
///
/// A channel has 16 bits, so its byte is written twice. An extent would say how far the colour goes on past the block.
pub(super) fn constant_block(pixel: Pixel) -> [u8; 16] {
    let [red, green, blue, alpha] = pixel.to_le_bytes();
    [0xfc, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, red, red, green, green, blue, blue, alpha, alpha]
}

/// Which of a partition's eight bytes a mode stores, in the order of "LDR Endpoint Decoding". Bytes 0 to 3 are the
/// RGBA of the first word that `endpoints.wgsl` makes, and 4 to 7 of the second. Modes without alpha stop before it.
///
/// ```text
/// 0, 4           grey     grey0 grey1 alpha0 alpha1
/// 6, 10          scaled   red green blue factor dark-alpha bright-alpha
/// 8, 9, 12, 13   others   red0 red1 green0 green1 blue0 blue1 alpha0 alpha1
/// ```
fn stored_bytes(mode: u32) -> &'static [usize] {
    let order: &[usize] = match mode {
        0 | 4 => &[0, 4, 3, 7],
        6 | 10 => &[0, 1, 2, 4, 7, 3],
        _ => &[0, 4, 1, 5, 2, 6, 3, 7],
    };
    &order[..2 * (mode as usize / 4 + 1)]
}

/// The CEM field for partitions whose modes differ (tables "ASTC multi-partition color endpoint modes" and "ASTC
/// multi-partition color endpoint mode layout").
///
/// Their classes must all be `lower` or `lower + 1`, where `lower` is at most 2. Partition `i` has a bit `Ci`, which is
/// 1 for the higher class, and two bits `Mi`, which are `mode % 4`.
///
/// ```text
/// bit               10  9   8   7   6   5   4   3   2   1   0
/// two partitions                M1  M1  M0  M0  C1  C0  lower + 1
/// three partitions  M2  M2  M1  M1  M0  M0  C2  C1  C0  lower + 1
/// ```
fn mixed_modes(modes: &[u32]) -> u32 {
    let lower = modes.iter().fold(2, |lower, mode| lower.min(mode / 4));
    let own = |(part, mode): (usize, &u32)| {
        (mode / 4 - lower) << (2 + part) | (mode % 4) << (2 + modes.len() + 2 * part)
    };
    lower + 1 + modes.iter().enumerate().map(own).sum::<u32>()
}

/// The fields other than the block mode, the endpoints and the weights.
struct Header {
    /// In their places, from bit 11.
    bits: u32,
    /// The dual-plane channel, or the CEM field past its sixth bit.
    under_weights: u32,
}

impl Header {
    fn new(tables: &Tables, found: Found, modes: &[u32], modes_differ: bool) -> Header {
        let (family, arrangement) = (found.family(), found.arrangement());
        if family.parts() == 1 {
            return Header {
                bits: modes[0] << 13,
                under_weights: if family.is_dual() { arrangement as u32 } else { 0 },
            };
        }
        // If the lowest two bits of the CEM field are 0, the next four are the mode of every partition.
        let cem = if modes_differ { mixed_modes(modes) } else { modes[0] << 2 };
        let seed = tables.patterns[arrangement].seed;
        Header { bits: (family.parts() - 1) << 11 | seed << 13 | (cem % 64) << 23, under_weights: cem / 64 }
    }
}

/// The top of this file has a picture of the block.
pub(super) fn pack(tables: &Tables, found: Found) -> [u8; 16] {
    // The choices are those of `Trial` in `estimate.wgsl`.
    let (rate, parts) = (&tables.rates[found.choices() as usize >> 12], found.family().parts());
    let modes = &[0, 4, 8].map(|low| found.choices() >> low & 15)[..parts as usize];
    let modes_differ = modes.iter().any(|&mode| mode != modes[0]);
    let header = Header::new(tables, found, modes, modes_differ);

    let (color_bits, pairs) = (rate.color_bits(modes_differ), modes.iter().map(|mode| mode / 4 + 1).sum());
    let color = precision(color_bits, pairs).expect("the search tries only what fits");
    // A block may hold 18 endpoint values at most.
    let (mut colors, mut weights) = ([0; 18], [0; MAX_WEIGHTS]);
    let bytes = modes.iter().enumerate().flat_map(|(part, &mode)| {
        let bytes = found.endpoints(part);
        stored_bytes(mode).iter().map(move |&at| bytes.as_flattened()[at])
    });
    bytes.enumerate().for_each(|(at, byte)| colors[at] = color.symbols[byte as usize]);
    for (symbol, &[plane, texel]) in weights.iter_mut().zip(&rate.places) {
        *symbol = rate.symbols[found.step(plane.into(), texel.into())];
    }
    let block = u128::from(rate.block_mode | header.bits)
        | (color.alphabet.sequence(&colors[..2 * pairs as usize])
            | u128::from(header.under_weights) << color_bits)
            << header_length(parts)
        | rate.weights.sequence(&weights[..rate.places.len()]).reverse_bits();
    block.to_le_bytes()
}
