// What each pixel asks of the flow `u`, as the normal equations of Lucas and Kanade: with `g` the gradient, `g . u` should
// make up the difference between the frames. Blurring these five planes sums the equations over a window.
// @include motion/planes

@group(0) @binding(1) var<uniform> wraps: u32;
@group(0) @binding(2) var<storage> detail: array<f32>;
@group(0) @binding(3) var<storage> warped: array<f32>;
@group(0) @binding(4) var<storage> flow: array<f32>;
// For each pair of frames: xx, xy and yy of the matrix, and x and y of the right-hand side.
@group(0) @binding(5) var<storage, read_write> equations: array<f32>;

// A pixel whose detail differs by this much counts for half, as it may have no match at all.
const OUTLIER = 2.0;

fn fx_run(id: vec3u) {
    let own = vec2i(plane_index(id, 2u * id.z), plane_index(id, 2u * id.z + 1u));
    let across = slopes(id, own, vec2i(1, 0));
    let down = slopes(id, own, vec2i(0, 1));
    let missed = vec2f(detail[own.x] - warped[own.x], detail[own.y] - warped[own.y]);
    let moved = vec2f(flow[own.x], flow[own.y]) * vec2f(fx_grid.xy);
    let wanted = missed + across * moved.x + down * moved.y;
    let weight = 1.0 / (1.0 + dot(missed, missed) / (OUTLIER * OUTLIER));
    let terms = array(dot(across, across), dot(across, down), dot(down, down), dot(across, wanted), dot(down, wanted));
    for (var term = 0u; term < 5u; term++) {
        equations[plane_index(id, 5u * id.z + term)] = weight * terms[term];
    }
}

// Of both planes along one axis, as the mean of the two frames' central differences.
fn slopes(id: vec3u, own: vec2i, axis: vec2i) -> vec2f {
    return 0.25 * (both(own + distance_to(id, axis, wraps)) - both(own + distance_to(id, -axis, wraps)));
}

fn both(at: vec2i) -> vec2f {
    return vec2f(detail[at.x] + warped[at.x], detail[at.y] + warped[at.y]);
}
