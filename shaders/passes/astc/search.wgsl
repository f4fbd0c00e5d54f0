// Looks for a better ASTC encoding of one 4x4 block. The host then packs the bits.
//
// An encoding draws lines through colour space, each between two endpoints, and gives each texel a weight along
// its line. An *arrangement* says what the lines cover: the whole block, one channel apart from the others (dual
// plane), or each of several partitions of the texels. A *rate* says how many bits the weights get; the endpoints
// get the rest. A *trial* is a rate with an endpoint mode for each partition.
//
// The host compiles this once for each family of arrangements, by defining `PARTS` and `DUAL`. For one block:
//
//   1. rank the family's arrangements                                    arrangements.wgsl
//   2. for each of the best few, rank its trials with a cheap model      estimate.wgsl
//   3. for each of the best few, fit it and measure its true error       fit.wgsl
//   4. save the best, if it beats what earlier sweeps found
//
// Choices are made with `select` rather than `if`, so SIMD lanes that choose differently still run together.

// @include astc/arrangements astc/spread astc/estimate astc/fit astc/weights astc/endpoints

struct Search {
    // Where in the queue this dispatch starts.
    first: u32,
    is_first_sweep: u32,
    // The decoder shows an endpoint `e` as `e * gain + offset`, then rounds to nearest.
    gain: f32,
    offset: f32,
    // How hard to search. `Sweep` in `presets.rs` describes these.
    ranked_patterns: u32,
    arrangements: u32,
    fits: u32,
    rounds: u32,
    optimism: f32,
}

@group(0) @binding(1) var<uniform> args: Search;
// 16 texels for each block.
@group(0) @binding(2) var<storage> blocks: array<u32>;
// 16 words for each block, which `found.rs` describes.
@group(0) @binding(3) var<storage, read_write> found: array<u32>;
// How many blocks to search, and then their numbers.
@group(0) @binding(8) var<storage> queue: array<u32>;

// 0 for a single line, 1 for dual plane, and else the number of partitions.
const FAMILY = select(PARTS, u32(DUAL), PARTS == 1u);
// More than any block's squared error.
const UNSEARCHED = 1e8;

struct Arrangement {
    // The channel that is apart, or the number of the pattern.
    number: u32,
    // A bit for each texel of the second partition, and 16 bits higher for the third.
    pattern: u32,
}

struct Encoding {
    error: f32,
    arrangement: Arrangement,
    rate: u32,
    // Four bits for each partition.
    modes: u32,
    // The endpoints of each partition, as `endpoints.wgsl` holds them.
    stored: array<vec2u, 3>,
}

// Relative to `centre`, which keeps sums of squares precise.
var<private> texels: array<vec4f, 16>;
var<private> centre: vec4f;
// A block that is wholly clear or wholly opaque must stay so.
var<private> keeps_alpha: bool;

fn fx_run(id: vec3u) {
    let turn = args.first + id.y * fx_grid.x + id.x;
    if turn < queue[0] {
        search(queue[1u + turn]);
    }
}

fn search(block: u32) {
    load(block);
    let to_beat = select(bitcast<f32>(found[16u * block]), UNSEARCHED, args.is_first_sweep != 0u);
    var best: Encoding;
    best.error = to_beat;

    var arrangements = vec4u(0u);
    if DUAL {
        arrangements = rank_channels(spread_of(0xffffu).scatter);
    } else if PARTS > 1u {
        arrangements = rank_patterns(spread_of(0xffffu).scatter);
    }
    for (var i = 0u; i < args.arrangements; i++) {
        if score_of(arrangements.x) < best.error {
            best = improve(best, Arrangement(item_of(arrangements.x), patterns[item_of(arrangements.x)]));
        }
        arrangements = arrangements.yzww;
    }
    if best.error < to_beat {
        save(block, best);
    }
}

fn load(block: u32) {
    var all_bits = 0xffffffffu;
    var any_bits = 0u;
    for (var i = 0u; i < 16u; i++) {
        let word = blocks[16u * block + i];
        texels[i] = from_word(word);
        centre += texels[i];
        all_bits &= word;
        any_bits |= word;
    }
    centre /= 16.0;
    for (var i = 0u; i < 16u; i++) {
        texels[i] -= centre;
    }
    keeps_alpha = (all_bits >> 24u == 255u) | (any_bits >> 24u == 0u);
}

// Returns `so_far`, or a better encoding that has this arrangement.
fn improve(so_far: Encoding, arrangement: Arrangement) -> Encoding {
    var best = so_far;
    let ideal = analyse(arrangement);
    var trials = rank_trials(ideal);
    for (var i = 0u; i < args.fits; i++) {
        if score_of(trials.x) < best.error * args.optimism {
            let encoding = fit(arrangement, ideal, item_of(trials.x));
            if encoding.error < best.error {
                best = encoding;
            }
        }
        trials = trials.yzww;
    }
    return best;
}

// A fit keeps only its endpoints, so the weights are chosen again here.
fn save(block: u32, best: Encoding) {
    var places: PerTexel;
    for (var part = 0u; part < PARTS; part++) {
        let own = places_on(decode(mode_of(best.modes, part), best.stored[part]), apart_in(best.arrangement));
        for (var i = 0u; i < 16u; i++) {
            places[i] = select(places[i], own[i], has(members_of(best.arrangement, part), i));
        }
    }
    let steps = to_steps(places, rates[best.rate]);
    var words = array<u32, 16>();
    words[0] = bitcast<u32>(best.error);
    words[1] = best.rate | (best.modes << 8u) | (best.arrangement.number << 20u) | (FAMILY << 30u);
    for (var i = 0u; i < 6u; i++) {
        words[2u + i] = best.stored[i / 2u][i % 2u];
    }
    for (var i = 0u; i < 16u; i++) {
        let planes = vec2u(vec2i(steps[i]));
        words[8u + i / 2u] |= (planes.x | select(0u, planes.y << 8u, DUAL)) << (i % 2u * 16u);
    }
    for (var i = 0u; i < 16u; i++) {
        found[16u * block + i] = words[i];
    }
}

// `members` has a bit for each texel of a partition.
fn has(members: u32, texel: u32) -> bool {
    return (members & (1u << texel)) == (1u << texel);
}

fn members_of(arrangement: Arrangement, part: u32) -> u32 {
    let others = select(arrangement.pattern >> 16u, arrangement.pattern, part == 1u);
    let rest = ~(arrangement.pattern | (arrangement.pattern >> 16u));
    return select(select(others, rest, part == 0u), 0xffffu, PARTS == 1u);
}

fn mode_of(modes: u32, part: u32) -> u32 {
    return (modes >> (4u * part)) & 15u;
}

// Which channel takes the second plane's weight.
fn apart_in(arrangement: Arrangement) -> vec4<bool> {
    return (vec4u(0u, 1u, 2u, 3u) == vec4u(arrangement.number)) & vec4(DUAL);
}

fn from_word(word: u32) -> vec4f {
    return vec4f(unpack4xU8(word));
}

fn to_word(bytes: vec4f) -> u32 {
    return pack4xU8(vec4u(vec4i(bytes)));
}

// A *ranking* holds the four best items so far, as sorted keys. A key is the bits of a float score, lower being
// better, with the item's number in place of the lowest ones. So `min` and `max` on keys sort the items.
const UNRANKED = vec4u(0x7f000000u);
const ITEM_BITS = 0x7ffu;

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
