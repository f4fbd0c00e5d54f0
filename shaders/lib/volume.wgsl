// Smoke, dust and fire as heaps of lumpy balls, lit so that they read as volumes.

/// The front surface of a heap of puffs. Start from `fx_cloud`, and add to it with `fx_puff`.
struct fx_Cloud {
    /// The signed distance to its outline.
    distance: f32,
    /// How far the surface stands toward the viewer.
    depth: f32,
    normal: vec3f,
    /// The `value` of the puff in front: its heat or its age, say.
    value: f32,
}

/// An empty heap.
fn fx_cloud() -> fx_Cloud {
    return fx_Cloud(9.0, -9.0, vec3f(0.0, 0.0, 1.0), 0.0);
}

/// Adds a ball to a heap. `centre.z` is toward the viewer. Pass a `p` that `fx_wobble` has roughened.
fn fx_puff(cloud: fx_Cloud, p: vec2f, centre: vec3f, radius: f32, value: f32) -> fx_Cloud {
    let offset = p - centre.xy;
    let outside = length(offset) - radius + select(9.0, 0.0, radius > 0.0);
    let bulge = fx_sqrt(radius * radius - dot(offset, offset));
    // Beyond its outline a ball falls away steeply, so that the nearest one colours the soft edge.
    let depth = centre.z + bulge - 40.0 * max(outside, 0.0);
    let front = saturate(0.5 + (depth - cloud.depth) * 40.0);
    let normal = vec3f(offset, bulge) * (1.0 / max(radius, 1e-4));
    return fx_Cloud(
        min(cloud.distance, outside), max(cloud.depth, depth),
        mix(cloud.normal, normal, front), mix(cloud.value, value, front),
    );
}

/// Toward the light of `fx_lit`, in the picture's plane. Dot it with an edge's outward direction for a bevel.
const FX_LIGHT = vec2f(-0.6, 0.8);

/// How lit a surface is, 0..1, by a soft light from the upper left.
fn fx_lit(normal: vec3f) -> f32 {
    let wrapped = 0.5 + 0.5 * dot(fx_unit3(normal), vec3f(-0.48, 0.64, 0.6));
    return wrapped * wrapped;
}

/// Cauliflower lumps about one unit wide: xy is their slope, to add to a normal, and z their height, 0..1.
fn fx_billow(p: vec2f, seed: u32) -> vec3f {
    var sum = vec3f(0.0);
    for (var i = 0; i < 9; i++) {
        let step = vec2i(i % 3 - 1, i / 3 - 1);
        let id = fx_hash_cell(vec2i(floor(p)) + step, seed);
        let jitter = vec2f(vec2i(i32(id), i32(id << 16u))) * (0.8 / 4294967296.0);
        let offset = fract(p) - vec2f(step) - 0.5 - jitter;
        // A high power lets the nearest lump win, with a soft crease between neighbours.
        let near = saturate(1.0 - dot(offset, offset) * 0.7);
        let weight = pow(near * near, 4.0);
        sum += vec3f(offset, 1.0) * weight;
    }
    return vec3f(sum.xy / max(sum.z, 1e-9), saturate(fx_pow(sum.z, 0.25)));
}
