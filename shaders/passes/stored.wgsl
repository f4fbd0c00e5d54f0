// From linear light to stored bytes, for the passes that write colour.

fn brightest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// Brings light within 1 by a clip's `tone`: 1 keeps its hue, and 2 is Narkowicz's fit of the ACES curve. 0 leaves it to
// `to_stored`.
fn toned(light: vec3f, tone: u32) -> vec3f {
    if tone == 0u {
        return light;
    }
    let exposed = 0.6 * light;
    let filmic = exposed * (2.51 * exposed + 0.03) / (exposed * (2.43 * exposed + 0.59) + 0.14);
    return select(saturate(filmic), light / max(brightest(light), 1.0), tone == 1u);
}

// A surface within 1 is paint and not light, so no curve changes it. The film curve takes over between 1 and 2.
fn toned_surface(color: vec3f, tone: u32) -> vec3f {
    if tone == 2u {
        return mix(toned(color, 1u), toned(color, 2u), saturate(brightest(color) - 1.0));
    }
    return toned(color, tone);
}

// The plain sprite that, over black, looks like a stored one with some toned light added.
fn folded(sprite: vec4f, light: vec3f, tone: u32) -> vec4f {
    // Engines blend the stored values, so that is where alpha applies.
    let shown = to_stored(toned(fx_from_srgb(sprite.rgb * sprite.a) + light, min(tone, 1u)));
    let alpha = max(sprite.a, brightest(shown));
    return vec4f(shown / max(alpha, 1e-9), alpha);
}

// Light above 1 keeps its hue at full brightness and is mixed with white: half way at 4.
fn to_stored(light: vec3f) -> vec3f {
    if brightest(light) <= 0.0 {
        return vec3f(0.0);
    }
    let peak = max(brightest(light), 1.0);
    let linear = mix(light / peak, vec3f(1.0), (peak - 1.0) / (peak + 2.0));
    let curve = 1.055 * pow(max(linear, vec3f(0.0031308)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, linear * 12.92, linear <= vec3f(0.0031308));
}

// Drivers differ in how `pack4x8unorm` rounds a half, and half coverage is common.
fn to_bytes(color: vec4f) -> u32 {
    let bytes = vec4i(saturate(color) * 255.0 + 0.5) << vec4u(0u, 8u, 16u, 24u);
    return u32(bytes.r | bytes.g | bytes.b | bytes.a);
}
