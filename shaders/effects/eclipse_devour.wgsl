//! A black disc sucks in spiralling streaks of violet light, shrinks, then bursts into a magenta corona.
//! @tags eclipse, void, black hole, implosion, corona, dark, gravity
//! @frames 16
//! @glow 0.04 0.45
//! @depth 0.08

struct Params {
    /// The streaks and the cool tips of the corona.
    /// @default #6a2bd8 @color
    violet: vec3f,
    /// The body of the corona.
    /// @default #f62fb0 @color
    magenta: vec3f,
    /// The hottest light, at the disc's edge.
    /// @default #ffc8e8 @color
    heat: vec3f,
    /// The radius of the disc, in frame heights.
    /// @default 0.15 @range 0.08..0.19
    radius: f32,
    /// How far the corona reaches from the centre.
    /// @default 0.44 @range 0.3..0.45
    reach: f32,
    /// How tightly the streaks and flames wind.
    /// @default 1 @range -2..2
    twist: f32,
    /// Streaks drawn into the disc.
    /// @default 13 @range 0..20
    streaks: u32,
    /// Flames in the corona.
    /// @default 9 @range 6..16
    flames: u32,
}

const CENTRE = vec2f(0.0, 0.4);
const BURST = 0.5;

fn plasma(d: f32, hot: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let value = hot * mix(0.15, 1.0, fx_linear(0.0, -0.008, d));
    let color = fx_ramp4(p.violet * 0.1, p.violet, p.magenta, p.heat, value);
    return fx_glowing(color, fx_fill(d, px.aa), height, 0.3 * fx_linear(0.25, 0.7, value));
}

fn streak(polar: vec2f, index: u32, px: Pixel, p: Params) -> Sample {
    let r = fx_random4(px.seed, index);
    let start = -0.1 + 0.3 * fract(0.618 * f32(index));
    let age = fx_linear(start, min(start + 0.42, BURST + 0.01), px.t);
    let outer = mix(0.38, 0.45, r.x);
    let head = mix(outer - 0.04, 0.02, fx_smooth(0.0, 0.75, age));
    let tail = mix(outer, 0.08, fx_ease_in(age));
    let along = (polar.y - head) / max(tail - head, 1e-3);
    if along <= 0.0 || along >= 1.0 || age <= 0.0 || age >= 1.0 {
        return fx_sample();
    }
    let turn = (f32(index) + 0.5 * r.y) / f32(p.streaks) + p.twist * (0.17 * log(0.4 / polar.y) + 0.3 * px.t);
    let obliquity = inverseSqrt(1.0 + 1.14 * p.twist * p.twist);
    let across = (fract(polar.x - turn + 0.5) - 0.5) * FX_TAU * polar.y * obliquity;
    let swell = min(along / 0.25, (1.0 - along) / 0.75);
    let width = mix(0.035, 0.085, r.z) * min(tail - head, 0.28) * swell * (1.5 - 0.5 * swell);
    let d = abs(across) - width + 0.001;
    let hot = 0.3 + 0.55 * fx_linear(0.36, 0.1, polar.y) + 0.12 * fx_fill(across, px.aa);
    return plasma(d - 0.002, hot, 0.35 * fx_dome(d, 0.02), px, p);
}

// A crown of curling flames, which leaves the disc and tears into tongues as it cools.
fn corona(polar: vec2f, px: Pixel, p: Params) -> Sample {
    let age = fx_linear(BURST, 1.0, px.t);
    let inner = p.radius * (0.9 + 0.9 * age * age);
    let outer = p.reach * mix(0.8, 1.0, fx_ease_out(age * 3.0));
    if px.t < BURST || polar.y > outer || polar.y < inner - 0.02 {
        return fx_sample();
    }
    let count = f32(p.flames);
    let out = fx_linear(inner, outer, polar.y);
    let lick = fx_noise_tiled(vec2f(polar.x * 9.0, polar.y * 9.0 - 4.0 * age), vec2f(9.0, 64.0), px.seed);
    let bend = (0.035 * lick - p.twist * 0.1 * out) * (fx_ease_out(age * 1.6) + 0.7 * age * age);
    let turn = fract(polar.x + bend * fx_sqrt(out) + 0.014 * fx_wave(3.0 * polar.x));
    let long = mix(0.62, 1.0, fract(0.618 * floor(turn * count) + 0.3));
    let peak = 1.0 - 2.0 * abs(fract(turn * count) - 0.5);
    let outflow = vec2f(turn * 34.0, polar.y * 7.0 - 4.0 * age);
    let grain = fx_noise_tiled(outflow, vec2f(34.0, 64.0), px.seed + 1u);
    // Fuel is 0 on the outline and 1 at the disc, so its contours nest the colours like a flame's.
    let fuel = 1.0 - out / (mix(0.34, long, fx_pow(peak, 1.7)) + 0.2 * grain * (1.0 - peak));
    let hollow = fx_linear(0.2, 1.0, age);
    let torn = inner - 0.01 + hollow * 0.13 * saturate(0.9 - 0.8 * peak - grain) - polar.y;
    let d = max(-0.05 * fuel, 0.5 * torn) + fx_ease_in(hollow) * max(0.03 - 0.04 * grain, 0.01);
    let hot = (0.22 + 0.62 * fuel + 0.3 * fuel * fuel * fuel + 0.22 * grain) * (1.0 - 0.55 * age) + 0.08;
    return plasma(d, fx_bands(hot, 6.0, 0.4), fx_dome(d, 0.03) * (0.3 + 0.3 * peak), px, p);
}

