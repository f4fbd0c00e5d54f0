// Stores emitted light: as a map of its own, or folded into the albedo.

// @include stored

struct Light {
    folds: u32,
    tone: u32,
}

@group(0) @binding(1) var<uniform> args: Light;
@group(0) @binding(2) var<storage> red: array<f32>;
@group(0) @binding(3) var<storage> green: array<f32>;
@group(0) @binding(4) var<storage> blue: array<f32>;
@group(0) @binding(5) var<storage> albedo: array<u32>;
@group(0) @binding(6) var<storage, read_write> result: array<u32>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let light = toned(vec3f(red[pixel], green[pixel], blue[pixel]), args.tone);
    if args.folds == 0u {
        result[pixel] = to_bytes(vec4f(to_stored(light), 1.0));
    } else {
        result[pixel] = fold(albedo[pixel], light);
    }
}

// The plain sprite that, over black, looks like the sprite with its light added.
fn fold(sprite: u32, light: vec3f) -> u32 {
    if brightest(light) <= 0.0 {
        return sprite;
    }
    // Engines blend the stored values, so that is where alpha applies.
    let color = unpack4x8unorm(sprite);
    let shown = to_stored(toned(fx_from_srgb(color.rgb * color.a) + light, min(args.tone, 1u)));
    let alpha = max(color.a, brightest(shown));
    return to_bytes(vec4f(shown / max(alpha, 1e-9), alpha));
}
