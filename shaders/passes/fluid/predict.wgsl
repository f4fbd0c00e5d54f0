// The first half of MacCormack advection: each cell takes the value at the point that flows to it.
// @include fluid/advection

@group(0) @binding(5) var<storage, read_write> predicted: array<f32>;
// The range of the eight values around that point, which the second half must keep to.
@group(0) @binding(6) var<storage, read_write> lowest: array<f32>;
@group(0) @binding(7) var<storage, read_write> highest: array<f32>;

fn fx_run(id: vec3u) {
    let size = vec3i(fx_grid);
    let cell = fx__cell(vec3i(id), size);
    if activity[cell] > 0.0 {
        var cube: fx__Cube;
        for (var plane = 0; plane < 3; plane++) {
            if (plane == 0) | (is_staggered != 0u) {
                cube = cube_beside(vec3i(id), -movement(vec3i(id), plane));
            }
            let start = fx__planes(0, size)[plane];
            let near = corners(cube.near + start);
            let far = corners(cube.far + start);
            let low = min(near, far);
            let high = max(near, far);
            predicted[cell + start] = dot(near, cube.near_weights) + dot(far, cube.far_weights);
            lowest[cell + start] = min(min(low.x, low.y), min(low.z, low.w));
            highest[cell + start] = max(max(high.x, high.y), max(high.z, high.w));
        }
    }
}
