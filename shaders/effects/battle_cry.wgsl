//! A lion's head in a mane of fire draws breath, roars three golden shock waves to the right, and burns away.
//! @tags shout, roar, lion, shockwave, sonic, cone, warrior, taunt
//! @frames 12 @glow 0.03 0.35 @depth 0.08

struct Params {
    /// The face, and the body of a fresh wave.
    /// @default #f29a2c @color
    gold: vec3f,
    /// The mane, the shadows and a wave that has cooled.
    /// @default #a82a16 @color
    rust: vec3f,
    /// The fangs, the eye and the leading edges.
    /// @default #fff0bc @color
    heat: vec3f,
    /// How far the waves travel, as a share of the room in the frame.
    /// @default 1 @range 0.6..1
    reach: f32,
    /// The thickness of the first wave, in frame heights.
    /// @default 0.1 @range 0.05..0.13
    thickness: f32,
}

// The head in profile, from the nape over the brow and muzzle to the cheek. The jaw hinges at the origin.
const HEAD = array(
    vec2f(-0.3, 0.7), vec2f(0.1, 0.88), vec2f(0.48, 0.8), vec2f(0.62, 0.63), vec2f(1.0, 0.56),
    vec2f(1.1, 0.3), vec2f(1.02, 0.08), vec2f(0.62, 0.13), vec2f(0.3, 0.06), vec2f(0.1, -0.22),
    vec2f(-0.42, -0.38), vec2f(-0.3, -0.08), vec2f(-0.58, 0.05), vec2f(-0.34, 0.26), vec2f(-0.56, 0.48),
);
const ROAR = 0.19;

fn molten(d: f32, hot: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let color = fx_ramp4(0.08 * p.rust, p.rust, p.gold, p.heat, hot);
    let body = fx_glowing(0.88 * color, 1.0, height, 0.3 * fx_linear(0.5, 1.0, hot));
    return fx_outlined(body, d, 0.008, 0.07 * p.rust, px.aa);
}

// Two rows of locks, swept back from the face.
fn mane(q: vec2f, size: f32, flare: f32, px: Pixel, p: Params) -> Sample {
    let at = q - vec2f(0.02, 0.2);
    let radius = length(at);
    let turn = fx_angle(-at);
    var s = fx_sample();
    for (var row = 0u; row < 2u; row++) {
        let flicker = 0.12 * sin(5.0 * radius - 24.0 * px.t);
        let locks = turn * (1.55 + 0.5 * radius * radius / flare) + 0.5 * f32(row) + flicker;
        let across = fract(locks) - 0.5;
        let tip = flare * (1.5 - 0.38 * f32(row)) * (0.86 + 0.14 * sin(2.4 * floor(locks) + 11.0 * px.t));
        let lock = radius - tip * (1.0 - 0.4 * abs(across) - 0.9 * across * across);
        let d = 0.5 * max(lock, abs(locks) - 5.0 + 0.5 * f32(row));
        let hot = 0.1 * f32(row) + 0.46 * radius * radius / (tip * tip) + select(0.0, 0.14, across < 0.0);
        let height = 0.35 + 0.2 * (f32(row) - abs(across));
        s = fx_over(molten(d * size, hot - 0.25 * abs(across), height, px, p), s);
    }
    return s;
}

fn face(q: vec2f, size: f32, gape: f32, px: Pixel, p: Params) -> Sample {
    let soft = px.aa / size;
    let j = fx_rotate(q, gape);
    let throat = max(max(q.y - 0.2, -j.y - 0.1), max(length(q) - 0.72, -q.x));
    var s = molten(throat * size, 0.25 - 0.3 * q.x, 0.3, px, p);
    let canine = fx_triangle(q, vec2f(0.72, 0.2), vec2f(0.98, 0.2), vec2f(0.84, -0.3));
    let upper = min(canine, fx_diamond(q - vec2f(0.55, 0.12), vec2f(0.1, 0.2)));
    let fangs = min(upper, fx_triangle(j, vec2f(0.64, -0.1), vec2f(0.86, -0.1), vec2f(0.8, 0.28)));
    s = fx_over(molten(fangs * size, 1.0, 0.55 + 0.2 * fx_dome(fangs, 0.1), px, p), s);
    let beard = fx_triangle(j, vec2f(0.88, -0.15), vec2f(0.4, -0.2), vec2f(0.55, -0.6));
    let jaw = fx_melt(fx_taper(fx_line(j, vec2f(0.0, -0.17), vec2f(0.78, -0.17)), 0.24, 0.13), beard, 0.06);
    s = fx_over(molten(jaw * size, 0.5 + 0.28 * fx_fill(-0.2 - j.y, soft), 0.5 - jaw, px, p), s);

    var d = 9.0;
    var side = 1.0;
    for (var i = 0u; i < 15u; i++) {
        let a = HEAD[i];
        let b = HEAD[(i + 1u) % 15u];
        let edge = fx_line(q, a, b);
        d = min(d, edge.distance);
        side = select(side, -side, (a.y > q.y) != (b.y > q.y) && (edge.side > 0.0) == (b.y > a.y));
    }
    d *= side;
    let muzzle = fx_fill(fx_ellipse(q - vec2f(0.85, 0.2), vec2f(0.36, 0.22)), soft);
    let cheek = fx_fill(q.y - 0.28 + 0.9 * (q.x - 0.1) * (q.x - 0.1), soft) * f32(q.x < 0.6);
    let crown = fx_fill(0.78 - 0.3 * q.x - q.y, soft);
    let eye = fx_triangle(q, vec2f(0.1, 0.63), vec2f(0.46, 0.46), vec2f(0.2, 0.43));
    let nose = fx_triangle(q, vec2f(0.82, 0.6), vec2f(1.15, 0.6), vec2f(1.08, 0.3));
    let snarl = fx_blade(fx_line(q, vec2f(0.72, 0.58), vec2f(0.5, 0.22)), 0.03, 0.5);
    let brow = fx_blade(fx_line(q, vec2f(-0.08, 0.75), vec2f(0.6, 0.44)), 0.06, 0.6);
    let ink = fx_fill(min(min(nose, snarl), min(brow, eye - 0.05)), soft);
    let hot = (0.66 + 0.08 * q.x + 0.2 * muzzle + 0.16 * crown - 0.16 * cheek) * (1.0 - 0.92 * ink);
    let height = 0.55 + 0.3 * fx_dome(d, 0.35) + 0.08 * muzzle - 0.1 * ink;
    return fx_over(molten(d * size, mix(hot, 1.0, fx_fill(eye, soft)), height, px, p), s);
}

