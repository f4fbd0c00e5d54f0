// Takes one sample of an effect in each pixel of a band, and adds it to that pixel's running sums.
// It is linked after the artist's file, so every name here is a reserved one.
// @include faults

struct fx__Synthesis {
    size: vec2u,
    pivot: vec2f,
    // Where in the pixel the sample falls.
    jitter: vec2f,
    // The layer's place in the clip, and the part of the clip's time that it plays in.
    offset: vec2f,
    to_layer: vec4f,
    window: vec2f,
    // The band's first row, and its first frame in the batch and in the clip.
    first_row: u32,
    first_in_batch: u32,
    first_frame: u32,
    frames: u32,
    seed: u32,
    fps: f32,
    // When in the frame the sample falls, from 0 to 1.
    moment: f32,
    plane_stride: u32,
    overwrites: u32,
    has_surface: u32,
    has_six_way: u32,
    is_filter: u32,
    // The grid of `fx__state`, and whether it wraps.
    state_size: vec3u,
    wraps: u32,
    iteration_limit: u32,
    // Always 2, where no compiler can see it. `fx__verdict` loops this many times.
    two: u32,
}

@group(0) @binding(1) var<uniform> fx__args: fx__Synthesis;
@group(0) @binding(2) var<storage> fx__parameters: array<u32>;
// One plane each: premultiplied RGB, alpha, emitted RGB, premultiplied height, then the three of `orm`.
// From plane 12, each map of six-way light has four: what a fluid has measured, premultiplied, and its share.
// A filter has there the normals that it has read.
@group(0) @binding(3) var<storage, read_write> fx__sums: array<f32>;
// Per pixel: 1 for a NaN, 2 for loops that the driver ended, 3 for a runaway.
// One more word counts the frames from a runaway's to the end. Every pixel may write it, and any one will do.
@group(0) @binding(4) var<storage, read_write> fx__faults: array<u32>;
// What a simulation has made of this frame.
@group(0) @binding(6) var<storage> fx__state: array<u32>;

// What `fx_fluid` has last read: the light from the three positive sides and from the negative ones, each with the alpha.
var<private> fx__sides: array<vec4f, 2>;

fn fx_run(id: vec3u) {
    let at = vec2u(id.x, id.y + fx__args.first_row);
    let px = fx__pixel(at, fx__args.first_frame + id.z);
    var s = fx_sample();
    // Once the bake has failed, more runaways would only take time.
    let alarm = arrayLength(&fx__faults) - 1u;
    let frames_left = fx__args.frames - (fx__args.first_frame + id.z);
    if (px.t >= 0.0) & (px.t < 1.0) & (fx__faults[alarm] < frames_left) {
        s = fx__effect(px);
    }
    // Binding 5 is always bound, though only the library reads it.
    _ = fx__inputs[0];

    let fault = fx__fault(s);
    if fault != 0u {
        let row = (fx__args.first_in_batch + id.z) * fx__args.size.y + at.y;
        fx__faults[row * fx__args.size.x + at.x] = fault;
        if fault > 1u {
            fx__faults[alarm] = frames_left;
        }
    }

    let alpha = saturate(s.alpha);
    let index = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    fx__accumulate(index, 0u, vec4f(clamp(s.color, vec3f(0.0), vec3f(1e6)) * alpha, alpha));
    fx__accumulate(index, 4u, vec4f(clamp(s.emissive, vec3f(0.0), vec3f(1e6)), saturate(s.height) * alpha));
    if fx__args.has_surface != 0u {
        fx__accumulate(index, 8u, saturate(vec4f(s.occlusion, s.roughness, s.metallic, 1.0)));
    }
    if fx__args.is_filter != 0u {
        fx__accumulate(index, 12u, fx__normals_read);
    }
    if fx__args.has_six_way != 0u {
        let share = min(fx__sides[0].a, alpha);
        fx__accumulate(index, 12u, vec4f(fx__light_from(fx__args.to_layer, 0), 1.0) * share);
        fx__accumulate(index, 16u, vec4f(fx__light_from(-fx__args.to_layer, 1), 1.0) * share);
    }
}

// One map of a layer that may be turned or mirrored. `ways` has the directions in the layer of the map's first two lights.
fn fx__light_from(ways: vec4f, map: i32) -> vec3f {
    let weights = ways * ways;
    let parts = weights * select(fx__sides[1].rgrg, fx__sides[0].rgrg, ways > vec4f(0.0));
    return vec3f((parts.xz + parts.yw) / max(weights.xz + weights.yw, vec2f(1e-30)), fx__sides[map].b);
}

// A point of the clip, as the layer sees it.
fn fx__pixel(at: vec2u, frame: u32) -> Pixel {
    var px: Pixel;
    px.size = vec2f(fx__args.size);
    let uv = (vec2f(vec2i(at)) + fx__args.jitter) / px.size;
    let heights = vec2f(px.size.x / px.size.y, -1.0);
    let pos = (uv - fx__args.pivot) * heights;
    let to_layer = mat2x2f(fx__args.to_layer.xy, fx__args.to_layer.zw);
    px.pos = to_layer * (pos - fx__args.offset);
    px.uv = uv + (px.pos - pos) * (1.0 / heights);
    px.aa = sqrt(abs(determinant(to_layer))) / px.size.y;

    let window = fx__args.window * f32(fx__args.frames);
    let played = f32(frame) + fx__args.moment - window.x;
    px.t = played / (window.y - window.x);
    px.time = played / fx__args.fps;
    px.frames = max(u32(window.y - window.x + 0.5), 1u);
    px.frame = min(u32(played), px.frames - 1u);
    px.seed = fx__args.seed;
    return px;
}

fn fx__accumulate(index: u32, first_plane: u32, sample: vec4f) {
    let at = index + (first_plane + vec4u(0u, 1u, 2u, 3u)) * fx__args.plane_stride;
    var sum = sample;
    if fx__args.overwrites == 0u {
        sum += vec4f(fx__sums[at.x], fx__sums[at.y], fx__sums[at.z], fx__sums[at.w]);
    }
    fx__sums[at.x] = sum.x;
    fx__sums[at.y] = sum.y;
    fx__sums[at.z] = sum.z;
    fx__sums[at.w] = sum.w;
}

fn fx__fault(s: Sample) -> u32 {
    let surface = vec4f(s.roughness, s.metallic, s.occlusion, 0.0);
    return fx__verdict(fx__has_nan(vec4f(s.color, s.alpha)) | fx__has_nan(vec4f(s.emissive, s.height)) | fx__has_nan(surface));
}
