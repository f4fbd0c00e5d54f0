// All that a fluid's own `source` and `physics` do in a step: emission, combustion, cooling and forces.
// @include simulation/hook fluid/lattice

// Fuel, heat and smoke.
@group(0) @binding(4) var<storage, read_write> fx__gas: array<f32>;
// In cells a step, on each cell's three lower faces.
@group(0) @binding(6) var<storage, read_write> fx__velocity: array<f32>;
@group(0) @binding(7) var<storage> fx__swirl: array<f32>;
// How much each cell expands, and then 1 where it is open or 0 where it is solid.
@group(0) @binding(8) var<storage, read_write> fx__terms: array<f32>;
// For each brick, one more than the last step in which it held gas. Its cells all write the same number.
@group(0) @binding(9) var<storage, read_write> fx__occupied: array<u32>;

const fx__MOST = 16.0;
// Less gas than this is none, so that space empties again.
const fx__TRACE = 1e-4;
// The outer part of the box, in its heights, where gas is calmed and thinned. A blast would run away without it.
const fx__SPONGE = 0.05;

fn fx_run(id: vec3u) {
    if fx__has_failed() {
        return;
    }
    let size = vec3i(fx__args.state_size);
    let at = vec3i(id + fx__args.first);
    let site = fx__site(vec3i(at.x, size.y - 1 - at.y, at.z));
    let source = fx__source(site);
    let given = fx__physics(site);
    fx__report(fx__is_broken(source, given), site.index);
    let physics = fx__tamed(given);
    let dt = site.dt * physics.speed;
    let cell = fx__cell(at, size);
    let own = fx__planes(cell, size);
    let lows = vec3f(at) + vec3f(0.0, f32(fx__args.has_floor) * 1e6, 0.0);
    let inward = min(lows, vec3f(size - 1 - at));
    let sponge = 1.0 - fx_ease_in_out(min(inward.x, min(inward.y, inward.z)) * (1.0 / (fx__SPONGE * f32(size.y))));

    let before = vec3f(fx__gas[own.x], fx__gas[own.y], fx__gas[own.z]);
    var gas = max(before, min(vec3f(source.fuel, source.heat, source.smoke), vec3f(fx__MOST)));
    var force = clamp(source.force, vec3f(-1e4), vec3f(1e4));
    var expansion = 0.0;
    if any(gas > vec3f(0.0)) {
        let burnt = gas.x * (1.0 - exp(-physics.burn_rate * dt)) * smoothstep(0.0, 0.1, gas.y - physics.ignition);
        gas += burnt * vec3f(-1.0, physics.burn_heat, physics.burn_smoke);
        gas.y /= 1.0 + dt * (physics.cooling + physics.radiation * gas.y * gas.y * gas.y + physics.smoke_cooling * gas.z * gas.z);
        gas.z *= exp(-physics.fading * dt);
        gas = min(gas * ((1.0 - 0.5 * sponge) * f32(!source.solid)), vec3f(fx__MOST));
        gas = select(gas, vec3f(0.0), gas < vec3f(fx__TRACE));
        expansion = min(burnt * physics.expansion, 4.0);
        fx__gas[own.x] = gas.x;
        fx__gas[own.y] = gas.y;
        fx__gas[own.z] = gas.z;
        fx__occupied[fx__brick(at, size)] = fx__args.step + 1u;

        let stirring = physics.turbulence * fx__turbulence(site, physics) + fx__confinement(own, size) * (physics.vorticity / max(dt * f32(size.y), 1e-6));
        force += stirring * min(4.0 * (gas.y + gas.z), 1.0);
        force.y += physics.buoyancy * gas.y - physics.weight * gas.z;
    }

    let to_cells = dt * f32(size.y);
    var velocity = vec3f(fx__velocity[own.x], fx__velocity[own.y], fx__velocity[own.z]);
    let kept = exp(-physics.drag * dt) * (1.0 - 0.5 * sponge) * f32(fx__args.step > 0u);
    velocity = mix(physics.wind * to_cells, velocity, kept) + force * (dt * to_cells);
    velocity = mix(velocity, clamp(source.velocity, vec3f(-1e4), vec3f(1e4)) * to_cells, saturate(source.grip));
    velocity = clamp(velocity, vec3f(-0.25 * f32(size.y)), vec3f(0.25 * f32(size.y)));
    fx__velocity[own.x] = velocity.x;
    fx__velocity[own.y] = velocity.y;
    fx__velocity[own.z] = velocity.z;
    fx__terms[own.x] = expansion;
    fx__terms[own.y] = f32(!source.solid);
}

