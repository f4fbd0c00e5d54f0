// Fits one trial, by turns choosing weights for its endpoints and solving for the best endpoints.

// A weight for each plane of each texel.
alias Weights = array<vec2f, 16>;

fn fit(shape: Layout, parts: array<Part, 2>, trial: u32) -> Encoding {
    let is_split = shape.kind == SPLIT;
    let classes = vec2u(trial, trial >> 2u) & vec2u(3u);
    var encoding: Encoding;
    encoding.shape = shape;
    encoding.rate = trial >> 4u;
    encoding.modes = vec2u(parts[0].modes[classes.x], parts[1].modes[classes.y]);
    let rate = rates[encoding.rate];
    // Naming two different modes takes two more bits.
    let bits = rate.color_bits - select(0u, 2u, is_split & (encoding.modes.x != encoding.modes.y));
    let grid = grid_for(bits, classes.x + 1u + select(0u, classes.y + 1u, is_split));

    for (var index = 0u; index <= u32(is_split); index++) {
        let members = members_of(shape, index);
        let mode = encoding.modes[index];
        var weights = to_weights(nearest_steps(parts[index].line, apart_in(shape), rate.top), rate, members);
        var lowest = 1e30;
        for (var round = 0u; round < args.rounds; round++) {
            let stored = encode(mode, solve(weights, apart_in(shape), parts[index].count, parts[index].sum), grid);
            let line = decode(mode, stored);
            weights = to_weights(nearest_steps(line, apart_in(shape), rate.top), rate, members);
            let error = error_of(line, weights, apart_in(shape), members);
            encoding.stored[index] = select(encoding.stored[index], stored, error < lowest);
            lowest = min(lowest, error);
        }
        encoding.error += lowest;
    }
    return encoding;
}

fn nearest_steps(line: Line, apart: vec4<bool>, top: f32) -> Weights {
    let run = line.end - line.start;
    let first = select(run, vec4f(0.0), apart);
    let second = select(vec4f(0.0), run, apart);
    let axes = mat2x4f(first * (top / (dot(first, first) + 1e-6)), second * (top / (dot(second, second) + 1e-6)));
    let origin = line.start * axes;
    var steps: Weights;
    for (var i = 0u; i < 16u; i++) {
        steps[i] = round(clamp(texels[i] * axes - origin, vec2f(0.0), vec2f(top)));
    }
    return steps;
}

// In sixty-fourths, and 0 outside the partition.
fn to_weights(steps: Weights, rate: Rate, members: u32) -> Weights {
    var weights: Weights;
    for (var i = 0u; i < 16u; i++) {
        let mirrored = rate.top - steps[i];
        let from_end = floor(min(steps[i], mirrored) * rate.spacing);
        weights[i] = select(vec2f(0.0), select(from_end, 64.0 - from_end, mirrored < steps[i]), has(members, i));
    }
    return weights;
}

// The least-squares line for these weights.
fn solve(weights: Weights, apart: vec4<bool>, count: f32, sum: vec4f) -> Solution {
    var totals = vec2f(0.0);
    var squares = vec2f(0.0);
    var products = vec4f(0.0);
    for (var i = 0u; i < 16u; i++) {
        totals += weights[i];
        squares += weights[i] * weights[i];
        products += select(weights[i].xxxx, weights[i].yyyy, apart) * texels[i];
    }
    let means = totals * (1.0 / count);
    let variances = squares - totals * means;
    let inverses = select(vec2f(0.0), 64.0 / variances, variances > vec2f(0.5));
    let mean = select(means.xxxx, means.yyyy, apart);
    let run = (products - mean * sum) * select(inverses.xxxx, inverses.yyyy, apart);
    let start = sum * (1.0 / count) - run * mean * (1.0 / 64.0);
    // The sums of w(1 - w), and of (1 - w)² and w².
    let both = 64.0 * totals - squares;
    let pulls = both.xyxy / (vec4f(4096.0 * count - 64.0 * totals - both, squares) + 1.0);
    return Solution(Line(start, start + run), select(pulls.xxxx, pulls.yyyy, apart), select(pulls.zzzz, pulls.wwww, apart));
}

// Exactly as the decoder will show it.
fn error_of(line: Line, weights: Weights, apart: vec4<bool>, members: u32) -> f32 {
    let step = (line.end - line.start) * (1.0 / 64.0);
    var sum = vec4f(0.0);
    for (var i = 0u; i < 16u; i++) {
        let miss = round((line.start - texels[i]) + step * select(weights[i].xxxx, weights[i].yyyy, apart));
        sum += miss * select(vec4f(0.0), miss, has(members, i));
    }
    return sum.r + sum.g + sum.b + sum.a * alpha_cost;
}
