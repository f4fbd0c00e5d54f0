// Cellular noise: the plane split around one random point in each unit square. For cracks, scales and facets.

/// The cell that a point is in.
struct fx_Cell {
    /// From the point to the cell's centre.
    to_centre: vec2f,
    /// The distance to the nearest border with another cell.
    border: f32,
    /// Use it as a seed to give each cell its own look.
    id: u32,
}

/// The cell at `p`. `jitter` runs from 0, a square grid, to 1.
fn fx_cells(p: vec2f, jitter: f32, seed: u32) -> fx_Cell {
    return fx_cells_tiled(p, vec2f(65536.0), jitter, seed);
}

/// `fx_cells` that repeats every `period` units, which must be whole.
fn fx_cells_tiled(p: vec2f, period: vec2f, jitter: f32, seed: u32) -> fx_Cell {
    var centres: array<vec2f, 9>;
    var cell = fx_Cell(vec2f(9.0), 9.0, 0u);
    for (var i = 0; i < 9; i++) {
        let step = vec2f(vec2i(i % 3 - 1, i / 3 - 1));
        let id = fx_hash_cell(fx__wrap_cell(floor(p) + step, period), seed);
        centres[i] = step + 0.5 - fract(p) + vec2f(vec2i(i32(id), i32(id << 16u))) * (jitter / 4294967296.0);
        if dot(centres[i], centres[i]) < dot(cell.to_centre, cell.to_centre) {
            cell.to_centre = centres[i];
            cell.id = id;
        }
    }
    for (var i = 0; i < 9; i++) {
        let apart = centres[i] - cell.to_centre;
        let to_border = 0.5 * dot(centres[i] + cell.to_centre, fx_unit(apart));
        cell.border = min(cell.border, select(9.0, to_border, dot(apart, apart) > 1e-6));
    }
    return cell;
}

/// Seamless `fx_cells` over a tile's `uv`, with `repeats` cells across and down, which must be whole.
fn fx_cells_uv(uv: vec2f, repeats: vec2f, jitter: f32, seed: u32) -> fx_Cell {
    return fx_cells_tiled(uv * repeats, repeats, jitter, seed);
}
