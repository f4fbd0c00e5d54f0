//! A shield of six-sided steel blue plates that pass a glint from one to the next.
//! @tags sigil, buff, shield, armour, barrier, hexagon, steel, blue
//! @frames 16
//! @loop
//! @glow 0.04 0.5

struct Params {
    /// Overall size.
    /// @default 1 @range 0.4..1.05
    size: f32,
    /// Space between the plates, in frame heights.
    /// @default 0.016 @range 0.005..0.05
    gap: f32,
    /// How far a plate lifts out as the glint reaches it, in frame heights.
    /// @default 0.028 @range 0..0.045
    lift: f32,
    /// Strength of the glint.
    /// @default 1 @range 0..1.4
    glint: f32,
    /// The glint and the polished edges.
    /// @default #e2f6ff @color
    shine: vec3f,
    /// The plates.
    /// @default #4f7fb8 @color
    steel: vec3f,
    /// Outlines and shadows.
    /// @default #0b1430 @color
    rim: vec3f,
    /// The light between the plates, and the gem.
    /// @default #2cc4ff @color
    energy: vec3f,
}

const CENTRE = vec2f(0.0, 0.44);
const PLATE = 0.108;
const BEVEL = 0.028;

// The outward direction of the nearest side of a hexagon with flat left and right sides.
fn hex_side(q: vec2f) -> vec2f {
    let corner = abs(q);
    return sign(q) * select(vec2f(0.5, 0.866), vec2f(1.0, 0.0), corner.x > 1.732 * corner.y);
}

// Bends the flat layout over a dome, so that the outer plates turn away.
fn domed(q: vec2f) -> vec2f {
    return q * (0.88 + 1.6 * dot(q, q));
}

fn plate(q: vec2f, facing: vec2f, sweep: f32, flash: f32, aa: f32, p: Params) -> Sample {
    let side = hex_side(q);
    let d = dot(q, side) - PLATE;
    let bevel = fx_fill(-d - BEVEL, aa);
    let groove = fx_fill(abs(d + BEVEL + 0.024) - 0.005, aa);
    let face = 0.47 + 0.12 * dot(facing, FX_LIGHT) + 1.1 * dot(q, FX_LIGHT) - 0.13 * groove;
    let tone = mix(face, 0.53 + 0.4 * dot(side, FX_LIGHT), bevel);
    let across = dot(q, vec2f(0.8, 0.6)) - sweep;
    let streak = fx_fill(min(abs(across) - 0.022, abs(across + 0.05) - 0.007), aa) * saturate(2.0 * flash);
    let color = fx_ramp(p.rim, p.steel, p.shine, tone + 0.1 * flash + 0.33 * streak);
    let height = 0.5 + 0.3 * fx_linear(0.0, -BEVEL, d) - 0.07 * groove - 1.2 * dot(q, facing) + 0.08 * flash;
    var s = fx_paint(color, 1.0, height);
    s.emissive = p.energy * flash * (0.06 + 0.7 * groove);
    s.metallic = 0.8;
    s.roughness = 0.35;
    return fx_outlined(s, d, 0.012, p.rim, aa);
}

fn gem(q: vec2f, t: f32, aa: f32, p: Params) -> Sample {
    let side = hex_side(q);
    let d = dot(q, side) - 0.058;
    let tone = 0.5 + 0.3 * dot(side, fx_direction(FX_TAU * (0.25 - t))) - 3.0 * d;
    let color = fx_ramp(mix(p.rim, p.energy, 0.1), p.energy, p.shine, tone - 0.1);
    return fx_outlined(fx_glowing(color, 1.0, 0.72 - 4.8 * d, 0.25), d, 0.011, p.rim, aa);
}

// The light that binds the plates, and a bracket at each corner of the shell.
fn field(q: vec2f, t: f32, aa: f32, p: Params) -> Sample {
    let wedge = fx_sector(q, 6.0);
    let near = fx_beat(0.25 - t, 0.3, fx_polar(q).x);
    let corner = vec2f(0.0, 0.375 + 0.008 * near);
    let arm = fx_line(vec2f(abs(wedge.x), wedge.y), corner, corner + 0.15 * vec2f(0.866, -0.5));
    let d = min(fx_taper(arm, 0.018, 0.001), length(q) - 0.265);
    let tone = 0.27 + 0.3 * near + 0.06 * arm.side;
    let height = 0.1 + 0.25 * fx_dome(d, 0.018);
    let light = fx_glowing(fx_ramp(p.rim, p.energy, p.shine, tone), 1.0, height, 0.3 * near);
    let shell = fx_paint(mix(p.rim, p.steel, 0.08), fx_fill(dot(q, hex_side(q)) - 0.315, aa), 0.1);
    return fx_over(fx_outlined(light, d, 0.009, p.rim, aa), shell);
}

fn star(q: vec2f, reach: f32, aa: f32, p: Params) -> Sample {
    let alpha = fx_fill(fx_star(q, vec2f(reach), 0.16 * reach), aa) * fx_linear(0.0, 0.03, reach - length(q));
    return fx_glowing(p.shine, alpha, 0.9, 0.8);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let q = (px.pos - CENTRE - vec2f(0.0, 0.008 * fx_wave(px.t))) / p.size;
    let aa = px.aa / p.size;
    let shell = domed(q);
    var s = field(q, px.t, aa, p);
    var stars = fx_sample();
    for (var i = 0u; i < 6u; i++) {
        let turn = (f32(i) + 0.5) / 6.0;
        let facing = fx_direction(FX_TAU * (0.25 - turn));
        let flash = fx_beat(turn, 0.22, px.t);
        let at = facing * (2.0 * PLATE + 2.0 * p.gap + p.lift * flash);
        let sweep = 1.1 * (fract(px.t - turn + 0.5) - 0.5);
        if distance(shell, at) < 0.16 {
            s = fx_over(plate(shell - at, facing, sweep, flash * p.glint, aa, p), s);
        }
        let twinkle = fx_beat(turn, 0.14, px.t) * p.glint * fx_between(px.seed, i, 0.11, 0.13);
        stars = fx_over(star(q - 0.92 * at - vec2f(0.02, 0.03), twinkle, aa, p), stars);
    }
    s = fx_over(plate(shell, vec2f(0.0), 0.0, 0.0, aa, p), s);
    return fx_over(stars, fx_over(gem(shell, px.t, aa, p), s));
}
