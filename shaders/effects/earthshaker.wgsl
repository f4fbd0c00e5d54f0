//! The ground cracks in a low ring, heaves up slabs of rock and throws them through rolling dust.
//! @tags earth, quake, slam, rock, dust, shockwave, ground
//! @frames 12
//! @glow 0.025 0.6
//! @depth 0.1

struct Params {
    /// The radius of the cracked ring, in frame heights.
    /// @default 0.43 @range 0.25..0.44
    radius: f32,
    /// The size of the slabs, in frame heights.
    /// @default 0.1 @range 0.05..0.11
    slab_size: f32,
    /// How high the loose slabs fly, in frame heights.
    /// @default 0.66 @range 0.1..0.68
    toss: f32,
    /// How much dust rolls out.
    /// @default 1 @range 0..1.2
    dust: f32,
    /// How many pebbles fly.
    /// @default 12 @range 0..24
    pebbles: u32,
    /// Sunlit rock.
    /// @default #bd8236 @color
    ochre: vec3f,
    /// Shaded rock and outlines.
    /// @default #3a2216 @color
    umber: vec3f,
    /// The light in the fresh cracks.
    /// @default #ffc455 @color
    energy: vec3f,
}

const CENTRE = vec2f(0.0, 0.06);
// How much the view flattens a circle on the ground.
const FLAT = 0.32;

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
    let light = (1.05 * fx_lit(front.xyz) - 0.17) * (1.0 + 0.55 * worn_edge) + marks;
    let color = mix(0.4 * p.umber, earth(light + 1.3 * q.y, p), fx_fill(d + px.aa, px.aa));
    return fx_paint(color, fx_fill(d, px.aa), saturate(0.5 + 3.5 * front.w));
}

fn thrown(px: Pixel, p: Params) -> Sample {
    // Where each lands, its share of the toss, its share of the size, and when it leaves the ground.
    const SLABS = array(
        vec4f(-0.4, 0.42, 0.6, 0.07), vec4f(0.4, 0.52, 0.62, 0.1), vec4f(0.02, 0.72, 0.6, 0.19),
        vec4f(-0.33, 1.0, 0.95, 0.08), vec4f(0.3, 0.84, 1.1, 0.11),
    );
    var s = fx_sample();
    for (var i = 0u; i < 5u; i++) {
        let plan = SLABS[i];
        let age = fx_linear(plan.w, plan.w + 0.25 + 0.56 * plan.y, px.t);
        let arc = vec2f(0.35 + 0.65 * age, (0.25 + 3.5 * age) * (1.0 - age) * p.toss);
        let centre = CENTRE + plan.xy * arc;
        let size = p.slab_size * plan.z * (1.0 - 0.35 * fx_ease_in(age)) * f32(age > 0.0 && age < 1.0);
        let pose = vec3f(0.55 - 1.1 * age, 0.5 * sign(plan.x), -sign(plan.x) * (0.3 + 4.5 * age));
        s = fx_over(slab(px.pos - centre, size, pose, px.seed + 71u + i, px, p), s);
    }
    return s;
}

fn reach(t: f32, p: Params) -> f32 {
    return p.radius * (0.88 * fx_ease_out(0.03 + 3.0 * t) + 0.12 * t);
}

// The point of the ground under `pos`, in radii of the ring.
fn ground(pos: vec2f, t: f32, p: Params) -> vec2f {
    return (pos - CENTRE) / (vec2f(1.0, FLAT) * reach(t, p));
}

// The sunken floor, whose cracks glow and show between the plates of the ring.
fn crater(px: Pixel, p: Params) -> Sample {
    let q = ground(px.pos, px.t, p);
    if length(q) > 1.0 {
        return fx_sample();
    }
    let cell = fx_cells(q * vec2f(3.0, 2.0), 1.0, px.seed);
    let crack = min(0.4 * cell.border - 0.045 + 0.04 * length(q), abs(length(q) - 0.76) - 0.1);
    let heat = fx_linear(0.85, 0.2, px.t) * (0.8 - 8.0 * crack);
    let floor_color = earth(0.1 + 0.15 * fx_random(cell.id, 0u) - 0.3 * cell.to_centre.y, p);
    let seam = fx_ramp(0.4 * p.umber, p.energy * vec3f(0.7, 0.25, 0.2), 0.8 * p.energy, heat);
    let lit = fx_fill(crack, 0.04);
    let d = fx_erode(length(q) - 0.9, 0.3 - 6.0 * crack, fx_linear(0.6, 1.0, px.t), 0.9);
    return fx_glowing(mix(floor_color, seam, lit), fx_fill(d, 0.05), 0.1 - 0.1 * lit, 0.35 * lit);
}

