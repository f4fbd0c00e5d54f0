// Looks for a better encoding of one block, in ASTC or in BC7. The host then packs the bits.
//
// An encoding draws lines through colour space, each between two endpoints, and gives each texel a weight along
// its line. An *arrangement* says what the lines cover: the whole block, one channel apart from the others (dual
// plane), or each of several partitions of the texels. A *trial* says how the block's bits are shared between the
// endpoints and the weights.
//
// The host compiles this once for each family of arrangements, by defining `SIDE`, `PARTS` and `DUAL`. For one block:
//
//   1. rank the family's arrangements                                    arrangements.wgsl
//   2. for each of the best few, draw its ideal lines                    ideal.wgsl
//      and rank its trials with a cheap model                            the codec's `rank_trials`
//   3. for each of the best few, fit it and measure its true error       fit.wgsl
//   4. save the best, if it beats what earlier sweeps found
//
// The codec also gives `Trial`, `trial_of`, `encode`, `decode` and `choose_weights`. Choices are made with `select`
// rather than `if`, so SIMD lanes that choose differently still run together.

// @include lines/arrangements lines/clusters lines/spread lines/ideal lines/fit lines/ranking

struct Search {
    // Where in the queue this dispatch starts.
    first: u32,
    is_first_sweep: u32,
    // The decoder shows an endpoint `e` as `e * gain + offset`, then rounds to nearest.
    gain: f32,
    offset: f32,
    // How hard to search. `Sweep` in `search.rs` describes these.
    patience: f32,
    scored_patterns: u32,
    arrangements: u32,
    fits: u32,
    rounds: u32,
    optimism: f32,
}

@group(0) @binding(1) var<uniform> args: Search;
// The texels of each block, row by row.
@group(0) @binding(2) var<storage> blocks: array<u32>;
// A record for each block, which `found.rs` describes.
@group(0) @binding(3) var<storage, read_write> found: array<u32>;
// How many blocks to search, and then their numbers.
@group(0) @binding(4) var<storage> queue: array<u32>;

const TEXELS = SIDE * SIDE;
// The words that hold one plane's steps.
const STEP_WORDS = (TEXELS + 3u) / 4u;
const FOUND_WORDS = 8u + 2u * STEP_WORDS;
// 0 for a single line, 1 for dual plane, and else the number of partitions.
const FAMILY = select(PARTS, u32(DUAL), PARTS == 1u);
// More than any block's squared error.
const UNSEARCHED = 1e8;
// More than any real error, to rule a choice out.
const FORBIDDEN = 1e12;

// A number for each texel, row by row: x for the first plane, and y for the second.
alias PerTexel = array<vec2f, TEXELS>;
// A bit for each texel of a set.
alias Members = vec2u;

struct Arrangement {
    // The channel that is apart, or the number of the pattern.
    number: u32,
    // The members of the second partition, and of the third.
    pattern: vec4u,
}

struct Encoding {
    error: f32,
    arrangement: u32,
    // The codec's own 20 bits about the trial.
    choices: u32,
    // The endpoints of each partition, as the codec holds them.
    stored: array<vec2u, PARTS>,
    // Four steps of six bits in each word, for each plane.
    steps: array<vec2u, STEP_WORDS>,
}

// Relative to `centre`, which keeps sums of squares precise.
var<private> texels: array<vec4f, TEXELS>;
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
    let to_beat = select(bitcast<f32>(found[FOUND_WORDS * block]), UNSEARCHED, args.is_first_sweep != 0u);
    var best: Encoding;
    best.error = to_beat;

    let whole = spread_of(Members(0xffffffffu));
    var arrangements = vec4u(0u);
    if DUAL {
        arrangements = rank_channels(whole.scatter);
    } else if PARTS > 1u {
        arrangements = rank_patterns(whole.scatter, to_beat);
    }
    for (var i = 0u; i < args.arrangements; i++) {
        if score_of(arrangements.x) < best.error {
            let number = item_of(arrangements.x);
            let arrangement = Arrangement(number, patterns[number]);
            let ideal = ideal_lines(arrangement, whole);
            var trials = rank_trials(arrangement, ideal);
            for (var j = 0u; j < args.fits; j++) {
                if score_of(trials.x) < best.error * args.optimism {
                    fit(&best, arrangement, ideal, trial_of(ideal, item_of(trials.x)));
                }
                trials = without_best(trials);
            }
        }
        arrangements = without_best(arrangements);
    }
    if best.error < to_beat {
        save(block, best);
    }
}

fn load(block: u32) {
    var all_bits = 0xffffffffu;
    var any_bits = 0u;
    for (var i = 0u; i < TEXELS; i++) {
        let word = blocks[TEXELS * block + i];
        texels[i] = from_word(word);
        centre += texels[i];
        all_bits &= word;
        any_bits |= word;
    }
    centre /= f32(TEXELS);
    for (var i = 0u; i < TEXELS; i++) {
        texels[i] -= centre;
    }
    keeps_alpha = (all_bits >> 24u == 255u) | (any_bits >> 24u == 0u);
}

fn save(block: u32, best: Encoding) {
    let start = FOUND_WORDS * block;
    found[start] = bitcast<u32>(best.error);
    found[start + 1u] = best.choices | (best.arrangement << 20u) | (FAMILY << 30u);
    for (var i = 0u; i < 2u * PARTS; i++) {
        found[start + 2u + i] = best.stored[i / 2u][i % 2u];
    }
    for (var i = 0u; i < STEP_WORDS; i++) {
        found[start + 8u + i] = best.steps[i].x;
        if DUAL {
            found[start + 8u + STEP_WORDS + i] = best.steps[i].y;
        }
    }
}

fn has(members: Members, texel: u32) -> bool {
    let bit = 1u << (texel % 32u);
    return (members[texel / 32u] & bit) == bit;
}

fn members_of(arrangement: Arrangement, part: u32) -> Members {
    let second = select(Members(), arrangement.pattern.xy, PARTS > 1u);
    let third = select(Members(), arrangement.pattern.zw, PARTS > 2u);
    return select(select(third, second, part == 1u), ~(second | third), part == 0u);
}

// Which channel takes the second plane's weight.
fn apart_in(arrangement: Arrangement) -> vec4<bool> {
    return (vec4u(0u, 1u, 2u, 3u) == vec4u(arrangement.number)) & vec4(DUAL);
}

// Gives each channel the value of its plane: y for the one that is `apart`, and x for the rest.
fn by_channel(planes: vec2f, apart: vec4<bool>) -> vec4f {
    return select(planes.xxxx, planes.yyyy, apart);
}

// The second plane counts only in a dual-plane block.
fn plane_sum(planes: vec2f) -> f32 {
    return select(planes.x, planes.x + planes.y, DUAL);
}

fn from_word(word: u32) -> vec4f {
    return vec4f(unpack4xU8(word));
}

fn to_word(bytes: vec4f) -> u32 {
    return pack4xU8(vec4u(vec4i(bytes)));
}
