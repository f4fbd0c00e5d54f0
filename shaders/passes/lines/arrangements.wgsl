// Picks the arrangements that are worth trying on a block. An arrangement is how the block is split: not at all, by
// giving one channel a second plane of weights (dual plane), or by a partition pattern. A kernel is compiled for one
// *family* of them: a dual-plane kernel ranks the four channels, and one with several partitions ranks its patterns.
//
// The score is about the squared distance of the texels from the best lines through them, with nothing quantised.
// Both rankings hold the four lowest scores, as keys (see `key_of`).

// Each is an `Arrangement.pattern`. Those with the shortest borders between partitions come first.
@group(0) @binding(5) var<storage> patterns: array<vec4u>;

// What quantising weights adds to the error, as a share of the variance along a line. It is tuned, and low because the
// blocks that gain most from partitions have a few flat colours, which weights hit exactly. A larger
// block has fewer bits for each texel, and loses more.
const WEIGHT_LOSS = 1.6e-6 * f32(TEXELS * TEXELS);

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

// Deals the patterns into `args.scored_patterns` groups, and scores the one of each group that
// best suits the block's clusters.
fn rank_patterns(scatter: mat4x4f, error: f32) -> vec4u {
    // The texels are reduced to the three directions in which they vary most, so that a pattern is cheap to score. With the
    // variance along one axis taken out, the principal axis is the next strongest.
    var axes: mat3x4f;
    var left = scatter;
    for (var i = 0u; i < 3u; i++) {
        axes[i] = principal_axis(left);
        left -= outer(axes[i]) * dot(axes[i], left * axes[i]);
    }
    var points: Points;
    var total: Sums;
    for (var i = 0u; i < TEXELS; i++) {
        points[i] = texels[i] * axes;
        total += sums_of(points[i]);
    }

    let clusters = cluster(points);

    // A block that is already good has little to gain from the rarer patterns.
    let deserved = max(i32(error * (args.patience / f32(TEXELS))), 64);
    var ranking = UNRANKED;
    for (var group = 0u; group < args.scored_patterns; group++) {
        var best = UNRANKED.x;
        for (var number = group; number < arrayLength(&patterns); number += args.scored_patterns) {
            if i32(number) >= deserved {
                break;
            }
            best = min(best, key_of(clustered_error(clusters, Arrangement(number, patterns[number])), number));
        }
        let arrangement = Arrangement(item_of(best), patterns[item_of(best)]);
        ranking = ranked_with(ranking, key_of(split_error(points, total, arrangement), arrangement.number));
    }
    return ranking;
}

alias Points = array<vec3f, TEXELS>;
// Over some points. The columns are x, y and z; xx, yy and zz; and xy, yz and zx.
alias Sums = mat3x3f;

fn sums_of(point: vec3f) -> Sums {
    return Sums(point, point * point, point * point.yzx);
}

// The sum of `line_error` over a pattern's partitions. The first one's sums are the block's, less the others'.
fn split_error(points: Points, total: Sums, arrangement: Arrangement) -> f32 {
    var error = 0.0;
    var rest = total;
    for (var part = 1u; part < PARTS; part++) {
        let members = members_of(arrangement, part);
        var sums: Sums;
        for (var i = 0u; i < TEXELS; i++) {
            sums += sums_of(points[i]) * f32(has(members, i));
        }
        error += scatter_error(sums, count(members));
        rest -= sums;
    }
    return error + scatter_error(rest, count(members_of(arrangement, 0u)));
}

fn scatter_error(sums: Sums, size: f32) -> f32 {
    let mean = sums[0] * (1.0 / size);
    let variances = sums[1] - sums[0] * mean;
    let covariances = sums[2] - sums[0] * mean.yzx;
    return line_error(dot(variances, variances.yzx) - dot(covariances, covariances), variances.x + variances.y + variances.z);
}

// The error of one line through some points, from the sum of the principal 2x2 minors of their scatter matrix, and its trace.
//
// The squared distance from the best line is the sum of the smaller eigenvalues. The ratio is close to that when the
// points are near a line, and needs no square root. The 1 avoids dividing by zero.
fn line_error(minors: f32, trace: f32) -> f32 {
    return minors / (trace + 1.0) + WEIGHT_LOSS * trace;
}
