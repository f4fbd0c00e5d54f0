//! Uses every name of a filter.
//! @margin reach 1 @repeat 2

struct Params {
    /// @pixels
    reach: f32,
}

fn effect(px: Pixel, p: Params) -> Sample {
    var mean: fx_Mean;
    mean = fx_mean_with(mean, fx_below(px, vec2i(i32(fx_filter_run()))), fx_blur_weight(1.0, p.reach));
    mean = fx_mean_with(mean, fx_below_at(px.uv + 0.1 * fx_below_normal(px).xy), fx_below_alpha(px, vec2i(1)));
    return fx_mask(fx_mean_of(mean), fx_below_occlusion(px, 2.0, 0.1));
}
