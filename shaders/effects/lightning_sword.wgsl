//! A jagged sword of lightning stabs down into the ground and breaks into forked bolts.
//! @tags lightning, sword, electric, thunder, bolt, strike, storm
//! @frames 8
//! @glow 0.05 0.9

struct Params {
    /// Half the blade's width at its widest, in frame heights.
    /// @default 0.1 @range 0.05..0.15
    width: f32,
    /// How far the sword leans to the right, in radians.
    /// @default 0.17 @range -0.3..0.3
    lean: f32,
    /// How far the bolts stray from a straight line, in frame heights.
    /// @default 0.045 @range 0..0.07
    jag: f32,
    /// How far the forks spread, as a share of the room in the frame.
    /// @default 1 @range 0.4..1
    reach: f32,
    /// How many sparks fly from the point.
    /// @default 11 @range 0..24
    sparks: u32,
    /// The hottest line.
    /// @default #f4ffff @color
    core: vec3f,
    /// The lit face of the blade, and the bolts.
    /// @default #22d3ff @color
    body: vec3f,
    /// The outline, and what the bolts cool to.
    /// @default #2b1a9e @color
    rim: vec3f,
}

const BLADE_LENGTH = 0.56;
// Each fork's root on the sword's axis, its end, and its birth.
const FORK_ROOTS = array(0.0, 0.0, 0.14, 0.26, 0.4, 0.46);
const FORK_ENDS = array(
    vec2f(-0.4, 0.2), vec2f(0.4, 0.13), vec2f(0.38, 0.42),
    vec2f(-0.35, 0.53), vec2f(0.33, 0.72), vec2f(-0.15, 0.78),
);
const FORK_BIRTHS = array(0.2, 0.2, 0.33, 0.33, 0.45, 0.45);

fn charged(d: f32, heat: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let deep = mix(p.rim, p.body, 0.14) + p.rim * 1.2;
    let inner = fx_ramp4(p.rim, deep, p.body, p.core, heat);
    let inside = fx_fill(d, px.aa);
    var s = fx_paint(mix(0.6 * p.rim, 0.85 * inner, inside), fx_fill(d - 1.2 * px.aa, px.aa), height);
    s.emissive = inner * (inside * (0.1 + 0.35 * heat * heat));
    return s;
}

// A stroke that is hottest along its middle, so that thin ends cool first.
fn plasma(d: f32, heat: f32, px: Pixel, p: Params) -> Sample {
    return charged(d, heat * (0.56 + 0.44 * fx_linear(-0.003, -0.013, d)), 0.4 * fx_dome(d, 0.02), px, p);
}

// Four barbs, stacked like a thunderbolt, with the point at the origin.
fn blade(q: vec2f, width: f32) -> f32 {
    let lead = fx_triangle(q, vec2f(0.0, -0.03), vec2f(-0.75 * width, 0.22), vec2f(0.4 * width, 0.19));
    let low = fx_triangle(q, vec2f(0.0, 0.05), vec2f(-0.3 * width, 0.29), vec2f(width, 0.34));
    let high = fx_triangle(q, vec2f(0.0, 0.13), vec2f(-1.15 * width, 0.46), vec2f(0.6 * width, 0.38));
    let neck = fx_triangle(q, vec2f(0.0, 0.1), vec2f(-0.6 * width, 0.57), vec2f(0.9 * width, 0.57));
    return min(min(lead, low), min(high, neck));
}

// The signed distance to the hilt, and its heat.
fn hilt(q: vec2f) -> vec2f {
    let h = vec2f(abs(q.x), q.y - BLADE_LENGTH);
    let arm = fx_triangle(h, vec2f(-0.01, 0.05), vec2f(-0.01, -0.04), vec2f(0.15, 0.025));
    let horn = fx_triangle(h, vec2f(0.09, 0.03), vec2f(0.145, 0.035), vec2f(0.2, -0.06));
    let grip = fx_box(h - vec2f(0.0, 0.1), vec2f(0.016, 0.08));
    let pommel = fx_diamond(h - vec2f(0.0, 0.19), vec2f(0.038, 0.05));
    let gem = fx_diamond(h, vec2f(0.036, 0.055));
    let d = min(min(min(arm, horn), min(grip, pommel)), gem);
    let heat = select(0.3 + 0.45 * fx_linear(-0.004, -0.018, d), 0.45 - 35.0 * gem, gem < 0.004);
    return vec2f(d, heat);
}

