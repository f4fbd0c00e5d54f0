//! Three mint feathers that chase each other in a pinwheel, trailing streaks of wind.
//! @tags sigil, buff, haste, speed, feathers, wind, pinwheel, mint
//! @frames 16
//! @loop
//! @glow 0.035 0.4

struct Params {
    /// Overall size.
    /// @default 1 @range 0.4..1.05
    size: f32,
    /// Half the width of a feather, in frame heights.
    /// @default 0.088 @range 0.04..0.1
    width: f32,
    /// How deep the splits in each vane are.
    /// @default 0.8 @range 0..1
    ragged: f32,
    /// Thickness of the wind streaks.
    /// @default 1 @range 0..1.6
    wind: f32,
    /// The quills and the tips.
    /// @default #eafff0 @color
    pale: vec3f,
    /// The vanes.
    /// @default #2ccf9c @color
    mint: vec3f,
    /// Outlines and shadows.
    /// @default #05303a @color
    rim: vec3f,
}

const CENTRE = vec2f(0.0, 0.44);
// A feather's shaft is an arc about this point, which is off the hub so that it flares outward.
const BEND = vec2f(-0.095, 0.05);
const RADIUS = 0.25;
const LENGTH = 0.66;

// x runs along the shaft from the quill, and y across it, outward.
fn along_shaft(q: vec2f, flex: f32) -> vec2f {
    let around = fx_rotate(q - BEND, -0.95);
    let run = fx_angle(around) * RADIUS + 0.5 * LENGTH;
    return vec2f(run, length(around) - RADIUS - flex * run * run);
}

fn feather(f: vec2f, aa: f32, p: Params) -> Sample {
    let u = f.x / LENGTH;
    let outer = f.y > 0.0;
    let vane = fx_linear(0.14, 1.0, u);
    let full = p.width * select(0.75, 1.0, outer) * sin(FX_PI * fx_pow(vane, 0.72));
    // Barbs slant toward the tip, and the vane splits along them.
    let slant = f.x - 1.4 * abs(f.y);
    let barb = slant * 6.5 + select(0.1, 0.65, outer);
    let split = fx_linear(0.3, 0.0, fract(barb)) * fx_smooth(0.58, 0.5, slant);
    let beyond = max(0.14 - u, u - 1.0) * LENGTH;
    let d = max(abs(f.y) - full * (1.0 - 0.75 * p.ragged * split), beyond);
    let quill = 0.013 * (1.0 - u) * fx_linear(-0.02, 0.08, u);
    let shaft = max(abs(f.y) - quill, (abs(u - 0.45) - 0.45) * LENGTH);

    let spread = abs(f.y) / p.width;
    let combed = 0.035 * fx_wave(slant * 26.0) + 0.08 * fract(barb);
    let tone = mix(0.1 + 0.45 * u, 0.28 + 0.6 * u * u, f32(outer)) + 0.2 * spread + combed;
    let height = 0.65 - 0.35 * spread + 0.08 * fract(barb);
    var s = fx_paint(p.rim, fx_fill(min(d, shaft) - 0.012, aa), height - 0.1);
    s = fx_over(fx_glowing(fx_ramp(p.rim, p.mint, p.pale, tone), fx_fill(d, aa), height, 0.15 * u * u), s);
    return fx_over(fx_paint(p.pale, fx_fill(shaft, aa), 0.8), s);
}

fn gust(q: vec2f, radius: f32, start: f32, sweep: f32, width: f32, aa: f32, p: Params) -> Sample {
    let path = fx_arc(q, radius, start, sweep);
    let d = fx_blade(path, width * p.wind, 0.2) + 0.3 * aa;
    let color = fx_ramp(p.pale, p.mint, mix(p.mint, p.rim, 0.7), 0.35 + 0.8 * path.along);
    return fx_glowing(color, fx_fill(d, aa), 0.25 * fx_dome(d, 0.012), 0.12);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let q = (px.pos - CENTRE) / p.size;
    let aa = px.aa / p.size;
    var wind = fx_sample();
    var feathers = fx_sample();
    for (var i = 0u; i < 3u; i++) {
        // Each feather ends the loop where the next began, so all that varies depends on `turn` alone.
        let turn = (f32(i) + px.t) / 3.0;
        let arm = fx_rotate(q, FX_TAU * turn);
        let flutter = fx_wave(2.0 * turn + fx_random(px.seed, 0u));
        wind = fx_over(gust(arm, 0.385, 2.55 + 0.1 * flutter, 1.3, 0.013, aa, p), wind);
        wind = fx_over(gust(arm, 0.345, 2.8 - 0.12 * flutter, 0.6, 0.01, aa, p), wind);
        wind = fx_over(gust(arm - vec2f(0.02, 0.0), 0.045, -1.0, 2.2, 0.014, aa, p), wind);
        feathers = fx_over(feather(along_shaft(arm, 0.04 * flutter), aa, p), feathers);
    }
    return fx_over(feathers, wind);
}
