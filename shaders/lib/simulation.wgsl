// What the functions of a [simulation](simulation.md) are given, and return. Lengths are in heights of the grid's box,
// and times in lengths of the clip. That page also has `fx_state`, `fx_state_at` and `fx_fluid`, which only a simulation can call.

/// One place of a grid, at one step. In a file with `@grid` or `@fluid`, its name is `Site`.
struct fx_Site {
    /// x is right, y is down and z is toward the viewer.
    index: vec3i,
    size: vec3i,
    /// Its centre, 0..1 on each axis. x and y are as `px.uv`.
    fraction: vec3f,
    /// Its centre from the middle of the box's floor, with y up.
    pos: vec3f,
    /// Counted from 0, the warm-up included.
    step: u32,
    /// 0..1 through the clip, and below 0 in the warm-up.
    t: f32,
    /// What one step adds to `t`.
    dt: f32,
    /// How long one step lasts when the clip plays.
    step_seconds: f32,
    /// The time since the first step.
    age: f32,
    seed: u32,
}

/// What a fluid's `source` puts at a site. Start from `var s: fx_Source;`, which is nothing.
struct fx_Source {
    /// These three are raised to at least this much. 1 is usual, and 16 the most.
    fuel: f32,
    heat: f32,
    smoke: f32,
    /// The gas is pulled to this velocity, by the share `grip` in each step.
    velocity: vec3f,
    grip: f32,
    /// An acceleration.
    force: vec3f,
    /// No gas enters a solid site.
    solid: bool,
}

/// How a fluid behaves at a site. Start from `fx_physics()`.
struct fx_Physics {
    /// Multiplies the passing of time.
    speed: f32,
    /// Fuel burns where heat is above `ignition`, at this rate.
    burn_rate: f32,
    ignition: f32,
    /// What a unit of fuel gives as it burns.
    burn_heat: f32,
    burn_smoke: f32,
    expansion: f32,
    /// The rate of cooling is `cooling + radiation * heat^3 + smoke_cooling * smoke^2`.
    cooling: f32,
    radiation: f32,
    smoke_cooling: f32,
    /// The rate at which smoke thins away.
    fading: f32,
    /// The lift of a unit of heat, and the weight of a unit of smoke.
    buoyancy: f32,
    weight: f32,
    /// Keeps small eddies alive.
    vorticity: f32,
    /// A random force inside the gas, and the width of its largest eddies.
    turbulence: f32,
    eddy_size: f32,
    /// The velocity of the air around, and the rate at which the gas takes it on.
    wind: vec3f,
    drag: f32,
}

/// A hot, sooty fire in still air.
fn fx_physics() -> fx_Physics {
    var gas: fx_Physics;
    gas.speed = 1.0;
    gas.burn_rate = 5.0;
    gas.ignition = 0.1;
    gas.burn_heat = 1.8;
    gas.burn_smoke = 0.7;
    gas.expansion = 1.5;
    gas.cooling = 0.3;
    gas.radiation = 0.3;
    gas.smoke_cooling = 0.7;
    gas.fading = 1.0;
    gas.buoyancy = 1.0;
    gas.vorticity = 3.0;
    gas.turbulence = 2.0;
    gas.eddy_size = 0.06;
    gas.drag = 1.0;
    return gas;
}

/// The gas at one point, for a fluid's `look`.
struct fx_Gas {
    smoke: f32,
    heat: f32,
    /// As a site's.
    pos: vec3f,
    /// 0..1 through the clip.
    t: f32,
    seed: u32,
}

/// What gas does to light. Start from `fx_look(gas)`, or from `var look: fx_Look;`, which is clear air.
struct fx_Look {
    /// Over a length of `1 / density` it hides two thirds of what is behind.
    density: f32,
    /// The linear share of light that it scatters.
    color: vec3f,
    /// The linear light that a unit of length gives. Thick gas shows `emissive / density`.
    emissive: vec3f,
}

/// Grey smoke that glows where it is hot.
fn fx_look(gas: fx_Gas) -> fx_Look {
    var look: fx_Look;
    look.density = 60.0 * gas.smoke;
    look.color = vec3f(0.25);
    look.emissive = fx_fire(gas.heat) * (look.density + 10.0);
    return look;
}

/// The light of a black body at some `heat`: none below 0.25, orange at 0.7, and yellow and about 4 bright at 1.
fn fx_fire(heat: f32) -> vec3f {
    let above = max(heat - 0.25, 0.0);
    return fx_black_body(900.0 + 1100.0 * heat) * (10.0 * above * above * above);
}

/// The camera and the lights of a fluid. Start from `fx_scene()`.
struct fx_Scene {
    /// The camera's angle above the ground, in degrees.
    elevation: f32,
    /// The height of the box, in frame heights.
    zoom: f32,
    /// The point of the box that lands on the pivot.
    anchor: vec3f,
    /// Toward the sun.
    sun: vec3f,
    sun_color: vec3f,
    sky_color: vec3f,
    /// Multiplies the density that light passes through: 0 casts no shadow.
    shadow: f32,
    /// Light that has bounced inside the gas, which softens shadows.
    scattering: f32,
    /// How strongly fire lights the smoke around it.
    firelight: f32,
    /// If false, the albedo has no sun or sky, for a game to light.
    lit: bool,
    /// Ruffles the gas by this length, for detail finer than the grid. Its lumps are `grain_size` wide.
    grain: f32,
    grain_size: f32,
    /// Where the ruffles are centred. Move it, and grow `grain_size`, with the gas.
    grain_centre: vec3f,
}

/// A level camera, and a warm sun from the upper left.
fn fx_scene() -> fx_Scene {
    var scene: fx_Scene;
    scene.zoom = 0.9;
    scene.sun = vec3f(-0.6, 0.7, 0.4);
    scene.sun_color = vec3f(1.3, 1.22, 1.1);
    scene.sky_color = vec3f(0.42, 0.47, 0.56);
    scene.shadow = 1.0;
    scene.scattering = 0.6;
    scene.firelight = 1.0;
    scene.lit = true;
    scene.grain_size = 0.03;
    return scene;
}
