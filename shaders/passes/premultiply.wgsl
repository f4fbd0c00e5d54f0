// Multiplies colour by alpha: the stored bytes, rounding to nearest, or else the linear light that they stand for.

// @include stored

@group(0) @binding(1) var<uniform> is_linear: u32;
@group(0) @binding(2) var<storage> straight: array<u32>;
@group(0) @binding(3) var<storage, read_write> premultiplied: array<u32>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let bytes = unpack4xU8(straight[pixel]);
    let product = bytes.rgb * bytes.a + 128u;
    premultiplied[pixel] = pack4xU8(vec4u((product + (product >> vec3u(8u))) >> vec3u(8u), bytes.a));
    if is_linear != 0u {
        let stored = unpack4x8unorm(straight[pixel]);
        premultiplied[pixel] = to_bytes(vec4f(to_stored(fx_from_srgb(stored.rgb) * stored.a), stored.a));
    }
}
