//! A hundred streaking sparks: a loop in which most of the work is the same for every pixel.

fn effect(px: Pixel) -> Sample {
    var burst = fx_emitter(vec2f(0.0, 0.4), px.seed);
    burst.spread = FX_TAU;
    var alpha = 0.0;
    var light = vec3f(0.0);
    for (var i = 0u; i < 100u; i++) {
        let spark = fx_particle(burst, i, px.t);
        let cover = fx_fill(fx_streak(px.pos, spark, 0.05), px.aa);
        alpha = max(alpha, cover);
        light += cover * fx_black_body(mix(4000.0, 1200.0, spark.age));
    }
    return fx_glowing(min(light, vec3f(1.0)), alpha, alpha, 1.0);
}
