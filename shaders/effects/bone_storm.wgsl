//! A horned skull dives among a volley of bone spears, lands in a blaze of soul fire and bursts into bones.
//! @tags bone, skull, spears, volley, necromancer, skeleton, soul, undead
//! @frames 8 @glow 0.03 0.4 @depth 0.08

struct Params {
    /// The lit side of the bone.
    /// @default #f2e6c4 @color
    ivory: vec3f,
    /// The shadows and the outlines.
    /// @default #4a5070 @color
    slate: vec3f,
    /// The fire, the eyes and the trails.
    /// @default #2fe08c @color
    soul: vec3f,
    /// The radius of the skull, in frame heights.
    /// @default 0.18 @range 0.12..0.19
    skull_size: f32,
    /// How many bones fly from the burst.
    /// @default 11 @range 0..16
    bones: u32,
}

// Where each spear's point lands, its lean from upright, and its length.
const SPEARS = array(
    vec4f(-0.175, 0.03, 0.35, 0.66), vec4f(0.185, 0.03, -0.36, 0.6),
    vec4f(-0.225, -0.02, 0.52, 0.37), vec4f(0.215, -0.025, -0.62, 0.33),
);
// Times are in beats: each of the eight frames falls on a whole one.
const HIT = 2.0;
const BURST = 4.5;

fn bone(d: f32, light: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let color = fx_ramp4(0.15 * p.slate, p.slate, p.ivory * vec3f(0.58, 0.5, 0.4), p.ivory, light);
    return fx_outlined(fx_paint(color, 1.0, height), d, 0.009, 0.1 * p.slate, px.aa);
}

// Soul fire, with a heat `t` of 0..1.
fn spectral(d: f32, t: f32, px: Pixel, p: Params) -> Sample {
    let color = fx_ramp4(0.2 * p.slate, p.soul * vec3f(0.1, 0.17, 0.4), 0.8 * p.soul, 0.35 * p.soul + 0.6, t);
    return fx_glowing(color, fx_fill(d, px.aa), 0.05 + 0.2 * saturate(t), 0.35 * saturate(t));
}

// A skull seen from the front. `q` is in its radii, and `cracked` splits it with light.
fn skull(q: vec2f, size: f32, gape: f32, cracked: f32, px: Pixel, p: Params) -> Sample {
    let f = vec2f(abs(q.x), q.y);
    let soft = px.aa / size;
    let cheek = fx_diamond(f - vec2f(0.58, -0.36), vec2f(0.38, 0.3));
    let head = fx_melt(fx_ellipse(f - vec2f(0.0, 0.22), vec2f(0.9, 0.82)), cheek, 0.1);
    let bite = 0.2 * abs(fract(f.x * 4.0) - 0.5);
    let upper = fx_melt(head, fx_box(f - vec2f(0.0, -0.6), vec2f(0.47, 0.3 - 1.4 * bite)), 0.08);
    let chin = f + vec2f(0.0, 0.92 + gape);
    let hinge = fx_taper(fx_line(chin, vec2f(0.42, -0.05), vec2f(0.66, 0.45 + gape)), 0.12, 0.07);
    let jaw = fx_melt(fx_box(chin + vec2f(0.0, 0.1 - bite), vec2f(0.36, 0.08 + bite)) - 0.04, hinge, 0.1);
    let curl = fx_arc(f - vec2f(0.7, 1.1), 0.52, -1.5, 2.4);
    let horn = fx_taper(curl, 0.25, 0.0);
    let socket = max(length(f - vec2f(0.4, -0.02)) - 0.31, 0.85 * (f.y + 0.1 - 0.55 * f.x));
    let nose = fx_triangle(f, vec2f(-0.03, -0.2), vec2f(0.15, -0.52), vec2f(-0.1, -0.46));
    let brow = fx_fill(socket - 0.13, soft) * fx_smooth(-0.06, 0.04, f.y - 0.55 * f.x + 0.14);
    let normal = vec3f(q.x, 0.6 * q.y, 0.9 * fx_dome(upper, 0.4) + 0.1);
    var light = fx_bands(0.46 + 0.7 * fx_lit(normal), 4.0, 0.4) + 0.2 * fx_smooth(-0.55, -0.65, f.y);
    light += 0.25 * brow - 0.3 * fx_fill(fx_ellipse(f - vec2f(0.0, 0.22), vec2f(0.07, 0.3)), soft);
    light -= 0.5 * fx_smooth(0.06, 0.09, bite) * fx_smooth(-0.56, -0.68, f.y);
    let hollow = fx_fill(min(socket, nose), soft);
    let height = 0.5 + 0.42 * fx_dome(upper, 0.8) + 0.06 * brow - 0.3 * hollow;

    let throat = fx_box(f + vec2f(0.0, 0.65 + 0.5 * gape), vec2f(0.5, 0.3 + 0.5 * gape));
    var s = spectral(throat * size, 0.55 - 1.3 * f.x, px, p);
    s = fx_over(bone(jaw * size, 0.8 - 0.3 * q.x, 0.4 + 0.2 * fx_dome(jaw, 0.15), px, p), s);
    let inner = fx_fill(-curl.side * curl.distance, soft);
    let ridges = 0.5 + 0.3 * inner + 0.35 * curl.along - 0.2 * fract(5.0 * curl.along);
    s = fx_over(bone(horn * size, ridges, 0.4 + 0.3 * fx_dome(horn, 0.22), px, p), s);
    s = fx_over(bone(upper * size, light * (1.0 - hollow), height, px, p), s);
    var lit = max(length(f - vec2f(0.38, -0.05)) - 0.16, socket + 0.03);
    if cracked > 0.0 {
        lit = min(lit, max(upper, 0.65 * fx_cells(q * 1.2, 1.0, px.seed).border - 0.07 * cracked));
    }
    return fx_over(spectral(lit * size, 0.35 - 7.0 * lit, px, p), s);
}

