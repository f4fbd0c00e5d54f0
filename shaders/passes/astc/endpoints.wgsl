// The endpoint modes. Each is held as two words of four bytes, from which the host takes what it stores:
//
//   grey, direct   the two ends
//   offset         a base, and a small signed step that also holds the base's top bits
//   scaled         the bright end; then the factor that gives the dark end, and its alpha
//
// Direct and offset modes that put their brighter end first are *blue-contracted*: red and green are stored
// at twice their distance from blue, which doubles their precision.

const GREY = 0u;
const GREY_ALPHA = 4u;
const SCALED = 6u;
const RGB = 8u;
const SCALED_ALPHA = 10u;
const RGBA = 12u;
// `RGB + 1` and `RGBA + 1` are the offset modes. Their step has six bits, less room for rounding.
const OFFSET_REACH = 28.0;

// For each precision, the nearest value that it can store to each half of each byte's span.
@group(0) @binding(6) var<storage> nearest: array<f32>;
// The precision that the decoder infers from a number of bits, for each number of pairs of values.
@group(0) @binding(7) var<storage> precisions: array<Quantiser>;

struct Quantiser {
    // Where its part of `nearest` starts.
    start: i32,
    spacing: f32,
}

// As the decoder shows it, relative to `centre`.
struct Line {
    start: vec4f,
    end: vec4f,
}

struct Solution {
    line: Line,
    // How far each end should move against an error in the other.
    start_pull: vec4f,
    end_pull: vec4f,
}

fn quantiser_for(bits: u32, pairs: u32) -> Quantiser {
    return precisions[bits * 9u + pairs - 1u];
}

fn snap(value: vec4f, quantiser: Quantiser) -> vec4f {
    let at = vec4i(clamp(value * 2.0, vec4f(0.0), vec4f(510.0))) + quantiser.start;
    return vec4f(nearest[at.x], nearest[at.y], nearest[at.z], nearest[at.w]);
}

fn is_scaled(mode: u32) -> bool {
    return (mode & 3u) == 2u;
}

fn is_offset(mode: u32) -> bool {
    return (mode & 1u) == 1u;
}

fn brightness(color: vec4f) -> f32 {
    return color.r + color.g + color.b;
}

fn expand(color: vec4f) -> vec4f {
    return vec4f(2.0 * color.rg - color.b + 0.5, color.ba);
}

fn contract(color: vec4f) -> vec4f {
    return vec4f(floor(0.5 * (color.rg + color.b)), color.ba);
}

fn can_contract(ends: Line) -> bool {
    return all(abs(vec4f(expand(ends.start).rg, expand(ends.end).rg) - 128.0) < vec4f(129.0));
}

fn in_range(color: vec4f) -> vec4f {
    return clamp(color, vec4f(0.0), vec4f(255.0));
}

fn to_bytes(shown: vec4f) -> vec4f {
    let bytes = (shown + centre - args.offset) * (1.0 / args.gain);
    return vec4f(bytes.rgb, select(bytes.a, centre.a, keeps_alpha));
}

fn encode(mode: u32, solution: Solution, quantiser: Quantiser) -> vec2u {
    let ideal = Line(to_bytes(solution.line.start), to_bytes(solution.line.end));
    let plain = Line(in_range(ideal.start), in_range(ideal.end));
    let run = expand(plain.end) - expand(plain.start);
    // The order of the ends must survive quantising, or the decoder would not contract them.
    let contracts = (mode >= RGB) & !is_scaled(mode) & (quantiser.spacing > 1.0) & can_contract(plain)
        & (abs(brightness(run)) > quantiser.spacing * select(1.5, 0.8, is_offset(mode)))
        & !(is_offset(mode) & any(abs(run.rg) > vec2f(OFFSET_REACH)));
    let descends = select(brightness(plain.end) < brightness(plain.start), brightness(run) < 0.0, contracts);
    let swaps = descends != (contracts | is_scaled(mode));

    // The first end is quantised, and the second then makes up for its error.
    let ideal_first = select(ideal.start, ideal.end, swaps);
    let wanted = restrict_to(mode, select(plain.start, plain.end, swaps), contracts);
    let top_bit = select(vec4f(0.0), vec4f(128.0), wanted >= vec4f(127.5));
    let first = snap(select(wanted, (wanted - top_bit) * 2.0 + 0.5, is_offset(mode)), quantiser);
    let base = select(first, top_bit + floor(first * 0.5), is_offset(mode));
    let pull = select(solution.end_pull, solution.start_pull, swaps);
    let shortfall = ideal_first - select(base, contract(base), contracts);
    let moved = select(ideal.end, ideal.start, swaps) + pull * shortfall;
    let other = restrict_to(mode, in_range(moved), contracts);

    let step = clamp(round(other - base), vec4f(-32.0), vec4f(31.0));
    let packed_step = top_bit + 2.0 * step + select(vec4f(0.5), vec4f(128.5), step < vec4f(0.0));
    let factor = 256.0 * dot(other.rgb + 0.5, base.rgb) / (dot(base.rgb, base.rgb) + 1e-3);
    let unscaled = select(other, packed_step, is_offset(mode));
    let second = snap(select(unscaled, vec4f(vec3f(factor), other.a), is_scaled(mode)), quantiser);
    let is_misordered = ((mode & 11u) == RGB) & ((brightness(second) < brightness(first)) != contracts);
    let words = vec2u(to_word(first), to_word(second));
    return select(words, words.yx, is_misordered);
}

fn restrict_to(mode: u32, color: vec4f, contracts: bool) -> vec4f {
    let grey = vec4f(vec3f(brightness(color) * (1.0 / 3.0)), color.a);
    return select(select(color, expand(color), contracts), grey, mode <= GREY_ALPHA);
}

// As the specification says.
fn decode(mode: u32, stored: vec2u) -> Line {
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

fn shown(end: vec4f, has_alpha: bool) -> vec4f {
    return in_range(vec4f(end.rgb, select(255.0, end.a, has_alpha))) * args.gain + (args.offset - centre);
}
