// Sums the density along rays from a cell. All cells look the same way, so each tap is one offset for all of them, and
// neighbouring cells load neighbouring words. The including kernel's buffer `field` starts with the density.
// @include fluid/interpolate

// Eight ways to the sky, off the axes so that the grid does not show, and the share of its light that each brings.
const SKY = array(
    vec4f(0.25, 0.95, 0.19, 0.2),
    vec4f(-0.72, 0.58, 0.38, 0.15),
    vec4f(0.66, 0.48, 0.58, 0.15),
    vec4f(-0.13, 0.56, -0.82, 0.12),
    vec4f(-0.15, 0.05, 0.99, 0.14),
    vec4f(0.92, -0.1, -0.38, 0.09),
    vec4f(-0.85, -0.45, -0.27, 0.07),
    vec4f(0.27, -0.8, 0.54, 0.08),
);

// Zero outside the box.
fn density_beside(at: vec3i, offset: vec3f) -> f32 {
    let size = vec3i(fx_grid);
    let low = at + vec3i(floor(offset));
    let density = interpolate(fx__cube_from(fx__cell(low, size), fract(offset), size), 0);
    return select(0.0, density, all(vec3u(low) < vec3u(size - 1)));
}

// Cheaper: that of the nearest cell.
fn density_about(at: vec3i, offset: vec3f) -> f32 {
    let size = vec3i(fx_grid);
    let there = at + vec3i(floor(offset + 0.5));
    return select(0.0, field[fx__cell(there, size)], all(vec3u(there) < vec3u(size)));
}
