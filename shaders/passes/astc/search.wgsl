// Looks for a better ASTC encoding of one 4x4 block. The host packs the bits.
//
// An encoding draws lines through colour space, and gives each texel a weight along its line. An *arrangement* says
// what the lines cover: the whole block, one channel apart from the others (dual plane), or each of several
// partitions of the texels. The bits are then shared between weights and endpoints: a *rate*.
//
// The host compiles this once for each kind of arrangement, by defining `PARTS` and `DUAL`. For each promising
// arrangement, a cheap model ranks the rates and endpoint modes (`estimate.wgsl`), and the best few are fitted
// and measured (`fit.wgsl`). Choices are selects, so blocks that choose differently still run side by side.

struct Search {
    plane_stride: u32,
    // The decoder shows an endpoint `e` as `e * gain + offset`, then rounds to nearest.
    gain: f32,
    offset: f32,
    // The arrangements that are tried, the trials of each that are fitted, and the times a fit moves its ends.
    arrangements: u32,
    fits: u32,
    rounds: u32,
    // A trial is fitted only if its estimate is under the best error so far, times this.
    optimism: f32,
    // How many patterns are ranked.
    patterns: u32,
}

@group(0) @binding(1) var<uniform> args: Search;
// A plane for each texel, then one for the squared error to beat.
@group(0) @binding(2) var<storage> blocks: array<u32>;
// A plane for each word of `Found` in `search.rs`.
@group(0) @binding(3) var<storage, read_write> found: array<u32>;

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
    stored: array<vec2u, 3>,
}

// Relative to `centre`, which keeps sums of squares precise.
var<private> texels: array<vec4f, 16>;
var<private> centre: vec4f;
// A block that is wholly clear or wholly opaque must stay so.
var<private> keeps_alpha: bool;

fn fx_run(id: vec3u) {
    let block = id.y * fx_grid.x + id.x;
    load(block);
    var best: Encoding;
    best.error = bitcast<f32>(blocks[16u * args.plane_stride + block]);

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
    save(block, best);
}

fn load(block: u32) {
    var all_bits = 0xffffffffu;
    var any_bits = 0u;
    for (var i = 0u; i < 16u; i++) {
        let word = blocks[i * args.plane_stride + block];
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

fn save(block: u32, best: Encoding) {
    var places: Weights;
    for (var part = 0u; part < PARTS; part++) {
        let own = places_on(decode(mode_of(best.modes, part), best.stored[part]), apart_in(best.arrangement));
        for (var i = 0u; i < 16u; i++) {
            places[i] = select(places[i], own[i], has(members_of(best.arrangement, part), i));
        }
    }
    let steps = to_steps(places, rates[best.rate]);
    var words = array<u32, 16>();
    words[0] = bitcast<u32>(best.error);
    words[1] = best.rate | (best.modes << 8u) | (best.arrangement.number << 20u);
    for (var i = 0u; i < 6u; i++) {
        words[2u + i] = best.stored[i / 2u][i % 2u];
    }
    for (var i = 0u; i < 16u; i++) {
        let planes = vec2u(vec2i(steps[i]));
        words[8u + i / 2u] |= (planes.x | select(0u, planes.y << 8u, DUAL)) << (i % 2u * 16u);
    }
    for (var i = 0u; i < 16u; i++) {
        found[i * args.plane_stride + block] = words[i];
    }
}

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

// A ranking holds the four lowest keys. A key is a score with an item's number in its lowest bits.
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
