//! A ghostly wolf's head rears back with gaping jaws, lunges, snaps them shut and streams away as wisps.
//! @tags wolf, bite, jaws, fangs, ghost, spirit, summon
//! @frames 12
//! @glow 0.04 0.5
//! @depth 0.07

struct Params {
    /// The lit fur and the wisps.
    /// @default #19c9b4 @color
    teal: vec3f,
    /// The shadows and the outline.
    /// @default #0a1238 @color
    midnight: vec3f,
    /// The fangs, the eye and the flash of the bite.
    /// @default #d2fff0 @color
    pale: vec3f,
    /// The widest angle between the jaws, in radians.
    /// @default 1.25 @range 0.4..1.4
    gape: f32,
    /// The length of the canines, in frame heights.
    /// @default 0.105 @range 0.05..0.14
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
    vec2f(0.0, -0.01), vec2f(0.08, 0.025), vec2f(0.2, 0.012), vec2f(0.33, 0.014), vec2f(0.365, 0.06),
    vec2f(0.372, 0.105), vec2f(0.32, 0.115), vec2f(0.22, 0.127), vec2f(0.165, 0.15), vec2f(0.125, 0.197),
    vec2f(0.03, 0.22), vec2f(-0.005, 0.29), vec2f(-0.085, 0.35), vec2f(-0.1, 0.26), vec2f(-0.085, 0.185),
    vec2f(-0.19, 0.15), vec2f(-0.125, 0.115), vec2f(-0.205, 0.045), vec2f(-0.11, 0.04), vec2f(-0.15, -0.04),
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

fn fur(d: f32, light: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let value = light * fx_linear(-0.003, -0.012, d);
    let color = fx_ramp4(p.midnight, mix(p.midnight * 2.0, p.teal, 0.16), p.teal, p.pale, value);
    return fx_glowing(color, fx_fill(d, px.aa), height, 0.5 * fx_linear(0.5, 0.9, value));
}

// A row of teeth that hang from y = 0, with the canine at `front`.
fn teeth(q: vec2f, front: f32, canine: f32, px: Pixel, p: Params) -> Sample {
    let raked = vec2f(q.x + 2.2 * q.y * q.y, q.y);
    var d = fx_diamond(raked - vec2f(front, 0.0), vec2f(0.028, canine));
    d = min(d, fx_diamond(raked - vec2f(front + 0.04, 0.0), vec2f(0.015, 0.04)));
    for (var i = 1.0; i < 4.0; i += 1.0) {
        let socket = vec2f(front - 0.012 - 0.048 * i, 0.0);
        d = min(d, fx_diamond(raked - socket, vec2f(0.024, 0.062 - 0.005 * i)));
    }
    let color = fx_ramp(p.midnight, p.teal, p.pale, fx_linear(0.002, -0.007, d));
    return fx_glowing(color, fx_fill(max(d - 0.004, q.y - 0.01), px.aa), 0.5 - 14.0 * d, 0.15);
}

fn skull(q: vec2f, px: Pixel, p: Params) -> Sample {
    var outline = vec2f(9.0, 1.0);
    for (var i = 0; i < 20; i++) {
        outline = with_side(outline, q, SKULL[i], SKULL[(i + 1) % 20]);
    }
    let d = outline.x * outline.y - 0.006;
    let eye_at = fx_rotate(q - vec2f(0.1, 0.132), 0.55);
    let eye = fx_triangle(eye_at, vec2f(-0.055, 0.008), vec2f(0.048, 0.006), vec2f(-0.006, -0.024));
    let nose = fx_ellipse(q - vec2f(0.355, 0.1), vec2f(0.036, 0.03));
    let ear = fx_triangle(q, vec2f(-0.072, 0.31), vec2f(-0.005, 0.2), vec2f(-0.06, 0.18));
    var marks = min(max(eye - 0.012, length(eye_at) - 0.07), ear);
    for (var i = 0.0; i < 2.0; i += 1.0) {
        let snarl = fx_line(q - vec2f(0.042, -0.008) * i, vec2f(0.19, 0.14), vec2f(0.225, 0.07));
        marks = min(marks, fx_taper(snarl, 0.006, -0.002));
    }
    // The cheek's edge is a row of tufts that point backward.
    let tufts = 0.1 * abs(fract(q.y * 15.0 + 2.0 * q.x) - 0.5);
    let face = fx_fill(-0.015 - q.x - tufts, px.aa);
    let bridge = fx_fill(0.1 - 0.07 * q.x - q.y - 0.4 * tufts * fx_linear(0.1, 0.0, q.x), 0.012);
    let lip = fx_smooth(0.055, 0.03, q.y + 0.03 * q.x);
    let light = 0.3 + 0.12 * face + 0.2 * bridge + 0.42 * q.x + 0.5 * max(q.y - 0.12, 0.0) - 0.2 * lip;
    let height = 0.35 + 0.4 * fx_dome(d, 0.07) + 0.12 * face - 0.2 * fx_fill(marks, 0.015);
    let head = fur(d, light * (1.0 - 0.92 * fx_fill(marks, px.aa)), height, px, p);
    let wet = fx_fill(fx_ellipse(q - vec2f(0.352, 0.112), vec2f(0.02, 0.008)), px.aa);
    let snout = fx_paint(mix(mix(p.midnight * 3.0, p.teal, 0.06), p.teal, wet), fx_fill(nose, px.aa), 0.8);
    return fx_over(fx_glowing(p.pale, fx_fill(eye, px.aa), 0.8, 0.8), fx_over(snout, head));
}

fn jaw(q: vec2f, px: Pixel, p: Params) -> Sample {
    var outline = vec2f(9.0, 1.0);
    for (var i = 0; i < 13; i++) {
        outline = with_side(outline, q, JAW[i], JAW[(i + 1) % 13]);
    }
    let d = outline.x * outline.y - 0.006;
    let light = 0.33 + 0.6 * q.x + 0.2 * fx_fill(-0.085 + 0.07 * q.x - q.y, 0.015);
    return fur(d, light, 0.3 + 0.35 * fx_dome(d, 0.05), px, p);
}

fn head(at: vec2f, open: f32, px: Pixel, p: Params) -> Sample {
    let upper = fx_rotate(at, 0.08 - 0.46 * open);
    let lower = fx_rotate(at, 0.08 + 0.54 * open);
    let cheek = max(distance(at, vec2f(0.08, 0.0)) - 0.135, 0.12 - distance(at, vec2f(0.23, -0.03)));
    let throat = max(cheek, max(upper.y - 0.03, -lower.y - 0.05));
    var s = fx_paint(p.midnight * 1.6, fx_fill(throat, px.aa), 0.1);
    s = fx_over(teeth(vec2f(lower.x, -0.035 - lower.y), 0.25, 0.8 * p.fangs, px, p), s);
    s = fx_over(jaw(lower, px, p), s);
    s = fx_over(teeth(upper - vec2f(0.0, 0.018), 0.295, p.fangs, px, p), s);
    return fx_over(skull(upper, px, p), s);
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
    let spine = fx_fill(abs(across + 0.35 * width) - 0.35 * width, px.aa);
    let freed = fx_linear(0.55, 0.8, px.t);
    let light = mix(0.25 + 0.5 * along, 0.72 - 0.35 * along, freed) * (0.75 + 0.45 * spine);
    let color = fx_ramp4(p.midnight, mix(p.midnight * 3.0, p.teal, 0.14), p.teal, p.pale, light);
    return fx_glowing(color, fx_fill(d, px.aa), 0.35 * fx_dome(d, 0.03), 0.4 * fx_linear(0.55, 0.9, light));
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
    let age = fx_linear(SNAP, SNAP + 0.2, px.t);
    var d = 9.0;
    for (var i = 0u; i < 6u; i++) {
        let ray = fx_direction(select(1.25, -1.95, i > 2u) + 0.36 * f32(i % 3u));
        let reach = select(0.22, 0.33, i % 3u == 1u) * (0.9 + 0.3 * age);
        let path = fx_line(px.pos, centre + ray * reach * mix(0.15, 1.0, age), centre + ray * reach);
        d = min(d, fx_blade(path, 0.02 * (1.0 - age), 0.3) + select(9.0, 0.0, age > 0.0 && age < 1.0));
    }
    var burst = fx_emitter(centre, px.seed);
    burst.angle = 3.0;
    burst.spread = 3.0;
    burst.birth = vec2f(SNAP);
    burst.life = vec2f(0.45, 0.7);
    burst.speed = vec2f(1.2, 2.4);
    burst.drag = 7.0;
    burst.gravity = vec2f(-1.2, 0.3);
    burst.size = vec2f(0.007, 0.015);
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
    let lunge = fx_smooth(0.28, SNAP, px.t);
    let spent = fx_linear(0.56, 0.92, px.t);
    let scale = mix(0.35, 1.0, fx_ease_out(px.t / 0.34)) * (1.0 + 0.08 * fx_envelope(0.4, SNAP, 0.6, px.t));
    let open = p.gape * fx_ease_out(px.t / 0.36) * fx_smooth(SNAP + 0.02, 0.3, px.t);
    let hinge = vec2f(mix(-0.02 - 0.2 * min(px.t, 0.3), 0.012, lunge) - 0.04 * spent, 0.38);
    let at = (px.pos - hinge) / scale;
    var s = fx_over(remains(px, p), fx_over(mane(px, p, hinge, scale), smear(at, px, p)));
    if length(at - vec2f(0.06, 0.03)) < 0.42 && spent < 1.0 {
        let ripple = 0.028 * sin(at.x * 20.0 + 6.0 * spent);
        let flow = vec2f(at.x + 0.3 * spent, at.y + ripple + 0.25 * at.x);
        let grain = fx_noise(flow * vec2f(4.0, 20.0), px.seed) * 0.7 + 1.3 * (at.x - 0.12);
        let left = fx_dissolve(grain, spent, 0.1);
        var wolf = head(at + vec2f(0.0, spent * ripple), open, px, p);
        wolf.color = mix(wolf.color, p.teal, left.y);
        wolf.emissive += p.teal * wolf.alpha * left.y * 0.6;
        s = fx_over(fx_mask(wolf, left.x), s);
    }
    return fx_over(s, bite(px, p, vec2f(0.29, 0.37)));
}
