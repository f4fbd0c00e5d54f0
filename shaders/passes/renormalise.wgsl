// Gives dilated normals unit length again, and writes all in B, G, R, A order. Those never reached are flat.

@group(0) @binding(2) var<storage> dilated: array<u32>;
@group(0) @binding(3) var<storage, read_write> normals: array<u32>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    var bytes = unpack4xU8(dilated[pixel]);
    if dilated[pixel] == 0u {
        bytes = vec4u(128u, 128u, 255u, 0u);
    } else if bytes.a == 0u {
        // No byte stands for zero, so there is always a length.
        bytes = vec4u(vec3u(normalize(vec3f(bytes.rgb) - 127.5) * 127.5 + 128.0), 0u);
    }
    normals[pixel] = pack4xU8(vec4u(bytes.bgr, 255u));
}
