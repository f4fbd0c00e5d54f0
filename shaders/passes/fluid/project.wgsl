// Subtracts the pressure's gradient from the velocity, and stops it at closed faces.
// @include fluid/faces

struct Walls {
    has_floor: u32,
    has_solids: u32,
}

@group(0) @binding(1) var<uniform> args: Walls;
@group(0) @binding(2) var<storage> terms: array<f32>;
@group(0) @binding(3) var<storage> pressure: array<f32>;
@group(0) @binding(4) var<storage, read_write> velocity: array<f32>;

fn fx_run(id: vec3u) {
    let size = vec3i(fx_grid);
    let at = vec3i(id);
    let own = fx__planes(fx__cell(at, size), size);
    let before = own.x - fx__strides(size);
    let here = vec3f(pressure[own.x]);
    let below = select(vec3f(pressure[before.x], pressure[before.y], pressure[before.z]), -here, at == vec3i(0));
    let free = vec3f(velocity[own.x], velocity[own.y], velocity[own.z]) - (here - below);
    let fastest = vec3f(0.5 * f32(size.y));
    let projected = clamp(free, -fastest, fastest) * open_faces(at, size).low;
    velocity[own.x] = projected.x;
    velocity[own.y] = projected.y;
    velocity[own.z] = projected.z;
}
