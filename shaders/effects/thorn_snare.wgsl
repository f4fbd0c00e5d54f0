//! Barbed vines spiral out of the ground, clench into a knot crowned by a rose, then wither and crumble.
//! @tags vines, thorns, root, entangle, nature, bramble, trap
//! @frames 12
//! @depth 0.07

struct Params {
    /// The living vine.
    /// @default #68902f @color
    moss: vec3f,
    /// The roots, and the vine once it has withered.
    /// @default #74482a @color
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
    /// How far the thorns stand out.
    /// @default 0.072 @range 0.02..0.085
    thorns: f32,
    /// Petals shaken loose by the clench.
    /// @default 11 @range 0..20
    petals: u32,
}

const VINES = 3u;
const JOINTS = 24u;
const CLENCH = 0.44;

// The nearest part drawn so far.
struct Part {
    distance: f32,
    depth: f32,
    /// From the part's axis to the point, as a share of its thickness.
    slope: vec2f,
    along: f32,
    /// 0 on a vine, and up to 1 at the point of a thorn.
    thorn: f32,
}

fn withered(t: f32) -> f32 {
    return fx_linear(0.56, 1.0, t);
}

// The point `along` a vine, with z toward the viewer.
fn spine(vine: u32, along: f32, t: f32, p: Params) -> vec3f {
    let tight = fx_overshoot(fx_linear(0.362, CLENCH + 0.08, t));
    let cage = mix(0.8 + 0.35 * sin(3.6 * along), 0.55, along * along * along);
    let knot = mix(0.8, 0.38, fx_smooth(0.0, 0.4, along)) + 0.35 * fx_smooth(0.6, 0.95, along);
    let radius = p.radius * (mix(cage, knot, tight) + 0.25 * withered(t) * along);
    let angle = FX_TAU * (f32(vine) / f32(VINES) + p.turns * along * (1.0 + 0.22 * tight)) + 0.35;
    let droop = 1.0 - 0.5 * along * fx_pow(withered(t), 1.4);
    let rise = along * (0.72 - 0.05 * f32(vine) - 0.08 * tight) * droop;
    let flick = 0.09 * fx_ease_in(along) * along * tight;
    let ring = radius * fx_direction(angle);
    let perspective = 0.16 * ring.y * fx_smooth(0.4, 0.0, along);
    return vec3f(ring.x + 0.03 * along, 0.03 + rise + flick - perspective, ring.y);
}

// Outside its outline a part sinks steeply, so that the nearest one colours the soft edge.
fn in_front(best: Part, part: Part) -> Part {
    var wins = part.depth - 60.0 * max(part.distance, 0.0) > best.depth - 60.0 * max(best.distance, 0.0);
    // Neighbouring lengths of a vine meet by distance, or every joint would show as a knuckle.
    if abs(part.along - best.along) < 0.06 && abs(part.depth - best.depth) < 0.15 {
        wins = part.distance < best.distance;
    }
    if wins {
        return part;
    }
    return best;
}

