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
    /// How far the first wave travels, in frame heights.
    /// @default 0.75 @range 0.5..0.76
    reach: f32,
    /// Half the angle of the cone, in radians.
    /// @default 0.6 @range 0.3..0.62
    cone: f32,
    /// The thickness of the first wave.
    /// @default 0.1 @range 0.05..0.14
    thickness: f32,
    /// The length of the teeth.
    /// @default 0.072 @range 0..0.08
    serration: f32,
    /// Flakes of metal blown along the cone.
    /// @default 11 @range 0..20
    flakes: u32,
}

const MOUTH = vec2f(-0.39, 0.39);

// The smear that a fast wave drags, combed along the line of travel.
fn wake(px: Pixel, p: Params, behind: f32, reach: f32) -> Sample {
    let comb = fx_noise1(fx_angle(px.pos - MOUTH) * 24.0, px.seed);
    let left = 1.0 - behind / max(reach * (0.75 + 0.25 * comb), 1e-4);
    let past_mouth = fx_linear(0.0, 0.1, px.pos.x - MOUTH.x);
    let alpha = fx_linear(0.0, 0.5, left) * fx_linear(0.0, 0.01, behind) * past_mouth;
    return fx_paint(p.rust * mix(0.45, 0.9, saturate(left)), 0.8 * alpha, 0.08);
}

fn wave(px: Pixel, p: Params, index: u32) -> Sample {
    let order = f32(index);
    let age = px.t - 0.06 - 0.085 * order;
    let travel = 0.85 * (1.0 - exp(-12.0 * max(age, 0.0))) + 0.18 * age;
    let front = p.reach * (1.0 - 0.29 * order) * travel;
    let spent = fx_linear(0.42 - 0.04 * order, 0.98 - 0.13 * order, age);
    // The wave bows more tightly than the cone does, so its centre runs ahead of the mouth.
    let radius = 0.54 * front + 0.01;
    let q = fx_rotate(px.pos - MOUTH, -0.04) - vec2f(front - radius, 0.0);
    let behind = radius - length(q);
    let across = fx_angle(q) / (p.cone * (2.4 + 0.1 * order));
    if age <= 0.0 || abs(across) > 1.0 || behind < -0.11 {
        return fx_sample();
    }
    let belly = 1.0 - across * across;
    let size = 0.35 + 0.65 * front / p.reach;
    let thickness = p.thickness * size * belly * (1.0 - 0.2 * spent);
    // Teeth rake back from a central point, like the barbs of an arrowhead.
    let teeth = abs(across) * (5.4 - 1.1 * order) * select(1.08, 0.92, across > 0.0);
    let phase = fract(teeth + 0.7);
    let tooth = p.serration * size * belly * fx_pow(min(phase / 0.78, (1.0 - phase) / 0.22), 1.2);
    let point = p.serration * size * 1.15 - 1.5 * abs(q.y);
    let lead = 0.7 * (behind + max(tooth * saturate(abs(across) * 9.0), point));
    let whole = max(-lead, behind - thickness) + 0.003 * (1.0 - belly);
    let rot = fx_noise(vec2f(across * 1.8 + 0.5, behind * 26.0), px.seed + 9u + index);
    // It tears between the teeth, along cuts that slant the way they rake.
    let slant = teeth + 0.55 + 7.0 * behind;
    let gap = spent * fx_between(px.seed + index, u32(i32(sign(across) * round(slant))), 0.45, 0.9) - 0.08;
    let tear = (gap - abs(slant - round(slant))) * 0.07;
    let d = max(whole + spent * spent * size * max(0.02 + 0.04 * rot, 0.0), select(-9.0, tear, spent > 0.0));
    let depth = behind / max(thickness, 1e-3);
    let facet = select(0.56, 0.76, (phase < 0.78) == (across < 0.0));
    let body = mix(1.0, 0.3, fx_bands(depth + 0.3 * (1.0 - belly) + 0.15 * rot, 3.0, 0.3));
    let cooled = 1.0 - 0.42 * fx_linear(0.3, 0.8, age + 0.04 * order);
    let hot = mix(body, facet, fx_fill(behind, px.aa)) * cooled * mix(0.15, 1.0, fx_linear(0.0, -0.007, d));
    let color = fx_ramp4(p.rust * 0.15, p.rust, p.copper, p.heat, hot);
    let height = 0.1 + 0.8 * saturate(min(lead * 22.0, 1.1 - depth));
    let blade = fx_glowing(color, fx_fill(d - 0.002, px.aa), height, 0.6 * fx_linear(0.65, 1.0, hot));
    let smear = wake(px, p, behind, thickness * (1.25 + 2.6 * exp(-4.5 * age)));
    return fx_over(blade, fx_mask(smear, fx_linear(0.4, 0.0, spent)));
}

// A jagged burst at the mouth that kicks as each wave leaves.
fn shout(px: Pixel, p: Params) -> Sample {
    let strength = fx_smooth(0.56, 0.3, px.t) * (0.85 + 0.15 * fx_wave(px.t * 6.0 - 0.5));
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

// Speed lines, which draw the cone between the waves.
fn gust(px: Pixel, p: Params) -> Sample {
    var d = 9.0;
    for (var i = 0u; i < 6u; i++) {
        let r = fx_random4(px.seed + 3u, i);
        let ray = fx_direction(0.03 + p.cone * ((f32(i) + 0.6 * r.w - 0.3) / 2.5 - 1.0));
        let age = fx_linear(0.02 + 0.1 * r.x, 0.45 + 0.3 * r.y, px.t);
        let reach = p.reach * mix(0.68, 0.88, r.z);
        let path = fx_line(px.pos - MOUTH, ray * reach * mix(0.1, 1.0, age), ray * reach * fx_ease_out(age));
        let width = mix(0.007, 0.016, r.w) * fx_envelope(0.0, 0.2, 1.0, age);
        d = min(d, fx_blade(path, 0.7 * width, 0.7) + 0.004 * fx_linear(0.004, 0.0, width) + 0.001);
    }
    let color = mix(p.rust, p.copper, 0.5 * fx_linear(0.0, -0.012, d));
    return fx_paint(color, 0.9 * fx_fill(d, px.aa), 0.2 * fx_dome(d, 0.012));
}

fn flakes(px: Pixel, p: Params) -> Sample {
    var s = fx_sample();
    var blast = fx_emitter(MOUTH + vec2f(0.22, 0.02), px.seed);
    blast.scatter = vec2f(0.02, 0.09);
    blast.angle = 0.08;
    blast.spread = 2.0 * p.cone;
    blast.speed = vec2f(1.3, 2.5);
    blast.drag = 4.6;
    blast.birth = vec2f(0.2, 0.45);
    blast.life = vec2f(0.7, 0.9);
    blast.size = vec2f(0.008, 0.017);
    blast.gravity = vec2f(0.0, -0.6);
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
    var s = fx_over(flakes(px, p), gust(px, p));
    for (var i = 0u; i < 3u; i++) {
        s = fx_over(wave(px, p, i), s);
    }
    return fx_over(shout(px, p), s);
}
