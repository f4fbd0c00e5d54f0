// The images in a clip's `inputs`, numbered from 0. `uv` runs from the top left, as `px.uv` does. Sampling is
// bilinear and clamps at the edges, and an input that is not there is clear.

// The count; the start, width, height and format of each; then their pixels. Format 0 is a word of bytes to a pixel.
// Otherwise its bits mean: 1, one grey float; 2, four floats; 4, the colour is linear and not sRGB.
@group(0) @binding(5) var<storage> fx__inputs: array<u32>;

/// The linear colour and the alpha of a painted input.
fn fx_input(index: u32, uv: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let tap = fx__tap(index, uv, corner);
        let color = select(fx_from_srgb(saturate(tap.value.rgb)), max(tap.value.rgb, vec3f(0.0)), tap.is_linear);
        sum += vec4f(color, 1.0) * (tap.value.a * tap.weight);
    }
    return vec4f(sum.rgb / max(sum.a, 1e-9), sum.a);
}

/// An input's stored values, each channel on its own: for masks, heights and flow. They are in 0..1, but for an EXR.
fn fx_input_data(index: u32, uv: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let tap = fx__tap(index, uv, corner);
        sum += tap.value * tap.weight;
    }
    return sum;
}

/// An input's size in pixels, or 0 if it is not there.
fn fx_input_size(index: u32) -> vec2f {
    let size = vec2u(fx__inputs[2u + 4u * index], fx__inputs[3u + 4u * index]);
    return select(vec2f(0.0), vec2f(size), index < fx__inputs[0]);
}

struct fx__Tap {
    value: vec4f,
    weight: f32,
    is_linear: bool,
}

fn fx__tap(index: u32, uv: vec2f, corner: u32) -> fx__Tap {
    let size = fx_input_size(index);
    let last = max(size - 1.0, vec2f(0.0));
    let at = clamp(uv * size - 0.5, vec2f(0.0), last);
    let step = vec2f(vec2u(corner % 2u, corner / 2u));
    let texel = vec2i(min(floor(at) + step, last));
    let shares = abs(1.0 - step - fract(at));
    let format = fx__inputs[4u + 4u * index];
    let first = fx__inputs[1u + 4u * index] + u32(texel.y * i32(size.x) + texel.x) * select(1u, 4u, (format & 2u) != 0u);
    let word = fx__inputs[first];
    var value = unpack4x8unorm(word);
    if (format & 1u) != 0u {
        value = vec4f(vec3f(bitcast<f32>(word)), 1.0);
    } else if (format & 2u) != 0u {
        value = bitcast<vec4f>(vec4u(word, fx__inputs[first + 1u], fx__inputs[first + 2u], fx__inputs[first + 3u]));
    }
    let is_there = size.x > 0.0;
    return fx__Tap(select(vec4f(0.0), value, is_there), select(0.0, shares.x * shares.y, is_there), (format & 4u) != 0u);
}
