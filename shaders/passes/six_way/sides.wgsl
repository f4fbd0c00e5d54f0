// One of the two maps of six-way light. Where a fluid has measured the light, that is used. Elsewhere it is estimated from
// the slope of the surface and from the bulk that shades it.

struct Sides {
    // 1 for light from the right, the top and the back; -1 for the left, the bottom and the front.
    sign: f32,
    // 1 if the green of the normals is up, and otherwise -1.
    green_sign: f32,
    has_measured: u32,
}

@group(0) @binding(1) var<uniform> args: Sides;
@group(0) @binding(2) var<storage> albedo: array<u32>;
@group(0) @binding(3) var<storage> normals: array<u32>;
@group(0) @binding(4) var<storage> across: array<f32>;
@group(0) @binding(5) var<storage> down: array<f32>;
// What a fluid has measured, times the share of the pixel that it covers; and then that share.
@group(0) @binding(6) var<storage> measured: array<vec4f>;
@group(0) @binding(7) var<storage, read_write> exact: array<vec4f>;

// The optical depth behind a bulk of 1.
const SHADE = 1.8;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let plane = fx_grid.x * fx_grid.y * fx_grid.z;
    let is_positive = args.sign > 0.0;
    let alpha = unpack4x8unorm(albedo[pixel]).a;
    let normal = (unpack4x8unorm(normals[pixel]).bgr * 2.0 - 1.0) * vec3f(1.0, args.green_sign, 1.0);
    let bulk = vec2f(across[pixel + select(0u, plane, is_positive)], down[pixel + select(plane, 0u, is_positive)]);
    let beside = exp(-SHADE * bulk) * saturate(1.0 - 0.15 * alpha + 0.6 * args.sign * normal.xy);
    // Exact for a uniform column of gas that has this alpha.
    let clear = clamp(1.0 - alpha, 1e-6, 0.999);
    let behind = -log(clear) * clear / (1.0 - clear);
    let before = (1.0 - 0.25 * alpha) * (0.35 + 0.65 * saturate(normal.z));
    var light = vec3f(beside, select(before, behind, is_positive));
    if args.has_measured != 0u {
        let own = measured[pixel];
        // Alpha has been rounded to a byte, and the share has not.
        let share = saturate(own.a / max(alpha - 0.5 / 255.0, 1e-4));
        light = mix(light, own.rgb / max(own.a, 1e-9), share);
    }
    exact[pixel] = vec4f(saturate(light), select(0.0, alpha, is_positive));
}
