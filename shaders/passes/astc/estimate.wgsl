// Ranks the trials of an arrangement by an estimate of their error, so that only the best few need be fitted.
//
// A *trial* is a rate (a weight grid and its levels), and a class for each partition. A *class* is the colour endpoint
// modes that store the same number of values: class 0 stores one pair, and class 3 four. A higher class can express
// more, but its values share the same bits, so each is coarser.
//
// `analyse` draws the ideal, unquantised line through each partition, and picks the best mode of each class for it.
// `rank_trials` then adds up three squared errors:
//
//   bias       what is left with exact endpoints and weights: the texels' distance from the line, and what the mode
//              cannot express, such as colour in a grey mode
//   noise      from quantising the endpoints
//   stepping   from quantising the weights, and from shrinking their grid
//
// The estimate only decides what is fitted. Its factors are tuned, and none comes from the specification.

// The shares of the variance from quantising endpoints, and from quantising weights, that survive a fit.
const NOISE_SHARE = 0.5;
const STEP_SHARE = 0.8;
// On a shrunk grid, rounding is not measured. Each texel is charged this share of a step's squared length.
const SHRUNK_STEP_SHARE = 0.06;

// More than any real error, to rule a choice out.
const FORBIDDEN = 1e12;

// What is known of one partition before a rate is chosen.
struct Part {
    // The number of its texels and their sum, for `solve`.
    count: f32,
    sum: vec4f,
    // For each class: its best mode (four bits each, class 0 lowest), its bias, and the factor that turns the variance
    // of an endpoint value (`Rate.noise`) into error.
    modes: u32,
    bias: vec4f,
    noise: vec4f,
}

// The lines of an arrangement, before anything is quantised.
struct Ideal {
    parts: array<Part, PARTS>,
    // Each texel's place along its line in each plane, 0..1, and the squared lengths of those lines.
    places: PerTexel,
    lengths: PerTexel,
}

// A partition's line runs through its mean along its principal axis, just far enough to cover its texels. In a
// dual-plane block, the channel that is apart has a line of its own, from its lowest value to its highest.
fn analyse(arrangement: Arrangement) -> Ideal {
    var parts: array<Part, PARTS>;
    var places: PerTexel;
    var lengths: PerTexel;
    for (var index = 0u; index < PARTS; index++) {
        let members = members_of(arrangement, index);
        let spread = spread_of(members);
        let scatter = without(spread.scatter, apart_in(arrangement));
        let axis = principal_axis(scatter);
        // Both planes run from dark to bright, as the scaled modes need.
        let axes = mat2x4f(select(axis, -axis, brightness(axis) < 0.0), vec4f(apart_in(arrangement)));
        let origin = spread.mean * axes;
        var along: PerTexel;
        var low = vec2f(0.0);
        var high = vec2f(0.0);
        for (var i = 0u; i < 16u; i++) {
            along[i] = select(vec2f(0.0), texels[i] * axes - origin, has(members, i));
            low = min(low, along[i]);
            high = max(high, along[i]);
        }
        let length = max(high - low, vec2f(1e-3));
        for (var i = 0u; i < 16u; i++) {
            places[i] = select(places[i], (along[i] - low) * (1.0 / length), has(members, i));
            lengths[i] = select(lengths[i], length * length, has(members, i));
        }
        let mean = spread.mean + centre;
        var part = choose_modes(Line(mean + axes * low, mean + axes * high), spread.count);
        part.sum = spread.mean * spread.count;
        // The texels' squared distance from the line, which every mode pays.
        part.bias += max(trace(scatter) - dot(axis, scatter * axis), 0.0);
        parts[index] = part;
    }
    return Ideal(parts, places, lengths);
}

// Picks the mode of each class for a line, and estimates its bias and noise. Here `ends` are plain colours from 0 to
// 255, not relative to `centre`. The choices are:
//
//   class 0   grey
//   class 1   grey with alpha, or scaled
//   class 2   RGB, or scaled with alpha
//   class 3   RGBA
//
// RGB and RGBA take their offset form if the line is short enough.
fn choose_modes(ends: Line, count: f32) -> Part {
    let middle = 0.5 * (ends.start + ends.end);
    // How far a typical texel is from the middle. Evenly spread texels would give 0.29, and two flat colours 0.5.
    let reach = 0.33 * (ends.end - ends.start);

    // The squared error of a texel if the mode has no alpha (`opaque`), has no colour (`grey`), or needs a line that
    // points at black (`scaled`). A wholly clear block may not lose its alpha at any price.
    let alpha_error = (255.0 - middle.a) * (255.0 - middle.a) + reach.a * reach.a;
    let is_opaque = alpha_error < 0.01;
    let opaque = select(select(alpha_error, FORBIDDEN, keeps_alpha), 0.0, is_opaque);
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
        select(0.0, FORBIDDEN, is_opaque),
    );
    let noise = vec4f(
        1.5,
        select(3.0, 1.5 + alpha_noise, prefers_grey),
        select(direct_noise, 3.0 + alpha_noise, prefers_scaled),
        direct_noise + alpha_noise * offset_gain,
    );
    return Part(count, vec4f(0.0), modes, count * bias, count * NOISE_SHARE * noise);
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
fn share_classes(parts: array<Part, PARTS>) -> array<Classes, CLASS_SUMS> {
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

// The four best trials, as keys (see `key_of`). Each rate enters once, with its best classes. A key's item is:
//
//   | 10-6             | 5-4                  | 3-2                  | 1-0                  |
//   | index in `rates` | class of partition 2 | class of partition 1 | class of partition 0 |
fn rank_trials(ideal: Ideal) -> vec4u {
    let classes = share_classes(ideal.parts);
    // Only dual-plane blocks shrink. They have one partition, so any texel's `lengths` will do.
    let shrinking = shrinking_errors(ideal.places) * ideal.lengths[0];
    var ranking = UNRANKED;
    for (var index = 0u; index < arrayLength(&rates); index++) {
        let rate = rates[index];
        var error = 0.0;
        if DUAL && any(rate.shrinks != vec2f(0.0)) {
            error = dot(ideal.lengths[0], vec2f(16.0 * SHRUNK_STEP_SHARE / (rate.top * rate.top)));
            error += dot(shrinking, vec3f(rate.shrinks, -rate.shrinks.x * rate.shrinks.y));
        } else {
            var stepping = vec2f(0.0);
            for (var i = 0u; i < 16u; i++) {
                let miss = ideal.places[i] * rate.top - round(ideal.places[i] * rate.top);
                stepping += miss * miss * ideal.lengths[i];
            }
            error = (stepping.x + select(0.0, stepping.y, DUAL)) * (STEP_SHARE / (rate.top * rate.top));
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
