//! BC7's eight modes, from the table "Mode-dependent BPTC parameters" in the Khronos Data Format Specification.

use crate::codec::lines::Family;

/// Which of a partition's endpoint channels share one lowest bit. The numbers are those of `bc7.wgsl`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LowBit {
    Unshared,
    OfEachEnd,
    OfBothEnds,
}

pub(super) struct Mode {
    pub(super) number: u32,
    /// Of the field that names a partition pattern.
    pub(super) pattern_bits: u32,
    /// Of a colour channel and of alpha, without any shared low bit.
    pub(super) end_bits: [u32; 2],
    pub(super) low_bit: LowBit,
    /// Of a step, in each plane.
    pub(super) step_bits: [u32; 2],
}

const fn mode(
    number: u32,
    pattern_bits: u32,
    end_bits: [u32; 2],
    low_bit: LowBit,
    step_bits: [u32; 2],
) -> Mode {
    Mode { number, pattern_bits, end_bits, low_bit, step_bits }
}

/// Mode 4 is there twice, as either plane may have its finer steps.
pub(super) fn of(family: Family) -> &'static [Mode] {
    use LowBit::{OfBothEnds, OfEachEnd, Unshared};
    const MODES: [&[Mode]; 4] = [
        &[mode(6, 0, [7, 7], OfEachEnd, [4, 4])],
        &[
            mode(5, 0, [7, 8], Unshared, [2, 2]),
            mode(4, 0, [5, 6], Unshared, [2, 3]),
            mode(4, 0, [5, 6], Unshared, [3, 2]),
        ],
        &[
            mode(1, 6, [6, 0], OfBothEnds, [3, 3]),
            mode(3, 6, [7, 0], OfEachEnd, [2, 2]),
            mode(7, 6, [5, 5], OfEachEnd, [2, 2]),
        ],
        &[mode(0, 4, [4, 0], OfEachEnd, [3, 3]), mode(2, 6, [5, 0], Unshared, [2, 2])],
    ];
    MODES[family as usize]
}

/// Declares `MODES` for `bc7.wgsl`.
pub(super) fn constants(family: Family) -> String {
    let wgsl = |mode: &Mode| {
        let [color, alpha] =
            mode.end_bits.map(|bits| bits + u32::from(bits > 0 && mode.low_bit != LowBit::Unshared));
        let [first, second] = mode.step_bits.map(|bits| (1 << bits) - 1);
        let patterns = if mode.pattern_bits == 0 { 4 } else { 1 << mode.pattern_bits };
        format!(
            "Mode(vec2f({color}, {alpha}), vec2f({first}, {second}), {}, {patterns})",
            mode.low_bit as u32
        )
    };
    let modes = Vec::from_iter(of(family).iter().map(wgsl));
    format!("const MODE_COUNT = {}u;\nconst MODES = array({});\n", modes.len(), modes.join(", "))
}
