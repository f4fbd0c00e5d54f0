// Ranks the arrangements of one kind, by the error that their lines would leave.

// As `Arrangement.pattern`, the smoothest first.
@group(0) @binding(4) var<storage> patterns: array<u32>;

// What weights add to the error, as a share of the variance along a line. It is low because the blocks that
// gain most from partitions have a few flat colours, which weights hit exactly.
const WEIGHT_LOSS = 0.0008;

// Ranks the channels by the error that is left when each has a plane of its own.
fn rank_channels(scatter: mat4x4f) -> vec4u {
    var ranking = UNRANKED;
    for (var channel = 0u; channel < 4u; channel++) {
        let rest = without(scatter, vec4u(0u, 1u, 2u, 3u) == vec4u(channel));
        let axis = principal_axis(rest);
        let left = trace(rest) - dot(axis, rest * axis);
        ranking = ranked_with(ranking, key_of(select(1e30, left, diagonal(scatter)[channel] > 0.1), channel));
    }
    return ranking;
}

// The texels as seen in their principal plane, and the sums of xx, yy and xy.
struct Projection {
    points: array<vec2f, 16>,
    total: vec3f,
}

fn rank_patterns(scatter: mat4x4f) -> vec4u {
    let major = principal_axis(scatter);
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

fn split_error(seen: Projection, pattern: u32) -> f32 {
    var error = 0.0;
    // The count, the sums of x and y, and the sums of their products, of the texels that are left.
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

// About the smaller eigenvalue of the scatter matrix, and a little of the larger.
fn line_error(sums: mat2x3f) -> f32 {
    let scatter = sums[1] - sums[0].yzy * (sums[0].yzz * (1.0 / sums[0].x));
    let trace = scatter.x + scatter.y;
    return (scatter.x * scatter.y - scatter.z * scatter.z) / (trace + 1.0) + WEIGHT_LOSS * trace;
}
