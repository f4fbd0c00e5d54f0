// Paths. Each gives where a point lies relative to it, from which any width, colour or timing can be made.

/// A point's place beside a path.
struct fx_Path {
    /// To the nearest point of the path.
    distance: f32,
    /// How far along that point is, 0..1.
    along: f32,
    /// 1 on the path's left, -1 on its right.
    side: f32,
}

/// The straight path from `a` to `b`.
fn fx_line(p: vec2f, a: vec2f, b: vec2f) -> fx_Path {
    let run = b - a;
    let along = saturate(dot(p - a, run * (1.0 / max(dot(run, run), 1e-12))));
    return fx_Path(length(p - a - run * along), along, select(-1.0, 1.0, fx_cross(run, p - a) > 0.0));
}

/// The arc about the origin from the angle `start`, turning through `sweep`, which may be negative.
fn fx_arc(p: vec2f, radius: f32, start: f32, sweep: f32) -> fx_Path {
    let from_middle = fx_angle(fx_rotate(p, -start - 0.5 * sweep));
    let along = fx_linear(-0.5 * sweep, 0.5 * sweep, from_middle);
    let side = select(-1.0, 1.0, (length(p) < radius) == (sweep > 0.0));
    return fx_Path(distance(p, radius * fx_direction(start + sweep * along)), along, side);
}

/// The point at `t` on the curve from `a` to `c` that bends toward `b`.
fn fx_bezier(a: vec2f, b: vec2f, c: vec2f, t: f32) -> vec2f {
    return mix(mix(a, b, t), mix(b, c, t), t);
}

/// The curve from `a` to `c` that bends toward `b`.
fn fx_curve(p: vec2f, a: vec2f, b: vec2f, c: vec2f) -> fx_Path {
    var path = fx_Path(1e9, 0.0, 1.0);
    for (var piece = 0.0; piece < 8.0; piece += 1.0) {
        let chord = fx_line(p, fx_bezier(a, b, c, piece / 8.0), fx_bezier(a, b, c, (piece + 1.0) / 8.0));
        path = fx__nearer(path, chord, piece, 8.0);
    }
    return path;
}

/// Corner `index` of a bolt: where a fork can start.
fn fx_bolt_corner(a: vec2f, b: vec2f, pieces: u32, jag: f32, seed: u32, index: u32) -> vec2f {
    let inner = f32(index > 0u && index < pieces);
    let along = (f32(index) + inner * fx_between(seed + 1u, index, -0.35, 0.35)) / f32(max(pieces, 1u));
    let zigzag = select(-1.0, 1.0, ((index ^ seed) & 1u) == 0u) * fx_between(seed, index, 0.1, 1.0);
    let heading = fx_unit(b - a);
    return mix(a, b, along) + vec2f(-heading.y, heading.x) * (inner * jag * zigzag);
}

/// Lightning from `a` to `b`, in straight pieces that stray up to `jag` from the line.
fn fx_bolt(p: vec2f, a: vec2f, b: vec2f, pieces: u32, jag: f32, seed: u32) -> fx_Path {
    var path = fx_Path(1e9, 0.0, 1.0);
    for (var piece = 0u; piece < pieces; piece++) {
        let start = fx_bolt_corner(a, b, pieces, jag, seed, piece);
        let end = fx_bolt_corner(a, b, pieces, jag, seed, piece + 1u);
        path = fx__nearer(path, fx_line(p, start, end), f32(piece), f32(pieces));
    }
    return path;
}

/// The shape of a path whose half-width runs from `start` to `end`.
fn fx_taper(path: fx_Path, start: f32, end: f32) -> f32 {
    return path.distance - mix(start, end, path.along);
}

/// The shape of a path that is pointed at both ends, with a half-width of `width` at `belly` along it.
fn fx_blade(path: fx_Path, width: f32, belly: f32) -> f32 {
    let swell = min(fx_linear(0.0, belly, path.along), fx_linear(1.0, belly - 1e-4, path.along));
    return path.distance - width * swell * (2.0 - swell);
}

fn fx__nearer(best: fx_Path, piece: fx_Path, index: f32, count: f32) -> fx_Path {
    if piece.distance < best.distance {
        return fx_Path(piece.distance, (index + piece.along) * (1.0 / count), piece.side);
    }
    return best;
}
