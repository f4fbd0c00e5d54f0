// The first half of going back to a finer level: interpolates the coarse pressure in x.
// @include fluid/lattice fluid/halves

// Of the coarser level.
@group(0) @binding(1) var<uniform> width: u32;
@group(0) @binding(2) var<storage> pressure: array<f32>;
@group(0) @binding(3) var<storage, read_write> rows: array<f32>;

fn fx_run(id: vec3u) {
    let across = halves(i32(id.x), i32(width), -1.0);
    let cells = across.cells + i32((id.z * fx_grid.y + id.y) * width);
    rows[fx__cell(vec3i(id), vec3i(fx_grid))] = dot(vec2f(pressure[cells.x], pressure[cells.y]), across.weights);
}
