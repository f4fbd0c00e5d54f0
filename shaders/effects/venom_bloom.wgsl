//! A swollen purple pod bursts into a crown of green venom that droops, tears and rains into a puddle.
//! @tags poison, venom, acid, splash, pod, toxic, slime
//! @frames 16 @glow 0.03 0.5

struct Params {
    /// The pod's radius just before it bursts, in frame heights.
    /// @default 0.22 @range 0.1..0.26
    pod_size: f32,
    /// The height of the crown's rim, in frame heights.
    /// @default 0.38 @range 0.2..0.42
    crown_height: f32,
    /// How far the points of the crown sag, in frame heights.
    /// @default 0.3 @range 0..0.6
    droop: f32,
    /// The liquid.
    /// @default #8be014 @color
    venom: vec3f,
    /// The husk, and the venom's shadows.
    /// @default #7a2a78 @color
    plum: vec3f,
}

const BURST = 0.3;
const SHINE = vec3f(0.89, 1.0, 0.35);
const SEPAL_TIPS = array(vec2f(-0.34, 0.06), vec2f(0.35, 0.09), vec2f(-0.19, -0.035), vec2f(0.17, -0.04));

// Liquid is a vec3f: z is the signed distance, and xy points out of the shape so that its lip can gleam.
fn merge(a: vec3f, b: vec3f, blend: f32) -> vec3f {
    return vec3f(mix(a.xy, b.xy, fx_linear(-blend, blend, a.z - b.z)), fx_melt(a.z, b.z, blend));
}

fn wet(liquid: vec3f, light: f32, px: Pixel, p: Params) -> Sample {
    let d = liquid.z;
    let facing = dot(liquid.xy, FX_LIGHT);
    let gleam = fx_fill(abs(d + 0.012) - 0.007 * (2.5 * facing - 1.5), px.aa) * fx_linear(0.4, 0.7, facing);
    let value = mix(light, 0.56 + 0.18 * facing, fx_linear(-0.03, -0.018, d)) + 0.3 * gleam;
    let color = fx_ramp4(0.14 * p.plum, p.venom * vec3f(0.1, 0.24, 1.5), 0.9 * p.venom, SHINE, value);
    let height = 0.5 * fx_dome(d, 0.03) + 0.4 * light * fx_dome(d, 0.06);
    let body = fx_glowing(color, 1.0, height, 0.25 * fx_linear(0.5, 0.9, value));
    return fx_outlined(body, d, px.aa, 0.14 * p.plum, px.aa);
}

fn husk(d: f32, light: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let color = fx_ramp(0.14 * p.plum, p.plum, mix(2.2 * p.plum, SHINE, 0.2), light);
    return fx_outlined(fx_paint(color, 1.0, height), d + px.aa, px.aa, 0.14 * p.plum, px.aa);
}

// It stretches, then squats wide just before it goes, and venom shows between its ribs.
fn pod(ripe: f32, px: Pixel, p: Params) -> Sample {
    let squash = 1.0 + 0.16 * ripe * sin(9.0 * ripe - 0.6);
    let radii = p.pod_size * (0.45 + 0.6 * ripe) * vec2f(squash, 1.05 / squash);
    let q = px.pos / radii - vec2f(0.0, 0.92);
    let tip = fx_taper(fx_line(q, vec2f(0.0, 0.6), vec2f(0.2, 1.5)), 0.3, 0.0);
    let d = fx_melt(length(q) - 1.0, tip, 0.35) * radii.x;
    let girth = fx_sqrt(1.0 - q.y * q.y);
    let rib = fract(asin(clamp(q.x / max(girth, 0.25), -1.0, 1.0)) * 1.35 + 0.3) - 0.5;
    let split = (0.5 - abs(rib)) * radii.x - (0.045 * ripe * ripe + 0.008) * girth * girth + 0.003;
    let light = fx_lit(vec3f(q.x + 0.9 * rib, q.y, fx_sqrt(1.0 - dot(q, q)) + 0.1));
    let skin = 0.8 * light * fx_linear(-0.01, 0.015, split) + 0.3 * fx_smooth(0.93, 0.97, light);
    let height = fx_dome(d, radii.x) * (0.9 - 0.7 * rib * rib);
    let glow = fx_ramp(0.3 * p.venom, 0.8 * p.venom, SHINE, 0.3 - 24.0 * split);
    let seam = fx_glowing(glow, fx_fill(max(split, d + 0.012), px.aa), height, 0.2);
    return fx_over(seam, husk(d, skin, height, px, p));
}

// A sepal cups the pod, is blown flat, and shrivels.
fn sepal(open_tip: vec2f, px: Pixel, p: Params) -> Sample {
    let blown = fx_overshoot(fx_linear(BURST - 0.02, BURST + 0.14, px.t));
    let size = mix(0.5 + 0.9 * min(px.t, BURST), 1.0, blown) * (1.0 - fx_ease_in((px.t - 0.55) / 0.45));
    let tip = (open_tip + vec2f(0.0, 0.1 * (1.0 - blown))) * size;
    let path = fx_curve(px.pos, vec2f(0.0), vec2f(0.55 * tip.x, mix(-0.04, 0.13 * size + tip.y, blown)), tip);
    let d = fx_blade(path, 0.042 * size, 0.45);
    let upper = fx_fill(-path.side * sign(tip.x) * path.distance, px.aa);
    return husk(d, 0.2 + 0.3 * upper + 0.3 * path.along, 0.6 * fx_linear(0.0, -0.04, d), px, p);
}

