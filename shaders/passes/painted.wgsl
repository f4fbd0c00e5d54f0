// Reads an artist's picture at its own precision. The kinds are those of `Picture` in the host.
// @include stored

const STORED_BYTES = 0u;
const LIGHT_FLOATS = 2u;

// Where a pixel's channels are: all in one word, or in four floats.
fn channel_places(pixel: u32, kind: u32) -> vec4u {
    return select(4u * pixel + vec4u(0u, 1u, 2u, 3u), vec4u(pixel), kind == STORED_BYTES);
}

fn channel_values(words: vec4u, kind: u32) -> vec4f {
    return select(bitcast<vec4f>(words), unpack4x8unorm(words.x), kind == STORED_BYTES);
}

// The Rec. 709 luma of the values that would be stored.
fn stored_luma(color: vec3f, kind: u32) -> f32 {
    var stored = color;
    if kind == LIGHT_FLOATS {
        stored = to_stored(color);
    }
    return dot(stored, vec3f(0.2126, 0.7152, 0.0722));
}
