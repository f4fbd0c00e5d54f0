// The first step of the sort: each sorter counts its blocks in each bucket.

// @include lines/buckets

// By sorter, and then by bucket.
@group(0) @binding(3) var<storage, read_write> tallies: array<u32>;

fn fx_run(id: vec3u) {
    var counts: array<u32, BUCKETS>;
    for (var first = 0u; first < args.count; first += sorter_count()) {
        let own = bucket_of(first + sorter_at(id));
        for (var bucket = 0u; bucket < BUCKETS; bucket++) {
            counts[bucket] += u32(bucket == own);
        }
    }
    for (var bucket = 0u; bucket < BUCKETS; bucket++) {
        tallies[sorter_at(id) * BUCKETS + bucket] = counts[bucket];
    }
}
