//! Three claw marks rip across one after another, fling drops of blood, and run dry.
//! @tags blood, claw, slash, rend, bleed, wound, beast
//! @frames 8
//! @glow 0.03 0.6

struct Params {
    /// Half the width of the middle tear, in frame heights.
    /// @default 0.066 @range 0.03..0.09
    width: f32,
    /// How far the tears bow, in frame heights.
    /// @default -0.075 @range -0.1..0.1
    bow: f32,
    /// The delay from one claw to the next, as a share of the clip.
    /// @default 0.1 @range 0..0.14
    stagger: f32,
    /// How ragged the trailing lip is.
    /// @default 0.6 @range 0..1
    ragged: f32,
    /// How many drops each claw flings.
    /// @default 5 @range 0..10
    drops: u32,
    /// The fresh cut and wet highlights.
    /// @default #ffd6cc @color
    flash: vec3f,
    /// The blood.
    /// @default #dc0c2a @color
    blood: vec3f,
    /// The depth of the wound, and the outline.
    /// @default #14030a @color
    clot: vec3f,
}

// Where each claw enters (xy) and leaves (zw).
const CLAWS = array(
    vec4f(0.17, 0.82, -0.42, 0.22), vec4f(0.4, 0.78, -0.31, 0.0), vec4f(0.43, 0.55, -0.07, -0.04),
);

fn gore(wet: f32, p: Params) -> vec3f {
    return fx_ramp4(p.clot, 0.22 * p.blood, p.blood, p.flash, wet);
}

fn claw_point(index: u32, along: f32, p: Params) -> vec2f {
    let run = CLAWS[index].zw - CLAWS[index].xy;
    return CLAWS[index].xy + run * along + vec2f(-run.y, run.x) * (p.bow * 4.0 * along * (1.0 - along));
}

fn tear(index: u32, t: f32, px: Pixel, p: Params) -> Sample {
    let run = CLAWS[index].zw - CLAWS[index].xy;
    let q = fx_local(px.pos, CLAWS[index].xy, run);
    let along = q.x / length(run);
    let offset = p.bow * 4.0 * along * (1.0 - along) * length(run) - q.y;
    let head = fx_ease_out(fx_linear(0.0, 0.24, t));
    if t <= 0.0 || along < 0.0 || along > head || abs(offset) > 0.17 {
        return fx_sample();
    }
    let seed = px.seed + 17u * index;
    let dry = fx_linear(0.5, 1.0, t + 0.7 * p.stagger * f32(index));
    let swell = fx_pow(sin(FX_PI * fx_pow(along / head, 1.15)), 1.25);
    let open = 0.25 + 0.75 * fx_overshoot(fx_linear(0.02, 0.3, t));
    let half_width = p.width * select(0.85, 1.0, index == 1u) * swell * open;

    // The leading lip is a clean edge. The trailing one tears into barbs that point back up the cut.
    let teeth = along * 7.0 + 0.6 * fx_noise1(along * 5.0, seed) - 9.0 * offset;
    let barb = (1.0 - fract(teeth)) * fx_between(seed, u32(teeth + 9.0), 0.3, 1.4);
    let lips = max(offset - half_width, -offset - half_width * (0.7 + 1.5 * p.ragged * barb * barb));
    let grain = fx_noise(vec2f(along * 6.0, offset * 26.0), seed);
    let eaten = dry * (0.8 - 0.35 * along) + 0.25 * fx_ease_in(dry * dry);
    var d = fx_erode(lips, grain, eaten, p.width) + 0.002;

    let across = offset / max(half_width, 1e-3);
    let fresh = f32(t < 0.2);
    let gash = abs(offset + 0.15 * half_width + 0.012 * grain) - 0.62 * half_width + 0.01;
    let depth = fx_fill(gash, px.aa) * (1.0 - fresh);
    var wet = 0.62 + 0.05 * across + 0.1 * grain + 0.1 * dry;
    let gleam = abs(offset - 0.7 * half_width) - 0.005 * (2.0 * swell - 1.0 - 2.0 * dry);
    wet += 0.3 * (1.0 - fresh) * fx_fill(gleam, px.aa);
    wet = mix(wet, 0.2 * fx_linear(-0.016, 0.0, gash), depth);
    wet = mix(wet, 1.0, fresh * fx_fill(abs(offset) - 0.2 * half_width + 0.004, px.aa));
    // The wound splits along its floor, which leaves the two lips as slivers.
    d = max(d, 0.016 * dry - 0.012 - gash - 0.05 * fx_linear(0.15, 0.0, dry));
    let inside = fx_fill(d - 0.5 * px.aa * dry, px.aa);
    let height = 0.7 * fx_dome(d, 0.03) - 0.55 * fx_dome(gash, 0.025) * fx_dome(d, 0.03);
    let emission = fx_linear(0.5, 0.8, wet) * (0.2 + 0.2 * fresh + 0.2 * dry);
    return fx_glowing(gore(wet * inside, p), fx_fill(d - px.aa * (1.0 - 0.5 * dry), px.aa), height, emission);
}

