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

const CENTRE = vec2f(0.0, 0.08);
// How much the view flattens a circle on the ground.
const FLAT = vec2f(1.0, 0.32);
// Each plane of a slab, as a normal and a distance: two faces, four sides and a chip.
const PLANES = array(
    vec4f(0.0, 0.0, 1.0, 0.26), vec4f(0.0, 0.0, -1.0, 0.26), vec4f(1.0, 0.2, 0.35, 0.7),
    vec4f(-1.0, 0.25, 0.45, 0.7), vec4f(0.0, -1.0, 0.2, 0.95), vec4f(0.55, 0.85, 0.45, 0.9),
    vec4f(-0.6, 0.55, 0.7, 0.72),
);
// Where each thrown slab lands, its share of the toss and its share of the size.
const THROWN = array(vec3f(0.02, 0.66, 0.6), vec3f(-0.33, 0.97, 0.95), vec3f(0.3, 0.84, 1.1));

// Draws a slab over `under`. The view enters by its last front plane and leaves by its first back one.
// `pose` is its pitch, yaw and roll.
fn with_slab(under: Sample, q: vec2f, size: f32, pose: vec3f, seed: u32, px: Pixel, p: Params) -> Sample {
    if length(q) > 1.6 * size || size < 0.008 {
        return under;
    }
    var front = vec4f(0.0, 0.0, 1.0, 9.0);
    var back = vec4f(0.0, 0.0, -1.0, -9.0);
    var next = 9.0;
    for (var i = 0u; i < 7u; i++) {
        var n = PLANES[i].xyz + (fx_random4(seed, i).xyz - 0.5) * select(0.35, 0.1, i < 2u);
        n = vec3f(n.x, fx_rotate(n.yz, pose.x));
        n = vec3f(fx_rotate(n.xz, pose.y), n.y).xzy;
        n = fx_unit3(vec3f(fx_rotate(n.xy, pose.z), select(n.z, 0.02, abs(n.z) < 0.02)));
        let z = (size * PLANES[i].w - dot(n.xy, q)) / n.z;
        next = select(next, min(next, max(z, front.w)), n.z > 0.0);
        front = select(front, vec4f(n, z), n.z > 0.0 && z < front.w);
        back = select(back, vec4f(n, z), n.z < 0.0 && z > back.w);
    }
    let d = (back.w - front.w) / max(length(front.xy / front.z - back.xy / back.z), 0.3);
    let worn_edge = 1.0 + 0.55 * fx_linear(0.016, 0.004, next - front.w);
    let marks = 0.16 * fx_noise(fx_rotate(q, -pose.z) * (2.6 / size), seed);
    let light = (0.95 * fx_lit(front.xyz) - 0.15) * worn_edge + 0.2 * q.y / size + marks;
    let rock = fx_ramp(p.umber, p.ochre * vec3f(0.7, 0.6, 0.6), 0.5 * p.ochre + vec3f(0.5, 0.4, 0.22), light);
    let color = mix(0.4 * p.umber, rock, fx_fill(d + px.aa, px.aa));
    return fx_over(fx_paint(color, fx_fill(d, px.aa), saturate(0.5 + 3.5 * front.w)), under);
}

// One plate of the ring, counted from the far side. It rears up, topples outward and crumbles.
fn with_plate(under: Sample, px: Pixel, p: Params, radius: f32, index: u32) -> Sample {
    let r = fx_random4(px.seed + 2u, index);
    let around = fx_direction((f32(index / 2u) + 0.3 + 0.4 * r.x) * (f32(index % 2u) - 0.5) * 0.9).yx;
    let heave = fx_envelope(0.02, 0.15 + 0.2 * r.y, 0.5 + 0.3 * r.z, px.t) * (0.7 + 0.3 * around.y);
    let left = fx_smooth(0.9 + 0.25 * r.y, 0.55, px.t) * radius / p.radius;
    let size = p.slab_size * (0.7 + 0.2 * r.w + 0.7 * r.w * heave * saturate(0.5 + around.y)) * left;
    let centre = CENTRE + 0.84 * radius * around * FLAT + vec2f(0.0, size * (0.1 + 0.6 * heave));
    let pose = vec3f(heave - 1.2, 0.6 * around.x + 0.8 * (r.x - 0.5), 0.5 * (r.z - 0.5) - 0.35 * around.x);
    return with_slab(under, px.pos - centre, size, pose, px.seed + index, px, p);
}

// The sunken floor. Its cracks widen as they cool, until nothing is left.
fn crater(px: Pixel, p: Params, radius: f32) -> Sample {
    let q = (px.pos - CENTRE) / (FLAT * radius);
    let cell = fx_cells(q * vec2f(3.0, 2.0), 1.0, px.seed);
    let crack = 0.4 * cell.border - 0.045 + 0.03 * length(q);
    let heat = fx_linear(0.85, 0.2, px.t) * (0.8 - 8.0 * crack);
    let seam = fx_ramp(0.4 * p.umber, p.energy * vec3f(0.7, 0.25, 0.2), 0.8 * p.energy, heat);
    let lit = fx_fill(crack, 0.04);
    let d = fx_erode(length(q) - 0.92, 0.3 - 6.0 * crack, fx_linear(0.6, 1.0, px.t), 0.9);
    let ground = mix(p.umber, p.ochre, saturate(0.08 - 0.25 * cell.to_centre.y));
    return fx_glowing(mix(ground, seam, lit), fx_fill(d, 0.05), 0.1 - 0.1 * lit, 0.35 * lit);
}

