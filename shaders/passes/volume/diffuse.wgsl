// Blurs the three planes of emitted light along one axis. Blurred along all three, it is the light of the fire.
// @include fluid/lattice

struct Blur {
    // 1 on the axis to blur along.
    axis: vec3u,
    // In cells.
    reach: u32,
}

@group(0) @binding(1) var<uniform> args: Blur;
// The light is in the last three planes of four. The first of `after` gets its brightness.
@group(0) @binding(2) var<storage> before: array<f32>;
@group(0) @binding(3) var<storage, read_write> after: array<f32>;

fn fx_run(id: vec3u) {
    let size = vec3i(fx_grid);
    let axis = vec3i(args.axis);
    let own = fx__planes(fx__cell(vec3i(id), size) + size.x * size.y * size.z, size);
    let reach = i32(args.reach);
    var sum = vec3f(0.0);
    for (var step = -reach; step <= reach; step++) {
        let there = own + step * dot(axis, fx__strides(size));
        let is_inside = u32(dot(axis, vec3i(id)) + step) < u32(dot(axis, size));
        let weight = f32(reach + 1 - abs(step)) / f32((reach + 1) * (reach + 1));
        sum += select(0.0, weight, is_inside) * vec3f(before[there.x], before[there.y], before[there.z]);
    }
    after[fx__cell(vec3i(id), size)] = sum.x + sum.y + sum.z;
    after[own.x] = sum.x;
    after[own.y] = sum.y;
    after[own.z] = sum.z;
}