fn sword(at: vec2f, px: Pixel, p: Params) -> Sample {
    let raised = fx_linear(0.17, 0.08, px.t);
    let scale = mix(1.0, 0.62, raised);
    let q = (at - vec2f(0.0, 0.31 * raised)) / scale;
    let broken = fx_linear(0.38, 0.6, px.t);
    if abs(q.x) > 0.26 || broken >= 1.0 {
        return fx_sample();
    }
    let spine = fx_bolt(q, vec2f(0.0), vec2f(0.0, BLADE_LENGTH), 6u, 0.03, 5u);
    let edge = blade(q, p.width);
    let face = select(0.36, 0.62, spine.side > 0.0) + 0.25 * fx_linear(-0.013, -0.004, edge);
    let flash = 0.3 * fx_envelope(0.1, 0.19, 0.33, px.t);
    let heat = max(face + flash - 0.2 * raised, fx_fill(fx_blade(spine, 0.013, 0.5), px.aa));
    let guard = hilt(q);
    // Cracks flare white a frame before they open.
    let grain = fx_rotate(q, 0.25) * vec2f(1.0, 0.4);
    let crack = fx_shatter(-1.0, grain, 0.07, broken * (0.3 + 0.2 * broken), px.seed);
    let gaps = crack - 0.03 * fx_linear(0.6, 0.3, broken);
    let flare = fx_fill(-crack - 0.001, px.aa);
    let steel = charged(max(edge * scale, gaps), max(heat, flare), fx_linear(0.0, -0.07, edge), px, p);
    let guard_height = 0.5 + 0.5 * fx_linear(0.0, -0.035, guard.x);
    return fx_over(charged(max(guard.x * scale, gaps), guard.y, guard_height, px, p), steel);
}

// A bolt with one branch. Its corners jump on every frame.
fn fork(at: vec2f, root: vec2f, end: vec2f, width: f32, jag: f32, seed: u32, spent: f32) -> f32 {
    let trunk = fx_bolt(at, root, end, 5u, jag, seed);
    let joint = fx_bolt_corner(root, end, 5u, jag, seed, 2u);
    let twig_end = joint + 0.7 * fx_rotate(end - joint, select(-0.65, 0.65, (seed & 1u) == 1u));
    let twig = fx_bolt(at, joint, twig_end, 3u, 0.6 * jag, seed + 7u);
    let alive = fx_Path(trunk.distance, fx_linear(spent - 0.1, 1.0, trunk.along), 1.0);
    let gone = 0.3 * max(spent - 0.1 - trunk.along, 0.0);
    let branch = fx_taper(twig, 0.5 * width, -0.002) + 0.3 * max(spent - 0.55 - 0.4 * twig.along, 0.0);
    return min(fx_blade(alive, width, 0.2) + gone + 0.002, branch);
}

