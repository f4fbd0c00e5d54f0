// The statistics of a set of texels, and the direction of the best line through their colours.
//
// This is principal component analysis. The line with the least squared distance from the texels passes through their
// mean, along the *principal axis*: the eigenvector of their scatter matrix with the largest eigenvalue. That distance
// is `trace(scatter) - dot(axis, scatter * axis)`: all the spread, less the part along the line.

struct Spread {
    count: f32,
    // Relative to `centre`, as `texels` are.
    mean: vec4f,
    // The sum of the outer products of the texels, about their mean: their covariance matrix times `count`.
    scatter: mat4x4f,
}

fn spread_of(members: Members) -> Spread {
    let size = count(members);
    var sum = vec4f(0.0);
    var squares = mat4x4f();
    for (var i = 0u; i < TEXELS; i++) {
        let texel = select(vec4f(0.0), texels[i], has(members, i));
        sum += texel;
        squares += outer(texel);
    }
    let mean = sum * (1.0 / size);
    return Spread(size, mean, squares - outer(mean) * size);
}

// Of the texels of `whole` that are not in `some`.
fn spread_less(whole: Spread, some: Spread) -> Spread {
    let count = whole.count - some.count;
    let mean = (whole.mean * whole.count - some.mean * some.count) * (1.0 / count);
    return Spread(count, mean, whole.scatter - some.scatter - outer(mean - some.mean) * (count * some.count / whole.count));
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

// Zeroes these channels' rows and columns, as if they were constant.
fn without(m: mat4x4f, channels: vec4<bool>) -> mat4x4f {
    const ZERO = vec4f(0.0);
    return mat4x4f(
        select(m[0], ZERO, channels | channels.xxxx),
        select(m[1], ZERO, channels | channels.yyyy),
        select(m[2], ZERO, channels | channels.zzzz),
        select(m[3], ZERO, channels | channels.wwww),
    );
}

// By power iteration: each multiplication by the matrix turns a vector towards the axis. It starts from the column of
// the channel that varies most. The result has a length of 1, or 0 if the texels are all alike.
fn principal_axis(scatter: mat4x4f) -> vec4f {
    let strength = diagonal(scatter);
    let rg = select(scatter[0], scatter[1], strength.y > strength.x);
    let ba = select(scatter[2], scatter[3], strength.w > strength.z);
    // Keeps the vector from growing with each multiplication.
    let scale = 1.0 / (abs(trace(scatter)) + 1e-3);
    var axis = select(rg, ba, max(strength.z, strength.w) > max(strength.x, strength.y));
    for (var i = 0; i < 3; i++) {
        axis = scatter * (axis * scale);
    }
    return axis * inverseSqrt(dot(axis, axis) + 1e-12);
}
