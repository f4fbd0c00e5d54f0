//! A burning red triangle with horns and fangs that throbs with a double heartbeat.
//! @tags sigil, buff, rage, berserk, fangs, heartbeat, red, triangle
//! @frames 16
//! @loop
//! @glow 0.04 0.4

struct Params {
    /// Overall size.
    /// @default 1 @range 0.4..1.05
    size: f32,
    /// How hard the heart beats.
    /// @default 1 @range 0..1.4
    throb: f32,
    /// Length of the two great fangs, in frame heights.
    /// @default 0.38 @range 0.15..0.45
    fang_length: f32,
    /// Height of the flames behind the sigil.
    /// @default 1 @range 0..1.3
    flames: f32,
    /// The heart and the hottest edges.
    /// @default #ffb020 @color
    hot: vec3f,
    /// The iron of the triangle.
    /// @default #c81e12 @color
    body: vec3f,
    /// Outlines and shadows.
    /// @default #2a0610 @color
    rim: vec3f,
    /// The teeth.
    /// @default #ffe2b8 @color
    ivory: vec3f,
}

const CENTRE = vec2f(0.0, 0.45);
const OUTLINE = 0.012;

// A strong beat, a weaker one, then rest.
fn heartbeat(t: f32) -> f32 {
    let since = fract(t - vec2f(0.09, 0.34));
    return fx_envelope(0.0, 0.07, 0.27, since.x) + 0.75 * fx_envelope(0.0, 0.07, 0.4, since.y);
}

// Between beats it draws breath: it rears, bares its fangs and fans the flames.
fn breath(t: f32) -> f32 {
    return fx_beat(0.82, 0.3, t);
}

// A ridged horn along a curve, mirrored left and right but lit from one side.
// x is its distance, y how far it faces the light, and z how far along it the point is.
fn horn(q: vec2f, root: vec2f, bend: vec2f, tip: vec2f, width: f32, belly: f32) -> vec3f {
    let half = vec2f(abs(q.x), q.y);
    let path = fx_curve(half, root, bend, tip);
    let slope = fx_unit(half - fx_bezier(root, bend, tip, path.along)) * vec2f(sign(q.x), 1.0);
    let facing = dot(slope, FX_LIGHT) * fx_linear(0.0, 0.007, path.distance);
    return vec3f(fx_blade(path, width, belly), facing, path.along);
}

// The second beat sends a surge of heat along each bar, from its root to its horn.
fn iron(bar: vec3f, pulse: f32, t: f32, aa: f32, p: Params) -> Sample {
    let beat = pulse + 1.5 * fx_beat(0.58 + 0.42 * bar.z, 0.11, t);
    let ridge = fx_linear(-0.025, -0.05, bar.x);
    let tone = 0.44 + 0.2 * bar.y + 0.08 * ridge + beat * (0.1 + 0.2 * ridge);
    let color = fx_ramp(p.rim, p.body, p.hot, tone);
    let metal = fx_glowing(color, 1.0, 0.4 - 8.0 * min(bar.x, 0.0), 0.25 * beat * ridge);
    return fx_outlined(metal, bar.x, OUTLINE, p.rim, aa);
}

fn tooth(fang: vec3f, aa: f32, p: Params) -> Sample {
    let color = fx_ramp(p.rim, mix(p.body, p.ivory, 0.25), p.ivory, 0.55 + 0.28 * fang.y + 0.5 * fang.z);
    return fx_outlined(fx_paint(color, 1.0, 0.55 - 10.0 * min(fang.x, 0.0)), fang.x, OUTLINE, p.rim, aa);
}

fn throat(q: vec2f, beat: f32, aa: f32, p: Params) -> Sample {
    let d = fx_triangle(q, vec2f(-0.32, 0.16), vec2f(0.32, 0.16), vec2f(0.0, -0.36));
    let from_heart = q - vec2f(0.0, -0.05);
    let warmth = fx_smooth(0.17 + 0.1 * beat, 0.0, length(from_heart));
    let back = fx_glowing(mix(p.rim, p.body, warmth * warmth), fx_fill(d, aa), 0.1, 0.5 * beat);
    let gem = fx_diamond(from_heart, vec2f(0.042, 0.08) * (1.0 + 0.45 * beat));
    let facet = dot(sign(from_heart), FX_LIGHT);
    let color = fx_ramp(p.body, p.hot, vec3f(1.0), 0.32 + 0.15 * facet + 0.3 * beat);
    return fx_over(fx_glowing(color, fx_fill(gem, aa), 0.2 - 12.0 * gem, 0.15 + 0.5 * beat), back);
}

