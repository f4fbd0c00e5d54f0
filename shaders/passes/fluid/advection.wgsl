// What the two halves of MacCormack advection share. They move three planes at once: the gas, which is at the centres
// of cells, or the velocity, whose components are on their lower faces.
// @include fluid/interpolate

@group(0) @binding(1) var<uniform> is_staggered: u32;
@group(0) @binding(2) var<storage> travel: array<f32>;
@group(0) @binding(3) var<storage> activity: array<f32>;
@group(0) @binding(4) var<storage> field: array<f32>;

// How far the value of a plane at this cell moves in a step.
fn movement(at: vec3i, plane: i32) -> vec3f {
    let size = vec3i(fx_grid);
    let own = fx__planes(fx__cell(at, size), size);
    var moved = vec3f(travel[own.x], travel[own.y], travel[own.z]);
    if is_staggered != 0u {
        let other = own - fx__strides(size)[plane];
        moved = select(0.5 * (moved + vec3f(travel[other.x], travel[other.y], travel[other.z])), moved, at[plane] == 0);
    }
    return moved;
}

// The cells around the point that is `offset` from a cell. Neighbours mostly move alike, and an index that is written as
// the cell's own plus a step lets the CPU load them together whenever they do.
fn cube_beside(at: vec3i, offset: vec3f) -> fx__Cube {
    let size = vec3i(fx_grid);
    let inside = clamp(vec3f(at) + offset, vec3f(0.0), vec3f(size - 1));
    let low = min(vec3i(inside), size - 2);
    return fx__cube_from(fx__cell(at, size) + fx__cell(low - at, size), inside - vec3f(low), size);
}
