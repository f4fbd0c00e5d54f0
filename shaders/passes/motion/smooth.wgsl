// Blurs each plane along one axis, with a Gaussian of 2.5 pixels.
// @include motion/planes

struct Smooth {
    axis: vec2u,
    wraps: u32,
}

@group(0) @binding(1) var<uniform> args: Smooth;
@group(0) @binding(2) var<storage> before: array<f32>;
@group(0) @binding(3) var<storage, read_write> after: array<f32>;

const WEIGHTS = array(0.16102, 0.14863, 0.11692, 0.07837, 0.04477, 0.02179, 0.00901);

fn fx_run(id: vec3u) {
    let own = plane_index(id, id.z);
    var sum = WEIGHTS[0] * before[own];
    for (var tap = 1; tap < 7; tap++) {
        let step = tap * vec2i(args.axis);
        sum += WEIGHTS[tap] * (before[own + distance_to(id, step, args.wraps)] + before[own + distance_to(id, -step, args.wraps)]);
    }
    after[own] = sum;
}
