//! Heavy, glowing vapour, simulated: it pours down, spills round a stone and pools on the ground.
//! @tags poison, gas, toxic, acid, fog, mist, green, realistic, simulated, volumetric
//! @fluid 136 64 112 @floor @steps 2 @warmup 4 @frames 32 @fps 16 @frame 256 192 @pivot 0.5 0.63 @samples 1 @tone hue
//! @depth 0.3

struct Params {
    /// The radius of the stone.
    /// @default 0.17 @range 0.05..0.25
    stone: f32,
    /// If false, the vapour still parts, for a game to draw its own obstacle.
    /// @default true
    show_stone: bool,
    /// @default 1 @range 0.4..2
    weight: f32,
    /// @default 1 @range 0..3
    brightness: f32,
    /// @default #6fdc1e @color
    color: vec3f,
    /// If false, the albedo is left for a game to light.
    /// @default true
    lit: bool,
}

const SPOUT = vec3f(-0.3, 0.6, -0.14);
const STONE = vec3f(0.1, 0.0, 0.12);

fn stone_distance(pos: vec3f, radius: f32) -> f32 {
    let offset = (pos - STONE) * vec3f(1.0, 0.5, 1.0);
    var d = length(offset) - radius;
    if d < 0.08 {
        d += radius * (0.16 * fx_jumble(pos * 6.0, 3u).x + 0.05 * fx_jumble(pos * 19.0, 4u).y);
    }
    return d;
}

fn source(site: Site, p: Params) -> fx_Source {
    var s: fx_Source;
    s.solid = stone_distance(site.pos, p.stone) < 0.0;
    if distance(site.pos, SPOUT) < 0.22 {
        let gusts = fx_jumble(site.pos * 14.0 + vec3f(0.0, site.t * 16.0, 0.0), site.seed);
        let radius = 0.14 * fx_smooth(0.5, 0.3, site.t);
        let inside = fx_fill(distance(site.pos, SPOUT) - radius + 0.035 * gusts.x, 0.025) * f32(radius > 0.02);
        s.smoke = inside * 2.0;
        s.heat = inside * (0.9 + 0.6 * gusts.y);
        s.velocity = vec3f(0.45, -1.3, 0.3) + 0.45 * gusts;
        s.grip = 0.7 * inside;
    }
    return s;
}

fn physics(site: Site, p: Params) -> fx_Physics {
    var gas = fx_physics();
    gas.speed = 3.6;
    gas.buoyancy = 0.0;
    gas.weight = 1.5 * p.weight;
    gas.cooling = 0.42;
    gas.radiation = 0.0;
    gas.smoke_cooling = 0.0;
    gas.fading = 0.12 + 1.5 * fx_smooth(0.6, 1.0, site.t);
    gas.vorticity = 3.5;
    gas.turbulence = 1.8;
    gas.eddy_size = 0.09;
    // The ground slows what has spread far, so that it pools.
    gas.drag = 0.7 + 7.0 * fx_smooth(0.5, 0.85, length(site.pos.xz * vec2f(0.8, 1.0)));
    return gas;
}

fn look(gas: fx_Gas, p: Params) -> fx_Look {
    var look: fx_Look;
    let rim = fx_smooth(0.6, 0.86, length(gas.pos.xz * vec2f(0.82, 1.0)));
    let vapour = max(gas.smoke - 0.03 - 0.3 * rim, 0.0) * (1.0 - rim) * (1.0 - fx_smooth(0.72, 0.97, gas.t));
    look.density = 34.0 * vapour;
    look.color = 0.16 * p.color + vec3f(0.0, 0.01, 0.02);
    let fresh = saturate(gas.heat);
    look.emissive = mix(p.color * vec3f(0.3, 0.7, 1.0), p.color + vec3f(0.3, 0.2, 0.0), fresh) * (look.density * p.brightness * (0.01 + 0.9 * fresh * fresh));
    if p.show_stone {
        let stone = fx_fill(stone_distance(gas.pos, p.stone), 0.04);
        look.color = mix(look.color, vec3f(0.075, 0.07, 0.085), fx_smooth(0.0, 0.2, stone));
        look.density += 160.0 * stone * stone;
    }
    return look;
}

fn scene(t: f32, p: Params) -> fx_Scene {
    var scene = fx_scene();
    scene.lit = p.lit;
    scene.elevation = 30.0;
    scene.zoom = 0.63;
    scene.sun_color *= 1.6;
    scene.scattering = 0.3;
    scene.firelight = 1.0;
    return scene;
}

// The stone goes with the last of the vapour.
fn effect(px: Pixel) -> Sample {
    return fx_mask(fx_fluid(px), fx_smooth(0.97, 0.85, px.t) * fx_inside_frame(px, 0.015 * px.size.y));
}
