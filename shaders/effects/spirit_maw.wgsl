//! A ghostly wolf's head rears back with gaping jaws, lunges, snaps them shut and streams away as wisps.
//! @tags wolf, bite, jaws, fangs, ghost, spirit, summon
//! @frames 12
//! @glow 0.04 0.5
//! @depth 0.07

struct Params {
    /// The glowing rim and the wisps.
    /// @default #19c9b4 @color
    teal: vec3f,
    /// The translucent body.
    /// @default #0a1238 @color
    midnight: vec3f,
    /// The fangs, the eye and the flash of the bite.
    /// @default #d2fff0 @color
    pale: vec3f,
    /// The widest angle between the jaws, in radians.
    /// @default 1.4 @range 0.4..1.5
    gape: f32,
    /// The length of the canines, in frame heights.
    /// @default 0.135 @range 0.06..0.16
    fangs: f32,
    /// The length of the wisps that stream from the neck.
    /// @default 1 @range 0.4..1.1
    mane: f32,
    /// Motes that the bite throws.
    /// @default 10 @range 0..20
    motes: u32,
}

// Outlines about the jaw's hinge, with the snout toward +x.
const SKULL = array(
    vec2f(0.0, -0.03), vec2f(0.1, 0.015), vec2f(0.2, 0.022), vec2f(0.33, 0.005), vec2f(0.365, 0.05),
    vec2f(0.375, 0.092), vec2f(0.31, 0.1), vec2f(0.23, 0.122), vec2f(0.175, 0.128), vec2f(0.13, 0.18),
    vec2f(0.06, 0.2), vec2f(0.025, 0.275), vec2f(-0.06, 0.345), vec2f(-0.07, 0.2), vec2f(-0.24, 0.13),
    vec2f(-0.22, -0.04),
);
const JAW = array(
    vec2f(-0.06, 0.04), vec2f(0.08, -0.025), vec2f(0.2, -0.036), vec2f(0.315, -0.028), vec2f(0.305, -0.075),
    vec2f(0.25, -0.103), vec2f(0.17, -0.11), vec2f(0.08, -0.165), vec2f(0.09, -0.128), vec2f(-0.04, -0.185),
    vec2f(-0.015, -0.13), vec2f(-0.13, -0.11), vec2f(-0.08, -0.06),
);
const SNAP = 0.44;

// Adds one side to an outline: x is the distance so far, and y turns negative inside.
fn with_side(so_far: vec2f, q: vec2f, a: vec2f, b: vec2f) -> vec2f {
    let side = fx_line(q, a, b);
    let crossed = (a.y > q.y) != (b.y > q.y) && (side.side > 0.0) == (b.y > a.y);
    return vec2f(min(so_far.x, side.distance), select(so_far.y, -so_far.y, crossed));
}

// Ghost flesh: dark glass, lit from within toward its edge `d`, and wherever `sheen` says.
fn ghost(d: f32, sheen: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let light = max(0.5 * fx_linear(-0.016, -0.006, d) + 0.42 * exp(min(d, 0.0) * 38.0), sheen);
    let color = fx_ramp4(p.midnight, mix(p.midnight * 2.0, p.teal, 0.12), p.teal, p.pale, 0.1 + 0.8 * light);
    return fx_glowing(color, fx_fill(d, px.aa) * min(0.74 + 0.4 * light, 1.0), height, 0.5 * light * light);
}

// Teeth that hang from y = 0, with the canine at `front`. The lip hides the small ones as the jaws shut.
fn teeth(q: vec2f, front: f32, canine: f32, open: f32, px: Pixel, p: Params) -> Sample {
    let raked = vec2f(q.x + 2.2 * q.y * q.y, q.y);
    var d = fx_diamond(raked - vec2f(front, 0.0), vec2f(0.024, canine));
    for (var i = 1.0; i < 4.0; i += 1.0) {
        let socket = vec2f(front - 0.008 - 0.048 * i, 0.07 * fx_linear(0.5, 0.0, open));
        d = min(d, fx_diamond(raked - socket, vec2f(0.018, 0.07 - 0.01 * i)));
    }
    let light = fx_linear(0.003, -0.008, d) * saturate(0.6 - 9.0 * q.y);
    let color = fx_ramp(p.midnight, p.teal, p.pale, light);
    return fx_glowing(color, fx_fill(max(d - 0.003, q.y), px.aa), 0.5 - 14.0 * d, 0.3);
}

