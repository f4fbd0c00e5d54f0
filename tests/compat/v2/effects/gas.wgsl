//! Uses every name of a fluid.
//! @fluid 12 16 12 @floor @steps 2 @warmup 4 @overlap 2 @loop

fn source(site: Site) -> fx_Source {
    let own: fx_Site = site;
    var s: fx_Source;
    let inside = fx_fill(length(own.pos) - 0.3 + 0.05 * fx_jumble(own.fraction, own.seed).x, 0.05);
    s.fuel = inside;
    s.heat = inside;
    s.smoke = inside * (own.age + own.dt + abs(own.t) + 1.0 / f32(own.step + 1u));
    s.velocity = vec3f(0.0, 1.0, 0.0);
    s.grip = inside;
    s.force = vec3f(0.1);
    s.solid = all(own.index == own.size / 2);
    return s;
}

fn physics(site: Site) -> fx_Physics {
    var gas = fx_physics();
    gas.speed *= gas.burn_rate + gas.ignition + gas.burn_heat + gas.burn_smoke + gas.expansion + gas.cooling + gas.radiation;
    gas.speed /= gas.smoke_cooling + gas.fading + gas.buoyancy + gas.weight + gas.vorticity + gas.turbulence + gas.drag;
    gas.wind.x = gas.eddy_size;
    return gas;
}

fn look(gas: fx_Gas) -> fx_Look {
    var look = fx_look(gas);
    look.density += gas.smoke * gas.t;
    look.color *= fx_random(gas.seed, 0u) + gas.pos.y;
    look.emissive += fx_fire(gas.heat);
    return look;
}

fn scene(t: f32) -> fx_Scene {
    var scene = fx_scene();
    scene.elevation = 20.0 * scene.zoom * scene.shadow * scene.scattering * scene.firelight;
    scene.sun += scene.sun_color * scene.sky_color + scene.anchor + scene.grain_centre;
    scene.grain = scene.grain_size * f32(scene.lit);
    return scene;
}

fn effect(px: Pixel) -> Sample {
    return fx_fluid(px);
}
