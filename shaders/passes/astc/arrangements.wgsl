// Picks the arrangements that are worth trying on a block. An arrangement is how the block is split: not at all, by
// giving one channel a second plane of weights (dual plane), or by a partition pattern. A kernel is compiled for one
// *family* of them: a dual-plane kernel ranks the four channels, and one with several partitions ranks its patterns.
//
// The score is about the squared distance of the texels from the best lines through them, with nothing quantised.
// Both rankings hold the four lowest scores, as keys (see `key_of`).

// Each is an `Arrangement.pattern`. Those with the shortest borders between partitions come first.
@group(0) @binding(4) var<storage> patterns: array<u32>;

// What quantising weights adds to the error, as a share of the variance along a line. It is tuned, and low because the
// blocks that gain most from partitions have a few flat colours, which weights hit exactly.
const WEIGHT_LOSS = 0.0008;

// Scores each channel by how far the other three are from one line, since a plane of its own fits it exactly.
fn rank_channels(scatter: mat4x4f) -> vec4u {
    var ranking = UNRANKED;
    for (var channel = 0u; channel < 4u; channel++) {
        let rest = without(scatter, vec4u(0u, 1u, 2u, 3u) == vec4u(channel));
        let axis = principal_axis(rest);
        let left = trace(rest) - dot(axis, rest * axis);
        // A constant channel gains nothing from a plane, and gets a score that is never tried.
        ranking = ranked_with(ranking, key_of(select(1e30, left, diagonal(scatter)[channel] > 0.1), channel));
    }
    return ranking;
}

// The texels reduced to two dimensions, so that a pattern is cheap to score. x and y are along the two directions in
// which the block's colours vary most.
struct Projection {
    points: array<vec2f, 16>,
    // The sums of xx, yy and xy.
    total: vec3f,
}

// Scores the first `args.ranked_patterns` patterns.
fn rank_patterns(scatter: mat4x4f) -> vec4u {
    let major = principal_axis(scatter);
    // With the variance along the major axis taken out, the principal axis is the next strongest.
    let minor = principal_axis(scatter - outer(major) * dot(major, scatter * major));
    var seen: Projection;
    for (var i = 0u; i < 16u; i++) {
        seen.points[i] = texels[i] * mat2x4f(major, minor);
        seen.total += seen.points[i].xyx * seen.points[i].xyy;
    }

    var ranking = UNRANKED;
    for (var number = 0u; number < min(args.ranked_patterns, arrayLength(&patterns)); number++) {
        ranking = ranked_with(ranking, key_of(split_error(seen, patterns[number]), number));
    }
    return ranking;
}

// The sum of `line_error` over a pattern's partitions.
fn split_error(seen: Projection, pattern: u32) -> f32 {
    var error = 0.0;
    // The first partition's sums are the block's, less the others'. The block's x and y sum to 0, because texels are
    // relative to their mean.
    var rest = mat2x3f(vec3f(16.0, 0.0, 0.0), seen.total);
    for (var part = 1u; part < PARTS; part++) {
        var sums = mat2x3f();
        for (var i = 0u; i < 16u; i++) {
            let point = seen.points[i];
            let share = f32(has(pattern, 16u * (part - 1u) + i));
            sums += mat2x3f(vec3f(1.0, point), point.xyx * point.xyy) * share;
        }
        error += line_error(sums);
        rest -= sums;
    }
    return error + line_error(rest);
}

// The error of one line through a set of points. `sums` has the columns (count, x, y) and (xx, yy, xy).
//
// The squared distance from the best line is the smaller eigenvalue of the 2x2 scatter matrix. Determinant over trace
// is close to that when the points are near a line, and needs no square root. The 1 avoids dividing by zero.
fn line_error(sums: mat2x3f) -> f32 {
    let scatter = sums[1] - sums[0].yzy * (sums[0].yzz * (1.0 / sums[0].x));
    let trace = scatter.x + scatter.y;
    return (scatter.x * scatter.y - scatter.z * scatter.z) / (trace + 1.0) + WEIGHT_LOSS * trace;
}
