// What the search of `lines/search.wgsl` needs to know of BC7. A trial is one of the family's `MODES`, which `bc7/modes.rs`
// defines. Endpoints are held as the two words of bytes that the decoder makes of them.

struct Mode {
    // The bits of an endpoint's colour channels and of its alpha, with any low bit. 0 if it has no alpha. In a dual-plane
    // block, the channel that is apart counts as the alpha.
    bits: vec2f,
    // The highest step in each plane.
    top: vec2f,
    // Whether an endpoint's channels share their lowest bit: 0 if not, 1 if so, and 2 if both endpoints share it too.
    low_bit: f32,
    // It can name only the patterns before this.
    patterns: f32,
}

struct Trial {
    // The index in `MODES`.
    choices: u32,
    mode: Mode,
}

// The share of the variance from quantising endpoints that survives a fit, and what a shared low bit multiplies it by.
// They are tuned.
const NOISE_SHARE = 0.25;
const LOW_BIT_NOISE = array(1.0, 2.5, 3.0);

// Adds up the texels' distance from their lines, the loss of any alpha, and the rounding of endpoints and weights.
fn rank_trials(arrangement: Arrangement, ideal: Ideal) -> vec4u {
    let places = places_on(ideal.lines, arrangement);
    let lengths = by_texel(all_squared_lengths(ideal.lines, arrangement), arrangement);
    var stray = 0.0;
    var opaque = 0.0;
    for (var part = 0u; part < PARTS; part++) {
        let line = ideal.lines[part];
        stray += ideal.parts[part].stray;
        opaque += ideal.parts[part].count * opaque_error(centre + 0.5 * (line.start + line.end), reach_of(line));
    }
    var ranking = UNRANKED;
    for (var index = 0u; index < MODE_COUNT; index++) {
        let mode = MODES[index];
        let spacing = 255.0 / (exp2(max(mode.bits, vec2f(1.0))) - 1.0);
        let variance = (spacing * spacing * LOW_BIT_NOISE[u32(mode.low_bit)] - 1.0) * (NOISE_SHARE * f32(TEXELS) / 12.0);
        let alpha = select(select(variance.y, 0.0, keeps_alpha), opaque, mode.bits.y == 0.0);
        let error = stray + 3.0 * variance.x + alpha + stepping_error(places, lengths, mode.top);
        ranking = ranked_with(ranking, key_of(select(FORBIDDEN, error, f32(arrangement.number) < mode.patterns), index));
    }
    return ranking;
}

fn trial_of(ideal: Ideal, item: u32) -> Trial {
    return Trial(item, MODES[item]);
}

fn choose_weights(lines: array<Line, PARTS>, arrangement: Arrangement, trial: Trial, is_first: bool) -> Weights {
    var places = places_on(lines, arrangement);
    var weights: Weights;
    for (var i = 0u; i < TEXELS; i++) {
        weights.steps[i] = round(saturate(places[i]) * trial.mode.top);
        weights.shown[i] = round(weights.steps[i] * (64.0 / trial.mode.top));
    }
    return weights;
}

// The first end is quantised, and the second then makes up for its error.
fn encode(trial: Trial, part: u32, solution: Solution, apart: vec4<bool>) -> vec2u {
    let mode = trial.mode;
    let has_alpha = mode.bits.y > 0.0;
    let is_alpha = select(vec4(false, false, false, true), apart, DUAL);
    let levels = vec4f(vec4i(1) << vec4u(vec4i(by_channel(vec2f(mode.bits.x, select(8.0, mode.bits.y, has_alpha)), is_alpha))));
    let stride = select(1.0, 2.0, mode.low_bit > 0.0);
    // Only one of the low bits can make an alpha of 0, or of 255.
    let is_forced = keeps_alpha & has_alpha;
    let lows = select(vec2f(0.0, stride - 1.0), vec2f(f32(centre.a > 128.0) * (stride - 1.0)), is_forced);
    let counted = vec4f(1.0, 1.0, 1.0, f32(has_alpha));

    let start = to_bytes(solution.line.start);
    let end = to_bytes(solution.line.end);
    let firsts = mat2x4f(snap(start, levels, stride, lows.x), snap(start, levels, stride, lows.y));
    var misses = misses_of(firsts, start, counted);
    let both = misses + misses_of(mat2x4f(snap(end, levels, stride, lows.x), snap(end, levels, stride, lows.y)), end, counted);
    misses = select(misses, both, mode.low_bit == 2.0);
    let first = select(firsts[0], firsts[1], misses.y < misses.x);

    let moved = end + solution.end_pull * (start - first);
    let seconds = mat2x4f(snap(moved, levels, stride, lows.x), snap(moved, levels, stride, lows.y));
    misses = select(misses_of(seconds, moved, counted), misses, mode.low_bit == 2.0);
    let second = select(seconds[0], seconds[1], misses.y < misses.x);
    return vec2u(to_word(first), to_word(second)) | vec2u(select(0xff000000u, 0u, has_alpha));
}

// The nearest bytes whose codes are `low` more than a multiple of `stride`. The decoder widens a code by repeating its bits.
fn snap(bytes: vec4f, levels: vec4f, stride: f32, low: f32) -> vec4f {
    let count = round((bytes * (levels - 1.0) * (1.0 / 255.0) - low) * (1.0 / stride));
    let code = clamp(count * stride, vec4f(0.0), levels - stride) + low;
    return floor(code * (256.0 / levels) * (1.0 + 1.0 / levels));
}

fn misses_of(choices: mat2x4f, wanted: vec4f, counted: vec4f) -> vec2f {
    let misses = mat2x4f(choices[0] - wanted, choices[1] - wanted);
    return vec2f(dot(misses[0] * counted, misses[0]), dot(misses[1] * counted, misses[1]));
}

fn decode(trial: Trial, part: u32, stored: vec2u) -> Line {
    return Line(from_bytes(from_word(stored.x)), from_bytes(from_word(stored.y)));
}