// A thigh bone ground to a barbed point. It hangs, streaks down, sticks, and splits along its grain.
fn spear(plan: vec4f, beat: f32, px: Pixel, p: Params) -> Sample {
    // The short pair lands a beat early.
    let flight = fx_linear(select(HIT, 1.0, plan.w < 0.5), -0.3, beat);
    let back = fx_direction(FX_PI / 2.0 + plan.z * (1.0 - 0.6 * flight));
    let q = fx_local(px.pos, plan.xy + vec2f(0.45 * plan.x, 0.08 + 0.36 * plan.w) * flight, back);
    let reach = plan.w * (1.0 - 0.3 * flight);
    let broken = fx_linear(BURST - 0.5, 7.6, beat);
    if abs(q.y) > 0.09 || q.x < -0.03 || q.x > reach + 0.06 {
        return fx_sample();
    }
    let f = vec2f(q.x, abs(q.y));
    let head = fx_triangle(f, vec2f(-0.03, -0.008), vec2f(0.2, 0.062), vec2f(0.13, -0.01));
    let shaft = fx_taper(fx_line(f, vec2f(0.1, 0.0), vec2f(reach, 0.0)), 0.013, 0.021);
    var d = min(head, fx_melt(shaft, length(f - vec2f(reach, 0.024)) - 0.027, 0.025));
    let stump = (reach + 0.1) * fx_linear(0.6, 0.0, broken) + 0.1 * (1.0 - broken);
    d = max(d, q.x - stump + 0.05 * fract(q.y * 30.0));
    let light = 0.55 + 0.42 * fx_fill(-q.y, px.aa);
    return bone(d, light, 0.3 + 0.25 * fx_dome(d, 0.03), px, p);
}

// Tongues of fire that trail the skull, leap on the hit, and tear loose upward.
fn fire(centre: vec2f, beat: f32, px: Pixel, p: Params) -> Sample {
    let spent = fx_linear(HIT + 0.6, 7.6, beat);
    let landed = f32(beat > HIT - 0.5);
    let sway = 0.022 * sin(19.0 * px.pos.y - 2.2 * beat + 9.0 * px.pos.x) * min(0.5 * abs(beat - HIT), 1.0);
    let at = px.pos + vec2f(sway, 0.0);
    let width = min(0.045 + 0.025 * beat, 0.095) * (1.0 - 0.75 * spent);
    var d = 9.0;
    for (var i = 0u; i < 7u; i++) {
        let side = (f32(i) - 3.0) / 3.0;
        let luck = fx_random(px.seed + 3u, i);
        let leap = 0.84 - 0.42 * side * side - 0.17 * f32(i % 2u == 0u) * luck;
        let foot = mix(centre + vec2f(0.04 * side, -0.17), vec2f(0.13 * side, -0.04), landed);
        let tip = mix(vec2f(centre.x + 0.2 * side, 0.84 - 0.1 * abs(side)), vec2f(0.42 * side, leap), landed);
        let path = fx_line(at, mix(foot, tip, spent * spent * (0.8 + 0.3 * luck)), tip);
        d = min(d, fx_blade(path, width, 0.35) + 0.012 * spent);
    }
    return spectral(d, 0.2 - 0.1 * spent - d * select(10.0, 15.0, abs(beat - HIT) < 0.5), px, p);
}