fn skull(q: vec2f, px: Pixel, p: Params) -> Sample {
    var outline = vec2f(9.0, 1.0);
    for (var i = 0; i < 16; i++) {
        outline = with_side(outline, q, SKULL[i], SKULL[(i + 1) % 16]);
    }
    let d = outline.x * outline.y - 0.006;
    let eye = fx_triangle(q, vec2f(0.05, 0.148), vec2f(0.15, 0.088), vec2f(0.08, 0.092));
    let flame = fx_blade(fx_curve(q, vec2f(0.1, 0.11), vec2f(0.0, 0.17), vec2f(-0.14, 0.15)), 0.011, 0.25);
    var marks = fx_blade(fx_curve(q, vec2f(0.17, 0.06), vec2f(0.05, 0.04), vec2f(-0.1, 0.08)), 0.007, 0.5);
    for (var i = 0.0; i < 2.0; i += 1.0) {
        let snarl = fx_line(q - vec2f(0.042, -0.008) * i, vec2f(0.2, 0.125), vec2f(0.235, 0.06));
        marks = min(marks, fx_taper(snarl, 0.007, -0.002));
    }
    let sheen = max(max(0.5 * fx_fill(marks, px.aa), 0.85 * fx_fill(flame, px.aa)), 0.5 - 22.0 * eye);
    let flesh = ghost(d, sheen, 0.35 + 0.4 * fx_dome(d, 0.07), px, p);
    return fx_over(fx_glowing(p.pale, fx_fill(eye, px.aa), 0.8, 0.9), flesh);
}

fn jaw(q: vec2f, px: Pixel, p: Params) -> Sample {
    var outline = vec2f(9.0, 1.0);
    for (var i = 0; i < 13; i++) {
        outline = with_side(outline, q, JAW[i], JAW[(i + 1) % 13]);
    }
    let d = outline.x * outline.y - 0.006;
    return ghost(d, 0.0, 0.3 + 0.35 * fx_dome(d, 0.05), px, p);
}

fn head(at: vec2f, open: f32, px: Pixel, p: Params) -> Sample {
    let upper = fx_rotate(at, 0.16 - 0.54 * open);
    let lower = fx_rotate(at, 0.04 + 0.52 * open);
    let s = fx_over(skull(upper, px, p), jaw(lower, px, p));
    let below = teeth(vec2f(lower.x, -0.035 - lower.y), 0.245, 0.8 * p.fangs, open, px, p);
    return fx_over(teeth(upper - vec2f(0.0, 0.02), 0.305, p.fangs, open, px, p), fx_over(below, s));
}

// A tongue of ghost flame that flows backward from `root`. `size` is its length and half-width.
fn wisp(px: Pixel, p: Params, root: vec2f, heading: f32, size: vec2f, phase: f32) -> Sample {
    let q = fx_rotate(px.pos - root, -heading);
    let along = q.x / max(size.x, 1e-4);
    if along < 0.0 || along > 1.0 || size.y <= 0.002 || abs(q.y) > 0.12 {
        return fx_sample();
    }
    let across = q.y - 0.13 * size.x * (0.2 + 0.8 * along) * sin(6.0 * along - 13.0 * px.t + phase);
    let width = 3.0 * size.y * fx_pow(along, 0.75) * fx_pow(1.0 - along, 1.3);
    let d = abs(across) - width;
    let spine = fx_fill(abs(across + 0.7 * width) - 0.3 * width, 2.0 * px.aa);
    let color = mix(mix(p.midnight * 2.0, p.teal, 0.1), p.teal, max(spine, along * along) * 0.8);
    let alpha = fx_fill(d, 2.0 * px.aa) * mix(0.55, 1.0, spine) * fx_smooth(0.0, 0.4, along);
    return fx_glowing(color, alpha * fx_linear(1.2, 0.6, along), 0.3 * fx_dome(d, 0.03), 0.2 * spine);
}

// The arcs that the fangs cut through the air as they close.
fn smear(at: vec2f, px: Pixel, p: Params) -> Sample {
    let closing = fx_linear(0.33, SNAP, px.t);
    let folded = vec2f(at.x, abs(at.y + 0.02));
    let path = fx_arc(folded, 0.33, 1.25, -0.85);
    let d = min(fx_blade(path, 0.026, 0.7), fx_blade(fx_arc(folded, 0.25, 1.3, -0.8), 0.01, 0.7));
    let color = fx_ramp(p.teal * 0.2, p.teal, p.pale, path.along * fx_linear(0.004, -0.012, d));
    return fx_glowing(color, fx_fill(d, px.aa) * f32(closing > 0.0 && closing < 1.0), 0.2, 0.4);
}

