//! A swollen purple pod bursts into a crown of green venom that droops, tears and rains into a puddle.
//! @tags poison, venom, acid, splash, pod, toxic, slime
//! @frames 16
//! @glow 0.03 0.5

struct Params {
    /// The pod's radius just before it bursts, in frame heights.
    /// @default 0.22 @range 0.1..0.26
    pod_size: f32,
    /// The height of the crown's rim, in frame heights.
    /// @default 0.38 @range 0.2..0.42
    crown_height: f32,
    /// The radius of the crown's rim, in frame heights.
    /// @default 0.24 @range 0.14..0.27
    crown_radius: f32,
    /// How far the points of the crown sag, in frame heights.
    /// @default 0.3 @range 0..0.6
    droop: f32,
    /// How many drops the burst throws.
    /// @default 10 @range 0..24
    drops: u32,
    /// Wet highlights.
    /// @default #f2ffa0 @color
    shine: vec3f,
    /// The venom.
    /// @default #8be014 @color
    venom: vec3f,
    /// The husk, and the venom's shadows.
    /// @default #7a2a78 @color
    plum: vec3f,
}

const BURST = 0.3;

// Liquid is a vec3f: xy points out of the shape, and z is the signed distance.
fn blob(offset: vec2f, radius: f32) -> vec3f {
    return vec3f(fx_unit(offset), length(offset) - radius + select(9.0, 0.0, radius > 0.0));
}

fn merge(a: vec3f, b: vec3f, blend: f32) -> vec3f {
    return vec3f(mix(a.xy, b.xy, fx_linear(-blend, blend, a.z - b.z)), fx_melt(a.z, b.z, blend));
}

fn clip(a: vec3f, b: vec3f, blend: f32) -> vec3f {
    return -merge(-a, -b, blend);
}

fn slime(light: f32, p: Params) -> vec3f {
    return fx_ramp4(0.14 * p.plum, p.venom * vec3f(0.1, 0.24, 1.5), 0.9 * p.venom, p.shine, light);
}

fn wet(liquid: vec3f, light: f32, px: Pixel, p: Params) -> Sample {
    let d = liquid.z;
    let facing = dot(liquid.xy, vec2f(-0.55, 0.83));
    let lip = fx_linear(-0.03, -0.018, d);
    let gleam = fx_fill(abs(d + 0.012) - 0.007 * (2.5 * facing - 1.5), px.aa) * fx_linear(0.4, 0.7, facing);
    let value = (mix(light, 0.56 + 0.18 * facing, lip) + 0.3 * gleam) * fx_fill(d, px.aa);
    let height = 0.5 * fx_dome(d, 0.03) + 0.4 * light * fx_dome(d, 0.06);
    return fx_glowing(slime(value, p), fx_fill(d - px.aa, px.aa), height, 0.25 * fx_linear(0.5, 0.9, value));
}

fn husk(light: f32, p: Params) -> vec3f {
    return fx_ramp(0.14 * p.plum, p.plum, mix(2.2 * p.plum, p.shine, 0.2), light);
}

fn pod(px: Pixel, p: Params) -> Sample {
    let ripe = px.t / BURST;
    if ripe > 1.0 {
        return fx_sample();
    }
    // It stretches, then squats wide just before it goes.
    let squash = 1.0 + 0.16 * ripe * sin(9.0 * ripe - 0.6);
    let radii = p.pod_size * (0.45 + 0.6 * ripe) * vec2f(squash, 1.05 / squash);
    var q = (px.pos - vec2f(0.0, 0.92 * radii.y)) / radii;
    q.x -= 0.12 * max(q.y, 0.0) * q.y;
    let girth = fx_sqrt(1.0 - q.y * q.y);
    let tip = fx_taper(fx_line(q, vec2f(0.0, 0.6), vec2f(0.0, 1.5)), 0.3, 0.0);
    let d = fx_melt(length(q) - 1.0, tip, 0.35) * radii.x;
    let rib = fract(asin(clamp(q.x / max(girth, 0.25), -1.0, 1.0)) * 1.35 + 0.3) - 0.5;
    let normal = vec3f(q + vec2f(0.9 * rib, 0.0), fx_sqrt(1.0 - dot(q, q)) + 0.1);
    let light = fx_lit(normal);
    let split = (0.5 - abs(rib)) * radii.x - (0.045 * ripe * ripe + 0.008) * girth * girth + 0.003;
    let seam = fx_fill(split + 0.006 * fx_noise(q * 4.0, px.seed), px.aa) * fx_fill(d + 0.008, px.aa);
    let skin = husk(0.8 * light * fx_linear(-0.01, 0.015, split) + 0.3 * fx_smooth(0.93, 0.97, light), p);
    let color = mix(skin * fx_fill(d + 0.5 * px.aa, px.aa), slime(0.55 - 14.0 * split, p), seam);
    let height = fx_dome(d, radii.x) * (0.9 - 0.7 * rib * rib);
    return fx_glowing(color, fx_fill(d, px.aa), height, 0.35 * seam);
}

