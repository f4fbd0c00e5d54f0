// Turns one trial (a rate, and a class of endpoint modes for each partition) into an encoding, and measures its error.
//
// The best endpoints depend on the weights, and the best weights on the endpoints, so it takes turns. Each partition
// starts with the weights of its ideal line, and then each round:
//
//   1. solves for the endpoints that suit those weights best, by least squares;
//   2. quantises them in the partition's endpoint mode, and decodes them as the decoder will;
//   3. chooses new weights along the decoded line, and measures the error.
//
// A round can make things worse, so the best is kept. Only its endpoints are kept: `save` works out the weights again.

// `trial` is an item of `rank_trials`, which has a picture of its bits.
fn fit(arrangement: Arrangement, ideal: Ideal, trial: u32) -> Encoding {
    var encoding = Encoding(0.0, arrangement, trial >> 6u, 0u, array<vec2u, 3>());
    // A mode stores one more pair of values than its class.
    var pairs = PARTS;
    for (var index = 0u; index < PARTS; index++) {
        let chosen = (trial >> (2u * index)) & 3u;
        encoding.modes |= mode_of(ideal.parts[index].modes, chosen) << (4u * index);
        pairs += chosen;
    }
    let rate = rates[encoding.rate];
    // Compares each partition's mode with the next. If any differ, naming them takes `3 * PARTS - 4` bits from the
    // endpoints, as in `Rate::color_bits` in `rates.rs`.
    let is_mixed = (encoding.modes >> 4u) != encoding.modes % (1u << (4u * PARTS - 4u));
    let quantiser = quantiser_for(rate.color_bits - select(0u, max(3u * PARTS, 4u) - 4u, is_mixed), pairs);

    let apart = apart_in(arrangement);
    // A local array, as Direct3D's FXC compiler cannot write to an array in a struct at a run-time index.
    var all_kept: array<vec2u, 3>;
    for (var index = 0u; index < PARTS; index++) {
        let members = members_of(arrangement, index);
        let mode = mode_of(encoding.modes, index);
        let part = ideal.parts[index];
        var weights = to_weights(to_steps(ideal.places, rate), rate, members);
        var lowest = 1e30;
        var kept = vec2u(0u);
        for (var round = 0u; round < args.rounds; round++) {
            let stored = encode(mode, solve(weights, apart, part.count, part.sum), quantiser);
            let line = decode(mode, stored);
            weights = to_weights(to_steps(places_on(line, apart), rate), rate, members);
            let error = error_of(line, weights, apart, members);
            kept = select(kept, stored, error < lowest);
            lowest = min(lowest, error);
        }
        all_kept[index] = kept;
        encoding.error += lowest;
    }
    encoding.stored = all_kept;
    return encoding;
}

// Gives each channel the value of its plane: y for the one that is `apart`, and x for the rest.
fn by_channel(planes: vec2f, apart: vec4<bool>) -> vec4f {
    return select(planes.xxxx, planes.yyyy, apart);
}

// The least-squares line for these weights: a linear regression of each channel on its weight. `count` and `sum` are
// of the partition's texels. The others have a weight of 0, so they add nothing.
fn solve(weights: PerTexel, apart: vec4<bool>, count: f32, sum: vec4f) -> Solution {
    var totals = vec2f(0.0);
    var squares = vec2f(0.0);
    var products = vec4f(0.0);
    for (var i = 0u; i < 16u; i++) {
        totals += weights[i];
        squares += weights[i] * weights[i];
        products += by_channel(weights[i], apart) * texels[i];
    }
    let means = totals * (1.0 / count);
    let variances = squares - totals * means;
    // If the weights are all equal there is no slope to find, and both ends go to the mean.
    let inverses = select(vec2f(0.0), 64.0 / variances, variances > vec2f(0.5));
    let mean = by_channel(means, apart);
    let run = (products - mean * sum) * by_channel(inverses, apart);
    let start = sum * (1.0 / count) - run * mean * (1.0 / 64.0);
    // With w from 0 to 64, `both` is the sum of w(64 - w). The start's pull is that over the sum of (64 - w)², and the
    // end's is that over the sum of w². The 1 avoids dividing by zero.
    let both = 64.0 * totals - squares;
    let pulls = both.xyxy / (vec4f(4096.0 * count - 64.0 * totals - both, squares) + 1.0);
    return Solution(Line(start, start + run), by_channel(pulls.xy, apart), by_channel(pulls.zw, apart));
}

// The squared error of a partition's texels, summed over RGBA, with each rounded to a byte as the decoder will show it.
fn error_of(line: Line, weights: PerTexel, apart: vec4<bool>, members: u32) -> f32 {
    let step = (line.end - line.start) * (1.0 / 64.0);
    var sum = vec4f(0.0);
    for (var i = 0u; i < 16u; i++) {
        let miss = round((line.start - texels[i]) + step * by_channel(weights[i], apart));
        sum += miss * select(vec4f(0.0), miss, has(members, i));
    }
    return sum.r + sum.g + sum.b + sum.a;
}
