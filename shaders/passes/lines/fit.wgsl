// Turns one trial into an encoding, and measures its error.
//
// The best endpoints depend on the weights, and the best weights on the endpoints, so it takes turns. It starts with
// the weights of the ideal lines, and then each round:
//
//   1. solves for the endpoints that suit those weights best, by least squares;
//   2. quantises them, and decodes them as the decoder will;
//   3. chooses new weights along the decoded lines, and measures the error.
//
// A round can make things worse, so each is compared with the best encoding so far.

// What the codec's `choose_weights` makes of the texels' places.
struct Weights {
    // The numbers of the quantisation levels, in rising order. The block stores these.
    steps: PerTexel,
    // What the decoder makes of the steps for each texel, from 0 to 64.
    shown: PerTexel,
}

// The unquantised line that `solve` finds.
struct Solution {
    line: Line,
    // An end's *pull* is how far it should move, in each channel, for each unit by which quantising leaves the other
    // end short. That keeps the line close to the texels between them.
    start_pull: vec4f,
    end_pull: vec4f,
}

// Sums over a partition: of its weights, of their squares, and of each channel times its weight.
struct Moments {
    totals: vec2f,
    squares: vec2f,
    products: vec4f,
}

fn fit(best: ptr<function, Encoding>, arrangement: Arrangement, ideal: Ideal, trial: Trial) {
    var lines = ideal.lines;
    var stored: array<vec2u, PARTS>;
    // The loop starts at step 3, so that the code for that, which is the longest, is there only once.
    for (var round = 0u; round <= args.rounds; round++) {
        let weights = choose_weights(lines, arrangement, trial, round == 0u);
        if round > 0u {
            let error = error_of(lines, weights.shown, arrangement);
            if error < (*best).error {
                *best = Encoding(error, arrangement.number, trial.choices, stored, packed(weights.steps));
            }
        }
        if round < args.rounds {
            var moments = moments_of(weights.shown, arrangement);
            for (var part = 0u; part < PARTS; part++) {
                let solution = solve(moments[part], ideal.parts[part], apart_in(arrangement));
                stored[part] = encode(trial, part, solution, apart_in(arrangement));
                lines[part] = decode(trial, part, stored[part]);
            }
        }
    }
}

// The first partition's are the block's, less the others'.
fn moments_of(weights: PerTexel, arrangement: Arrangement) -> array<Moments, PARTS> {
    var each: array<Moments, PARTS>;
    for (var part = 0u; part < PARTS; part++) {
        var own: Moments;
        for (var i = 0u; i < TEXELS; i++) {
            let weight = select(vec2f(0.0), weights[i], (part == 0u) | has(members_of(arrangement, part), i));
            own.totals += weight;
            own.squares += weight * weight;
            own.products += by_channel(weight, apart_in(arrangement)) * texels[i];
        }
        each[0] = Moments(each[0].totals - own.totals, each[0].squares - own.squares, each[0].products - own.products);
        each[part] = own;
    }
    return each;
}

// The least-squares line for some weights: a linear regression of each channel on its weight.
fn solve(moments: Moments, part: Part, apart: vec4<bool>) -> Solution {
    let means = moments.totals * (1.0 / part.count);
    let variances = moments.squares - moments.totals * means;
    // If the weights are all equal there is no slope to find, and both ends go to the mean.
    let inverses = select(vec2f(0.0), 64.0 / variances, variances > vec2f(0.5));
    let mean = by_channel(means, apart);
    let run = (moments.products - mean * part.sum) * by_channel(inverses, apart);
    let start = part.sum * (1.0 / part.count) - run * mean * (1.0 / 64.0);
    // With w from 0 to 64, `both` is the sum of w(64 - w). The start's pull is that over the sum of (64 - w)², and the
    // end's is that over the sum of w². The 1 avoids dividing by zero.
    let both = 64.0 * moments.totals - moments.squares;
    let pulls = both.xyxy / (vec4f(4096.0 * part.count - 64.0 * moments.totals - both, moments.squares) + 1.0);
    return Solution(Line(start, start + run), by_channel(pulls.xy, apart), by_channel(pulls.zw, apart));
}

// The squared error of the block, summed over RGBA, with each texel rounded to a byte as the decoder will show it.
fn error_of(lines: array<Line, PARTS>, weights: PerTexel, arrangement: Arrangement) -> f32 {
    var sum = vec4f(0.0);
    for (var i = 0u; i < TEXELS; i++) {
        var shown: vec4f;
        for (var part = 0u; part < PARTS; part++) {
            let step = (lines[part].end - lines[part].start) * (1.0 / 64.0);
            let own = lines[part].start + step * by_channel(weights[i], apart_in(arrangement));
            shown = select(shown, own, (part == 0u) | has(members_of(arrangement, part), i));
        }
        let miss = round(shown - texels[i]);
        sum += miss * miss;
    }
    return sum.r + sum.g + sum.b + sum.a;
}

// A float holds 24 bits exactly, so four steps are joined before they are converted.
fn packed(steps: PerTexel) -> array<vec2u, STEP_WORDS> {
    var words: array<vec2u, STEP_WORDS>;
    for (var word = 0u; word < STEP_WORDS; word++) {
        var joined = steps[4u * word];
        for (var i = 1u; i < min(4u, TEXELS - 4u * word); i++) {
            joined += steps[4u * word + i] * f32(1u << (6u * i));
        }
        words[word] = vec2u(vec2i(vec2f(joined.x, select(0.0, joined.y, DUAL))));
    }
    return words;
}

fn in_range(color: vec4f) -> vec4f {
    return clamp(color, vec4f(0.0), vec4f(255.0));
}

// The endpoint that the decoder would show as this colour, not yet rounded or clamped. A block that is wholly clear or
// wholly opaque gets its exact alpha.
fn to_bytes(shown: vec4f) -> vec4f {
    let bytes = (shown + centre - args.offset) * (1.0 / args.gain);
    return vec4f(bytes.rgb, select(bytes.a, centre.a, keeps_alpha));
}

// From an endpoint's bytes to the terms of a `Line`.
fn from_bytes(bytes: vec4f) -> vec4f {
    return bytes * args.gain + (args.offset - centre);
}
