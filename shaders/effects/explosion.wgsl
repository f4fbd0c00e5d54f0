//! A billowing fireball that throws sparks, cools to dark smoke and breaks apart.
//! @tags explosion, fireball, blast, bomb, fire, smoke, impact
//! @frames 16
//! @glow 0.05 0.5
//! @depth 0.14

struct Params {
    /// Overall size.
    /// @default 1 @range 0.3..1.05
    size: f32,
    /// How long the fire lasts before it turns to smoke.
    /// @default 1 @range 0.3..2
    burn: f32,
    /// How lumpy the billows are.
    /// @default 1 @range 0..1.6
    billow: f32,
    /// How far the smoke climbs, in frame heights.
    /// @default 0.05 @range 0..0.07
    rise: f32,
    /// How many sparks it throws.
    /// @default 12 @range 0..40
    sparks: u32,
    /// The hottest fire.
    /// @default #ffd23c @color
    hot: vec3f,
    /// The body of the fire.
    /// @default #f2590a @color
    fire: vec3f,
    /// Fire that is nearly out.
    /// @default #7a0f0a @color
    ember: vec3f,
    /// The lit side of the smoke.
    /// @default #8a807e @color
    smoke: vec3f,
}

const ORIGIN = vec2f(0.0, 0.37);
const LOBES = 13u;

// Most of the growth comes in one punch, and then it only drifts.
fn swell(t: f32) -> f32 {
    return 0.82 * (1.0 - exp(-16.0 * (t - 0.01))) + 0.2 * t;
}

// Lobes on a golden spiral over a dome, in units of the ball's radius. Buds roll outward over each lobe.
// A puff's value is its heat.
fn heap(q: vec2f, lump: f32, t: f32, seed: u32) -> fx_Cloud {
    var cloud = fx_cloud();
    for (var i = 0u; i < LOBES; i++) {
        let r = fx_random4(seed, i);
        let out = sqrt((f32(i) + 0.2) / f32(LOBES));
        let place = fx_direction(2.4 * f32(i) + 0.4 * r.x) * out * (0.58 + 0.12 * r.y);
        let centre = vec3f(place, 0.55 * fx_sqrt(1.0 - out * out));
        let radius = mix(0.38, 0.22, out * (0.3 + 0.7 * r.y));
        let heat = 0.3 * fract(0.618 * f32(i) + 0.8) - 0.3 * out * out;
        if distance(q, place) < 1.6 * radius + 0.1 {
            cloud = fx_puff(cloud, q, centre, radius * lump, heat);
            for (var bud = 0u; bud < 5u; bud++) {
                let b = fx_random4(seed + 1u + i, bud);
                let start = vec3f(fx_direction(1.26 * f32(bud) + 6.0 * r.z + 0.6 * b.x), 1.1 * b.y);
                let on_lobe = fx_unit3(start + vec3f(1.1 * place, -0.6) * t) * 0.74 * radius;
                let girth = radius * (0.36 + 0.22 * b.z) * lump;
                cloud = fx_puff(cloud, q, centre + on_lobe, girth, heat - 0.2 * b.w);
            }
        }
    }
    return cloud;
}

fn fireball(at: vec2f, px: Pixel, p: Params) -> Sample {
    let t = px.t;
    let radius = 0.425 * swell(t);
    let q = (at - vec2f(0.0, p.rise * t * t)) / radius;
    if length(q) > 1.3 {
        return fx_sample();
    }
    let rolled = q * (1.0 - 0.25 * t) - vec2f(0.0, 0.2 * t);
    let curl = fx_curl(rolled * 2.5, px.seed) * 0.035 * fx_ease_in(t);
    let lumps = fx_billow(fx_wobble(rolled + curl, 0.09, 3.5, px.seed) * 7.0, px.seed);
    let churn = fx_fbm((rolled + 2.0 * curl) * 2.4 + 0.12 * lumps.xy, 4u, px.seed + 2u);
    let bump = p.billow * (lumps.z - 0.8);
    let cloud = heap(q + curl, 1.0 + 0.25 * bump, t, px.seed);
    let normal = fx_unit3(cloud.normal + vec3f(0.45 * p.billow * lumps.xy + 0.3 * q, 0.1));

    let shade = fx_lit(normal) * saturate(0.4 + 0.55 * cloud.depth + 0.3 * q.y + 0.4 * bump);
    // Fire shows where we look straight into a billow; at a grazing angle we see only its cooler skin.
    let age = t / p.burn;
    let relief = 1.15 * (normal.z - 0.76) + 0.25 * bump - 0.3 * normal.y * fx_smooth(0.1, 0.4, age);
    let pockets = (0.6 + 1.4 * min(age, 0.5)) * (cloud.value + 0.55 * churn);
    let heat = 1.32 * exp(-2.7 * age) - 1.15 * age * age + relief + pockets;
    // Soot is blackest beside the fire, and pales as it cools.
    let soot = p.smoke * mix(0.015, mix(0.12, 0.35 + t, fx_smooth(0.3, -0.5, heat)), shade);
    let flame = mix(fx_ramp4(soot, p.ember, p.fire, p.hot, heat), vec3f(1.0), fx_linear(1.05, 1.8, heat));

    // Old smoke tears open from below, and from its thin places.
    let density = 0.5 + 0.45 * churn + 0.12 * q.y + 0.15 * dot(q, q) + 0.2 * normal.y;
    let worn = mix(-0.25, 0.72, fx_linear(0.45, 1.0, t));
    let outline = fx_fill(cloud.distance * radius, px.aa / p.size * (1.0 + 4.0 * t * t));
    let alpha = outline * fx_smooth(worn, worn + 0.35, density);
    let height = saturate(0.1 + 0.8 * max(cloud.depth, 0.0) + 0.08 * bump);
    return fx_glowing(flame, alpha, height, 0.16 * fx_smooth(0.2, 0.6, heat));
}

// The spikes of the first instant.
fn flash(at: vec2f, px: Pixel, p: Params) -> Sample {
    let age = fx_linear(0.0, 0.17, px.t);
    let wedge = fx_sector(fx_rotate(at, 0.2), 11.0);
    let reach = fx_between(px.seed, u32(wedge.z), 0.2, 0.43) * (0.5 + 0.5 * fx_ease_out(age));
    let ray = fx_line(wedge.xy, vec2f(0.0), vec2f(0.0, reach));
    let d = fx_taper(ray, 0.075 * (1.0 - age * age), 0.0);
    let color = fx_ramp(p.fire, p.hot, vec3f(1.0), -d * 22.0);
    return fx_glowing(color, fx_fill(d, px.aa / p.size) * f32(age < 1.0), 0.2 * fx_dome(d, 0.03), 0.15);
}

fn debris(at: vec2f, px: Pixel, p: Params) -> Sample {
    var burst = fx_emitter(vec2f(0.0), px.seed);
    burst.spread = 4.4;
    burst.speed = vec2f(3.2, 3.8);
    burst.drag = 9.0;
    burst.gravity = vec2f(0.0, -1.2);
    burst.life = vec2f(0.6, 1.15);
    burst.size = vec2f(0.006, 0.014);
    let d = fx_streaks(at, burst, p.sparks, px.t, 0.09);
    let color = fx_ramp(p.ember, p.fire, p.hot, 0.9 - 0.6 * px.t - 30.0 * d);
    return fx_glowing(color, fx_fill(d, px.aa / p.size), 0.3, 0.4);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let at = px.pos / p.size - ORIGIN;
    let behind = fx_over(flash(at, px, p), debris(at, px, p));
    return fx_over(fireball(at, px, p), behind);
}
