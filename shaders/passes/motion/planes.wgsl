// Addresses the planes of optical flow, each of which is the size of the grid's slices.

fn plane_index(id: vec3u, plane: u32) -> i32 {
    return i32((plane * fx_grid.y + id.y) * fx_grid.x + id.x);
}

// How far in a plane it is to the pixel that is `step` away, once that is clamped or wrapped.
fn distance_to(id: vec3u, step: vec2i, wraps: u32) -> i32 {
    let size = vec2i(fx_grid.xy);
    let wanted = vec2i(id.xy) + step;
    var there = clamp(wanted, vec2i(0), size - 1);
    if wraps != 0u {
        there = wanted - size * vec2i(floor((vec2f(wanted) + 0.5) / vec2f(size)));
    }
    return dot(there - vec2i(id.xy), vec2i(1, size.x));
}
