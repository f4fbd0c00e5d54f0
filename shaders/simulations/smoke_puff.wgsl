//! One soft, neutral puff of simulated smoke, for a particle system to tint and to light.
//! @tags smoke, puff, particle, steam, dust, cloud, realistic, simulated, volumetric
//! @fluid 96 @warmup 4 @frames 32 @fps 24 @frame 192 192 @pivot 0.5 0.5 @samples 1 @depth 0.4

struct Params {
    /// How far it swells.
    /// @default 1 @range 0.4..1.2
    swell: f32,
    /// @default 1 @range 0.2..3
    thickness: f32,
    /// @default 1 @range 0..2
    turbulence: f32,
    /// @default #d8d8d8 @color
    color: vec3f,
    /// If false, the albedo is left for a game to light.
    /// @default true
    lit: bool,
}

const CENTRE = vec3f(0.0, 0.5, 0.0);

// The fuel is only there to make it swell.
fn source(site: Site) -> fx_Source {
    var s: fx_Source;
    if site.age < 0.06 && distance(site.pos, CENTRE) < 0.22 {
        let lumps = fx_jumble(site.pos * 15.0, site.seed);
        let inside = fx_fill(distance(site.pos, CENTRE) - 0.125 + 0.05 * lumps.x, 0.02);
        s.fuel = inside * (1.0 + 0.9 * lumps.y);
        s.smoke = inside * (1.0 + 0.5 * lumps.z);
        s.velocity = 0.5 * lumps + 3.0 * (site.pos - CENTRE) * (0.4 + lumps.y);
        s.grip = inside;
    }
    return s;
}

fn physics(site: Site, p: Params) -> fx_Physics {
    var gas = fx_physics();
    gas.ignition = -1.0;
    gas.burn_rate = 3.5;
    gas.burn_heat = 0.0;
    gas.burn_smoke = 0.0;
    gas.expansion = 1.35 * p.swell;
    gas.fading = 1.0;
    gas.vorticity = 3.5;
    gas.turbulence = 4.0 * p.turbulence * (0.2 + exp(-3.0 * site.age));
    gas.eddy_size = 0.06;
    gas.drag = 2.5;
    return gas;
}

fn look(gas: fx_Gas, p: Params) -> fx_Look {
    var look: fx_Look;
    let left = 1.0 - fx_linear(0.45, 0.97, gas.t);
    look.density = 42.0 * p.thickness * max(gas.smoke - 0.02 - 0.1 * gas.t, 0.0) * left * left;
    look.color = p.color;
    return look;
}

fn scene(t: f32, p: Params) -> fx_Scene {
    var scene = fx_scene();
    scene.anchor = CENTRE;
    scene.zoom = 1.3;
    scene.sun_color = vec3f(0.95);
    scene.sky_color = vec3f(0.4);
    scene.lit = p.lit;
    scene.grain = 0.006;
    scene.grain_size = 0.02 + 0.015 * fx_ease_out(t);
    scene.grain_centre = CENTRE;
    return scene;
}

// Whatever the seed and the parameters, nothing reaches the edge of the frame.
fn effect(px: Pixel) -> Sample {
    return fx_mask(fx_fluid(px), fx_inside_frame(px, 0.015 * px.size.y));
}
