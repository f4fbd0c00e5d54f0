// Solves each window's equations for the flow. It is pulled toward the flow so far, so that where there is no detail, as
// beyond the silhouette, it keeps what a coarser level found.
// @include motion/planes

@group(0) @binding(2) var<storage> equations: array<f32>;
@group(0) @binding(3) var<storage, read_write> flow: array<f32>;

const LEAST_PULL = 0.02;
// A pull that grows with the detail keeps the flow from sliding along a plain edge.
const RELATIVE_PULL = 0.25;

fn fx_run(id: vec3u) {
    let own = vec2i(plane_index(id, 2u * id.z), plane_index(id, 2u * id.z + 1u));
    let size = vec2f(fx_grid.xy);
    let pull = LEAST_PULL + RELATIVE_PULL * (term(id, 0u) + term(id, 2u));
    let diagonal = vec2f(term(id, 0u), term(id, 2u)) + pull;
    let skew = term(id, 1u);
    let wanted = vec2f(term(id, 3u), term(id, 4u)) + pull * vec2f(flow[own.x], flow[own.y]) * size;
    let moved = (diagonal.yx * wanted - skew * wanted.yx) / (diagonal.x * diagonal.y - skew * skew);
    let share = clamp(moved / size, vec2f(-1.0), vec2f(1.0));
    flow[own.x] = share.x;
    flow[own.y] = share.y;
}

fn term(id: vec3u, which: u32) -> f32 {
    return equations[plane_index(id, 5u * id.z + which)];
}
