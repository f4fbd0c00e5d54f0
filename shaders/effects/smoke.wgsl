//! A softly lit puff of smoke that rolls upward and wears away into wisps.
//! @tags smoke, puff, cloud, dust, steam, poof, grey
//! @frames 16
//! @depth 0.14

struct Params {
    /// Overall size.
    /// @default 1 @range 0.3..1.05
    size: f32,
    /// How far the head of the puff climbs, in frame heights.
    /// @default 0.47 @range 0.1..0.5
    rise: f32,
    /// How far the wind carries it to the right, in frame heights.
    /// @default 0.04 @range -0.1..0.1
    wind: f32,
    /// How lumpy the billows are.
    /// @default 1 @range 0..1.8
    billow: f32,
    /// From crisp painted bands at 0 to a soft haze at 1.
    /// @default 0.35 @range 0..1
    softness: f32,
    /// The lit side.
    /// @default #e6e0d6 @color
    light: vec3f,
    /// The middle tone.
    /// @default #8f8d96 @color
    body: vec3f,
    /// The shaded side and the folds.
    /// @default #30303f @color
    shadow: vec3f,
}

const HEAD_LOBES = 7u;
const HEAD_SIZE = vec2f(0.28, 0.17);
const SKIRT_LOBES = 5u;

fn head_at(t: f32, p: Params) -> vec2f {
    return vec2f(p.wind * t * t, 0.07 + p.rise * (0.55 * fx_ease_out(t) + 0.45 * t));
}

fn swell(t: f32) -> f32 {
    return 0.2 + 0.6 * (1.0 - exp(-9.0 * t)) + 0.2 * t;
}

// A ball with smaller ones budding from it. Its value is how far it has worn away.
fn lobe(heap: fx_Cloud, q: vec2f, centre: vec3f, radius: f32, spin: f32, lump: f32, wear: f32) -> fx_Cloud {
    var cloud = heap;
    if distance(q, centre.xy) < 1.6 * radius + 0.08 {
        cloud = fx_puff(cloud, q, centre, radius * lump, wear);
        for (var bud = 0.0; bud < 4.0; bud += 1.0) {
            let variety = fract(0.618 * bud + 0.2);
            let outward = fx_unit3(vec3f(fx_direction(spin + 1.45 * bud), 0.8 * variety));
            let girth = radius * (0.6 - 0.2 * variety) * lump;
            cloud = fx_puff(cloud, q, centre + 0.72 * radius * outward, girth, wear);
        }
    }
    return cloud;
}

// The head turns over as it climbs, and the skirt is what it leaves behind.
fn plume(q: vec2f, lump: f32, t: f32, seed: u32, p: Params) -> fx_Cloud {
    var cloud = fx_cloud();
    let head = head_at(t, p);
    for (var i = 0u; i < SKIRT_LOBES; i++) {
        let r = fx_random4(seed + 1u, i);
        let up = f32(i) / f32(SKIRT_LOBES);
        let splay = select(-0.25, 0.22, i % 2u == 0u) * (1.0 - up) * (1.0 - up) * swell(t);
        let centre = vec2f(splay, 0.025) + head * (0.5 * up * up + 0.25 * t + 0.2 * t * f32(i % 2u));
        let wear = fx_linear(0.15 + 0.2 * up, 0.7 + 0.3 * up, t);
        let radius = (0.07 + 0.045 * up + 0.015 * r.y) * swell(t) * (1.0 - 0.4 * wear);
        cloud = lobe(cloud, q, vec3f(centre, 0.0), radius, 6.0 * r.x + 2.0 * t, lump, wear);
    }
    for (var i = 0u; i < HEAD_LOBES; i++) {
        let r = fx_random4(seed, i);
        let out = sqrt((f32(i) + 0.2) / f32(HEAD_LOBES));
        let start = fx_direction(2.4 * f32(i) + 0.2 * r.x - 0.6) * out;
        let centre = head + fx_rotate(start, -0.6 * start.x * (t - 0.4)) * HEAD_SIZE * swell(t);
        let wear = fx_linear(0.32 + 0.08 * start.y, 1.08 + 0.04 * start.y + 0.06 * r.w, t);
        let radius = mix(0.18, 0.105, out * (0.7 + 0.3 * r.y)) * swell(t);
        let forward = (0.06 - 0.02 * out - 0.1 * start.y) * swell(t);
        cloud = lobe(cloud, q, vec3f(centre, forward), radius, 6.0 * r.z - 2.2 * start.x * t, lump, wear);
    }
    return cloud;
}

fn effect(px: Pixel, p: Params) -> Sample {
    let q = px.pos / p.size;
    let t = px.t;
    // Detail rides with the head, so that it does not slide across the surface.
    let carried = (q - head_at(t, p)) / (0.3 + 0.7 * swell(t));
    let eddies = fx_curl(carried * 13.0 + vec2f(0.0, 2.0 * t), px.seed + 1u) * 0.006 * swell(t);
    let curl = fx_curl(carried * 5.0, px.seed) * 0.016 * fx_ease_in(t) + eddies;
    let lumps = fx_billow((carried + curl) * 17.0, px.seed);
    let bump = p.billow * (lumps.z - 0.8);
    let cloud = plume(q + curl, 1.0 + 0.26 * bump, t, px.seed, p);

    // Light scatters through smoke, so the form of the whole puff counts for as much as each ball's.
    let lit = fx_lit(0.6 * cloud.normal + vec3f(1.5 * carried + 0.24 * p.billow * lumps.xy, 0.3));
    let grain = fx_fbm((carried + 2.5 * curl) * 7.5, 3u, px.seed + 2u);
    // Whatever stands higher a step toward the light casts a shadow here.
    let blocker = plume(q + curl + vec2f(-0.022, 0.03), 1.0, t, px.seed, p);
    let shadow = fx_smooth(-0.02, 0.07, blocker.depth - max(cloud.depth, 0.0));
    let underside = fx_smooth(0.1, -0.25, carried.y - 0.4 * carried.x);
    let shade = 0.14 + 0.78 * lit + 0.14 * grain - 0.15 * shadow - 0.1 * underside;
    let painted = mix(fx_bands(shade, 3.0, 0.15), shade, fx_sqrt(p.softness));
    let color = fx_ramp(p.shadow, p.body, p.light, mix(painted, 0.4, 0.6 * cloud.value * cloud.value));

    // The shaded undersides go first, which leaves the crests as curling slivers.
    let density = 0.35 + 0.25 * lit + 0.15 * cloud.normal.y + 0.45 * grain;
    let worn = mix(-0.4, 0.95, cloud.value);
    // The edge is crisp on the crests and frays to a haze beneath them.
    let haze = p.softness * swell(t) * (0.09 + 0.16 * underside);
    let outline = fx_fill(cloud.distance + haze * (0.15 - 0.7 * grain), px.aa / p.size + haze);
    let alpha = 0.95 * outline * fx_smooth(worn, worn + 0.05 + 0.6 * p.softness, density);
    return fx_paint(color, alpha, saturate(0.1 + 3.0 * max(cloud.depth, 0.0) + 0.05 * bump));
}
