//! Filter: large pixels, in the colours of a palette if it has one.
//! @tags filter, pixelate, pixel art, palette, retro

struct Params {
    /// The side of a large pixel. They are counted from the frame's top left.
    /// @default 4 @range 1..64 @pixels
    size: f32,
    /// Each takes the nearest of these. One with no alpha is not used.
    /// @color
    palette: array<vec4f, 32>,
    /// Above 0, a large pixel with this much alpha is opaque, and any other clear.
    /// @default 0 @range 0..1
    cutoff: f32,
}

fn effect(px: Pixel, p: Params) -> Sample {
    let side = max(i32(round(p.size)), 1);
    let here = vec2i(px.uv * px.size);
    let corner = here / side * side;
    var mean: fx_Mean;
    for (var y = 0; y < side; y++) {
        for (var x = 0; x < side; x++) {
            let is_inside = all(corner + vec2i(x, y) < vec2i(px.size));
            mean = fx_mean_with(mean, fx_below(px, corner + vec2i(x, y) - here), f32(is_inside));
        }
    }
    var s = fx_mean_of(mean);
    // Square roots of light are about as far apart as the colours look.
    let root = sqrt(s.color);
    var least = 1e9;
    for (var entry = 0; entry < 32; entry++) {
        let color = p.palette[entry];
        let apart = distance(sqrt(max(color.rgb, vec3f(0.0))), root);
        if color.a > 0.0 && apart < least {
            least = apart;
            s.color = color.rgb;
        }
    }
    s.alpha = select(s.alpha, step(p.cutoff, s.alpha), p.cutoff > 0.0);
    return s;
}
