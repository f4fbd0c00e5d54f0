//! A ring with a hard bright edge that races outward, trailing streaks, and breaks into slivers.
//! @tags shockwave, ring, blast, pulse, nova, impact, wave
//! @frames 12
//! @glow 0.035 0.5

struct Params {
    /// Final radius, in frame heights.
    /// @default 0.42 @range 0.15..0.43
    radius: f32,
    /// How flat it lies: 0 faces the viewer, and 1 lies on the ground around the pivot.
    /// @default 0.3 @range 0..1
    flatness: f32,
    /// Width of the ring at its fattest, as a share of the radius.
    /// @default 0.3 @range 0.1..0.5
    thickness: f32,
    /// Length of the barbs on the edge and the streaks behind it.
    /// @default 1 @range 0..2
    streaks: f32,
    /// How many chips it flings.
    /// @default 11 @range 0..32
    chips: u32,
    /// The leading edge.
    /// @default #d2f6ff @color
    edge: vec3f,
    /// The body of the wave.
    /// @default #38a8f0 @color
    body: vec3f,
    /// The tail and the outline.
    /// @default #1c2a80 @color
    tail: vec3f,
}

fn travel(t: f32) -> f32 {
    return 0.1 + 0.72 * (1.0 - exp(-8.5 * t)) + 0.18 * t;
}

// Noise around a circle, with `count` bumps in a turn.
fn around(turn: f32, count: f32, drift: f32, seed: u32) -> f32 {
    return fx_noise_tiled(vec2f(turn * count, drift), vec2f(count, 64.0), seed);
}

// Points of random length around a circle, 0..1.
fn teeth(turn: f32, count: f32, seed: u32) -> f32 {
    let point = 1.0 - abs(2.0 * fract(turn * count) - 1.0);
    return point * point * fx_random(seed, u32(turn * count));
}

// `polar` is in final radii, and `aa` is how much of that one pixel spans here.
fn wave(polar: vec2f, front: f32, girth: f32, wear: f32, aa: f32, seed: u32, p: Params) -> Sample {
    if polar.y > front + 0.42 || polar.y < front - 6.0 * girth {
        return fx_sample();
    }
    let swell = around(polar.x, 7.0, 0.4, seed);
    // The thin echo stays smooth.
    let rough = p.streaks * fx_smooth(0.35, 0.55, girth / p.thickness);
    // Barbs on the edge smear the first rush, and draw in as it slows.
    let barbs = 0.2 * rough * teeth(polar.x, 23.0, seed + 2u) * fx_smooth(0.95, 0.45, front);
    let behind = front + 0.025 * swell * front + barbs - polar.y;
    // Where the band's width reaches zero it parts, leaving arcs with pointed ends.
    let width = girth * (1.0 + 0.8 * swell) - wear * girth * (1.35 - 2.2 * swell * (1.0 - 0.8 * wear));
    let trail = rough * teeth(polar.x, 31.0, seed) * (1.0 - wear);
    let wake = max(width, 0.0) * (0.7 + 1.2 * trail);
    let depth = behind / max(wake, 1e-4);
    let lip = fx_fill(behind - 0.16 * width, aa);
    let body = fx_ramp(p.tail, p.body, p.edge, 0.68 - 0.62 * fx_bands(depth, 3.0, 0.5) - 0.1 * wear);
    let color = mix(body, mix(p.edge, p.body, 0.7 * wear), lip);
    let present = fx_linear(0.0, aa, width);
    let thinning = 1.0 - 0.4 * saturate(depth - 0.3);
    let alpha = fx_fill(-behind, aa) * fx_fill(behind - wake, 2.0 * aa) * thinning;
    let height = 0.9 * fx_smooth(-aa, 0.25 * girth, behind) * fx_smooth(1.1, 0.2, depth);
    let outline = fx_paint(p.tail, fx_fill(abs(behind + 0.3 * aa) - 0.8 * aa, aa), 0.1);
    return fx_mask(fx_over(fx_glowing(color, alpha, height, 0.08 + 0.15 * lip), outline), present);
}

