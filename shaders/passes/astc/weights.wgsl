// Chooses each texel's weight, which says how far its colour is from the line's start towards its end. A weight goes
// through three forms:
//
//   place    where the texel falls along the line, unquantised: 0 at the start and 1 at the end
//   step     the number of the quantisation level nearest to the place, from 0 to `Rate.top`; the block stores this
//   weight   what the decoder makes of the steps, from 0 to 64
//
// A *rate* is a weight grid and a number of levels. The grid is 4x4, except that our dual-plane blocks may *shrink* it
// to three weights across, down or both, and spend the bits on precision. A shrunk row is held here as four with the
// middle one twice, so that all grids share one code. The decoder spreads three weights a, m, b over four texels as:
//
//   a    (5a + 11m) / 16    (11m + 5b) / 16    b
//
// See "Weight Infill" in the ASTC chapter of the Khronos Data Format Specification.

// Written by `Rate::words` in `rates.rs`.
struct Rate {
    // The highest step: one less than the number of levels.
    top: f32,
    // Step `k` of the lower half is `floor(k * spacing)` sixty-fourths. The upper half mirrors it.
    spacing: f32,
    // Across and down: 1 if the grid has three weights that way, or 0 if four.
    shrinks: vec2f,
    // The bits left for endpoints when all partitions have one endpoint mode.
    color_bits: u32,
    // The variance that quantising adds to an endpoint value, for each sum of the partitions' classes (see
    // `estimate.wgsl`). Huge where the endpoints do not fit.
    noise: array<f32, 7>,
}

@group(0) @binding(5) var<storage> rates: array<Rate>;

// How many sums the partitions' classes can have. A class is 0 to 3, and the sum stops at 6, where three partitions
// reach ASTC's limit of nine pairs of endpoint values.
const CLASS_SUMS = min(3u * PARTS + 1u, 7u);
// The one shape of a row that three weights cannot make: its dot product with a spread row is 0 for any a, m and b.
// So the error of shrinking a row is exactly the ripple in it.
const RIPPLE = normalize(vec4f(5.0, -16.0, 16.0, -5.0));

// A place, step or weight for each texel, row by row: x for the first plane, and y for the second.
alias PerTexel = array<vec2f, 16>;

// Projects every texel onto the line: the channel that is `apart` for the second plane, and the rest for the first.
// A texel beyond an end has a place outside 0..1.
fn places_on(line: Line, apart: vec4<bool>) -> PerTexel {
    let run = line.end - line.start;
    let first = select(run, vec4f(0.0), apart);
    let second = select(vec4f(0.0), run, apart);
    let scales = 1.0 / (vec2f(dot(first, first), dot(second, second)) + 1e-6);
    let axes = mat2x4f(first * scales.x, second * scales.y);
    let origin = line.start * axes;
    var places: PerTexel;
    for (var i = 0u; i < 16u; i++) {
        places[i] = texels[i] * axes - origin;
    }
    return places;
}

// The dot product of `RIPPLE` with a row (`stride` 1) or a column (`stride` 4).
fn ripple_of(grid: PerTexel, first: u32, stride: u32) -> vec2f {
    let at = first + vec4u(0u, 1u, 2u, 3u) * stride;
    return (grid[at.x] - grid[at.w]) * RIPPLE.x + (grid[at.y] - grid[at.z]) * RIPPLE.y;
}

// For each plane: the squared error in places from shrinking across, from shrinking down, and the part that is in both
// of those. Shrinking both ways costs the first two less the third.
fn shrinking_errors(places: PerTexel) -> mat2x3f {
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

// Replaces each row of four with its least-squares three weights, if `shrinks` is 1. With the strides swapped, it does
// the columns.
fn shrink(places: PerTexel, row_stride: u32, stride: u32, shrinks: f32) -> PerTexel {
    var grid = places;
    for (var first = 0u; first < 4u * row_stride; first += row_stride) {
        let at = first + vec4u(0u, 1u, 2u, 3u) * stride;
        // With its ripple taken out, a row is one that three weights make exactly, and its ends are a and b.
        let ripple = ripple_of(places, first, stride) * (RIPPLE.x * shrinks);
        grid[at.x] -= ripple;
        grid[at.w] += ripple;
        // The inner two sum to (5 * (a + b) + 22 * m) / 16, which is solved for m. The ripple cancels in both sums.
        let outer = places[at.x] + places[at.w];
        let middle = (places[at.y] + places[at.z]) * (8.0 / 11.0) - outer * (2.5 / 11.0);
        grid[at.y] = select(places[at.y], middle, shrinks != 0.0);
        grid[at.z] = select(places[at.z], middle, shrinks != 0.0);
    }
    return grid;
}

// Fits the places to the rate's grid, and rounds them as if its levels were evenly spaced, which they nearly are.
fn to_steps(places: PerTexel, rate: Rate) -> PerTexel {
    var steps = places;
    if DUAL {
        steps = shrink(shrink(places, 4u, 1u, rate.shrinks.x), 1u, 4u, rate.shrinks.y);
    }
    for (var i = 0u; i < 16u; i++) {
        steps[i] = round(saturate(steps[i]) * rate.top);
    }
    return steps;
}

// The weights that the decoder gets from these steps, in sixty-fourths. They are 0 outside the partition.
fn to_weights(steps: PerTexel, rate: Rate, members: u32) -> PerTexel {
    var weights: PerTexel;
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

// The decoder's bilinear filter: on a shrunk axis, an inner texel takes 5/16 of its outer neighbour. If both axes are
// shrunk, it takes 2/16 of the nearest corner, which is 5/16 squared as the decoder rounds it, and so 3/16 from each
// edge.
fn infill(grid: PerTexel, shrinks: vec2f) -> PerTexel {
    var weights: PerTexel;
    for (var i = 0u; i < 16u; i++) {
        let at = vec2u(i % 4u, i / 4u);
        // The nearest corner: 0 or 3 on each axis.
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
