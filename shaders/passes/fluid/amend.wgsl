// The second half of MacCormack advection: carries the prediction, which is `field` here, back again. Half of what that
// misses the original by is the prediction's own error, and is taken out.
// @include fluid/advection

@group(0) @binding(5) var<storage> lowest: array<f32>;
@group(0) @binding(6) var<storage> highest: array<f32>;
@group(0) @binding(7) var<storage, read_write> original: array<f32>;

fn fx_run(id: vec3u) {
    let size = vec3i(fx_grid);
    let cell = fx__cell(vec3i(id), size);
    let level = activity[cell];
    if level > 0.0 {
        var cube: fx__Cube;
        for (var plane = 0; plane < 3; plane++) {
            let start = fx__planes(0, size)[plane];
            let own = cell + start;
            if (plane == 0) | (is_staggered != 0u) {
                cube = cube_beside(vec3i(id), movement(vec3i(id), plane));
            }
            var value = field[own];
            // Away from the gas the prediction will do, and the cells that it came from may have been skipped.
            if (lowest[own] < highest[own]) & ((level > 1.0) | (is_staggered == 0u)) {
                value = clamp(value + 0.5 * (original[own] - interpolate(cube, start)), lowest[own], highest[own]);
            }
            original[own] = value;
        }
    }
}
