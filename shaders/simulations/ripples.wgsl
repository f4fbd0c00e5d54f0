//! Rain on water, simulated: rings that spread and cross. It loops, and it tiles.
//! @tags water, rain, puddle, waves, tileable, loop, material, simulated
//! @grid 256 256 @steps 4 @warmup 256 @loop @tile @frames 32 @fps 24 @frame 256 256 @pivot 0.5 0.5 @samples 1 @depth 0.03

struct Params {
    /// In each loop.
    /// @default 30 @range 1..80
    drops: u32,
    /// The radius of a drop, as a share of the tile.
    /// @default 0.014 @range 0.008..0.03
    size: f32,
    /// How soon a ring dies away.
    /// @default 1 @range 0.6..4
    damping: f32,
    /// @default #1f4a5e @color
    water: vec3f,
    /// @default #b8d8ec @color
    sky: vec3f,
}

struct State {
    level: f32,
    speed: f32,
}

fn level_at(index: vec3i, x: i32, y: i32) -> f32 {
    return fx_state(index + vec3i(x, y, 0)).level;
}

// The same drops fall in every loop. Each is a dent inside a rim, which add up to no water at all.
fn rain(site: Site, p: Params) -> f32 {
    var push = 0.0;
    for (var drop = 0u; drop < p.drops; drop++) {
        let r = fx_random4(site.seed, drop);
        let since = fx_wrap(site.t + 0.25 * site.dt - (f32(drop) + r.z) / f32(p.drops), 1.0) / site.dt;
        // The water rebounds and falls back, which makes a train of rings.
        if since < 36.0 {
            let offset = (fract(site.fraction.xy - r.xy + 0.5) - 0.5) / (p.size * mix(0.8, 1.2, r.w));
            let spread = dot(offset, offset);
            push += (spread - 1.0) * exp(-spread) * cos(since * 0.42) * exp(-since * 0.09) * mix(0.12, 0.3, r.w);
        }
    }
    return push;
}

fn advance(site: Site, p: Params) -> State {
    var s = fx_state(site.index);
    let i = site.index;
    // With the diagonal neighbours too, rings stay round.
    let sides = level_at(i, 1, 0) + level_at(i, -1, 0) + level_at(i, 0, 1) + level_at(i, 0, -1);
    let corners = level_at(i, 1, 1) + level_at(i, -1, 1) + level_at(i, 1, -1) + level_at(i, -1, -1);
    let curvature = (4.0 * sides + corners - 20.0 * s.level) / 6.0;
    s.speed = (s.speed + 0.4 * curvature + rain(site, p)) * (1.0 - 0.02 * p.damping);
    s.level = (s.level + s.speed) * 0.998;
    return s;
}

fn effect(px: Pixel, p: Params) -> Sample {
    let at = vec3f(px.uv, 0.5);
    let step = vec2f(1.0 / 256.0, 0.0);
    let slope = vec2f(
        fx_state_at(at + step.xyy).level - fx_state_at(at - step.xyy).level,
        fx_state_at(at - step.yxy).level - fx_state_at(at + step.yxy).level,
    );
    let tilt = -dot(slope, FX_LIGHT) * 9.0;
    let depths = 0.9 + 0.2 * fx_fbm_uv(px.uv + 0.12 * slope, vec2f(4.0), 3u, px.seed);
    let body = p.water * depths * (1.0 + 0.55 * tanh(tilt));
    var s = fx_paint(mix(body, p.sky, 0.03 + 0.6 * fx_smooth(0.15, 1.8, tilt)), 1.0, 0.5 + 0.5 * tanh(fx_state_at(at).level));
    s.roughness = 0.08;
    return s;
}