fn spray(index: u32, t: f32, px: Pixel, p: Params) -> Sample {
    var d = 9.0;
    var shine = 9.0;
    for (var i = 0u; i < p.drops; i++) {
        let along = 0.15 + 0.6 * (f32(i) + 0.5) / f32(p.drops);
        var burst = fx_emitter(claw_point(index, along, p), px.seed + 7u * index);
        burst.angle = array(2.55, -1.15, -1.0)[index] + array(0.8, 0.9, 0.7)[index] * (0.5 - along);
        burst.spread = 0.4;
        // Drops fly fastest where there is most room for them.
        burst.speed = vec2f(0.8, 1.15) * (array(1.3, 1.5, 1.15)[index] - array(0.9, 0.7, 0.4)[index] * along);
        burst.drag = 2.6;
        burst.gravity = vec2f(0.0, array(-0.9, -0.3, -0.3)[index]);
        burst.birth = vec2f(0.065, 0.09);
        burst.life = vec2f(0.65, 1.0);
        burst.size = vec2f(0.014, 0.028);
        let drop = fx_particle(burst, i, t);
        d = min(d, fx_streak(px.pos, drop, 0.14));
        let spot = drop.pos + drop.size * vec2f(-0.3, 0.35);
        shine = min(shine, distance(px.pos, spot) - 0.5 * drop.size + 0.005);
    }
    let wet = (0.58 + 0.12 * fx_dome(d, 0.01) + 0.28 * fx_fill(shine, px.aa)) * fx_fill(d, px.aa);
    return fx_glowing(gore(wet, p), fx_fill(d - 0.6 * px.aa, px.aa), 0.5 * fx_dome(d, 0.02), 0.25);
}

// Blood gathers on the lower lip and runs down.
fn runs(index: u32, t: f32, px: Pixel, p: Params) -> Sample {
    var d = 9.0;
    for (var i = 0u; i < 2u - index % 2u; i++) {
        let r = fx_random4(px.seed + index, i);
        let age = fx_linear(0.3, 0.85 + 0.2 * r.w, t);
        let root = claw_point(index, 0.38 + 0.22 * f32(i) + 0.1 * r.x, p) - vec2f(0.0, 0.5 * p.width);
        let bead = vec2f(root.x, max(root.y - (0.12 + 0.14 * r.y) * age * (1.0 + 0.4 * age), -0.04));
        let size = (0.013 + 0.008 * r.z) * fx_envelope(0.0, 0.3, 1.35, age);
        let thread = fx_line(px.pos, mix(root, bead, 0.9 * age * age), bead);
        let run = fx_melt(fx_taper(thread, -0.002, 0.45 * size), distance(px.pos, bead) - size, 0.02);
        d = min(d, select(9.0, run, age > 0.0 && age < 1.0));
    }
    let wet = (0.58 + 0.12 * fx_dome(d, 0.012)) * fx_fill(d, px.aa);
    return fx_glowing(gore(wet, p), fx_fill(d - 0.6 * px.aa, px.aa), 0.5 * fx_dome(d, 0.02), 0.25);
}

fn effect(px: Pixel, p: Params) -> Sample {
    var tears = fx_sample();
    var drops = fx_sample();
    for (var i = 0u; i < 3u; i++) {
        let t = px.t - p.stagger * f32(i);
        tears = fx_over(tears, fx_over(tear(i, t, px, p), runs(i, t, px, p)));
        drops = fx_over(spray(i, t, px, p), drops);
    }
    return fx_over(tears, fx_mask(drops, fx_inside_frame(px, 4.0)));
}
