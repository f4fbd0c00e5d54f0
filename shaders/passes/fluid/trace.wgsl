// The velocity at the centre of each cell, and whether advection has any work there.
// @include fluid/lattice

@group(0) @binding(2) var<storage> velocity: array<f32>;
@group(0) @binding(3) var<storage> terms: array<f32>;
@group(0) @binding(4) var<storage> nearness: array<f32>;
@group(0) @binding(5) var<storage, read_write> travel: array<f32>;
// 0 in empty space and in solids, 1 near gas, and 2 where gas arrives.
@group(0) @binding(6) var<storage, read_write> activity: array<f32>;

fn fx_run(id: vec3u) {
    let size = vec3i(fx_grid);
    let at = vec3i(id);
    let own = fx__planes(fx__cell(at, size), size);
    let next = own + fx__strides(size);
    let low = vec3f(velocity[own.x], velocity[own.y], velocity[own.z]);
    let centre = 0.5 * (low + select(vec3f(velocity[next.x], velocity[next.y], velocity[next.z]), low, at == size - 1));
    travel[own.x] = centre.x;
    travel[own.y] = centre.y;
    travel[own.z] = centre.z;

    let origin = clamp(vec3i(vec3f(at) + 0.5 - centre), vec3i(0), size - 1);
    // A cell that holds gas has work too, as that gas must leave it.
    let holds_gas = nearness[fx__brick(at, size)] > 1.0;
    activity[own.x] = max(nearness[fx__brick(origin, size)], f32(holds_gas)) * terms[own.y];
}
