// Guarded maths. The built-ins that these replace give NaN, or differ between devices, at their edge cases.

const FX_PI = 3.14159265358979;
const FX_TAU = 6.28318530717959;

/// The angle of `p` from the x axis, anticlockwise, in -π..π. The origin gives 0.
fn fx_angle(p: vec2f) -> f32 {
    return atan2(p.y, select(p.x, 1e-20, p.x == 0.0));
}

/// `v` with a length of 1. Zero stays zero.
fn fx_unit(v: vec2f) -> vec2f {
    return v * inverseSqrt(max(dot(v, v), 1e-20));
}

/// `v` with a length of 1. Zero stays zero.
fn fx_unit3(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-20));
}

/// `x` to the power `y`, with zero and negative `x` taken as a tiny positive number.
fn fx_pow(x: f32, y: f32) -> f32 {
    return pow(max(x, 1e-12), y);
}

/// The square root, or 0 for a negative `x`.
fn fx_sqrt(x: f32) -> f32 {
    return sqrt(max(x, 0.0));
}

/// 0 at `start` and 1 at `end`, straight between and clamped beyond. Either may be the larger, or both equal.
fn fx_linear(start: f32, end: f32, x: f32) -> f32 {
    let span = end - start;
    return saturate((x - start) * (1.0 / select(span, 1e-12, abs(span) < 1e-12)));
}

/// `smoothstep` for edges in either order, or equal.
fn fx_smooth(start: f32, end: f32, x: f32) -> f32 {
    let t = fx_linear(start, end, x);
    return t * t * (3.0 - 2.0 * t);
}

/// `x` wrapped into 0..`period`. Unlike `%`, it is never negative.
fn fx_wrap(x: f32, period: f32) -> f32 {
    return x - period * floor(x / period);
}

/// Positive if `b` points to the left of `a`: the area of their parallelogram.
fn fx_cross(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}
