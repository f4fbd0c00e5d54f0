// Encodes one channel of a 4x4 block as BC4. BC5 is two such channels.
//
// A block is two bytes, and three bits for each texel. If the first byte is the greater, a texel picks one of eight values
// that run evenly between them. Otherwise it picks one of six, or 0 or 255. See "BC4 unsigned" in the RGTC chapter of the
// Khronos Data Format Specification.

struct Encode {
    count: u32,
    // How far each end may move from the block's extreme, inward. It may also move out by one.
    reach: u32,
}

@group(0) @binding(1) var<uniform> args: Encode;
@group(0) @binding(2) var<storage> blocks: array<u32>;
// Two words for each channel of each block. The grid has a slice for each channel.
@group(0) @binding(3) var<storage, read_write> encoded: array<u32>;

struct Ramp {
    error: f32,
    ends: vec2f,
    // The number of steps between the ends: 7 or 5.
    top: f32,
}

var<private> values: array<f32, 16>;

fn fx_run(id: vec3u) {
    let block = id.y * fx_grid.x + id.x;
    if block >= args.count {
        return;
    }
    var range = vec2f(255.0, 0.0);
    // Without the values that 0 or 255 would serve better.
    var inner = range;
    for (var i = 0u; i < 16u; i++) {
        values[i] = f32(i32((blocks[16u * block + i] >> (8u * id.z)) & 255u));
        range = vec2f(min(range.x, values[i]), max(range.y, values[i]));
    }
    let margin = (range.y - range.x) * (1.0 / 16.0);
    for (var i = 0u; i < 16u; i++) {
        let is_inner = abs(values[i] - 127.5) < 127.5 - margin;
        inner = select(inner, vec2f(min(inner.x, values[i]), max(inner.y, values[i])), is_inner);
    }

    var best = Ramp(1e30, range, 7.0);
    improve(&best, range, 7.0);
    if any(inner != range) && best.error > 0.0 {
        improve(&best, vec2f(min(inner.x, inner.y), inner.y), 5.0);
    }
    save(2u * (block * fx_grid.z + id.z), best);
}

// Tries ends near these, and then moves the best of them by least squares.
fn improve(best: ptr<function, Ramp>, range: vec2f, top: f32) {
    let unit = max((range.y - range.x) * (1.0 / 48.0), 1.0);
    var own = Ramp(1e30, range, top);
    for (var low = -1; low <= i32(args.reach); low++) {
        for (var high = -1; high <= i32(args.reach); high++) {
            consider(&own, range + vec2f(vec2i(low, -high)) * unit);
        }
    }
    consider(&own, solved(own));
    if own.error < (*best).error {
        *best = own;
    }
}

// Ends that are `top` apart reach every byte between them, so they are never nearer.
fn consider(best: ptr<function, Ramp>, wanted: vec2f) {
    let top = (*best).top;
    let low = clamp(round(wanted.x), 0.0, 255.0 - top);
    var ramp = Ramp(0.0, vec2f(low, clamp(round(wanted.y), low + top, 255.0)), top);
    for (var i = 0u; i < 16u; i++) {
        let miss = select(miss_of(ramp, values[i]), min(miss_of(ramp, values[i]), extreme_miss(values[i])), top == 5.0);
        ramp.error += miss * miss;
    }
    if ramp.error < (*best).error {
        *best = ramp;
    }
}

fn step_of(ramp: Ramp, value: f32) -> f32 {
    return clamp(round((value - ramp.ends.x) * (ramp.top / (ramp.ends.y - ramp.ends.x))), 0.0, ramp.top);
}

fn miss_of(ramp: Ramp, value: f32) -> f32 {
    return abs(step_of(ramp, value) * ((ramp.ends.y - ramp.ends.x) / ramp.top) - (value - ramp.ends.x));
}

fn extreme_miss(value: f32) -> f32 {
    return min(value, 255.0 - value);
}

fn is_extreme(ramp: Ramp, value: f32) -> bool {
    return (ramp.top == 5.0) & (extreme_miss(value) < miss_of(ramp, value));
}

// The ends that suit a ramp's steps best.
fn solved(ramp: Ramp) -> vec2f {
    var count = 1e-6;
    // Of step, value, step times step, and step times value.
    var sums = vec4f(0.0);
    for (var i = 0u; i < 16u; i++) {
        let share = f32(!is_extreme(ramp, values[i]));
        let pair = vec2f(step_of(ramp, values[i]), values[i]) * share;
        count += share;
        sums += vec4f(pair, pair * pair.x);
    }
    let means = sums.xy / count;
    let slope = (sums.w - sums.x * means.y) / max(sums.z - sums.x * means.x, 1e-3);
    return means.y + slope * (vec2f(0.0, ramp.top) - means.x);
}

fn save(at: u32, ramp: Ramp) {
    let has_eight = ramp.top == 7.0;
    var halves = vec2u(0u);
    for (var i = 0u; i < 16u; i++) {
        // Codes 0 and 1 are the two bytes, and the values between follow from the first byte's side.
        let from_first = select(step_of(ramp, values[i]), 7.0 - step_of(ramp, values[i]), has_eight);
        let between = select(select(from_first + 1.0, 1.0, from_first == ramp.top), 0.0, from_first == 0.0);
        let code = select(between, select(6.0, 7.0, values[i] > 127.5), is_extreme(ramp, values[i]));
        halves[i / 8u] |= u32(i32(code)) << (3u * (i % 8u));
    }
    let bytes = vec2u(vec2i(select(ramp.ends, ramp.ends.yx, has_eight)));
    encoded[at] = bytes.x | (bytes.y << 8u) | (halves.x << 16u);
    encoded[at + 1u] = (halves.x >> 16u) | (halves.y << 8u);
}
