// Stores emitted light: as a map of its own, or folded into the albedo.

// @include stored

struct Light {
    folds: u32,
    tone: u32,
    gain: f32,
}

@group(0) @binding(1) var<uniform> args: Light;
@group(0) @binding(2) var<storage> red: array<f32>;
@group(0) @binding(3) var<storage> green: array<f32>;
@group(0) @binding(4) var<storage> blue: array<f32>;
@group(0) @binding(5) var<storage> albedo: array<u32>;
@group(0) @binding(6) var<storage, read_write> result: array<u32>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let light = toned(vec3f(red[pixel], green[pixel], blue[pixel]) * args.gain, args.tone);
    if args.folds == 0u {
        result[pixel] = to_bytes(vec4f(to_stored(light), 1.0));
    } else if brightest(light) > 0.0 {
        result[pixel] = to_bytes(folded(unpack4x8unorm(albedo[pixel]), light, args.tone));
    } else {
        result[pixel] = albedo[pixel];
    }
}
