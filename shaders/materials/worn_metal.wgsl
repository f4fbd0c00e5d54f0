//! Riveted steel plates whose paint is scratched, chipped and streaked with rust.
//! @tags metal, steel, plates, rivets, rust, paint, scratched, material
//! @tile
//! @frames 1
//! @frame 256 256
//! @pivot 0.5 0.5
//! @depth 0.035

struct Params {
    /// Rows of plates down the tile.
    /// @default 3 @range 1..6
    rows: u32,
    /// How much of the paint has worn away.
    /// @default 0.45 @range 0..1
    wear: f32,
    /// How far rust has spread from the seams and rivets.
    /// @default 0.45 @range 0..1
    rust: f32,
    /// How many scratches there are.
    /// @default 0.5 @range 0..1
    scratches: f32,
    /// How battered the plates are.
    /// @default 0.5 @range 0..1
    dents: f32,
    /// The colour of the paint.
    /// @default #4a6664 @color
    paint_color: vec3f,
    /// The colour of the bare metal.
    /// @default #b0b4b8 @color
    metal_color: vec3f,
    /// The colour of fresh rust.
    /// @default #9a5c34 @color
    rust_color: vec3f,
}

// The plate under a point. Lengths are in rows.
struct Plate {
    // The distance in from its edge.
    inside: f32,
    // From the nearest rivet, y down.
    from_rivet: vec2f,
    id: u32,
}

const RIVET_RADIUS = 0.047;

// Each row is cut into one long and one short plate, and slid along.
fn plate_at(uv: vec2f, rows: f32, seed: u32) -> Plate {
    let down = uv.y * rows + 0.5;
    let row = u32(fx_wrap(floor(down) + 0.5, rows));
    let across = fract(uv.x + 0.38 * f32(row) + fx_between(seed, row, 0.1, 0.2));
    let cut = fx_between(seed + 1u, row, 0.37, 0.45);
    let ends = select(vec2f(0.0, cut), vec2f(cut, 1.0), across > cut) * rows;
    let q = vec2f(across * rows - 0.5 * (ends.x + ends.y), fract(down) - 0.5);
    let half_size = vec2f(0.5 * (ends.y - ends.x), 0.5);

    let span = half_size - 0.125;
    let pitch = 2.0 * span.x / ceil(span.x * 5.0);
    let column = clamp(round((q.x + span.x) / pitch) * pitch - span.x, -span.x, span.x);
    let rivet = vec2f(column, select(-span.y, span.y, q.y > span.y - 3.0 * RIVET_RADIUS));
    let id = fx_hash_cell(vec2i(i32(across > cut), i32(row)), seed);
    return Plate(0.03 - fx_box(q, half_size - 0.04), q - rivet, id);
}

// Short tapered strokes, each measured to its nearest copy so that it wraps round the tile.
fn scratch_marks(px: Pixel, amount: f32) -> f32 {
    var mark = 0.0;
    for (var i = 0u; i < 48u; i++) {
        let look = fx_random4(px.seed + 2u, i);
        let offset = fract(px.uv - look.xy + 0.5) - 0.5;
        let q = fx_rotate(offset, 0.6 + 2.4 * look.z * look.z * look.z);
        let along = q.x / (0.02 + 0.11 * look.w * look.w);
        let stroke = fx_fill(abs(q.y + 0.7 * q.x * q.x) - 0.0014, px.aa) * saturate(1.0 - along * along);
        mark = max(mark, stroke * saturate(48.0 * amount - f32(i)));
    }
    return mark;
}

// Hairline scuffs: one straight stroke in some of the cells of a grid, at two scales.
fn scuffs(px: Pixel, amount: f32) -> f32 {
    var mark = 0.0;
    for (var i = 0u; i < 2u; i++) {
        let count = 17.0 + 24.0 * f32(i);
        let cell = fx_cells_uv(px.uv, vec2f(count), 1.0, px.seed + 50u + i);
        let look = fx_random4(cell.id, 0u);
        let across = fx_rotate(cell.to_centre, 0.6 + 2.4 * look.x * look.x).y / count;
        let stroke = fx_fill(abs(across) - 0.0002, px.aa) * fx_linear(0.0, 0.3, cell.border);
        mark = max(mark, stroke * look.y * f32(look.z < amount));
    }
    return mark * fx_detail(px);
}

fn steel(px: Pixel, plate: Plate, scratch: f32, p: Params) -> Sample {
    let brushed = fx_fbm_uv(px.uv, vec2f(5.0, 80.0), 2u, plate.id);
    let tarnish = fx_fbm_uv(px.uv, vec2f(7.0), 4u, plate.id + 5u);
    let hammered = fx_cells_uv(px.uv, vec2f(7.0), 0.9, plate.id);
    let blow = fx_smooth(0.5, 1.0, fx_random(hammered.id, 0u)) * fx_smooth(0.0, 0.2, hammered.border);
    let dent = blow * fx_smooth(0.45, 0.0, length(hammered.to_centre));
    let buckle = 0.55 * fx_fbm_uv(px.uv, vec2f(5.0), 2u, plate.id + 10u) - 0.45 * dent;
    let bevel = fx_dome(-plate.inside, 0.04);
    let to_rivet = length(plate.from_rivet) - RIVET_RADIUS;
    let collar = fx_smooth(0.018, 0.0, abs(to_rivet - 0.006));

    var s = fx_paint(p.metal_color * (0.68 + 0.2 * brushed + 0.5 * tarnish + 0.3 * scratch), 1.0, 0.1);
    s.height += bevel * (0.4 + p.dents * buckle) + 0.36 * fx_dome(to_rivet, RIVET_RADIUS) - 0.04 * scratch;
    s.metallic = 1.0;
    s.roughness = 0.42 + 0.12 * brushed - 0.2 * tarnish;
    s.occlusion = 1.0 - max(0.8 * fx_smooth(0.02, -0.005, plate.inside), 0.5 * collar);
    if fx_detail(px) > 0.0 {
        // Fine brush lines, and the dark gap between plates and under each rivet's head.
        let lines = fx_grain(px.uv, vec2f(12.0, 200.0), plate.id + 30u, px);
        let seam = min(plate.inside + 0.004, abs(to_rivet - 0.002) - 0.0015);
        s.color *= 1.0 + 0.4 * lines;
        s.height += 0.004 * lines;
        s.roughness += 0.2 * lines;
        s.occlusion *= 1.0 - 0.6 * fx_detail(px) * fx_fill(seam, f32(p.rows) * px.aa);
    }
    return s;
}

