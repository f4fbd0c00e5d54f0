// What optical flow follows: two planes for each frame, with its brightness over black and its alpha.

@group(0) @binding(1) var<uniform> is_straight: u32;
@group(0) @binding(2) var<storage> albedo: array<u32>;
@group(0) @binding(3) var<storage> emissive: array<u32>;
@group(0) @binding(4) var<storage, read_write> shown: array<f32>;

fn fx_run(id: vec3u) {
    let area = fx_grid.x * fx_grid.y;
    let pixel = id.z * area + id.y * fx_grid.x + id.x;
    let color = unpack4x8unorm(albedo[pixel]);
    let drawn = color.rgb * select(1.0, color.a, is_straight != 0u) + unpack4x8unorm(emissive[pixel]).rgb;
    shown[pixel + id.z * area] = dot(drawn, vec3f(0.3, 0.59, 0.11));
    shown[pixel + (id.z + 1u) * area] = color.a;
}
