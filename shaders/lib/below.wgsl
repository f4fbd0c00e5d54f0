// What a filter reads: the finished frame below it. Beyond its edges all is clear, unless it is a tile. The normal map
// follows the reads of `fx_below` and `fx_below_at`: each pixel gets the mean of the normals that it read.

// The frame is at the end of `fx__inputs`. It has six planes: red and green, blue and alpha, the same two for light and
// height, all in half floats; then the bytes of the normal, and of the orm. Five words follow, which `fx__about_below` reads.
const fx__BELOW_START = 5u;
const fx__BELOW_WIDTH = 4u;
const fx__BELOW_HEIGHT = 3u;
const fx__BELOW_FLAGS = 2u;
const fx__BELOW_RUN = 1u;

// The sum of the normals that have been read, each times its weight; and the sum of the weights.
var<private> fx__normals_read: vec4f;

/// The pixel that is `offset` to the right of this one and below it.
fn fx_below(px: Pixel, offset: vec2i) -> Sample {
    return fx__below(vec2i(px.uv * px.size) + offset, 1.0);
}

/// The frame at any point, blended between its pixels.
fn fx_below_at(uv: vec2f) -> Sample {
    let at = uv * vec2f(fx__below_size()) - 0.5;
    var mean: fx_Mean;
    for (var corner = 0; corner < 4; corner++) {
        let step = vec2i(corner % 2, corner / 2);
        let shares = abs(vec2f(1 - step) - fract(at));
        mean = fx_mean_with(mean, fx__below(vec2i(floor(at)) + step, shares.x * shares.y), shares.x * shares.y);
    }
    return fx_mean_of(mean);
}

/// The alpha of `fx_below` alone, which is quicker.
fn fx_below_alpha(px: Pixel, offset: vec2i) -> f32 {
    return unpack2x16float(fx__below_word(vec2i(px.uv * px.size) + offset, 1u)).y;
}

/// The normal under this pixel: x to the right, y up and z toward the viewer.
fn fx_below_normal(px: Pixel) -> vec3f {
    let stored = unpack4x8unorm(fx__below_word(vec2i(px.uv * px.size), 4u)).xyz * 2.0 - 256.0 / 255.0;
    return fx_unit3(stored * vec3f(1.0, select(1.0, -1.0, (fx__about_below(fx__BELOW_FLAGS) & 2u) != 0u), 1.0));
}

/// Ambient occlusion from the heights within `radius` pixels: 1 in the open, and less in a hollow. `depth` is a height of
/// 1 in frame heights, as the clip's setting is.
fn fx_below_occlusion(px: Pixel, radius: f32, depth: f32) -> f32 {
    let here = vec2i(px.uv * px.size);
    let own = unpack2x16float(fx__below_word(here, 3u)).y;
    var hidden = 0.0;
    for (var way = 0; way < 12; way++) {
        // The sine of the steepest rise that way.
        var horizon = 0.0;
        for (var step = 1; step <= 8; step++) {
            let reach = max(radius * f32(step * step) / 64.0, 1.0);
            let offset = round(fx_direction(FX_TAU * (f32(way) + 0.37 * f32(step)) / 12.0) * reach);
            let rise = (unpack2x16float(fx__below_word(here + vec2i(offset), 3u)).y - own) * depth * px.size.y;
            horizon = max(horizon, rise * inverseSqrt(rise * rise + dot(offset, offset)));
        }
        hidden += horizon / 12.0;
    }
    return 1.0 - hidden;
}

/// Which run of a filter with `@repeat` this is, from 0.
fn fx_filter_run() -> u32 {
    return fx__about_below(fx__BELOW_RUN);
}

/// The weight of a pixel at `distance` in a blur: a raised cosine, which is 1 at the centre and 0 a pixel past `radius`.
fn fx_blur_weight(distance: f32, radius: f32) -> f32 {
    return 0.5 + 0.5 * cos(FX_PI * saturate(abs(distance) / (radius + 1.0)));
}

/// A weighted mean of samples, in which a clear one adds no colour. Start from `var mean: fx_Mean;`.
struct fx_Mean {
    fx__sum: Sample,
    fx__weight: f32,
}

/// The mean with one more sample in it.
fn fx_mean_with(mean: fx_Mean, s: Sample, weight: f32) -> fx_Mean {
    var sum = mean.fx__sum;
    let cover = s.alpha * weight;
    sum.color += s.color * cover;
    sum.alpha += cover;
    sum.emissive += s.emissive * weight;
    sum.height += s.height * cover;
    sum.roughness += s.roughness * cover;
    sum.metallic += s.metallic * cover;
    sum.occlusion += s.occlusion * cover;
    return fx_Mean(sum, mean.fx__weight + weight);
}

/// What the mean comes to.
fn fx_mean_of(mean: fx_Mean) -> Sample {
    let sum = mean.fx__sum;
    let share = 1.0 / max(sum.alpha, 1e-20);
    var s = fx_paint(sum.color * share, sum.alpha / max(mean.fx__weight, 1e-20), sum.height * share);
    s.emissive = sum.emissive / max(mean.fx__weight, 1e-20);
    if sum.alpha > 0.0 {
        s.roughness = sum.roughness * share;
        s.metallic = sum.metallic * share;
        s.occlusion = sum.occlusion * share;
    }
    return s;
}

fn fx__about_below(from_end: u32) -> u32 {
    return fx__inputs[arrayLength(&fx__inputs) - from_end];
}

fn fx__below_size() -> vec2i {
    return vec2i(vec2u(fx__about_below(fx__BELOW_WIDTH), fx__about_below(fx__BELOW_HEIGHT)));
}

// 0 outside the frame. The flags are 1 for a tile, and 2 if green points down.
fn fx__below_word(pixel: vec2i, plane: u32) -> u32 {
    let size = fx__below_size();
    var at = pixel;
    if (fx__about_below(fx__BELOW_FLAGS) & 1u) != 0u {
        at = fx__wrap_cell(vec2f(pixel), vec2f(size));
    }
    let word = fx__inputs[fx__about_below(fx__BELOW_START) + u32((i32(plane) * size.y + at.y) * size.x + at.x)];
    return select(0u, word, all(vec2u(at) < vec2u(size)));
}

fn fx__below(pixel: vec2i, weight: f32) -> Sample {
    let color = vec4f(unpack2x16float(fx__below_word(pixel, 0u)), unpack2x16float(fx__below_word(pixel, 1u)));
    let light = vec4f(unpack2x16float(fx__below_word(pixel, 2u)), unpack2x16float(fx__below_word(pixel, 3u)));
    let normal = unpack4x8unorm(fx__below_word(pixel, 4u));
    let orm = unpack4x8unorm(fx__below_word(pixel, 5u));
    // A clear pixel counts a little, so that the normals which were dilated into it stay.
    fx__normals_read += normal * ((color.a + 1e-4) * weight);
    var s = fx_paint(color.rgb, color.a, saturate(light.w / max(color.a, 1e-6)));
    s.emissive = light.rgb;
    if orm.a > 0.0 {
        s.occlusion = orm.r;
        s.roughness = orm.g;
        s.metallic = orm.b;
    }
    return s;
}
