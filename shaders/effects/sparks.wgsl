//! A sharp flash that throws hot streaks, which slow, arc downward and cool.
//! @tags sparks, hit, impact, burst, streaks, metal, embers
//! @frames 12
//! @glow 0.035 0.6

struct Params {
    /// How many sparks fly.
    /// @default 38 @range 4..80
    count: u32,
    /// How far the fastest one coasts, in frame heights.
    /// @default 0.43 @range 0.1..0.44
    reach: f32,
    /// The middle of the fan, in degrees anticlockwise from the right.
    /// @default 90 @range -90..180
    angle: f32,
    /// The whole width of the fan, in degrees.
    /// @default 310 @range 10..360
    spread: f32,
    /// How quickly the air slows them.
    /// @default 7 @range 3..12
    drag: f32,
    /// How hard they fall.
    /// @default 1.8 @range 0..3
    gravity: f32,
    /// Half the width of the fattest streak, in frame heights.
    /// @default 0.023 @range 0.006..0.03
    thickness: f32,
    /// The flash and the heads of young sparks.
    /// @default #fff4a8 @color
    hot: vec3f,
    /// The streaks.
    /// @default #f58a10 @color
    body: vec3f,
    /// Their edges, tails and last glow.
    /// @default #9c1c0c @color
    cool: vec3f,
}

const ORIGIN = vec2f(0.0, 0.42);

fn burst(seed: u32, p: Params) -> fx_Emitter {
    var e = fx_emitter(ORIGIN, seed);
    e.angle = radians(p.angle);
    e.spread = radians(p.spread);
    e.speed = vec2f(0.4, 1.0) * p.reach * p.drag;
    e.drag = p.drag;
    e.gravity = vec2f(0.0, -p.gravity);
    e.birth = vec2f(-0.08, 0.05);
    e.life = vec2f(0.55, 1.2);
    e.size = vec2f(0.36, 1.0) * p.thickness;
    return e;
}

// The trail passes through where the spark has been, so it bends as the spark falls.
fn spark(px: Pixel, e: fx_Emitter, index: u32, p: Params) -> Sample {
    let head = fx_particle(e, index, px.t);
    let exposure = mix(0.13, 0.25, head.random) * (1.0 + 0.6 * head.age);
    let girth = head.size * (1.0 - 0.5 * fx_ease_out(head.age));
    let tail = fx_particle(e, index, px.t - exposure).pos;
    if girth <= 0.0 || distance(px.pos, head.pos) > distance(head.pos, tail) + 0.04 {
        return fx_sample();
    }
    let middle = fx_particle(e, index, px.t - 0.5 * exposure).pos;
    let front = fx_line(px.pos, head.pos, middle);
    let back = fx_line(px.pos, middle, tail);
    let share = distance(head.pos, middle) / max(distance(head.pos, middle) + distance(middle, tail), 1e-5);
    let along = select(mix(share, 1.0, back.along), share * front.along, front.distance < back.distance);
    let d = fx_blade(fx_Path(min(front.distance, back.distance), along, 1.0), girth, 0.3);
    let heat = (0.25 + fx_dome(d, 0.012)) * (1.0 - 0.5 * along) * (1.1 - 0.3 * head.age);
    let alpha = fx_fill(d - 0.002, px.aa) * fx_linear(0.0, 0.004, girth);
    return fx_glowing(fx_ramp(p.cool, p.body, p.hot, heat), alpha, 0.7 * fx_dome(d, 0.02), 0.3 * heat);
}

fn flash(px: Pixel, p: Params) -> Sample {
    let age = fx_linear(0.0, 0.25, px.t);
    let q = fx_rotate(px.pos - ORIGIN, 0.25 - radians(p.angle)) * (0.43 / p.reach);
    var d = 9.0;
    for (var i = 0u; i < 8u; i++) {
        let long = select(0.2, 0.36, i % 2u == 0u) * fx_between(px.seed, i, 0.75, 1.0) * (0.85 + 0.3 * age);
        let ray = fx_line(q, vec2f(0.0), long * fx_direction(FX_TAU * f32(i) / 8.0));
        d = fx_melt(d, fx_taper(ray, 0.055 * (1.0 - age * age), 0.0), 0.02);
    }
    // It dies from the middle, as though the sparks had carried it off.
    d = max(d, 0.7 * (age - 0.6) - length(q));
    let color = fx_ramp(p.cool, p.body, p.hot, 0.1 - 45.0 * d);
    return fx_glowing(color, fx_fill(d, px.aa) * f32(age < 1.0), fx_dome(d, 0.05), 0.25);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let emitter = burst(px.seed, p);
    var s = fx_sample();
    for (var i = 0u; i < p.count; i++) {
        s = fx_over(spark(px, emitter, i, p), s);
    }
    return fx_mask(fx_over(flash(px, p), s), fx_inside_frame(px, 4.0));
}
