// Moving the point that a shape is drawn at. Angles are in radians, anticlockwise.

/// The unit vector at `angle` from the x axis.
fn fx_direction(angle: f32) -> vec2f {
    return vec2f(cos(angle), sin(angle));
}

/// `p` turned about the origin. To turn a shape, turn its point the other way.
fn fx_rotate(p: vec2f, angle: f32) -> vec2f {
    let x = fx_direction(angle);
    return p.x * x + p.y * vec2f(-x.y, x.x);
}

/// `p` as seen from `origin`, with x along `heading` and y to its left.
fn fx_local(p: vec2f, origin: vec2f, heading: vec2f) -> vec2f {
    let x = fx_unit(heading + vec2f(1e-9, 0.0));
    return vec2f(dot(p - origin, x), fx_cross(x, p - origin));
}

/// The turn (0..1, anticlockwise from the x axis) and the distance from the origin.
fn fx_polar(p: vec2f) -> vec2f {
    return vec2f(fract(fx_angle(p) / FX_TAU), length(p));
}

/// Repeats the wedge around the y axis `count` times: xy is the point in that wedge, and z its number.
fn fx_sector(p: vec2f, count: f32) -> vec3f {
    let index = floor(fx_angle(vec2f(p.y, -p.x)) * (count / FX_TAU) + 0.5);
    return vec3f(fx_rotate(p, -index * (FX_TAU / count)), index + select(0.0, count, index < 0.0));
}

/// Twists `p` by `angle` at the origin, and less further out, up to `radius`.
fn fx_swirl(p: vec2f, angle: f32, radius: f32) -> vec2f {
    return fx_rotate(p, angle * fx_smooth(radius, 0.0, length(p)));
}

/// `p` pushed about `amount` by noise with `frequency` bumps a unit.
fn fx_wobble(p: vec2f, amount: f32, frequency: f32, seed: u32) -> vec2f {
    return p + amount * vec2f(fx_noise(p * frequency, seed), fx_noise(p * frequency + 0.5, seed + 101u));
}

/// A seamless offset to add to a tile's `uv`: `fx_fbm_uv` on each axis, up to about one feature long.
fn fx_drift_uv(uv: vec2f, repeats: vec2f, octaves: u32, seed: u32) -> vec2f {
    return vec2f(fx_fbm_uv(uv, repeats, octaves, seed), fx_fbm_uv(uv, repeats, octaves, seed + 7u)) / repeats;
}

/// 0 within `margin` pixels of the frame's edge, rising to 1 over as many again.
fn fx_inside_frame(px: Pixel, margin: f32) -> f32 {
    let to_edge = min(px.uv, 1.0 - px.uv) * px.size;
    return fx_smooth(margin, 2.0 * margin, min(to_edge.x, to_edge.y));
}
