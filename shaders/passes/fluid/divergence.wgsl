// How much more gas leaves each cell than its expansion calls for. That replaces the expansion in `terms`.
// @include fluid/faces

struct Walls {
    has_floor: u32,
    has_solids: u32,
}

@group(0) @binding(1) var<uniform> args: Walls;
@group(0) @binding(2) var<storage> velocity: array<f32>;
@group(0) @binding(3) var<storage, read_write> terms: array<f32>;

fn fx_run(id: vec3u) {
    let size = vec3i(fx_grid);
    let at = vec3i(id);
    let own = fx__planes(fx__cell(at, size), size);
    let next = own + fx__strides(size);
    let low = vec3f(velocity[own.x], velocity[own.y], velocity[own.z]);
    // The box's upper faces are not stored. Gas leaves by them as it came.
    let high = select(vec3f(velocity[next.x], velocity[next.y], velocity[next.z]), low, at == size - 1);
    let faces = open_faces(at, size);
    terms[own.x] = dot(high * faces.high - low * faces.low, vec3f(1.0)) - terms[own.x];
}