fn bite(px: Pixel, p: Params, centre: vec2f) -> Sample {
    let age = fx_linear(SNAP, SNAP + 0.17, px.t);
    var d = 9.0;
    for (var i = 0u; i < 8u; i++) {
        let ray = fx_direction(1.42 + FX_PI / 4.0 * f32(i)) * vec2f(0.13, 0.37);
        let tip = centre + ray * select(0.85, 1.0, i % 2u == 0u);
        let spike = fx_blade(fx_line(px.pos, mix(centre, tip, age), tip), 0.021 * (1.0 - age), 0.15);
        d = min(d, spike + select(9.0, 0.0, age > 0.0 && age < 1.0));
    }
    var burst = fx_emitter(centre, px.seed);
    burst.angle = 2.8;
    burst.spread = 2.8;
    burst.birth = vec2f(SNAP);
    burst.life = vec2f(0.45, 0.7);
    burst.speed = vec2f(1.7, 2.6);
    burst.drag = 7.0;
    burst.gravity = vec2f(-1.2, 0.3);
    burst.size = vec2f(0.005, 0.013);
    d = min(d, fx_streaks(px.pos, burst, p.motes, px.t, 0.05));
    let color = fx_ramp(p.teal * 0.12, p.teal, p.pale, fx_linear(0.003, -0.01, d));
    return fx_glowing(color, fx_fill(d - 0.002, px.aa), 0.5 * fx_dome(d, 0.015), 0.3);
}

fn mane(px: Pixel, p: Params, hinge: vec2f, scale: f32) -> Sample {
    var s = fx_sample();
    for (var i = 0u; i < 7u; i++) {
        let row = 0.5 * f32(i / 2u) * select(-0.66, 0.66, i % 2u == 0u);
        let r = fx_random4(px.seed, i);
        let gone = fx_linear(0.55, 0.8 + 0.2 * r.z, px.t);
        let drift = gone * vec2f(-mix(0.08, 0.28, r.w), 0.05 * (row + 0.5));
        let root = hinge + scale * (vec2f(0.03, 0.03 + 0.13 * row) + drift);
        let size = vec2f(p.mane * (0.43 + root.x), 0.075 * (1.0 - gone)) * scale * mix(0.8, 1.0, r.x);
        s = fx_over(s, wisp(px, p, root, FX_PI - 0.1 - 0.46 * row, size, 2.0 * row + r.y));
    }
    return s;
}

// The head itself comes apart into wisps, from the cheek to the nose.
fn remains(px: Pixel, p: Params) -> Sample {
    var s = fx_sample();
    for (var i = 0u; i < 5u; i++) {
        let r = fx_random4(px.seed + 5u, i);
        let age = fx_linear(0.58 + 0.02 * f32(i), 0.9 + 0.035 * f32(i), px.t);
        let row = fract(0.4 * f32(i) + 0.1) - 0.5;
        let lift = 0.2 * age * age * (row + 0.5);
        let root = vec2f(0.16 + 0.06 * f32(i) - 0.25 * age, 0.38 + 0.24 * row + lift);
        let size = vec2f(mix(0.4, 0.22, age), 0.05 * fx_envelope(0.0, 0.3, 1.1, age) * f32(age < 1.0));
        s = fx_over(wisp(px, p, root, FX_PI - 0.2 - 0.6 * age * (row + 0.5), size, 6.0 * r.x), s);
    }
    return s;
}

fn effect(px: Pixel, p: Params) -> Sample {
    let lunge = fx_smooth(0.33, SNAP, px.t);
    let spent = fx_linear(0.52, 0.9, px.t);
    let scale = mix(0.5, 1.0, fx_ease_out(px.t / 0.34)) * (1.0 + 0.08 * fx_envelope(0.4, SNAP, 0.6, px.t));
    let open = p.gape * fx_ease_out(0.1 + px.t / 0.4) * fx_smooth(SNAP + 0.01, 0.35, px.t);
    let hinge = vec2f(mix(-0.03 - 0.25 * min(px.t, 0.3), 0.02, lunge) - 0.04 * spent, 0.38);
    let at = (px.pos - hinge) / scale;
    var s = fx_over(remains(px, p), fx_over(mane(px, p, hinge, scale), smear(at, px, p)));
    if length(at - vec2f(0.06, 0.03)) < 0.42 && spent < 1.0 {
        // The back of the head is always streaming away, and after the bite that eats forward to the nose.
        let loose = fx_linear(0.1, -0.2, at.x - 0.5 * spent);
        let ripple = vec2f(0.0, 0.022 * sin(at.x * 20.0 + 13.0 * px.t));
        let flow = (at + ripple) * vec2f(4.0, 22.0) + vec2f(5.0 * px.t, 4.0 * at.x);
        let ear = 1.5 * max(at.y - 0.14, 0.0) * (1.0 - spent);
        let held = at.x + ear + 0.12 * fx_noise(flow, px.seed) - 0.52 * spent;
        let wolf = head(at + loose * ripple, open, px, p);
        s = fx_over(fx_mask(wolf, fx_smooth(-0.13, 0.02, held)), s);
    }
    return fx_over(bite(px, p, vec2f(0.32, 0.32)), s);
}