// Plates heaved out of the ground, each a stack of slices: the top one is its face and the rest its wall.
fn ring(px: Pixel, p: Params) -> Sample {
    let heave = fx_envelope(0.0, 0.2, 0.95, px.t);
    var s = fx_sample();
    for (var slice = 0u; slice < 6u && px.pos.y < 0.3; slice++) {
        let q = ground(px.pos - vec2f(0.0, 0.013 * heave * f32(slice)), px.t, p);
        let wedge = fx_sector(fx_rotate(q, 0.2 + 0.1 * sin(5.0 * q.x + 3.0 * q.y)), 11.0);
        let r = fx_random4(px.seed, u32(wedge.z));
        let kink = 0.12 * abs(fract(3.0 * wedge.y + r.x) - 0.5) - 0.03;
        let band = abs(wedge.y - 0.8 + (r.y - 0.5) * 0.5 * wedge.x) - 0.13 - 0.04 * r.z;
        let crumbled = 0.2 * fx_linear(0.6 + 0.15 * r.w, 1.08, px.t);
        let d = max(band, abs(wedge.x + kink) - 0.29 * wedge.y + 0.05) + crumbled;
        let top = 1u + u32(wedge.z) * 3u % 5u;
        let face = 0.42 + 0.2 * r.x + 0.3 * fx_linear(-0.06, -0.02, d);
        let light = select(0.05 * f32(slice) - 0.08 * q.x, face, slice == top);
        let plate = fx_paint(earth(light, p), fx_fill(d, 0.03) * f32(slice <= top), 0.15 + 0.06 * f32(slice));
        s = fx_over(plate, s);
    }
    return s;
}

// Shafts of light that shoot straight up through the cracks.
fn blast(px: Pixel, p: Params) -> Sample {
    let age = fx_linear(0.1, 0.33, px.t);
    var d = 9.0;
    for (var i = 0u; i < 6u && age > 0.0 && age < 1.0; i++) {
        let across = (f32(i) - 2.5) / 2.5;
        let foot = CENTRE + reach(px.t, p) * vec2f(0.8 * across, 0.15 - 0.15 * across * across);
        let tall = fx_between(px.seed, i, 0.9, 1.1) * array(0.22, 0.42, 0.6, 0.34, 0.5, 0.26)[i];
        let tip = foot + vec2f(0.3 * across, 1.0) * tall * (1.0 + 0.25 * age);
        d = min(d, fx_blade(fx_line(px.pos, mix(foot, tip, 0.7 * age), tip), 0.026, 0.1) + 0.026 * age);
    }
    let color = fx_ramp(p.energy * vec3f(0.5, 0.2, 0.2), p.energy, vec3f(1.0, 0.95, 0.7), -d / 0.026);
    return fx_glowing(0.8 * color, fx_fill(d, px.aa), 0.2, 0.35);
}

// Dust rolls off the far side of the ring. It is much paler than the rock, so that the slabs read against it.
fn dust(px: Pixel, p: Params) -> Sample {
    let age = fx_linear(0.13, 1.04, px.t);
    if age <= 0.0 || px.pos.y > 0.66 {
        return fx_sample();
    }
    let drifted = px.pos * vec2f(1.0 - 0.25 * age, 1.0) - vec2f(0.0, 0.25 * age);
    let lumps = fx_billow(drifted * 19.0, px.seed);
    let at = fx_wobble(drifted, 0.03, 9.0, px.seed) + px.pos - drifted;
    var cloud = fx_cloud();
    for (var i = 0u; i < 12u; i++) {
        let r = fx_random4(px.seed + 3u, i);
        let around = fx_direction((f32(i) + 0.5 * r.x) * FX_PI / 11.5);
        let foot = CENTRE + 0.88 * reach(px.t, p) * around * vec2f(1.0, FLAT);
        let radius = (0.068 + 0.07 * r.y * around.y) * p.dust * fx_ease_out(0.1 + 1.8 * age);
        let rise = 0.02 + age * (0.1 + 0.3 * fract(0.5 * f32(i) + 0.3 * r.z) * around.y);
        cloud = fx_puff(cloud, at, vec3f(foot + vec2f(0.0, rise), 0.04 * r.w), radius, 0.0);
    }
    // Holes open in the cloud and leave curled wisps.
    let grain = fx_fbm(drifted * vec2f(6.0, 9.0), 2u, px.seed + 9u) + 0.4 * (lumps.z - 0.7);
    let left = fx_smooth(0.0, 0.3, grain + 1.0 - 1.35 * fx_linear(0.25, 1.0, age));
    let d = cloud.distance + 0.03 * (1.0 - lumps.z) + 0.002;
    let light = fx_bands(fx_lit(0.7 * cloud.normal + vec3f(0.8 * lumps.xy, 0.1)), 3.0, 0.6);
    let color = mix(p.ochre, vec3f(0.8, 0.72, 0.6), 0.75) * mix(0.38, 1.15, light);
    let alpha = (0.97 - 0.25 * age) * left * fx_fill(d, 2.0 * px.aa + 0.015 * age);
    return fx_paint(color, alpha, (0.2 + 0.1 * lumps.z) * fx_dome(d, 0.06));
}

fn pebbles(px: Pixel, p: Params) -> Sample {
    var burst = fx_emitter(CENTRE, px.seed);
    burst.scatter = vec2f(0.15, 0.02);
    burst.birth = vec2f(0.07, 0.14);
    burst.speed = vec2f(1.6, 3.9);
    burst.spread = 0.62;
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
    let broken = fx_over(ring(px, p), fx_over(crater(px, p), dust(px, p)));
    return fx_over(thrown(px, p), fx_over(pebbles(px, p), fx_over(blast(px, p), broken)));
}
