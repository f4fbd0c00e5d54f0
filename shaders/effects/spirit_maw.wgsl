//! A ghostly wolf's head rears back with gaping jaws, lunges, snaps them shut and streams away as wisps.
//! @tags wolf, bite, jaws, fangs, ghost, spirit, summon
//! @frames 12
//! @glow 0.04 0.4
//! @depth 0.07

struct Params {
    /// The glowing rim and the wisps.
    /// @default #19c9b4 @color
    teal: vec3f,
    /// The body and the outline.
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
    /// @default 1 @range 0.4..1
    mane: f32,
    /// Motes that the bite throws.
    /// @default 10 @range 0..20
    motes: u32,
}

// The corners of the skull (0..14) and of the jaw (14..25) about the hinge, with the snout toward +x.
const CORNERS = array(
    vec2f(0.0, -0.03), vec2f(0.14, 0.024), vec2f(0.33, 0.005), vec2f(0.375, 0.092), vec2f(0.31, 0.1),
    vec2f(0.23, 0.122), vec2f(0.175, 0.128), vec2f(0.13, 0.18), vec2f(0.06, 0.2), vec2f(0.025, 0.275),
    vec2f(-0.06, 0.345), vec2f(-0.07, 0.2), vec2f(-0.24, 0.13), vec2f(-0.22, -0.04),
    vec2f(-0.06, 0.04), vec2f(0.08, -0.03), vec2f(0.315, -0.028), vec2f(0.29, -0.092), vec2f(0.17, -0.11),
    vec2f(0.08, -0.165), vec2f(0.09, -0.128), vec2f(-0.04, -0.185), vec2f(-0.015, -0.13), vec2f(-0.13, -0.11),
    vec2f(-0.08, -0.06),
);
const SNAP = 0.44;

// Spirit stuff in the shape `d`, on a dark rim that holds it against pale ground.
fn spirit(d: f32, light: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let color = fx_ramp4(p.midnight, mix(p.midnight * 2.0, p.teal, 0.12), p.teal, p.pale, light);
    return fx_outlined(fx_glowing(color, 1.0, height, 0.35 * light * light), d, 0.009, p.midnight, px.aa);
}

// The polygon of `count` corners from `first`: dark glass, lit toward its edge and wherever `sheen` says.
fn flesh(q: vec2f, first: i32, count: i32, sheen: f32, px: Pixel, p: Params) -> Sample {
    var d = 9.0;
    for (var i = 0; i < count; i++) {
        let a = CORNERS[first + i];
        let b = CORNERS[first + (i + 1) % count];
        let edge = fx_line(q, a, b);
        // The sign flips at each edge that a ray from `q` crosses, and so ends negative inside.
        let crossed = (a.y > q.y) != (b.y > q.y) && (edge.side > 0.0) == (b.y > a.y);
        d = min(abs(d), edge.distance) * select(1.0, -1.0, crossed != (d < 0.0));
    }
    let light = 0.1 + 0.36 * fx_linear(-0.011, -0.002, d) + 0.3 * exp(min(d, 0.0) * 38.0);
    return spirit(d - 0.005, max(light, sheen), 0.35 + 0.4 * fx_dome(d, 0.07), px, p);
}

// Teeth that hang from y = 0, with the canine at x = 0. The lip hides the small ones as the jaws shut.
fn teeth(q: vec2f, canine: f32, open: f32, px: Pixel, p: Params) -> Sample {
    let raked = vec2f(q.x + 2.2 * q.y * q.y, q.y);
    let socket = vec2f(-0.05 * clamp(round(-raked.x / 0.05), 1.0, 3.0), 0.08 * fx_linear(0.5, 0.0, open));
    let small = fx_diamond(raked - socket, vec2f(0.018, 0.07 + 0.2 * socket.x));
    let d = min(fx_diamond(raked, vec2f(0.024, canine)), small) + 0.003;
    return fx_mask(spirit(d, saturate(0.72 - 7.0 * q.y), 0.5 - 14.0 * d, px, p), fx_fill(q.y, px.aa));
}

fn head(at: vec2f, open: f32, px: Pixel, p: Params) -> Sample {
    let upper = fx_rotate(at, 0.16 - 0.54 * open);
    let lower = fx_rotate(at, 0.04 + 0.52 * open);
    let eye = fx_triangle(upper, vec2f(0.04, 0.15), vec2f(0.15, 0.088), vec2f(0.08, 0.092));
    let cheek = fx_blade(fx_arc(upper - vec2f(0.06, -0.24), 0.29, 1.15, 0.9), 0.007, 0.5);
    let snarl = fx_taper(fx_line(upper, vec2f(0.2, 0.125), vec2f(0.24, 0.055)), 0.008, -0.002);
    let sheen = max(0.5 * fx_fill(min(cheek, snarl), px.aa), max(fx_fill(eye, px.aa), 0.5 - 18.0 * eye));
    var s = fx_over(flesh(upper, 0, 14, sheen, px, p), flesh(lower, 14, 11, 0.0, px, p));
    s = fx_over(teeth(vec2f(lower.x - 0.245, -0.035 - lower.y), 0.8 * p.fangs, open, px, p), s);
    return fx_over(teeth(upper - vec2f(0.305, 0.02), p.fangs, open, px, p), s);
}

