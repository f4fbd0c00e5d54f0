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

// The top of a heap of cut stones. The first three are heights, in cells.
struct Heap {
    height: f32,
    // Zero where two stones meet.
    crevice: f32,
    // Zero where two faces of one stone meet.
    ridge: f32,
    // How far the face turns to the sky, which bleaches it.
    skyward: f32,
    id: u32,
}

// A tilted cap cut by six sloping sides. Gives the lowest plane at `q`, the next lowest, and how far
// the lowest turns to the sky.
fn cut_stone(q: vec2f, id: u32) -> vec3f {
    let cap = unpack4x8unorm(fx_hash(id));
    var planes = vec3f(0.2 + 0.34 * cap.z + 0.6 * dot(q, cap.xy - 0.5), 9.0, cap.y - 0.4);
    for (var side = 0u; side < 6u; side++) {
        let cut = unpack4x8unorm(fx_hash(id + side + 1u));
        let outward = fx_unit(fx_direction(f32(side) * (FX_TAU / 6.0)) + 0.7 * (cut.xw - 0.5));
        let plane = (0.62 + 0.25 * cut.y - dot(q, outward)) * (0.6 + 0.9 * cut.z);
        let skyward = select(planes.z, 0.8 * (cut.y - 0.5 - outward.y), plane < planes.x);
        planes = vec3f(min(planes.x, plane), min(max(plane, planes.x), planes.y), skyward);
    }
    return planes;
}

fn heap(uv: vec2f, repeats: vec2f, seed: u32) -> Heap {
    let at = uv * repeats;
    var top = Heap(-0.1, 0.0, 1.0, 0.0, 0u);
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
            top = Heap(planes.x, rise, planes.y - planes.x, planes.z, id);
        } else {
            top.crevice = min(top.crevice, -rise);
        }
    }
    return top;
}

// Ledges that climb slowly and drop sharply, in 0..1. A whole number of them slants across the tile.
fn ledges(uv: vec2f, boulder: u32, seed: u32) -> f32 {
    let bend = 1.5 * fx_fbm_uv(uv, vec2f(2.0, 5.0), 4u, seed);
    let layer = fract(dot(uv, vec2f(4.0, 15.0)) + bend + fx_random(boulder, 20u));
    return min(layer / 0.8, (1.0 - layer) / 0.2);
}

fn stone(uv: vec2f, big: Heap, small: Heap, grit: f32, px: Pixel, p: Params) -> Sample {
    let seed = px.seed;
    let layered = p.strata * fx_smooth(-0.35, 0.2, fx_fbm_uv(uv, vec2f(3.0), 2u, seed + 30u));
    let ledge = (ledges(uv, big.id, seed + 40u) - 0.5) * layered;

    // Some crevices close up, which joins the boulders into one face.
    let gape = fx_smooth(-0.25, 0.25, fx_fbm_uv(uv, vec2f(5.0), 2u, seed + 60u));
    let crack = (0.45 + 0.55 * gape) * fx_crisp(0.025 + 0.04 * gape, 0.01 + 0.015 * gape, big.crevice, px);
    let open = fx_smooth(0.0, 0.16, big.crevice);
    var worn = open * (fx_smooth(0.035, 0.0, big.ridge) + p.chipping * fx_smooth(0.07, 0.0, small.ridge));
    if fx_detail(px) > 0.0 {
        let keen = fx_smooth(0.008, 0.0, big.ridge) + p.chipping * fx_smooth(0.018, 0.0, small.ridge);
        worn = mix(worn, 0.5 * worn + open * keen, fx_detail(px));
    }

    let blotch = fx_fbm_uv(uv, vec2f(4.0, 6.0), 5u, seed + 10u);
    let stain = fx_smooth(0.0, 0.9, 0.4 * fx_random(big.id, 21u) + 1.2 * blotch + 0.4 * grit);
    let facets = exp(0.62 * big.skyward + 0.7 * p.chipping * small.skyward + 1.6 * ledge);
    let tone = (0.45 + 1.1 * big.height + 0.3 * fx_random(big.id, 22u)) * facets;
    let fracture = p.chipping * gape * fx_crisp(0.05, 0.01, small.crevice + 0.006 * fx_detail(px), px);

    var s = fx_paint(mix(p.stone_color, p.stain_color, stain), 1.0, 0.2 + big.height);
    s.color *= tone * (1.0 + 0.4 * grit + 0.7 * worn * (0.8 + grit));
    s.color *= mix(0.7, 1.0, open) * (1.0 - 0.85 * crack) * (1.0 - 0.7 * fracture);
    s.height += 0.4 * p.chipping * (small.height - 0.3) + 0.06 * ledge + 0.016 * grit - 0.04 * crack;
    s.roughness = 0.82 - 0.12 * worn + 0.1 * grit + 0.1 * crack;
    s.occlusion = mix(0.75 - 0.25 * gape, 1.0, open) * (1.0 - 0.5 * crack) * fx_linear(-0.5, 0.3, big.height);
    return s;
}

