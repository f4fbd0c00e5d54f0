// Puts the brightness of the emitted light into the fourth channel of the negative map.
// @include stored

struct Mask {
    gain: f32,
    tone: u32,
}

@group(0) @binding(1) var<uniform> args: Mask;
@group(0) @binding(2) var<storage> red: array<f32>;
@group(0) @binding(3) var<storage> green: array<f32>;
@group(0) @binding(4) var<storage> blue: array<f32>;
@group(0) @binding(5) var<storage, read_write> exact: array<vec4f>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    exact[pixel].a = saturate(brightest(toned(vec3f(red[pixel], green[pixel], blue[pixel]) * args.gain, args.tone)));
}
