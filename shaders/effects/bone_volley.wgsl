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
    /// @default 0.33 @range 0..0.36
    slant: f32,
    /// The length of the longest spear, in frame heights.
    /// @default 0.62 @range 0.35..0.66
    reach: f32,
    /// How stout the spears are.
    /// @default 1 @range 0.6..1.3
    girth: f32,
    /// Splinters from each spear.
    /// @default 3 @range 0..8
    splinters: u32,
}

// Where each spear lands (xy), when (z), and its share of the full size (w). One lands on each frame.
const SPEARS = array(
    vec4f(-0.205, 0.0, 0.18, 0.8), vec4f(-0.1, 0.07, 0.305, 0.92), vec4f(0.055, -0.01, 0.43, 0.94),
    vec4f(0.155, 0.08, 0.555, 0.9), vec4f(0.32, -0.015, 0.68, 1.08),
);

// They snap in the order that they land, so the broken ones clear the way for the rest.
fn snaps_at(site: vec4f) -> f32 {
    return 0.47 + 0.52 * site.z;
}

// The outline of a spear that lies along +x from its point: a barbed head, ribs, and a knuckle for a butt.
fn bone(q: vec2f, reach: f32) -> f32 {
    let folded = vec2f(q.x, abs(q.y));
    let blade = fx_triangle(folded, vec2f(-0.05, 0.0), vec2f(0.2, 0.064), vec2f(0.12, -0.03));
    let flare = fx_smooth(reach - 0.16, reach, q.x);
    let shaft = fx_line(q, vec2f(0.1, 0.0), vec2f(reach - 0.045, 0.0)).distance - 0.017 - 0.014 * flare;
    let butt = q - vec2f(reach, 0.0);
    let knuckle = min(distance(butt, vec2f(-0.012, -0.024)), distance(butt, vec2f(-0.016, 0.026))) - 0.028;
    var d = min(blade, fx_melt(shaft, knuckle, 0.02));
    for (var rib = 0.0; rib < 2.0; rib += 1.0) {
        let root = vec2f(0.22 + 0.075 * rib, 0.0);
        d = min(d, fx_taper(fx_line(folded, root, root + vec2f(0.055, 0.052 - 0.01 * rib)), 0.019, 0.002));
    }
    return d;
}

fn ivory(d: f32, light: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let value = light * fx_linear(-0.001, -0.008, d);
    let color = fx_ramp4(p.slate * 0.12, p.slate, p.ivory * vec3f(0.72, 0.64, 0.52), p.ivory * 1.12, value);
    return fx_paint(color, fx_fill(d - 0.003, px.aa), height);
}

fn spear(px: Pixel, p: Params, site: vec4f, back: vec2f, seed: u32) -> Sample {
    let flight = max(site.z - px.t, 0.0) * 2.3;
    let q = (fx_local(px.pos, site.xy, back) - vec2f(flight - 0.02, 0.0)) / site.w;
    if flight > 0.36 || abs(q.y) > 0.26 {
        return fx_sample();
    }
    // In flight a spear is foreshortened, which keeps its butt within the frame.
    let whole = q * vec2f(1.0 + 1.1 * flight, 1.0 / p.girth);
    let broken = fx_linear(0.0, 0.24, px.t - snaps_at(site));
    var s = fx_sample();
    // It snaps into a stump, which sinks, and a butt, which is tossed up and over.
    for (var piece = 0u; piece < select(1u, 2u, broken > 0.0 && broken < 0.65); piece++) {
        let pivot = vec2f(0.8 * p.reach, 0.0);
        let tossed = fx_rotate(whole - pivot - vec2f(0.02, -0.1 * broken), -0.2 - 1.4 * broken) + pivot;
        let at = select(whole + vec2f(0.1 * broken * broken, 0.0), tossed, piece == 1u);
        let jag = at.x + 0.06 * abs(fract(at.y * 30.0 + 0.2) - 0.5) + 1.1 * at.y;
        let cut = select(jag - 0.21, (0.62 + 0.2 * broken) * p.reach - jag, piece == 1u);
        let d = max(bone(at, p.reach), select(-9.0, 0.6 * cut, broken > 0.0));
        let grain = fx_noise(at * vec2f(14.0, 90.0), seed);
        // Where a step away from the light leaves the outline, the bone has turned into shadow.
        let lit = fx_fill(bone(at - vec2f(0.008, 0.019), p.reach), 0.01);
        let ridge = fx_fill(max(at.y + 0.002, at.x - 0.15), 0.006);
        let light = (mix(0.5, 0.92, lit * (1.0 - 0.6 * ridge)) + 0.16 * grain) * (1.0 - 0.3 * broken);
        s = fx_over(ivory(d, light, 0.3 + 0.6 * fx_linear(0.0, -0.026, d), px, p), s);
    }
    return fx_mask(s, fx_fill(site.y - px.pos.y, px.aa) * f32(broken < 1.0));
}

