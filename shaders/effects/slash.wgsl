//! A tapered sword arc with a bright cutting edge that sweeps across and frays into slivers.
//! @tags slash, sword, swipe, arc, melee, blade, trail
//! @frames 8
//! @glow 0.035 0.5

struct Params {
    /// Radius of the arc, in frame heights.
    /// @default 0.41 @range 0.15..0.43
    radius: f32,
    /// How far the blade swings, in degrees.
    /// @default 290 @range 90..320
    sweep: f32,
    /// The direction of the cut's long axis, in degrees anticlockwise.
    /// @default 28 @range -180..170
    tilt: f32,
    /// The arc's short axis as a share of its long one.
    /// @default 0.72 @range 0.3..1
    roundness: f32,
    /// Width of the arc at its fattest, as a share of the radius.
    /// @default 0.5 @range 0.15..0.7
    thickness: f32,
    /// How many sparks fly from the edge.
    /// @default 9 @range 0..24
    sparks: u32,
    /// The cutting edge.
    /// @default #f6fdff @color
    edge: vec3f,
    /// The body of the arc.
    /// @default #4aa4e6 @color
    body: vec3f,
    /// The trailing side and the outline.
    /// @default #1d2660 @color
    tail: vec3f,
}

const CENTRE = vec2f(0.0, 0.4);
const STRANDS = 5u;

// How far through the swing the blade is, 0..1.
fn blade_at(t: f32) -> f32 {
    return 0.3 * fx_linear(-0.05, 0.06, t) + 0.6 * fx_ease_out(fx_linear(0.06, 0.28, t)) + 0.1 * t;
}

// 0 at both ends of a span and 1 near its front.
fn profile(along: f32, start: f32, end: f32) -> f32 {
    return sin(FX_PI * fx_pow(fx_linear(start, end, along), 1.6));
}

// The arc is a bundle of strands that overlap at first, then thin and part. The inner ones die soonest.
fn arc(along: f32, inward: f32, aa: f32, px: Pixel, p: Params) -> Sample {
    let t = px.t;
    let head = blade_at(t);
    let fat = p.thickness * (0.3 + 0.7 * fx_smooth(0.06, 0.18, t));
    let width = fat * profile(along, 0.0, head + 0.1 * fx_linear(0.3, 1.0, t));
    var d = 9.0;
    for (var i = 0u; i < STRANDS; i++) {
        let r = fx_random4(px.seed, i);
        let lane = f32(i) / f32(STRANDS - 1u);
        let wear = fx_linear(0.3 - 0.08 * lane, 1.1 - 0.3 * lane - 0.1 * r.x * f32(i % 2u), t);
        let start = mix(0.5 * lane * head * (0.6 + 0.4 * r.y), 0.72 - 0.4 * lane * r.z, wear);
        let end = head - lane * 0.15 * wear - 0.3 * r.w * wear * f32(i % 2u);
        let left = (1.0 - wear) * (1.0 - 0.6 * wear);
        let half = mix(0.19, 0.13, lane) * fat * profile(along, start, end) * left;
        let middle = width * mix(0.19, 0.85, lane);
        d = min(d, abs(inward - middle) - half + 2.0 * aa * fx_linear(0.3 * aa, 0.0, half));
    }
    let depth = inward / max(width, 1e-3);
    let cooling = fx_linear(0.2, 1.0, t);
    let lip = fx_fill(inward - 0.12 * width, aa) * (1.0 - cooling);
    // Noise stretched along the swing reads as speed.
    let smear = fx_noise(vec2f(4.0 * along - 2.0 * t, 6.0 * depth), px.seed);
    let heat = 0.45 - 0.72 * depth + 0.55 * along / head + 0.42 * smear - 0.2 * cooling;
    let color = mix(fx_ramp(p.tail, p.body, p.edge, 0.08 + 0.78 * fx_bands(heat, 4.0, 0.35)), p.edge, lip);
    let height = fx_dome(d, 0.08) * (0.9 - 0.6 * saturate(depth));
    return fx_outlined(fx_glowing(color, 1.0, height, 0.05 + 0.2 * lip), d, 0.9 * aa, p.tail, aa);
}

// Sparks leave the edge along its tangent as the blade passes.
fn sparks(px: Pixel, p: Params) -> Sample {
    let axes = p.radius * vec2f(1.0, p.roundness);
    var d = 9.0;
    for (var i = 0u; i < p.sparks; i++) {
        let along = 0.15 + 0.75 * fract(0.618 * f32(i));
        let angle = radians(p.sweep) * (0.6 - along);
        let place = fx_direction(angle) * axes * fx_between(px.seed, i, 0.75, 0.95);
        var e = fx_emitter(CENTRE + fx_rotate(place, radians(p.tilt)), px.seed);
        e.angle = radians(p.tilt) + fx_angle(fx_direction(angle - 0.42 * FX_PI) * axes);
        e.spread = 0.5;
        e.speed = vec2f(0.7, 1.5) * p.radius;
        e.birth = vec2f(0.14, 0.24);
        e.life = vec2f(0.65, 0.95);
        e.size = vec2f(0.006, 0.013);
        e.gravity = vec2f(0.0, -0.3);
        let spark = fx_particle(e, i, px.t);
        let half = fx_unit(spark.velocity) * 4.5 * spark.size;
        let sliver = fx_blade(fx_line(px.pos, spark.pos + half, spark.pos - half), 0.8 * spark.size, 0.4);
        d = min(d, sliver + px.aa * fx_linear(0.004, 0.0, spark.size));
    }
    let spark = fx_glowing(fx_ramp(p.tail, p.body, p.edge, 0.35 - 70.0 * d), fx_fill(d, px.aa), 0.5, 0.2);
    return fx_mask(spark, fx_inside_frame(px, 4.0));
}

fn effect(px: Pixel, p: Params) -> Sample {
    let axes = p.radius * vec2f(1.0, p.roundness) * (0.95 + 0.07 * fx_ease_out(px.t));
    let q = fx_rotate(px.pos - CENTRE, -radians(p.tilt)) / axes;
    let sweep = radians(p.sweep);
    let along = 0.5 - fx_angle(fx_rotate(q, -0.1 * sweep)) / sweep;
    let aa = px.aa * max(length(fx_unit(q) / axes), 1.0);
    return fx_over(arc(along, 1.0 - length(q), aa, px, p), sparks(px, p));
}
