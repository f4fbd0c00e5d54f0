// The four planes of the medium at half the resolution, where light is carried over long distances.
// @include fluid/lattice

@group(0) @binding(1) var<uniform> full_size: vec3u;
@group(0) @binding(2) var<storage> medium: array<f32>;
@group(0) @binding(3) var<storage> nearness: array<f32>;
@group(0) @binding(4) var<storage, read_write> coarse: array<f32>;

fn fx_run(id: vec3u) {
    let size = vec3i(full_size);
    let half = vec3i(fx_grid);
    let at = min(2 * vec3i(id), size - 2);
    let cube = fx__cube_from(fx__cell(at, size), vec3f(0.5), size);
    let is_occupied = nearness[fx__brick(2 * vec3i(id), size)] > 1.0;
    for (var plane = 0; plane < 4; plane++) {
        var mean = 0.0;
        if is_occupied {
            let start = plane * size.x * size.y * size.z;
            mean = 0.125 * (sum(cube.near + start) + sum(cube.far + start));
        }
        coarse[fx__cell(vec3i(id), half) + plane * half.x * half.y * half.z] = mean;
    }
}

fn sum(cells: vec4i) -> f32 {
    return medium[cells.x] + medium[cells.y] + medium[cells.z] + medium[cells.w];
}
