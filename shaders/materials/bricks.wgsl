//! An old wall of chipped red bricks in sandy mortar, stained with soot and salt.
//! @tags bricks, wall, masonry, mortar, dungeon, building, material
//! @tile
//! @frames 1
//! @frame 256 256
//! @pivot 0.5 0.5
//! @depth 0.04

struct Params {
    /// Bricks across the tile.
    /// @default 4 @range 1..10
    columns: u32,
    /// Pairs of courses down the tile. The second of a pair is shifted by half a brick.
    /// @default 5 @range 1..12
    course_pairs: u32,
    /// The width of the joints, in courses.
    /// @default 0.12 @range 0.03..0.3
    joint_width: f32,
    /// How chipped and cracked the bricks are.
    /// @default 0.5 @range 0..1
    damage: f32,
    /// The amount of soot and salt.
    /// @default 0.5 @range 0..1
    stains: f32,
    /// The colour of most bricks.
    /// @default #9c5038 @color
    brick_color: vec3f,
    /// The colour of the palest bricks.
    /// @default #b97d55 @color
    pale_color: vec3f,
    /// The colour of the mortar.
    /// @default #a0947f @color
    mortar_color: vec3f,
}

// The brick under a point. Lengths are in courses.
struct Brick {
    from_centre: vec2f,
    half_size: vec2f,
    id: u32,
}

fn lay(uv: vec2f, grid: vec2f, seed: u32) -> Brick {
    let down = uv.y * grid.y + 0.5;
    let course = fx_wrap(floor(down) + 0.5, grid.y);
    let across = uv.x * grid.x + 0.5 * course + fx_between(seed, u32(course), -0.12, 0.12);
    let id = fx_hash_cell(vec2i(vec2f(fx_wrap(floor(across) + 0.5, grid.x), course)), seed);
    var brick = Brick(fract(vec2f(across, down)) - 0.5, vec2f(0.5), id);

    // Now and then two headers take the place of one stretcher.
    if fx_random(id, 0u) < 0.14 {
        let side = select(-1.0, 1.0, brick.from_centre.x > 0.0);
        brick = Brick(brick.from_centre - vec2f(0.25 * side, 0.0), vec2f(0.25, 0.5), id + u32(side + 1.0));
    }
    let stretch = vec2f(grid.y / grid.x, 1.0);
    return Brick(brick.from_centre * stretch, brick.half_size * stretch, brick.id);
}

// The signed distance to a brick that is set a little askew and has lost some of its edge.
fn outline(uv: vec2f, brick: Brick, p: Params) -> f32 {
    let askew = fx_random4(brick.id, 1u);
    let q = fx_rotate(brick.from_centre, 0.04 * (askew.x - 0.5) / max(brick.half_size.x, 1.0));
    let rounding = 0.04 + 0.2 * p.damage * askew.y;
    let d = fx_box(q, brick.half_size - 0.5 * p.joint_width - rounding) - rounding;
    return d + 0.6 * p.damage * max(fx_fbm_uv(uv, vec2f(15.0), 3u, brick.id) - 0.1, 0.0);
}

fn mortar(d: f32, lumps: f32, grit: f32, p: Params) -> Sample {
    let color = p.mortar_color * (0.85 + 0.5 * grit + 0.5 * lumps);
    var s = fx_paint(color, 1.0, 0.28 + 0.2 * lumps + 0.05 * grit);
    s.occlusion = mix(0.4, 0.85, fx_linear(0.0, 0.1, d));
    return s;
}

// `jag` roughens the edges of flakes and cracks.
fn clay(px: Pixel, brick: Brick, d: f32, grit: f32, jag: f32, p: Params) -> Sample {
    let look = fx_random4(brick.id, 2u);
    let mottle = fx_fbm_uv(px.uv, vec2f(10.0, 18.0), 4u, brick.id + 10u);
    let bevel = 1.0 - fx_dome(d, 0.13);
    let flaked = fx_fbm_uv(px.uv, vec2f(9.0, 13.0), 4u, brick.id + 20u) + 0.6 * d + 2.0 * jag;
    let spall = fx_crisp(0.0, 0.06, flaked - 0.3 + 0.6 * p.damage, px);
    let pit = fx_crisp(0.38, 0.56, -grit - 0.6 * mottle, px);
    let fault = brick.from_centre.x + (look.x - 0.5) * (1.0 + 2.0 * brick.from_centre.y) + 0.3 * mottle;
    let crack = fx_crisp(0.05, 0.01, abs(fault + jag), px) * f32(fx_random(brick.id, 3u) < 0.3 * p.damage);

    let burnt = 0.4 * mix(p.brick_color, vec3f(fx_luminance(p.brick_color)), 0.4);
    let fired = fx_ramp(burnt, p.brick_color, p.pale_color, 0.06 + 0.42 * (look.z + look.w) + 0.45 * mottle);
    let color = mix(fired, p.pale_color, 0.2 * spall + 0.3 * bevel) * (1.0 + 0.35 * grit - 0.4 * pit);
    let cover = fx_fill(d, px.aa * 2.0 * f32(p.course_pairs));
    var s = fx_paint(color * (1.0 - 0.7 * crack), cover, 0.6 + 0.2 * look.w);
    s.height += 0.14 * dot(brick.from_centre / brick.half_size, look.xy - 0.5) + 0.06 * mottle + 0.02 * grit;
    s.height -= 0.3 * bevel + (0.07 - 0.03 * grit) * spall + 0.04 * pit + 0.15 * crack;
    s.roughness = 0.7 + 0.1 * look.z + 0.15 * spall + 0.1 * grit;
    s.occlusion = 1.0 - 0.25 * max(bevel, pit) - 0.45 * crack;
    return s;
}

