// Fits one trial, by turns choosing weights for its endpoints and solving for the best endpoints.

fn fit(arrangement: Arrangement, ideal: Ideal, trial: u32) -> Encoding {
    var encoding = Encoding(0.0, arrangement, trial >> 6u, 0u, array<vec2u, 3>());
    var pairs = PARTS;
    for (var index = 0u; index < PARTS; index++) {
        let chosen = (trial >> (2u * index)) & 3u;
        encoding.modes |= mode_of(ideal.parts[index].modes, chosen) << (4u * index);
        pairs += chosen;
    }
    let rate = rates[encoding.rate];
    // Naming a mode for each partition takes more bits than naming one for all.
    let is_mixed = (encoding.modes >> 4u) != encoding.modes % (1u << (4u * PARTS - 4u));
    let quantiser = quantiser_for(rate.color_bits - select(0u, max(3u * PARTS, 4u) - 4u, is_mixed), pairs);

    let apart = apart_in(arrangement);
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
        encoding.stored[index] = kept;
        encoding.error += lowest;
    }
    return encoding;
}

// Gives each channel the number of its plane.
fn by_channel(planes: vec2f, apart: vec4<bool>) -> vec4f {
    return select(planes.xxxx, planes.yyyy, apart);
}

// The least-squares line for these weights.
fn solve(weights: Weights, apart: vec4<bool>, count: f32, sum: vec4f) -> Solution {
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
    let inverses = select(vec2f(0.0), 64.0 / variances, variances > vec2f(0.5));
    let mean = by_channel(means, apart);
    let run = (products - mean * sum) * by_channel(inverses, apart);
    let start = sum * (1.0 / count) - run * mean * (1.0 / 64.0);
    // The sums of w(1 - w), and of (1 - w)² and w².
    let both = 64.0 * totals - squares;
    let pulls = both.xyxy / (vec4f(4096.0 * count - 64.0 * totals - both, squares) + 1.0);
    return Solution(Line(start, start + run), by_channel(pulls.xy, apart), by_channel(pulls.zw, apart));
}

// Exactly as the decoder will show it.
fn error_of(line: Line, weights: Weights, apart: vec4<bool>, members: u32) -> f32 {
    let step = (line.end - line.start) * (1.0 / 64.0);
    var sum = vec4f(0.0);
    for (var i = 0u; i < 16u; i++) {
        let miss = round((line.start - texels[i]) + step * by_channel(weights[i], apart));
        sum += miss * select(vec4f(0.0), miss, has(members, i));
    }
    return sum.r + sum.g + sum.b + sum.a;
}
