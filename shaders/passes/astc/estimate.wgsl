// Ranks the ASTC trials of an arrangement by an estimate of their error, so that only the best few need be fitted.
//
// A trial is a *rate* (a weight grid and its levels), and a class for each partition. A *class* is the colour endpoint
// modes that store the same number of values: class 0 stores one pair, and class 3 four. A higher class can express
// more, but its values share the same bits, so each is coarser. The estimate adds up four squared errors:
//
//   bias        what is left with exact endpoints and weights: the texels' distance from the line, and what the mode
//               cannot express, such as colour in a grey mode
//   noise       from quantising the endpoints
//   stepping    from quantising the weights
//   shrinking   from storing fewer weights than there are texels
//
// It only decides what is fitted. Its factors are tuned, and none comes from the specification.

// @include astc/weights astc/grid astc/endpoints

// The share of the variance from quantising endpoints that survives a fit.
const NOISE_SHARE = 0.3;
// On a shrunk grid, rounding is not measured. Each texel is charged this share of a step's squared length.
const SHRUNK_STEP_SHARE = 0.045;
// As `SPARE_STEPS`, on a shrunk grid.
const SHRUNK_SPARE_STEPS = 1.2;
// How many sums the partitions' classes can have. A class is 0 to 3, and the sum stops at 6, where three partitions
// reach ASTC's limit of nine pairs of endpoint values.
const CLASS_SUMS = min(3u * PARTS + 1u, 7u);

// Written by `Rate::words` in `rates.rs`.
struct Rate {
    // The highest step: one less than the number of levels.
    top: f32,
    // Step `k` of the lower half is `floor(k * spacing)` sixty-fourths. The upper half mirrors it.
    spacing: f32,
    // How many weights are stored across and down.
    grid: vec2u,
    // The bits left for endpoints when all partitions have one endpoint mode.
    color_bits: u32,
    // The variance that quantising adds to an endpoint value, for each sum of the partitions' classes. Huge where the
    // endpoints do not fit.
    noise: array<f32, 7>,
}

// Those with one grid are together.
@group(0) @binding(6) var<storage> rates: array<Rate>;

struct Trial {
    // Four bits for the mode of each partition, and from bit 12 the index in `rates`.
    choices: u32,
    quantiser: Quantiser,
    top: f32,
    spacing: f32,
    axes: array<Axis, 2>,
}

// For each class of one partition: its best mode (four bits each, class 0 lowest), its bias, and the factor that turns
// the variance of an endpoint value (`Rate.noise`) into error.
struct Modes {
    modes: u32,
    bias: vec4f,
    noise: vec4f,
}

fn mode_of(modes: u32, number: u32) -> u32 {
    return (modes >> (4u * number)) & 15u;
}

// Picks the mode of each class for a line, and estimates its bias and noise. The choices are:
//
//   class 0   grey
//   class 1   grey with alpha, or scaled
//   class 2   RGB, or scaled with alpha
//   class 3   RGBA
//
// RGB and RGBA take their offset form if the line is short enough.
fn choose_modes(line: Line, part: Part) -> Modes {
    let ends = Line(line.start + centre, line.end + centre);
    let middle = 0.5 * (ends.start + ends.end);
    let reach = reach_of(line);

    // The squared error of a texel if the mode has no alpha (`opaque`), has no colour (`grey`), or needs a line that
    // points at black (`scaled`).
    let opaque = opaque_error(middle, reach);
    let grey = chroma(middle.rgb) + chroma(reach.rgb);
    let skew = cross(middle.rgb, reach.rgb);
    let scaled = dot(skew, skew) / (dot(middle.rgb, middle.rgb) + dot(reach.rgb, reach.rgb) + 1e-3);

    let is_short = all(abs(ends.end - ends.start) < vec4f(OFFSET_REACH));
    // Noise is counted in channels, so plain RGB has 3. Blue contraction and offsets store values more finely, and so
    // have less.
    let offset_gain = select(1.0, 0.3, is_short);
    let direct_noise = select(3.0, 1.7, can_contract(ends)) * offset_gain;
    // An alpha of 0 or 255 is exact at any precision, so only an end between them adds noise.
    let alpha_noise = 0.5 * (f32(abs(ends.start.a - 127.5) < 126.0) + f32(abs(ends.end.a - 127.5) < 126.0));
    let prefers_grey = grey < scaled + opaque + 0.5;
    let prefers_scaled = scaled < opaque;
    let modes = GREY
        | (select(SCALED, GREY_ALPHA, prefers_grey) << 4u)
        | (select(RGB + u32(is_short), SCALED_ALPHA, prefers_scaled) << 8u)
        | ((RGBA + u32(is_short)) << 12u);
    // Class 3 is ruled out for an opaque line, where it would only waste bits on alpha.
    let bias = vec4f(
        grey + opaque,
        select(scaled + opaque, grey, prefers_grey),
        min(scaled, opaque),
        select(0.0, FORBIDDEN, opaque == 0.0),
    );
    let noise = vec4f(
        1.5,
        select(3.0, 1.5 + alpha_noise, prefers_grey),
        select(direct_noise, 3.0 + alpha_noise, prefers_scaled),
        direct_noise + alpha_noise * offset_gain,
    );
    return Modes(modes, part.stray + part.count * bias, part.count * NOISE_SHARE * noise);
}

