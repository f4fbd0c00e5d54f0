// One weighted Jacobi sweep, which smooths the error of the pressure.
// @include fluid/poisson

@group(0) @binding(4) var<storage, read_write> relaxed: array<f32>;

fn fx_run(id: vec3u) {
    let cell = fx__cell(vec3i(id), vec3i(args.size));
    let lack = imbalance(vec3i(id));
    // Gas that burns in a sealed pocket would raise its pressure without end.
    relaxed[cell] = clamp(pressure[cell] - args.gain * lack.x / lack.y, -1e5, 1e5);
}
