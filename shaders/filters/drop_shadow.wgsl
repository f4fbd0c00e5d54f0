//! Filter: a soft shadow behind whatever has alpha.
//! @tags filter, shadow, drop
//! @margin offset softness

struct Params {
    /// To the right, and down.
    /// @default 2 2 @range -256..256 @pixels
    offset: vec2f,
    /// How far its edge fades.
    /// @default 2 @range 0..32 @pixels
    softness: f32,
    /// @default #00000080 @color
    color: vec4f,
}

fn effect(px: Pixel, p: Params) -> Sample {
    let reach = i32(ceil(p.softness));
    let origin = -vec2i(round(p.offset));
    var sum = vec2f(0.0);
    for (var y = -reach; y <= reach; y++) {
        for (var x = -reach; x <= reach; x++) {
            let weight = fx_blur_weight(f32(x), p.softness) * fx_blur_weight(f32(y), p.softness);
            sum += weight * vec2f(fx_below_alpha(px, origin + vec2i(x, y)), 1.0);
        }
    }
    return fx_over(fx_below(px, vec2i(0)), fx_paint(p.color.rgb, sum.x / sum.y * p.color.a, 0.0));
}
