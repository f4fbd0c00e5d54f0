//! A fat crescent of lava sweeps down, then cools into a cracked black crust that drips and crumbles.
//! @tags magma, lava, fire, slash, cleave, crescent, molten
//! @frames 12
//! @glow 0.045 0.9

struct Params {
    /// The crescent's width at its belly, in frame heights.
    /// @default 0.29 @range 0.12..0.34
    thickness: f32,
    /// The size of the plates of crust, in frame heights.
    /// @default 0.11 @range 0.05..0.18
    plate_size: f32,
    /// How far the drips hang, in frame heights.
    /// @default 0.2 @range 0..0.3
    drip: f32,
    /// How many embers the swing throws.
    /// @default 12 @range 0..24
    embers: u32,
    /// The cutting edge.
    /// @default #ffe45c @color
    hot: vec3f,
    /// The flowing lava.
    /// @default #ff7208 @color
    molten: vec3f,
    /// The cooled rock.
    /// @default #3d3638 @color
    crust: vec3f,
}

const CENTRE = vec2f(-0.01, 0.43);
const RADIUS = 0.39;
const START = 2.9;
const SWEEP = -4.9;

fn lava(heat: f32, p: Params) -> vec3f {
    return fx_ramp4(p.crust * 0.3, p.molten * vec3f(0.5, 0.1, 0.5), p.molten, p.hot, heat);
}

fn molten(d: f32, heat: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let rimmed = min(heat, mix(0.2, 1.3, fx_linear(-0.004, -0.02, d)));
    let color = lava(rimmed, p) + vec3f(0.0, 0.1, 0.4) * fx_linear(1.0, 1.25, rimmed);
    return fx_glowing(0.8 * color, fx_fill(d, px.aa), height, 0.36 * fx_smooth(0.2, 1.0, rimmed));
}

// 0..1 along the swing, and the depth behind the cutting edge. The whole blade coasts on after the cut.
fn swing_space(at: vec2f, t: f32) -> vec2f {
    let q = fx_rotate(at - CENTRE, -0.7 * (1.0 - fx_ease_out(2.0 * t)) * fx_linear(0.04, 0.12, t));
    return vec2f(0.5 + fx_angle(fx_rotate(q, -START - 0.5 * SWEEP)) / SWEEP, RADIUS - length(q));
}

// The crescent's width, with its belly toward the head of the swing.
fn girth(along: f32, t: f32, p: Params) -> f32 {
    let head = mix(0.36, 1.0, fx_ease_out(fx_linear(0.04, 0.24, t)));
    let u = along / head;
    return p.thickness * fx_pow(head, 1.4) * sin(FX_PI * fx_pow(saturate(u), 1.35)) - abs(u - saturate(u));
}

// The plates of one of three batches, which fall apart from each other. Batch 3 is the whole crescent.
fn crescent(at: vec2f, batch: u32, px: Pixel, p: Params) -> Sample {
    let s = swing_space(at, px.t);
    let width = girth(s.x, px.t, p);
    if s.y < -0.02 || s.y > 1.5 * width + 0.02 {
        return fx_sample();
    }
    // Noise drawn out along the swing tears the trailing side into tongues.
    let flow = fx_fbm(vec2f(s.x * 5.0 - 2.0 * fx_ease_out(1.6 * px.t), s.y * 22.0 + s.x * 5.0), 2u, px.seed);
    let cooled = fx_linear(0.2, 0.64, px.t);
    let tongues = fract(s.x * 5.0 + s.y * 8.0 - fx_ease_out(2.0 * px.t));
    let inner = s.y - width * (1.0 + (0.3 * flow + 0.45 * tongues - 0.25) * (1.0 - 0.85 * cooled));
    let across = saturate(s.y / max(width, 0.02));
    let cell = fx_cells(fx_wobble(at, 0.014, 14.0, px.seed) / p.plate_size, 1.0, px.seed);
    let border = cell.border * p.plate_size;
    let luck = fx_random(cell.id, 0u);

    let swell = (0.014 - 0.016 * fx_dome(-border, 0.025)) * cooled;
    var d = max(swell - s.y, 0.8 * inner + swell);
    if batch < 3u {
        let shrunk = 0.05 * fx_linear(0.7 + 0.1 * luck, 1.0, px.t) - 0.001;
        d = select(9.0, max(d, shrunk - border), cell.id % 3u == batch);
    }
    let heat = 1.25 - 0.95 * across + 0.45 * flow - 0.3 * fx_linear(0.5, 0.0, s.x);
    let seam = 1.15 - 0.3 * fx_linear(0.4, 0.8, px.t) - 0.4 * across + 0.3 * flow - 14.0 * border;
    let flowing = mix(fx_bands(heat / 1.25, 5.0, 0.35) * 1.25, seam, fx_smooth(0.25, 0.8, cooled));
    let body = molten(d - 0.006 * cooled * f32(batch == 3u), flowing, 0.55 * fx_dome(d, 0.1), px, p);

    // Plates set from the tail and the trailing side first; the cutting edge stays liquid longest.
    let setting = saturate(1.9 * cooled + 0.75 * across - 0.6 * s.x - 0.25 * luck - 0.45);
    let plate = max(mix(0.07, 0.005 + 0.003 * flow, fx_ease_out(setting)) - border, d + 0.002);
    let facing = dot(fx_unit(cell.to_centre), -FX_LIGHT) * fx_linear(-0.024, -0.016, plate);
    var rock = p.crust * (0.7 + 0.6 * luck + 0.5 * flow) * exp(1.1 * facing);
    rock = mix(rock, lava(0.33, p), fx_linear(-0.012, 0.0, plate) * (1.0 - 0.7 * cooled));
    let underside = f32(batch < 3u) * fx_linear(-0.016, -0.006, plate) * saturate(-2.0 * facing);
    rock = mix(rock, lava(0.6, p), underside);
    let height = 0.5 * fx_dome(d, 0.1) + 0.35 * fx_dome(plate, 0.025);
    return fx_over(fx_paint(rock, fx_fill(plate, px.aa), height), body);
}

