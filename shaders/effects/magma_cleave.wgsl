//! A fat crescent of lava sweeps down, then cools into a cracked black crust that drips and crumbles.
//! @tags magma, lava, fire, slash, cleave, crescent, molten
//! @frames 12 @glow 0.045 0.9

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
const BREAK = 0.66;

fn lava(heat: f32, p: Params) -> vec3f {
    return fx_ramp4(p.crust * 0.3, p.molten * vec3f(0.5, 0.1, 0.5), p.molten, p.hot, heat);
}

fn molten(d: f32, heat: f32, height: f32, px: Pixel, p: Params) -> Sample {
    let rimmed = min(heat, mix(0.2, 1.3, fx_linear(-0.004, -0.02, d)));
    let color = lava(rimmed, p) + vec3f(0.0, 0.1, 0.4) * fx_linear(1.0, 1.25, rimmed);
    return fx_glowing(0.8 * color, fx_fill(d, px.aa), height, 0.36 * fx_smooth(0.2, 1.0, rimmed));
}

// The crescent's width, with its belly toward the head of the swing.
fn girth(along: f32, t: f32, p: Params) -> f32 {
    let head = mix(0.36, 1.0, fx_ease_out(fx_linear(0.04, 0.24, t)));
    let u = along / head;
    return p.thickness * fx_pow(head, 1.4) * sin(FX_PI * fx_pow(saturate(u), 1.35)) - abs(u - saturate(u));
}

// The whole crescent until it breaks, and after that the plates of one batch.
fn crescent(at: vec2f, batch: u32, px: Pixel, p: Params) -> Sample {
    // The whole blade coasts on after the cut.
    let coast = 0.7 * (1.0 - fx_ease_out(2.0 * px.t)) * fx_linear(0.04, 0.12, px.t);
    let along = 0.5 + fx_angle(fx_rotate(at - CENTRE, -coast - START - 0.5 * SWEEP)) / SWEEP;
    let depth = RADIUS - distance(at, CENTRE);
    let width = girth(along, px.t, p);
    if depth < -0.02 || depth > 1.5 * width + 0.02 {
        return fx_sample();
    }
    // Noise drawn out along the swing tears the trailing side into tongues.
    let flow = fx_fbm(5.0 * along + vec2f(-2.0 * fx_ease_out(1.6 * px.t), 22.0 * depth), 2u, px.seed);
    let cooled = fx_linear(0.2, 0.64, px.t);
    let tongues = fract(along * 5.0 + depth * 8.0 - fx_ease_out(2.0 * px.t));
    let inner = depth - width * (1.0 + (0.3 * flow + 0.45 * tongues - 0.25) * (1.0 - 0.85 * cooled));
    let across = saturate(depth / max(width, 0.02));
    let cell = fx_cells(fx_wobble(at, 0.014, 14.0, px.seed) / p.plate_size, 1.0, px.seed);
    let border = cell.border * p.plate_size;
    let luck = fx_random(cell.id, 0u);
    let swell = (0.014 - 0.016 * fx_dome(-border, 0.025)) * cooled;
    var d = max(swell - depth, 0.8 * inner + swell);
    if px.t > BREAK {
        let shrunk = 0.05 * fx_linear(0.7 + 0.1 * luck, 1.0, px.t) - 0.001;
        d = select(9.0, max(d, shrunk - border), cell.id % 3u == batch);
    }
    let heat = 1.25 - 0.95 * across + 0.45 * flow - 0.3 * fx_linear(0.5, 0.0, along);
    let seam = 1.15 - 0.3 * fx_linear(0.4, 0.8, px.t) - 0.4 * across + 0.3 * flow - 14.0 * border;
    let flowing = mix(fx_bands(heat / 1.25, 5.0, 0.35) * 1.25, seam, fx_smooth(0.25, 0.8, cooled));
    let body = molten(d - 0.006 * cooled * f32(px.t <= BREAK), flowing, 0.55 * fx_dome(d, 0.1), px, p);

    // Plates set from the tail and the trailing side first; the cutting edge stays liquid longest.
    let setting = saturate(1.9 * cooled + 0.75 * across - 0.6 * along - 0.25 * luck - 0.45);
    let plate = max(mix(0.07, 0.005 + 0.003 * flow, fx_ease_out(setting)) - border, d + 0.002);
    let facing = dot(fx_unit(cell.to_centre), -FX_LIGHT) * fx_linear(-0.024, -0.016, plate);
    var rock = p.crust * (0.7 + 0.6 * luck + 0.5 * flow) * exp(1.1 * facing);
    rock = mix(rock, lava(0.33, p), fx_linear(-0.012, 0.0, plate) * (1.0 - 0.7 * cooled));
    let underside = f32(px.t > BREAK) * fx_linear(-0.016, -0.006, plate) * saturate(-2.0 * facing);
    rock = mix(rock, lava(0.6, p), underside);
    let height = 0.5 * fx_dome(d, 0.1) + 0.35 * fx_dome(plate, 0.025);
    return fx_over(fx_paint(rock, fx_fill(plate, px.aa), height), body);
}

