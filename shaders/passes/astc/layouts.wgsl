// The statistics of a set of texels, and from them the layouts that are worth trying.

// For each two-partition pattern, a bit for each texel in the low half. The widely spread ones come first.
@group(0) @binding(4) var<storage> patterns: array<u32>;
// For each pattern, the `NEIGHBOURS` that differ least from it, each with its number in the high half.
@group(0) @binding(5) var<storage> neighbours: array<u32>;

const SPREAD_PATTERNS = 32u;
const NEIGHBOURS = 16u;
// What weights add to the error, as a share of the variance along a line.
const WEIGHT_LOSS = 0.015;

struct Spread {
    count: f32,
    mean: vec4f,
    // The sum of the outer products of the texels, about their mean.
    scatter: mat4x4f,
}

fn spread_of(members: u32) -> Spread {
    var count = 0.0;
    var sum = vec4f(0.0);
    var squares = mat4x4f();
    for (var i = 0u; i < 16u; i++) {
        let texel = select(vec4f(0.0), texels[i], has(members, i));
        count += f32(has(members, i));
        sum += texel;
        squares += outer(texel);
    }
    let mean = sum * (1.0 / count);
    return Spread(count, mean, squares - outer(mean) * count);
}

fn outer(v: vec4f) -> mat4x4f {
    return mat4x4f(v * v.x, v * v.y, v * v.z, v * v.w);
}

fn diagonal(m: mat4x4f) -> vec4f {
    return vec4f(m[0].x, m[1].y, m[2].z, m[3].w);
}

fn trace(m: mat4x4f) -> f32 {
    return dot(diagonal(m), vec4f(1.0));
}

fn without(m: mat4x4f, channels: vec4<bool>) -> mat4x4f {
    const ZERO = vec4f(0.0);
    return mat4x4f(
        select(m[0], ZERO, channels | channels.xxxx),
        select(m[1], ZERO, channels | channels.yyyy),
        select(m[2], ZERO, channels | channels.zzzz),
        select(m[3], ZERO, channels | channels.wwww),
    );
}

// By power iteration from the strongest channel. It has a length of 1, or 0 if the texels are all alike.
fn principal_axis(scatter: mat4x4f) -> vec4f {
    let strength = diagonal(scatter);
    let rg = select(scatter[0], scatter[1], strength.y > strength.x);
    let ba = select(scatter[2], scatter[3], strength.w > strength.z);
    let scale = 1.0 / (abs(trace(scatter)) + 1e-3);
    var axis = select(rg, ba, max(strength.z, strength.w) > max(strength.x, strength.y));
    for (var i = 0; i < 3; i++) {
        axis = scatter * (axis * scale);
    }
    return axis * inverseSqrt(dot(axis, axis) + 1e-12);
}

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

// Ranks patterns by how well two lines fit the texels, as seen in their principal plane. It scores a few
// that are spread widely, and then walks from the best so far to its neighbours.
fn rank_patterns(scatter: mat4x4f) -> vec4u {
    let major = principal_axis(scatter);
    let minor = principal_axis(scatter - outer(major) * dot(major, scatter * major));
    var points: array<vec2f, 16>;
    var total = vec3f(0.0);
    for (var i = 0u; i < 16u; i++) {
        points[i] = texels[i] * mat2x4f(major, minor);
        total += points[i].xyx * points[i].xyy;
    }

    var ranking = UNRANKED;
    for (var i = 0u; i < SPREAD_PATTERNS; i++) {
        ranking = ranked_with(ranking, key_of(split_error(points, total, patterns[i]), i));
    }
    var visited = vec2u(ITEM_BITS);
    for (var hop = 0u; hop < args.pattern_hops; hop++) {
        let items = ranking.xyz & vec3u(ITEM_BITS);
        let is_new = (items != visited.xxx) & (items != visited.yyy);
        let start = select(select(items.z, items.y, is_new.y), items.x, is_new.x);
        visited = vec2u(start, visited.x);
        for (var i = 0u; i < NEIGHBOURS; i++) {
            let pattern = neighbours[start * NEIGHBOURS + i];
            let key = key_of(split_error(points, total, pattern), pattern >> 16u);
            let is_ranked = any((ranking & vec4u(ITEM_BITS)) == vec4u(pattern >> 16u));
            ranking = ranked_with(ranking, select(key, UNRANKED.x, is_ranked));
        }
    }
    return ranking;
}

// `total` is the sum of xx, yy and xy over all the points, whose own sum is zero.
fn split_error(points: array<vec2f, 16>, total: vec3f, members: u32) -> f32 {
    var count = 0.0;
    var sum = vec2f(0.0);
    var squares = vec3f(0.0);
    for (var i = 0u; i < 16u; i++) {
        let share = f32(has(members, i));
        count += share;
        sum += points[i] * share;
        squares += points[i].xyx * points[i].xyy * share;
    }
    let offset = sum.xyx * sum.xyy;
    return line_error(squares - offset * (1.0 / count)) + line_error(total - squares - offset * (1.0 / (16.0 - count)));
}

// The smaller eigenvalue of a 2x2 scatter matrix, and a little of the larger.
fn line_error(scatter: vec3f) -> f32 {
    let gap = length(vec2f(scatter.x - scatter.y, 2.0 * scatter.z));
    return (0.5 + 0.5 * WEIGHT_LOSS) * (scatter.x + scatter.y) - (0.5 - 0.5 * WEIGHT_LOSS) * gap;
}