// Sepals cup the pod, are blown flat, and shrivel.
fn petals(px: Pixel, p: Params) -> Sample {
    const TIPS = array(vec2f(-0.34, 0.06), vec2f(0.35, 0.09), vec2f(-0.19, -0.035), vec2f(0.17, -0.04));
    let blown = fx_overshoot(fx_linear(BURST - 0.02, BURST + 0.14, px.t));
    let size = mix(0.5 + 0.9 * min(px.t, BURST), 1.0, blown) * (1.0 - fx_ease_in(fx_linear(0.55, 1.0, px.t)));
    var s = fx_sample();
    for (var i = 0u; i < 4u && px.pos.y < 0.25; i++) {
        let tip = (TIPS[i] + vec2f(0.0, 0.1 * (1.0 - blown))) * size;
        let bend = vec2f(0.55 * tip.x, mix(-0.04, 0.13 * size + tip.y, blown));
        let path = fx_curve(px.pos, vec2f(0.0, 0.01), bend, tip);
        let d = fx_blade(path, 0.042 * size, 0.45);
        let upper = fx_fill(-path.side * sign(tip.x) * path.distance, px.aa);
        let light = (0.2 + 0.3 * upper + 0.3 * path.along) * fx_fill(d + px.aa, px.aa);
        s = fx_over(fx_paint(husk(light, p), fx_fill(d, px.aa), 0.6 * fx_linear(0.0, -0.04, d)), s);
    }
    return s;
}

// One point of the crown: a jet that arcs out from the rim, ends in a bead, and snaps behind it.
fn jet(at: vec2f, root: vec2f, outward: f32, reach: f32, age: f32, p: Params) -> vec3f {
    let thrown = reach * fx_ease_out(0.3 + 2.2 * age);
    let bend = root + thrown * vec2f(0.5 * outward, 0.85 - 0.6 * age);
    let crest = root + thrown * vec2f(0.8 * outward, 1.0 - 0.3 * abs(outward));
    let tip = vec2f(crest.x, max(crest.y - 2.2 * p.droop * age * age, 0.0));
    let snapped = fx_linear(0.5, 0.85, age);
    let path = fx_curve(at, root, bend, tip);
    let gathered = 0.07 * reach * min(3.0 * age, 1.0) * fx_ease_in(path.along);
    let width = mix(0.034, 0.006, fx_ease_out(path.along)) + gathered - 0.06 * snapped * (1.2 - path.along);
    let stem = vec3f(fx_unit(at - fx_bezier(root, bend, tip, path.along)), path.distance - width);
    let bead = reach * mix(0.04, 0.13, fx_linear(0.05, 0.45, age)) * fx_linear(0.98, 0.75, age);
    return merge(stem, blob(at - tip, bead), 0.025);
}