// Crystals of quartz and mica, shallow scales that have weathered off, and hairline cracks.
fn with_crystals(rock: Sample, uv: vec2f, boulder: u32, fine: f32, px: Pixel, p: Params) -> Sample {
    let amount = fx_detail(px);
    let crystal = fx_cells_uv(px.uv, vec2f(340.0), 1.0, px.seed + 70u);
    let kind = fx_random(crystal.id, 0u);
    let fleck = amount * fx_fill(0.1 - crystal.border, 340.0 * px.aa) * (f32(kind > 0.93) - f32(kind < 0.1));
    let layers = 4.0 * fx_fbm_uv(uv, vec2f(14.0, 26.0), 3u, boulder) + 0.25 * fine;
    let scales = amount * (fx_fill(0.5 - fract(layers), 250.0 * px.aa) - fract(layers));
    let web = fx_cells_uv(uv, vec2f(15.0, 24.0), 1.0, boulder + 1u).border;
    let opening = saturate(4.0 * fx_fbm_uv(uv, vec2f(12.0), 1u, boulder + 2u) + p.chipping - 0.5);
    let hair = amount * opening * fx_fill(web - 0.014 * opening, 20.0 * px.aa);

    var s = rock;
    s.color *= (1.0 + 0.3 * fleck + 0.25 * fine + 0.26 * scales) * (1.0 - 0.6 * hair);
    s.height += 0.001 * fleck + 0.007 * scales - 0.01 * hair;
    s.roughness += 0.1 * fine - 0.25 * abs(fleck);
    s.occlusion *= 1.0 - 0.35 * hair;
    return s;
}

// Moss is a mat of tufts, pale at their tips and dark between.
fn with_tufts(bed: Sample, fine: f32, px: Pixel) -> Sample {
    let tuft = fx_cells_uv(px.uv, vec2f(210.0), 1.0, px.seed + 80u);
    let tip = fx_detail(px) * (0.22 - length(tuft.to_centre) + 0.4 * fx_random(tuft.id, 0u) + 0.5 * fine);
    var s = bed;
    s.color *= max(1.0 + vec3f(1.3, 1.1, 0.6) * tip, vec3f(0.2));
    s.height += 0.012 * tip;
    s.occlusion *= 1.0 + 0.5 * min(tip, 0.0);
    return s;
}

fn moss(uv: vec2f, rock: Sample, grit: f32, px: Pixel, p: Params) -> Sample {
    let seed = px.seed;
    let shelter = 0.3 - 0.5 * rock.height - 0.6 * rock.occlusion;
    let growth = shelter + 0.6 * fx_fbm_uv(uv, vec2f(8.0), 3u, seed + 50u) + 0.3 * grit + 0.8 * p.moss - 0.1;
    let cover = fx_crisp(0.02, 0.09, growth, px) * fx_linear(0.0, 0.1, p.moss);
    var s = fx_paint(p.moss_color * (0.3 + 0.7 * rock.occlusion) * (1.0 + grit), cover, rock.height + 0.015);
    s.occlusion = sqrt(rock.occlusion);
    return s;
}

fn effect(px: Pixel, p: Params) -> Sample {
    var uv = px.uv + 0.09 * fx_drift_uv(px.uv, vec2f(9.0), 3u, px.seed);
    var grit = fx_fbm_uv(px.uv, vec2f(48.0), 3u, px.seed + 20u);
    var fine = 0.0;
    if fx_detail(px) > 0.0 {
        fine = fx_grain(px.uv, vec2f(190.0), px.seed + 90u, px);
        uv += 0.06 * fx_detail(px) * fx_drift_uv(px.uv, vec2f(70.0), 3u, px.seed + 100u);
        grit = grit * (1.0 - 0.3 * fx_detail(px)) + 0.45 * fine;
    }
    let repeats = vec2f(vec2u(p.boulders, p.boulders * 3u / 2u));
    let boulders = heap(uv, repeats, px.seed + 8u);
    let flakes = heap(uv, 3.0 * repeats, px.seed + 9u);
    var rock = stone(uv, boulders, flakes, grit, px, p);
    var growth = moss(uv, rock, grit, px, p);
    if fx_detail(px) > 0.0 {
        rock = with_crystals(rock, uv, boulders.id, fine, px, p);
        growth = with_tufts(growth, fine, px);
    }
    return fx_over(growth, rock);
}
