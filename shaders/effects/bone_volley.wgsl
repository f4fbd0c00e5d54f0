//! Five barbed spears of bone slant down, strike the ground one after another and burst into splinters.
//! @tags bone, spears, volley, rain, necromancer, skeleton, projectile
//! @frames 8
//! @depth 0.06

struct Params {
    /// The lit side of the bone.
    /// @default #f0e4c4 @color
    ivory: vec3f,
    /// The shadows, the trails and the broken ground.
    /// @default #566482 @color
    slate: vec3f,
    /// The spears' angle from upright, in radians.
    /// @default 0.42 @range 0.1..0.46
    slant: f32,
    /// The length of the longest spear, in frame heights.
    /// @default 0.86 @range 0.55..0.88
    reach: f32,
    /// How stout the spears are.
    /// @default 1 @range 0.6..1.3
    girth: f32,
    /// Splinters from the largest spear. The others throw fewer.
    /// @default 11 @range 0..20
    splinters: u32,
}

// Where each spear lands (xy), when (z), and its share of the full size (w). The great one comes last.
const SPEARS = array(
    vec4f(-0.245, 0.02, 0.12, 0.48), vec4f(0.36, 0.04, 0.18, 0.46), vec4f(-0.13, 0.12, 0.3, 0.36),
    vec4f(0.23, 0.15, 0.305, 0.38), vec4f(0.08, 0.01, 0.43, 1.0),
);

// The small spears burst as the great one lands, which clears the stage for it.
fn snaps_at(site: vec4f) -> f32 {
    return 0.32 + 0.32 * site.w;
}

// The outline of a spear that lies along +x from its point: a broad head, and barbs that shrink to the tail.
fn bone(q: vec2f, reach: f32) -> f32 {
    let folded = vec2f(q.x, abs(q.y));
    let head = fx_triangle(folded, vec2f(-0.06, 0.0), vec2f(0.33, 0.14), vec2f(0.17, -0.03));
    var d = min(head, fx_taper(fx_line(q, vec2f(0.2, 0.0), vec2f(reach, 0.0)), 0.05, 0.006));
    for (var i = 0.0; i < 2.0; i += 1.0) {
        let root = vec2f((0.46 + 0.2 * i + select(0.0, 0.08, q.y > 0.0)) * reach, 0.012);
        let tip = root + vec2f(0.11, 0.08) * (1.0 - 0.2 * i);
        d = fx_melt(d, fx_taper(fx_line(folded, root, tip), 0.028 - 0.005 * i, 0.0), 0.012);
    }
    return d;
}

fn ivory(d: f32, light: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let value = light * fx_linear(-0.001, -0.008, d);
    let color = fx_ramp4(p.slate * 0.12, p.slate, p.ivory * vec3f(0.72, 0.64, 0.52), p.ivory * 1.12, value);
    return fx_paint(color, fx_fill(d - 0.003, px.aa), height);
}

fn spear(px: Pixel, p: Params, site: vec4f, back: vec2f, seed: u32) -> Sample {
    let flight = max(site.z - px.t, 0.0) * 2.2;
    let q = (fx_local(px.pos, site.xy, back) - vec2f(flight, 0.0)) / site.w;
    let broken = fx_linear(0.0, 0.36, px.t - snaps_at(site));
    if flight > 0.54 - 0.1 * site.w || abs(q.y) > 0.26 || broken >= 1.0 {
        return fx_sample();
    }
    // In flight the great spear is foreshortened, which keeps its tail within the frame.
    let squeeze = 1.0 / (1.0 - 1.1 * flight * site.w);
    let stout = p.girth * (1.0 + 0.5 * broken) / (0.6 + 0.4 * site.w + flight);
    let at = vec2f(q.x * squeeze + 0.2 * broken, q.y / stout);
    var d = bone(at, p.reach);
    if broken > 0.0 {
        // Bone splits along its grain, and from the tail down.
        let amount = saturate(broken * (0.55 + 0.9 * at.x));
        d = fx_shatter(d, at * vec2f(0.4, 1.0), 0.075 / site.w, amount, seed);
    }
    let grain = fx_noise(at * vec2f(9.0, 60.0), seed);
    let facet = fx_fill(-at.y, 0.008);
    let groove = fx_fill(fx_diamond(at - vec2f(0.27, 0.0), vec2f(0.15, 0.016)), 0.008);
    let light = (mix(0.95, 0.6, facet) + 0.12 * grain - 0.2 * at.x) * (1.0 - 0.6 * groove);
    let height = 0.3 + 0.6 * fx_linear(0.0, -0.06, d) - 0.2 * groove;
    let s = ivory(d * site.w - 0.003 + 0.008 * broken, light * mix(0.95, 1.1, site.w), height, px, p);
    return fx_mask(s, fx_fill(site.y - px.pos.y, px.aa));
}

