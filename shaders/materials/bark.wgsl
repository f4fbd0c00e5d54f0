//! Deeply furrowed brown tree bark with flaking ridges and spots of lichen.
//! @tags bark, tree, wood, trunk, oak, forest, lichen, material
//! @tile
//! @frames 1
//! @frame 256 256
//! @pivot 0.5 0.5
//! @depth 0.055

struct Params {
    /// Ridges across the tile.
    /// @default 12 @range 6..24
    ridges: u32,
    /// The width of the furrows, in ridges.
    /// @default 0.55 @range 0.2..0.9
    furrow_width: f32,
    /// How much the ridges weave from side to side.
    /// @default 0.5 @range 0..1
    gnarl: f32,
    /// The depth of the scales and cross cracks.
    /// @default 0.6 @range 0..1
    flaking: f32,
    /// How much lichen grows on the ridges.
    /// @default 0.35 @range 0..1
    lichen: f32,
    /// The colour of the weathered ridges.
    /// @default #927a60 @color
    ridge_color: vec3f,
    /// The colour of the younger bark in the furrows.
    /// @default #5e422e @color
    furrow_color: vec3f,
    /// The colour of the lichen.
    /// @default #929468 @color
    lichen_color: vec3f,
}

// Bends the tile sideways, in long sweeps and small kinks. Everything that follows the grain is drawn in it.
fn along_grain(px: Pixel, p: Params) -> vec2f {
    let sweep = 0.07 * p.gnarl * fx_fbm_uv(px.uv, vec2f(3.0, 2.0), 2u, px.seed);
    let kinks = 0.008 * fx_fbm_uv(px.uv, vec2f(18.0, 14.0), 3u, px.seed + 5u);
    var uv = px.uv + vec2f(sweep + kinks, 0.02 * fx_fbm_uv(px.uv, vec2f(30.0, 4.0), 2u, px.seed + 10u));
    if fx_detail(px) > 0.0 {
        uv += fx_detail(px) * vec2f(0.13, 0.3) * fx_drift_uv(px.uv, vec2f(110.0, 70.0), 3u, px.seed + 70u);
    }
    return uv;
}

// A zigzag of straight runs, within one ridge of where the furrow started.
fn furrow_sway(down: f32, id: u32) -> f32 {
    const RUNS = 5u;
    let along = (down + 1.0 + fx_random(id, RUNS)) * f32(RUNS);
    let run = u32(along);
    return 1.8 * mix(fx_random(id, run % RUNS), fx_random(id, (run + 1u) % RUNS), fract(along)) - 0.9;
}

// Furrows run down the trunk, each swaying by itself, so that neighbours meet and part around long plates.
// Gives the distance to the nearest, in ridges, and the number of furrows to the left.
fn furrows(uv: vec2f, count: f32, seed: u32) -> vec2f {
    let across = uv.x * count;
    var nearest = 9.0;
    var passed = floor(across) - 2.0;
    for (var i = -1; i <= 2; i++) {
        let furrow = floor(across) + f32(i);
        let id = fx_hash(seed + u32(fx_wrap(furrow + 0.5, count)));
        let beside = across - furrow - furrow_sway(uv.y, id);
        nearest = min(nearest, abs(beside));
        passed += step(0.0, beside);
    }
    return vec2f(nearest, fx_wrap(passed + 0.5, count));
}

