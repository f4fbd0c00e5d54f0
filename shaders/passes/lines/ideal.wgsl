// The lines of an arrangement before anything is quantised, and where texels fall along a line.

// The colours at weights 0 and 64, as the decoder shows them and relative to `centre`, unless said otherwise.
struct Line {
    start: vec4f,
    end: vec4f,
}

struct Part {
    // The number of its texels and their sum, for `solve`.
    count: f32,
    sum: vec4f,
    // Their squared distance from its line, which every trial pays.
    stray: f32,
}

struct Ideal {
    parts: array<Part, PARTS>,
    lines: array<Line, PARTS>,
}

// A partition's line runs through its mean along its principal axis, just far enough to cover its texels. In a
// dual-plane block, the channel that is apart has a line of its own, from its lowest value to its highest.
fn ideal_lines(arrangement: Arrangement, whole: Spread) -> Ideal {
    var parts: array<Part, PARTS>;
    var lines: array<Line, PARTS>;
    var rest = whole;
    for (var after = PARTS; after > 0u; after--) {
        let members = members_of(arrangement, after - 1u);
        var spread = rest;
        if after > 1u {
            spread = spread_of(members);
            rest = spread_less(rest, spread);
        }
        let scatter = without(spread.scatter, apart_in(arrangement));
        let axis = principal_axis(scatter);
        // All lines run from dark to bright, as ASTC's scaled modes need.
        let axes = mat2x4f(select(axis, -axis, brightness(axis) < 0.0), vec4f(apart_in(arrangement)));
        let origin = spread.mean * axes;
        var low = origin;
        var high = origin;
        for (var i = 0u; i < TEXELS; i++) {
            let along = select(origin, texels[i] * axes, has(members, i));
            low = min(low, along);
            high = max(high, along);
        }
        lines[after - 1u] = Line(spread.mean + axes * (low - origin), spread.mean + axes * (high - origin));
        let stray = max(trace(scatter) - dot(axis, scatter * axis), 0.0);
        parts[after - 1u] = Part(spread.count, spread.mean * spread.count, stray);
    }
    return Ideal(parts, lines);
}

fn brightness(color: vec4f) -> f32 {
    return color.r + color.g + color.b;
}

// The squared length of a line in each plane.
fn squared_lengths(line: Line, apart: vec4<bool>) -> vec2f {
    let run = line.end - line.start;
    let second = select(vec4f(0.0), run, apart);
    let first = select(run, vec4f(0.0), apart);
    return vec2f(dot(first, first), dot(second, second)) + 1e-6;
}

// Each texel's *place* on the line of its partition: 0 at the start and 1 at the end, and outside that beyond them.
fn places_on(lines: array<Line, PARTS>, arrangement: Arrangement) -> PerTexel {
    let apart = apart_in(arrangement);
    var places: PerTexel;
    for (var part = 0u; part < PARTS; part++) {
        let run = (lines[part].end - lines[part].start) / by_channel(squared_lengths(lines[part], apart), apart);
        let axes = mat2x4f(select(run, vec4f(0.0), apart), select(vec4f(0.0), run, apart));
        let origin = lines[part].start * axes;
        for (var i = 0u; i < TEXELS; i++) {
            places[i] = select(places[i], texels[i] * axes - origin, (part == 0u) | has(members_of(arrangement, part), i));
        }
    }
    return places;
}

// Gives each texel the value of its partition.
fn by_texel(values: array<vec2f, PARTS>, arrangement: Arrangement) -> PerTexel {
    var each: PerTexel;
    for (var part = 0u; part < PARTS; part++) {
        for (var i = 0u; i < TEXELS; i++) {
            each[i] = select(each[i], values[part], (part == 0u) | has(members_of(arrangement, part), i));
        }
    }
    return each;
}

fn all_squared_lengths(lines: array<Line, PARTS>, arrangement: Arrangement) -> array<vec2f, PARTS> {
    var lengths: array<vec2f, PARTS>;
    for (var part = 0u; part < PARTS; part++) {
        lengths[part] = squared_lengths(lines[part], apart_in(arrangement));
    }
    return lengths;
}

// The share of the variance from quantising weights that survives a fit. It is tuned.
const STEP_SHARE = 0.6;
// A fit draws the ends inward, so steps come out as short as if there were this many more. It is tuned.
const SPARE_STEPS = 0.3;

// About the error of rounding places to `top + 1` even levels. `lengths` are the squared ones of each texel's line.
fn stepping_error(places: PerTexel, lengths: PerTexel, top: vec2f) -> f32 {
    var sum = vec2f(0.0);
    for (var i = 0u; i < TEXELS; i++) {
        let miss = places[i] * top - round(places[i] * top);
        sum += miss * miss * lengths[i];
    }
    return STEP_SHARE * plane_sum(sum / ((top + SPARE_STEPS) * (top + SPARE_STEPS)));
}

// The squared error of a typical texel of a line, in plain colours from 0 to 255, if it is stored without alpha. A wholly
// clear block may not lose its alpha at any price.
fn opaque_error(middle: vec4f, reach: vec4f) -> f32 {
    let error = (255.0 - middle.a) * (255.0 - middle.a) + reach.a * reach.a;
    return select(select(error, FORBIDDEN, keeps_alpha), 0.0, error < 0.01);
}

// How far a typical texel is from a line's middle. Evenly spread texels would give 0.29, and two flat colours 0.5.
fn reach_of(line: Line) -> vec4f {
    return 0.33 * (line.end - line.start);
}