// Dark matter that winds in behind the streaks.
fn whirl(polar: vec2f, px: Pixel, p: Params) -> Sample {
    let reach = 0.4 * fx_envelope(-0.1, 0.25, 0.62, px.t) * f32(px.t < BURST);
    if polar.y >= reach {
        return fx_sample();
    }
    let turn = polar.x - p.twist * (0.26 * log(0.4 / max(polar.y, 0.01)) + 0.5 * px.t);
    let arms = fx_noise_tiled(vec2f(turn * 13.0, polar.y * 3.0 + 3.0 * px.t), vec2f(13.0, 64.0), px.seed);
    let d = polar.y - reach * (0.66 + 0.52 * clamp(arms, -0.7, 0.65));
    let color = p.violet * mix(0.04, 0.36, fx_bands(0.2 + arms - 3.0 * d, 3.0, 0.4));
    return fx_paint(color, 0.92 * fx_fill(d, 0.025), 0.12 * fx_dome(d, 0.05));
}

fn disc(q: vec2f, radius: f32, px: Pixel, p: Params) -> Sample {
    let d = length(q) - radius;
    let charge = fx_envelope(-0.3, BURST, 1.1, px.t);
    let halo = length(q - 0.009 * fx_direction(2.2 - 2.8 * px.t)) - radius - 0.01 - 0.008 * charge;
    let ring = plasma(halo, 0.55 + 0.45 * charge * fx_linear(0.18 * radius, 0.0, d), 0.4, px, p);
    let ink = p.violet * mix(0.004, 0.08, fx_smooth(-0.25 * radius, 0.0, d));
    return fx_over(fx_paint(ink, fx_fill(d, px.aa), 0.3 + 0.7 * fx_dome(d, radius)), ring);
}

// The glint that warns of the burst, then needles that outrun the corona and shrink to sparks.
fn glints(q: vec2f, radius: f32, px: Pixel, p: Params) -> Sample {
    let size = fx_envelope(0.38, 0.47, 0.52, px.t);
    let at = fx_rotate(q - radius * fx_direction(0.85), -0.2);
    let star = select(9.0, fx_star(at, vec2f(0.28, 0.19) * size, 0.022 * size), size > 0.05);
    let ray = fx_sector(fx_rotate(q, 0.2), 11.0);
    let age = fx_linear(BURST, 0.9 + 0.3 * fx_random(px.seed, u32(ray.z)), px.t);
    let tip = p.reach * mix(mix(0.72, 0.98, fract(0.618 * ray.z)), 1.02, age);
    let root = mix(tip - 0.03, radius, exp(-5.5 * max(age - 0.07, 0.0)));
    let needle = fx_blade(fx_line(ray.xy, vec2f(0.0, root), vec2f(0.0, tip)), 0.023, 0.25);
    let d = select(star, needle + 0.02 * fx_sqrt(age), px.t > BURST);
    // Only the burst itself runs white along its whole length.
    let hot = 0.62 + 0.4 * fx_linear(0.0, select(-0.022, -0.01, px.t > BURST), d);
    return plasma(d - 0.002, hot, 0.6 * fx_dome(d, 0.015), px, p);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let q = px.pos - CENTRE;
    let polar = fx_polar(q);
    // The disc swells as it feeds, gulps just before the burst, rebounds and collapses.
    let feeding = mix(0.35, 1.0, fx_ease_out(px.t / 0.36)) - 0.45 * fx_smooth(0.36, 0.48, px.t);
    let bursting = 1.12 * (1.0 - fx_pow(fx_linear(0.56, 0.92, px.t), 2.0));
    let radius = p.radius * select(feeding, bursting, px.t > BURST);
    var s = fx_over(corona(polar, px, p), whirl(polar, px, p));
    for (var i = 0u; i < p.streaks && px.t < BURST + 0.01; i++) {
        s = fx_over(streak(polar, i, px, p), s);
    }
    if radius > 0.0 && polar.y < radius + 0.04 {
        s = fx_over(disc(q, radius, px, p), s);
    }
    return fx_over(glints(q, radius, px, p), s);
}