// Beads swell under the crescent, stretch on a thread, then let go and pool.
fn drips(px: Pixel, p: Params) -> Sample {
    const ALONG = array(0.12, 0.24, 0.31, 0.42, 0.68, 0.79);
    var d = 9.0;
    for (var i = 0u; i < 6u; i++) {
        let luck = fx_random4(px.seed + 3u, i);
        let age = fx_linear(0.16 + 0.22 * luck.x, 0.8 + 0.3 * luck.x, px.t);
        let inset = select(0.03, 0.7 * girth(ALONG[i], 1.0, p), i < 4u);
        let root = CENTRE + (RADIUS - inset) * fx_direction(START + SWEEP * ALONG[i]);
        let fall = p.drip * (0.6 + 0.6 * luck.y) * 1.5 * age + 0.6 * fx_ease_in(fx_linear(0.35, 1.0, age));
        let bead = vec2f(root.x, max(root.y - fall, -0.02));
        let landed = fx_linear(0.0, 0.2, fall - root.y - 0.02);
        let size = mix(0.017, 0.031, fract(0.618 * f32(i) + 0.1)) * fx_envelope(0.0, 0.3, 1.9, age);
        let snapped = fx_smooth(0.5, 0.85, age);
        let thread = fx_line(px.pos, mix(root, bead, 0.8 * snapped), bead);
        let neck = fx_taper(thread, 0.014 - 0.017 * snapped, 0.004);
        let drop = fx_ellipse(px.pos - bead, size * mix(vec2f(1.0, 1.25), vec2f(2.0, 0.6), landed));
        d = min(d, select(9.0, fx_melt(neck + 0.02 * landed, drop, 0.025), age > 0.0 && age < 1.0));
    }
    return molten(d - 0.003, 1.0 - 0.5 * fx_linear(0.5, 1.0, px.t), 0.5 * fx_dome(d, 0.025), px, p);
}

fn embers(px: Pixel, p: Params) -> Sample {
    var burst = fx_emitter(CENTRE + vec2f(0.14, -0.08), px.seed);
    burst.scatter = vec2f(0.06, 0.16);
    burst.angle = FX_PI;
    burst.spread = 1.2;
    burst.gravity = vec2f(0.0, 0.2);
    let d = fx_streaks(px.pos, burst, p.embers, 0.8 * px.t - 0.06, 0.07);
    let color = lava(1.05 - 0.45 * px.t - 0.5 * fx_linear(-0.007, 0.0, d), p);
    return fx_glowing(0.8 * color, fx_fill(d, px.aa), 0.3, 0.35);
}

fn effect(px: Pixel, p: Params) -> Sample {
    var s = fx_over(drips(px, p), embers(px, p));
    // Once it breaks, three batches of plates fall and turn apart.
    for (var batch = 0u; batch < select(1u, 3u, px.t > BREAK); batch++) {
        let age = max(px.t - BREAK - 0.04 * f32(batch), 0.0);
        let turned = CENTRE + fx_rotate(px.pos - CENTRE, 0.5 * age * (f32(batch) - 1.0));
        let plates = crescent(turned + vec2f(0.0, (0.25 + 4.0 * age) * age), batch, px, p);
        s = fx_over(fx_mask(plates, fx_fill(-0.03 - px.pos.y, px.aa)), s);
    }
    return s;
}
