// The second half of going to a coarser level: sums pairs in x, and starts that level's pressure at zero.
// @include fluid/lattice

// Of the finer level.
@group(0) @binding(1) var<uniform> width: u32;
@group(0) @binding(2) var<storage> rows: array<f32>;
@group(0) @binding(3) var<storage, read_write> terms: array<f32>;
@group(0) @binding(4) var<storage, read_write> pressure: array<f32>;

fn fx_run(id: vec3u) {
    let wide = vec3i(i32(width), vec2i(fx_grid.yz));
    let first = fx__planes(fx__cell(vec3i(id) * vec3i(2, 1, 1), wide), wide);
    let second = f32(2u * id.x + 1u < width);
    let own = fx__planes(fx__cell(vec3i(id), vec3i(fx_grid)), vec3i(fx_grid));
    // The mean of eight, times four, as the cells are twice as wide.
    terms[own.x] = 0.5 * (rows[first.x] + rows[first.x + 1] * second);
    terms[own.y] = max(rows[first.y], rows[first.y + 1] * second);
    pressure[own.x] = 0.0;
}
