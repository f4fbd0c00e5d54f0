// Takes one sample of an effect in each pixel of a band, and adds it to that pixel's running sums.
// It is linked after the artist's file, so every name here is in the reserved `fx_` space.

struct fx_Synthesis {
    size: vec2u,
    pivot: vec2f,
    // Where in the pixel the sample falls.
    offset: vec2f,
    // The band's first row, and its first frame in the batch and in the clip.
    first_row: u32,
    first_layer: u32,
    first_frame: u32,
    frames: u32,
    seed: u32,
    fps: f32,
    // When in the frame the sample falls, from 0 to 1.
    moment: f32,
    plane_stride: u32,
    is_first_sample: u32,
    has_surface: u32,
    iteration_limit: u32,
    two: u32,
}

@group(0) @binding(1) var<uniform> fx_args: fx_Synthesis;
@group(0) @binding(2) var<storage> fx_parameters: array<u32>;
// One plane each: premultiplied RGB, alpha, emitted RGB, premultiplied height, then the three of `orm`.
@group(0) @binding(3) var<storage, read_write> fx_sums: array<f32>;
// Per pixel of the batch: 1 for a result that is not finite, 2 for a runaway loop.
@group(0) @binding(4) var<storage, read_write> fx_faults: array<u32>;

var<private> fx_iterations: u32;

fn fx_run(id: vec3u) {
    let at = vec2u(id.x, id.y + fx_args.first_row);
    var px: Pixel;
    px.size = vec2f(fx_args.size);
    px.aa = 1.0 / px.size.y;
    px.uv = (vec2f(vec2i(at)) + fx_args.offset) / px.size;
    px.pos = (px.uv - fx_args.pivot) * vec2f(px.size.x / px.size.y, -1.0);
    px.frame = fx_args.first_frame + id.z;
    px.frames = fx_args.frames;
    px.seed = fx_args.seed;
    px.t = (f32(px.frame) + fx_args.moment) / f32(px.frames);
    px.time = (f32(px.frame) + fx_args.moment) / fx_args.fps;
    let s = fx_effect(px);

    let fault = fx_fault(s);
    if fault != 0u {
        fx_faults[((fx_args.first_layer + id.z) * fx_args.size.y + at.y) * fx_args.size.x + at.x] = fault;
    }

    let alpha = saturate(s.alpha);
    let index = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    fx_accumulate(index, 0u, vec4f(clamp(s.color, vec3f(0.0), vec3f(1e6)) * alpha, alpha));
    fx_accumulate(index, 4u, vec4f(clamp(s.emissive, vec3f(0.0), vec3f(1e6)), saturate(s.height) * alpha));
    if fx_args.has_surface != 0u {
        fx_accumulate(index, 8u, saturate(vec4f(s.occlusion, s.roughness, s.metallic, 0.0)));
    }
}

fn fx_accumulate(index: u32, first_plane: u32, sample: vec4f) {
    let at = index + (first_plane + vec4u(0u, 1u, 2u, 3u)) * fx_args.plane_stride;
    var sum = sample;
    if fx_args.is_first_sample == 0u {
        sum += vec4f(fx_sums[at.x], fx_sums[at.y], fx_sums[at.z], fx_sums[at.w]);
    }
    fx_sums[at.x] = sum.x;
    fx_sums[at.y] = sum.y;
    fx_sums[at.z] = sum.z;
    fx_sums[at.w] = sum.w;
}

fn fx_fault(s: Sample) -> u32 {
    let ran_away = fx_iterations > fx_args.iteration_limit;
    // Lavapipe silently ends all loops once neighbouring pixels together have used up a budget of its own.
    // This loop then ends early too.
    fx_iterations = 0u;
    var turns = 0u;
    while turns < fx_args.two {
        turns++;
    }
    if ran_away | (turns != fx_args.two) {
        return 2u;
    }

    // Drivers may assume that `x != x` is false, so test the exponent bits.
    let exponent = vec4u(0x7f800000u);
    let largest = max(
        max(bitcast<vec4u>(vec4f(s.color, s.alpha)) & exponent, bitcast<vec4u>(vec4f(s.emissive, s.height)) & exponent),
        bitcast<vec4u>(vec4f(s.roughness, s.metallic, s.occlusion, 0.0)) & exponent,
    );
    return u32(max(max(largest.x, largest.y), max(largest.z, largest.w)) == exponent.x);
}
