//! Filter: darkens the hollows of a material in its orm map, from its heights.
//! @tags filter, ambient occlusion, ao, cavity, material

struct Params {
    /// How far a rise shades what is around it.
    /// @default 12 @range 1..512 @pixels
    radius: f32,
    /// A height of 1, in frame heights.
    /// @default 0.05 @range 0..1
    depth: f32,
    /// How much of it also darkens the colour.
    /// @default 0 @range 0..1
    darken: f32,
}

fn effect(px: Pixel, p: Params) -> Sample {
    let open = fx_below_occlusion(px, p.radius, p.depth);
    var s = fx_below(px, vec2i(0));
    s.occlusion *= open;
    s.color *= mix(1.0, open, p.darken);
    return s;
}
