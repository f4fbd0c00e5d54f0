//! Filter: blurs colour and light, across and then down.
//! @tags filter, blur, soften, defocus
//! @margin radius @repeat 2

struct Params {
    /// How far a pixel spreads.
    /// @default 3 @range 0..128 @pixels
    radius: f32,
}

fn effect(px: Pixel, p: Params) -> Sample {
    let way = select(vec2i(1, 0), vec2i(0, 1), fx_filter_run() == 1u);
    let reach = i32(ceil(p.radius));
    var mean: fx_Mean;
    for (var step = -reach; step <= reach; step++) {
        mean = fx_mean_with(mean, fx_below(px, way * step), fx_blur_weight(f32(step), p.radius));
    }
    return fx_mean_of(mean);
}
