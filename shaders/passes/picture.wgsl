//! A layer's `images`: they play in turn, each as large as fits the frame, in its middle.

fn effect(px: Pixel) -> Sample {
    var count = 0u;
    // Counts the images by halving.
    for (var step = 4096u; step > 0u; step >>= 1u) {
        count += select(0u, step, fx_input_size(count + step - 1u).x > 0.0);
    }
    let image = min(u32(px.t * f32(count)), count - 1u);
    let size = fx_input_size(image);
    let share = size / px.size / max(size.x / px.size.x, size.y / px.size.y);
    let uv = (px.uv - 0.5) / share + 0.5;
    let width = px.aa * px.size.y / (px.size * share);
    let color = fx_input_filtered(image, uv, width);
    let is_inside = all(abs(uv - 0.5) <= vec2f(0.5));
    return fx_paint(color.rgb, select(0.0, color.a, is_inside), sqrt(fx_luminance(color.rgb)));
}
