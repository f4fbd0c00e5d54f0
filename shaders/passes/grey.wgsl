// Heights as a grey picture.

@group(0) @binding(2) var<storage> heights: array<f32>;
@group(0) @binding(3) var<storage, read_write> exact: array<vec4f>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    exact[pixel] = vec4f(vec3f(heights[pixel]), 1.0);
}
