//! Filter: bakes one light into the colour, for a game that has no lighting.
//! @tags filter, lighting, shade, unlit

struct Params {
    /// Toward the light: to the right, up, and toward the viewer.
    /// @default -0.5 0.6 0.65
    direction: vec3f,
    /// @default 0.9 0.85 0.75 @color
    color: vec3f,
    /// The light from all around.
    /// @default 0.3 0.33 0.42 @color
    ambient: vec3f,
}

fn effect(px: Pixel, p: Params) -> Sample {
    var s = fx_below(px, vec2i(0));
    s.color *= p.ambient * s.occlusion + p.color * max(dot(fx_below_normal(px), fx_unit3(p.direction)), 0.0);
    return s;
}
