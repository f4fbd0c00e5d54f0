// Gradient noise and its sums. Features are about one unit wide, so scale the point to set their size.

/// Smooth noise along a line, in -1..1.
fn fx_noise1(x: f32, seed: u32) -> f32 {
    let cell = u32(i32(floor(x)));
    return mix(fx_random(seed, cell), fx_random(seed, cell + 1u), fx_ease_in_out(fract(x))) * 2.0 - 1.0;
}

/// Gradient noise, in about -1..1.
fn fx_noise(p: vec2f, seed: u32) -> f32 {
    let cell = vec2i(floor(p));
    return fx__blend_corners(cell, cell + 1, fract(p), seed);
}

/// `fx_noise` that repeats every `period` units, which must be whole. Use `px.uv * period` for a tile.
fn fx_noise_tiled(p: vec2f, period: vec2f, seed: u32) -> f32 {
    let cell = floor(p);
    return fx__blend_corners(fx__wrap_cell(cell, period), fx__wrap_cell(cell + 1.0, period), fract(p), seed);
}

/// Noise in space, in about -1..1. Give it time as `z` and it boils.
fn fx_noise3(p: vec3f, seed: u32) -> f32 {
    let layer = u32(i32(floor(p.z)));
    return fx__blend_layers(p, seed + layer * 0x632be5abu, seed + (layer + 1u) * 0x632be5abu);
}

/// Noise that boils `cycles` times as `t` runs from 0 to 1, and ends as it began. `cycles` is 2 or more.
fn fx_noise_looped(p: vec2f, t: f32, cycles: u32, seed: u32) -> f32 {
    let z = fract(t) * f32(cycles);
    let layers = (u32(z) + vec2u(0u, 1u)) % cycles * 0x632be5abu + seed;
    return fx__blend_layers(vec3f(p, z), layers.x, layers.y);
}

/// Fractal noise, in about -1..1: each octave is twice as fine and half as strong.
fn fx_fbm(p: vec2f, octaves: u32, seed: u32) -> f32 {
    var sum = 0.0;
    for (var octave = 0u; octave < octaves; octave++) {
        let scale = f32(1u << octave);
        sum += fx_noise(p * scale + 0.37 * f32(octave), seed + octave) * (0.7 / scale);
    }
    return sum;
}

/// `fx_fbm` that repeats every `period` units, which must be whole.
fn fx_fbm_tiled(p: vec2f, period: vec2f, octaves: u32, seed: u32) -> f32 {
    var sum = 0.0;
    for (var octave = 0u; octave < octaves; octave++) {
        let scale = f32(1u << octave);
        sum += fx_noise_tiled(p * scale + 0.37 * f32(octave), period * scale, seed + octave) * (0.7 / scale);
    }
    return sum;
}

/// Seamless `fx_fbm` over a tile's `uv`, with `repeats` features across and down, which must be whole.
fn fx_fbm_uv(uv: vec2f, repeats: vec2f, octaves: u32, seed: u32) -> f32 {
    // Gradient noise is zero on its lattice, so the lattice is moved off the tile's corner.
    return fx_fbm_tiled(uv * repeats + 0.31, repeats, octaves, seed);
}

/// `fx_fbm` that boils as `t` runs from 0 to 1, and ends as it began.
fn fx_fbm_looped(p: vec2f, t: f32, octaves: u32, seed: u32) -> f32 {
    var sum = 0.0;
    for (var octave = 0u; octave < octaves; octave++) {
        let scale = f32(1u << octave);
        sum += fx_noise_looped(p * scale + 0.37 * f32(octave), t, 2u + octave, seed + octave) * (0.7 / scale);
    }
    return sum;
}

/// A swirling flow with no sources or sinks, about 1 long. Add a little of it to a point to curl a shape.
fn fx_curl(p: vec2f, seed: u32) -> vec2f {
    const STEP = 0.1;
    let ahead = vec2f(fx_noise(p + vec2f(STEP, 0.0), seed), fx_noise(p + vec2f(0.0, STEP), seed));
    let slope = ahead - fx_noise(p, seed);
    return vec2f(slope.y, -slope.x) * (1.0 / STEP);
}

fn fx__wrap_cell(cell: vec2f, period: vec2f) -> vec2i {
    return vec2i(cell - period * floor((cell + 0.5) * (1.0 / period)));
}

fn fx__gradient(cell: vec2i, seed: u32) -> vec2f {
    let h = i32(fx_hash_cell(cell, seed));
    return vec2f(vec2i(h, h << 16u)) * (1.7 / 2147483648.0);
}

fn fx__blend_corners(low: vec2i, high: vec2i, f: vec2f, seed: u32) -> f32 {
    let a = dot(fx__gradient(low, seed), f);
    let b = dot(fx__gradient(vec2i(high.x, low.y), seed), f - vec2f(1.0, 0.0));
    let c = dot(fx__gradient(vec2i(low.x, high.y), seed), f - vec2f(0.0, 1.0));
    let d = dot(fx__gradient(high, seed), f - 1.0);
    let w = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    return mix(mix(a, b, w.x), mix(c, d, w.x), w.y);
}

// The layers are offset so that their zeros do not line up, and the blend keeps the contrast steady.
fn fx__blend_layers(p: vec3f, below: u32, above: u32) -> f32 {
    let w = fx_ease_in_out(fract(p.z));
    let low = fx_noise(p.xy + fx_random4(below, 0u).xy, below);
    let high = fx_noise(p.xy + fx_random4(above, 0u).xy, above);
    return mix(low, high, w) * inverseSqrt(w * w + (1.0 - w) * (1.0 - w));
}

/// Three noises at a point of space, each in about -1..1. Add it to a point to roughen a solid shape.
fn fx_jumble(p: vec3f, seed: u32) -> vec3f {
    // The lattice is turned, so that its rows do not show along any axis.
    let turned = mat3x3f(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64) * p;
    let f = fract(turned);
    let w = f * f * (3.0 - 2.0 * f);
    let strides = vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    let cell = dot(vec3u(vec3i(floor(turned))), strides) + fx_hash(seed);
    let near = mix(fx__jumble_row(cell, w.x), fx__jumble_row(cell + strides.y, w.x), w.y);
    let far = mix(fx__jumble_row(cell + strides.z, w.x), fx__jumble_row(cell + strides.y + strides.z, w.x), w.y);
    return mix(near, far, w.z) * (1.3 / 2147483648.0);
}

fn fx__jumble_row(cell: u32, share: f32) -> vec3f {
    let cells = vec2u(cell, cell + 0x9e3779b1u);
    let hashes = vec2i((cells ^ (cells >> vec2u(15u))) * 0x846ca68bu);
    let mixed = hashes ^ vec2i(vec2u(hashes) >> vec2u(16u));
    let shifts = vec3u(0u, 10u, 20u);
    return mix(vec3f(vec3i(mixed.x) << shifts), vec3f(vec3i(mixed.y) << shifts), share);
}
