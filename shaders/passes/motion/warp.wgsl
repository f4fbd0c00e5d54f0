// For each pixel, the next frame's detail at the point that the flow so far takes it to.
// @include motion/planes

@group(0) @binding(1) var<uniform> wraps: u32;
// Two planes for each frame.
@group(0) @binding(2) var<storage> detail: array<f32>;
// Two planes for each pair of frames: right and down, in widths and heights of the frame.
@group(0) @binding(3) var<storage> flow: array<f32>;
@group(0) @binding(4) var<storage, read_write> warped: array<f32>;

fn fx_run(id: vec3u) {
    let own = vec2i(plane_index(id, 2u * id.z), plane_index(id, 2u * id.z + 1u));
    let moved = vec2f(flow[own.x], flow[own.y]) * vec2f(fx_grid.xy);
    var sum = vec2f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let side = vec2i(corner % 2, corner / 2);
        let there = own + i32(2u * fx_grid.x * fx_grid.y) + distance_to(id, vec2i(floor(moved)) + side, wraps);
        let shares = abs(1.0 - vec2f(side) - fract(moved));
        sum += vec2f(detail[there.x], detail[there.y]) * (shares.x * shares.y);
    }
    warped[own.x] = sum.x;
    warped[own.y] = sum.y;
}
