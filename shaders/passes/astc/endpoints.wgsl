// Quantises a line's two endpoints in a colour endpoint mode (`encode`), and reads them back as the decoder will
// (`decode`). Whatever the mode, they are held as two words of four bytes, RGBA from the lowest. Each byte is one that
// the block's quantisation level can store, and `pack.rs` takes those that the mode needs.
//
//   kind     modes   first word                second word
//   grey     0, 4    one end, with R = G = B   the other end
//   direct   8, 12   one end                   the other end
//   offset   9, 13   one end: the base         a small signed offset to the other end (`step` in the code)
//   scaled   6, 10   the bright end            the dark end: its RGB in 256ths of the bright end's, and its alpha
//
// The first mode of each pair is opaque, and the second stores alpha. An offset mode moves each base's top bit into
// the offset's byte, and stores both numbers doubled, which halves the error of quantising them:
//
//   bit           7    6    5    4    3    2    1    0
//   first byte    b6   b5   b4   b3   b2   b1   b0   unused     b is the base, 0 to 255
//   second byte   b7   o5   o4   o3   o2   o1   o0   unused     o is the offset, -32 to 31
//
// Direct and offset modes that put their brighter end first are *blue-contracted*: red and green are stored at twice
// their distance from blue, which doubles their precision. So the order of the ends serves as a flag.
//
// See "LDR Endpoint Decoding" in the ASTC chapter of the Khronos Data Format Specification.

// ASTC's numbers for the modes. It calls grey "luminance", and scaled "base+scale".
const GREY = 0u;
const GREY_ALPHA = 4u;
const SCALED = 6u;
const RGB = 8u;
const SCALED_ALPHA = 10u;
const RGBA = 12u;
// `RGB + 1` and `RGBA + 1` are the offset modes. They are used only for ends closer than this: an offset can be 31,
// less a tuned margin for rounding.
const OFFSET_REACH = 28.0;

// For each quantisation level, 512 entries: the storable byte nearest to a value `v` is at `floor(2 * v)`.
@group(0) @binding(7) var<storage> nearest: array<f32>;
// The level that the decoder infers, for each number of bits and each of 1 to 9 pairs of values. See `precision.rs`.
@group(0) @binding(8) var<storage> precisions: array<Quantiser>;

// One quantisation level of endpoint values.
struct Quantiser {
    // Where its part of `nearest` starts.
    start: i32,
    // The mean gap between the bytes that it can store: 1 if it can store them all.
    spacing: f32,
}

fn quantiser_for(bits: u32, pairs: u32) -> Quantiser {
    return precisions[bits * 9u + pairs - 1u];
}

// Rounds each channel to the nearest byte that can be stored.
fn snap(value: vec4f, quantiser: Quantiser) -> vec4f {
    let at = vec4i(clamp(value * 2.0, vec4f(0.0), vec4f(510.0))) + quantiser.start;
    return vec4f(nearest[at.x], nearest[at.y], nearest[at.z], nearest[at.w]);
}

// Of the modes that we use, only 6 and 10 end in the bits 10, and only the offset modes, 9 and 13, are odd.
fn is_scaled(mode: u32) -> bool {
    return (mode & 3u) == 2u;
}

fn is_offset(mode: u32) -> bool {
    return (mode & 1u) == 1u;
}

// What to store so that blue contraction gives `color`. The 0.5 makes up for the decoder's rounding down.
fn expand(color: vec4f) -> vec4f {
    return vec4f(2.0 * color.rg - color.b + 0.5, color.ba);
}

// The decoder's blue contraction.
fn contract(color: vec4f) -> vec4f {
    return vec4f(floor(0.5 * (color.rg + color.b)), color.ba);
}

// Whether both ends, given as bytes, still fit a byte once expanded, give or take rounding.
fn can_contract(ends: Line) -> bool {
    return all(abs(vec4f(expand(ends.start).rg, expand(ends.end).rg) - 128.0) < vec4f(129.0));
}

