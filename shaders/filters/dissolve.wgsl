//! Filter: burns the frame away in patches, behind a glowing edge.
//! @tags filter, dissolve, burn, vanish, death

struct Params {
    /// How much has gone, through the clip.
    /// @default 0 1 @range 0..1
    amount: fx_Curve,
    /// The width of a patch.
    /// @default 12 @range 1..512 @pixels
    size: f32,
    /// The width of the glowing edge, as a share of the whole.
    /// @default 0.12 @range 0..1
    edge: f32,
    /// @default #ff7020 @color
    color: vec3f,
}

fn effect(px: Pixel, p: Params) -> Sample {
    // Whole repeats, so that a tile stays one.
    let grain = fx_fbm_uv(px.uv, max(round(px.size / p.size), vec2f(1.0)), 3u, px.seed);
    let mask = fx_dissolve(grain, fx_curve_at(p.amount, px.t), p.edge);
    let own = fx_below(px, vec2i(0));
    var s = fx_mask(own, mask.x);
    s.emissive += p.color * (mask.y * own.alpha * saturate(p.edge * 1e3));
    return s;
}
