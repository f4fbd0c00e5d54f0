// Shapes as signed distances: negative inside. Join them with `min`, and draw one with `fx_fill`.

/// How much of a pixel the shape covers. `softness` is the width of its edge: `px.aa` for a crisp one.
fn fx_fill(d: f32, softness: f32) -> f32 {
    return saturate(0.5 - d * (1.0 / max(softness, 1e-6)));
}

/// A rounded height: 0 at the shape's edge, and 1 from `width` inside it.
fn fx_dome(d: f32, width: f32) -> f32 {
    let t = fx_linear(0.0, -width, d);
    return t * (2.0 - t);
}

/// An ellipse with these two radii. The distance is close near its edge.
fn fx_ellipse(p: vec2f, radii: vec2f) -> f32 {
    let r = max(radii, vec2f(1e-4));
    let scaled = length(p / r);
    return select(-min(r.x, r.y), scaled * (scaled - 1.0) / max(length(p / (r * r)), 1e-9), scaled > 1e-4);
}

/// A rectangle that reaches `half_size` each way.
fn fx_box(p: vec2f, half_size: vec2f) -> f32 {
    let beyond = abs(p) - half_size;
    return length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0);
}

/// A diamond whose points are `reach` away. Its outline stays sharp when grown.
fn fx_diamond(p: vec2f, reach: vec2f) -> f32 {
    let r = max(reach, vec2f(1e-5));
    return dot(abs(p) - vec2f(r.x, 0.0), fx_unit(r.yx));
}

/// A four-pointed glint whose points are `reach` away, and whose arms have a half-width of `waist`.
fn fx_star(p: vec2f, reach: vec2f, waist: f32) -> f32 {
    return min(fx_diamond(p, vec2f(reach.x, waist)), fx_diamond(p, vec2f(waist, reach.y)));
}

/// A triangle with corners in either order. Its outline stays sharp when grown.
fn fx_triangle(p: vec2f, a: vec2f, b: vec2f, c: vec2f) -> f32 {
    let turn = select(-1.0, 1.0, fx_cross(b - a, c - a) > 0.0);
    let sides = vec3f(
        fx_cross(p - a, fx_unit(b - a)), fx_cross(p - b, fx_unit(c - b)), fx_cross(p - c, fx_unit(a - c)),
    ) * turn;
    // Keeps a thin or collapsed triangle from reaching beyond its corners.
    let bounds = max(min(a, min(b, c)) - p, p - max(a, max(b, c)));
    return max(max(sides.x, max(sides.y, sides.z)), max(bounds.x, bounds.y));
}

/// A regular polygon with a flat top, whose sides are `inradius` from its centre.
fn fx_polygon(p: vec2f, sides: f32, inradius: f32) -> f32 {
    return fx_sector(p, sides).y - inradius;
}

/// The union of two shapes, melted together where they are within `blend`.
fn fx_melt(a: f32, b: f32, blend: f32) -> f32 {
    let overlap = fx_linear(blend, 0.0, abs(a - b));
    return min(a, b) - 0.25 * blend * overlap * overlap;
}
