//! An open wreath of golden antlers in leaf, with glowing seeds rising through it from a sprout.
//! @tags sigil, buff, heal, nature, antlers, wreath, leaves, green
//! @frames 16
//! @loop
//! @glow 0.05 0.7

struct Params {
    /// Overall size.
    /// @default 1 @range 0.4..1.05
    size: f32,
    /// Length of the leaves, in frame heights.
    /// @default 0.17 @range 0.06..0.2
    leaf_length: f32,
    /// How much the leaves stir.
    /// @default 1 @range 0..2.5
    breeze: f32,
    /// How many seeds are in the air.
    /// @default 5 @range 0..12
    seeds: u32,
    /// The leaves.
    /// @default #4fb52e @color
    green: vec3f,
    /// The seeds, and the light on the leaves.
    /// @default #ffd84a @color
    gold: vec3f,
    /// The antlers.
    /// @default #b9853a @color
    horn: vec3f,
    /// Outlines and shadows.
    /// @default #12240f @color
    rim: vec3f,
}

const CENTRE = vec2f(0.0, 0.43);
const ROOT = vec2f(0.0, -0.29);
const ELBOW = vec2f(0.48, -0.14);
const TIP = vec2f(0.24, 0.37);

fn beam_at(along: f32) -> vec2f {
    return fx_bezier(ROOT, ELBOW, TIP, along);
}

// x is the distance to a tapering branch, and yz the slope of its round surface.
fn branch(q: vec2f, root: vec2f, bend: vec2f, tip: vec2f, width: f32) -> vec3f {
    let path = fx_curve(q, root, bend, tip);
    let radius = width * (1.0 - path.along * path.along);
    let slope = (q - fx_bezier(root, bend, tip, path.along)) / max(max(radius, path.distance), 0.005);
    return vec3f(path.distance - radius, slope);
}

fn with_tine(antler: vec3f, q: vec2f, along: f32, bend: vec2f, tip: vec2f, width: f32) -> vec3f {
    let root = beam_at(along);
    let tine = branch(q, root, root + bend, root + tip, width);
    let slope = mix(antler.yz, tine.yz, fx_smooth(-0.012, 0.012, antler.x - tine.x));
    return vec3f(fx_melt(antler.x, tine.x, 0.018), slope);
}

fn antler(q: vec2f, side: f32, t: f32, aa: f32, p: Params) -> Sample {
    var a = branch(q, ROOT, ELBOW, TIP, 0.036);
    a = with_tine(a, q, 0.3, vec2f(-0.08, 0.05), vec2f(-0.065, 0.17), 0.022);
    a = with_tine(a, q, 0.58, vec2f(-0.11, 0.04), vec2f(-0.135, 0.16), 0.021);
    a = with_tine(a, q, 0.56, vec2f(0.1, 0.08), vec2f(0.105, 0.22), 0.021);
    a = with_tine(a, q, 0.8, vec2f(-0.1, 0.03), vec2f(-0.165, 0.12), 0.016);
    let sap = fx_beat(0.75 * (q.y + 0.3), 0.2, t);
    let tone = 0.38 + 0.2 * dot(a.yz * vec2f(side, 1.0), FX_LIGHT) + 0.55 * (q.y + 0.2) + 0.16 * sap;
    let color = fx_ramp(p.rim, p.horn, mix(p.gold, vec3f(1.0), 0.45), tone);
    var bone = fx_paint(color, 1.0, 0.45 + 0.4 * fx_dome(a.x, 0.035));
    bone.emissive = p.gold * (0.12 * sap);
    return fx_outlined(bone, a.x, 0.011, p.rim, aa);
}

fn leaf(q: vec2f, stalk: vec2f, angle: f32, span: f32, aa: f32, p: Params) -> Sample {
    let flat = fx_local(q, stalk, fx_direction(angle));
    let u = saturate(flat.x / span);
    let across = flat.y - 0.15 * span * u * u;
    let d = max(0.85 * (abs(across) - 0.26 * span * sin(FX_PI * u)), abs(flat.x - 0.5 * span) - 0.5 * span);
    let tone = 0.2 + 0.3 * u + 0.2 * fx_fill(-across, aa);
    let color = fx_ramp(p.rim, p.green, p.gold, tone);
    return fx_outlined(fx_paint(color, 1.0, 0.2 + 6.0 * min(abs(across), 0.05)), d, 0.01, p.rim, aa);
}

fn foliage(q: vec2f, side: f32, t: f32, aa: f32, p: Params) -> Sample {
    var s = fx_sample();
    for (var i = 0.0; i < 5.0; i += 1.0) {
        let along = 0.5 - 0.115 * i;
        let stir = 0.11 * p.breeze * fx_wave(t - along + 0.1 * side);
        let span = p.leaf_length * (1.0 - 0.04 * abs(i - 2.0));
        s = fx_over(leaf(q, beam_at(along), 0.75 - 0.36 * i + stir, span, aa, p), s);
    }
    return s;
}

fn rising_seeds(q: vec2f, px: Pixel, aa: f32, p: Params) -> Sample {
    var d = 9.0;
    var shoots = 9.0;
    for (var i = 0u; i < p.seeds; i++) {
        let r = fx_random4(px.seed, i);
        let age = fract(px.t + f32(i) / f32(p.seeds));
        let lane = 0.06 * fx_wave(0.4 * f32(i) + 0.1);
        let drift = (lane + 0.022 * fx_wave(age + r.x)) * fx_ease_out(2.0 * age);
        let at = vec2f(drift, -0.16 + 0.53 * age);
        let size = mix(0.021, 0.031, fract(0.618 * f32(i))) * fx_envelope(0.0, 0.4, 1.05, age);
        let local = fx_rotate(q - at, 7.0 * drift);
        let gone = 0.02 * fx_linear(0.008, 0.0, size);
        let shoot = fx_line(vec2f(abs(local.x), local.y), vec2f(0.0, size), size * vec2f(2.0, 2.5));
        d = min(d, fx_ellipse(local, size * vec2f(0.8, 1.15)) + gone);
        shoots = min(shoots, fx_blade(shoot, 0.45 * size, 0.55) + gone);
    }
    let dome = fx_dome(d, 0.025);
    let color = fx_ramp(p.horn, p.gold, vec3f(1.0), 0.75 * dome);
    let outline = fx_paint(p.rim, fx_fill(min(d, shoots) - 0.006, aa), 0.3);
    let sprouted = fx_over(fx_paint(mix(p.green, p.gold, 0.2), fx_fill(shoots, aa), 0.4), outline);
    return fx_over(fx_glowing(color, fx_fill(d, aa), 0.4 + 0.3 * dome, 0.4), sprouted);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let q = (px.pos - CENTRE - vec2f(0.0, 0.006 * fx_wave(px.t + 0.25))) / p.size;
    let aa = px.aa / p.size;
    let half = vec2f(abs(q.x), q.y);
    var s = fx_over(antler(half, sign(q.x), px.t, aa, p), foliage(half, sign(q.x), px.t, aa, p));
    s = fx_over(rising_seeds(q, px, aa, p), s);
    let open = 0.1 * p.breeze * fx_wave(px.t);
    s = fx_over(leaf(q, ROOT, 1.45, 1.15 * p.leaf_length, aa, p), s);
    return fx_over(leaf(half, ROOT - vec2f(0.0, 0.02), 0.75 + open, 0.9 * p.leaf_length, aa, p), s);
}
