// Makes an effect of a Shadertoy shader.
// @include glsl/runtime

struct Params {
    /// Use the alpha that the shader writes, which a browser ignores.
    alpha: bool,
    /// Take the picture as light on black, which becomes clear.
    light: bool,
    /// `iMouse`, in pixels from the bottom left.
    mouse: vec4f,
}

// What the uniforms are read from.
struct toy_Moment {
    size: vec2f,
    time: f32,
    interval: f32,
    frame: i32,
    mouse: vec4f,
}

var<private> toy: toy_Moment;

// Returns `fragCoord`.
fn toy_begin_pixel(px: Pixel, p: Params) -> vec2f {
    toy = toy_Moment(px.size, px.time, px.time / (px.t * f32(px.frames)), i32(px.frame), p.mouse);
    glsl_pixel = px.aa * px.size.y;
    // Rounding makes a pixel's centre exact, as shaders compare and hash it.
    return round(vec2f(px.uv.x, 1.0 - px.uv.y) * px.size * 256.0) / 256.0;
}

fn toy_without_nan(color: vec4f) -> vec4f {
    return select(color, vec4f(0.0), (bitcast<vec4u>(color) << vec4u(1u)) > vec4u(0xff000000u));
}

fn toy_shown(written: vec4f, p: Params) -> Sample {
    let color = saturate(toy_without_nan(written));
    var s = fx_sample();
    if !glsl_is_discarded {
        s.color = fx_from_srgb(color.rgb);
        s.alpha = select(1.0, color.a, p.alpha);
        s.height = fx_luminance(color.rgb);
    } else if !p.alpha {
        s.alpha = 1.0;
    }
    if p.light {
        s.emissive = fx_from_srgb(color.rgb * s.alpha) * f32(!glsl_is_discarded);
        s.alpha = 0.0;
    }
    return s;
}

// A sampler of an input, with what the recipe says of it in place of the shader's own settings.
fn toy_input(own: glsl_Sampler) -> glsl_Sampler {
    if fx_input_size(u32(own.source)).x == 0.0 {
        return glsl_Sampler(own.source, GLSL_NEAREST, 0u, false);
    }
    let given = vec2u(fx__inputs[4 + 4 * own.source]) & vec2u(0xc0u, 0x38u);
    let chosen = select(vec2u(own.interpolation, own.wrap), given, given != vec2u(0u));
    return glsl_Sampler(own.source, chosen.x, chosen.y, own.flips);
}
