// Sampling as OpenGL ES 3.0 has it, with the first row at the bottom. The host writes `glsl_source_size` and
// `glsl_source_texel`, which read what a sampler's `source` stands for.

// `interpolation` and `wrap` are the numbers of `Interpolation` and `Wrap` in `sampling.rs`.
struct glsl_Sampler {
    source: i32,
    interpolation: u32,
    wrap: u32,
    flips: bool,
}

const GLSL_NEAREST = 0x40u;
const GLSL_MIPMAP = 0xc0u;
const GLSL_REPEAT = 0x28u;
const GLSL_MIRROR = 0x30u;

// 0 if there is nothing to sample.
fn glsl_size(s: glsl_Sampler, level: i32) -> vec2i {
    let size = glsl_source_size(s.source);
    return max(size >> vec2u(u32(level) & 31u), min(size, vec2i(1)));
}

fn glsl_last_level(s: glsl_Sampler) -> i32 {
    let size = glsl_size(s, 0);
    return select(0, firstLeadingBit(max(max(size.x, size.y), 1)), s.interpolation == GLSL_MIPMAP);
}

// The texel must be inside.
fn glsl_texel(s: glsl_Sampler, texel: vec2i, level: i32) -> vec4f {
    let size = glsl_size(s, level);
    if size.x == 0 {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    return glsl_source_texel(s.source, vec2i(texel.x, select(texel.y, size.y - 1 - texel.y, s.flips)), level);
}

fn glsl_fetch(s: glsl_Sampler, texel: vec2i, level: i32) -> vec4f {
    let own = clamp(level, 0, glsl_last_level(s));
    let inside = max(min(texel, glsl_size(s, own) - 1), vec2i(0));
    return select(vec4f(0.0), glsl_texel(s, inside, own), all(inside == texel) & (own == level));
}

fn glsl_wrapped(s: glsl_Sampler, texel: vec2f, size: vec2f) -> vec2i {
    var at = texel;
    if s.wrap == GLSL_REPEAT {
        at -= size * floor((at + 0.5) / size);
    } else if s.wrap == GLSL_MIRROR {
        at -= 2.0 * size * floor((at + 0.5) / (2.0 * size));
        at = min(at, 2.0 * size - 1.0 - at);
    }
    return clamp(vec2i(at), vec2i(0), vec2i(size) - 1);
}

fn glsl_bilinear(s: glsl_Sampler, uv: vec2f, level: i32) -> vec4f {
    let size = vec2f(max(glsl_size(s, level), vec2i(1)));
    if s.interpolation == GLSL_NEAREST {
        return glsl_texel(s, glsl_wrapped(s, floor(uv * size), size), level);
    }
    let at = uv * size - 0.5;
    let low = glsl_wrapped(s, floor(at), size);
    let high = glsl_wrapped(s, floor(at) + 1.0, size);
    // A texture unit's weights have eight bits. So a buffer that is sampled at its texels' centres does not blur.
    let share = round(fract(at) * 256.0) / 256.0;
    let lower = mix(glsl_texel(s, low, level), glsl_texel(s, vec2i(high.x, low.y), level), share.x);
    let upper = mix(glsl_texel(s, vec2i(low.x, high.y), level), glsl_texel(s, high, level), share.x);
    return mix(lower, upper, share.y);
}

fn glsl_sample(s: glsl_Sampler, uv: vec2f, level: f32) -> vec4f {
    if s.interpolation != GLSL_MIPMAP {
        return glsl_bilinear(s, uv, 0);
    }
    let own = min(max(level, 0.0), f32(glsl_last_level(s)));
    var color = glsl_bilinear(s, uv, i32(own));
    if fract(own) > 0.0 {
        color = mix(color, glsl_bilinear(s, uv, i32(own) + 1), fract(own));
    }
    return color;
}

// The mip level for a place that changes so from pixel to pixel.
fn glsl_level(s: glsl_Sampler, slopes: mat2x2f) -> f32 {
    let size = vec2f(glsl_size(s, 0));
    return log2(max(max(length(slopes[0] * size), length(slopes[1] * size)), 1e-20));
}

// Where an equirectangular image has a direction. It stands in for a cube map.
fn glsl_panorama(way: vec3f) -> vec2f {
    let angles = vec2f(atan2(way.x, -way.z), atan2(way.y, length(way.xz)));
    return angles * vec2f(0.15915494, 0.31830989) + 0.5;
}
