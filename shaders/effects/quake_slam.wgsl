//! A giant stone fist punches the ground, heaves up crags over glowing cracks, and falls to rubble.
//! @tags earth, quake, slam, fist, rock, stone, shockwave, ground
//! @frames 12 @glow 0.03 0.45 @depth 0.1

struct Params {
    /// The size of the fist.
    /// @default 1 @range 0.7..1
    fist_size: f32,
    /// How high the crags rise.
    /// @default 1 @range 0.4..1.1
    heave: f32,
    /// How many pebbles fly.
    /// @default 10 @range 0..20
    pebbles: u32,
    /// The stone of the fist.
    /// @default #77707c @color
    granite: vec3f,
    /// Sunlit ground.
    /// @default #b8874e @color
    ochre: vec3f,
    /// Shaded rock and outlines.
    /// @default #3c2622 @color
    umber: vec3f,
    /// The light in the joints and the cracks.
    /// @default #ff9a20 @color
    energy: vec3f,
}

// The fist's stones from back to front, each a centre and a half size: wrist, arm, hand, fingers, thumb.
const STONES = array(
    vec4f(0.0, 0.47, 0.11, 0.1), vec4f(0.0, 0.59, 0.15, 0.075), vec4f(0.0, 0.295, 0.195, 0.11),
    vec4f(0.16, 0.135, 0.05, 0.08), vec4f(0.058, 0.11, 0.055, 0.09), vec4f(-0.05, 0.098, 0.056, 0.1),
    vec4f(-0.157, 0.115, 0.053, 0.09), vec4f(-0.2, 0.265, 0.058, 0.09),
);
// The crags from back to front, each a foot and the way from there to its peak.
const CRAGS = array(
    vec4f(-0.23, 0.05, -0.19, 0.33), vec4f(0.22, 0.05, 0.19, 0.39), vec4f(-0.29, 0.02, -0.14, 0.16),
    vec4f(0.29, 0.02, 0.14, 0.19), vec4f(-0.2, -0.02, -0.09, 0.11), vec4f(0.17, -0.02, 0.08, 0.1),
);
const HIT = 0.19;
const CRUMBLE = 0.5;

// `warmth` is the light that the cracks throw on it.
fn rock(d: f32, tint: vec3f, light: f32, warmth: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let color = fx_ramp4(0.5 * p.umber, 0.5 * p.umber + 0.2 * tint, tint, tint + 0.46, light);
    var s = fx_paint(mix(color, 0.8 * p.energy, warmth), 1.0, height);
    s.emissive = 0.35 * warmth * p.energy;
    return fx_outlined(s, d, 0.008, 0.25 * p.umber, px.aa);
}

fn blaze(d: f32, heat: f32, px: Pixel, p: Params) -> Sample {
    let core = 0.3 * p.energy + vec3f(0.65, 0.7, 0.4);
    let color = fx_ramp4(0.4 * p.umber, 0.5 * p.energy * p.energy, 0.85 * p.energy, core, heat);
    return fx_glowing(color, fx_fill(d, px.aa), 0.1, 0.45 * saturate(heat));
}

// A block with eight uneven sides, each bevelled up to a flat face.
fn stone(offset: vec2f, half_size: vec2f, roll: f32, warmth: f32, seed: u32, px: Pixel, p: Params) -> Sample {
    let small = min(half_size.x, half_size.y);
    if small < 0.006 || length(offset) > length(half_size) + 0.02 {
        return fx_sample();
    }
    var d = -9.0;
    var facing = 0.0;
    for (var i = 0u; i < 8u; i++) {
        let luck = fx_random4(seed, i);
        let outward = fx_direction(f32(i) * FX_PI / 4.0 + 0.2 * (luck.x - 0.5));
        let turned = fx_rotate(outward, roll);
        let chamfer = f32(i % 2u) * small * (0.25 + 0.3 * luck.y);
        let side = dot(offset, turned) - dot(abs(outward), half_size) + chamfer;
        facing = select(facing, dot(turned, FX_LIGHT), side > d);
        d = max(d, side);
    }
    let width = min(0.5 * small, 0.03);
    let bevel = fx_fill(-width - d, px.aa);
    let q = fx_rotate(offset, -roll) / half_size;
    let chip = fx_fill(small * (q.y + 0.8 * abs(q.x - fx_between(seed, 9u, -0.8, 0.8)) - 0.15), px.aa);
    let light = mix(0.66 - 0.1 * chip - 0.07 * q.x, 0.58 + 0.4 * facing, bevel);
    let height = 0.55 + 0.3 * fx_linear(0.0, -width, d) - 0.04 * chip;
    return rock(d, p.granite, light, warmth * bevel * saturate(-1.3 * facing), height, px, p);
}