fn bramble(px: Pixel, p: Params) -> Part {
    var best = Part(9.0, -99.0, vec2f(0.0), 0.0, 0.0);
    for (var i = 0u; i < VINES * JOINTS; i++) {
        let vine = i / JOINTS;
        let joint = i % JOINTS;
        let grown = fx_smooth(-0.08, 0.35 + 0.02 * f32(vine), px.t);
        let span = (f32(joint) + vec2f(0.0, 1.0)) / f32(JOINTS);
        let ends = min(span, vec2f(grown));
        let a = spine(vine, ends.x, px.t, p);
        let b = spine(vine, ends.y, px.t, p);
        if span.x < grown && distance(px.pos, a.xy) < 0.16 {
            let left = 1.0 - ends / grown;
            let girth = p.girth * sqrt(left * (0.75 + 0.25 * left)) * (1.0 - 0.4 * withered(px.t)) + 0.003;
            let path = fx_line(px.pos, a.xy, b.xy);
            let width = mix(girth.x, girth.y, path.along);
            let axis = mix(a, b, path.along);
            let depth = axis.z;
            let along = mix(ends.x, ends.y, path.along);
            best = in_front(best, Part(path.distance - width, depth, (px.pos - axis.xy) / width, along, 0.0));
            if joint % 2u == 1u && joint > 1u {
                let flip = select(-1.0, 1.0, joint % 4u == 1u);
                let q = fx_local(px.pos, a.xy, b.xy - a.xy) * vec2f(1.0, flip) - vec2f(0.0, 0.6 * girth.x);
                let bristle = 1.0 + 0.25 * fx_envelope(0.38, CLENCH, 0.7, px.t);
                let size = (1.0 - 0.25 * ends.x) * fx_between(px.seed, i, 0.8, 1.2);
                let reach = p.thorns * bristle * size * fx_linear(0.0, 0.12, left.x);
                let hooked = vec2f(q.x + 7.0 * q.y * q.y, q.y);
                let d = max(fx_diamond(hooked, vec2f(0.013 + 0.5 * girth.x, reach)), -q.y);
                let slope = fx_rotate(vec2f(hooked.x * 50.0, 0.0), fx_angle(b.xy - a.xy));
                best = in_front(best, Part(d, a.z, slope, along, 0.1 + q.y / max(reach, 0.01)));
            }
        }
    }
    return best;
}

fn vines(px: Pixel, p: Params) -> Sample {
    let part = bramble(px, p);
    if part.distance > px.aa {
        return fx_sample();
    }
    let dry = withered(px.t);
    let round = fx_sqrt(1.0 - dot(part.slope, part.slope));
    let fibre = fx_noise(vec2f(part.along * 16.0, 2.6 * (part.slope.x + part.slope.y)), px.seed);
    let alive = fx_smooth(0.02, 0.2, part.along + 0.14 * fibre) * fx_smooth(0.45, 0.1, dry);
    let barb = mix(p.rose * mix(0.3, 1.1, saturate(part.thorn)), p.bark * 1.4, fx_linear(0.1, 0.5, dry));
    let body = mix(mix(p.bark, p.moss, alive), barb, fx_smooth(0.12, 0.35, part.thorn));
    let near = fx_linear(-0.2, 0.2, part.depth);
    let light = (fx_lit(vec3f(part.slope, round)) + 0.2 * fibre + 0.1 * part.thorn) * mix(0.55, 1.0, near);
    let edge = fx_linear(-0.001, select(-0.012, -0.004, part.thorn > 0.0), part.distance);
    let value = fx_bands(1.15 * light + 0.02, 5.0, 0.4) * mix(0.28, 1.0, edge);
    let sunlit = body * 1.7 + vec3f(0.14, 0.1, 0.02);
    let color = fx_ramp4(p.bark * 0.06, body * vec3f(0.25, 0.35, 0.4), body, sunlit, value);
    let rot = fx_noise(vec2f(part.along * 13.0, px.pos.x * 7.0), px.seed + 1u) + 0.3 * fibre;
    let d = fx_erode(part.distance, rot, fx_linear(0.35, 1.0, dry), 0.6 * p.girth);
    // The roots darken and sink into the soil.
    let risen = fx_linear(-0.01, 0.05, px.pos.y - 0.015 + 0.16 * part.depth + 0.015 * fibre);
    let alpha = fx_fill(d, px.aa) * saturate(4.0 * risen);
    return fx_paint(color * mix(0.2, 1.0, risen), alpha, (0.2 + 0.4 * near + 0.35 * round) * risen);
}

