//! A simulated air burst: a flash, rolling orange lobes, and then soot that thins away.
//! @tags explosion, fire, blast, bomb, realistic, simulated, volumetric
//! @fluid 128 @warmup 2 @frames 32 @fps 24 @frame 256 256 @pivot 0.5 0.5 @samples 1 @tone aces @depth 0.4

struct Params {
    /// How hard the fuel is thrown out.
    /// @default 1 @range 0.3..1.3
    power: f32,
    /// @default 1 @range 0..2
    turbulence: f32,
    /// How much soot darkens the fire.
    /// @default 1 @range 0.2..2
    soot: f32,
    /// @default 1 @range 0.2..3
    brightness: f32,
    /// @default #423e3b @color
    smoke_color: vec3f,
    /// If false, the albedo is left for a game to light.
    /// @default true
    lit: bool,
}

const CENTRE = vec3f(0.0, 0.45, 0.0);
const POCKETS = 40u;

// Pockets of fuel go off one after another, the outer ones last.
fn source(site: Site, p: Params) -> fx_Source {
    var s: fx_Source;
    if site.age > 0.22 || distance(site.pos, CENTRE) > 0.22 {
        return s;
    }
    let lumps = fx_jumble(site.pos * 42.0, site.seed);
    for (var pocket = 0u; pocket < POCKETS; pocket++) {
        let r = fx_random4(site.seed, pocket);
        let away = fx_unit3(r.xyz - 0.5) * (0.5 + 0.5 * r.w) * f32(pocket > 0u);
        let start = 0.12 * fx_random(site.seed + 1u, pocket) * length(away);
        let radius = 0.046 * fx_between(site.seed + 2u, pocket, 0.6, 1.3);
        let d = distance(site.pos, CENTRE + away * 0.085 * (1.0 + 3.0 * start)) + radius * (0.6 * lumps.x - 1.0);
        let inside = fx_fill(d, 0.015) * f32(site.age >= start && site.age < start + 0.08);
        s.velocity = select(s.velocity, away * 1.3 * p.power, inside > s.grip);
        s.grip = max(s.grip, inside);
    }
    s.fuel = s.grip * (1.0 + 0.6 * lumps.y);
    s.heat = s.grip * 1.0;
    s.smoke = s.grip * 4.5 * p.soot * fx_smooth(-0.1, 0.5, lumps.z);
    s.grip *= 0.8;
    return s;
}

fn physics(site: Site, p: Params) -> fx_Physics {
    var gas = fx_physics();
    // The blast is shown slowly, and its smoke more quickly.
    gas.speed = 1.1 + 1.0 * saturate(site.t);
    gas.expansion = 2.1 * p.power;
    gas.burn_smoke *= p.soot;
    gas.cooling = 0.1 + 2.2 * fx_smooth(0.3, 0.7, site.t);
    gas.fading = 0.9;
    gas.buoyancy = 0.45;
    gas.drag = 2.0;
    gas.turbulence = 9.0 * p.turbulence * (0.1 + exp(-3.2 * site.age));
    gas.eddy_size = 0.034;
    gas.vorticity = 5.0;
    return gas;
}

fn look(gas: fx_Gas, p: Params) -> fx_Look {
    var look: fx_Look;
    // At the end the soot wears away from its thin edges inward. It is so thick that only a geometric fall looks even.
    let worn = 0.015 + 0.2 * fx_smooth(0.55, 1.0, gas.t);
    let thinning = exp(-4.6 * fx_pow(fx_linear(0.45, 0.97, gas.t), 1.3)) * fx_smooth(0.97, 0.87, gas.t);
    look.density = 130.0 * max(gas.smoke - worn, 0.0) * thinning * (1.0 - 0.7 * fx_smooth(0.3, 0.8, gas.heat));
    look.color = p.smoke_color;
    let flash = 0.55 * exp(-14.0 * gas.t);
    let heat = gas.heat + flash * saturate(gas.heat * 3.0);
    let fire = fx_black_body(720.0 + 1000.0 * heat) * 7.0 * fx_pow(max(heat - 0.27, 0.0), 3.0);
    look.emissive = fire * look.density * p.brightness;
    return look;
}

fn scene(t: f32, p: Params) -> fx_Scene {
    var scene = fx_scene();
    scene.lit = p.lit;
    scene.anchor = vec3f(0.0, 0.5, 0.0);
    scene.zoom = 1.05;
    scene.sun_color *= 1.9;
    scene.sky_color *= 0.8;
    scene.scattering = 0.35;
    scene.firelight = 0.7;
    scene.grain = 0.005;
    scene.grain_size = 0.009 + 0.009 * fx_ease_out(t);
    scene.grain_centre = CENTRE + vec3f(0.0, 0.08 * t, 0.0);
    return scene;
}

// Whatever the seed and the parameters, nothing reaches the edge of the frame.
fn effect(px: Pixel) -> Sample {
    return fx_mask(fx_fluid(px), fx_inside_frame(px, 0.015 * px.size.y));
}