// The far or the near half of the splash: a flared wall with jets along its rim.
fn crown(near: bool, px: Pixel, p: Params) -> Sample {
    let age = fx_linear(BURST, 1.0, px.t);
    if age <= 0.0 {
        return fx_sample();
    }
    let top = p.crown_height * (fx_ease_out(0.25 + 3.0 * age) - 0.85 * fx_smooth(0.3, 1.1, age));
    let radius = p.crown_radius * (0.62 + 0.38 * fx_ease_out(1.8 * age));
    let tilt = select(0.36, -0.36, near) * radius;
    let up = saturate(px.pos.y / max(top, 0.01));
    let girth = radius * (0.48 + 0.52 * up * up * up + 0.3 * fx_ease_in(1.0 - 2.5 * up));
    let across = px.pos.x / girth;
    let rim = top + tilt * fx_sqrt(1.0 - px.pos.x * px.pos.x / (radius * radius));
    var liquid = vec3f(sign(px.pos.x) * 0.8, -0.6 * up, (abs(px.pos.x) - girth) * (1.0 - 0.4 * up));
    let foot = 0.025 * (across * across - 1.0);
    liquid = clip(liquid, vec3f(0.0, 1.0, max(px.pos.y - rim + 0.015, foot - px.pos.y)), 0.02);

    // The wall tears into holes that widen until only strands are left.
    let torn = fx_linear(0.25, 0.95, age);
    if torn > 0.0 && liquid.z < 0.08 {
        let cell = fx_cells(vec2f(px.pos.x * 9.0, (px.pos.y - top) * 6.5), 0.8, px.seed + u32(near));
        let hole = torn * fx_between(cell.id, 0u, 0.9, 1.5) - 0.15;
        let edge = mix(hole - length(cell.to_centre), cell.border + hole - 0.6, 0.5 * torn);
        liquid = clip(liquid, vec3f(fx_unit(cell.to_centre), edge / 9.0), 0.015);
        liquid.z += 0.03 * torn * torn * torn;
    }
    let wall = fx_linear(0.005, -0.015, liquid.z);
    let count = select(6u, 4u, near);
    for (var i = 0u; i < count; i++) {
        let r = fx_random4(px.seed + u32(near), i);
        let around = fx_direction(select(0.2 + 0.55 * f32(i), 0.55 + 0.68 * f32(i), near) + 0.2 * r.x - 0.1);
        let root = vec2f(0.88 * radius * around.x, top + tilt * around.y - 0.03);
        let uneven = fract(0.618 * f32(i) + 0.2 * r.y + 0.6);
        let reach = (0.16 + 0.09 * uneven) * select(1.0 + 0.25 * around.y, 0.78, near);
        if abs(px.pos.x - root.x - 0.4 * reach * around.x) < 0.2 {
            let point = jet(px.pos, root, around.x, reach, age * (0.9 + 0.2 * r.z), p);
            liquid = merge(liquid, point, 0.06 - 0.05 * torn);
        }
    }
    let streaks = fx_noise(vec2f(3.5 * across, 1.2 * up - 2.0 * age), px.seed);
    let outer = 0.3 + 0.42 * up - 0.12 * across + 0.22 * streaks;
    let inner = 0.38 * fx_linear(rim - 0.17, rim, px.pos.y) + 0.12 * streaks;
    let flash = fx_linear(0.16, 0.0, age);
    let light = mix(0.6, select(inner, outer, near), wall) + 0.55 * flash;
    return wet(liquid, fx_bands(light, 6.0, 0.3), px, p);
}

fn puddle(px: Pixel, p: Params) -> Sample {
    let age = fx_linear(BURST, 1.0, px.t);
    if age <= 0.0 || px.pos.y > 0.12 {
        return fx_sample();
    }
    let grain = fx_noise(px.pos * vec2f(9.0, 26.0), px.seed);
    let pool = fx_ellipse(px.pos, vec2f(0.38, 0.05) * fx_ease_out(0.2 + age)) + 0.024 * grain;
    let d = fx_erode(pool, grain, fx_linear(0.72, 1.0, age), 0.052);
    return wet(vec3f(fx_unit(px.pos * vec2f(1.0, 30.0)), d), 0.4 + 0.2 * grain, px, p);
}

fn drops(px: Pixel, p: Params) -> Sample {
    var burst = fx_emitter(vec2f(0.0, 0.3), px.seed);
    burst.scatter = vec2f(0.08, 0.05);
    burst.birth = vec2f(BURST - 0.04, BURST);
    burst.speed = vec2f(2.3, 4.2);
    burst.spread = 1.15;
    burst.drag = 5.0;
    burst.gravity = vec2f(0.0, -6.5);
    burst.life = vec2f(0.6, 0.85);
    burst.size = vec2f(0.009, 0.026);
    var liquid = vec3f(0.0, 0.0, 9.0);
    for (var i = 0u; i < p.drops && px.t > BURST; i++) {
        let drop = fx_particle(burst, i, px.t);
        liquid = merge(liquid, vec3f(fx_unit(px.pos - drop.pos), fx_streak(px.pos, drop, 0.045)), 0.005);
    }
    return fx_mask(wet(liquid, 0.7, px, p), fx_inside_frame(px, 4.5));
}

// Scraps of husk, blown clear by the burst.
fn scraps(px: Pixel, p: Params) -> Sample {
    var burst = fx_emitter(vec2f(0.0, 0.26), px.seed + 9u);
    burst.birth = vec2f(BURST - 0.05);
    burst.speed = vec2f(3.2, 4.0);
    burst.spread = 3.2;
    burst.drag = 10.0;
    burst.gravity = vec2f(0.0, -5.0);
    burst.life = vec2f(0.35, 0.5);
    burst.size = vec2f(0.018, 0.03);
    let d = select(9.0, fx_shards(px.pos, burst, 6u, px.t, 1.0), px.t > BURST);
    return fx_paint(husk(0.7 * fx_dome(d, 0.012), p), fx_fill(d - 0.003, px.aa), 0.5 * fx_dome(d, 0.02));
}

fn effect(px: Pixel, p: Params) -> Sample {
    var s = fx_over(crown(false, px, p), fx_over(drops(px, p), puddle(px, p)));
    s = fx_over(scraps(px, p), fx_over(crown(true, px, p), s));
    return fx_over(petals(px, p), fx_over(pod(px, p), s));
}
