// Chooses the ASTC encoding of one 4x4 block. The host packs the bits.
//
// An encoding draws one or two lines through colour space, and gives each texel a weight along its line.
// A *layout* says what the lines cover: all of the block, one channel apart from the others (dual plane), or
// two partitions of the texels. Its bits are then shared between weights and endpoints: a *rate*.
//
// For each promising layout, a cheap error model ranks every rate and endpoint mode (`estimate.wgsl`), and
// only the best few are fitted and measured (`fit.wgsl`). Choices are made by selects, not branches, so
// blocks that choose differently still run side by side.

struct Search {
    block_count: u32,
    // The decoder shows an endpoint `e` as `e * gain + offset`, then rounds to nearest.
    gain: f32,
    offset: f32,
    // A block whose squared error is at most this is finished.
    good_enough: f32,
    // A trial is fitted only if its estimate is under the best error so far, times this.
    optimism: f32,
    // How many times a fit moves its endpoints.
    rounds: u32,
    // How many trials of a layout are fitted: single, dual and partitioned.
    single_fits: u32,
    dual_fits: u32,
    split_fits: u32,
    // How many layouts of a kind are tried.
    dual_layouts: u32,
    split_layouts: u32,
    // Rounds of the walk from pattern to pattern.
    pattern_hops: u32,
    // Where the rates of each kind of layout start, and where the last end.
    rate_starts: vec4u,
}

@group(0) @binding(1) var<uniform> args: Search;
// Sixteen planes, one for each texel.
@group(0) @binding(2) var<storage> blocks: array<u32>;
// Thirteen planes, as `Found` in `search.rs` lists them.
@group(0) @binding(3) var<storage, read_write> found: array<u32>;

const SINGLE = 0u;
const DUAL = 1u;
const SPLIT = 2u;
// The block's mean colour, with no weights.
const CONSTANT = 3u;

struct Layout {
    kind: u32,
    // The channel that has a plane of its own, or a bit for each texel of the second partition.
    detail: u32,
}

struct Encoding {
    error: f32,
    shape: Layout,
    rate: u32,
    // For each partition.
    modes: vec2u,
    stored: array<vec2u, 2>,
}

// Relative to `centre`, which keeps sums of squares precise.
var<private> texels: array<vec4f, 16>;
var<private> centre: vec4f;
// Huge if the block is wholly clear or wholly opaque, which it must stay.
var<private> alpha_cost: f32;
var<private> best: Encoding;

fn fx_run(id: vec3u) {
    let block = id.y * fx_grid.x + id.x;
    load(block);
    let whole = spread_of(0xffffu);
    let miss = round(centre) - centre;
    best.error = trace(whole.scatter) + 16.0 * dot(miss, miss);
    best.shape.kind = CONSTANT;
    best.stored[0].x = to_word(round(centre));

    try_layout(Layout(SINGLE, 0u), args.single_fits);
    if best.error > args.good_enough {
        var channels = rank_channels(whole.scatter);
        for (var i = 0u; i < args.dual_layouts; i++) {
            if score_of(channels.x) < best.error {
                try_layout(Layout(DUAL, item_of(channels.x)), args.dual_fits);
            }
            channels = channels.yzww;
        }
    }
    if best.error > 2.0 * args.good_enough && args.split_layouts != 0u {
        var ranked = rank_patterns(whole.scatter);
        for (var i = 0u; i < args.split_layouts; i++) {
            if score_of(ranked.x) < best.error {
                try_layout(Layout(SPLIT, patterns[item_of(ranked.x)] & 0xffffu), args.split_fits);
            }
            ranked = ranked.yzww;
        }
    }
    save(block);
}

fn load(block: u32) {
    var all_bits = 0xffffffffu;
    var any_bits = 0u;
    for (var i = 0u; i < 16u; i++) {
        let word = blocks[i * args.block_count + block];
        texels[i] = from_word(word);
        centre += texels[i] / 16.0;
        all_bits &= word;
        any_bits |= word;
    }
    for (var i = 0u; i < 16u; i++) {
        texels[i] -= centre;
    }
    alpha_cost = select(1.0, 1e8, (all_bits >> 24u == 255u) | (any_bits >> 24u == 0u));
}

fn try_layout(shape: Layout, fits: u32) {
    var parts = array(analyse(shape, 0u), Part());
    if shape.kind == SPLIT {
        parts[1] = analyse(shape, 1u);
    }
    var trials = rank_trials(shape, parts);
    for (var i = 0u; i < fits; i++) {
        if score_of(trials.x) < best.error * args.optimism {
            let encoding = fit(shape, parts, item_of(trials.x));
            if encoding.error < best.error {
                best = encoding;
            }
        }
        trials = trials.yzww;
    }
}

fn save(block: u32) {
    let second = select(0u, best.shape.detail, best.shape.kind == SPLIT);
    let apart = vec4u(0u, 1u, 2u, 3u) == vec4u(select(4u, best.shape.detail, best.shape.kind == DUAL));
    let top = rates[best.rate].top;
    let first_steps = nearest_steps(decode(best.modes.x, best.stored[0]), apart, top);
    let second_steps = nearest_steps(decode(best.modes.y, best.stored[1]), apart, top);
    var words = array<u32, 13>();
    words[0] = best.rate | (best.modes.x << 6u) | (best.modes.y << 10u) | (best.shape.kind << 14u) | (best.shape.detail << 16u);
    for (var i = 0u; i < 4u; i++) {
        words[1u + i] = best.stored[i / 2u][i % 2u];
    }
    for (var i = 0u; i < 16u; i++) {
        let steps = vec2u(vec2i(select(first_steps[i], second_steps[i], has(second, i))));
        words[5u + i / 2u] |= (steps.x | (steps.y << 8u)) << (i % 2u * 16u);
    }
    for (var i = 0u; i < 13u; i++) {
        found[i * args.block_count + block] = words[i];
    }
}

fn has(members: u32, texel: u32) -> bool {
    return (members & (1u << texel)) == (1u << texel);
}

fn members_of(shape: Layout, part: u32) -> u32 {
    return select(0xffffu, select(~shape.detail & 0xffffu, shape.detail, part == 1u), shape.kind == SPLIT);
}

// Which channels take the second plane's weight.
fn apart_in(shape: Layout) -> vec4<bool> {
    return (vec4u(0u, 1u, 2u, 3u) == vec4u(shape.detail)) & vec4(shape.kind == DUAL);
}

fn from_word(word: u32) -> vec4f {
    return vec4f(unpack4xU8(word));
}

fn to_word(bytes: vec4f) -> u32 {
    return pack4xU8(vec4u(vec4i(bytes)));
}

// A ranking holds the four lowest keys. A key is a score with an item's number in its lowest bits.
const UNRANKED = vec4u(0x7f000000u);
const ITEM_BITS = 0x3ffu;

fn key_of(score: f32, item: u32) -> u32 {
    return (bitcast<u32>(abs(score)) & ~ITEM_BITS) | item;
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