fn crumbling(px: Pixel, p: Params) -> Sample {
    const BREAK = 0.66;
    if px.t < BREAK {
        return crescent(px.pos, 3u, px, p);
    }
    var s = fx_sample();
    for (var batch = 0u; batch < 3u; batch++) {
        let age = max(px.t - BREAK - 0.04 * f32(batch), 0.0);
        let spin = 0.5 * age * (f32(batch) - 1.0);
        let at = CENTRE + fx_rotate(px.pos - CENTRE, spin) + vec2f(0.0, (0.25 + 4.0 * age) * age);
        s = fx_over(s, crescent(at, batch, px, p));
    }
    return fx_mask(s, fx_fill(-0.03 - px.pos.y, px.aa));
}

// Beads swell under the crescent, stretch on a thread, then let go and pool.
fn drips(px: Pixel, p: Params) -> Sample {
    const ALONG = array(0.12, 0.24, 0.31, 0.42, 0.68, 0.79);
    var d = 9.0;
    for (var i = 0u; i < 6u; i++) {
        let r = fx_random4(px.seed + 3u, i);
        let age = fx_linear(0.16 + 0.22 * r.x, 0.8 + 0.3 * r.x, px.t);
        let inset = select(0.03, 0.7 * girth(ALONG[i], 1.0, p), i < 4u);
        let root = CENTRE + (RADIUS - inset) * fx_direction(START + SWEEP * ALONG[i]);
        let fall = p.drip * (0.6 + 0.6 * r.y) * 1.5 * age + 0.6 * fx_ease_in(fx_linear(0.35, 1.0, age));
        let bead = vec2f(root.x, max(root.y - fall, -0.02));
        let landed = fx_linear(0.0, 0.2, fall - root.y - 0.02);
        let size = (0.017 + 0.014 * fract(0.618 * f32(i) + 0.2 * r.z)) * fx_envelope(0.0, 0.3, 1.9, age);
        let snapped = fx_smooth(0.5, 0.85, age);
        let thread = fx_line(px.pos, mix(root, bead, 0.8 * snapped), bead);
        let anchor = 1.3 * size * (1.0 - snapped) * fx_ease_in(1.0 - thread.along);
        let neck = fx_taper(thread, 0.005 - 0.008 * snapped, 0.007) - anchor;
        let drop = fx_ellipse(px.pos - bead, size * mix(vec2f(1.0, 1.25), vec2f(2.0, 0.6), landed));
        d = min(d, select(9.0, fx_melt(neck + 0.02 * landed, drop, 0.025), age > 0.0 && age < 1.0));
    }
    return molten(d - 0.003, 1.0 - 0.5 * fx_linear(0.5, 1.0, px.t), 0.5 * fx_dome(d, 0.025), px, p);
}

fn embers(px: Pixel, p: Params) -> Sample {
    var d = 9.0;
    for (var i = 0u; i < p.embers; i++) {
        let along = 0.3 + 0.7 * (f32(i) + 0.5) / f32(p.embers);
        let angle = START + SWEEP * along;
        var burst = fx_emitter(CENTRE + (0.1 + 0.2 * along * along) * fx_direction(angle), px.seed);
        burst.angle = angle - 2.3;
        burst.spread = 0.8;
        burst.speed = vec2f(0.7, 1.7);
        burst.birth = vec2f(0.05 + 0.12 * along);
        burst.life = vec2f(0.7, 1.1);
        burst.size = vec2f(0.009, 0.019);
        burst.gravity = vec2f(0.0, 0.5);
        d = min(d, fx_streak(px.pos, fx_particle(burst, i, px.t), 0.07));
    }
    let color = lava(1.05 - 0.55 * px.t - 0.3 * fx_linear(-0.007, 0.0, d), p);
    return fx_glowing(0.8 * color, fx_fill(d, px.aa) * fx_inside_frame(px, 6.0), 0.3, 0.35);
}

fn effect(px: Pixel, p: Params) -> Sample {
    return fx_over(crumbling(px, p), fx_over(drips(px, p), embers(px, p)));
}
