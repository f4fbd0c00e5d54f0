//! Rafts of black basalt adrift on glowing molten rock.
//! @tags lava, magma, molten, volcano, basalt, fire, ground, material
//! @tile
//! @frames 1
//! @frame 256 256
//! @pivot 0.5 0.5
//! @depth 0.06

struct Params {
    /// Rafts of crust across the tile.
    /// @default 4 @range 2..10
    rafts: u32,
    /// How much of the crust has melted.
    /// @default 0.45 @range 0..1
    melt: f32,
    /// How far glowing cracks run into the crust.
    /// @default 0.5 @range 0..1
    fissures: f32,
    /// The strength of the emitted light.
    /// @default 1 @range 0..3
    brightness: f32,
    /// The colour of the cold rock.
    /// @default #423732 @color
    crust_color: vec3f,
    /// The colour of the molten rock.
    /// @default #f04a08 @color
    lava_color: vec3f,
    /// The colour of its hottest streaks.
    /// @default #ffd24a @color
    core_color: vec3f,
}

// Black at a `heat` of 0, through deep red, to the core colour at 1.
fn incandescence(heat: f32, p: Params) -> vec3f {
    return fx_ramp4(vec3f(0.0), p.lava_color * p.lava_color * 0.35, p.lava_color, p.core_color, heat);
}

// `shore` is the distance from the nearest crust, in rafts.
fn molten(px: Pixel, shore: f32, p: Params) -> Sample {
    let stirred = px.uv + 0.35 * fx_drift_uv(px.uv, vec2f(7.0), 2u, px.seed + 40u);
    let eddy = fx_fbm_uv(stirred, vec2f(9.0), 3u, px.seed + 50u);
    let ripple = sin(55.0 * shore + 9.0 * eddy);
    let clot = fx_cells_uv(stirred, vec2f(30.0), 0.9, px.seed + 60u);
    let scum = fx_smooth(0.05, 0.3, clot.border) * fx_smooth(0.15, -0.2, eddy);
    var heat = 0.54 + 0.23 * fx_dome(-shore, 0.1) + 0.2 * eddy + 0.055 * ripple - 0.28 * scum;
    var skin = 0.0;
    if fx_detail(px) > 0.0 {
        // A cooler skin is drawn into threads by the flow, and tears into flecks where it is thick.
        let fine = fx_grain(stirred, vec2f(130.0), px.seed + 90u, px);
        let threads = fx_noise1(150.0 * shore + 26.0 * eddy + 0.7 * fine, px.seed + 100u);
        let fleck = fx_cells_uv(stirred, vec2f(130.0), 1.0, px.seed + 110u);
        let gap = 0.32 + 0.25 * fx_random(fleck.id, 0u) - 0.4 * scum + 0.4 * eddy + 0.2 * fine;
        let flecks = fx_fill(max(gap, 0.05) - fleck.border, 160.0 * px.aa);
        skin = fx_detail(px) * (flecks + 0.3 * threads - 0.4 * scum) + 0.45 * fine;
        heat -= 0.14 * skin;
    }
    let light = incandescence(heat, p);
    var s = fx_paint(0.6 * light, 1.0, 0.16 + 0.012 * ripple + 0.03 * scum + 0.05 * eddy + 0.008 * skin);
    s.emissive = light * (0.6 * p.brightness);
    s.roughness = 0.45 + 0.3 * scum + 0.15 * skin;
    return s;
}

