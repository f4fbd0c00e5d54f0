//! A leaning funnel of sand ribbons spins up from a skirt of dust, then unravels from the ground upward.
//! @tags tornado, whirlwind, wind, sand, dust, vortex, air
//! @frames 16 @depth 0.07

struct Params {
    /// The sunlit face of the ribbons.
    /// @default #dfae62 @color
    sand: vec3f,
    /// The inside of the funnel and the settling dust.
    /// @default #77706f @color
    grey: vec3f,
    /// The radius of the funnel's mouth, in frame heights.
    /// @default 0.26 @range 0.12..0.3
    radius: f32,
    /// How far the mouth leans to the right.
    /// @default 0.1 @range -0.12..0.12
    lean: f32,
    /// Turns that the ribbons make during the clip.
    /// @default 2.6 @range 0..5
    spin: f32,
    /// Half the width of the broadest ribbon.
    /// @default 0.046 @range 0.02..0.06
    breadth: f32,
    /// Stones caught in the wind.
    /// @default 10 @range 0..16
    stones: u32,
}

const RIBBONS = 9u;
const SUNLIGHT = vec3f(1.0, 0.92, 0.68);

// The funnel's centre (xy) and radius (z) at `level`, from 0 at the ground to 1 at the mouth.
fn funnel(level: f32, t: f32, p: Params) -> vec3f {
    let grown = fx_ease_out((t + 0.005) / 0.4);
    let sway = p.lean * (1.8 * level - 0.9) - 0.05 * sin(5.5 * level - 7.0 * t + 2.4) * (1.0 - 0.55 * level);
    let radius = mix(0.035, p.radius, level * mix(0.4, 1.0, level));
    return vec3f(sway * grown, 0.03 + 0.6 * level * grown, radius * mix(0.45, 1.0, grown));
}

// How far the funnel has come apart at `level`.
fn unravelled(level: f32, t: f32) -> f32 {
    return fx_linear(0.42 + 0.22 * level, 0.8 + 0.29 * level, t);
}

// Half a turn of one ribbon: `facing` is 1 for the half in front of the funnel and -1 for the half behind.
fn ribbon(px: Pixel, p: Params, index: u32, facing: f32) -> Sample {
    let level = f32(index) / f32(RIBBONS - 1u);
    let loose = unravelled(level, px.t);
    let ring = funnel(level, px.t, p);
    let centre = ring.xy + vec2f(0.0, loose * loose * mix(0.2, 0.08, level));
    let q = fx_rotate(px.pos - centre, 1.8 * p.lean + 0.13 * sin(2.4 * f32(index) + 5.0 * px.t));
    let radius = ring.z + 0.012 + loose * mix(0.15, 0.05, level) + 0.3 * q.y;
    if abs(q.x) > radius + px.aa || abs(q.y) > 0.19 || loose >= 1.0 {
        return fx_sample();
    }
    let across = clamp(q.x / max(radius, 1e-3), -1.0, 1.0);
    let near = facing * fx_sqrt(1.0 - across * across);
    let head = p.spin * px.t * mix(1.25, 0.9, level) + 0.382 * f32(index);
    // 0 at the ribbon's crisp head and 1 at its frayed tail.
    let along = fract(head - fx_angle(vec2f(across, -near)) / FX_TAU) / mix(0.92, 0.4, loose);
    let swell = fx_linear(0.0, 0.22, along) * fx_linear(1.0, 0.3, along);
    let life = fx_linear(-0.04, 0.16, px.t) * (1.0 - 0.65 * loose * loose);
    let width = p.breadth * mix(0.7, 1.0, level) * swell * (2.0 - swell) * life;
    let rise = q.y + 0.3 * near * radius + 0.07 * (along - 0.5);
    let grain = fx_noise(vec2f(along * 4.5, rise * 44.0), px.seed + index);
    let frayed = width * (1.0 + (0.25 + 1.5 * along) * grain) - 0.004;
    // A loose ribbon tears into slivers, which stay solid and catch the sun.
    let torn = 0.04 * loose * loose * (0.25 + fx_noise(vec2f(along * 7.0, rise * 16.0), px.seed + index));
    let d = select(9.0, max(abs(rise) - frayed + torn, abs(q.x) - radius), along < 1.0);
    let upper = clamp(rise / max(width, 1e-3), -1.0, 1.0);
    let light = 0.64 - 0.3 * across * facing + 0.28 * upper + 0.22 * grain - 0.25 * along + 0.12 * near;
    let body = mix(p.sand, p.grey * 1.3, (0.45 - 0.45 * facing) * (1.0 - 0.7 * loose));
    let rim = mix(0.15 + 0.5 * max(along, 0.7 * loose), 1.0, fx_linear(-0.001, -0.012, d));
    let value = fx_bands(light + 0.08 * facing + 0.15 * loose, 5.0, 0.4) * rim;
    let color = fx_ramp4(p.grey * 0.18, body * vec3f(0.5, 0.38, 0.33), body, mix(body, SUNLIGHT, 0.7), value);
    let alpha = fx_fill(d, px.aa) * fx_linear(1.25, 0.55, along - 0.4 * grain - 0.5 * loose);
    return fx_paint(color, alpha, 0.5 + 0.3 * near + 0.15 * fx_dome(d, 0.025));
}

