// The height of imported art: the Rec. 709 luma of its stored values, times alpha.
// @include stored

struct Luma {
    // Four floats to a pixel, in place of a word of bytes.
    is_float: u32,
    // The floats are linear light.
    is_light: u32,
}

@group(0) @binding(1) var<uniform> args: Luma;
@group(0) @binding(2) var<storage> words: array<u32>;
@group(0) @binding(3) var<storage, read_write> heights: array<f32>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    var color: vec4f;
    if args.is_float == 0u {
        color = unpack4x8unorm(words[pixel]);
    } else {
        let at = 4u * pixel;
        color = bitcast<vec4f>(vec4u(words[at], words[at + 1u], words[at + 2u], words[at + 3u]));
    }
    if args.is_light != 0u {
        color = vec4f(to_stored(color.rgb), color.a);
    }
    heights[pixel] = dot(color.rgb, vec3f(0.2126, 0.7152, 0.0722)) * color.a;
}
