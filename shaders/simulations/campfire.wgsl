//! A simulated campfire: tongues of flame that lick, pinch off and go out, under thin smoke.
//! @tags fire, flame, torch, burning, loop, realistic, simulated, volumetric
//! @fluid 64 128 56 @floor @steps 2 @warmup 96 @loop @frames 32 @fps 24 @frame 160 256 @pivot 0.5 0.93 @samples 1 @tone aces
//! @depth 0.3

struct Params {
    /// The radius of the bed of embers.
    /// @default 0.15 @range 0.06..0.18
    radius: f32,
    /// How tall the flames are.
    /// @default 1 @range 0.5..1.4
    height: f32,
    /// @default 1 @range 0..2
    flicker: f32,
    /// @default 1 @range 0..4
    smoke: f32,
    /// @default 1 @range 0.2..3
    brightness: f32,
    /// If false, the albedo is left for a game to light.
    /// @default true
    lit: bool,
}

// Patches of the bed flare up and die down, and each makes a tongue.
fn source(site: Site, p: Params) -> fx_Source {
    var s: fx_Source;
    if site.pos.y < 0.1 {
        let patches = fx_jumble(vec3f(site.pos.x * 20.0, site.t * 7.0, site.pos.z * 20.0), site.seed);
        let d = length(site.pos * vec3f(1.0, 2.4, 1.2)) - p.radius;
        let inside = fx_fill(d, 0.03);
        s.fuel = inside * 1.5 * fx_smooth(-0.15, 0.45, patches.x);
        s.heat = inside * 0.45;
    }
    return s;
}

fn physics(site: Site, p: Params) -> fx_Physics {
    var gas = fx_physics();
    gas.speed = 1.7;
    gas.burn_rate = 5.0 / p.height;
    gas.burn_heat = 1.7;
    gas.burn_smoke = 0.3;
    gas.expansion = 0.1;
    gas.cooling = 3.0 / p.height;
    gas.radiation = 2.0;
    gas.smoke_cooling = 0.0;
    gas.fading = 1.6;
    gas.buoyancy = 4.5;
    gas.vorticity = 2.0;
    gas.turbulence = 4.5 * p.flicker * fx_smooth(-0.1, 0.25, site.pos.y);
    gas.eddy_size = 0.055;
    gas.drag = 2.0;
    gas.wind.y = 0.5;
    return gas;
}

fn look(gas: fx_Gas, p: Params) -> fx_Look {
    var look: fx_Look;
    // A flame has a sharp skin: gas shines only above one heat.
    let flame = fx_smooth(0.4, 0.48, gas.heat);
    let thinning = fx_smooth(0.92, 0.55, gas.pos.y) * fx_smooth(0.2, 0.5, gas.pos.y) * fx_smooth(0.21, 0.08, length(gas.pos.xz));
    look.density = 22.0 * flame + 34.0 * p.smoke * max(gas.smoke - 0.025, 0.0) * thinning * (1.0 - flame);
    look.color = vec3f(0.14) * (1.0 - flame);
    let glow = fx_black_body(720.0 + 1200.0 * gas.heat) * (3.8 * gas.heat * gas.heat * gas.heat);
    look.emissive = glow * (flame * 30.0 * p.brightness);
    return look;
}

fn scene(t: f32, p: Params) -> fx_Scene {
    var scene = fx_scene();
    scene.lit = p.lit;
    scene.elevation = 10.0;
    scene.zoom = 0.95;
    scene.firelight = 2.0;
    return scene;
}
