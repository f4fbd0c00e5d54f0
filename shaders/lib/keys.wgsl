// Gradients and curves. As a field of `Params`, each takes a list of up to eight stops from a recipe.

/// Colours along a line from 0 to 1.
struct fx_Gradient {
    // Linear, with alpha.
    fx__colors: array<vec4f, 8>,
    // In rising order.
    fx__places: array<f32, 8>,
}

/// The colour and the alpha at `t`, blended as `fx_ramp` does. Beyond its first and last stops it keeps theirs.
fn fx_gradient_at(gradient: fx_Gradient, t: f32) -> vec4f {
    var root = vec4f(fx__root(gradient.fx__colors[0].rgb), gradient.fx__colors[0].a);
    for (var stop = 1; stop < 8; stop++) {
        let color = gradient.fx__colors[stop];
        root = mix(root, vec4f(fx__root(color.rgb), color.a), fx__share_past(gradient.fx__places[stop - 1], gradient.fx__places[stop], t));
    }
    return vec4f(root.rgb * root.rgb, root.a);
}

/// A number that changes from 0 to 1.
struct fx_Curve {
    fx__values: array<f32, 8>,
    // In rising order.
    fx__places: array<f32, 8>,
    // At each stop. They are worked out from the others.
    fx__slopes: array<f32, 8>,
}

/// The value at `t`. It runs smoothly through the stops, and never overshoots one. Two stops make a straight line.
fn fx_curve_at(curve: fx_Curve, t: f32) -> f32 {
    var value = curve.fx__values[0];
    for (var stop = 1; stop < 8; stop++) {
        let s = fx__share_past(curve.fx__places[stop - 1], curve.fx__places[stop], t);
        let lean = (curve.fx__slopes[stop - 1] * (1.0 - s) - curve.fx__slopes[stop] * s) * (curve.fx__places[stop] - curve.fx__places[stop - 1]);
        value += (curve.fx__values[stop] - curve.fx__values[stop - 1]) * s * s * (3.0 - 2.0 * s) + lean * s * (1.0 - s);
    }
    return value;
}

// How far `t` is from one stop to the next. Two at one place make a step.
fn fx__share_past(start: f32, end: f32, t: f32) -> f32 {
    return select(saturate((t - start) / max(end - start, 1e-9)), 1.0, t >= end);
}
