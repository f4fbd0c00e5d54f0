//! A simulated column of thick smoke that rolls as it rises, and leans in the wind.
//! @tags smoke, plume, chimney, wreck, loop, realistic, simulated, volumetric
//! @fluid 88 96 52 @floor @steps 2 @warmup 112 @loop @frames 32 @fps 16 @frame 256 256 @pivot 0.29 0.94 @samples 1 @depth 0.4

struct Params {
    /// Toward the right.
    /// @default 0.17 @range -0.05..0.22
    wind: f32,
    /// @default 1 @range 0.2..2
    thickness: f32,
    /// @default 1 @range 0..2
    turbulence: f32,
    /// @default #6e6a66 @color
    color: vec3f,
    /// If false, the albedo is left for a game to light.
    /// @default true
    lit: bool,
}

const FOOT = vec3f(-0.22, 0.0, 0.0);

// It comes in gusts, and each rolls up into a billow.
fn source(site: Site) -> fx_Source {
    var s: fx_Source;
    if site.pos.y < 0.1 {
        let gusts = fx_jumble(site.pos * 26.0 - vec3f(0.0, site.t * 16.0, 0.0), site.seed);
        let inside = fx_fill(distance(site.pos, FOOT) - 0.058 + 0.02 * gusts.x, 0.015);
        s.smoke = inside * 3.5;
        s.heat = inside * (0.75 + 0.7 * gusts.y);
        s.velocity = vec3f(0.0, 0.55, 0.0) + 0.22 * gusts;
        s.grip = 0.5 * inside;
    }
    return s;
}

fn physics(site: Site, p: Params) -> fx_Physics {
    var gas = fx_physics();
    gas.speed = 1.6;
    gas.cooling = 0.3;
    gas.radiation = 0.0;
    gas.smoke_cooling = 0.0;
    gas.fading = 0.25;
    gas.buoyancy = 2.2;
    gas.vorticity = 3.5;
    gas.turbulence = 1.3 * p.turbulence;
    gas.eddy_size = 0.06;
    gas.wind = vec3f(p.wind * (0.4 + 1.2 * site.pos.y), 0.2, 0.0);
    gas.drag = 1.8;
    return gas;
}

fn look(gas: fx_Gas, p: Params) -> fx_Look {
    var look: fx_Look;
    // Toward the top, and down the wind, only the thickest gas is left.
    let far = fx_smooth(0.45, 1.0, length((gas.pos - FOOT) * vec3f(1.0, 1.0, 1.5)));
    let smoke = max(gas.smoke - 0.04 - 0.55 * far, 0.0) * (1.0 - far) * fx_smooth(0.0, 0.06, gas.pos.y);
    look.density = 110.0 * p.thickness * smoke;
    look.color = p.color;
    return look;
}

fn scene(t: f32, p: Params) -> fx_Scene {
    var scene = fx_scene();
    scene.anchor = FOOT;
    scene.zoom = 0.95;
    scene.elevation = 6.0;
    scene.sun_color *= 1.7;
    scene.sky_color *= 0.8;
    scene.scattering = 0.4;
    scene.lit = p.lit;
    return scene;
}

// Whatever the seed and the parameters, nothing reaches the edge of the frame.
fn effect(px: Pixel) -> Sample {
    return fx_mask(fx_fluid(px), fx_inside_frame(px, 0.015 * px.size.y));
}
