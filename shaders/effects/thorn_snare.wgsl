//! Barbed vines spiral out of the ground, clench into a knot crowned by a rose, then wither and crumble.
//! @tags vines, thorns, root, entangle, nature, bramble, trap
//! @frames 12 @depth 0.07

struct Params {
    /// The living vine.
    /// @default #74a032 @color
    moss: vec3f,
    /// The soil, and the vine once it has withered.
    /// @default #865632 @color
    bark: vec3f,
    /// The thorns and the petals.
    /// @default #f0467c @color
    rose: vec3f,
    /// The radius of the open cage, in frame heights.
    /// @default 0.29 @range 0.15..0.32
    radius: f32,
    /// Turns that each vine makes.
    /// @default 1.05 @range 0.5..1.6
    turns: f32,
    /// Half the thickness of a vine at its root.
    /// @default 0.044 @range 0.02..0.055
    girth: f32,
    /// Petals shaken loose by the clench.
    /// @default 11 @range 0..20
    petals: u32,
}

const VINES = 3u;
const JOINTS = 24u;
const CLENCH = 0.44;

// The point `along` a vine, with z toward the viewer.
fn spine(vine: u32, along: f32, dry: f32, t: f32, p: Params) -> vec3f {
    let tight = fx_overshoot(fx_linear(CLENCH - 0.08, CLENCH + 0.08, t));
    let cage = mix(0.8 + 0.35 * sin(3.6 * along), 0.55, fx_ease_in(along));
    let knot = mix(0.8, 0.38, fx_smooth(0.0, 0.4, along)) + 0.35 * fx_smooth(0.6, 0.95, along);
    let angle = FX_TAU * (f32(vine) / f32(VINES) + p.turns * along * (1.0 + 0.22 * tight)) + 0.35;
    let ring = p.radius * (mix(cage, knot, tight) + 0.25 * dry * along) * fx_direction(angle);
    let rise = along * (0.72 - 0.05 * f32(vine)) * (1.0 - 0.5 * along * dry * dry);
    let perspective = 0.16 * ring.y * fx_smooth(0.4, 0.0, along);
    return vec3f(ring.x + 0.03 * along, 0.03 + rise - perspective, ring.y);
}

// Beyond its outline a part sinks steeply, so that the nearest one colours the soft edge.
fn in_front(best: fx_Cloud, part: fx_Cloud) -> fx_Cloud {
    let nearer = part.depth - best.depth > 400.0 * (max(part.distance, 0.0) - max(best.distance, 0.0));
    // Neighbouring lengths of a vine meet by distance, or every joint would show as a knuckle.
    let joined = abs(part.value - best.value) < 0.06 && abs(part.depth - best.depth) < 0.15;
    if select(nearer, part.distance < best.distance, joined) {
        return part;
    }
    return best;
}

// The vines' front surface. Its `value` is 0..1 along a vine, and 2..3 from a thorn's root to its point.
fn bramble(dry: f32, px: Pixel, p: Params) -> fx_Cloud {
    var best = fx_cloud();
    let grown = fx_smooth(-0.08, 0.37, px.t);
    for (var i = 0u; i < VINES * JOINTS; i++) {
        let joint = i % JOINTS;
        let ends = min((f32(joint) + vec2f(0.0, 1.0)) / f32(JOINTS), vec2f(grown));
        let a = spine(i / JOINTS, ends.x, dry, px.t, p);
        let b = spine(i / JOINTS, ends.y, dry, px.t, p);
        if ends.x < grown && distance(px.pos, a.xy) < 0.16 {
            let path = fx_line(px.pos, a.xy, b.xy);
            let axis = mix(a, b, path.along);
            let along = mix(ends.x, ends.y, path.along);
            let width = p.girth * (0.9 - 0.3 * dry) * fx_sqrt(1.0 - along / grown) + 0.001;
            let normal = vec3f(px.pos - axis.xy, fx_sqrt(width * width - path.distance * path.distance));
            best = in_front(best, fx_Cloud(path.distance - width, axis.z, normal, along));
            if joint % 2u == 1u && joint > 1u {
                let q = fx_local(px.pos, a.xy, b.xy - a.xy) * vec2f(1.0, select(-1.0, 1.0, joint % 4u == 1u));
                let reach = (0.06 + width) * fx_between(px.seed, i, 0.8, 1.1) * fx_dome(ends.x - grown, 0.1);
                let hook = fx_diamond(vec2f(q.x + 4.0 * q.y * q.y, q.y), vec2f(0.01 + 0.7 * width, reach));
                let thorn = fx_Cloud(max(hook, 0.6 * width - q.y), a.z - 0.03, normal, 2.0 + 10.0 * abs(q.y));
                best = in_front(best, thorn);
            }
        }
    }
    return best;
}

