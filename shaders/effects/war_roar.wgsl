//! Three saw-toothed copper shock waves punch to the right in a widening cone, then rust and tear apart.
//! @tags shout, roar, shockwave, sonic, cone, warrior, taunt
//! @frames 12
//! @glow 0.035 0.45
//! @depth 0.07

struct Params {
    /// The body of a fresh wave.
    /// @default #e8823a @color
    copper: vec3f,
    /// The tails, and a wave that has cooled.
    /// @default #8f2c14 @color
    rust: vec3f,
    /// The hot leading edge.
    /// @default #ffe2a8 @color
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

const MOUTH = vec2f(-0.39, 0.39);

// One wave: a hard, hot front that drags a tail of streaks, and is still moving when it tears.
fn wave(px: Pixel, p: Params, index: u32) -> Sample {
    let order = f32(index);
    let seed = px.seed + index;
    let age = (px.t - 0.01 - 0.16 * order) / (0.7 - 0.015 * order);
    let front = p.reach * (1.0 - 0.06 * order) * mix(age, 1.0 - (1.0 - age) * (1.0 - age), 0.8);
    // The wave bows more tightly than the cone does, so its centre runs ahead of the mouth.
    let radius = 0.6 * front + 0.04;
    let from_mouth = fx_rotate(px.pos - MOUTH, -0.03);
    let q = from_mouth - vec2f(front - radius + 0.02, 0.0);
    let across = fx_angle(q) / (p.cone * mix(2.5, 1.35, saturate(age)) * (1.0 - 0.08 * order));
    if age <= 0.05 || age >= 1.0 || abs(across) > 1.0 || length(q) > radius + 0.03 {
        return fx_sample();
    }
    let belly = 1.0 - across * across;
    let size = (0.7 + 0.4 * front / p.reach) * (1.0 - 0.14 * order);
    let spent = fx_linear(0.6, 1.05, age);
    // Uneven teeth that change on every frame, like the trace of a loud sound.
    let teeth = across * (5.5 - order) + 0.4 * fx_noise1(3.0 * across + 9.0 * px.t, seed);
    let loudness = 0.8 + 0.4 * fx_noise1(round(teeth) * 1.7 + 20.0 * px.t, seed + 4u);
    let tooth = 1.0 - 2.0 * abs(teeth - round(teeth));
    let behind = radius - length(q) - p.serration * size * belly * (1.0 - tooth * loudness);
    let comb = 0.55 + 0.5 * fx_noise1(fx_angle(from_mouth) * 36.0, seed + 7u);
    let torn = fx_smooth(-0.1, 0.1, 0.55 * comb + 0.45 * belly + 0.1 - spent);
    let thickness = max(p.thickness * size * belly * (1.0 - 0.75 * spent), 1e-3);
    let depth = behind / thickness;
    let tail = saturate(1.0 - behind / (thickness * (1.1 + (2.2 + 4.0 * spent) * comb * comb) + 1e-3));
    let edge = fx_smooth(0.75, 0.25, depth);
    let cooled = (1.0 - 0.45 * spent) * (0.7 + 0.3 * belly) * fx_linear(-0.009, 0.006, behind);
    let hot = mix(0.2 + 0.36 * tail, min(1.1 - 0.9 * depth, 1.0), edge) * cooled;
    let color = fx_ramp4(p.rust * 0.3, p.rust, p.copper, p.heat, hot);
    let alpha = max(edge, 0.95 * tail * fx_linear(0.0, 0.15, from_mouth.x)) * fx_linear(0.0, 0.12, belly);
    let cover = fx_fill(-behind - 0.009, px.aa) * alpha * torn;
    return fx_glowing(color, cover, 0.1 + 0.5 * tail * tail, 0.45 * fx_linear(0.65, 1.0, hot));
}

// A jagged burst at the mouth that kicks as each wave leaves.
fn shout(px: Pixel, p: Params) -> Sample {
    let strength = fx_smooth(0.62, 0.38, px.t) * (0.8 + 0.2 * fx_wave(px.t * 6.0 - 0.5));
    var d = 9.0;
    for (var i = 0.0; i < 7.0; i += 1.0) {
        let angle = (i - 3.0) * 0.62 + 0.2 * fx_noise1(9.0 * px.t + 5.0 * i, px.seed);
        let reach = (0.24 - 0.054 * abs(i - 3.0)) * strength * mix(1.0, 0.75, i % 2.0);
        let spike = fx_line(px.pos, MOUTH, MOUTH + reach * fx_direction(angle));
        d = min(d, fx_taper(spike, 0.034 * strength, 0.0));
    }
    let hot = fx_linear(0.003, -0.016, d);
    let color = fx_ramp(p.rust, p.copper, p.heat, hot);
    return fx_glowing(color, fx_fill(d, px.aa) * f32(strength > 0.05), 0.6 * hot, 0.45 * hot * hot);
}

fn flakes(px: Pixel, p: Params) -> Sample {
    var s = fx_sample();
    var blast = fx_emitter(MOUTH + vec2f(0.22, 0.02), px.seed);
    blast.scatter = vec2f(0.02, 0.09);
    blast.angle = 0.08;
    blast.spread = 2.0 * p.cone;
    blast.speed = vec2f(0.9, 1.5);
    blast.drag = 2.2;
    blast.birth = vec2f(0.2, 0.45);
    blast.life = vec2f(0.55, 0.75);
    blast.size = vec2f(0.005, 0.012);
    blast.gravity = vec2f(0.0, -0.25);
    for (var i = 0u; i < p.flakes; i++) {
        let flake = fx_particle(blast, i, px.t);
        let d = fx_streak(px.pos, flake, 0.09);
        let hot = fx_linear(0.003, -0.006, d) * (1.0 - 0.6 * flake.age);
        let color = fx_ramp(p.rust * 0.5, p.copper, p.heat, hot);
        s = fx_over(fx_glowing(color, fx_fill(d, px.aa), 0.4 - 30.0 * d, 0.5 * (1.0 - flake.age)), s);
    }
    return s;
}

fn effect(px: Pixel, p: Params) -> Sample {
    var s = flakes(px, p);
    for (var i = 0u; i < 3u; i++) {
        s = fx_over(wave(px, p, i), s);
    }
    return fx_over(shout(px, p), s);
}
