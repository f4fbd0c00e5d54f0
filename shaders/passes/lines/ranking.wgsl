// A *ranking* holds the four best items so far, as sorted keys. A key is the bits of a float score, lower being
// better, with the item's number in place of the lowest ones. So `min` and `max` on keys sort the items.

const UNRANKED = vec4u(0x7f000000u);
const ITEM_BITS = 0x7fffu;

fn key_of(score: f32, item: u32) -> u32 {
    return (bitcast<u32>(score) & (0x7fffffffu - ITEM_BITS)) | item;
}

fn score_of(key: u32) -> f32 {
    return bitcast<f32>(key & ~ITEM_BITS);
}

fn item_of(key: u32) -> u32 {
    return key & ITEM_BITS;
}

fn ranked_with(ranking: vec4u, key: u32) -> vec4u {
    return min(ranking, max(vec4u(0u, ranking.xyz), vec4u(key)));
}

fn without_best(ranking: vec4u) -> vec4u {
    return vec4u(ranking.yzw, UNRANKED.x);
}