// It winds up, drops, and stands glowing at the joints. Then each stone falls by itself.
fn fist(under: Sample, px: Pixel, p: Params) -> Sample {
    let drop = fx_linear(0.05, HIT, px.t);
    let size = p.fist_size * (0.68 + 0.4 * drop * drop);
    let squash = 0.07 * fx_beat(HIT + 0.02, 0.1, px.t) - 0.1 * fx_beat(0.125, 0.07, px.t);
    let scale = size * vec2f(1.0 + squash, 1.0 - squash);
    let lean = -0.1 - 0.3 * (1.0 - drop);
    let q = fx_rotate(px.pos - vec2f(0.0, 0.37) * (1.0 - drop), -lean);
    let heat = 0.7 * fx_linear(CRUMBLE + 0.15, CRUMBLE - 0.05, px.t);
    let strain = 0.14 * fx_linear(0.32, CRUMBLE - 0.04, px.t);
    let core = fx_box(q - scale * vec2f(0.0, 0.3), scale * vec2f(select(0.17, 0.08, q.y > 0.35), 0.25));
    // Streaks smear the drop.
    let lane = fx_line(vec2f(abs(q.x + 0.01), q.y), vec2f(0.15, 0.05), vec2f(0.17, 0.62));
    let smear = fx_blade(lane, 0.055, 0.3) + f32(drop < 0.1 || drop > 0.9);
    let glare = min(core + f32(px.t > CRUMBLE), smear);
    var s = fx_over(blaze(glare, select(0.8, 0.25 - 16.0 * glare, drop < 0.9), px, p), under);
    for (var i = 0u; i < 8u; i++) {
        let luck = fx_random4(px.seed + 1u, i);
        let age = fx_linear(CRUMBLE - 0.02, 0.9 + 0.15 * luck.x, px.t);
        let home = STONES[i].xy * scale;
        let apart = (0.15 + 0.07 * luck.z) * sign(home.x + 0.01 * (f32(i % 2u) - 0.5)) * fx_ease_out(age);
        let centre = vec2f(home.x + apart, 0.03 * age + home.y * (1.0 + 0.7 * age - 1.7 * age * age));
        let half_size = STONES[i].zw * scale * (1.0 - strain) * (1.0 - age * mix(1.0, age, luck.w));
        let roll = lean + 3.0 * (luck.y - 0.5) * age + select(0.0, 0.3, i == 7u);
        s = fx_over(stone(fx_rotate(q - centre, lean), half_size, roll, heat, px.seed + i, px, p), s);
    }
    // A rune on the back of the hand.
    let rune = abs(fx_diamond(q - scale * vec2f(0.015, 0.29), scale * vec2f(0.06, 0.045))) - 0.009;
    return fx_over(blaze(rune + f32(px.t > CRUMBLE), 0.5 - 60.0 * rune, px, p), s);
}