// A tongue of ghost flame that flows back from the neck. The `late` ones are what the head unravels into.
fn wisp(at: vec2f, index: u32, px: Pixel, p: Params) -> Sample {
    let r = fx_random4(px.seed, index);
    let late = max(f32(index) - 5.0, 0.0);
    let fan = array(0.15, -0.25, 0.55, -0.65, 1.0, -1.0, 0.6, -0.5, 0.9, 0.0)[index];
    let age = fx_linear(0.55 + 0.02 * late, 0.86 + 0.14 * r.z + 0.04 * late, px.t);
    let root = vec2f(0.03 + 0.09 * late - 0.22 * age, 0.03 + 0.1 * fan + 0.08 * age * age * (fan + 0.6));
    let reach = p.mane * min(0.42 + root.x, 0.45) * mix(0.9, 1.05, r.x);
    let girth = select(0.18 * (1.0 - age), 0.11 * fx_envelope(0.0, 0.25, 1.1, age), late > 0.0);
    let q = fx_rotate(root - at, 0.1 + 0.42 * fan);
    let along = q.x / reach;
    if along < 0.0 || along > 1.0 || girth < 0.02 || abs(q.y) > 0.12 {
        return fx_sample();
    }
    let across = q.y - 0.13 * reach * (0.2 + 0.8 * along) * sin(6.0 * along - 13.0 * px.t + 2.0 * fan + r.y);
    let width = girth * fx_pow(along, 0.75) * fx_pow(1.0 - along, 1.3);
    let d = abs(across) - width + 0.007 * along * along * along;
    let light = mix(0.12 + 0.5 * along + 0.2 * age, 0.64, fx_fill(across + 0.45 * width, 2.0 * px.aa));
    return fx_mask(spirit(d, light, 0.3 * fx_dome(d, 0.03), px, p), fx_smooth(0.0, 0.2, along));
}

// The arcs that the fangs cut as they close, the star where they meet, and the motes that it throws.
fn bite(at: vec2f, fang: vec2f, px: Pixel, p: Params) -> Sample {
    var burst = fx_emitter(fang, px.seed);
    burst.angle = 2.7;
    burst.spread = 2.7;
    burst.speed = vec2f(2.0, 2.7);
    burst.size = vec2f(0.005, 0.013);
    burst.drag = 7.0;
    let motes = fx_streaks(at, burst, p.motes, 1.3 * (px.t - SNAP) + 0.1, 0.06);
    let arcs = fx_blade(fx_arc(vec2f(at.x, abs(at.y + 0.02)), 0.37, 1.1, -0.85), 0.014, 0.7);
    let size = fx_smooth(SNAP + 0.1, SNAP, px.t);
    let upright = fx_star(fx_rotate(at - fang, 0.1), vec2f(0.08, 0.29) * size, 0.034 * size);
    let star = min(upright, fx_star(fx_rotate(at - fang, 0.8), vec2f(0.135) * size, 0.022 * size));
    let struck = select(motes, star, size > 0.1);
    let d = select(select(9.0, arcs, px.t > 0.33), struck, px.t > SNAP);
    return spirit(d, fx_linear(0.026, -0.014, d), 0.3 + 0.4 * fx_dome(d, 0.015), px, p);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let spent = fx_linear(0.52, 0.9, px.t);
    let scale = mix(0.55, 1.0, fx_ease_out(px.t / 0.34)) * (1.0 + 0.07 * fx_envelope(0.4, SNAP, 0.6, px.t));
    let open = p.gape * fx_ease_out(0.1 + px.t / 0.4) * fx_smooth(SNAP + 0.01, 0.35, px.t);
    let lunge = mix(0.01 - 0.15 * px.t, 0.02, fx_smooth(0.33, SNAP, px.t));
    let at = (px.pos - vec2f(lunge - 0.04 * spent, 0.38)) / scale;
    var s = fx_sample();
    for (var i = 0u; i < 10u; i++) {
        s = fx_over(s, wisp(at, i, px, p));
    }
    if length(at - vec2f(0.06, 0.03)) < 0.42 && spent < 1.0 {
        // The back of the head is always streaming away, and after the bite that eats forward to the nose.
        let flow = at * vec2f(4.0, 22.0) + vec2f(5.0 * px.t, 0.5 * sin(at.x * 20.0 + 13.0 * px.t));
        let ear = 1.5 * max(at.y - 0.14, 0.0) * (1.0 - spent);
        let held = at.x + ear + 0.14 * fx_noise(flow, px.seed) - 0.56 * spent * spent;
        s = fx_over(fx_mask(head(at, open, px, p), fx_smooth(-0.11, -0.03, held)), s);
    }
    return fx_over(bite(at, vec2f(0.27, -0.04), px, p), s);
}