// `inland` is the distance from the melt, in rafts, and `warmth` is above 0 where the crust is thin.
fn basalt(px: Pixel, block: fx_Cell, inland: f32, warmth: f32, p: Params) -> Sample {
    let look = fx_random4(block.id, 0u);
    var grit = fx_fbm_uv(px.uv, vec2f(40.0), 3u, px.seed + 70u);
    var fine = 0.0;
    if fx_detail(px) > 0.0 {
        fine = fx_grain(px.uv, vec2f(170.0), px.seed + 120u, px);
        grit += 0.35 * fine;
    }
    let lumps = abs(fx_fbm_uv(px.uv, vec2f(14.0), 3u, px.seed + 80u));
    let pore = fx_crisp(0.28, 0.45, -grit, px);
    let bank = fx_dome(-inland, 0.13);
    let joint = fx_smooth(0.06 + 0.2 * lumps, 0.0, block.border);

    let opening = saturate(p.fissures * (1.4 + 2.0 * warmth - 4.0 * inland));
    var fissure = opening * fx_smooth(0.03 + 0.07 * opening, 0.0, block.border);
    if fx_detail(px) > 0.0 {
        let cut = fx_fill(block.border - 0.008 - 0.03 * opening, 3.0 * f32(p.rafts) * px.aa);
        fissure = mix(fissure, fissure * (0.35 + 0.8 * cut), fx_detail(px));
    }
    let scorch = fx_linear(0.17 + 0.1 * warmth, 0.0, inland + 0.04 * grit + 0.04 * lumps);
    let embers = 0.52 * fissure * (1.0 + 0.5 * grit) + 0.12 * opening * joint;
    let light = incandescence(max(0.36 * scorch * scorch, embers), p);

    let ash = 0.55 + 0.5 * look.z + 0.7 * grit + 1.2 * lumps;
    let color = p.crust_color * ash * (1.0 - 0.6 * max(joint, pore)) + 0.4 * light;
    let relief = 0.4 * dot(block.to_centre, look.xy - 0.5) + 0.12 * look.w;
    var s = fx_paint(color, fx_fill(-inland, px.aa * f32(p.rafts)), 0.2);
    s.height += bank * (0.35 + (0.1 + relief) * (1.0 - joint) + 0.16 * lumps + 0.05 * grit);
    s.emissive = light * (0.6 * p.brightness * s.alpha);
    s.roughness = 0.8 + 0.2 * grit;
    s.occlusion = 1.0 - 0.45 * bank * max(joint, pore);
    if fx_detail(px) > 0.0 {
        // Basalt is a froth of gas bubbles, crazed as it cooled.
        let bubble = fx_cells_uv(px.uv, vec2f(150.0), 1.0, px.seed + 130u);
        let d = length(bubble.to_centre) + 0.3 * fine - fx_between(bubble.id, 0u, -0.3, 0.3 + 0.5 * lumps);
        let craze = fx_cells_uv(px.uv + 0.002 * fine, vec2f(44.0), 1.0, block.id).border;
        let hair = fx_fill(craze - 0.02, 44.0 * px.aa) * fx_linear(0.2, 0.0, lumps);
        let hole = fx_detail(px) * max(fx_fill(d, 150.0 * px.aa), hair);
        s.color *= (1.0 + 0.5 * fine) * (1.0 + 0.1 * fx_detail(px) - 0.72 * hole);
        s.emissive *= 1.0 + 0.6 * fine + 0.8 * hole;
        s.height -= 0.018 * bank * hole;
        s.roughness += 0.12 * fine + 0.1 * hole;
        s.occlusion *= 1.0 - 0.4 * hole;
    }
    return s;
}

fn effect(px: Pixel, p: Params) -> Sample {
    let count = vec2f(f32(p.rafts));
    let ragged = 0.24 * fx_drift_uv(px.uv, 5.0 * count, 3u, px.seed + 10u);
    var uv = px.uv + 0.3 * fx_drift_uv(px.uv, count, 2u, px.seed) + ragged;
    if fx_detail(px) > 0.0 {
        uv += 0.22 * fx_detail(px) * fx_drift_uv(px.uv, vec2f(90.0), 3u, px.seed + 140u);
    }
    let raft = fx_cells_uv(uv, count, 0.9, px.seed + 20u);
    let block = fx_cells_uv(uv, 3.0 * count, 0.9, px.seed + 21u);
    let warmth = fx_fbm_uv(px.uv, count + 1.0, 1u, px.seed + 30u);

    // The melt rounds off the corners of each raft and eats into its joints.
    let corner = dot(raft.to_centre, raft.to_centre);
    let channel = p.melt * (0.05 + 0.48 * warmth + 0.36 * corner + 0.09 * fx_linear(0.25, 0.0, block.border));
    let inland = raft.border - channel;
    return fx_over(basalt(px, block, inland, warmth, p), molten(px, -inland, p));
}
