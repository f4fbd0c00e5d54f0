// The light that imported art emits, and the albedo that is left.

struct Emit {
    // The colour is all light, as it was painted on black.
    is_additive: u32,
    // The luma above which colour starts to emit. At 1, none does.
    threshold: f32,
    has_painted: u32,
}

@group(0) @binding(1) var<uniform> args: Emit;
@group(0) @binding(2) var<storage> color: array<u32>;
@group(0) @binding(3) var<storage> painted: array<u32>;
@group(0) @binding(4) var<storage, read_write> albedo: array<u32>;
@group(0) @binding(5) var<storage, read_write> red: array<f32>;
@group(0) @binding(6) var<storage, read_write> green: array<f32>;
@group(0) @binding(7) var<storage, read_write> blue: array<f32>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let own = unpack4x8unorm(color[pixel]);
    let above = min(dot(own.rgb, vec3f(0.2126, 0.7152, 0.0722)), 1.0) - args.threshold;
    let share = select(saturate(above / max(1.0 - args.threshold, 1e-6)), 1.0, args.is_additive != 0u);
    var light = over_black(own) * share;
    if args.has_painted != 0u {
        light += over_black(unpack4x8unorm(painted[pixel]));
    }
    albedo[pixel] = select(color[pixel], 0u, args.is_additive != 0u);
    red[pixel] = light.r;
    green[pixel] = light.g;
    blue[pixel] = light.b;
}

// Engines blend the stored values, so that is where alpha applies.
fn over_black(stored: vec4f) -> vec3f {
    return fx_from_srgb(stored.rgb * stored.a);
}
