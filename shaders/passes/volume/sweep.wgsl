// Sums the density from one side of the box up to and including each cell, a slice of cells at a time. A cell adds its own
// to the sum one step nearer the light, which is between two cells of the slice before.
// @include fluid/lattice volume/ways

struct Sweep {
    size: vec3u,
    way: u32,
    // -1 for the opposite side.
    sign: f32,
    // Counted from the light. A way along an axis reads no neighbouring line, so one dispatch can take all its slices.
    slices: vec2u,
}

@group(0) @binding(1) var<uniform> args: Sweep;
@group(0) @binding(2) var<storage> field: array<f32>;
@group(0) @binding(3) var<storage> lighting: array<f32>;
// A plane for each way.
@group(0) @binding(4) var<storage, read_write> depths: array<f32>;

fn fx_run(id: vec3u) {
    let size = vec3i(args.size);
    let step = way_to_light(args.way, lighting[5]) * args.sign;
    let along = vec3(args.way == 0u, abs(step.y) == 1.0, (abs(step.z) == 1.0) & (abs(step.y) != 1.0));
    let place = vec3i(select(id.xxy, id.xyy, along.z));
    for (var slice = i32(args.slices.x); slice < i32(args.slices.y); slice++) {
        let at = select(place, select(vec3i(slice), size - 1 - slice, step > vec3f(0.0)), along);
        if all(vec3u(at) < args.size) {
            let share = fract(step.y) + fract(step.z);
            let before = mix(depth_beside(at, floor(step)), depth_beside(at, ceil(step)), share);
            let cell = fx__cell(at, size);
            depths[fx__planes(cell, size)[args.way]] = before + field[cell] * length(step);
        }
    }
}

fn depth_beside(at: vec3i, offset: vec3f) -> f32 {
    let size = vec3i(args.size);
    let there = at + vec3i(offset);
    if all(vec3u(there) < args.size) {
        return depths[fx__planes(fx__cell(there, size), size)[args.way]];
    }
    return 0.0;
}
