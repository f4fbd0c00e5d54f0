// Averages a band's samples. The sRGB albedo, with straight alpha, and the linear orm are stored as bytes.
// Light and height stay floats, for the passes that follow.
//
// Each output is a buffer of its own: as planes of one, a 4096 frame's would pass the 128 MiB that a GPU must bind.

// @include stored

struct Resolve {
    // Where the band starts in the batch, and the pixels in one frame.
    first_pixel: u32,
    frame_pixels: u32,
    plane_stride: u32,
    sample_weight: f32,
    has_surface: u32,
    tone: u32,
    gain: f32,
}

@group(0) @binding(1) var<uniform> args: Resolve;
@group(0) @binding(2) var<storage> sums: array<f32>;
@group(0) @binding(3) var<storage, read_write> albedo: array<u32>;
@group(0) @binding(4) var<storage, read_write> orm: array<u32>;
@group(0) @binding(5) var<storage, read_write> heights: array<f32>;
@group(0) @binding(6) var<storage, read_write> red: array<f32>;
@group(0) @binding(7) var<storage, read_write> green: array<f32>;
@group(0) @binding(8) var<storage, read_write> blue: array<f32>;

fn fx_run(id: vec3u) {
    let index = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let pixel = args.first_pixel + id.z * args.frame_pixels + id.y * fx_grid.x + id.x;
    let covered = average(index, 0u);
    let color = covered.rgb / max(covered.a, 1e-9) * args.gain;
    albedo[pixel] = to_bytes(vec4f(to_stored(toned_surface(color, args.tone)), covered.a));
    let light_and_height = average(index, 4u);
    red[pixel] = light_and_height.r;
    green[pixel] = light_and_height.g;
    blue[pixel] = light_and_height.b;
    heights[pixel] = light_and_height.w;
    if args.has_surface != 0u {
        orm[pixel] = to_bytes(vec4f(average(index, 8u).rgb, 1.0));
    }
}

fn average(index: u32, first_plane: u32) -> vec4f {
    let at = index + (first_plane + vec4u(0u, 1u, 2u, 3u)) * args.plane_stride;
    return vec4f(sums[at.x], sums[at.y], sums[at.z], sums[at.w]) * args.sample_weight;
}
