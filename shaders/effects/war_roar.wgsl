//! Three saw-toothed copper shock waves punch to the right in a widening cone, then rust and tear apart.
//! @tags shout, roar, shockwave, sonic, cone, warrior, taunt
//! @frames 12
//! @glow 0.03 0.3
//! @depth 0.07

struct Params {
    /// The body of a fresh wave.
    /// @default #dc7028 @color
    copper: vec3f,
    /// The tails, and a wave that has cooled.
    /// @default #8f2c14 @color
    rust: vec3f,
    /// The hot leading edge.
    /// @default #ffd48a @color
    heat: vec3f,
    /// How far the waves travel, in frame heights.
    /// @default 0.82 @range 0.5..0.82
    reach: f32,
    /// Half the angle of the cone, in radians.
    /// @default 0.6 @range 0.3..0.62
    cone: f32,
    /// The thickness of the first wave.
    /// @default 0.13 @range 0.06..0.16
    thickness: f32,
    /// The length of the teeth.
    /// @default 0.048 @range 0..0.07
    serration: f32,
    /// Flakes of metal blown along the cone.
    /// @default 11 @range 0..20
    flakes: u32,
}

const MOUTH = vec2f(-0.37, 0.39);

// Hot metal in the shape `d`, on a rim of burnt rust that holds it against pale ground.
fn metal(d: f32, hot: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let color = fx_ramp4(p.rust * 0.25, p.rust, p.copper, p.heat, hot);
    let body = fx_glowing(color, 1.0, height, 0.3 * fx_linear(0.4, 0.9, hot));
    return fx_outlined(body, d, 0.01, p.rust * 0.1, px.aa);
}

// One wave: a hard, hot front that drags a tail of streaks, and is still moving when it tears.
fn wave(px: Pixel, p: Params, index: u32) -> Sample {
    let order = f32(index);
    let seed = px.seed + index;
    let age = (px.t + 0.05 - 0.18 * order) / (0.76 - 0.035 * order);
    let front = p.reach * (0.97 - 0.07 * order) * mix(age, 1.0 - (1.0 - age) * (1.0 - age), 0.85);
    // The wave bows more tightly than the cone does, so its centre runs ahead of the mouth.
    let radius = 0.45 * front + 0.17 - 0.03 * order;
    let from_mouth = fx_rotate(px.pos - MOUTH, -0.03);
    let q = from_mouth - vec2f(front - radius + 0.02, 0.0);
    let across = fx_angle(q) / (p.cone * mix(2.4, 1.45, saturate(age)) * (1.0 - 0.08 * order));
    if age <= 0.1 || age >= 1.0 || abs(across) > 1.0 || length(q) > radius + 0.03 {
        return fx_sample();
    }
    let belly = 1.0 - across * across;
    let size = (0.85 + 0.25 * front / p.reach) * (1.0 - 0.14 * order);
    let spent = fx_linear(0.55, 1.05, age);
    // Uneven teeth that change on every frame, like the trace of a loud sound.
    let teeth = across * (5.5 - order) + 0.4 * fx_noise1(3.0 * across + 9.0 * px.t, seed);
    let loudness = 0.8 + 0.4 * fx_noise1(round(teeth) * 1.7 + 20.0 * px.t, seed + 4u);
    let tooth = 1.0 - 2.0 * abs(teeth - round(teeth));
    let behind = radius - length(q) - p.serration * size * fx_sqrt(belly) * (1.0 - tooth * loudness);
    let comb = 0.55 + 0.5 * fx_noise1(fx_angle(from_mouth + vec2f(0.25, 0.0)) * 44.0, seed + 7u);
    let thickness = max(p.thickness * size * belly * (1.0 - 0.7 * spent), 1e-3);
    let tail = thickness * (0.45 + (1.8 + 1.2 * spent) * comb * comb);
    let torn = 0.11 * (1.05 * spent - 0.65 * comb - 0.35 * belly - 0.1);
    let d = max(max(-0.8 * behind, 0.4 * (behind - tail)) + 0.02 * fx_linear(0.22, 0.0, belly), torn);
    let depth = behind / thickness;
    let hot = max(1.12 - 1.15 * depth, 0.4 + 0.15 * comb - 0.25 * behind / tail) * (0.75 + 0.25 * belly);
    let body = metal(d, hot * (1.0 - 0.25 * spent), 0.15 + 0.55 * fx_linear(tail, 0.0, behind), px, p);
    // Only the far end of the tail is soft.
    let fade = fx_linear(2.3, 1.1, depth * (1.0 - 0.6 * spent));
    return fx_mask(body, fade * fx_linear(-0.03, 0.0, from_mouth.x));
}

// A jagged burst at the mouth that kicks as each wave leaves.
fn shout(px: Pixel, p: Params) -> Sample {
    let strength = fx_smooth(0.66, 0.2, px.t) * (0.85 + 0.15 * fx_wave(px.t * 6.0));
    var d = 9.0;
    for (var i = 0.0; i < 7.0; i += 1.0) {
        let angle = (i - 3.0) * 0.56 + 0.2 * fx_noise1(9.0 * px.t + 5.0 * i, px.seed);
        let reach = (0.2 - 0.03 * abs(i - 3.0)) * strength * mix(1.0, 0.75, i % 2.0);
        let spike = fx_line(px.pos, MOUTH, MOUTH + reach * fx_direction(angle));
        d = min(d, fx_taper(spike, 0.036 * strength, -0.004));
    }
    let hot = fx_linear(0.014, -0.024, d);
    return fx_mask(metal(d, hot, 0.7 * hot, px, p), f32(strength > 0.3));
}

fn flakes(px: Pixel, p: Params) -> Sample {
    var blast = fx_emitter(MOUTH + vec2f(0.2, 0.02), px.seed);
    blast.scatter = vec2f(0.02, 0.13);
    blast.angle = 0.08;
    blast.spread = 2.0 * p.cone;
    blast.speed = vec2f(0.9, 1.5);
    blast.drag = 2.2;
    blast.birth = vec2f(0.2, 0.45);
    blast.life = vec2f(0.6, 0.85);
    blast.size = vec2f(0.006, 0.014);
    blast.gravity = vec2f(0.0, -0.25);
    let d = fx_streaks(px.pos, blast, p.flakes, px.t, 0.06);
    return metal(d + 0.002, 1.1 - 0.45 * px.t, 0.3 + 0.4 * fx_dome(d, 0.012), px, p);
}

fn effect(px: Pixel, p: Params) -> Sample {
    var s = flakes(px, p);
    for (var i = 0u; i < 3u; i++) {
        s = fx_over(wave(px, p, i), s);
    }
    return fx_over(shout(px, p), s);
}
