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

// Where each spear lands (xy) and its share of the full size (z). Each lands one beat after the last, and
// they take turns left and right, working outward, which clears the middle for the great one.
const SPEARS = array(
    vec3f(0.17, 0.08, 0.56), vec3f(-0.1, 0.06, 0.58), vec3f(0.33, 0.03, 0.62), vec3f(-0.22, 0.02, 0.54),
    vec3f(0.1, 0.01, 1.0),
);

// The outline of a spear that lies along +x from its point: a broad head, and barbs that shrink to the tail.
fn outline(q: vec2f, reach: f32) -> f32 {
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

fn bone(d: f32, light: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let value = light * fx_linear(-0.001, -0.008, d);
    let color = fx_ramp4(p.slate * 0.12, p.slate, p.ivory * vec3f(0.72, 0.64, 0.52), p.ivory * 1.12, value);
    return fx_paint(color, fx_fill(d - 0.003, px.aa), height);
}

// `age` counts beats since the spear landed, and `back` points up its path.
fn spear(px: Pixel, p: Params, site: vec3f, age: f32, back: vec2f) -> Sample {
    let room = min((0.82 - site.y) / back.y, (site.x + 0.44) / -back.x);
    let flight = 0.36 * room * max(-age, 0.0);
    let q = fx_local(px.pos, site.xy + back * flight, back);
    let broken = fx_linear(0.8 - 0.35 * site.z, 0.7 + 2.8 * site.z, age);
    // The great spear's impact leaves only splinters of the others.
    if age < -1.2 || abs(q.y) > 0.26 * site.z || broken >= 1.0 || (site.z < 1.0 && px.t > 0.5) {
        return fx_sample();
    }
    // In flight a spear is foreshortened, which keeps its tail within the frame.
    let stout = p.girth * (1.0 + 0.5 * broken) / (0.75 + 0.25 * site.z + 0.9 * flight);
    let at = vec2f(q.x * max(1.0 / site.z, p.reach / (room - flight)) + 0.2 * broken, q.y / (stout * site.z));
    var d = outline(at, p.reach);
    if broken > 0.0 {
        // Bone splits along its grain, and from the tail down.
        d = fx_shatter(d, at * vec2f(0.4, 1.0), 0.075 / site.z, broken * (0.45 + 0.7 * at.x), px.seed);
    }
    let groove = fx_fill(fx_diamond(at - vec2f(0.27, 0.0), vec2f(0.15, 0.016)), 0.008);
    let light = (mix(1.02, 0.65, fx_fill(-at.y, 0.008)) - 0.2 * at.x) * (1.0 - 0.6 * groove);
    let height = 0.3 + 0.6 * fx_linear(0.0, -0.06, d) - 0.2 * groove;
    let shaft = bone(d * site.z - 0.003 + 0.005 * broken, light, height, px, p);
    let lane = fx_line(vec2f(q.x, abs(q.y) - 0.085 * site.z), vec2f(0.2, 0.0), vec2f(room - flight, 0.0));
    let air = fx_fill(fx_blade(lane, 0.02 * site.z, 0.3), px.aa) * (0.9 - 0.7 * lane.along) * f32(age < 0.5);
    return fx_mask(fx_over(shaft, fx_paint(p.slate * 2.4, air, 0.1)), fx_fill(site.y - px.pos.y, px.aa));
}

// A crown of light and a flat ring on the beat of the strike.
fn flash(px: Pixel, p: Params, site: vec3f, age: f32) -> Sample {
    if age < -0.5 || age > 1.5 * site.z || distance(px.pos, site.xy) > 0.62 * site.z {
        return fx_sample();
    }
    let spent = fx_linear(-0.1, 1.4, age);
    let size = min(site.z, 2.7 * (0.48 - abs(site.x)));
    let q = (px.pos - site.xy) / size;
    let radii = vec2f(0.29, 0.065) * (1.0 + 0.3 * spent);
    let ring = max(fx_ellipse(q, radii), -fx_ellipse(q - vec2f(0.0, 0.014), radii * (0.8 + 0.2 * spent)));
    var d = 9.0;
    for (var i = 0.0; i < 7.0; i += 1.0) {
        let tip = fx_direction(0.3 + 0.42 * i) * vec2f(0.36, 0.58) * mix(1.0, 0.7, i % 2.0);
        d = min(d, fx_blade(fx_line(q, tip * spent, tip), 0.044 * (1.0 - spent), 0.25) * size);
    }
    let color = fx_ramp(p.slate * 0.2, p.slate * 2.4, p.slate + 0.5, fx_linear(0.003, -0.034 * site.z, d));
    let crown = fx_glowing(color, fx_fill(d, px.aa), 0.25, 0.3);
    return fx_over(crown, fx_paint(p.slate * 2.0, fx_fill(ring * size, px.aa), 0.2));
}

// Slabs that the point heaves up. They stay to mark where each spear struck.
fn rubble(px: Pixel, p: Params, site: vec3f, age: f32) -> Sample {
    let size = site.z * max(fx_smooth(5.5, 1.0, age), 0.3);
    var s = fx_sample();
    for (var i = 0u; i < 4u; i++) {
        let side = select(-1.0, 1.0, i % 2u == 0u);
        let at = (px.pos - site.xy) * vec2f(side, 1.0) / size - vec2f(0.08, 0.02) * f32(i < 2u);
        let peak = vec2f(0.09, 0.06) + 0.05 * fx_random4(px.seed + 129u, i).xz;
        let d = fx_triangle(at, vec2f(-0.015, -0.04), vec2f(0.11, -0.03), peak) * size;
        let face = fx_fill(side * fx_local(at, peak, peak - vec2f(0.05, -0.03)).y, 0.01);
        let stone = p.slate * mix(1.4, 0.45, face) * mix(0.2, 1.0, fx_linear(0.0, -0.007, d));
        s = fx_over(fx_paint(stone, fx_fill(d, px.aa), 0.3 - 14.0 * d), s);
    }
    return s;
}

fn splinters(px: Pixel, p: Params, site: vec3f, age: f32, back: vec2f, seed: u32) -> Sample {
    var burst = fx_emitter(site.xy + back * 0.32 * site.z, seed);
    burst.scatter = vec2f(0.02, 0.1) * site.z;
    burst.angle = FX_PI / 2.0 + 2.2 * site.x;
    burst.spread = 2.8 * site.z;
    burst.speed = vec2f(0.24, 0.38) * site.z;
    burst.drag = 0.8;
    burst.gravity = vec2f(0.0, -0.055);
    burst.life = vec2f(3.0, 4.6) * site.z;
    burst.size = vec2f(0.016, 0.034) * (0.4 + 0.6 * site.z);
    let d = fx_shards(px.pos, burst, u32(f32(p.splinters) * site.z * site.z), age - 0.4, 1.0);
    return bone(d - 0.003, 0.95, 0.4 - 25.0 * min(d, 0.0), px, p);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let back = fx_direction(FX_PI / 2.0 + p.slant);
    var s = fx_sample();
    for (var i = 0u; i < 5u; i++) {
        let site = SPEARS[i];
        let age = 8.0 * px.t - 0.5 - f32(i);
        s = fx_over(spear(px, p, site, age, back), fx_over(flash(px, p, site, age), s));
        if age > -0.5 && age < 4.5 && distance(px.pos, site.xy) < 0.28 * site.z {
            s = fx_over(rubble(px, p, site, age), s);
        }
        s = fx_over(splinters(px, p, site, age, back, px.seed + 31u * i), s);
    }
    return s;
}