// The two words that stand for the solution. They may decode with the ends swapped, and the weights then follow.
fn encode(trial: Trial, part: u32, solution: Solution, apart: vec4<bool>) -> vec2u {
    let mode = mode_of(trial.choices, part);
    let quantiser = trial.quantiser;
    let ideal = Line(to_bytes(solution.line.start), to_bytes(solution.line.end));
    let plain = Line(in_range(ideal.start), in_range(ideal.end));
    let run = expand(plain.end) - expand(plain.start);
    // Contract where the mode allows it, precision can be gained, and the expanded ends and their offset fit. The order
    // of the ends must survive quantising, or the decoder would not contract them: 1.5 and 0.8 are tuned margins.
    let contracts = (mode >= RGB) & !is_scaled(mode) & (quantiser.spacing > 1.0) & can_contract(plain)
        & (abs(brightness(run)) > quantiser.spacing * select(1.5, 0.8, is_offset(mode)))
        & !(is_offset(mode) & any(abs(run.rg) > vec2f(OFFSET_REACH)));
    // The brighter end goes first in a contracted or scaled mode, and the darker end otherwise.
    let descends = select(brightness(plain.end) < brightness(plain.start), brightness(run) < 0.0, contracts);
    let swaps = descends != (contracts | is_scaled(mode));

    // The first end is quantised, and the second then makes up for its error. `first` is what is stored, and `base`
    // what it stands for. Adding 0.5 to a doubled number aims between the two bytes that decode to it.
    let ideal_first = select(ideal.start, ideal.end, swaps);
    let wanted = restrict_to(mode, select(plain.start, plain.end, swaps), contracts);
    let top_bit = select(vec4f(0.0), vec4f(128.0), wanted >= vec4f(127.5));
    let first = snap(select(wanted, (wanted - top_bit) * 2.0 + 0.5, is_offset(mode)), quantiser);
    let base = select(first, top_bit + floor(first * 0.5), is_offset(mode));
    let pull = select(solution.end_pull, solution.start_pull, swaps);
    let shortfall = ideal_first - select(base, contract(base), contracts);
    let moved = select(ideal.end, ideal.start, swaps) + pull * shortfall;
    let other = restrict_to(mode, in_range(moved), contracts);

    // The second word is worked out for every kind of mode, and one is selected. Adding 128 to a doubled negative
    // offset gives its two's complement in bits 6 to 1.
    let step = clamp(round(other - base), vec4f(-32.0), vec4f(31.0));
    let packed_step = top_bit + 2.0 * step + select(vec4f(0.5), vec4f(128.5), step < vec4f(0.0));
    // The least-squares factor from the bright end to the dark. The 0.5 makes up for the decoder's rounding down.
    let factor = 256.0 * dot(other.rgb + 0.5, base.rgb) / (dot(base.rgb, base.rgb) + 1e-3);
    let unscaled = select(other, packed_step, is_offset(mode));
    let second = snap(select(unscaled, vec4f(vec3f(factor), other.a), is_scaled(mode)), quantiser);
    // Masking with 11 (binary 1011) picks the direct modes, 8 and 12. If their quantised ends are in the wrong order,
    // the decoder would misjudge whether to contract, so they are swapped.
    let is_misordered = ((mode & 11u) == RGB) & ((brightness(second) < brightness(first)) != contracts);
    let words = vec2u(to_word(first), to_word(second));
    return select(words, words.yx, is_misordered);
}

// A colour as the mode stores it, before quantising: averaged to grey, expanded for blue contraction, or unchanged.
fn restrict_to(mode: u32, color: vec4f, contracts: bool) -> vec4f {
    let grey = vec4f(vec3f(brightness(color) * (1.0 / 3.0)), color.a);
    return select(select(color, expand(color), contracts), grey, mode <= GREY_ALPHA);
}

// The line that the decoder gets from two words. Each kind of mode is worked out, and one is selected.
fn decode(trial: Trial, part: u32, stored: vec2u) -> Line {
    let mode = mode_of(trial.choices, part);
    // The offset modes, as pictured at the top of this file, for four bytes at once. Each offset's sign, bit 6 of its
    // byte, is shifted up to bit 31, and the shift down then extends it.
    let base = ((stored.x >> 1u) & 0x7f7f7f7fu) | (stored.y & 0x80808080u);
    let step = vec4f((vec4i(i32(stored.y)) << vec4u(25u, 17u, 9u, 1u)) >> vec4u(26u));
    let first = from_word(select(stored.x, base, is_offset(mode)));
    let second = select(from_word(stored.y), first + step, is_offset(mode));
    let contracts = (mode >= RGB) & (brightness(second) < brightness(first));
    let dark = vec4f(floor(first.rgb * second.r * (1.0 / 256.0)), second.a);
    let start = select(select(first, contract(second), contracts), dark, is_scaled(mode));
    let end = select(select(second, contract(first), contracts), first, is_scaled(mode));
    let has_alpha = (mode == GREY_ALPHA) | (mode >= SCALED_ALPHA);
    return Line(shown(start, has_alpha), shown(end, has_alpha));
}

// A mode without alpha is opaque.
fn shown(end: vec4f, has_alpha: bool) -> vec4f {
    return from_bytes(in_range(vec4f(end.rgb, select(255.0, end.a, has_alpha))));
}