// The squared distance from grey.
fn chroma(color: vec3f) -> f32 {
    let differences = color - color.gbr;
    return dot(differences, differences) * (1.0 / 3.0);
}

// A class for each partition, two bits each, with their summed bias and noise.
struct Classes {
    chosen: u32,
    bias: f32,
    noise: f32,
}

// For each sum of the classes, the way to share it among the partitions that has the least bias. The sum sets how many
// values are stored, and so their precision. ASTC lets the classes of one block differ by one at most.
fn share_classes(parts: array<Modes, PARTS>) -> array<Classes, CLASS_SUMS> {
    var best: array<Classes, CLASS_SUMS>;
    for (var sum = 0u; sum < CLASS_SUMS; sum++) {
        // Of up to three partitions, one at most differs from the rest.
        let usual = (sum + PARTS / 2u) / PARTS;
        let odd = sum - usual * (PARTS - 1u);
        for (var odd_one = 0u; odd_one < select(PARTS, 1u, odd == usual); odd_one++) {
            var classes = Classes();
            for (var part = 0u; part < PARTS; part++) {
                let own = select(usual, odd, part == odd_one);
                classes.chosen |= own << (2u * part);
                classes.bias += parts[part].bias[own];
                classes.noise += parts[part].noise[own];
            }
            if odd_one == 0u || classes.bias < best[sum].bias {
                best[sum] = classes;
            }
        }
    }
    return best;
}

// The four best trials, as keys. Each rate enters once, with its best classes. A key's item is:
//
//   | 14-6             | 5-4                  | 3-2                  | 1-0                  |
//   | index in `rates` | class of partition 2 | class of partition 1 | class of partition 0 |
fn rank_trials(arrangement: Arrangement, ideal: Ideal) -> vec4u {
    var parts: array<Modes, PARTS>;
    for (var part = 0u; part < PARTS; part++) {
        parts[part] = choose_modes(ideal.lines[part], ideal.parts[part]);
    }
    let classes = share_classes(parts);
    let places = places_on(ideal.lines, arrangement);
    var squares = all_squared_lengths(ideal.lines, arrangement);
    let lengths = by_texel(squares, arrangement);
    var total_length = 0.0;
    for (var part = 0u; part < PARTS; part++) {
        total_length += plane_sum(squares[part]) * ideal.parts[part].count;
        squares[part] = sqrt(squares[part]);
    }
    let spectrum = spectrum_of(places, by_texel(squares, arrangement));

    var ranking = UNRANKED;
    var shrinking = 0.0;
    for (var index = 0u; index < arrayLength(&rates); index++) {
        let rate = rates[index];
        var error = 0.0;
        if !SHRINKS || all(rate.grid == vec2u(SIDE)) {
            error = stepping_error(places, lengths, vec2f(rate.top));
        } else {
            if index == 0u || any(rate.grid != rates[index - 1u].grid) {
                shrinking = shrinking_error(spectrum, rate.grid);
            }
            let steps = rate.top + SHRUNK_SPARE_STEPS;
            error = shrinking + total_length * (SHRUNK_STEP_SHARE / (steps * steps));
        }
        var key = UNRANKED.x;
        for (var sum = 0u; sum < CLASS_SUMS; sum++) {
            let score = error + classes[sum].bias + classes[sum].noise * rate.noise[sum];
            key = min(key, key_of(score, classes[sum].chosen));
        }
        ranking = ranked_with(ranking, key | (index << 6u));
    }
    return ranking;
}

// `item` is one of `rank_trials`.
fn trial_of(ideal: Ideal, item: u32) -> Trial {
    var modes = 0u;
    // A mode stores one more pair of values than its class.
    var pairs = PARTS;
    for (var part = 0u; part < PARTS; part++) {
        let chosen = (item >> (2u * part)) & 3u;
        modes |= mode_of(choose_modes(ideal.lines[part], ideal.parts[part]).modes, chosen) << (4u * part);
        pairs += chosen;
    }
    let rate = rates[item >> 6u];
    // Compares each partition's mode with the next. If any differ, naming them takes `3 * PARTS - 4` bits from the
    // endpoints, as in `Rate::color_bits` in `rates.rs`.
    let is_mixed = (modes >> 4u) != modes % (1u << (4u * PARTS - 4u));
    let quantiser = quantiser_for(rate.color_bits - select(0u, max(3u * PARTS, 4u) - 4u, is_mixed), pairs);
    let axes = array(axis_of(rate.grid.x), axis_of(rate.grid.y));
    return Trial(modes | ((item >> 6u) << 12u), quantiser, rate.top, rate.spacing, axes);
}
