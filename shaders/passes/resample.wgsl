// Shrinks or enlarges one channel along one axis, with a tent filter. A wide blur is made on a shrunk copy.

struct Resample {
    is_second_axis: u32,
    wraps: u32,
    // The length of `before` along the axis. The grid is the size of `after`.
    old_side: u32,
    // Whether the result is added to what `after` holds.
    adds: u32,
}

@group(0) @binding(1) var<uniform> args: Resample;
@group(0) @binding(2) var<storage> before: array<f32>;
@group(0) @binding(3) var<storage, read_write> after: array<f32>;

fn fx_run(id: vec3u) {
    let down = args.is_second_axis != 0u;
    let old_size = select(vec2u(args.old_side, fx_grid.y), vec2u(fx_grid.x, args.old_side), down);
    let side = i32(args.old_side);
    let scale = f32(side) / f32(select(fx_grid.x, fx_grid.y, down));
    let centre = (f32(select(id.x, id.y, down)) + 0.5) * scale - 0.5;
    let reach = max(scale, 1.0);
    let first = i32(floor(centre - reach)) + 1;
    var sum = 0.0;
    var total = 0.0;
    for (var tap = 0; tap < i32(ceil(2.0 * reach)); tap++) {
        let at = first + tap;
        let weight = max(1.0 - abs(f32(at) - centre) / reach, 0.0);
        let wrapped = at + select(0, side, at < 0) - select(0, side, at >= side);
        let along = u32(clamp(select(at, wrapped, args.wraps != 0u), 0, side - 1));
        let point = select(vec2u(along, id.y), vec2u(id.x, along), down);
        sum += before[(id.z * old_size.y + point.y) * old_size.x + point.x] * weight;
        total += weight;
    }
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    after[pixel] = sum / total + select(0.0, after[pixel], args.adds != 0u);
}
