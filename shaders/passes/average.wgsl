// Averages four planes of a band's samples as `resolve.wgsl` does, and keeps them as floats.

struct Average {
    first_pixel: u32,
    frame_pixels: u32,
    plane_stride: u32,
    sample_weight: f32,
    first_plane: u32,
    // The first three are premultiplied by the fourth, and are wanted straight.
    divides: u32,
}

@group(0) @binding(1) var<uniform> args: Average;
@group(0) @binding(2) var<storage> sums: array<f32>;
@group(0) @binding(3) var<storage, read_write> exact: array<vec4f>;

fn fx_run(id: vec3u) {
    let index = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let at = index + (args.first_plane + vec4u(0u, 1u, 2u, 3u)) * args.plane_stride;
    let mean = vec4f(sums[at.x], sums[at.y], sums[at.z], sums[at.w]) * args.sample_weight;
    let divisor = select(1.0, max(mean.a, 1e-9), args.divides != 0u);
    exact[args.first_pixel + id.z * args.frame_pixels + id.y * fx_grid.x + id.x] = vec4f(mean.rgb / divisor, mean.a);
}
