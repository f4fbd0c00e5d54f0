// The height of imported art: the Rec. 709 luma of its stored bytes, times alpha.

@group(0) @binding(2) var<storage> albedo: array<u32>;
@group(0) @binding(3) var<storage, read_write> heights: array<f32>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let color = unpack4x8unorm(albedo[pixel]);
    heights[pixel] = dot(color.rgb, vec3f(0.2126, 0.7152, 0.0722)) * color.a;
}
