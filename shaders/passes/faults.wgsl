// Finds what went wrong in an artist's code. The including kernel's `fx__args` has `iteration_limit` and `two`.

var<private> fx_iterations: u32;

// 0 for nothing, 1 for a NaN, 2 for loops that the driver ended, and 3 for a runaway loop.
fn fx__verdict(has_nan: bool) -> u32 {
    let ran_away = fx_iterations > fx__args.iteration_limit;
    // Lavapipe silently ends all loops once neighbouring pixels together have used up a budget of its own.
    // This loop then ends early too.
    fx_iterations = 0u;
    var turns = 0u;
    while turns < fx__args.two {
        turns++;
    }
    if ran_away | (turns != fx__args.two) {
        return select(2u, 3u, ran_away);
    }
    return u32(has_nan);
}

// Drivers may assume that `x != x` is false, so test the bits: without its sign, a NaN is above infinity.
fn fx__has_nan(values: vec4f) -> bool {
    let bits = bitcast<vec4u>(values) & vec4u(0x7fffffffu);
    return max(max(bits.x, bits.y), max(bits.z, bits.w)) > 0x7f800000u;
}
