//! The ground cracks in a low ring, heaves up slabs of rock and throws them through rolling dust.
//! @tags earth, quake, slam, rock, dust, shockwave, ground
//! @frames 12
//! @glow 0.025 0.6
//! @depth 0.1

struct Params {
    /// The radius of the cracked ring, in frame heights.
    /// @default 0.42 @range 0.25..0.45
    radius: f32,
    /// The size of the slabs, in frame heights.
    /// @default 0.105 @range 0.05..0.13
    slab_size: f32,
    /// How high the loose slabs fly, in frame heights.
    /// @default 0.6 @range 0.1..0.65
    toss: f32,
    /// How much dust rolls out.
    /// @default 1 @range 0..1.2
    dust: f32,
    /// How many pebbles fly.
    /// @default 12 @range 0..24
    pebbles: u32,
    /// Sunlit rock.
    /// @default #cb9448 @color
    ochre: vec3f,
    /// Shaded rock and outlines.
    /// @default #3a2216 @color
    umber: vec3f,
    /// The light in the fresh cracks.
    /// @default #ffc455 @color
    energy: vec3f,
}

const CENTRE = vec2f(0.0, 0.04);
// How much the view flattens a circle on the ground.
const FLAT = 0.26;

fn earth(light: f32, p: Params) -> vec3f {
    let shade = mix(p.umber, p.ochre * vec3f(1.0, 0.7, 0.7), 0.25);
    return fx_ramp4(p.umber, shade, p.ochre, mix(p.ochre, vec3f(1.0, 0.85, 0.55), 0.6), light);
}

// A chipped plate, cut from planes: the view enters by the last front face and leaves by the first back one.
// `pose` is its pitch, yaw and roll.
fn slab(q: vec2f, size: f32, pose: vec3f, seed: u32, px: Pixel, p: Params) -> Sample {
    // Each plane's normal and its distance: two faces, four sides and a chip.
    const PLANES = array(
        vec4f(0.0, 0.0, 1.0, 0.26), vec4f(0.0, 0.0, -1.0, 0.26), vec4f(1.0, 0.2, 0.35, 0.7),
        vec4f(-1.0, 0.25, 0.45, 0.7), vec4f(0.0, -1.0, 0.2, 0.95), vec4f(0.55, 0.85, 0.45, 0.9),
        vec4f(-0.6, 0.55, 0.7, 0.72),
    );
    if length(q) > 1.7 * size || size < 0.004 {
        return fx_sample();
    }
    var front = vec4f(0.0, 0.0, 1.0, 9.0);
    var back = vec4f(0.0, 0.0, -1.0, -9.0);
    var next = 9.0;
    for (var i = 0u; i < 7u; i++) {
        let r = fx_random4(seed, i) - 0.5;
        var n = PLANES[i].xyz + r.xyz * select(0.35, 0.1, i < 2u);
        n = vec3f(fx_rotate(n.xz, pose.y), n.y).xzy;
        n = vec3f(n.x, fx_rotate(n.yz, pose.x));
        n = fx_unit3(vec3f(fx_rotate(n.xy, pose.z), select(n.z, 0.02, abs(n.z) < 0.02)));
        let z = (size * PLANES[i].w * (1.0 + 0.3 * r.w) - dot(n.xy, q)) / n.z;
        if n.z > 0.0 {
            next = min(next, max(z, front.w));
            front = select(front, vec4f(n, z), z < front.w);
        } else {
            back = select(back, vec4f(n, z), z > back.w);
        }
    }
    let d = (back.w - front.w) / max(length(front.xy / front.z - back.xy / back.z), 0.3);
    let worn_edge = fx_linear(0.016, 0.004, next - front.w);
    let mottle = fx_noise(fx_rotate(q, -pose.z) * (2.6 / size), seed);
    let marks = 0.07 * fx_linear(0.15, 0.22, mottle) - 0.09 * fx_linear(-0.25, -0.32, mottle);
    let light = (1.05 * fx_lit(front.xyz) - 0.24) * (1.0 + 0.55 * worn_edge) + marks;
    let color = mix(0.4 * p.umber, earth(light + 1.3 * q.y, p), fx_fill(d + px.aa, px.aa));
    return fx_paint(color, fx_fill(d, px.aa), saturate(0.5 + 3.5 * front.w));
}

