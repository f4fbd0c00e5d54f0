//! A grey cliff face of chiselled, layered stone with moss in its crevices.
//! @tags rock, stone, cliff, cave, mountain, moss, material
//! @tile
//! @frames 1
//! @frame 256 256
//! @pivot 0.5 0.5
//! @depth 0.12

struct Params {
    /// Boulders across the tile.
    /// @default 3 @range 2..8
    boulders: u32,
    /// How deeply small flakes are chipped from the faces.
    /// @default 0.5 @range 0..1
    chipping: f32,
    /// The strength of the slanting layers.
    /// @default 0.5 @range 0..1
    strata: f32,
    /// How far moss spreads from the crevices.
    /// @default 0.4 @range 0..1
    moss: f32,
    /// The main colour of the stone.
    /// @default #808182 @color
    stone_color: vec3f,
    /// The colour of mineral stains.
    /// @default #8c7f6c @color
    stain_color: vec3f,
    /// The colour of the moss.
    /// @default #5c6640 @color
    moss_color: vec3f,
}

// The top of a heap of cut stones. All but `id` are heights, in cells.
struct Heap {
    height: f32,
    // Zero where two stones meet.
    crevice: f32,
    // Zero where two faces of one stone meet.
    ridge: f32,
    id: u32,
}

fn noise(uv: vec2f, repeats: vec2f, octaves: u32, seed: u32) -> f32 {
    return fx_fbm_tiled(uv * repeats + 0.31, repeats, octaves, seed);
}

// A tilted cap cut by six sloping sides. Gives the lowest plane at `q`, and the next lowest.
fn cut_stone(q: vec2f, id: u32) -> vec2f {
    let cap = unpack4x8unorm(fx_hash(id));
    var planes = vec2f(0.2 + 0.34 * cap.z + 0.6 * dot(q, cap.xy - 0.5), 9.0);
    for (var side = 0u; side < 6u; side++) {
        let cut = unpack4x8unorm(fx_hash(id + side + 1u));
        let outward = fx_unit(fx_direction(f32(side) * (FX_TAU / 6.0)) + 0.7 * (cut.xw - 0.5));
        let plane = (0.62 + 0.25 * cut.y - dot(q, outward)) * (0.6 + 0.9 * cut.z);
        planes = vec2f(min(planes.x, plane), min(max(plane, planes.x), planes.y));
    }
    return planes;
}

fn heap(uv: vec2f, repeats: vec2f, seed: u32) -> Heap {
    let at = uv * repeats;
    var top = Heap(-0.1, 0.0, 1.0, 0u);
    for (var i = 0; i < 9; i++) {
        // Columns slide by different amounts, or the stones would line up like the courses of a wall.
        let column = floor(at.x) + f32(i % 3 - 1);
        let slide = 0.382 * fx_wrap(column + 0.5, repeats.x);
        let cell = vec2f(column, floor(at.y - slide) + f32(i / 3 - 1));
        let wrapped = cell - repeats * floor((cell + 0.5) / repeats);
        let id = fx_hash_cell(vec2i(wrapped), seed);
        let centre = cell + vec2f(0.1, 0.1 + slide) + 0.8 * unpack4x8unorm(id).xy;
        let planes = cut_stone(at - centre, id);
        let rise = planes.x - top.height;
        if rise > 0.0 {
            top = Heap(planes.x, rise, planes.y - planes.x, id);
        } else {
            top.crevice = min(top.crevice, -rise);
        }
    }
    return top;
}

// Ledges that climb slowly and drop sharply, in 0..1. A whole number of them slants across the tile.
fn ledges(uv: vec2f, boulder: u32, seed: u32) -> f32 {
    let bend = 1.5 * noise(uv, vec2f(2.0, 5.0), 4u, seed);
    let layer = fract(dot(uv, vec2f(4.0, 15.0)) + bend + fx_random(boulder, 20u));
    return min(layer / 0.8, (1.0 - layer) / 0.2);
}

fn stone(uv: vec2f, big: Heap, small: Heap, grit: f32, seed: u32, p: Params) -> Sample {
    let layered = p.strata * fx_smooth(-0.2, 0.3, noise(uv, vec2f(3.0), 2u, seed + 30u));
    let ledge = (ledges(uv, big.id, seed + 40u) - 0.5) * layered;

    // Some crevices close up, which joins the boulders into one face.
    let gape = fx_smooth(-0.25, 0.25, noise(uv, vec2f(5.0), 2u, seed + 60u));
    let crack = gape * fx_smooth(0.02 + 0.04 * gape, 0.0, big.crevice);
    let open = fx_smooth(0.0, 0.16, big.crevice);
    let worn = open * (fx_smooth(0.035, 0.0, big.ridge) + p.chipping * fx_smooth(0.07, 0.0, small.ridge));

    let blotch = noise(uv, vec2f(4.0, 6.0), 5u, seed + 10u);
    let stain = fx_smooth(0.0, 0.9, 0.4 * fx_random(big.id, 21u) + 1.2 * blotch + 0.4 * grit);
    let tone = 0.55 + 1.1 * big.height + 0.4 * p.chipping * (fx_random(small.id, 21u) - 0.5) + 0.4 * ledge;

    var s = fx_paint(mix(p.stone_color, p.stain_color, stain), 1.0, 0.2 + big.height);
    s.color *= (tone + 0.32 * grit + 0.5 * worn * (0.8 + grit)) * (1.0 - 0.65 * crack);
    s.height += 0.4 * p.chipping * (small.height - 0.3) + 0.06 * ledge + 0.016 * grit - 0.04 * crack;
    s.roughness = 0.82 - 0.12 * worn + 0.1 * grit + 0.1 * crack;
    s.occlusion = mix(0.75 - 0.25 * gape, 1.0, open) * (1.0 - 0.5 * crack) * fx_linear(-0.5, 0.3, big.height);
    return s;
}

fn moss(uv: vec2f, rock: Sample, grit: f32, seed: u32, p: Params) -> Sample {
    let shelter = 0.3 - 0.5 * rock.height - 0.6 * rock.occlusion;
    let growth = shelter + 0.6 * noise(uv, vec2f(8.0), 3u, seed + 50u) + 0.3 * grit + 0.8 * p.moss - 0.1;
    let cover = fx_smooth(0.0, 0.14, growth) * fx_linear(0.0, 0.1, p.moss);
    var s = fx_paint(p.moss_color * (0.9 + 0.9 * grit), cover, rock.height + 0.015);
    s.occlusion = sqrt(rock.occlusion);
    return s;
}

fn effect(px: Pixel, p: Params) -> Sample {
    let ragged = vec2f(noise(px.uv, vec2f(9.0), 3u, px.seed), noise(px.uv, vec2f(9.0), 3u, px.seed + 4u));
    let uv = px.uv + 0.012 * ragged;
    let repeats = vec2f(vec2u(p.boulders, p.boulders * 3u / 2u));
    let boulders = heap(uv, repeats, px.seed + 8u);
    let flakes = heap(uv, 3.0 * repeats, px.seed + 9u);
    let grit = noise(px.uv, vec2f(48.0), 3u, px.seed + 20u);
    let rock = stone(uv, boulders, flakes, grit, px.seed, p);
    return fx_over(moss(uv, rock, grit, px.seed, p), rock);
}
