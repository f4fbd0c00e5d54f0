// The second step of the sort: each sorter writes its blocks into the queue.

// @include lines/buckets

@group(0) @binding(3) var<storage> tallies: array<u32>;
// Its length, and then the number of each block.
@group(0) @binding(4) var<storage, read_write> queue: array<u32>;

fn fx_run(id: vec3u) {
    // Where this sorter's next block of each bucket goes: after all lower buckets, and after the blocks that
    // earlier sorters have in the same one.
    var next: array<u32, BUCKETS>;
    var length = 0u;
    for (var sorter = 0u; sorter < sorter_count(); sorter++) {
        var below = 0u;
        for (var bucket = 0u; bucket < BUCKETS; bucket++) {
            let tally = tallies[sorter * BUCKETS + bucket];
            next[bucket] += below + select(0u, tally, sorter < sorter_at(id));
            below += tally;
        }
        length += below;
    }
    if sorter_at(id) == 0u {
        queue[0] = length;
    }
    for (var first = 0u; first < args.count; first += sorter_count()) {
        let block = first + sorter_at(id);
        let own = bucket_of(block);
        var place = 0u;
        for (var bucket = 0u; bucket < BUCKETS; bucket++) {
            place = select(place, next[bucket], bucket == own);
            next[bucket] += u32(bucket == own);
        }
        if own < BUCKETS {
            queue[1u + place] = block;
        }
    }
}