// Streaks of air beside a spear, which linger for one beat after it lands.
fn trail(px: Pixel, p: Params, site: vec4f, back: vec2f) -> Sample {
    let age = px.t - site.z;
    let q = fx_local(px.pos, site.xy, back);
    let top = min((0.82 - site.y) / back.y, (site.x + 0.43) / -back.x);
    let start = 0.1 + max(-age, 0.0) * 2.2;
    let lane = vec2f(q.x, abs(q.y) - 0.085 * site.w);
    let d = fx_blade(fx_line(lane, vec2f(start + 0.15 * site.w, 0.0), vec2f(top, 0.0)), 0.02 * site.w, 0.3);
    let alpha = fx_fill(d, px.aa) * f32(age > -0.2 && age < 0.05) * fx_linear(top + 0.1, start, q.x);
    return fx_paint(p.slate * 2.4, alpha, 0.1);
}

// A crown of light and a flat ring on the beat of the strike.
fn flash(px: Pixel, p: Params, site: vec4f) -> Sample {
    let age = fx_linear(0.0, 0.2, px.t - site.z);
    let q = (px.pos - site.xy) / site.w;
    if age <= 0.0 || age >= site.w {
        return fx_sample();
    }
    let radii = vec2f(0.3, 0.065) * (1.0 + 0.3 * age) * min(1.0, 0.5 + site.w * 0.5);
    let hollow = fx_ellipse(q - vec2f(0.0, 0.014), radii * (0.8 + 0.2 * age));
    let ring = max(fx_ellipse(q, radii), -hollow) * site.w;
    var d = 9.0;
    for (var i = 0.0; i < 7.0; i += 1.0) {
        let ray = fx_direction(0.3 + 0.42 * i) * vec2f(0.37 * min(1.0, 0.3 + site.w), 0.56);
        let tip = ray * mix(1.0, 0.7, i % 2.0) * (1.0 + 0.1 * age);
        d = min(d, fx_blade(fx_line(q, tip * age, tip), 0.042 * (1.0 - age), 0.25) * site.w);
    }
    let color = fx_ramp(p.slate * 0.5, p.slate * 2.4, p.slate + 0.7, fx_linear(0.002, -0.03 * site.w, d));
    let crown = fx_glowing(color, fx_fill(d, px.aa), 0.25, 0.3);
    return fx_over(crown, fx_paint(p.slate * 2.4, fx_fill(ring, px.aa), 0.2));
}

// Slabs that the point heaves up.
fn rubble(px: Pixel, p: Params, site: vec4f, seed: u32) -> Sample {
    let size = site.w * fx_smooth(0.5, 0.1, px.t - snaps_at(site));
    let q = (px.pos - site.xy) / max(size, 1e-3);
    var s = fx_sample();
    if px.t < site.z || length(q) > 0.32 {
        return s;
    }
    for (var i = 0u; i < 4u; i++) {
        let r = fx_random4(seed + 5u, i);
        let side = select(-1.0, 1.0, i % 2u == 0u);
        let at = vec2f(q.x * side, q.y) - select(vec2f(0.0, -0.02), vec2f(0.08, 0.0), i < 2u);
        let peak = vec2f(mix(0.09, 0.14, r.x), mix(0.07, 0.11, r.z) + 0.015 * side);
        let d = fx_triangle(at, vec2f(-0.015, -0.02), vec2f(0.11, -0.01), peak) * size;
        let face = fx_fill(side * fx_cross(at - peak, fx_unit(peak - vec2f(0.05, -0.01))), px.aa);
        let stone = p.slate * mix(0.45, 1.4, face) * mix(0.2, 1.0, fx_linear(0.0, -0.007, d));
        s = fx_over(fx_paint(stone, fx_fill(d, px.aa), 0.3 - 14.0 * d), s);
    }
    return s;
}

fn splinters(px: Pixel, p: Params, site: vec4f, back: vec2f, seed: u32) -> Sample {
    var burst = fx_emitter(site.xy + back * 0.3 * site.w, seed);
    burst.scatter = vec2f(0.02, 0.1) * site.w;
    burst.angle = FX_PI / 2.0 + 1.5 * site.x;
    burst.spread = 2.8;
    burst.speed = vec2f(1.6, 2.7) * site.w;
    burst.drag = 6.0;
    burst.gravity = vec2f(0.0, -3.0);
    burst.birth = vec2f(snaps_at(site) - 0.04);
    burst.life = vec2f(0.35, 0.55) * site.w;
    burst.size = vec2f(0.016, 0.034) * (0.4 + 0.6 * site.w);
    let d = fx_shards(px.pos, burst, u32(f32(p.splinters) * site.w * site.w), px.t, 1.0);
    return ivory(d - 0.003, 0.95, 0.4 - 25.0 * min(d, 0.0), px, p);
}

fn effect(px: Pixel, p: Params) -> Sample {
    var s = fx_sample();
    for (var i = 0u; i < 5u; i++) {
        let site = SPEARS[i];
        let seed = px.seed + 31u * i;
        let back = fx_direction(FX_PI / 2.0 + p.slant);
        s = fx_over(flash(px, p, site), fx_over(s, trail(px, p, site, back)));
        s = fx_over(rubble(px, p, site, seed), fx_over(spear(px, p, site, back, seed), s));
        s = fx_over(splinters(px, p, site, back, seed), s);
    }
    return s;
}
