//! Filter: a line around whatever has alpha.
//! @tags filter, outline, stroke, border, rim
//! @margin width

struct Params {
    /// @default 2 @range 0..32 @pixels
    width: f32,
    /// @default #000000 @color
    color: vec4f,
}

fn effect(px: Pixel, p: Params) -> Sample {
    let reach = i32(ceil(p.width));
    var cover = 0.0;
    for (var y = -reach; y <= reach; y++) {
        for (var x = -reach; x <= reach; x++) {
            // A pixel whose centre is within the width is wholly covered, and the next one partly.
            let share = saturate(p.width + 1.0 - length(vec2f(vec2i(x, y))));
            if share > 0.0 {
                cover = max(cover, share * fx_below_alpha(px, vec2i(x, y)));
            }
        }
    }
    let own = fx_below(px, vec2i(0));
    return fx_over(own, fx_paint(p.color.rgb, cover * p.color.a * saturate(p.width * 1e3), 0.0));
}
