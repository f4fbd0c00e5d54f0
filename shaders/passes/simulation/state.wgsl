// Reads a grid's state. Each word of `State` has a plane of its own, so that neighbouring sites load together.
// `fx__load` and `fx__blend` are written for each effect's `State`.

fn fx_state(index: vec3i) -> State {
    let size = vec3i(fx__args.state_size);
    var inside = clamp(index, vec3i(0), size - 1);
    if fx__args.wraps != 0u {
        inside = index - size * vec3i(floor((vec3f(index) + 0.5) / vec3f(size)));
    }
    return fx__load((inside.z * size.y + inside.y) * size.x + inside.x, size.x * size.y * size.z);
}

fn fx_state_at(fraction: vec3f) -> State {
    let at = fraction * vec3f(fx__args.state_size) - 0.5;
    let low = vec3i(floor(at));
    var state = fx__state_in_plane(low, fract(at));
    if fx__args.state_size.z > 1u {
        state = fx__blend(state, fx__state_in_plane(low + vec3i(0, 0, 1), fract(at)), fract(at.z));
    }
    return state;
}

fn fx__state_in_plane(low: vec3i, share: vec3f) -> State {
    let upper = fx__blend(fx_state(low), fx_state(low + vec3i(1, 0, 0)), share.x);
    let lower = fx__blend(fx_state(low + vec3i(0, 1, 0)), fx_state(low + vec3i(1, 1, 0)), share.x);
    return fx__blend(upper, lower, share.y);
}