// `exposure` is how likely the spot is to be knocked.
fn paint(metal: Sample, plate: Plate, exposure: f32, mottle: f32, grit: f32, px: Pixel, p: Params) -> Sample {
    let thickness = 0.85 - 1.3 * p.wear - exposure;
    let coat = p.paint_color * (0.75 + 0.5 * fx_random(plate.id, 0u) + 0.3 * mottle + 0.18 * grit);
    let faded = coat * (1.0 - 0.4 * fx_crisp(0.14, 0.04, thickness, px));
    var s = fx_paint(faded, fx_crisp(0.0, 0.05, thickness, px), metal.height + 0.04);
    s.roughness = 0.58 + 0.2 * mottle;
    s.occlusion = metal.occlusion;
    return s;
}

fn corrode(surface: Sample, px: Pixel, plate: Plate, grit: f32, p: Params) -> Sample {
    let damp = fx_fbm_uv(px.uv, vec2f(6.0), 5u, px.seed + 30u);
    let trapped = fx_linear(0.16, 0.0, min(plate.inside, length(plate.from_rivet) - RIVET_RADIUS));
    let growth = damp + 0.4 * trapped + 0.35 * grit + 1.1 * p.rust - 0.95;
    let below = fx_envelope(-0.03, 0.04, 0.6, plate.from_rivet.y);
    let drip = below * fx_smooth(0.06, 0.0, abs(plate.from_rivet.x));
    let runs = fx_fbm_uv(px.uv, vec2f(36.0, 3.0), 2u, px.seed + 40u);
    let stain = p.rust * saturate(drip * (1.0 + 2.0 * runs) + fx_smooth(-0.45, 0.1, growth + 0.4 * runs));
    let crust = fx_crisp(0.0, 0.08, growth, px) * fx_linear(0.0, 0.1, p.rust);

    let color = p.rust_color * mix(0.8, 0.25, fx_smooth(0.0, 0.25, growth)) * (1.0 + 0.9 * grit * crust);
    var rust = fx_paint(color, max(crust, 0.8 * stain), surface.height + crust * (0.02 + 0.09 * grit));
    rust.roughness = 0.92;
    rust.occlusion = surface.occlusion;
    if fx_detail(px) > 0.0 {
        // Rust lifts in scales, and breaks through as pinpoints ahead of its edge.
        let scale = fx_cells_uv(px.uv + 0.004 * grit, vec2f(160.0), 1.0, px.seed + 60u);
        let look = fx_random4(scale.id, 0u);
        let gap = fx_fill(scale.border - 0.05, 160.0 * px.aa) * look.y;
        let relief = fx_detail(px) * crust * (look.x - 0.35 - gap);
        let radius = 0.35 * look.z * fx_linear(-0.6, 0.0, growth) - 0.1;
        let pinpoint = fx_fill(length(scale.to_centre) - radius, 160.0 * px.aa) * fx_linear(0.0, 0.1, p.rust);
        rust.color *= (1.0 + 0.6 * relief) * (1.0 - 0.5 * fx_detail(px) * pinpoint);
        rust.alpha = max(rust.alpha, fx_detail(px) * pinpoint);
        rust.height += 0.02 * relief;
        rust.roughness -= 0.1 * relief;
    }
    return fx_over(rust, surface);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let plate = plate_at(px.uv, f32(p.rows), px.seed);
    var scratch = scratch_marks(px, p.scratches);
    var grit = fx_fbm_uv(px.uv, vec2f(48.0), 3u, px.seed + 10u);
    var fine = 0.0;
    var scuff = 0.0;
    if fx_detail(px) > 0.0 {
        fine = fx_grain(px.uv, vec2f(190.0), px.seed + 70u, px);
        scuff = scuffs(px, 1.3 * p.scratches);
        scratch = scratch * (1.0 + 0.8 * fine) + 0.5 * scuff;
        grit += 0.4 * fine;
    }
    let mottle = fx_fbm_uv(px.uv, vec2f(6.0), 5u, plate.id + 20u);
    let proud = max(fx_linear(0.09, 0.0, plate.inside), fx_linear(0.055, 0.02, length(plate.from_rivet)));
    let metal = steel(px, plate, scratch, p);
    let exposure = 0.6 * proud + 0.7 * mottle + 0.24 * grit + 0.7 * scratch;
    var coat = paint(metal, plate, exposure, mottle, grit, px, p);
    if fx_detail(px) > 0.0 {
        coat.color *= 1.0 + 0.18 * fine + 1.1 * scuff;
        coat.height += 0.004 * fine;
        coat.roughness += 0.12 * fine + 0.2 * scuff;
    }
    var s = corrode(fx_over(coat, metal), px, plate, grit, p);
    // Dirt gathers wherever light does not reach.
    s.color *= s.occlusion;
    return s;
}