// Air holes, specks of lime and iron, drag marks from the mould, and hairline cracks.
fn with_pores(face: Sample, px: Pixel, brick: Brick, fine: f32, jag: f32, p: Params) -> Sample {
    let amount = fx_detail(px);
    let cell = fx_cells_uv(px.uv, vec2f(130.0, 170.0), 1.0, brick.id + 30u);
    let look = fx_random4(cell.id, 0u);
    let d = length(cell.to_centre) - 0.42 * look.x * look.x * look.x + 0.35 * fine;
    let spot = amount * fx_fill(d, 150.0 * px.aa) * fx_linear(0.4, 0.5, look.x);
    let pore = spot * f32(look.y < 0.45);
    let lime = spot * f32(look.y > 0.88);
    let drag = fx_grain(px.uv, vec2f(24.0, 150.0), brick.id + 40u, px);
    let web = fx_cells_uv(px.uv + 0.07 * jag, vec2f(13.0, 17.0), 1.0, brick.id + 50u).border;
    let opening = saturate(4.0 * fx_fbm_uv(px.uv, vec2f(11.0), 1u, brick.id + 60u) + p.damage - 0.8);
    let hair = amount * opening * fx_fill(web - 0.011 * opening, 15.0 * px.aa);

    var s = face;
    s.color = mix(s.color, p.mortar_color, 0.7 * lime) * (1.0 + 0.3 * fine + 0.25 * drag);
    s.color *= 1.0 - 0.62 * max(pore, hair);
    s.height += 0.006 * fine + 0.014 * drag + 0.01 * lime - 0.04 * pore * fx_dome(d - 0.1, 0.3) - 0.03 * hair;
    s.roughness += 0.12 * fine + 0.15 * max(pore, hair);
    s.occlusion *= 1.0 - 0.4 * max(pore, hair);
    return s;
}

// Grains of sand, and the gap where the mortar has shrunk from the brick.
fn with_sand(joint: Sample, px: Pixel, d: f32, lumps: f32) -> Sample {
    let cell = fx_cells_uv(px.uv, vec2f(300.0), 1.0, px.seed + 50u);
    let look = fx_random4(cell.id, 0u);
    let sand = fx_detail(px) * fx_fill(0.08 + 0.4 * look.x - cell.border, 300.0 * px.aa);
    let gap = fx_detail(px) * fx_smooth(0.022 + 0.04 * lumps, 0.0, d);
    var s = joint;
    s.color *= (1.0 + sand * (1.3 * look.y - 0.6)) * (1.0 - 0.65 * gap);
    s.height += 0.04 * sand * cell.border - 0.04 * gap;
    s.roughness -= 0.3 * sand * look.z;
    s.occlusion *= 1.0 - 0.4 * gap;
    return s;
}

fn weather(wall: Sample, px: Pixel, grit: f32, p: Params) -> Sample {
    let blotch = fx_fbm_uv(px.uv, vec2f(3.0, 4.0), 5u, px.seed + 30u);
    let runs = fx_fbm_uv(px.uv, vec2f(22.0, 3.0), 3u, px.seed + 40u);
    let salt = p.stains * fx_smooth(0.1, 0.7, blotch + 0.5 * grit);
    let soot = p.stains * fx_smooth(-0.1, 0.5, 0.6 * runs - blotch);
    var s = wall;
    s.color = mix(s.color, 1.3 * p.mortar_color, 0.7 * salt) * (1.0 - 0.85 * soot);
    s.roughness = mix(s.roughness, 1.0, salt);
    return s;
}

fn effect(px: Pixel, p: Params) -> Sample {
    let sag = vec2f(0.0, 0.005 * fx_fbm_uv(px.uv, vec2f(3.0), 2u, px.seed));
    let brick = lay(px.uv + sag, vec2f(vec2u(p.columns, 2u * p.course_pairs)), px.seed);
    var d = outline(px.uv, brick, p);
    let lumps = fx_fbm_uv(px.uv, vec2f(12.0), 2u, px.seed + 10u);
    var grit = fx_fbm_uv(px.uv, vec2f(64.0), 2u, px.seed + 20u);
    var fine = 0.0;
    var jag = 0.0;
    if fx_detail(px) > 0.0 {
        fine = fx_grain(px.uv, vec2f(190.0), px.seed + 60u, px);
        jag = 0.03 * fx_grain(px.uv, vec2f(50.0), px.seed + 70u, px) + 0.008 * fine;
        grit = grit * (1.0 - 0.35 * fx_detail(px)) + 0.55 * fine;
        d += jag * (0.3 + p.damage);
    }
    var face = clay(px, brick, d, grit, jag, p);
    var joint = mortar(d, lumps, grit, p);
    if fx_detail(px) > 0.0 {
        face = with_pores(face, px, brick, fine, jag, p);
        joint = with_sand(joint, px, d, lumps);
    }
    return weather(fx_over(face, joint), px, grit, p);
}
