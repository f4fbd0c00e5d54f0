//! A slit-pupilled eye that glances about inside a purple diamond, circled by teeth.
//! @tags sigil, debuff, curse, eye, teeth, diamond, witch, purple
//! @frames 16
//! @loop
//! @glow 0.05 0.6

struct Params {
    /// Overall size.
    /// @default 1 @range 0.4..1.05
    size: f32,
    /// How far the eye looks from side to side, in frame heights.
    /// @default 0.04 @range 0..0.08
    glance: f32,
    /// How far the lids narrow once a loop: 1 is a full blink.
    /// @default 0.45 @range 0..1
    squint: f32,
    /// How many teeth circle it.
    /// @default 7 @range 0..12
    teeth: u32,
    /// The iris.
    /// @default #f03cd0 @color
    iris: vec3f,
    /// The diamond.
    /// @default #7a32d0 @color
    body: vec3f,
    /// The teeth and the highlights.
    /// @default #f6ecec @color
    pale: vec3f,
    /// Outlines, shadows and the pupil.
    /// @default #160626 @color
    rim: vec3f,
}

const CENTRE = vec2f(0.0, 0.41);
const EYE_WIDTH = 0.215;
// The scale of the diamond, which leaves the teeth a clear orbit.
const INSET = 0.85;

fn diamond(q: vec2f, t: f32, aa: f32, p: Params) -> Sample {
    // Pinching the sides draws the corners out into points.
    let d = fx_diamond(q, vec2f(0.34, 0.39)) + 0.14 * fx_sqrt(abs(q.x * q.y) + 0.0004) - 0.003;
    let ridge = clamp((d + 0.024) / aa, -1.0, 1.0);
    let facing = dot(clamp(q / aa, vec2f(-1.0), vec2f(1.0)), FX_LIGHT);
    let pulse = fx_beat(length(q), 0.3, t);
    let edge = fx_ramp(p.rim, p.body, p.pale, 0.48 + 0.15 * ridge * facing + 0.08 * pulse);
    let well = mix(p.rim, p.body, 0.03 + 0.25 * fx_smooth(0.25, 0.05, length(q)));
    let rune = fx_fill(fx_diamond(vec2f(q.x, abs(q.y) - 0.19), vec2f(0.018, 0.05)), aa);
    let color = mix(mix(edge, well, fx_fill(d + 0.05, aa)), p.iris, rune);
    let height = max(0.65 - 14.0 * abs(d + 0.024), 0.25 + 0.2 * rune);
    var s = fx_outlined(fx_paint(color, 1.0, height), d, 0.012, p.rim, aa);
    s.emissive = p.iris * (0.6 * rune * pulse);
    return s;
}

fn eyeball(q: vec2f, t: f32, aa: f32, p: Params) -> Sample {
    // It darts and then holds, as a real eye does.
    let look = q - vec2f(p.glance * clamp(2.2 * fx_wave(t + 0.25), -1.0, 1.0), 0.008);
    let r = length(look) / 0.098;
    let fibres = 0.06 * fx_wave(13.0 * fx_polar(look).x) * r;
    let iris = fx_ramp4(p.rim, p.body, p.iris, p.pale, 0.82 - 0.35 * r * r - 2.4 * look.y + fibres);
    let white = fx_ramp(p.rim, p.body, p.pale, 0.5 - 1.7 * abs(q.x) - 2.5 * q.y);
    let in_iris = fx_fill((r - 1.0) * 0.098, aa);
    let slit_width = 0.02 + 0.009 * fx_wave(t + 0.5);
    let slit = fx_fill(abs(look.x) - slit_width * (1.0 - look.y * look.y / 0.008), aa);
    let gleam = fx_fill(length(look - vec2f(-0.04, 0.035)) - 0.014, aa);
    var color = mix(mix(white, p.rim, fx_fill((r - 1.12) * 0.098, aa)), iris, in_iris);
    color = mix(mix(color, p.rim, slit), p.pale, gleam);
    var s = fx_paint(color, 1.0, 0.95 - 14.0 * dot(q, q));
    s.emissive = p.iris * (0.2 * in_iris * (1.0 - slit));
    s.roughness = 0.2;
    return s;
}

fn eye(q: vec2f, t: f32, aa: f32, p: Params) -> Sample {
    let almond = 1.0 - q.x * q.x / (EYE_WIDTH * EYE_WIDTH);
    let socket = 0.8 * (abs(q.y) - 0.105 * almond);
    let opening = 0.8 * (abs(q.y) - 0.088 * almond * (1.0 - p.squint * fx_beat(0.52, 0.2, t)));
    let lid_color = fx_ramp(p.rim, p.body, p.pale, 0.52 + 1.7 * q.y - 0.4 * q.x);
    let lid = socket - 0.029;
    let lids = fx_outlined(fx_paint(lid_color, 1.0, 0.6 + 0.3 * fx_dome(lid, 0.03)), lid, 0.011, p.rim, aa);
    return fx_over(fx_outlined(eyeball(q, t, aa, p), max(opening, socket), 0.011, p.rim, aa), lids);
}

fn orbiting_teeth(q: vec2f, t: f32, aa: f32, p: Params) -> Sample {
    let count = f32(max(p.teeth, 1u));
    let wedge = fx_sector(fx_rotate(q, FX_TAU * t / count), count);
    let turn = (wedge.z - t) / count;
    let local = fx_rotate(wedge.xy - vec2f(0.0, 0.39 + 0.008 * fx_wave(2.0 * turn)), -1.2);
    // A broad root that hooks to a point.
    let u = fx_linear(0.05, -0.095, local.y);
    let across = local.x + 0.065 * u * u - 0.015;
    let root = local.y - 0.05 + 6.0 * across * across;
    let d = max(0.8 * (abs(across) - 0.036 * (1.0 - fx_pow(u, 1.5))), max(root, -0.095 - local.y));
    let ivory = mix(mix(p.pale, p.rim, 0.6), p.pale, fx_fill(-across - 0.006, aa));
    let enamel = mix(mix(p.body, p.rim, 0.3 - 12.0 * across), ivory, fx_fill(root + 0.026, aa));
    let tooth = fx_paint(enamel, 1.0, 0.5 + 0.4 * fx_dome(d, 0.03));
    return fx_mask(fx_outlined(tooth, d, 0.01, p.rim, aa), f32(p.teeth > 0u));
}

fn effect(px: Pixel, p: Params) -> Sample {
    let q = (px.pos - CENTRE) / p.size;
    let aa = px.aa / p.size;
    let sigil = fx_over(eye(q / INSET, px.t, aa / INSET, p), diamond(q / INSET, px.t, aa / INSET, p));
    return fx_over(orbiting_teeth(q, px.t, aa, p), sigil);
}