// Long bones and splinters, flung from the skull.
fn debris(index: u32, beat: f32, px: Pixel, p: Params) -> Sample {
    let luck = fx_random4(px.seed + 1u, index);
    let age = fx_linear(BURST - 0.5, 7.8, beat);
    let heading = fx_direction(FX_PI * (1.3 * fract(0.618 * f32(index) + 0.1) - 0.15));
    let flung = heading * vec2f(0.4, 0.52) * (0.55 + 0.45 * luck.x) * fx_ease_out(age);
    let centre = vec2f(0.0, 0.3 - 0.2 * age * age) + flung;
    let size = (0.06 + 0.05 * luck.y) * (1.0 - 0.85 * age * age);
    if distance(px.pos, centre) > 1.4 * size + 0.02 {
        return fx_sample();
    }
    let q = fx_rotate(fx_local(px.pos, centre, heading), (9.0 * luck.z - 4.5) * age) / size;
    let whole = fx_melt(fx_box(q, vec2f(0.8, 0.17)), length(abs(q) - vec2f(0.8, 0.2)) - 0.25, 0.15);
    let d = size * select(fx_diamond(q + vec2f(q.y, 0.0), vec2f(1.2, 0.42)), whole, index % 2u == 0u);
    return bone(d, 0.62 + 0.36 * fx_fill(-q.y * size, px.aa), 0.5 + 0.3 * fx_dome(d, 0.025), px, p);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let beat = 8.0 * px.t - 0.5;
    let fall = fx_pow(fx_linear(-0.4, HIT - 0.4, beat), 2.5);
    let centre = vec2f(0.0, mix(0.62, 0.22, fall) + 0.06 * fx_ease_out(0.5 * (beat - HIT)));
    var s = fire(centre, beat, px, p);
    if px.pos.y < 0.1 && beat < BURST {
        // A ring marks the target, then races out and thins away.
        let radii = vec2f(1.0, 0.14) * (0.2 + 0.23 * fx_ease_out(0.3 * beat));
        let inner = fx_ellipse(px.pos - vec2f(0.0, 0.008), radii * (0.7 + 0.07 * beat));
        let ring = max(fx_ellipse(px.pos, radii), -inner);
        s = fx_over(s, spectral(ring, 0.55 - 0.05 * beat - 15.0 * ring, px, p));
    }
    for (var i = 0u; i < 4u; i++) {
        s = fx_over(spear(SPEARS[i], beat, px, p), s);
    }
    // The skull stretches as it dives and squashes as it lands.
    let squash = 0.1 * (fx_linear(1.0, 0.0, abs(beat - HIT)) - fx_linear(1.0, 0.0, abs(beat - 1.0)));
    let size = p.skull_size * (0.65 + 0.35 * fall + 0.08 * fx_linear(3.0, 4.0, beat));
    let q = fx_rotate(px.pos - centre, 0.12 * sin(1.4 * beat - 1.2)) / size / (1.0 + vec2f(squash, -squash));
    if beat < BURST && abs(q.x) < 1.55 && abs(q.y) < 1.75 {
        s = fx_over(skull(q, size, 0.3 * min(abs(beat - HIT), 1.0), fx_linear(3.1, 4.0, beat), px, p), s);
    }
    if abs(beat - BURST - 0.5) < 0.5 {
        let ray = fx_sector(px.pos - centre, 9.0);
        let flash = fx_diamond(ray.xy, vec2f(0.055, 0.25 + 0.08 * sin(2.4 * ray.z)));
        s = fx_over(spectral(flash, 0.5 - 22.0 * flash, px, p), s);
    }
    for (var i = 0u; i < p.bones && beat > BURST; i++) {
        s = fx_over(debris(i, beat, px, p), s);
    }
    return s;
}
