// Gradients and curves. As a field of `Params`, each takes a list of up to eight stops from a recipe.

/// Colours along a line from 0 to 1.
struct fx_Gradient {
    /// Linear, with alpha.
    colors: array<vec4f, 8>,
    /// In rising order.
    places: array<f32, 8>,
}

/// The colour and the alpha at `t`, blended as `fx_ramp` does. Beyond its first and last stops it keeps theirs.
fn fx_gradient_at(gradient: fx_Gradient, t: f32) -> vec4f {
    var root = vec4f(fx__root(gradient.colors[0].rgb), gradient.colors[0].a);
    for (var stop = 1; stop < 8; stop++) {
        let color = gradient.colors[stop];
        root = mix(root, vec4f(fx__root(color.rgb), color.a), fx__share_past(gradient.places[stop - 1], gradient.places[stop], t));
    }
    return vec4f(root.rgb * root.rgb, root.a);
}

/// A number that changes from 0 to 1.
struct fx_Curve {
    values: array<f32, 8>,
    /// In rising order.
    places: array<f32, 8>,
    /// At each stop. They are worked out from the others.
    slopes: array<f32, 8>,
}

/// The value at `t`. It runs smoothly through the stops, and never overshoots one. Two stops make a straight line.
fn fx_curve_at(curve: fx_Curve, t: f32) -> f32 {
    var value = curve.values[0];
    for (var stop = 1; stop < 8; stop++) {
        let s = fx__share_past(curve.places[stop - 1], curve.places[stop], t);
        let lean = (curve.slopes[stop - 1] * (1.0 - s) - curve.slopes[stop] * s) * (curve.places[stop] - curve.places[stop - 1]);
        value += (curve.values[stop] - curve.values[stop - 1]) * s * s * (3.0 - 2.0 * s) + lean * s * (1.0 - s);
    }
    return value;
}

// How far `t` is from one stop to the next. Two at one place make a step.
fn fx__share_past(start: f32, end: f32, t: f32) -> f32 {
    return select(saturate((t - start) / max(end - start, 1e-9)), 1.0, t >= end);
}