// One point of the crown: it arcs out from the rim, ends in a bead, and snaps behind it.
fn jet(at: vec2f, outward: f32, reach: f32, age: f32, p: Params) -> vec3f {
    let thrown = reach * fx_ease_out(0.3 + 2.2 * age);
    let bend = thrown * vec2f(0.5 * outward, 0.85 - 0.6 * age);
    let tip = thrown * vec2f(0.8 * outward, 1.0 - 0.3 * abs(outward)) - vec2f(0.0, 2.1 * p.droop * age * age);
    let path = fx_curve(at, vec2f(0.0), bend, tip);
    let width = mix(0.034, 0.009, fx_ease_out(path.along)) - 0.2 * max(age - 0.5, 0.0) * (1.1 - path.along);
    let stem = vec3f(fx_unit(at - fx_bezier(vec2f(0.0), bend, tip, path.along)), path.distance - width);
    let bead = reach * min(0.04 + 0.2 * age, 0.13) - 0.3 * max(age - 0.75, 0.0);
    return merge(stem, vec3f(fx_unit(at - tip), distance(at, tip) - bead), 0.035);
}

// Half of the splash: a flared wall with jets on its rim. `side` is 1 for the far half, -1 for the near.
fn crown(side: f32, age: f32, px: Pixel, p: Params) -> Sample {
    let top = p.crown_height * (fx_ease_out(0.25 + 3.0 * age) - 0.85 * fx_smooth(0.3, 1.1, age));
    let radius = mix(0.15, 0.24, fx_ease_out(1.8 * age));
    let rim = top + 0.36 * side * fx_sqrt(radius * radius - px.pos.x * px.pos.x);
    let up = saturate(px.pos.y / max(top, 0.01));
    let girth = radius * (0.48 + 0.52 * fx_ease_in(up) + 0.3 * fx_ease_in(1.0 - 2.5 * up));
    let flank = vec3f(sign(px.pos.x) * 0.8, -0.6 * up, (abs(px.pos.x) - girth) * (1.0 - 0.4 * up));
    // Merging two outsides keeps what is inside both.
    var liquid = -merge(-flank, -vec3f(0.0, 1.0, max(px.pos.y - rim + 0.015, -px.pos.y)), 0.02);
    let torn = fx_linear(0.25, 0.95, age);
    if torn > 0.0 && liquid.z < 0.08 {
        let cell = fx_cells(vec2f(px.pos.x * 9.0, (px.pos.y - top) * 6.5 + side), 0.8, px.seed);
        let hole = (length(cell.to_centre) + 0.15 - torn * fx_between(cell.id, 0u, 0.9, 1.5)) / 9.0;
        liquid = -merge(-liquid, vec3f(-fx_unit(cell.to_centre), hole), 0.015);
    }
    let streaks = fx_noise(vec2f(3.5 * px.pos.x / girth, 1.2 * up - 2.0 * age), px.seed);
    let outer = 0.3 + 0.42 * up - 0.12 * px.pos.x / girth + 0.22 * streaks;
    let inner = 0.38 * fx_linear(rim - 0.17, rim, px.pos.y) + 0.12 * streaks;
    let light = mix(0.6, select(outer, inner, side > 0.0), fx_linear(0.005, -0.015, liquid.z));
    for (var i = 0.0; i < 5.0 + side; i += 1.0) {
        let around = fx_direction(side * (0.38 - 0.17 * side + (0.615 - 0.065 * side) * i));
        let at = px.pos - vec2f(0.88 * radius * around.x, top + 0.36 * radius * around.y - 0.03);
        let reach = (0.16 + 0.09 * fract(0.618 * i + 0.7)) * (1.0 + 0.25 * around.y);
        if abs(at.x - 0.4 * reach * around.x) < 0.2 {
            liquid = merge(liquid, jet(at, around.x, reach, age, p), 0.06 - 0.05 * torn);
        }
    }
    liquid.z = max(liquid.z + 0.02 * fx_ease_in(torn), -0.03 - px.pos.y);
    return wet(liquid, fx_bands(light + 0.55 * fx_linear(0.16, 0.0, age), 6.0, 0.3), px, p);
}

// The drops, and the puddle that they fall into.
fn rain(age: f32, px: Pixel, p: Params) -> Sample {
    var burst = fx_emitter(vec2f(0.0, 0.36), px.seed);
    burst.speed = vec2f(1.4, 3.0);
    burst.spread = 1.1;
    burst.gravity = vec2f(0.0, -3.8);
    let drops = fx_streaks(px.pos, burst, 10u, 0.85 * age, 0.06);
    let grain = fx_noise(px.pos * vec2f(9.0, 26.0), px.seed);
    let pool = fx_ellipse(px.pos, vec2f(0.38, 0.05) * fx_ease_out(0.2 + age)) + 0.04 * age * grain;
    let d = min(drops, fx_erode(pool, grain, fx_linear(0.68, 1.0, age), 0.056));
    return wet(vec3f(0.0, clamp(40.0 * px.pos.y, -1.0, 0.7), d), 0.4 + 0.2 * grain, px, p);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let age = fx_linear(BURST, 1.0, px.t);
    var s = fx_sample();
    if px.t < BURST {
        s = pod(px.t / BURST, px, p);
    } else {
        s = fx_over(crown(-1.0, age, px, p), fx_over(crown(1.0, age, px, p), rain(age, px, p)));
    }
    for (var i = 0u; i < 4u && px.pos.y < 0.25; i++) {
        s = fx_over(sepal(SEPAL_TIPS[i], px, p), s);
    }
    return s;
}
