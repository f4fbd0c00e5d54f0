// Noise in space, for solids and for patterns that change with time. A `period` must be whole.

/// Gradient noise that repeats every `period` units, in about -1..1.
fn fx_noise3_tiled(p: vec3f, period: vec3f, seed: u32) -> f32 {
    let f = fract(p);
    let w = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    var sum = 0.0;
    for (var corner = 0u; corner < 8u; corner++) {
        let step = vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
        let shares = abs(1.0 - step - w);
        sum += dot(fx__spread(fx__hash_cell3(floor(p) + step, period, seed)), f - step) * shares.x * shares.y * shares.z;
    }
    return 3.0 * sum;
}

/// Fractal noise, in about -1..1: each octave is twice as fine and half as strong.
fn fx_fbm3(p: vec3f, octaves: u32, seed: u32) -> f32 {
    return fx_fbm3_tiled(p, vec3f(4096.0), octaves, seed);
}

/// `fx_fbm3` that repeats every `period` units.
fn fx_fbm3_tiled(p: vec3f, period: vec3f, octaves: u32, seed: u32) -> f32 {
    var sum = 0.0;
    for (var octave = 0u; octave < octaves; octave++) {
        let scale = f32(1u << octave);
        sum += fx_noise3_tiled(p * scale + 0.37 * f32(octave), period * scale, seed + octave) * (0.7 / scale);
    }
    return sum;
}

/// Worley noise: the distances to the nearest of some scattered points, and to the next. There is one in each unit cube.
fn fx_worley3(p: vec3f, seed: u32) -> vec2f {
    return fx_worley3_tiled(p, vec3f(4096.0), seed);
}

/// `fx_worley3` that repeats every `period` units.
fn fx_worley3_tiled(p: vec3f, period: vec3f, seed: u32) -> vec2f {
    var squares = vec2f(9.0);
    for (var cube = 0; cube < 27; cube++) {
        let step = vec3f(vec3i(cube % 3, cube / 3 % 3, cube / 9) - 1);
        // A point keeps off its cube's faces, so that the nearest is always in one of these cubes.
        let apart = step + 0.5 - fract(p) + 0.7 * fx__spread(fx__hash_cell3(floor(p) + step, period, seed));
        let square = dot(apart, apart);
        squares = vec2f(min(squares.x, square), clamp(square, squares.x, squares.y));
    }
    return sqrt(squares);
}

fn fx__hash_cell3(cell: vec3f, period: vec3f, seed: u32) -> u32 {
    let wrapped = vec3i(cell - period * floor((cell + 0.5) / period));
    return fx_hash(fx_hash_cell(wrapped.xy, seed) + u32(wrapped.z) * 0xc2b2ae3du);
}

// Three numbers in -0.5..0.5.
fn fx__spread(hash: u32) -> vec3f {
    return vec3f(vec3i(vec3u(hash) << vec3u(0u, 10u, 20u))) / 4294967296.0;
}
