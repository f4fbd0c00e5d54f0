// A counting sort of the blocks that are still poor, by their error. `tally.wgsl` and `enqueue.wgsl` are its steps.
//
// A kernel writes only its own output, so there are no atomics. Instead each invocation is a *sorter* that owns
// every Nth block. First it counts how many of its blocks fall in each bucket. Then, from everyone's counts, it
// works out where its share of each bucket starts in the queue, and writes its blocks there.

struct Sort {
    // Of all blocks.
    count: u32,
    threshold: f32,
    // The words of a record in `found`.
    stride: u32,
}

@group(0) @binding(1) var<uniform> args: Sort;
// The first word of a record is its error.
@group(0) @binding(2) var<storage> found: array<u32>;

const BUCKETS = 32u;

fn sorter_count() -> u32 {
    return fx_grid.x * fx_grid.y;
}

fn sorter_at(id: vec3u) -> u32 {
    return id.y * fx_grid.x + id.x;
}

// `BUCKETS` for a block that is good enough, or past the last. There are two buckets for each doubling of the error:
// a positive float's bits rise with its value, and those from bit 22 up are its exponent and one more.
fn bucket_of(block: u32) -> u32 {
    let error = found[args.stride * block];
    let threshold = bitcast<u32>(args.threshold);
    let is_poor = (block < args.count) & (error > threshold);
    return select(BUCKETS, min((error - threshold) >> 22u, BUCKETS - 1u), is_poor);
}
