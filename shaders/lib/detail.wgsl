// Fine detail for a material that is drawn for 256 pixels, so that it also holds up at 2048.

/// How much fine detail shows: none up to 256 pixels, and all of it from 1024.
fn fx_detail(px: Pixel) -> f32 {
    return fx_linear(256.0, 1024.0, min(px.size.x, px.size.y));
}

/// Three octaves of seamless fine noise, times `fx_detail`. Each fades in once the frame has the pixels to hold it.
fn fx_grain(uv: vec2f, repeats: vec2f, seed: u32, px: Pixel) -> f32 {
    var sum = 0.0;
    for (var octave = 0u; octave < 3u; octave++) {
        let count = repeats * f32(1u << octave);
        let held = fx_linear(1.5, 2.5, min(px.size.x / count.x, px.size.y / count.y));
        sum += 0.6 * held * fx_fbm_uv(uv, count, 1u, seed + octave);
    }
    return sum * fx_detail(px);
}

/// `fx_smooth` whose ramp narrows with the pixel once detail shows.
fn fx_crisp(start: f32, end: f32, x: f32, px: Pixel) -> f32 {
    if fx_detail(px) > 0.0 {
        let inset = 0.5 * (end - start) * (1.0 - 256.0 * px.aa);
        return fx_smooth(start + inset, end - inset, x);
    }
    return fx_smooth(start, end, x);
}
