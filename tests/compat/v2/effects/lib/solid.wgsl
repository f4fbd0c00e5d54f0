fn solid(p: vec3f) -> f32 {
    let period = vec3f(4.0);
    return fx_noise3_tiled(p, period, 1u) + fx_fbm3(p, 2u, 1u) + fx_fbm3_tiled(p, period, 2u, 1u) + fx_worley3(p, 1u).x
        - fx_worley3_tiled(p, period, 1u).y;
}
