// The directions in the box of six-way light: to the right of the picture, to its top, and away from the camera. Each is
// stretched until it goes one whole cell along some axis.

fn way_to_light(way: u32, elevation: f32) -> vec3f {
    let turn = vec2f(cos(elevation), sin(elevation));
    let step = select(turn / max(turn.x, abs(turn.y)), sign(turn), is_main(turn));
    let tilted = select(vec3f(0.0, -step.y, -step.x), vec3f(0.0, step.x, -step.y), way == 1u);
    return select(tilted, vec3f(1.0, 0.0, 0.0), way == 0u);
}

fn is_main(turn: vec2f) -> vec2<bool> {
    return vec2(turn.x >= abs(turn.y), turn.x < abs(turn.y));
}