// Half of the ring of slabs that tip outward, and later sink: the far half or the near one.
fn heaved(near: bool, px: Pixel, p: Params) -> Sample {
    var s = fx_sample();
    for (var i = 0u; i < select(5u, 4u, near); i++) {
        let seed = px.seed + 13u * i + u32(near);
        let r = fx_random4(seed, 9u);
        let turn = (f32(i / 2u) * 0.7 + select(0.1, 0.45, near) + 0.15 * r.x) * select(1.0, -1.0, near);
        let around = fx_direction(turn) * vec2f(select(1.0, -1.0, i % 2u == 0u), 1.0);
        let foot = CENTRE + 0.66 * p.radius * around * vec2f(1.0, FLAT);
        let sunk = fx_ease_in(fx_linear(0.25, 0.82 + 0.1 * r.y, px.t));
        let up = fx_overshoot(fx_linear(0.05, 0.24, px.t)) - sunk;
        let size = p.slab_size * (0.8 + 0.35 * r.z) * select(1.0, 0.6, near);
        let roll = -around.x * (0.5 + 0.3 * px.t);
        let q = px.pos - foot - fx_rotate(vec2f(0.0, size * (2.0 * up - 1.4)), roll);
        let pose = vec3f(-0.35, 0.55 * around.x + 0.5 * r.w - 0.25, roll);
        var rock = slab(q, size * f32(up > 0.05), pose, seed, px, p);
        rock.color *= mix(0.4, 1.0, fx_linear(-0.02, 0.9 * size, px.pos.y - foot.y));
        let buried = foot.y - px.pos.y + 0.2 * abs(px.pos.x - foot.x) - 0.015;
        s = fx_over(fx_mask(rock, fx_fill(buried, px.aa)), s);
    }
    return s;
}

fn thrown(px: Pixel, p: Params) -> Sample {
    // Where each lands, its share of the toss, and its share of the size.
    const SLABS = array(
        vec3f(-0.38, 0.62, 0.6), vec3f(0.39, 0.72, 0.55), vec3f(-0.03, 0.66, 0.5),
        vec3f(-0.24, 1.0, 0.95), vec3f(0.24, 0.86, 1.1),
    );
    var s = fx_sample();
    for (var i = 0u; i < 5u; i++) {
        let age = fx_linear(0.08, 0.72 + 0.2 * SLABS[i].y, px.t);
        let flight = fx_pow(age, 0.75);
        let arc = vec2f(0.3 + 0.7 * flight, 4.0 * flight * (1.0 - flight) * p.toss);
        let centre = CENTRE + SLABS[i].xy * arc;
        let size = p.slab_size * SLABS[i].z * (1.0 - 0.5 * fx_ease_in(age)) * f32(age > 0.0 && age < 1.0);
        let pose = vec3f(-1.0 + 0.3 * age, 0.5 - 0.2 * age, -sign(SLABS[i].x) * (0.5 + 1.7 * age));
        s = fx_over(slab(px.pos - centre, size, pose, px.seed + 71u + i, px, p), s);
    }
    return s;
}

fn cracked_ground(px: Pixel, p: Params) -> Sample {
    let q = (px.pos - CENTRE) / vec2f(1.0, FLAT);
    let reach = p.radius * fx_ease_out(0.06 + 3.5 * px.t);
    if length(q) > reach + 0.05 {
        return fx_sample();
    }
    let cell = fx_cells(q * vec2f(9.0, 6.0), 0.9, px.seed);
    let outside = length(q) - reach * (0.72 + 0.28 * fx_random(cell.id, 0u));
    let healed = fx_linear(0.66 + 0.15 * fx_random(cell.id, 1u), 1.04, px.t);
    let crack = fx_linear(0.14, 0.04, cell.border);
    let heat = fx_linear(0.0, 0.4, 1.15 - 1.6 * px.t * px.t - 0.3 * px.t - length(q) / reach);
    let raised = length(q) / reach * fx_between(cell.id, 2u, 0.35, 0.6);
    let plate = earth(raised - 0.3 * cell.to_centre.y, p);
    let seam = fx_ramp(0.4 * p.umber, p.energy * vec3f(0.7, 0.3, 0.2), 0.85 * p.energy, heat);
    let alpha = fx_fill(outside, 2.0 * px.aa) * fx_fill(0.6 * healed - 0.08 - cell.border, 0.12);
    var s = fx_paint(mix(plate, seam, crack), alpha, 0.2 * (1.0 - crack));
    s.emissive = seam * (0.45 * crack * heat * alpha);
    return s;
}

fn blast(px: Pixel, p: Params) -> Sample {
    let age = fx_linear(0.1, 0.36, px.t);
    if age <= 0.0 || age >= 1.0 {
        return fx_sample();
    }
    var d = 9.0;
    for (var i = 0u; i < 7u; i++) {
        let lean = (f32(i) - 3.0) / 3.0;
        let foot = CENTRE + vec2f(0.14 * lean, 0.0);
        let reach = fx_between(px.seed, i, 0.9, 1.2) * array(0.28, 0.42, 0.36, 0.58, 0.33, 0.47, 0.25)[i];
        let tip = foot + fx_direction(0.5 * FX_PI - 0.7 * lean) * reach;
        let ray = fx_line(px.pos, mix(foot, tip, 0.8 * age), tip + vec2f(0.0, 0.2 * age));
        d = min(d, fx_blade(ray, 0.035, 0.2));
    }
    d += 0.04 * age;
    let color = fx_ramp(p.energy * vec3f(0.5, 0.2, 0.2), p.energy, vec3f(1.0, 0.95, 0.7), -d / 0.026);
    return fx_glowing(0.85 * color, fx_fill(d, px.aa), 0.2, 0.3);
}

