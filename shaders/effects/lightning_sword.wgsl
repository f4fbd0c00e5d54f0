//! A jagged sword of lightning stabs down into the ground and breaks into forked bolts.
//! @tags lightning, sword, electric, thunder, bolt, strike, storm
//! @frames 8 @glow 0.05 0.9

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
// Where each fork ends (xy), and how far up the sword it starts (z). They are born in pairs, lowest first.
const FORKS = array(
    vec3f(-0.4, 0.2, 0.0), vec3f(0.4, 0.13, 0.0), vec3f(0.38, 0.42, 0.14),
    vec3f(-0.35, 0.53, 0.26), vec3f(0.33, 0.72, 0.4), vec3f(-0.15, 0.78, 0.46),
);

fn charged(d: f32, heat: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let color = fx_ramp4(p.rim, mix(p.rim, p.body, 0.14) + p.rim * 1.2, p.body, p.core, heat);
    let inner = fx_glowing(0.85 * color, 1.0, height, 0.12 + 0.3 * heat * heat);
    return fx_outlined(inner, d, 1.2 * px.aa, 0.6 * p.rim, px.aa);
}

// Four barbs, stacked like a thunderbolt, with the point at the origin.
fn blade(q: vec2f, width: f32) -> f32 {
    let lead = fx_triangle(q, vec2f(0.0, -0.03), vec2f(-0.75 * width, 0.22), vec2f(0.4 * width, 0.19));
    let low = fx_triangle(q, vec2f(0.0, 0.05), vec2f(-0.3 * width, 0.29), vec2f(width, 0.34));
    let high = fx_triangle(q, vec2f(0.0, 0.13), vec2f(-1.15 * width, 0.46), vec2f(0.6 * width, 0.38));
    let neck = fx_triangle(q, vec2f(0.0, 0.1), vec2f(-0.6 * width, 0.57), vec2f(0.9 * width, 0.57));
    return min(min(lead, low), min(high, neck));
}

fn hilt(q: vec2f) -> f32 {
    let mirrored = vec2f(abs(q.x), q.y - BLADE_LENGTH);
    let arm = fx_triangle(mirrored, vec2f(-0.01, 0.05), vec2f(-0.01, -0.04), vec2f(0.15, 0.025));
    let horn = fx_triangle(mirrored, vec2f(0.09, 0.03), vec2f(0.145, 0.035), vec2f(0.2, -0.06));
    let grip = fx_box(mirrored - vec2f(0.0, 0.1), vec2f(0.016, 0.08));
    let pommel = fx_diamond(mirrored - vec2f(0.0, 0.19), vec2f(0.038, 0.05));
    return min(min(arm, horn), min(grip, pommel));
}

// It hangs small and high for a frame, flashes as it lands, then cracks apart.
fn sword(upright: vec2f, px: Pixel, p: Params) -> Sample {
    let raised = fx_linear(0.17, 0.08, px.t);
    let scale = mix(1.0, 0.62, raised);
    let q = (upright - vec2f(0.0, 0.31 * raised)) / scale;
    let broken = fx_linear(0.38, 0.6, px.t);
    if abs(q.x) > 0.26 || broken >= 1.0 {
        return fx_sample();
    }
    let spine = fx_bolt(q, vec2f(0.0), vec2f(0.0, BLADE_LENGTH), 6u, 0.03, 5u);
    let edge = blade(q, p.width);
    let face = select(0.36, 0.62, spine.side > 0.0) + 0.16 * fx_linear(-0.013, -0.004, edge);
    let flash = 0.3 * fx_envelope(0.1, 0.19, 0.3, px.t);
    let heat = max(face + flash, fx_fill(fx_blade(spine, 0.009, 0.5), px.aa));
    let crack = fx_shatter(-1.0, fx_rotate(q, 0.25) * vec2f(1.0, 0.4), 0.07, 0.5 * broken * broken, px.seed);
    let steel = charged(max(edge * scale, crack), heat, fx_linear(0.0, -0.07, edge), px, p);
    let guard = hilt(q);
    let bevel = fx_linear(-0.003, -0.03, guard);
    return fx_over(charged(max(guard * scale, crack), 0.4 + 0.55 * bevel, 0.5 + 0.5 * bevel, px, p), steel);
}

