//! Simulated sparks that are thrown up, bounce on the ground and leave trails as they cool.
//! @tags sparks, embers, particles, welding, forge, impact, fire, simulated
//! @grid 64 @steps 4 @warmup 3 @frames 32 @fps 24 @frame 256 192 @pivot 0.5 0.8 @glow 0.04 0.7 @tone aces

struct Params {
    /// @default 1 @range 0.4..1.1
    power: f32,
    /// How far to the sides they fly.
    /// @default 1 @range 0.1..1.1
    spread: f32,
    /// The share of its speed that a spark keeps when it lands.
    /// @default 0.52 @range 0..0.7
    bounce: f32,
    /// @default 1 @range 0.5..2
    size: f32,
    /// @default 1 @range 0.6..1.8
    heat: f32,
}

// Each site is one spark. `pos` is on the ground plane in x and z, with y up.
struct State {
    pos: vec3f,
    velocity: vec3f,
    // Where it was, nearest first. Each of these chases the one before it.
    near: vec2f,
    middle: vec2f,
    far: vec2f,
    delay: f32,
    heat: f32,
    size: f32,
}

const SPARKS = 64;

fn on_screen(pos: vec3f) -> vec2f {
    return vec2f(pos.x, pos.y - 0.25 * pos.z);
}

fn start(site: Site, p: Params) -> State {
    let r = fx_random4(site.seed, u32(site.index.x));
    let more = fx_random4(site.seed + 1u, u32(site.index.x));
    let around = fx_direction(FX_TAU * r.x) * sqrt(r.y) * 1.5 * p.spread;
    var s: State;
    s.velocity = vec3f(around.x, mix(2.0, 5.7, r.z) * p.power, around.y);
    s.delay = 0.2 * more.x * more.x;
    s.heat = mix(0.8, 1.25, more.y);
    s.size = 0.0035 + 0.006 * more.z * more.z * more.z;
    return s;
}

fn advance(site: Site, p: Params) -> State {
    var s = fx_state(site.index);
    s.delay -= site.dt;
    if s.delay > 0.0 {
        return s;
    }
    let follow = 1.0 - exp(-60.0 * site.dt);
    s.far = mix(s.far, s.middle, follow);
    s.middle = mix(s.middle, s.near, follow);
    s.near = mix(s.near, on_screen(s.pos), follow);

    s.velocity = s.velocity * exp(-1.3 * site.dt) - vec3f(0.0, 21.0 * site.dt, 0.0);
    s.pos += s.velocity * site.dt;
    if s.pos.y < 0.0 {
        // The ground is rough, so each bounce turns it a little.
        let glance = fx_random4(site.seed + site.step, u32(site.index.x)).xy - 0.5;
        let sideways = 0.7 * s.velocity.xz + glance * 0.16 * s.velocity.y;
        s.velocity = vec3f(sideways.x, -s.velocity.y * p.bounce, sideways.y);
        s.pos.y = 0.0;
    }
    s.heat = max(s.heat - 1.1 * site.dt * (0.5 + site.age), 0.0);
    return s;
}

fn effect(px: Pixel, p: Params) -> Sample {
    var light = vec3f(0.0);
    var cover = 0.0;
    for (var spark = 0; spark < SPARKS; spark++) {
        let s = fx_state(vec3i(spark, 0, 0));
        let head = on_screen(s.pos);
        let size = s.size * p.size * fx_smooth(0.0, 0.3, s.heat) * fx_smooth(0.97, 0.85, px.t) * f32(s.delay <= 0.0);
        if distance(px.pos, s.near) < distance(head, s.near) + distance(s.near, s.far) + 0.05 {
            let first = fx_line(px.pos, head, s.near);
            let second = fx_line(px.pos, s.near, s.middle);
            let third = fx_line(px.pos, s.middle, s.far);
            let along = vec3f(first.along, 1.0 + second.along, 2.0 + third.along) / 3.0;
            let d = vec3f(first.distance, second.distance, third.distance) - size * (1.0 - 0.8 * along);
            let shown = saturate(0.5 - d / px.aa) * (1.0 - along) * (1.0 - along) * saturate(size / px.aa * 2.0);
            let strength = max(shown.x, max(shown.y, shown.z));
            let heat = s.heat * p.heat * (0.55 + 0.45 * strength);
            light += fx_black_body(850.0 + 1500.0 * heat) * (strength * (0.5 + 5.0 * heat * heat));
            cover = max(cover, strength);
        }
    }
    var s = fx_paint(vec3f(0.5, 0.1, 0.02), cover, cover);
    s.emissive = light;
    return fx_mask(s, fx_inside_frame(px, 0.04 * px.size.y));
}
