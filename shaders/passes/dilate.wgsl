// One round of dilation: each unknown pixel takes the rounded mean colour of its known neighbours.
// Between rounds a pixel is known if its alpha is not 0, so a filled one has an alpha of 1 until the last.

struct Dilate {
    wraps: u32,
    is_last_round: u32,
    // 0 when no rounds are asked for, and the pass only clears the colour of clear pixels.
    spreads: u32,
}

@group(0) @binding(1) var<uniform> args: Dilate;
@group(0) @binding(2) var<storage> original: array<u32>;
@group(0) @binding(3) var<storage> before: array<u32>;
@group(0) @binding(4) var<storage, read_write> after: array<u32>;

const ALPHA = 0xff000000u;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    var color = before[pixel];
    if (color & ALPHA) == 0u {
        color = 0u;
        if (args.spreads != 0u) & may_border_known(pixel) {
            color = fill(id);
        }
    }
    if args.is_last_round != 0u {
        color = (color & ~ALPHA) | (original[pixel] & ALPHA);
    }
    after[pixel] = color;
}

// Most clear pixels are far from any known one, and this rules them out cheaply. It reads past the frame's edges, which
// can only add work.
fn may_border_known(pixel: u32) -> bool {
    var any_bits = select(0u, ALPHA, args.wraps != 0u);
    for (var i = 0u; i < 9u; i++) {
        if i != 4u {
            any_bits |= before[pixel + ((i / 3u - 1u) * fx_grid.x + i % 3u - 1u)];
        }
    }
    return (any_bits & ALPHA) != 0u;
}

fn fill(id: vec3u) -> u32 {
    // Two 16-bit sums in each: red and blue, then green and the count.
    var sums = vec2u(0u);
    for (var dy = -1; dy <= 1; dy++) {
        for (var dx = -1; dx <= 1; dx++) {
            if dx != 0 || dy != 0 {
                let color = neighbour(id, vec2i(dx, dy));
                let parts = vec2u(color & 0x00ff00ffu, ((color >> 8u) & 0xffu) | 0x10000u);
                sums += select(parts, vec2u(0u), (color & ALPHA) == 0u);
            }
        }
    }
    let count = sums.y >> 16u;
    if count == 0u {
        return 0u;
    }
    // The added half keeps an exact quotient from rounding down in float.
    let totals = vec3u(sums.x & 0xffffu, sums.y & 0xffffu, sums.x >> 16u) + count / 2u;
    let mean = vec3i((vec3f(vec3i(totals)) + 0.5) * (1.0 / f32(count))) << vec3u(0u, 8u, 16u);
    return u32(mean.r | mean.g | mean.b) | 0x01000000u;
}

fn neighbour(id: vec3u, step: vec2i) -> u32 {
    let size = vec2i(fx_grid.xy);
    let at = vec2i(id.xy) + step;
    let outside = at == select(size, vec2i(-1), step < vec2i(0));
    // Unless it wraps, the read beyond the edge stays in step with its row and is then thrown away.
    let wrapped = at - select(vec2i(0), step * size, outside & vec2(args.wraps != 0u));
    let color = before[max((i32(id.z) * size.y + wrapped.y) * size.x + wrapped.x, 0)];
    return select(color, 0u, any(outside) & (args.wraps == 0u));
}
