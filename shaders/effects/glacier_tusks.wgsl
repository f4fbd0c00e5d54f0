//! A fan of curved, faceted ice tusks erupts from the ground, holds with a glint, and shatters.
//! @tags ice, frost, spikes, crystal, glacier, shatter, cold
//! @frames 12 @glow 0.035 0.5 @depth 0.1

struct Params {
    /// How far the tusks reach, as a share of the room in the frame.
    /// @default 1 @range 0.5..1
    reach: f32,
    /// Half the width of the largest tusk, in frame heights.
    /// @default 0.1 @range 0.05..0.13
    width: f32,
    /// How much the tusks curve: 0 gives straight spikes.
    /// @default 1 @range 0..1.5
    curve: f32,
    /// The size of the pieces that they break into, in frame heights.
    /// @default 0.1 @range 0.05..0.14
    shard_size: f32,
    /// The lit faces.
    /// @default #55c4f2 @color
    ice: vec3f,
    /// The shaded faces and the outline.
    /// @default #0f1f5c @color
    deep: vec3f,
}

// From back to front: the tip's x and y, the sideways bow, and the share of the full width.
const TUSKS = array(
    vec4f(-0.29, 0.57, 0.07, 0.8), vec4f(0.31, 0.65, -0.08, 0.85), vec4f(-0.05, 0.77, -0.075, 1.05),
    vec4f(-0.41, 0.28, 0.04, 0.62), vec4f(0.41, 0.35, -0.045, 0.68), vec4f(-0.15, 0.35, 0.015, 0.62),
    vec4f(0.19, 0.23, -0.01, 0.55), vec4f(-0.3, 0.09, 0.0, 0.36), vec4f(0.33, 0.08, 0.0, 0.34),
    vec4f(-0.05, 0.13, 0.0, 0.45),
);
const FROST = vec3f(0.66, 0.94, 1.0);
const BREAK = 0.57;

fn frozen(d: f32, light: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let color = fx_ramp4(p.deep, p.deep + p.ice * vec3f(0.15, 0.2, 0.45), p.ice, FROST, light);
    let ice = fx_glowing(0.92 * color, 1.0, height, 0.15 * fx_linear(0.7, 1.3, light));
    return fx_outlined(ice, d, px.aa, 0.55 * p.deep, px.aa);
}

// The bow and the width at `along`, in three straight lengths so that the outline has corners.
fn profile(along: f32) -> vec2f {
    let ends = (clamp(floor(along * 3.0), 0.0, 2.0) + vec2f(0.0, 1.0)) / 3.0;
    let bow = 4.0 * ends * (1.0 - ends);
    let girth = (1.0 - ends * ends) * (1.0 - 0.1 * ends);
    return mix(vec2f(bow.x, girth.x), vec2f(bow.y, girth.y), 3.0 * (along - ends.x));
}

fn tusk(at: vec2f, index: u32, px: Pixel, p: Params) -> Sample {
    let design = TUSKS[index];
    let start = select(0.08 - 0.1 * abs(design.x), 0.0, index > 4u);
    let grown = fx_overshoot(fx_linear(start, start + 0.22, px.t));
    let root = vec2f(select(0.36, 0.6, index > 6u) * design.x, select(0.02, -0.015, index > 4u));
    let run = (design.xy * p.reach - root) * grown;
    let q = fx_local(at, root, run);
    let along = q.x / max(length(run), 1e-3);
    let shape = profile(along);
    let half_width = shape.y * design.w * p.width * (0.5 + 0.5 * grown);
    let offset = q.y - shape.x * design.z * p.curve * grown;
    let d = max(0.9 * (abs(offset) - half_width), -0.02 - q.x + 0.35 * abs(offset));
    if d > 0.02 || along > 1.03 || grown < 0.01 {
        return fx_sample();
    }
    // Three long faces, split by ridges that wander, and cut across on the slant.
    let across = offset / max(half_width, 1e-3);
    let wander = 1.1 * abs(fract(along * 1.5 + 0.5 * f32(index)) - 0.5);
    let past_ridges = (vec2f(0.7 - wander, wander - 0.55) - across) * half_width;
    let face = fx_fill(-past_ridges.x, px.aa) + fx_fill(-past_ridges.y, px.aa);
    let cut = floor(along * 3.0 + 0.7 * across * (2.0 * abs(round(face) - 1.0) - 1.0) + 0.3 * f32(index));
    let facet = fx_random(px.seed + index, u32(cut + 4.0) * 3u + u32(round(face)));
    var light = 0.56 - 0.27 * face + 0.26 * facet + 0.3 * along - 0.22 * fx_linear(0.35, 0.0, along);
    // The back row is darker at its foot, so that the front row stands out.
    light += 0.08 * f32(index > 4u) - 0.3 * f32(index < 3u) * fx_linear(0.6, 0.15, along);
    let back_light = fx_fill((across + 0.85) * half_width - 0.004, px.aa);
    let ridge = fx_fill(abs(past_ridges.x) - 0.003, px.aa) * fx_linear(0.1, 0.5, along);
    let glint = fx_fill(abs(at.y + 0.6 * at.x - 3.2 * (px.t - 0.3)) - 0.045, px.aa) * f32(px.t > 0.33);
    let height = 0.2 + 0.025 * f32(index) + 6.0 * half_width * min(1.0 - abs(across), 0.6 + 0.2 * facet);
    return frozen(d, light + 0.3 * back_light + 0.35 * ridge + 0.25 * glint, height, px, p);
}

