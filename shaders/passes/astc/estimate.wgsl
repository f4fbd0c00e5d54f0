// An error model that ranks the trials of a layout without fitting them. A trial is a rate, and for each
// partition a class of endpoint modes: those that store 2, 4, 6 or 8 values.

struct Rate {
    // The last step of a weight.
    top: f32,
    // Step `k` of the lower half is `floor(k * spacing)` sixty-fourths. The upper half mirrors it.
    spacing: f32,
    color_bits: u32,
    // The variance that quantising adds to an endpoint, for each class. It is huge where the values do not fit.
    noise: vec4f,
    // The same, for one partition of a class beside one of the next.
    mixed_noise: vec4f,
}

@group(0) @binding(6) var<storage> rates: array<Rate>;

// The share of an endpoint's variance that reaches a texel.
const NOISE_REACH = 0.5;

// One partition, with its ideal line.
struct Part {
    line: Line,
    count: f32,
    sum: vec4f,
    // Each texel's place on the line of each plane, 0..1. It is 0 outside the partition.
    places: array<vec2f, 16>,
    lengths_squared: vec2f,
    // For each class: its best mode, the error with exact endpoints, and how much of their noise is added.
    modes: vec4u,
    bias: vec4f,
    noise: vec4f,
}

fn analyse(shape: Layout, index: u32) -> Part {
    let members = members_of(shape, index);
    let apart = apart_in(shape);
    let spread = spread_of(members);
    let scatter = without(spread.scatter, apart);
    var axis = principal_axis(scatter);
    // Both planes run from dark to bright, as the scaled modes need.
    axis *= select(1.0, -1.0, axis.r + axis.g + axis.b < 0.0);
    let second_axis = select(vec4f(0.0), vec4f(1.0), apart);

    var part: Part;
    var low = vec2f(0.0);
    var high = vec2f(0.0);
    let origin = spread.mean * mat2x4f(axis, second_axis);
    for (var i = 0u; i < 16u; i++) {
        part.places[i] = select(vec2f(0.0), texels[i] * mat2x4f(axis, second_axis) - origin, has(members, i));
        low = min(low, part.places[i]);
        high = max(high, part.places[i]);
    }
    let scale = 1.0 / max(high - low, vec2f(1e-3));
    for (var i = 0u; i < 16u; i++) {
        part.places[i] = select(vec2f(0.0), (part.places[i] - low) * scale, has(members, i));
    }
    part.lengths_squared = (high - low) * (high - low);
    part.line = Line(spread.mean + axis * low.x + second_axis * low.y, spread.mean + axis * high.x + second_axis * high.y);
    part.count = spread.count;
    part.sum = spread.mean * spread.count;
    weigh_modes(&part);
    part.bias += max(trace(scatter) - dot(axis, scatter * axis), 0.0);
    return part;
}

fn weigh_modes(part: ptr<function, Part>) {
    let ends = Line((*part).line.start + centre, (*part).line.end + centre);
    let middle = 0.5 * (ends.start + ends.end);
    // How far a typical texel is from the middle.
    let reach = 0.33 * (ends.end - ends.start);

    // What each restriction costs a texel.
    let opaque = ((255.0 - middle.a) * (255.0 - middle.a) + reach.a * reach.a);
    let alpha = select(opaque * alpha_cost, 0.0, opaque < 0.01);
    let grey = chroma(middle.rgb) + chroma(reach.rgb);
    let skew = cross(middle.rgb, reach.rgb);
    let scaled = dot(skew, skew) / (dot(middle.rgb, middle.rgb) + dot(reach.rgb, reach.rgb) + 1e-3);

    let is_short = all(abs(ends.end - ends.start) < vec4f(OFFSET_REACH));
    let direct_noise = select(3.0, 1.7, can_contract(ends)) * select(1.0, 0.3, is_short);
    // 0 and 255 are exact at any precision.
    let alpha_noise = 0.5 * (f32(abs(ends.start.a - 127.5) < 126.0) + f32(abs(ends.end.a - 127.5) < 126.0));
    let prefers_grey = grey < scaled + alpha + 0.5;
    let prefers_scaled = scaled < alpha;
    let offset = u32(is_short);
    (*part).modes = vec4u(GREY, select(SCALED, GREY_ALPHA, prefers_grey), select(RGB + offset, SCALED_ALPHA, prefers_scaled), RGBA + offset);
    (*part).bias = (*part).count * vec4f(grey + alpha, select(scaled + alpha, grey, prefers_grey), min(scaled, alpha), 0.0);
    (*part).noise = (*part).count * NOISE_REACH * vec4f(
        1.5,
        select(3.0, 1.5 + alpha_noise, prefers_grey),
        select(direct_noise, 3.0 + alpha_noise, prefers_scaled),
        direct_noise + alpha_noise * select(1.0, 0.3, is_short),
    );
}

// The squared distance from grey.
fn chroma(color: vec3f) -> f32 {
    let differences = color - color.gbr;
    return dot(differences, differences) * (1.0 / 3.0);
}

// An item is the rate, and then two bits for the class of each partition.
fn rank_trials(shape: Layout, parts: array<Part, 2>) -> vec4u {
    let bias = parts[0].bias + parts[1].bias;
    let noise = parts[0].noise + parts[1].noise;
    var ranking = UNRANKED;
    for (var index = args.rate_starts[shape.kind]; index < args.rate_starts[shape.kind + 1u]; index++) {
        let rate = rates[index];
        var stepping = vec2f(0.0);
        for (var i = 0u; i < 16u; i++) {
            let steps = (parts[0].places[i] + parts[1].places[i]) * rate.top;
            let miss = steps - round(steps);
            stepping += miss * miss * select(parts[1].lengths_squared, parts[0].lengths_squared, has(members_of(shape, 0u), i));
        }
        let weights = (stepping.x + stepping.y) * (STEP_REACH / (rate.top * rate.top));
        for (var c = 0u; c < 4u; c++) {
            ranking = ranked_with(ranking, key_of(weights + bias[c] + noise[c] * rate.noise[c], (index << 4u) | (c * 5u)));
        }
        for (var c = 0u; c < 6u && shape.kind == SPLIT; c++) {
            let classes = c / 2u + vec2u(c % 2u, 1u - c % 2u);
            let mixed_noise = (parts[0].noise[classes.x] + parts[1].noise[classes.y]) * rate.mixed_noise[c / 2u];
            let score = weights + parts[0].bias[classes.x] + parts[1].bias[classes.y] + mixed_noise;
            ranking = ranked_with(ranking, key_of(score, (index << 4u) | (classes.y << 2u) | classes.x));
        }
    }
    return ranking;
}
const STEP_REACH = 0.8;
