//! Sun-dried mud split into curling plates, with hairline cracks and small pebbles.
//! @tags mud, cracked, dry, desert, clay, ground, drought, material
//! @tile
//! @frames 1
//! @frame 256 256
//! @pivot 0.5 0.5
//! @depth 0.05

struct Params {
    /// Plates across the tile.
    /// @default 5 @range 2..12
    plates: u32,
    /// The width of the main cracks, in plates.
    /// @default 0.07 @range 0.02..0.2
    crack_width: f32,
    /// How far finer cracks run into the plates.
    /// @default 0.6 @range 0..1
    crazing: f32,
    /// How much the edges of the plates lift.
    /// @default 0.6 @range 0..1
    curl: f32,
    /// How thickly pebbles are scattered.
    /// @default 0.3 @range 0..1
    pebbles: f32,
    /// The colour of the dry crust.
    /// @default #c4a47a @color
    dry_color: vec3f,
    /// The colour of the damp earth below it.
    /// @default #7a5538 @color
    damp_color: vec3f,
}

fn earth(grit: f32, p: Params) -> Sample {
    var s = fx_paint(p.damp_color * (0.42 + 0.3 * grit), 1.0, 0.12 + 0.06 * grit);
    s.roughness = 0.7;
    s.occlusion = 0.42;
    return s;
}

fn crust(px: Pixel, grit: f32, p: Params) -> Sample {
    let count = vec2f(f32(p.plates));
    let ragged = 0.22 * fx_drift_uv(px.uv, 4.0 * count, 3u, px.seed + 10u);
    var uv = px.uv + 0.2 * fx_drift_uv(px.uv, count, 1u, px.seed) + ragged;
    if fx_detail(px) > 0.0 {
        uv += 0.2 * fx_detail(px) * fx_drift_uv(px.uv, vec2f(90.0), 3u, px.seed + 80u);
    }
    let plate = fx_cells_uv(uv, count, 0.9, px.seed + 20u);
    let look = fx_random4(plate.id, 0u);
    let dryness = fx_fbm_uv(px.uv, vec2f(3.0), 4u, px.seed + 30u);

    // Corners dry first, so they shrink back furthest.
    let reach = length(plate.to_centre);
    let gape = fx_fbm_uv(px.uv, count + 1.0, 2u, px.seed + 35u);
    let inside = plate.border - p.crack_width * max(0.1 + 0.9 * reach * reach + 0.7 * gape, 0.06);
    let rim = fx_linear(0.36, 0.0, inside);
    let wall = 1.0 - fx_dome(-inside, 0.035);

    // Each plate has its own seed, so finer cracks end at the main ones, as later cracks do.
    let split = fx_cells_uv(uv, 2.0 * count, 0.9, plate.id);
    let spread = p.crazing * (0.5 + 0.7 * rim + 1.6 * fx_fbm_uv(px.uv, count + 2.0, 1u, px.seed + 40u));
    var crack = fx_smooth(0.015 + 0.05 * spread, 0.0, split.border) * fx_smooth(0.1, 0.5, spread);
    let flake = fx_cells_uv(uv, 6.0 * count, 0.9, plate.id);
    var hair = fx_smooth(0.09, 0.0, flake.border) * fx_smooth(0.2, 0.8, spread);
    if fx_detail(px) > 0.0 {
        // Close up, a crack ends by narrowing and not by fading.
        let open = fx_smooth(0.1, 0.6, spread);
        let thin = fx_smooth(0.15, 0.8, spread);
        let cut = fx_fill(split.border - open * (0.004 + 0.02 * spread), 2.0 * count.x * px.aa);
        let nick = fx_fill(flake.border - 0.022 * thin, 6.0 * count.x * px.aa);
        crack = mix(crack, 0.2 * crack + cut * saturate(3.0 * open), fx_detail(px));
        hair = mix(hair, 0.3 * hair + 1.8 * nick * saturate(2.0 * thin), fx_detail(px));
    }

    // A skin of pale silt has peeled off in patches.
    let skin = fx_crisp(-0.2, -0.14, fx_fbm_uv(uv, vec2f(11.0), 4u, px.seed + 50u) + 0.15 * rim, px);
    let pale = 0.58 + 0.25 * look.z + 0.35 * dryness + 0.25 * rim * rim + 0.2 * (skin - 1.0);
    let color = mix(p.damp_color, p.dry_color, saturate(pale - 0.7 * wall - 0.25 * hair));

    var s = fx_paint(color * (1.0 + 0.26 * grit - 0.62 * crack), fx_fill(-inside, px.aa * count.x), 0.45);
    s.height += 0.42 * p.curl * rim * rim + 0.45 * dot(plate.to_centre, look.xy - 0.5) + 0.035 * skin;
    s.height += 0.03 * grit - 0.12 * crack - 0.025 * hair - 0.3 * wall;
    s.roughness = 0.93 - 0.1 * skin + 0.08 * grit;
    s.occlusion = (1.0 - 0.4 * wall) * (1.0 - 0.45 * crack - 0.1 * hair);
    return s;
}

