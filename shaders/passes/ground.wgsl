//! Puts an actor's shadow behind its filtered frame. The input is the shadow's alpha, without the filters' margin.

fn effect(px: Pixel) -> Sample {
    let uv = (px.uv - 0.5) * px.size / fx_input_size(0u) + 0.5;
    let alpha = select(0.0, fx_input_data(0u, uv).r, all(abs(uv - 0.5) < vec2f(0.5)));
    let body = fx_below(px, vec2i(0));
    // Rough and flat to the viewer, so that a game's lights leave it alone.
    var shadow = fx_paint(vec3f(0.0), alpha, 0.0);
    shadow.roughness = 1.0;
    fx__normals_read += vec4f(128.0, 128.0, 255.0, 255.0) / 255.0 * alpha * (1.0 - body.alpha);
    return fx_over(body, shadow);
}