// A bolt with one branch. It burns away from its root as `spent` rises to 1.
fn fork(at: vec2f, root: vec2f, end: vec2f, width: f32, jag: f32, seed: u32, spent: f32) -> f32 {
    let trunk = fx_bolt(at, root, end, 5u, jag, seed);
    let joint = fx_bolt_corner(root, end, 5u, jag, seed, 2u);
    let twig_end = joint + 0.7 * fx_rotate(end - joint, select(-0.65, 0.65, (seed & 1u) == 1u));
    let twig = fx_bolt(at, joint, twig_end, 3u, 0.6 * jag, seed + 7u);
    let alive = fx_Path(trunk.distance, fx_linear(spent, 1.0, trunk.along), 1.0);
    let branch = fx_taper(twig, 0.5 * width, -0.002) + 0.3 * max(spent - 0.45 - 0.4 * twig.along, 0.0);
    return min(fx_blade(alive, width, 0.2) + 0.3 * max(spent - trunk.along, 0.0) + 0.002, branch);
}

// The seeds change with the frame, so that the corners jump.
fn bolts(at: vec2f, px: Pixel, p: Params) -> f32 {
    var d = 9.0;
    for (var i = 0u; i < 6u; i++) {
        let age = (px.t - 0.2 - 0.125 * f32(i / 2u)) / 0.55;
        let root = fx_rotate(vec2f(0.0, FORKS[i].z), -p.lean);
        let end = mix(root, FORKS[i].xy, p.reach * (0.65 + 0.35 * fx_ease_out(age)));
        if age > 0.0 && age < 1.0 && fx_line(at, root, end).distance < 0.18 {
            let seed = px.seed + 31u * i + 2u * px.frame;
            d = min(d, fork(at, root, end, mix(0.024, 0.012, age), p.jag, seed, 1.5 * age - 0.7));
        }
    }
    // What is left of the blade: one bolt that drains into the ground.
    let drained = fx_linear(0.45, 0.9, px.t);
    let top = fx_rotate(vec2f(0.0, 0.8 - 0.5 * drained * drained), -p.lean);
    let trunk = fx_bolt(at, vec2f(0.0), top, 6u, 1.4 * p.jag, px.seed + px.frame);
    return select(d, min(d, fx_blade(trunk, 0.032 - 0.029 * drained, 0.3)), drained > 0.0 && drained < 1.0);
}

// Arcs on both sides of the sword, which straighten into speed lines as it falls.
fn crackle(upright: vec2f, px: Pixel, p: Params) -> f32 {
    let falling = fx_envelope(0.1, 0.19, 0.3, px.t);
    let seed = px.seed + px.frame + u32(upright.x > 0.0);
    let mirrored = vec2f(abs(upright.x), upright.y - 0.05 * sign(upright.x));
    let arc = fx_bolt(mirrored, vec2f(0.11, 0.26), vec2f(0.18, 0.72), 6u, p.jag * (1.0 - falling), seed);
    return select(9.0, fx_blade(arc, 0.009, 0.3) + 0.003, px.t < 0.4);
}

// A ring on the ground and a fan of rays.
fn impact(at: vec2f, px: Pixel) -> f32 {
    let age = fx_linear(0.17, 0.55, px.t);
    let ring = fx_ellipse(at, mix(0.15, 0.39, fx_ease_out(age)) * vec2f(1.0, 0.11));
    var d = abs(ring) - 0.012 + age * (0.022 + 0.016 * fx_noise1(at.x * 22.0 + 40.0 * sign(at.y), px.seed));
    for (var i = 0.0; i < 8.0; i += 1.0) {
        let tip = fx_direction(FX_PI * i / 7.0) * mix(0.4, 0.2, fract(0.43 * i));
        d = min(d, fx_blade(fx_line(at, tip * 1.2 * age, tip), 0.028, 0.2) + 0.055 * age);
    }
    return select(9.0, d, age > 0.0 && age < 1.0);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let upright = fx_rotate(px.pos, p.lean);
    var burst = fx_emitter(vec2f(0.0, 0.1), px.seed);
    burst.speed = vec2f(1.2, 2.7);
    burst.spread = 1.3;
    let sparks = fx_shards(px.pos, burst, p.sparks, px.t - 0.25, 1.0) + 0.001;
    let d = min(min(bolts(px.pos, px, p), impact(px.pos, px)), min(crackle(upright, px, p), sparks));
    // Hottest along the middle of a stroke, so that thin ends cool first.
    let heat = 0.58 + 0.42 * fx_linear(-0.006, -0.016, d) - 0.17 * fx_ease_in(px.t);
    return fx_over(sword(upright, px, p), charged(d, heat, 0.4 * fx_dome(d, 0.02), px, p));
}