fn wood(px: Pixel, uv: vec2f, p: Params) -> Sample {
    let count = f32(p.ridges);
    let furrow = furrows(uv, count, px.seed + 20u);
    let ridge = px.seed + 100u * u32(furrow.y);
    let fibre = fx_fbm_uv(uv, vec2f(56.0, 7.0), 3u, px.seed + 30u);
    let blotch = fx_fbm_uv(uv, vec2f(4.0, 3.0), 4u, px.seed + 40u);

    // Each ridge breaks across at its own places.
    let block = fx_cells_uv(uv, vec2f(ceil(0.5 * count), 7.0), 0.9, ridge);
    let parted = fx_smooth(-0.3, 0.1, fx_fbm_uv(uv, vec2f(7.0), 1u, ridge));
    let split = p.flaking * parted * fx_crisp(0.09, 0.0, block.border + 0.02 * fx_detail(px), px);
    let scale = fx_cells_uv(uv, vec2f(3.0 * count, 11.0), 0.9, ridge + 1u);
    let lift = p.flaking * (fx_random(scale.id, 0u) - 0.5 - 0.5 * scale.to_centre.y);

    // The walls of a furrow are stepped, one step for each layer of cork.
    let silt = fx_fbm_uv(uv, vec2f(count, 4.0), 1u, px.seed + 45u);
    let silted = 0.3 * p.furrow_width * fx_smooth(0.0, 0.4, silt);
    let rise = fx_dome(-furrow.x - 0.1 * fibre - 0.2 * lift - silted, p.furrow_width * (1.1 + blotch));
    var wall = mix(rise, fx_bands(rise, 4.0, 0.4), 0.5);
    if fx_detail(px) > 0.0 {
        wall = mix(wall, fx_bands(rise, 12.0, 0.15), 0.6 * fx_detail(px));
    }
    let weathered = 0.7 + 0.4 * fx_random(block.id, 0u) + 0.5 * lift + 0.3 * blotch;
    let age = wall * wall * weathered - 0.6 * split;

    var s = fx_paint(fx_ramp(0.3 * p.furrow_color, p.furrow_color, p.ridge_color, age + 0.1), 1.0, 0.1);
    s.color *= 1.0 + 0.65 * fibre;
    s.height += wall * (0.4 + 0.16 * lift - 0.3 * split + 0.15 * blotch);
    s.height += 0.36 * min(furrow.x, 0.8) + 0.06 * fibre;
    s.roughness = 0.95 - 0.17 * wall + 0.1 * fibre;
    s.occlusion = mix(0.38, 1.0, wall) * (1.0 - 0.5 * split);
    if fx_detail(px) > 0.0 {
        // Strands, flakes of cork, and the gaps where flakes and scales lift.
        let strands = fx_grain(uv, vec2f(170.0, 20.0), px.seed + 80u, px);
        let cork = fx_grain(px.uv, vec2f(200.0, 150.0), px.seed + 90u, px);
        let flake = fx_cells_uv(uv, vec2f(100.0, 34.0), 1.0, scale.id);
        let look = fx_random4(flake.id, 0u);
        let tilt = fx_detail(px) * p.flaking * (look.x - 0.5 - 0.5 * flake.to_centre.y);
        let peeled = fx_fill(flake.border - 0.05, 100.0 * px.aa) * saturate(2.0 * look.y - 0.8);
        let lifted = fx_fill(scale.border - 0.025 - 0.04 * fibre, 3.0 * count * px.aa);
        let gap = fx_detail(px) * p.flaking * max(peeled, lifted);
        s.color *= (1.0 + 0.55 * strands + 0.45 * cork + 0.45 * tilt) * (1.0 - 0.85 * gap);
        s.height += 0.014 * strands + 0.007 * cork + 0.03 * tilt - 0.025 * gap;
        s.roughness += 0.12 * cork - 0.1 * tilt;
        s.occlusion *= 1.0 - 0.5 * gap;
    }
    return s;
}

fn lichen(px: Pixel, bark: Sample, p: Params) -> Sample {
    let colony = fx_fbm_uv(px.uv, vec2f(7.0, 5.0), 3u, px.seed + 50u);
    var frill = fx_fbm_uv(px.uv, vec2f(44.0), 2u, px.seed + 60u);
    if fx_detail(px) > 0.0 {
        // Lichen is a crust of small lobes.
        let lobe = fx_cells_uv(px.uv, vec2f(170.0), 1.0, px.seed + 100u);
        frill += 0.45 * fx_detail(px) * (fx_dome(-lobe.border, 0.3) - 0.7);
        frill += 0.4 * fx_grain(px.uv, vec2f(190.0), px.seed + 110u, px);
    }
    let growth = colony + 0.6 * frill + bark.occlusion + 0.9 * p.lichen - 1.55;
    let cover = 0.85 * fx_crisp(0.0, 0.15, growth, px) * fx_linear(0.0, 0.1, p.lichen);
    var s = fx_paint(p.lichen_color * (0.8 + 0.8 * frill), cover, bark.height + 0.02 + 0.02 * frill);
    s.occlusion = bark.occlusion;
    return s;
}

fn effect(px: Pixel, p: Params) -> Sample {
    let bark = wood(px, along_grain(px, p), p);
    return fx_over(lichen(px, bark, p), bark);
}