fn blaze(q: vec2f, px: Pixel, p: Params) -> Sample {
    var d = 9.0;
    for (var i = 0u; i < 5u; i++) {
        let x = 0.085 * (f32(i) - 2.0);
        let phase = 2.0 * px.t + 0.38 * f32(i) + fx_random(px.seed, 0u);
        let tall = (0.17 - 0.4 * abs(x) + 0.04 * breath(px.t)) * (1.0 + 0.2 * fx_wave(phase)) * p.flames;
        let sway = 0.13 * (q.y - 0.14) * fx_wave(phase - 4.0 * q.y);
        let path = fx_line(q + vec2f(sway, 0.0), vec2f(0.9 * x, 0.15), vec2f(1.1 * x, 0.17 + tall));
        d = fx_melt(d, fx_taper(path, 0.055, 0.0), 0.015);
    }
    let color = fx_ramp(mix(p.rim, p.body, 0.3), p.body, p.hot, 0.25 + 0.8 * fx_bands(-d * 26.0, 3.0, 0.4));
    return fx_glowing(color, fx_fill(d, px.aa), 0.3 * fx_dome(d, 0.04), 0.2);
}

fn embers(q: vec2f, px: Pixel, p: Params) -> Sample {
    var d = 9.0;
    for (var i = 0u; i < 8u; i++) {
        let r = fx_random4(px.seed, i);
        let age = fract(px.t + 0.382 * f32(i));
        let side = select(-1.0, 1.0, i % 2u == 0u);
        let at = vec2f(side * (0.12 + 0.09 * r.x + 0.2 * fx_sqrt(age)), -0.3 + 0.12 * r.y + 0.36 * age);
        let size = mix(0.01, 0.02, r.z) * fx_envelope(0.0, 0.2, 1.0, age);
        d = min(d, fx_diamond(q - at, size * vec2f(1.0, 2.0)) + fx_linear(0.004, 0.0, size) * px.aa);
    }
    return fx_glowing(mix(p.body, p.hot, fx_dome(d, 0.02)), fx_fill(d, px.aa), 0.4, 0.4);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let beat = heartbeat(px.t) * p.throb;
    let still = (px.pos - CENTRE) / p.size;
    let drawn = breath(px.t);
    let q = (still - vec2f(0.0, 0.03 * drawn - 0.015)) / (0.94 + 0.08 * beat - 0.04 * drawn);
    let aa = px.aa / p.size;
    let flank = horn(q, vec2f(-0.02, -0.41), vec2f(0.17, -0.1), vec2f(0.39, 0.27), 0.04, 0.3);
    let fang_tip = vec2f(0.2, 0.16 - p.fang_length) - vec2f(0.02, 0.03) * beat + vec2f(0.11, 0.03) * drawn;
    let incisor = horn(q, vec2f(0.06, 0.15), vec2f(0.1, 0.08), vec2f(0.08, -0.01) + 0.03 * drawn, 0.03, 0.3);
    let canine = horn(q, vec2f(0.14, 0.18), vec2f(0.25 + 0.04 * drawn, 0.02), fang_tip, 0.044, 0.2);
    let brow = horn(q, vec2f(-0.12, 0.11), vec2f(0.34, 0.15), vec2f(0.4, 0.32), 0.045, 0.25);

    var s = fx_over(blaze(q, px, p), embers(still, px, p));
    s = fx_over(throat(q, beat, aa, p), s);
    s = fx_over(iron(flank, beat, px.t, aa, p), s);
    s = fx_over(tooth(incisor, aa, p), s);
    s = fx_over(tooth(canine, aa, p), s);
    return fx_over(iron(brow, beat, px.t, aa, p), s);
}
