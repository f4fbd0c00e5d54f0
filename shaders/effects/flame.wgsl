//! A stylised fire whose tongues lick upward, tear loose and shed embers.
//! @tags fire, flame, torch, campfire, burning, embers, loop
//! @frames 16
//! @loop
//! @glow 0.05 0.5

struct Params {
    /// Height of the tallest tongue, in frame heights.
    /// @default 0.76 @range 0.25..0.78
    tall: f32,
    /// Half the width of the base, in frame heights.
    /// @default 0.235 @range 0.06..0.27
    width: f32,
    /// How far the tongues whip from side to side.
    /// @default 1 @range 0..1.8
    lick: f32,
    /// How far the wind bends the top to the right, in frame heights.
    /// @default 0 @range -0.2..0.2
    wind: f32,
    /// How many embers are in the air.
    /// @default 7 @range 0..24
    embers: u32,
    /// The heart of the fire.
    /// @default #fff3c0 @color
    core: vec3f,
    /// The inner flame.
    /// @default #f7ac14 @color
    hot: vec3f,
    /// The outer flame.
    /// @default #e2440a @color
    body: vec3f,
    /// The edges and the cooling tips.
    /// @default #7c0e18 @color
    rim: vec3f,
}

const TONGUES = 7u;

// Waves climb the flame and grow as they go, while the base stays put.
fn swayed(pos: vec2f, px: Pixel, p: Params) -> vec2f {
    let up = saturate(pos.y / p.tall);
    let scroll = vec2f(pos.x * 4.5, pos.y * 4.0 - 4.0 * px.t);
    let eddy = fx_noise_tiled(scroll, vec2f(64.0, 4.0), px.seed);
    let sway = 0.04 * fx_wave(1.5 * up - 2.0 * px.t) + 0.06 * eddy;
    return vec2f(pos.x - p.lick * sway * fx_smooth(0.0, 0.7, up) - p.wind * up * up, pos.y);
}

// Each tongue swells out of the base, stretches, tears loose and burns out. `scale` picks an inner layer.
fn tongues(q: vec2f, scale: f32, t: f32, p: Params) -> f32 {
    let girth = p.width * scale;
    let belly = vec2f(0.0, 0.8 * girth + 0.03 * (1.0 - scale));
    let peak = vec2f(0.0, p.tall * scale * (0.74 + 0.05 * fx_wave(2.0 * t + scale)));
    let base = fx_ellipse(q - belly, girth * vec2f(0.9, 0.85));
    var d = fx_melt(base, drop(q, belly, peak, 0.72 * girth), 0.03);
    for (var i = 0u; i < TONGUES; i++) {
        let age = fract(t + 3.0 * f32(i) / f32(TONGUES) + 0.2 * scale);
        let lane = 2.0 * f32(i) / f32(TONGUES - 1u) - 1.0;
        let reach = p.tall * (0.15 + 0.85 * scale) * (1.0 - 0.22 * lane * lane);
        let x = lane * girth * (0.35 + 0.45 * sin(FX_PI * age));
        let root = vec2f(x, mix(belly.y, reach, age * age));
        let tip = vec2f(x * (1.3 - 0.6 * age), mix(2.0 * belly.y, 1.05 * reach, age * (2.0 - age)));
        let radius = 0.46 * girth * fx_smooth(0.0, 0.25, age) * (1.0 - age * (0.75 + 0.25 * age));
        d = fx_melt(d, drop(q, root, tip, radius) + 0.02 * fx_smooth(0.85, 1.0, age), 0.032);
    }
    return d;
}

fn drop(q: vec2f, root: vec2f, tip: vec2f, radius: f32) -> f32 {
    return fx_taper(fx_line(q, root, tip), radius, 0.0);
}

fn fire(q: vec2f, px: Pixel, p: Params) -> Sample {
    let outer = tongues(q, 1.0, px.t, p);
    let inner = max(tongues(q, 0.7, px.t, p) + 0.007, outer + 0.018);
    let heart = max(tongues(q, 0.38, px.t, p) + 0.016, inner + 0.012);
    let up = q.y / p.tall;
    let edge = fx_fill(-outer - 0.011, 1.5 * px.aa);
    let skin = fx_ramp(p.rim, p.body, p.hot, 0.56 - 0.12 * up - (0.54 - 0.4 * up) * edge);
    var color = mix(skin, mix(p.hot, p.body, saturate(up - 0.15)), fx_fill(inner, 1.5 * px.aa));
    color = mix(color, p.core, fx_fill(heart, 2.0 * px.aa));
    let height = 0.5 * fx_dome(outer, 0.1) + 0.3 * fx_dome(inner, 0.07) + 0.2 * fx_dome(heart, 0.05);
    return fx_glowing(color, fx_fill(outer, px.aa), height, 0.1);
}

fn embers(q: vec2f, px: Pixel, p: Params) -> Sample {
    var d = 9.0;
    for (var i = 0u; i < p.embers; i++) {
        let r = fx_random4(px.seed, i);
        let age = fract(px.t + f32(i) / f32(p.embers));
        let lane = (2.0 * fract(0.618 * f32(i) + r.x * 0.2) - 1.0) * p.width * (1.1 + 0.3 * age);
        let at = vec2f(lane, p.tall * mix(0.25, 0.85 + 0.25 * r.y, age));
        let size = mix(0.007, 0.013, r.z) * fx_envelope(0.0, 0.3, 1.3, age);
        d = min(d, drop(q, at, at - vec2f(0.0, 4.0 * size), size) + 0.012 * fx_beat(0.0, 0.15, age));
    }
    return fx_glowing(mix(p.body, p.hot, fx_dome(d, 0.01)), fx_fill(d, px.aa), 0.3, 0.3);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let q = swayed(px.pos, px, p);
    return fx_over(fire(q, px, p), embers(q, px, p));
}
