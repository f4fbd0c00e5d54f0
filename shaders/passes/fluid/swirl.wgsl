// The curl of the velocity at the centre of each cell that is near gas.
// @include fluid/lattice

@group(0) @binding(2) var<storage> velocity: array<f32>;
@group(0) @binding(3) var<storage> activity: array<f32>;
@group(0) @binding(4) var<storage, read_write> swirl: array<f32>;

fn fx_run(id: vec3u) {
    let size = vec3i(fx_grid);
    let at = vec3i(id);
    let cell = fx__cell(at, size);
    let own = fx__planes(cell, size);
    let is_near = activity[cell] > 0.0;
    var curl = vec3f(0.0);
    if is_near & all(at > vec3i(0)) & all(at < size - 1) {
        let to = fx__strides(size);
        curl = vec3f(
            slope(own.z, to.z, to.y) - slope(own.y, to.y, to.z),
            slope(own.x, to.x, to.z) - slope(own.z, to.z, to.x),
            slope(own.y, to.y, to.x) - slope(own.x, to.x, to.y),
        );
    }
    if is_near {
        swirl[own.x] = curl.x;
        swirl[own.y] = curl.y;
        swirl[own.z] = curl.z;
    }
}

// How one component changes `across` the cell. It is stored on the faces at each end of `along`.
fn slope(face: i32, along: i32, across: i32) -> f32 {
    let after = velocity[face + across] + velocity[face + across + along];
    return 0.25 * (after - velocity[face - across] - velocity[face - across + along]);
}