fn forks(pos: vec2f, px: Pixel, p: Params) -> Sample {
    let at = fx_wobble(pos, 0.14 * p.jag, 26.0, px.seed + px.frame);
    var d = 9.0;
    for (var i = 0u; i < 6u; i++) {
        let age = fx_linear(FORK_BIRTHS[i], FORK_BIRTHS[i] + 0.55, px.t);
        let root = fx_rotate(vec2f(0.0, FORK_ROOTS[i]), -p.lean);
        let end = mix(root, FORK_ENDS[i], p.reach * (0.65 + 0.35 * fx_ease_out(age)));
        if age > 0.0 && age < 1.0 && fx_line(at, root, end).distance < 0.18 {
            let seed = px.seed + 31u * i + 2u * px.frame;
            d = min(d, fork(at, root, end, mix(0.024, 0.012, age), p.jag, seed, 1.5 * age - 0.6));
        }
    }
    // What is left of the blade: one bolt that drains into the ground.
    let life = fx_linear(0.45, 0.9, px.t);
    if life > 0.0 && life < 1.0 {
        let top = fx_rotate(vec2f(0.0, 0.8 - 0.5 * life * life), -p.lean);
        let bolt = fx_bolt(at, vec2f(0.0), top, 6u, 1.4 * p.jag, px.seed + px.frame);
        d = min(d, fx_blade(bolt, 0.032 * (1.0 - 0.9 * life), 0.3));
    }
    return plasma(d, 1.0 - 0.45 * fx_linear(0.6, 1.0, px.t), px, p);
}

// Arcs that crawl over the whole sword, and the streaks that it leaves as it falls.
fn crackle(q: vec2f, px: Pixel, p: Params) -> Sample {
    if px.t > 0.4 || abs(q.x) > 0.26 {
        return fx_sample();
    }
    let raised = fx_linear(0.17, 0.08, px.t);
    let falling = fx_envelope(0.1, 0.19, 0.3, px.t);
    var d = 9.0;
    for (var i = 0u; i < 4u; i++) {
        let side = select(-1.0, 1.0, i < 2u);
        let low = vec2f(side * (0.07 + 0.09 * f32(i % 2u)), 0.17 + 0.1 * f32(i % 3u) + 0.13 * raised);
        let high = low + vec2f(side * 0.04, 0.3 + 0.14 * falling);
        let arc = fx_bolt(q, low, high, 5u, 0.8 * p.jag * (1.0 - falling), px.seed + 9u * i + px.frame);
        d = min(d, fx_blade(arc, 0.008, 0.3) + 0.003);
    }
    return plasma(d, 1.0, px, p);
}

fn impact(at: vec2f, px: Pixel, p: Params) -> Sample {
    let life = fx_linear(0.17, 0.55, px.t);
    var d = 9.0;
    for (var i = 0u; i < 8u; i++) {
        let heading = fx_direction(FX_PI * (f32(i) + fx_between(px.seed, i, 0.0, 0.3) - 0.15) / 7.0);
        let tip = heading * select(0.22, 0.38, ((0xa5u >> i) & 1u) == 1u);
        let ray = fx_line(at, tip * 1.2 * life, tip * (1.0 + 0.1 * life));
        d = min(d, fx_blade(ray, 0.028, 0.2) + 0.055 * life);
    }
    let radius = mix(0.15, 0.42, fx_ease_out(life));
    let ring = abs(fx_ellipse(at, radius * vec2f(1.0, 0.11))) - 0.012 + 0.017 * life;
    d = min(d, ring + 0.012 * life * fx_noise1(at.x * 22.0 + 40.0 * sign(at.y), px.seed));
    return fx_mask(plasma(d, 1.0 - 0.5 * life, px, p), f32(life > 0.0 && life < 1.0));
}

fn sparks(px: Pixel, p: Params) -> Sample {
    var burst = fx_emitter(vec2f(0.0, 0.1), px.seed);
    burst.birth = vec2f(0.2, 0.35);
    burst.speed = vec2f(1.4, 3.4);
    burst.spread = 1.5;
    burst.size = vec2f(0.006, 0.015);
    burst.life = vec2f(0.65, 0.9);
    burst.drag = 5.0;
    let d = fx_shards(px.pos, burst, p.sparks, px.t, 1.0);
    return fx_mask(plasma(d, 1.2, px, p), fx_inside_frame(px, 7.0));
}

fn effect(px: Pixel, p: Params) -> Sample {
    let at = px.pos - vec2f(0.0, 0.01);
    var s = fx_over(forks(at, px, p), impact(at, px, p));
    let upright = fx_rotate(at, p.lean);
    s = fx_over(sword(upright, px, p), fx_over(s, crackle(upright, px, p)));
    return fx_over(s, sparks(px, p));
}
