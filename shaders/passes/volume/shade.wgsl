// The density and the emission of every cell, from which the light in the box is worked out.
// @include volume/look

// Four planes, for one cell of length: density, and then red, green and blue.
@group(0) @binding(6) var<storage, read_write> fx__medium: array<f32>;
// For each brick, one more than the last frame in which anything showed there.
@group(0) @binding(7) var<storage, read_write> fx__occupied: array<u32>;
// What the passes that cannot call `scene` need of it: the way to the sun, `shadow`, `scattering`, and the
// camera's elevation in radians.
@group(0) @binding(8) var<storage, read_write> fx__lighting: array<f32>;

fn fx_run(id: vec3u) {
    if fx__has_failed() {
        return;
    }
    let size = vec3i(fx__args.state_size);
    let at = vec3i(id + fx__args.first);
    let cell = fx__cell(at, size);
    let look = fx__look_at(vec3f(at), fx__levels_to_gas(fx__gas_levels(fx__volume[cell])));
    let values = vec4f(look.density, look.emissive) * (1.0 / f32(size.y));
    for (var plane = 0; plane < 4; plane++) {
        fx__medium[cell + plane * size.x * size.y * size.z] = values[plane];
    }
    if any(values > vec4f(1e-5)) {
        fx__occupied[fx__brick(at, size)] = fx__args.step + 1u;
    }
    if cell == 0 {
        let scene = fx__scene(fx__args.t);
        let sun = fx_unit3(clamp(scene.sun, vec3f(-1e6), vec3f(1e6)));
        fx__lighting[0] = sun.x;
        fx__lighting[1] = sun.y;
        fx__lighting[2] = sun.z;
        fx__lighting[3] = clamp(scene.shadow, 0.0, 1e3);
        fx__lighting[4] = clamp(scene.scattering, 0.0, 2.0);
        fx__lighting[5] = radians(clamp(scene.elevation, -90.0, 90.0));
    }
    fx__report(fx__is_broken, vec3i(at.x, size.y - 1 - at.y, at.z));
}
