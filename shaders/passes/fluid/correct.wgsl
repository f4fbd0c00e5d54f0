// The second half of going back to a finer level: interpolates in y and z, and adds that to the level's pressure.
// @include fluid/lattice fluid/halves

struct Coarse {
    coarse_size: vec3u,
    has_floor: u32,
}

@group(0) @binding(1) var<uniform> args: Coarse;
@group(0) @binding(2) var<storage> rows: array<f32>;
@group(0) @binding(3) var<storage, read_write> pressure: array<f32>;

fn fx_run(id: vec3u) {
    let at = vec3i(id);
    let coarse = vec3i(args.coarse_size);
    let up = halves(at.y, coarse.y, select(-1.0, 1.0, args.has_floor != 0u));
    let deep = halves(at.z, coarse.z, -1.0);
    let cells = at.x + (deep.cells.xxyy * coarse.y + up.cells.xyxy) * i32(fx_grid.x);
    let values = vec4f(rows[cells.x], rows[cells.y], rows[cells.z], rows[cells.w]);
    pressure[fx__cell(at, vec3i(fx_grid))] += dot(values, deep.weights.xxyy * up.weights.xyxy);
}