fn lion(px: Pixel, p: Params) -> Sample {
    let lunge = fx_overshoot(fx_linear(ROAR - 0.05, ROAR + 0.08, px.t));
    let burnt = fx_linear(0.56, 0.95, px.t);
    let size = 0.17 + 0.04 * lunge + 0.035 * fx_linear(0.04, 0.12, px.t) * (1.0 - lunge);
    let shake = 0.005 * fx_wave(6.0 * px.t) * lunge;
    let centre = vec2f(-0.18 + 0.04 * lunge, 0.37 + shake + 0.04 * burnt);
    let q = fx_rotate(px.pos - centre, -0.22 - (4.5 * px.t - 0.3) * saturate(1.0 - 1.2 * lunge)) / size;
    if length(q - vec2f(0.02, 0.2)) > 1.6 || burnt >= 1.0 {
        return fx_sample();
    }
    var s = mane(q, size, 0.8 + 0.2 * lunge, px, p);
    if q.x > -0.7 && abs(q.y) < 1.1 {
        s = fx_over(face(q, size, 0.08 + 0.8 * lunge, px, p), s);
    }
    if burnt > 0.0 {
        // It burns from the mane to the muzzle, in streaks.
        let grain = fx_noise(q * vec2f(1.3, 4.0) - vec2f(3.0 * burnt, 0.0), px.seed) + 0.3 * q.x;
        let left = fx_dissolve(grain, burnt, 0.12);
        s.color = mix(s.color * (1.0 - 0.6 * burnt), p.gold, left.y);
        s.emissive = mix(s.emissive, 0.4 * p.gold * s.alpha, left.y);
        s = fx_mask(s, left.x);
    }
    return s;
}

// A crescent with a hard, hot front and a saw-toothed tail. It tears into slivers as it slows.
fn wave(index: u32, px: Pixel, p: Params) -> Sample {
    let order = f32(index);
    let age = fx_linear(ROAR - 0.04 + 0.17 * order, 0.66 + 0.17 * order, px.t);
    let grown = mix(age, fx_ease_out(age), 0.7);
    let radius = 0.17 + 0.28 * grown * p.reach - 0.02 * order;
    let q = px.pos - vec2f(0.01, 0.39);
    let across = fx_angle(q) / (1.5 - 0.2 * grown - 0.17 * order);
    let behind = radius - length(q);
    if age <= 0.0 || age >= 1.0 || abs(across) > 1.0 || behind < -0.02 || behind > 0.22 {
        return fx_sample();
    }
    let spent = fx_linear(0.45, 1.0, age);
    let belly = 1.0 - across * across;
    let teeth = across * 4.0 + 0.5 * order;
    let tooth = (0.5 - abs(fract(teeth) - 0.5)) * fx_between(px.seed + index, u32(teeth + 8.0), 1.4, 2.0);
    let depth = p.thickness * belly * (1.0 - 0.15 * order) * (1.0 - 0.55 * spent);
    let tail = depth * (0.65 + 1.1 * tooth * tooth * (1.0 - spent));
    let torn = 0.045 * spent * (1.0 - 0.8 * fx_wave(1.1 * across + 0.3 * order));
    let d = max(-behind, 0.6 * (behind - tail + torn)) + 0.008 * (1.0 - belly);
    let hot = 1.05 - 0.3 * spent - 0.85 * behind / max(depth, 1e-3);
    return molten(d, max(fx_bands(saturate(hot), 4.0, 0.5), 0.3), 0.15 + 0.4 * fx_dome(d, 0.04), px, p);
}

// Streaks of breath are drawn into the mouth, and the roar throws them back out as a star.
fn rays(px: Pixel, p: Params) -> Sample {
    let is_out = px.t > ROAR;
    let age = select(px.t / ROAR, fx_linear(ROAR, ROAR + 0.16, px.t), is_out);
    let span = select(vec2f(0.5, 1.0) - 0.45 * age, vec2f(age * age, 1.0), is_out);
    let width = select(0.014, 0.065 * (1.0 - age), is_out);
    var d = 9.0;
    for (var i = 0.0; i < 7.0; i += 1.0) {
        let tip = fx_direction(0.38 * (i - 3.0)) * mix(0.46, 0.38, i % 2.0);
        d = min(d, fx_blade(fx_line(px.pos - vec2f(0.0, 0.39), tip * span.x, tip * span.y), width, 0.4));
    }
    return molten(d + 0.002, 0.42 - 13.0 * d, 0.1 + 0.2 * fx_dome(d, 0.04), px, p);
}

fn effect(px: Pixel, p: Params) -> Sample {
    var s = fx_sample();
    if px.pos.x > -0.06 && px.t < ROAR + 0.16 {
        s = rays(px, p);
    }
    for (var i = 0u; i < 3u; i++) {
        s = fx_over(wave(i, px, p), s);
    }
    return fx_over(lion(px, p), s);
}
