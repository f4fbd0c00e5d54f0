// Turns the sum of the normals that a filter has read into a normal map, in B, G, R, A order and as floats.

@group(0) @binding(2) var<storage, read_write> exact: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> normals: array<u32>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let sum = exact[pixel];
    var stored = select(vec3f(128.0, 128.0, 255.0) / 255.0, sum.rgb / max(sum.a, 1e-30), sum.a > 0.0);
    // A mean of unlike normals is short. One that was read alone keeps its bytes.
    let vector = stored * 2.0 - 1.0;
    if dot(vector, vector) < 0.96 {
        stored = fx_unit3(vector) * 0.5 + 0.5;
    }
    exact[pixel] = vec4f(stored, 1.0);
    let bytes = vec3u(saturate(stored) * 255.0 + 0.5);
    normals[pixel] = pack4xU8(vec4u(bytes.bgr, 255u));
}
