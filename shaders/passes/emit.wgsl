// The light that imported art emits.
// @include painted

struct Emit {
    // The colour is all light, as it was painted on black.
    is_additive: u32,
    // The luma above which colour starts to emit. At 1, none does.
    threshold: f32,
    has_painted: u32,
    color_kind: u32,
    painted_kind: u32,
}

@group(0) @binding(1) var<uniform> args: Emit;
@group(0) @binding(2) var<storage> color: array<u32>;
@group(0) @binding(3) var<storage> painted: array<u32>;
@group(0) @binding(4) var<storage, read_write> red: array<f32>;
@group(0) @binding(5) var<storage, read_write> green: array<f32>;
@group(0) @binding(6) var<storage, read_write> blue: array<f32>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let at = channel_places(pixel, args.color_kind);
    let own = channel_values(vec4u(color[at.x], color[at.y], color[at.z], color[at.w]), args.color_kind);
    let above = min(stored_luma(own.rgb, args.color_kind), 1.0) - args.threshold;
    let share = select(saturate(above / max(1.0 - args.threshold, 1e-6)), 1.0, args.is_additive != 0u);
    var light = over_black(own, args.color_kind) * share;
    if args.has_painted != 0u {
        let at = channel_places(pixel, args.painted_kind);
        let words = vec4u(painted[at.x], painted[at.y], painted[at.z], painted[at.w]);
        light += over_black(channel_values(words, args.painted_kind), args.painted_kind);
    }
    red[pixel] = light.r;
    green[pixel] = light.g;
    blue[pixel] = light.b;
}

// Engines blend the stored values, so that is where alpha applies. Light that is brighter than 1 stays so.
fn over_black(value: vec4f, kind: u32) -> vec3f {
    if kind == LIGHT_FLOATS {
        let peak = max(brightest(value.rgb), 1.0);
        return fx_from_srgb(to_stored(value.rgb / peak) * value.a) * peak;
    }
    return fx_from_srgb(value.rgb * value.a);
}
