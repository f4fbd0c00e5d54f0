//! Uses every name for gradients, curves, noise in space, detail and filtered inputs.
//! @include lib/solid.wgsl

struct Params {
    /// @default 0:#000 0.5:#f00 1:#fff
    tint: fx_Gradient,
    /// @default 1
    size: fx_Curve,
    points: array<vec2f, 4>,
}

fn effect(px: Pixel, p: Params) -> Sample {
    let color = fx_gradient_at(p.tint, solid(vec3f(px.uv + p.points[1], px.t))) * fx_input_filtered(0u, px.uv, 1.0 / px.size);
    return fx_paint(color.rgb, fx_curve_at(p.size, px.t), fx_crisp(0.0, 1.0, fx_grain(px.uv, vec2f(9.0), 1u, px) + fx_detail(px), px));
}