fn vines(dry: f32, px: Pixel, p: Params) -> Sample {
    let part = bramble(dry, px, p);
    if part.distance > px.aa {
        return fx_sample();
    }
    let normal = fx_unit3(part.normal);
    let fibre = fx_noise(vec2f(part.value * 16.0, 2.6 * (normal.x + normal.y)), px.seed);
    let alive = fx_smooth(0.02, 0.2, part.value + 0.14 * fibre) * fx_smooth(0.45, 0.1, dry);
    let is_thorn = part.value > 1.5;
    let body = mix(p.bark, select(p.moss, p.rose, is_thorn), alive);
    let near = fx_linear(-0.2, 0.2, part.depth);
    let light = select(fx_lit(normal) + 0.2 * fibre, 0.7 * part.value - 1.15, is_thorn) * mix(0.6, 1.1, near);
    let d = fx_erode(part.distance, fx_noise(px.pos * 13.0, px.seed), (dry - 0.35) / 0.65, 0.65 * p.girth);
    let rim = fx_dome(part.distance, select(0.011, 0.004, is_thorn));
    let value = fx_bands(light + 0.15 * dry, 5.0, 0.4) * mix(0.2, 1.0, rim);
    let color = fx_ramp4(p.bark * 0.05, body * vec3f(0.25, 0.35, 0.4), body, body * 1.6 + 0.06, value);
    // The roots darken and sink into the soil.
    let risen = fx_linear(0.005, 0.065, px.pos.y + 0.16 * part.depth + 0.015 * fibre);
    let alpha = fx_fill(d - 0.5 * px.aa, px.aa) * saturate(4.0 * risen);
    return fx_paint(color * mix(0.2, 1.0, risen), alpha, (0.2 + 0.4 * near + 0.35 * normal.z) * risen);
}

// Rings of petals, each turned against the one behind it.
fn blossom(dry: f32, px: Pixel, p: Params) -> Sample {
    let size = 0.1 * fx_overshoot(fx_linear(0.42, 0.58, px.t)) * fx_smooth(0.84, 0.64, px.t);
    let q = px.pos - vec2f(0.02, 0.46 - 0.1 * dry);
    var s = fx_sample();
    for (var ring = 0.0; ring < 4.0 && length(q) < 1.2 * size; ring += 1.0) {
        let radius = size * (1.0 - 0.25 * ring);
        let petal = fx_sector(fx_rotate(q, 0.7 * ring + px.t), 5.0 - floor(0.7 * ring));
        let d = length(petal.xy - vec2f(0.0, 0.45 * radius)) - 0.55 * radius;
        let light = (0.88 + d * 26.0 + 2.5 * q.y) * fx_linear(0.001, -0.007, d) * (1.0 - dry);
        let color = fx_ramp4(p.rose * 0.04, p.rose * 0.35, p.rose, p.rose + 0.3, light);
        s = fx_over(fx_glowing(color, fx_fill(d, px.aa), 0.7 + 0.08 * ring + 4.0 * d, 0.04), s);
    }
    return s;
}

fn soil(dry: f32, px: Pixel, p: Params) -> Sample {
    let clod = fx_noise(px.pos * vec2f(18.0, 45.0), px.seed);
    let size = p.radius * mix(0.8, 1.15, fx_ease_out(px.t * 3.0)) * (1.0 - 0.9 * fx_ease_in(dry));
    let d = fx_ellipse(px.pos - vec2f(0.0, 0.02), size * vec2f(1.0, 0.22)) + 0.016 * clod;
    let light = (0.55 + clod) * fx_envelope(0.0, 0.012, 0.08, -d);
    return fx_paint(p.bark * mix(0.12, 0.8, saturate(light)), fx_fill(d, px.aa), 0.2 * light);
}

fn petals(px: Pixel, p: Params) -> Sample {
    var burst = fx_emitter(vec2f(0.02, 0.42), px.seed);
    burst.spread = 4.2;
    burst.speed = vec2f(0.9, 1.6);
    burst.gravity = vec2f(0.0, -1.7);
    burst.size = vec2f(0.01, 0.02);
    let d = fx_shards(px.pos, burst, p.petals, 1.25 * (px.t - CLENCH + 0.03), 1.0);
    return fx_outlined(fx_paint(p.rose, 1.0, 0.5 - 20.0 * d), d, 0.8 * px.aa, 0.1 * p.rose, px.aa);
}

fn effect(px: Pixel, p: Params) -> Sample {
    let dry = fx_linear(0.56, 1.0, px.t);
    return fx_over(fx_over(blossom(dry, px, p), petals(px, p)), fx_over(vines(dry, px, p), soil(dry, px, p)));
}
