//! Brain coral, grown by reaction and diffusion. It tiles.
//! @tags coral, brain, organic, alien, maze, reef, tileable, material, simulated
//! @grid 192 192 @warmup 4000 @tile @frames 1 @frame 256 256 @pivot 0.5 0.5 @depth 0.025

struct Params {
    /// From spots at 0 to a maze of ridges at 1.
    /// @default 0.8 @range 0..1
    growth: f32,
    /// How much the pattern changes from place to place.
    /// @default 0.5 @range 0..1
    variety: f32,
    /// @default #f0a888 @color
    ridge: vec3f,
    /// @default #c2506a @color
    flank: vec3f,
    /// @default #2a1830 @color
    groove: vec3f,
}

// The Gray-Scott model: `polyp` eats `food` to make more of itself, and dies at the site's own rate.
struct State {
    food: f32,
    polyp: f32,
    dying: f32,
}

const FEEDING = 0.046;

fn start(site: Site, p: Params) -> State {
    let is_seeded = fx_fbm_uv(site.fraction.xy, vec2f(12.0), 2u, site.seed) > 0.22;
    let district = fx_fbm_uv(site.fraction.xy, vec2f(3.0), 2u, site.seed + 7u);
    return State(select(1.0, 0.5, is_seeded), select(0.0, 0.25, is_seeded), mix(0.0655, 0.0617, p.growth) + 0.003 * p.variety * district);
}

fn amounts(index: vec3i, x: i32, y: i32) -> vec2f {
    let s = fx_state(index + vec3i(x, y, 0));
    return vec2f(s.food, s.polyp);
}

fn advance(site: Site) -> State {
    var s = fx_state(site.index);
    let i = site.index;
    let sides = amounts(i, 1, 0) + amounts(i, -1, 0) + amounts(i, 0, 1) + amounts(i, 0, -1);
    let corners = amounts(i, 1, 1) + amounts(i, -1, 1) + amounts(i, 1, -1) + amounts(i, -1, -1);
    let spread = (0.2 * sides + 0.05 * corners - vec2f(s.food, s.polyp)) * vec2f(1.0, 0.5);
    let eaten = s.food * s.polyp * s.polyp;
    s.food += spread.x - eaten + FEEDING * (1.0 - s.food);
    s.polyp += spread.y + eaten - (FEEDING + s.dying) * s.polyp;
    return s;
}

fn effect(px: Pixel, p: Params) -> Sample {
    let rough = px.uv + 0.12 * fx_drift_uv(px.uv, vec2f(56.0), 2u, px.seed);
    let rise = fx_smooth(0.02, 0.3, fx_state_at(vec3f(rough, 0.5)).polyp);
    let pores = fx_smooth(0.3, 0.05, length(fx_cells_uv(px.uv, vec2f(48.0), 1.0, px.seed).to_centre)) * fx_smooth(0.35, 0.7, rise);
    let mounds = fx_fbm_uv(px.uv, vec2f(3.0), 3u, px.seed + 2u);
    let color = fx_ramp(p.groove, p.flank, p.ridge, saturate(rise * (0.92 + 0.35 * mounds))) * (1.0 - 0.4 * pores);
    var s = fx_paint(color, 1.0, 0.2 + 0.6 * sqrt(rise) + 0.25 * mounds - 0.07 * pores);
    s.roughness = mix(0.45, 0.85, rise);
    s.occlusion = mix(0.4, 1.0, sqrt(rise));
    return s;
}