// Dust rolls off the far side of the ring. It is paler than the rock, so that the slabs read against it.
fn dust(px: Pixel, p: Params, radius: f32) -> Sample {
    let age = fx_linear(0.13, 1.04, px.t);
    let drifted = px.pos * vec2f(1.0 - 0.25 * age, 1.0) - vec2f(0.0, 0.25 * age);
    let lumps = fx_billow(drifted * 17.0, px.seed);
    var cloud = fx_cloud();
    for (var i = 0u; i < 12u; i++) {
        let r = fx_random4(px.seed + 3u, i);
        let around = fx_direction((f32(i) + 0.5 * r.x) * FX_PI / 11.5);
        let rise = vec2f(0.0, 0.04 + age * (0.1 + 0.3 * fract(0.5 * f32(i) + 0.3 * r.z) * around.y));
        let size = (0.068 + 0.07 * r.y * around.y) * p.dust * fx_ease_out(1.9 * age);
        cloud = fx_puff(cloud, px.pos - CENTRE, vec3f(0.86 * radius * around * FLAT + rise, 0.0), size, 0.0);
    }
    let grain = fx_noise(drifted * vec2f(7.0, 10.0), px.seed + 9u);
    let d = fx_erode(cloud.distance + 0.03 * (1.0 - lumps.z), grain, fx_linear(0.4, 1.1, age), 0.085);
    let light = fx_bands(fx_lit(0.7 * cloud.normal + vec3f(0.8 * lumps.xy, 0.1)), 3.0, 0.6);
    let color = mix(p.ochre, vec3f(0.75, 0.68, 0.56), 0.65) * mix(0.25, 1.1, light);
    return fx_paint(color, fx_fill(d, px.aa + 0.015 * age), (0.2 + 0.1 * lumps.z) * fx_dome(d, 0.06));
}

fn effect(px: Pixel, p: Params) -> Sample {
    let radius = p.radius * (0.25 + 0.55 * fx_ease_out(3.5 * px.t) + 0.2 * fx_smooth(0.1, 0.85, px.t));
    var s = fx_sample();
    if px.t > 0.13 && px.pos.y > 0.0 && px.pos.y < 0.25 + 0.45 * px.t {
        s = dust(px, p, radius);
    }
    if px.pos.y < 0.24 {
        s = fx_over(crater(px, p, radius), s);
    }
    for (var i = 0u; i < 14u; i++) {
        s = with_plate(s, px, p, radius, i);
    }
    // Shafts of light shoot up through the cracks.
    let faded = fx_linear(0.1, 0.33, px.t);
    for (var i = 0u; i < 6u && faded > 0.0 && faded < 1.0; i++) {
        let foot = CENTRE + vec2f(0.25 * radius * (f32(i) - 2.5), 0.0);
        let tip = foot + vec2f(0.14 * (f32(i) - 2.5), 1.0) * array(0.34, 0.5, 0.7, 0.42, 0.6, 0.36)[i];
        let d = fx_blade(fx_line(px.pos, mix(foot, tip, 0.7 * faded), tip), 0.026, 0.1) + 0.024 * faded;
        let color = p.energy * fx_ramp(vec3f(0.4, 0.16, 0.16), vec3f(0.8), vec3f(0.8, 1.0, 3.0), -35.0 * d);
        s = fx_over(fx_glowing(color, fx_fill(d, px.aa), 0.2, 0.35), s);
    }
    // Pebbles are small slabs, and fly behind the three great ones.
    for (var i = 0u; i < 3u + p.pebbles; i++) {
        let r = fx_random4(px.seed + 7u, i);
        let pebble = vec3f(0.86 * r.x - 0.43, 1.1 - 0.75 * fract(0.618 * f32(i)), 0.15 + 0.2 * r.z * r.z);
        let plan = select(pebble, THROWN[i % 3u], i >= p.pebbles);
        let age = fx_linear(0.08, 0.5 + 0.6 * plan.y - 0.17 * plan.z, px.t);
        let centre = CENTRE + plan.xy * vec2f(0.35 + 0.65 * age, (0.25 + 3.5 * age) * (1.0 - age) * p.toss);
        let size = p.slab_size * plan.z * (1.0 - 0.35 * fx_ease_in(age)) * f32(age > 0.0 && age < 1.0);
        let pose = vec3f(0.55 - 1.1 * age, 0.5 * sign(plan.x), -sign(plan.x) * (0.3 + 4.5 * age));
        s = with_slab(s, px.pos - centre, size, pose, px.seed + 73u + i % 3u, px, p);
    }
    return s;
}
