// How much of a sprite lies between each pixel and a light beside the frame: a mean of its alpha and its height, in which
// what is near counts most. One invocation walks one row or column, away from the light.

struct Walk {
    size: vec2u,
    is_down: u32,
    wraps: u32,
    // The share of the mean that each pixel replaces.
    rate: f32,
}

@group(0) @binding(1) var<uniform> args: Walk;
@group(0) @binding(2) var<storage> albedo: array<u32>;
@group(0) @binding(3) var<storage> heights: array<f32>;
// Two planes: for a light at the start of the line, and for one at its end.
@group(0) @binding(4) var<storage, read_write> bulk: array<f32>;

fn fx_run(id: vec3u) {
    let down = args.is_down != 0u;
    let size = vec2i(args.size);
    let side = select(size.x, size.y, down);
    let start = i32(id.z) * size.x * size.y + i32(id.x) * select(size.x, 1, down);
    let plane = i32(id.y * fx_grid.z) * size.x * size.y;
    var mean = 0.0;
    // A tile is walked twice, so that its far side shades its near one.
    for (var step = select(0, -side, args.wraps != 0u); step < side; step++) {
        let count = step + select(0, side, step < 0);
        let pixel = start + select(count, side - 1 - count, id.y == 1u) * select(1, size.x, down);
        bulk[plane + pixel] = mean;
        mean = mix(mean, 0.5 * (unpack4x8unorm(albedo[pixel]).a + heights[pixel]), args.rate);
    }
}