// Streaks of air beside a spear, which linger for one beat after it lands.
fn trail(px: Pixel, p: Params, site: vec4f, back: vec2f) -> Sample {
    let age = px.t - site.z;
    let q = fx_local(px.pos, site.xy, back);
    let top = min(p.reach * site.w + 0.22, (0.86 - site.y) / back.y);
    let start = 0.2 + max(-age, 0.0) * 2.3;
    let wide = fx_blade(fx_line(q, vec2f(start, 0.0), vec2f(top, 0.0)), 0.036, 0.35);
    let flank = fx_line(vec2f(q.x, abs(q.y)), vec2f(start, 0.05), vec2f(top - 0.1, 0.04));
    let thin = fx_blade(flank, 0.005, 0.4);
    let moving = f32(age > -0.15 && age < 0.05);
    let alpha = fx_fill(min(wide, thin), px.aa) * moving * fx_linear(top + 0.1, start, q.x);
    return fx_paint(p.slate * mix(1.0, 2.2, fx_linear(-0.008, -0.025, wide)), alpha, 0.1);
}

// Slabs that the point heaves up, with a flash and a flat ring on the beat of the strike.
fn strike(px: Pixel, p: Params, site: vec4f, seed: u32) -> Sample {
    let age = px.t - site.z;
    let q = (px.pos - site.xy) / (0.85 * site.w);
    if age < 0.0 || px.t > snaps_at(site) + 0.3 || length(q) > 0.28 {
        return fx_sample();
    }
    let size = fx_smooth(0.36, 0.1, px.t - snaps_at(site));
    let fresh = fx_linear(0.12, 0.0, age);
    let hollow = fx_ellipse(q - vec2f(0.0, 0.012), vec2f(0.145, 0.036));
    let ring = max(fx_ellipse(q, vec2f(0.17, 0.042)), -hollow);
    var s = fx_paint(p.slate * 2.2, fx_fill(ring + 0.006 * (1.0 - fresh), px.aa) * f32(fresh > 0.0), 0.2);
    let crack = fx_sector(fx_rotate(q * vec2f(1.0, 3.2), 9.0 * site.x), 7.0);
    let pit = fx_diamond(crack.xy, vec2f(0.075, 0.145) * size);
    s = fx_over(fx_paint(p.slate * mix(0.9, 0.2, fx_linear(0.0, -0.03, pit)), fx_fill(pit, px.aa), 0.05), s);
    for (var i = 0u; i < 2u; i++) {
        let side = select(-1.0, 1.0, i == 0u);
        let r = fx_random4(seed + 5u, i);
        let at = vec2f(q.x * side, q.y) / max(size, 1e-3);
        let tip = vec2f(0.05 + 0.04 * side, 0.22 + 0.03 * side);
        var flash = fx_blade(fx_line(at, vec2f(0.0), tip), 0.013, 0.2);
        flash = min(flash, fx_blade(fx_line(at, vec2f(0.0), vec2f(0.15, 0.1 + 0.04 * r.y)), 0.016, 0.3));
        flash += 0.016 * (1.0 - fresh) - 0.004;
        let light = mix(p.slate, p.ivory + 0.2, fx_linear(0.0, -0.008, flash));
        s = fx_over(fx_glowing(light, fx_fill(flash, px.aa) * f32(fresh > 0.0), 0.4, 0.25), s);
        let peak = vec2f(mix(0.05, 0.085, r.x), mix(0.06, 0.09, r.z) + 0.015 * side);
        let d = fx_triangle(at, vec2f(0.0, -0.016), vec2f(0.068, 0.0), peak);
        let face = fx_fill(side * fx_cross(at - peak, fx_unit(peak - vec2f(0.03, -0.01))), px.aa);
        let stone = p.slate * mix(0.5, 1.7, face) * mix(0.25, 1.0, fx_linear(0.0, -0.007, d));
        s = fx_over(fx_paint(stone, fx_fill(d * size, px.aa), 0.2 - 20.0 * d), s);
    }
    return s;
}

fn splinters(px: Pixel, p: Params, site: vec4f, back: vec2f, seed: u32) -> Sample {
    var burst = fx_emitter(site.xy + back * 0.3 * site.w, seed);
    burst.scatter = vec2f(0.01, 0.04);
    burst.angle = FX_PI / 2.0 + 0.4 + 1.5 * site.x;
    burst.spread = 2.4;
    burst.speed = vec2f(1.0, 1.7);
    burst.drag = 5.0;
    burst.gravity = vec2f(0.0, -4.0);
    burst.birth = vec2f(snaps_at(site));
    burst.life = vec2f(0.18, 0.3);
    burst.size = vec2f(0.011, 0.02);
    let d = fx_shards(px.pos, burst, p.splinters, px.t, 1.0);
    return ivory(d - 0.003, 0.95, 0.4 - 30.0 * min(d, 0.0), px, p);
}

fn effect(px: Pixel, p: Params) -> Sample {
    var s = fx_sample();
    for (var i = 0u; i < 5u; i++) {
        let site = SPEARS[i];
        let seed = px.seed + 31u * i;
        let back = fx_direction(FX_PI / 2.0 + p.slant - 0.12 * site.x);
        s = fx_over(s, trail(px, p, site, back));
        s = fx_over(strike(px, p, site, seed), s);
        s = fx_over(spear(px, p, site, back, seed), s);
        s = fx_over(splinters(px, p, site, back, seed), s);
    }
    return s;
}
