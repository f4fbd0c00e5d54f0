// Multiplies the stored colour bytes by alpha, rounding to nearest.

@group(0) @binding(2) var<storage> straight: array<u32>;
@group(0) @binding(3) var<storage, read_write> premultiplied: array<u32>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let bytes = (vec4u(straight[pixel]) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
    let product = bytes.rgb * bytes.a + 128u;
    let color = ((product + (product >> vec3u(8u))) >> vec3u(8u)) << vec3u(0u, 8u, 16u);
    premultiplied[pixel] = color.r | color.g | color.b | (bytes.a << 24u);
}
