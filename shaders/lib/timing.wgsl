// Easing and envelopes. Each clamps `t` to 0..1; cut a phase out of a clip with
// `fx_linear(start, end, px.t)`.

/// Starts slowly.
fn fx_ease_in(t: f32) -> f32 {
    let x = saturate(t);
    return x * x * x;
}

/// Starts fast and settles.
fn fx_ease_out(t: f32) -> f32 {
    return 1.0 - fx_ease_in(1.0 - t);
}

/// Starts and ends slowly.
fn fx_ease_in_out(t: f32) -> f32 {
    return fx_smooth(0.0, 1.0, t);
}

/// Shoots a tenth past 1 and comes back.
fn fx_overshoot(t: f32) -> f32 {
    let x = saturate(t) - 1.0;
    return 1.0 + x * x * (2.7 * x + 1.7);
}

/// 0 until `start`, snaps up to 1 at `peak`, and sinks to 0 at `end`.
fn fx_envelope(start: f32, peak: f32, end: f32, t: f32) -> f32 {
    return min(fx_ease_out(fx_linear(start, peak, t)), fx_smooth(end, peak - 1e-6, t));
}

/// A bump of 1 at `centre` that reaches `width` each way, in a loop of length 1.
fn fx_beat(centre: f32, width: f32, t: f32) -> f32 {
    return fx_smooth(width, 0.0, abs(fract(t - centre + 0.5) - 0.5));
}

/// A sine in -1..1 with a period of 1.
fn fx_wave(t: f32) -> f32 {
    return sin(FX_TAU * t);
}
