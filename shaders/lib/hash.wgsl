// Random numbers from integer hashes, which are the same on every device.

/// Mixes the bits of `x`. Every input gives a different output.
fn fx_hash(x: u32) -> u32 {
    var h = (x ^ (x >> 16u)) * 0x7feb352du;
    h = (h ^ (h >> 15u)) * 0x846ca68bu;
    return h ^ (h >> 16u);
}

/// Number `index` of the sequence that `seed` names, from 0 up to 1.
fn fx_random(seed: u32, index: u32) -> f32 {
    return f32(fx_hash(fx_hash(seed) + index * 0x9e3779b9u) >> 8u) / 16777216.0;
}

/// `fx_random`, from `low` up to `high`.
fn fx_between(seed: u32, index: u32, low: f32, high: f32) -> f32 {
    return mix(low, high, fx_random(seed, index));
}

/// Four numbers from 0 up to 1, for item `index`.
fn fx_random4(seed: u32, index: u32) -> vec4f {
    let item = fx_hash(seed) ^ index;
    return vec4f(fx_random(item, 0u), fx_random(item, 1u), fx_random(item, 2u), fx_random(item, 3u));
}

/// A hash of a cell of a grid.
fn fx_hash_cell(cell: vec2i, seed: u32) -> u32 {
    var h = (u32(cell.x) * 0x9e3779b1u + fx_hash(seed)) ^ (u32(cell.y) * 0x85ebca77u);
    h = (h ^ (h >> 15u)) * 0x846ca68bu;
    return h ^ (h >> 16u);
}
