// A height that rises from the outline of imported art, and rounds off to 1 at the bevel's width.
// The first axis leaves the squared distance to the outside along each row. The second searches those down.

struct Bevel {
    is_second_axis: u32,
    wraps: u32,
    width: f32,
}

@group(0) @binding(1) var<uniform> args: Bevel;
// The albedo, and then the first axis's floats.
@group(0) @binding(2) var<storage> before: array<u32>;
@group(0) @binding(3) var<storage, read_write> after: array<f32>;

fn fx_run(id: vec3u) {
    let down = args.is_second_axis != 0u;
    let pixel = i32((id.z * fx_grid.y + id.y) * fx_grid.x + id.x);
    let side = i32(select(fx_grid.x, fx_grid.y, down));
    let stride = select(1, i32(fx_grid.x), down);
    let along = i32(select(id.x, id.y, down));
    let reach = i32(args.width) + 1;
    var nearest = 1e6;
    for (var step = -reach; step <= reach; step++) {
        var there = along + (step + side * reach) % side;
        there -= select(0, side, there >= side);
        let word = before[pixel + (there - along) * stride];
        let from_there = select(select(0.0, 1e6, word >= 0x80000000u), bitcast<f32>(word), down);
        let is_in_frame = (there == along + step) | (args.wraps != 0u);
        nearest = min(nearest, f32(step * step) + select(0.0, from_there, is_in_frame));
    }
    let left = 1.0 - saturate((sqrt(nearest) - 0.5) / args.width);
    after[pixel] = select(nearest, 1.0 - left * left, down);
}