// Two sizes of eddy, which drift past each other. The pressure solve takes out the part that does not swirl.
fn fx__turbulence(site: fx_Site, physics: fx_Physics) -> vec3f {
    let at = site.pos * (1.0 / physics.eddy_size);
    let drift = 2.0 * site.age * physics.speed;
    let large = fx_jumble(at + vec3f(drift, -drift, 0.0), site.seed);
    return large + fx_jumble(at * 2.1 + vec3f(-drift, -2.0 * drift, drift), site.seed + 1u);
}

// Vorticity confinement: a push around each eddy, at right angles to the way in which its swirl grows.
fn fx__confinement(own: vec3i, size: vec3i) -> vec3f {
    let to = fx__strides(size);
    let growth = vec3f(fx__growth(own, to.x), fx__growth(own, to.y), fx__growth(own, to.z));
    return cross(growth, fx__swirl_at(own)) * inverseSqrt(dot(growth, growth) + 1e-4);
}

fn fx__growth(own: vec3i, stride: i32) -> f32 {
    return length(fx__swirl_at(own + stride)) - length(fx__swirl_at(own - stride));
}

fn fx__swirl_at(cells: vec3i) -> vec3f {
    // Past either end of a buffer, devices read different words.
    let inside = clamp(cells, vec3i(0), vec3i(i32(arrayLength(&fx__swirl)) - 1));
    return vec3f(fx__swirl[inside.x], fx__swirl[inside.y], fx__swirl[inside.z]);
}

// Within limits under which no step can overflow.
fn fx__tamed(given: fx_Physics) -> fx_Physics {
    var physics = given;
    physics.speed = fx__rate(given.speed);
    physics.burn_rate = fx__rate(given.burn_rate);
    physics.burn_heat = fx__rate(given.burn_heat);
    physics.burn_smoke = fx__rate(given.burn_smoke);
    physics.cooling = fx__rate(given.cooling);
    physics.radiation = fx__rate(given.radiation);
    physics.smoke_cooling = fx__rate(given.smoke_cooling);
    physics.fading = fx__rate(given.fading);
    physics.vorticity = fx__rate(given.vorticity);
    physics.turbulence = fx__rate(given.turbulence);
    physics.drag = fx__rate(given.drag);
    physics.eddy_size = max(given.eddy_size, 1e-3);
    physics.expansion = clamp(given.expansion, -1.0, 1e4);
    physics.buoyancy = clamp(given.buoyancy, -1e4, 1e4);
    physics.weight = clamp(given.weight, -1e4, 1e4);
    physics.wind = clamp(given.wind, vec3f(-1e4), vec3f(1e4));
    return physics;
}

fn fx__rate(given: f32) -> f32 {
    return clamp(given, 0.0, 1e4);
}

fn fx__is_broken(s: fx_Source, p: fx_Physics) -> bool {
    return fx__has_nan(vec4f(s.fuel, s.heat, s.smoke, s.grip))
        | fx__has_nan(vec4f(s.velocity, p.speed))
        | fx__has_nan(vec4f(s.force, p.burn_rate))
        | fx__has_nan(vec4f(p.ignition, p.burn_heat, p.burn_smoke, p.expansion))
        | fx__has_nan(vec4f(p.cooling, p.radiation, p.smoke_cooling, p.fading))
        | fx__has_nan(vec4f(p.buoyancy, p.weight, p.vorticity, p.turbulence))
        | fx__has_nan(vec4f(p.wind, p.eddy_size))
        | fx__has_nan(vec4f(p.drag));
}