fn dust(near: bool, px: Pixel, p: Params) -> Sample {
    let age = fx_linear(0.1, 1.04, px.t);
    if age <= 0.0 || px.pos.y > select(0.5, 0.24, near) {
        return fx_sample();
    }
    let drifted = px.pos * vec2f(1.0 - 0.25 * age, 1.0) - vec2f(0.0, 0.12 * age);
    let lumps = fx_billow(drifted * 17.0, px.seed);
    var cloud = fx_cloud();
    for (var i = 0u; i < 10u; i++) {
        let r = fx_random4(px.seed + 3u + u32(near), i);
        let around = fx_direction((f32(i) + r.x) * select(FX_PI, -FX_PI, near) / 10.0);
        let foot = CENTRE + p.radius * (0.5 + 0.33 * fx_ease_out(age)) * around * vec2f(1.0, 0.6 * FLAT);
        let bulk = select(0.085 + 0.05 * r.y * around.y, 0.075 * fx_pow(abs(around.x), 6.0), near);
        let radius = bulk * p.dust * fx_ease_out(0.15 + 2.6 * age);
        let lift = select(0.05 + (0.14 + 0.06 * r.z) * f32(i % 2u) * around.y, 0.02 * r.z, near);
        let rise = lift * fx_ease_out(age) + 0.04 * age;
        cloud = fx_puff(cloud, px.pos, vec3f(foot + vec2f(0.0, rise), 0.04 * r.w), radius, 0.0);
    }
    // Holes open in the cloud and leave curled wisps.
    let grain = fx_fbm(drifted * vec2f(6.0, 9.0), 2u, px.seed + 9u) + 0.4 * (lumps.z - 0.7);
    let left = fx_smooth(0.0, 0.3, grain + 1.0 - 1.35 * fx_linear(0.3, 1.0, age));
    let d = cloud.distance + 0.035 * (1.0 - lumps.z) + 0.002;
    let light = fx_lit(cloud.normal + vec3f(0.7 * lumps.xy, 0.0));
    let color = earth(0.3 + 0.65 * fx_bands(light, 4.0, 0.7), p);
    let pale = mix(color, vec3f(fx_luminance(color)), 0.22) * select(0.7, 0.95, near);
    let alpha = (0.95 - 0.35 * age) * left * fx_fill(d, 2.0 * px.aa + 0.015 * age);
    return fx_paint(pale, alpha, (0.3 + 0.1 * lumps.z) * fx_dome(d, 0.06));
}

fn pebbles(px: Pixel, p: Params) -> Sample {
    var burst = fx_emitter(CENTRE, px.seed);
    burst.scatter = vec2f(0.15, 0.02);
    burst.birth = vec2f(0.07, 0.14);
    burst.speed = vec2f(1.6, 3.9);
    burst.spread = 0.5;
    burst.drag = 2.2;
    burst.gravity = vec2f(0.0, -5.6);
    burst.life = vec2f(0.9, 1.2);
    burst.size = vec2f(0.009, 0.022);
    var s = fx_sample();
    for (var i = 0u; i < p.pebbles; i++) {
        let pebble = fx_particle(burst, i, px.t);
        let q = px.pos - vec2f(pebble.pos.x, max(pebble.pos.y, 0.0));
        if length(q) < 2.0 * pebble.size {
            let d = fx_polygon(fx_rotate(q, 9.0 * (pebble.random + pebble.age)), 4.0, 0.9 * pebble.size);
            let color = earth(select(0.35, 0.75, q.y > 0.5 * q.x) * fx_fill(d + 0.5 * px.aa, px.aa), p);
            s = fx_over(fx_paint(color, fx_fill(d, px.aa), 0.4), s);
        }
    }
    return fx_mask(s, fx_inside_frame(px, 1.5));
}

fn effect(px: Pixel, p: Params) -> Sample {
    var s = fx_over(dust(false, px, p), cracked_ground(px, p));
    s = fx_over(heaved(false, px, p), fx_over(pebbles(px, p), s));
    s = fx_over(thrown(px, p), fx_over(blast(px, p), s));
    return fx_over(dust(true, px, p), fx_over(heaved(true, px, p), s));
}
