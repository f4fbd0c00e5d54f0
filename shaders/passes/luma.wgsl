// The height of imported art: its luma times its alpha.
// @include painted

@group(0) @binding(1) var<uniform> kind: u32;
@group(0) @binding(2) var<storage> words: array<u32>;
@group(0) @binding(3) var<storage, read_write> heights: array<f32>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    var color = unpack4x8unorm(words[pixel]);
    if kind != STORED_BYTES {
        let at = channel_places(pixel, kind);
        color = channel_values(vec4u(words[at.x], words[at.y], words[at.z], words[at.w]), kind);
    }
    heights[pixel] = stored_luma(color.rgb, kind) * color.a;
}
