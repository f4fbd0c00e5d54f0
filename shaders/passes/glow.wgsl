// Blurs one channel of light along one axis. The second axis adds its result to the light.

struct Glow {
    is_second_axis: u32,
    wraps: u32,
}

@group(0) @binding(1) var<uniform> args: Glow;
// An odd number, centred on the pixel.
@group(0) @binding(2) var<storage> weights: array<f32>;
@group(0) @binding(3) var<storage> before: array<f32>;
@group(0) @binding(4) var<storage, read_write> after: array<f32>;

fn fx_run(id: vec3u) {
    let down = args.is_second_axis != 0u;
    let pixel = i32((id.z * fx_grid.y + id.y) * fx_grid.x + id.x);
    let side = i32(select(fx_grid.x, fx_grid.y, down));
    let stride = select(1, i32(fx_grid.x), down);
    let along = i32(select(id.x, id.y, down));
    let taps = arrayLength(&weights);
    var sum = 0.0;
    for (var tap = 0u; tap < taps; tap++) {
        var step = i32(tap) - i32(taps / 2u);
        // The same step, less whole turns of the frame, taken forward.
        step = select(step, (step + side * i32(taps)) % side, args.wraps != 0u);
        step -= select(0, side, (args.wraps != 0u) & (along + step >= side));
        let inside = (along + step >= 0) & (along + step < side);
        sum += select(0.0, before[max(pixel + step * stride, 0)], inside) * weights[tap];
    }
    after[pixel] = sum + select(0.0, after[pixel], down);
}
