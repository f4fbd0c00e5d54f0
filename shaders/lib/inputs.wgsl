// The images in a clip's `inputs`, numbered from 0. `uv` runs from the top left, as `px.uv` does. Sampling is
// bilinear and an edge is clamped, unless the input has a `filter` or a `wrap`, and an input that is not there is clear.

// The count; the start, width, height and format of each input, and then of each mip level; then their pixels.
// A format's bits mean: 1, one grey float; 2, four floats, and with neither a word of bytes; 4, the colour is linear and
// not sRGB; 8, it repeats; 16, it mirrors. The rest of the byte is as in `sampling.rs`. From bit 8 is the position of its first smaller level.
// A filter's buffer ends with what `below.wgsl` reads.
@group(0) @binding(5) var<storage> fx__inputs: array<u32>;

/// The linear colour and the alpha of a painted input.
fn fx_input(index: u32, uv: vec2f) -> vec4f {
    let sum = fx__covered(index, fx_input_size(index), uv);
    return vec4f(sum.rgb / max(sum.a, 1e-9), sum.a);
}

/// `fx_input` averaged over about `width` of `uv`, from mip levels. Give it how far `uv` moves from one pixel to the
/// next, and an image that is drawn small does not sparkle.
fn fx_input_filtered(index: u32, uv: vec2f, width: vec2f) -> vec4f {
    let size = fx_input_size(index);
    let texels = abs(width) * size;
    let interpolation = fx__inputs[4u + 4u * index] & 0xc0u;
    let last = floor(log2(max(max(size.x, size.y), 1.0)) + 1e-5) * f32((interpolation == 0u) | (interpolation == 0xc0u));
    let level = clamp(log2(max(max(texels.x, texels.y), 1.0)), 0.0, last);
    var sum = vec4f(0.0);
    for (var side = 0u; side < 2u; side++) {
        let image = fx__level(index, min(u32(level) + side, u32(last)));
        sum += fx__covered(image, select(vec2f(0.0), fx__size(image), size.x > 0.0), uv) * abs(f32(1u - side) - fract(level));
    }
    return vec4f(sum.rgb / max(sum.a, 1e-9), sum.a);
}

/// An input's stored values, each channel on its own: for masks, heights and flow. They are in 0..1, but for an EXR.
fn fx_input_data(index: u32, uv: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let tap = fx__tap(index, fx_input_size(index), uv, corner);
        sum += tap.value * tap.weight;
    }
    return sum;
}

/// An input's size in pixels, or 0 if it is not there.
fn fx_input_size(index: u32) -> vec2f {
    return select(vec2f(0.0), fx__size(index), index < fx__inputs[0]);
}

// The image that is a mip level of an input.
fn fx__level(index: u32, level: u32) -> u32 {
    return select(index, (fx__inputs[4u + 4u * index] >> 8u) + level - 1u, level > 0u);
}

fn fx__size(image: u32) -> vec2f {
    return vec2f(vec2u(fx__inputs[2u + 4u * image], fx__inputs[3u + 4u * image]));
}

// Linear colour times alpha, and alpha.
fn fx__covered(image: u32, size: vec2f, uv: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let tap = fx__tap(image, size, uv, corner);
        let color = select(fx_from_srgb(saturate(tap.value.rgb)), max(tap.value.rgb, vec3f(0.0)), tap.is_linear);
        sum += vec4f(color, 1.0) * (tap.value.a * tap.weight);
    }
    return sum;
}

struct fx__Tap {
    value: vec4f,
    weight: f32,
    is_linear: bool,
}

fn fx__tap(image: u32, size: vec2f, uv: vec2f, corner: u32) -> fx__Tap {
    let format = fx__inputs[4u + 4u * image];
    let last = max(size - 1.0, vec2f(0.0));
    let step = vec2f(vec2u(corner % 2u, corner / 2u));
    var at = clamp(uv * size - 0.5, vec2f(0.0), last);
    var place = floor(at) + step;
    if (format & 8u) != 0u {
        // A whole period more keeps the texel before the first from being negative.
        at = (fract(uv) + 1.0) * size - 0.5;
        place = floor(at) + step;
        place -= size * floor((place + 0.5) / max(size, vec2f(1.0)));
    } else if (format & 16u) != 0u {
        at = clamp((1.0 - abs(2.0 * fract(0.5 * uv) - 1.0)) * size - 0.5, vec2f(0.0), last);
        place = floor(at) + step;
    }
    let shares = abs(1.0 - step - select(fract(at), floor(fract(at) + 0.5), (format & 0xc0u) == 0x40u));
    let is_there = size.x > 0.0;
    let value = select(vec4f(0.0), fx__texel(image, vec2i(min(place, last))), is_there);
    return fx__Tap(value, select(0.0, shares.x * shares.y, is_there), (format & 4u) != 0u);
}

fn fx__texel(image: u32, texel: vec2i) -> vec4f {
    let format = fx__inputs[4u + 4u * image];
    let position = texel.y * i32(fx__inputs[2u + 4u * image]) + texel.x;
    let first = fx__inputs[1u + 4u * image] + u32(position) * select(1u, 4u, (format & 2u) != 0u);
    let word = fx__inputs[first];
    var value = unpack4x8unorm(word);
    if (format & 1u) != 0u {
        value = vec4f(vec3f(bitcast<f32>(word)), 1.0);
    } else if (format & 2u) != 0u {
        value = bitcast<vec4f>(vec4u(word, fx__inputs[first + 1u], fx__inputs[first + 2u], fx__inputs[first + 3u]));
    }
    return value;
}
