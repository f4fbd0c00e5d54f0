//! Warped fractal noise over the whole frame: hashing and plain arithmetic, with nothing to skip.

fn effect(px: Pixel) -> Sample {
    let p = px.uv * 4.0 + vec2f(0.0, px.t);
    let warp = vec2f(fx_fbm(p, 3u, px.seed), fx_fbm(p + 5.2, 3u, px.seed + 10u));
    let density = 0.5 + 0.6 * fx_fbm(p + warp, 5u, px.seed + 20u);
    let color = fx_ramp(vec3f(0.02, 0.0, 0.1), vec3f(0.8, 0.1, 0.05), vec3f(1.0, 0.9, 0.4), density);
    return fx_glowing(color, fx_smooth(0.1, 0.5, density), density, density);
}