// A wedge of ground with a lit face and a shaded one. It shoots up, and later sinks.
fn crag(index: u32, px: Pixel, p: Params) -> Sample {
    let plan = CRAGS[index];
    let grown = fx_overshoot(5.5 * (px.t - HIT) + 0.1) * fx_smooth(0.98 - 0.02 * f32(index), 0.5, px.t);
    let run = plan.zw * vec2f(0.9, p.heave) * grown;
    let q = fx_local(px.pos, plan.xy, run);
    let along = q.x / max(length(run), 1e-3);
    if grown < 0.25 || along > 1.1 || abs(q.y) > 0.13 || q.x < -0.08 {
        return fx_sample();
    }
    let half_width = (0.055 + 0.1 * plan.w) * sqrt(grown) * min(1.0 - 0.45 * along, 2.2 * (1.0 - along));
    let kink = q.y + 0.045 * (abs(fract(1.3 * along + 0.4 * f32(index)) - 0.5) - 0.25);
    let d = max(0.85 * (abs(kink) - half_width), plan.y - 0.025 + 0.2 * abs(px.pos.x - plan.x) - px.pos.y);
    let lit = fx_fill(-kink, px.aa);
    let layer = fract(2.5 * along + 7.0 * abs(kink));
    let ridge = fx_fill(abs(kink - 0.005) - 0.003, px.aa);
    let light = 0.16 + 0.34 * lit + 0.14 * layer + along * (0.2 + 0.25 * ridge);
    let warmth = fx_linear(0.45, -0.2, along) * fx_linear(0.8, 0.3, px.t);
    return rock(d, p.ochre, light, 0.8 * warmth * warmth, 0.25 + 4.0 * (half_width - abs(kink)), px, p);
}

fn effect(px: Pixel, p: Params) -> Sample {
    var s = fx_sample();
    if px.pos.y < 0.12 {
        // The floor cracks before the blow lands. The cracks spread, cool and widen.
        let radius = 0.14 + 0.5 * min(px.t, HIT) + 0.19 * fx_ease_out(7.0 * (px.t - HIT + 0.04));
        let q = (px.pos - vec2f(0.0, 0.02)) / vec2f(radius, 0.19 * radius);
        let crack = fx_cells(q * vec2f(3.2, 1.5), 1.0, px.seed).border;
        let d = fx_erode(length(q) - 0.92 - 0.2 * crack, 0.4 - 2.0 * crack, fx_linear(0.68, 1.0, px.t), 0.9);
        s = blaze(0.1 * d, fx_linear(0.2, 0.02, crack) * fx_envelope(-0.2, HIT, 1.15, px.t), px, p);
    }
    // Rays of light fan out on the hit and fly off their roots.
    let spent = fx_linear(HIT + 0.02, HIT + 0.24, px.t);
    for (var i = 0u; i < 11u && px.t > HIT && spent < 1.0; i++) {
        let heading = fx_direction(0.1 + 0.294 * f32(i));
        let tip = heading * min(0.44 / max(abs(heading.x), 0.1), 0.84) * select(1.0, 0.8, i % 2u == 1u);
        let d = fx_blade(fx_line(px.pos, 0.8 * spent * tip, tip), 0.062 * (1.0 - spent), 0.4);
        s = fx_over(blaze(d, 0.3 - 22.0 * d, px, p), s);
    }
    s = fist(fx_over(crag(1u, px, p), fx_over(crag(0u, px, p), s)), px, p);
    for (var i = 2u; i < 6u; i++) {
        s = fx_over(crag(i, px, p), s);
    }
    for (var i = 0u; i < p.pebbles && px.t > HIT + 0.05; i++) {
        let luck = fx_random4(px.seed + 7u, i);
        let age = fx_linear(HIT - 0.03, 0.75 + 0.3 * luck.x, px.t);
        let side = (f32(i % 2u) * 2.0 - 1.0) * (0.28 + 0.16 * fract(0.382 * f32(i / 2u) + 0.3 * luck.y));
        let centre = vec2f(side * (0.7 + 0.3 * age), (1.2 + 2.0 * luck.x) * age * (1.0 - age));
        let size = vec2f(1.3, 1.0) * (0.011 + 0.018 * luck.z * luck.z) * (1.0 - fx_ease_in(age));
        s = fx_over(stone(px.pos - centre, size, 9.0 * side * age + luck.w, 0.5, i, px, p), s);
    }
    return s;
}
