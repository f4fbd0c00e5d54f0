// Colour, all of it linear.

/// The linear colour of an sRGB code such as `0xff8030u`.
fn fx_rgb(code: u32) -> vec3f {
    return fx_from_srgb(unpack4x8unorm(code).zyx);
}

/// The linear colour of sRGB values in 0..1.
fn fx_from_srgb(stored: vec3f) -> vec3f {
    return select(pow((stored + 0.055) / 1.055, vec3f(2.4)), stored / 12.92, stored <= vec3f(0.04045));
}

/// Brightness as the eye sees it.
fn fx_luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

/// Three colours, at 0, ½ and 1. It blends as paint programs do, so that dark colours keep their share.
fn fx_ramp(a: vec3f, b: vec3f, c: vec3f, t: f32) -> vec3f {
    let root = mix(mix(fx__root(a), fx__root(b), saturate(2.0 * t)), fx__root(c), saturate(2.0 * t - 1.0));
    return root * root;
}

/// Four colours, at 0, ⅓, ⅔ and 1, blended as `fx_ramp` does.
fn fx_ramp4(a: vec3f, b: vec3f, c: vec3f, d: vec3f, t: f32) -> vec3f {
    let w = saturate(3.0 * t - vec3f(0.0, 1.0, 2.0));
    let root = mix(mix(mix(fx__root(a), fx__root(b), w.x), fx__root(c), w.y), fx__root(d), w.z);
    return root * root;
}

/// `x` in 0..1 pulled into `count` flat steps, for a painted look. `softness` runs from 0, hard, to 1.
fn fx_bands(x: f32, count: f32, softness: f32) -> f32 {
    let scaled = saturate(x) * count;
    return (floor(scaled) + fx_smooth(0.5 - 0.5 * softness, 0.5 + 0.5 * softness, fract(scaled))) / count;
}

/// The hue of matter glowing at `kelvin`, with a brightest channel of 1: red at 1000, white at 6500.
fn fx_black_body(kelvin: f32) -> vec3f {
    // Wien's law at one wavelength for each primary, relative to white.
    const SECOND_RADIATION_CONSTANT = 1.4388e7;
    const NANOMETRES = vec3f(610.0, 549.0, 465.0);
    let power = exp(SECOND_RADIATION_CONSTANT / NANOMETRES * (1.0 / 6500.0 - 1.0 / max(kelvin, 500.0)));
    return power / max(power.r, power.b);
}

fn fx__root(color: vec3f) -> vec3f {
    return sqrt(max(color, vec3f(0.0)));
}
