// Linear interpolation along one axis, from a level of the multigrid to the next finer one.

struct Halves {
    cells: vec2i,
    weights: vec2f,
}

// The two coarse cells around the fine cell `at`. Past the first one the pressure is `mirror` times its own.
fn halves(at: i32, coarse_side: i32, mirror: f32) -> Halves {
    let own = at >> 1u;
    let cells = vec2i(own, own + 2 * (at & 1) - 1);
    let beyond = select(select(vec2f(1.0), vec2f(-1.0), cells >= vec2i(coarse_side)), vec2f(mirror), cells < vec2i(0));
    return Halves(clamp(cells, vec2i(0), vec2i(coarse_side - 1)), vec2f(0.75, 0.25) * beyond * f32(own < coarse_side));
}