// A flat ring is only a few pixels deep, so it throws up a crest. `half` is 1 for the far side, -1 the near.
fn crest(q: vec2f, half: f32, squash: f32, px: Pixel, aa: f32, p: Params) -> Sample {
    let front = travel(px.t);
    let x = q.x / (front * (1.0 + 0.35 * max(q.y, 0.0)));
    let foot = vec2f(x, half * fx_sqrt(1.0 - x * x));
    let above = q.y - foot.y * front * squash;
    let facing = fx_smooth(0.2, 0.6, abs(foot.y));
    let spike = 0.25 + facing * teeth(fx_polar(foot).x, 23.0, px.seed + 2u) - 0.4 * px.t;
    let surge = fx_smooth(0.4, 1.0, p.flatness) * fx_envelope(0.0, 0.2, 0.9, px.t);
    let tall = (0.42 + 0.15 * half) * surge * spike;
    let alpha = fx_fill(-above, aa) * fx_linear(0.0, 2.0 * aa, tall - above) * fx_fill(abs(x) - 1.0, aa);
    let color = fx_ramp(p.tail, p.body, p.edge, 0.75 - 0.15 * half - 0.55 * above / max(tall, 0.01));
    return fx_glowing(color, alpha * fx_linear(0.0, aa, tall), 0.5 - 0.3 * foot.y, 0.1);
}

fn flash(at: vec2f, squash: f32, t: f32, aa: f32, p: Params) -> Sample {
    let q = vec2f(at.x, min(at.y, at.y / squash));
    let left = fx_linear(0.19, 0.0, t);
    let d = fx_star(q, left * vec2f(0.8, 0.7), left * 0.11);
    let color = fx_ramp(p.tail, p.body, p.edge, 0.3 - 20.0 * d);
    return fx_glowing(color, fx_fill(d, aa) * f32(left > 0.0), fx_dome(d, 0.1), 0.3);
}

fn chips(q: vec2f, squash: f32, px: Pixel, aa: f32, p: Params) -> Sample {
    var d = 9.0;
    for (var i = 0u; i < p.chips; i++) {
        let r = fx_random4(px.seed, i);
        let heading = fx_direction(2.4 * f32(i) + r.x) * vec2f(1.0, squash);
        let age = fx_linear(0.08, 0.8 + 0.35 * r.y, px.t);
        let hop = vec2f(0.0, (1.0 - squash) * (0.4 + r.z) * age * (1.0 - age));
        let at = heading * (0.7 + 0.33 * r.z) * travel(px.t) + hop;
        let size = mix(0.016, 0.034, r.w) * fx_envelope(0.0, 0.15, 1.0, age * age);
        let chip = fx_diamond(fx_local(q, at, heading), size * vec2f(3.0 - 1.5 * age, 1.0));
        d = min(d, chip + aa * fx_linear(0.008, 0.0, size));
    }
    return fx_glowing(fx_ramp(p.tail, p.body, p.edge, 0.35 - 20.0 * d), fx_fill(d, aa), 0.5, 0.2);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let t = px.t;
    let squash = mix(1.0, 0.16, p.flatness);
    let q = (px.pos - vec2f(0.0, mix(0.4, 0.022, p.flatness))) / p.radius;
    let ground = q / vec2f(1.0, squash);
    let polar = fx_polar(ground);
    let aa = px.aa / p.radius;
    let radial_aa = aa * length(fx_direction(FX_TAU * polar.x) / vec2f(1.0, squash));

    let girth = p.thickness * min(1.2 * travel(t), 1.15 - 0.6 * t);
    let main = wave(polar, travel(t), girth, fx_linear(0.3, 1.05, t), radial_aa, px.seed, p);
    let echo_front = 0.62 * travel(t - 0.15);
    let echo = wave(polar, echo_front, 0.3 * girth, fx_linear(0.1, 0.8, t), radial_aa, px.seed + 1u, p);
    let rings = fx_over(main, fx_mask(echo, fx_linear(0.21, 0.28, t)));
    var s = fx_over(rings, crest(q, 1.0, squash, px, aa, p));
    s = fx_over(flash(q, squash, t, aa, p), fx_over(chips(q, squash, px, aa, p), s));
    return fx_over(crest(q, -1.0, squash, px, aa, p), s);
}
