// An artist's picture as the floats that `develop.wgsl` takes.
// @include painted

struct Unpack {
    kind: u32,
    is_color: u32,
    // Black means that nothing was painted, as it does in a normal map.
    is_black_clear: u32,
}

@group(0) @binding(1) var<uniform> args: Unpack;
@group(0) @binding(2) var<storage> words: array<u32>;
@group(0) @binding(3) var<storage, read_write> exact: array<vec4f>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let at = channel_places(pixel, args.kind);
    let own = channel_values(vec4u(words[at.x], words[at.y], words[at.z], words[at.w]), args.kind);
    let is_encoded = (args.is_color != 0u) & (args.kind != LIGHT_FLOATS);
    let is_clear = (args.is_black_clear != 0u) & (brightest(own.rgb) <= 0.0);
    exact[pixel] = vec4f(select(own.rgb, fx_from_srgb(own.rgb), is_encoded), select(saturate(own.a), 0.0, is_clear));
}