// The murk inside, which joins the ribbons into one silhouette.
fn core(px: Pixel, p: Params) -> Sample {
    let level = fx_linear(0.03, funnel(1.0, px.t, p).y, px.pos.y);
    let ring = funnel(level, px.t, p);
    let q = px.pos - ring.xy;
    let d = fx_ellipse(q, ring.z * vec2f(0.86, 0.26));
    if d > px.aa {
        return fx_sample();
    }
    let across = q.x / ring.z;
    let grain = fx_noise(vec2f(across * 0.7 - 9.0 * px.t, (px.pos.y - 0.3 * q.x * across) * 34.0), px.seed);
    let left = fx_erode(d, grain, 0.05 + 3.0 * unravelled(level, px.t + 0.03), ring.z);
    let color = mix(p.grey * 0.3, p.sand * vec3f(0.42, 0.36, 0.4), saturate(0.3 + grain - 0.4 * across));
    return fx_paint(color, 0.92 * fx_fill(left, px.aa), 0.4 * fx_dome(d, 0.08));
}

// Arms of dust that wind along the ground into the funnel's foot.
fn skirt(px: Pixel, p: Params) -> Sample {
    let at = px.pos + vec2f(0.7 * p.lean, -0.035);
    if abs(at.y) > 0.14 {
        return fx_sample();
    }
    let lump = fx_billow(at * vec2f(15.0, 20.0) - vec2f(9.0, 3.0) * px.t, px.seed);
    let polar = fx_polar(vec2f(at.x, 3.3 * (at.y - 0.028 * (lump.z - 0.6))));
    let out = polar.y / (0.19 + 0.17 * fx_ease_out(px.t * 1.5));
    let arm = fract(3.0 * (polar.x + 0.55 * out - 0.45 * p.spin * px.t));
    let spent = fx_linear(0.4, 1.08, px.t);
    let width = 0.9 * min(1.0 - out, 0.55 + out - 1.2 * spent) - 0.12 * spent;
    let d = 0.1 * (abs(arm - 0.5) - width);
    let light = 0.5 * fx_lit(vec3f(lump.xy, 0.5)) + 0.55 * fx_linear(0.0, 0.7, out) + 0.6 * (0.5 - arm);
    let body = mix(p.sand, p.grey * 1.6, saturate(0.4 * px.t + 0.3 * out));
    let value = fx_bands(light, 4.0, 0.5) * mix(fx_dome(d, 0.01), 1.0, 0.7 * spent);
    let color = fx_ramp(p.grey * 0.3, body * 0.55, body * 1.2, value);
    return fx_paint(color, 0.95 * fx_fill(d, 0.012), (0.2 + 0.25 * lump.z) * fx_dome(d, 0.03));
}

fn stone(px: Pixel, p: Params, index: u32) -> Sample {
    let luck = fx_random4(px.seed + 7u, index);
    let level = fract(0.618 * f32(index)) * 0.75 + 0.3 * px.t;
    let ring = funnel(level, px.t, p);
    let orbit = fx_direction(FX_TAU * (luck.x + 0.5 * p.spin * px.t * (1.0 - 0.35 * px.t)));
    let reach = min(ring.z + 0.07 + 0.1 * px.t, 0.35);
    let centre = ring.xy + reach * orbit * vec2f(1.0, 0.25) - vec2f(0.0, 0.16 * fx_ease_in(3.0 * px.t - 2.0));
    let q = fx_rotate(px.pos - centre, 9.0 * px.t + 6.0 * luck.y);
    let size = mix(0.01, 0.022, luck.z * luck.z) * fx_linear(1.1 + 0.4 * luck.w, 0.75, px.t);
    let d = fx_polygon(q * vec2f(0.75, 1.1), 5.0, size);
    let hidden = orbit.y > 0.0 && abs(orbit.x) * reach < ring.z && unravelled(level, px.t) < 0.3;
    let top = fx_fill(dot(px.pos - centre, -FX_LIGHT), px.aa);
    let color = mix(p.grey * 0.25, mix(p.grey, p.sand, 0.3 + 0.7 * px.t), top * fx_linear(0.0, -0.005, d));
    return fx_paint(color, fx_fill(d, px.aa) * f32(!hidden && size > 0.003), 0.6 + 0.4 * fx_dome(d, size));
}

fn effect(px: Pixel, p: Params) -> Sample {
    var behind = fx_sample();
    var front = fx_sample();
    for (var i = 0u; i < RIBBONS; i++) {
        behind = fx_over(ribbon(px, p, i, -1.0), behind);
        front = fx_over(ribbon(px, p, i, 1.0), front);
    }
    var s = fx_over(front, fx_over(behind, fx_over(core(px, p), skirt(px, p))));
    for (var i = 0u; i < p.stones; i++) {
        s = fx_over(stone(px, p, i), s);
    }
    return s;
}