fn with_pebbles(ground: Sample, px: Pixel, p: Params) -> Sample {
    const REPEATS = 22.0;
    let cell = fx_cells_uv(px.uv, vec2f(REPEATS), 0.9, px.seed + 60u);
    let look = fx_random4(cell.id, 0u);
    if look.w >= 0.5 * p.pebbles {
        return ground;
    }
    let radius = 0.1 + 0.24 * look.x * look.x;
    let oval = fx_ellipse(fx_rotate(cell.to_centre, FX_TAU * look.y), radius * vec2f(1.0, 0.72));
    let d = max(oval, 0.06 - cell.border);
    let color = mix(p.dry_color, vec3f(fx_luminance(p.dry_color)), 0.4) * (0.45 + 0.75 * look.z);
    var pebble = fx_paint(color, fx_fill(d, px.aa * REPEATS), ground.height);
    pebble.height += 0.5 * radius * fx_dome(d, radius);
    pebble.roughness = 0.65;
    pebble.occlusion = ground.occlusion;
    var bed = ground;
    bed.occlusion *= 1.0 - 0.4 * fx_smooth(0.14, 0.0, d);
    if fx_detail(px) > 0.0 {
        // Stone is speckled, and dirt gathers where it sits.
        let speckle = fx_grain(px.uv, vec2f(140.0), cell.id, px);
        pebble.color *= 1.0 + 0.8 * speckle + fx_detail(px) * (0.5 * fx_dome(d, radius) - 0.38);
        pebble.height += 0.008 * speckle;
        pebble.roughness += 0.2 * speckle;
        bed.color *= 1.0 - 0.5 * fx_detail(px) * fx_smooth(0.05, 0.0, d);
    }
    return fx_over(pebble, bed);
}

// Grains of sand, and pinholes that bubbles left.
fn with_sand(ground: Sample, fine: f32, px: Pixel) -> Sample {
    let cell = fx_cells_uv(px.uv, vec2f(200.0), 1.0, px.seed + 90u);
    let look = fx_random4(cell.id, 0u);
    let d = length(cell.to_centre) - 0.1 - 0.26 * look.x * look.x + 0.2 * fine;
    let spot = fx_detail(px) * fx_fill(d, 200.0 * px.aa);
    let sand = spot * f32(look.y > 0.8);
    let hole = spot * f32(look.y < 0.08);
    var s = ground;
    s.color *= 1.0 + 0.16 * fine + sand * (0.8 * look.z - 0.3) - 0.5 * hole;
    s.height += 0.02 * (sand - hole) * fx_dome(d - 0.1, 0.3);
    s.roughness += 0.06 * fine - 0.25 * sand;
    s.occlusion *= 1.0 - 0.35 * hole;
    return s;
}

fn effect(px: Pixel, p: Params) -> Sample {
    var grit = fx_fbm_uv(px.uv, vec2f(56.0), 3u, px.seed + 70u);
    var fine = 0.0;
    if fx_detail(px) > 0.0 {
        fine = fx_grain(px.uv, vec2f(190.0), px.seed + 100u, px);
        grit += 0.45 * fine;
    }
    var ground = fx_over(crust(px, grit, p), earth(grit, p));
    if fx_detail(px) > 0.0 {
        ground = with_sand(ground, fine, px);
    }
    return with_pebbles(ground, px, p);
}