// Rings of petals, each turned against the one behind it.
fn blossom(px: Pixel, p: Params) -> Sample {
    let size = 0.1 * fx_overshoot(fx_linear(0.42, 0.58, px.t)) * fx_smooth(0.84, 0.64, px.t);
    let q = px.pos - vec2f(0.02, 0.46 - 0.1 * withered(px.t));
    var s = fx_sample();
    if length(q) < 1.2 * size {
        for (var ring = 0.0; ring < 4.0; ring += 1.0) {
            let radius = size * (1.0 - 0.25 * ring);
            let turned = fx_rotate(q - vec2f(-0.002, 0.004) * ring, 0.7 * ring + px.t);
            let petal = fx_sector(turned, 5.0 - floor(0.7 * ring));
            let d = length(petal.xy - vec2f(0.0, 0.45 * radius)) - 0.55 * radius;
            let light = (0.88 + d * 26.0 + 2.5 * q.y) * fx_linear(0.001, -0.007, d) * (1.0 - withered(px.t));
            let color = fx_ramp4(p.rose * 0.04, p.rose * 0.35, p.rose, p.rose + 0.3, light);
            s = fx_over(fx_paint(color, fx_fill(d, px.aa), 0.7 + 0.08 * ring + 4.0 * d), s);
        }
    }
    return s;
}

// A patch of torn earth, with cracks that run out from it.
fn soil(px: Pixel, p: Params) -> Sample {
    let q = (px.pos - vec2f(0.0, 0.02)) * vec2f(1.0, 4.2);
    if length(q) > 0.44 {
        return fx_sample();
    }
    let size = p.radius * mix(0.7, 1.0, fx_ease_out(px.t * 3.0)) * (1.0 - 0.9 * fx_ease_in(withered(px.t)));
    let crack = fx_sector(fx_wobble(q, 0.03, 9.0, px.seed), 11.0);
    let reach = size * fx_between(px.seed, u32(crack.z), 1.15, 1.38);
    let d = fx_melt(length(q) - 0.98 * size, fx_diamond(crack.xy, vec2f(0.5 * size, reach)), 0.02);
    let clod = fx_billow(px.pos * vec2f(20.0, 34.0), px.seed);
    let light = fx_lit(vec3f(clod.xy, 0.5)) * fx_linear(0.2 * size, 0.9 * size, length(q));
    let color = fx_ramp(p.bark * 0.1, p.bark * 0.45, p.bark * 1.1, light);
    return fx_paint(color, fx_fill(d, 2.0 * px.aa), 0.2 * clod.z);
}

// Every third petal is a leaf.
fn petals(px: Pixel, p: Params) -> Sample {
    var s = fx_sample();
    var burst = fx_emitter(vec2f(0.02, 0.42), px.seed);
    burst.spread = 4.2;
    burst.birth = vec2f(CLENCH - 0.05);
    burst.speed = vec2f(1.8, 3.2);
    burst.drag = 8.0;
    burst.gravity = vec2f(0.0, -2.6);
    burst.life = vec2f(0.55, 0.8);
    burst.size = vec2f(0.014, 0.025);
    for (var i = 0u; i < p.petals; i++) {
        let petal = fx_particle(burst, i, px.t);
        let q = fx_rotate(px.pos - petal.pos, 20.0 * petal.random + 4.0 * petal.age);
        let d = length(vec2f(q.x, abs(q.y + 8.0 * q.x * q.x) + petal.size)) - 1.7 * petal.size;
        let fold = select(0.55, 1.0, q.y > 0.0);
        let body = select(p.rose, p.moss, i % 3u == 2u) * mix(1.2, 0.6, petal.age) * fold;
        let color = body * mix(0.25, 1.0, fx_linear(0.0, -0.006, d));
        s = fx_over(fx_paint(color, fx_fill(d, px.aa) * f32(petal.size > 0.0), 0.5 - 20.0 * d), s);
    }
    return s;
}

fn effect(px: Pixel, p: Params) -> Sample {
    return fx_over(petals(px, p), fx_over(blossom(px, p), fx_over(vines(px, p), soil(px, p))));
}
