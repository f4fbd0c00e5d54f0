//! Writes a BC7 block. Its fields run up from bit 0, and a mode leaves out those that it lacks:
//!
//! ```text
//! mode, as that many zeros and a one | pattern | rotation | which plane is finer
//! every red | every green | every blue | every alpha | low bits | steps | the other plane's steps
//! ```
//!
//! In a dual-plane block the second plane is always alpha's, and the *rotation* swaps another channel with alpha.

use super::modes::{self, LowBit, Mode};
use super::patterns::Split;
use crate::base::raster::Pixel;
use crate::codec::lines::{Family, Found};

#[derive(Default)]
struct BitWriter {
    bits: u128,
    length: u32,
}

impl BitWriter {
    fn push(&mut self, value: u32, length: u32) {
        self.bits |= u128::from(value & ((1 << length) - 1)).unbounded_shl(self.length);
        self.length += length;
    }
}

struct Contents {
    /// The pattern, or the rotation.
    arrangement: u32,
    /// By partition and by end: the bytes that the decoder will show, after any rotation.
    ends: [[[u8; 4]; 2]; 3],
    /// By plane.
    steps: [[u8; 16]; 2],
}

/// In mode 5, where the step 1 between two 7-bit ends can reach any byte.
pub(super) fn constant_block(pixel: Pixel, whole: &Split) -> [u8; 16] {
    let widened = |code: u8| code << 1 | code >> 6;
    let ends_for = |byte: u8| {
        let near = (byte / 2).saturating_sub(1)..=(byte / 2 + 2).min(127);
        let mut pairs = near.clone().flat_map(|start| near.clone().map(move |end| [start, end].map(widened)));
        let is_exact = |&[start, end]: &[u8; 2]| {
            (43 * u32::from(start) + 21 * u32::from(end) + 32) >> 6 == u32::from(byte)
        };
        pairs.find(is_exact).expect("a test tries every byte")
    };
    let [red, green, blue, alpha] = pixel.to_le_bytes();
    let [red, green, blue] = [red, green, blue].map(ends_for);
    let ends = [[0, 1].map(|end| [red[end], green[end], blue[end], alpha]); 3];
    let family = Family::DualPlane;
    write(family, &modes::of(family)[0], whole, Contents { arrangement: 0, ends, steps: [[1; 16], [0; 16]] })
}

/// `splits` are those of its family.
pub(super) fn pack(found: Found, splits: &[Split]) -> [u8; 16] {
    let (family, arrangement) = (found.family(), found.arrangement());
    let mut contents = Contents {
        arrangement: arrangement as u32,
        ends: [0, 1, 2].map(|part| found.endpoints(part)),
        steps: [0, 1].map(|plane| std::array::from_fn(|texel| found.step(plane, texel) as u8)),
    };
    if family.is_dual() {
        contents.ends[0].iter_mut().for_each(|end| end.swap(arrangement, 3));
        contents.arrangement = (contents.arrangement + 1) % 4;
    }
    write(family, &modes::of(family)[found.choices() as usize], &splits[arrangement % splits.len()], contents)
}

/// An anchor's step must be in the lower half. Where it is not, the line is reversed.
fn settle_anchors(family: Family, mode: &Mode, split: &Split, Contents { ends, steps, .. }: &mut Contents) {
    let planes: &[_] = if family.is_dual() { &[0..3, 3..4] } else { &[const { 0..4 }] };
    for (([start, end], members), _) in ends.iter_mut().zip(split.members).zip(0..family.parts()) {
        for ((channels, steps), bits) in planes.iter().zip(&mut *steps).zip(mode.step_bits) {
            if steps[(split.anchors & members).trailing_zeros() as usize] >> (bits - 1) == 1 {
                start[channels.clone()].swap_with_slice(&mut end[channels.clone()]);
                (0..16).for_each(|texel| steps[texel] ^= ((1 << bits) - 1) * (members >> texel & 1) as u8);
            }
        }
    }
}

fn write(family: Family, mode: &Mode, split: &Split, mut contents: Contents) -> [u8; 16] {
    settle_anchors(family, mode, split, &mut contents);
    let (mut block, is_first_finer) = (BitWriter::default(), mode.step_bits[0] > mode.step_bits[1]);
    block.push(1 << mode.number, mode.number + 1);
    block.push(contents.arrangement, if family.is_dual() { 2 } else { mode.pattern_bits });
    block.push(is_first_finer.into(), u32::from(mode.number == 4));

    let ends = contents.ends[..family.parts() as usize].as_flattened();
    for channel in 0..4 {
        let bits = mode.end_bits[channel / 3];
        ends.iter().for_each(|end| block.push(u32::from(end[channel]) >> (8 - bits), bits));
    }
    if mode.low_bit != LowBit::Unshared {
        ends.iter()
            .step_by(mode.low_bit as usize)
            .for_each(|end| block.push(u32::from(end[0]) >> (7 - mode.end_bits[0]), 1));
    }
    // The coarser plane is first.
    for plane in (0..=usize::from(family.is_dual())).map(|turn| turn ^ usize::from(is_first_finer)) {
        for (texel, step) in contents.steps[plane].into_iter().enumerate() {
            block.push(step.into(), mode.step_bits[plane] - (split.anchors >> texel & 1) as u32);
        }
    }
    block.bits.to_le_bytes()
}
