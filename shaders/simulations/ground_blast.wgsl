//! A simulated blast on the ground: a ring of dust, a rising cap of fire and soot, and trails of debris.
//! @tags explosion, fire, dust, mushroom, bomb, impact, realistic, simulated, volumetric
//! @fluid 120 112 112 @floor @warmup 2 @frames 32 @fps 24 @frame 256 256 @pivot 0.5 0.84 @samples 1 @tone aces @depth 0.4

struct Params {
    /// How hard the cap is thrown up.
    /// @default 1 @range 0.4..1.3
    power: f32,
    /// How thick the ring is.
    /// @default 1 @range 0..2
    dust: f32,
    /// @default 12 @range 0..20
    debris: u32,
    /// @default 1 @range 0.2..3
    brightness: f32,
    /// @default #a08a6c @color
    dust_color: vec3f,
    /// @default #423e3b @color
    smoke_color: vec3f,
    /// If false, the albedo is left for a game to light.
    /// @default true
    lit: bool,
}

fn charge(site: Site, p: Params, lumps: vec3f) -> fx_Source {
    var s: fx_Source;
    let from_centre = site.pos - vec3f(0.0, 0.05, 0.0);
    let inside = fx_fill(length(from_centre) - 0.075 + 0.03 * lumps.x, 0.015) * f32(site.age < 0.13);
    s.fuel = inside * (1.3 + 0.7 * lumps.y);
    s.heat = inside;
    s.smoke = inside * 4.0 * fx_smooth(-0.1, 0.5, lumps.z);
    s.velocity = (vec3f(0.0, 2.1, 0.0) + from_centre * 5.0 + 0.5 * lumps) * p.power;
    s.grip = 0.8 * inside;
    return s;
}

// The shock runs out along the ground, and kicks up dust as it passes.
fn ring(site: Site, p: Params, lumps: vec3f) -> fx_Source {
    var s: fx_Source;
    let radius = 0.1 + 0.24 * fx_ease_out(site.age / 0.32);
    let d = length(vec2f(length(site.pos.xz) - radius, site.pos.y)) - 0.022 + 0.03 * lumps.y;
    let inside = fx_fill(d, 0.015) * fx_smooth(0.32, 0.15, site.age);
    let outward = fx_unit(site.pos.xz) * (0.42 + 0.3 * lumps.x);
    s.smoke = inside * 1.6 * p.dust;
    s.velocity = vec3f(outward.x, 0.14 + 0.2 * lumps.z, outward.y);
    s.grip = 0.6 * inside;
    return s;
}

// The distance to the path that the nearest piece has flown in this step, less its size.
fn debris_distance(site: Site, p: Params) -> f32 {
    var nearest = 1.0;
    for (var piece = 0u; piece < p.debris; piece++) {
        let r = fx_random4(site.seed, piece);
        let around = fx_direction(FX_TAU * (f32(piece) + 0.7 * r.x) / f32(p.debris)) * mix(1.3, 2.0, r.y);
        let thrown = vec3f(around.x, mix(1.9, 3.6, r.z), around.y);
        let before = flight(thrown, site.age);
        let path = flight(thrown, site.age + site.dt) - before;
        let along = saturate(dot(site.pos - before, path) / (dot(path, path) + 1e-9));
        let size = mix(0.012, 0.019, r.w) * (1.0 - site.age / 0.55);
        nearest = min(nearest, distance(site.pos, before + path * along) - size);
    }
    return nearest;
}

fn flight(thrown: vec3f, age: f32) -> vec3f {
    return thrown * (1.0 - exp(-3.6 * age)) / 3.6 - vec3f(0.0, 1.1 * age * age, 0.0);
}

fn source(site: Site, p: Params) -> fx_Source {
    var s: fx_Source;
    if site.age > 0.4 {
        return s;
    }
    if site.pos.y < 0.17 {
        let lumps = fx_jumble(site.pos * 36.0, site.seed);
        s = charge(site, p, lumps);
        let dust = ring(site, p, lumps);
        if dust.grip > s.grip {
            s = dust;
        }
    }
    let trail = fx_fill(debris_distance(site, p), 0.012) * fx_smooth(0.4, 0.3, site.age);
    s.smoke = max(s.smoke, 2.2 * trail);
    s.heat = max(s.heat, trail * 1.1 * fx_smooth(0.45, 0.0, site.age));
    return s;
}

fn physics(site: Site, p: Params) -> fx_Physics {
    var gas = fx_physics();
    gas.speed = 1.2 + 0.8 * saturate(site.t);
    gas.expansion = 2.0;
    gas.smoke_cooling = 0.5;
    gas.cooling = 0.1 + 2.2 * fx_smooth(0.35, 0.75, site.t);
    gas.fading = 0.9 + 3.0 * fx_smooth(0.5, 1.0, site.t);
    gas.buoyancy = 2.3 * p.power;
    gas.drag = 1.6;
    gas.vorticity = 5.0;
    gas.turbulence = 8.0 * (0.1 + exp(-3.2 * site.age));
    gas.eddy_size = 0.034;
    return gas;
}

fn look(gas: fx_Gas, p: Params) -> fx_Look {
    var look: fx_Look;
    let smoke = max(gas.smoke - 0.015 - 0.06 * fx_smooth(0.6, 1.0, gas.t), 0.0) * fx_pow(fx_smooth(0.97, 0.65, gas.t), 1.5);
    // Gas near the ground and away from the middle is dust.
    let dustiness = fx_smooth(0.2, 0.08, gas.pos.y) * fx_smooth(0.06, 0.17, length(gas.pos.xz));
    look.density = mix(130.0, 70.0, dustiness) * smoke * (1.0 - 0.7 * fx_smooth(0.3, 0.8, gas.heat));
    look.color = mix(p.smoke_color, 0.6 * p.dust_color, dustiness);
    let heat = gas.heat + 0.5 * exp(-14.0 * gas.t) * saturate(gas.heat * 3.0);
    let above = max(heat - 0.27, 0.0);
    look.emissive = fx_black_body(720.0 + 1000.0 * heat) * (7.0 * above * above * above * look.density * p.brightness);
    return look;
}

fn scene(t: f32, p: Params) -> fx_Scene {
    var scene = fx_scene();
    scene.lit = p.lit;
    scene.elevation = 14.0;
    scene.zoom = 0.88;
    scene.sun_color *= 1.8;
    scene.sky_color *= 0.8;
    scene.scattering = 0.4;
    scene.firelight = 0.7;
    scene.grain = 0.005;
    scene.grain_size = 0.01 + 0.009 * fx_ease_out(t);
    return scene;
}

// Whatever the seed and the parameters, nothing reaches the edge of the frame.
fn effect(px: Pixel) -> Sample {
    return fx_mask(fx_fluid(px), fx_inside_frame(px, 0.015 * px.size.y));
}
