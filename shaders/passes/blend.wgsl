// Lays one sample of a layer on the stack of those below it. The top layer adds the result to the sums.
// All three buffers have the planes that `synthesize.wgsl` lists.

struct Blend {
    plane_stride: u32,
    mode: u32,
    opacity: f32,
    is_bottom: u32,
    is_top: u32,
    is_first_sample: u32,
    has_surface: u32,
    has_six_way: u32,
}

const OVER = 0u;
const ADD = 1u;
const MULTIPLY = 2u;
const ERASE = 3u;

@group(0) @binding(1) var<uniform> args: Blend;
@group(0) @binding(2) var<storage> layer: array<f32>;
@group(0) @binding(3) var<storage, read_write> stack: array<f32>;
@group(0) @binding(4) var<storage, read_write> sums: array<f32>;

fn fx_run(id: vec3u) {
    let index = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let paint = from_layer(planes(index, 0u)) * args.opacity;
    let below = from_stack(planes(index, 0u));
    // How much of the layer shows, and how much of the colour and of the shape below it is kept.
    let shows = f32(args.mode <= ADD);
    let shape_kept = select(1.0 - paint.a, 1.0, args.mode == MULTIPLY);
    let tint = select(vec3f(0.0), paint.rgb, args.mode == MULTIPLY);
    let kept = vec4f(select(1.0 - paint.a + tint, vec3f(1.0), args.mode == ADD), shape_kept);
    let color = paint * shows + below * kept;
    finish(planes(index, 0u), color);
    let light_and_height = from_layer(planes(index, 4u)) * (args.opacity * shows);
    finish(planes(index, 4u), light_and_height + from_stack(planes(index, 4u)) * kept);
    if args.has_surface != 0u {
        let own = from_layer(planes(index, 8u));
        let share = select(paint.a * shows / max(color.a, 1e-9), 1.0, args.is_bottom != 0u);
        finish(planes(index, 8u), mix(from_stack(planes(index, 8u)), own, share));
    }
    if args.has_six_way != 0u {
        for (var first = 12u; first < 20u; first += 4u) {
            let at = planes(index, first);
            finish(at, from_layer(at) * (args.opacity * shows) + from_stack(at) * shape_kept);
        }
    }
}

fn planes(index: u32, first: u32) -> vec4u {
    return index + (first + vec4u(0u, 1u, 2u, 3u)) * args.plane_stride;
}

fn from_layer(at: vec4u) -> vec4f {
    return vec4f(layer[at.x], layer[at.y], layer[at.z], layer[at.w]);
}

fn from_stack(at: vec4u) -> vec4f {
    let stored = vec4f(stack[at.x], stack[at.y], stack[at.z], stack[at.w]);
    return select(stored, vec4f(0.0), args.is_bottom != 0u);
}

fn finish(at: vec4u, value: vec4f) {
    for (var i = 0; i < 4; i++) {
        if args.is_top == 0u {
            stack[at[i]] = value[i];
        } else {
            sums[at[i]] = value[i] + select(sums[at[i]], 0.0, args.is_first_sample != 0u);
        }
    }
}
