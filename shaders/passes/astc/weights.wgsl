// From each texel's place along its line to the weight that the decoder gives it.
//
// A dual-plane block may store three weights in place of four, across or down, and spend the bits on their
// precision. A shrunk row is held here as four with the middle one twice, so that all grids share one code.

struct Rate {
    // The last step of a weight.
    top: f32,
    // Step `k` of the lower half is `floor(k * spacing)` sixty-fourths. The upper half mirrors it.
    spacing: f32,
    // 1 for an axis that has three weights.
    shrinks: vec2f,
    color_bits: u32,
    // The variance that quantising adds to an endpoint, for each sum of classes. Huge where they do not fit.
    noise: array<f32, 7>,
}

@group(0) @binding(5) var<storage> rates: array<Rate>;

const CLASS_SUMS = min(3u * PARTS + 1u, 7u);
// The one shape of a row that three weights cannot make.
const RIPPLE = normalize(vec4f(5.0, -16.0, 16.0, -5.0));

// A number for each plane of each texel.
alias Weights = array<vec2f, 16>;

fn places_on(line: Line, apart: vec4<bool>) -> Weights {
    let run = line.end - line.start;
    let first = select(run, vec4f(0.0), apart);
    let second = select(vec4f(0.0), run, apart);
    let scales = 1.0 / (vec2f(dot(first, first), dot(second, second)) + 1e-6);
    let axes = mat2x4f(first * scales.x, second * scales.y);
    let origin = line.start * axes;
    var places: Weights;
    for (var i = 0u; i < 16u; i++) {
        places[i] = texels[i] * axes - origin;
    }
    return places;
}

fn ripple_of(grid: Weights, first: u32, stride: u32) -> vec2f {
    let at = first + vec4u(0u, 1u, 2u, 3u) * stride;
    return (grid[at.x] - grid[at.w]) * RIPPLE.x + (grid[at.y] - grid[at.z]) * RIPPLE.y;
}

// For each plane: the squared error from shrinking across, from shrinking down, and what those share.
fn shrinking_errors(places: Weights) -> mat2x3f {
    var errors = mat3x2f();
    var both = vec2f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let across = ripple_of(places, 4u * i, 1u);
        let down = ripple_of(places, i, 4u);
        errors += mat3x2f(across * across, down * down, vec2f(0.0));
        both += across * RIPPLE[i];
    }
    return transpose(mat3x2f(errors[0], errors[1], both * both));
}

// The least-squares three weights for each row of four, if `shrinks` is 1.
fn shrink(places: Weights, row_stride: u32, stride: u32, shrinks: f32) -> Weights {
    var grid = places;
    for (var first = 0u; first < 4u * row_stride; first += row_stride) {
        let at = first + vec4u(0u, 1u, 2u, 3u) * stride;
        let ripple = ripple_of(places, first, stride) * (RIPPLE.x * shrinks);
        grid[at.x] -= ripple;
        grid[at.w] += ripple;
        let outer = places[at.x] + places[at.w];
        let middle = (places[at.y] + places[at.z]) * (8.0 / 11.0) - outer * (2.5 / 11.0);
        grid[at.y] = select(places[at.y], middle, shrinks != 0.0);
        grid[at.z] = select(places[at.z], middle, shrinks != 0.0);
    }
    return grid;
}

fn to_steps(places: Weights, rate: Rate) -> Weights {
    var steps = places;
    if DUAL {
        steps = shrink(shrink(places, 4u, 1u, rate.shrinks.x), 1u, 4u, rate.shrinks.y);
    }
    for (var i = 0u; i < 16u; i++) {
        steps[i] = round(saturate(steps[i]) * rate.top);
    }
    return steps;
}

// In sixty-fourths, and 0 outside the partition.
fn to_weights(steps: Weights, rate: Rate, members: u32) -> Weights {
    var weights: Weights;
    for (var i = 0u; i < 16u; i++) {
        let mirrored = rate.top - steps[i];
        let from_end = floor(min(steps[i], mirrored) * rate.spacing);
        let weight = select(from_end, 64.0 - from_end, mirrored < steps[i]);
        weights[i] = select(vec2f(0.0), weight, has(members, i));
    }
    if DUAL {
        return infill(weights, rate.shrinks);
    }
    return weights;
}

// The decoder's bilinear filter: an inner texel of a shrunk axis takes 5/16 of its outer neighbour.
fn infill(grid: Weights, shrinks: vec2f) -> Weights {
    var weights: Weights;
    for (var i = 0u; i < 16u; i++) {
        let at = vec2u(i % 4u, i / 4u);
        let outer = at / 2u * 3u;
        let share = select(vec2f(0.0), shrinks * (5.0 / 16.0), at != outer);
        let corner = select(0.0, shrinks.x * shrinks.y * (2.0 / 16.0), all(at != outer));
        var blend = grid[i];
        if at.x != outer.x {
            blend += (grid[4u * at.y + outer.x] - grid[i]) * (share.x - corner);
        }
        if at.y != outer.y {
            blend += (grid[4u * outer.y + at.x] - grid[i]) * (share.y - corner);
        }
        if all(at != outer) {
            blend += (grid[4u * outer.y + outer.x] - grid[i]) * corner;
        }
        weights[i] = select(floor(blend + 0.5), blend, all(at == outer));
    }
    return weights;
}
