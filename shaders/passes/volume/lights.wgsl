// The light that reaches a cell, in one word: the square roots of the sun's share, the sky's, and the fire's brightness.

const fx__LIGHT_LEVELS = vec3f(2047.0 / 1.5, 1023.0, 2047.0 / 8.0);

fn fx__pack_lights(sun_sky_fire: vec3f) -> u32 {
    let levels = vec3i(min(sqrt(sun_sky_fire) * fx__LIGHT_LEVELS + 0.5, vec3f(2047.0, 1023.0, 2047.0)));
    return u32(levels.x | (levels.y << 11u) | (levels.z << 21u));
}

// The square roots, times `fx__LIGHT_LEVELS`.
fn fx__light_levels(word: u32) -> vec3f {
    return vec3f(vec3i(vec3u(word & 0x7ffu, (word >> 11u) & 0x3ffu, word >> 21u)));
}

// The light that gets through some optical depth. Light that is scattered many times goes deeper, as if the gas were thinner.
fn fx__reaching(depth: f32, scattering: f32) -> f32 {
    return exp(-depth) + scattering * (0.35 * exp(-0.3 * depth) + 0.12 * exp(-0.08 * depth));
}