// Cracks whiten the fan for a frame. After the break only the stubs at its foot stand, and they sink.
fn fan(px: Pixel, p: Params) -> Sample {
    let sunk = fx_linear(BREAK + 0.05, 1.0, px.t);
    var s = fx_sample();
    for (var i = select(7u, 0u, px.t < BREAK); i < 10u; i++) {
        s = fx_over(tusk(px.pos + vec2f(0.0, 0.17 * sunk), i, px, p), s);
    }
    if s.alpha > 0.0 && px.t > BREAK - 0.07 && px.t < BREAK {
        let cell = fx_cells(fx_rotate(px.pos, 0.4) * vec2f(1.0, 0.55) / p.shard_size, 1.0, px.seed);
        s.color = mix(s.color, 0.85 * FROST, fx_fill(cell.border * p.shard_size - 0.002, 0.7 * px.aa));
    }
    return fx_mask(s, fx_fill(-0.035 - px.pos.y, px.aa));
}

// A piece of a tusk, flung point first away from the heart of the fan. It tumbles as it slows.
fn shard(index: u32, px: Pixel, p: Params) -> Sample {
    let luck = fx_random4(px.seed + 1u, index);
    let age = fx_linear(BREAK, 1.0, px.t);
    let along = (f32(index / 7u) + 1.0) / 4.0;
    let start = TUSKS[index % 7u].xy * p.reach * vec2f(0.2 + 0.6 * along, 0.3 + 0.55 * along);
    let heading = fx_rotate(fx_unit(vec2f(start.x, max(start.y - 0.17, 0.0))), 0.6 * luck.x - 0.3);
    let end = vec2f(0.0, 0.28) + heading * vec2f(0.43, 0.57) * mix(0.5 + 0.35 * luck.y, 0.98, along);
    let centre = mix(start, end, 1.0 - exp(-3.2 * age)) - vec2f(0.0, 0.1 * fx_ease_in(age));
    let left = fx_linear(0.75 + 0.45 * luck.w, 0.15, age);
    let size = p.shard_size * mix(2.0, 0.6, along) * (0.7 + 0.5 * luck.z) * left;
    if size < 0.01 || distance(px.pos, centre) > size + 0.02 {
        return fx_sample();
    }
    let q = fx_rotate(fx_local(px.pos, centre, heading), (6.0 * luck.y - 3.0) * age * age);
    let skewed = vec2f(q.x + 0.7 * q.y, q.y);
    let d = fx_diamond(skewed, size * vec2f(select(0.6, 1.0, skewed.x > 0.0), 0.38));
    let light = 0.3 + 0.33 * fx_fill(q.y * heading.x, px.aa) + 0.22 * fx_fill(-skewed.x, px.aa) + 0.1 * along;
    return frozen(d, light, 0.3 - 12.0 * d, px, p);
}

// A star of frost on the ground, which warns of the eruption and thaws last.
fn rime(px: Pixel, p: Params) -> Sample {
    let q = fx_sector(px.pos * vec2f(1.0, 5.5), 14.0);
    let size = fx_ease_out(0.12 + 4.0 * px.t) * (1.0 - fx_ease_in(fx_linear(0.5, 1.0, px.t)));
    let d = 0.5 * fx_diamond(q.xy, vec2f(0.09, fx_between(px.seed, u32(q.z), 0.32, 0.44) * size));
    return frozen(d + px.aa, select(0.5, 0.75, q.x < 0.0), 0.15 * fx_dome(d, 0.03), px, p);
}

fn splinters(px: Pixel, p: Params) -> Sample {
    var burst = fx_emitter(vec2f(0.0, 0.3), px.seed);
    burst.speed = vec2f(1.4, 2.4);
    burst.spread = 1.4;
    let d = fx_shards(px.pos, burst, 10u, 0.8 * px.t - 0.05, 1.5);
    return frozen(d + 0.002, 0.8, 0.5 * fx_dome(d, 0.012), px, p);
}

fn effect(px: Pixel, p: Params) -> Sample {
    var s = fx_over(fan(px, p), fx_over(splinters(px, p), rime(px, p)));
    for (var i = 0u; i < 28u && px.t > BREAK; i++) {
        s = fx_over(shard(27u - i, px, p), s);
    }
    if px.t > BREAK && px.t < BREAK + 0.09 {
        let ray = fx_sector(px.pos - vec2f(0.0, 0.3), 9.0);
        let flash = fx_diamond(ray.xy, vec2f(0.024, 0.25 + 0.1 * sin(2.4 * ray.z)));
        s = fx_over(frozen(flash, 0.7 - 35.0 * flash, 0.6, px, p), s);
    }
    return s;
}
