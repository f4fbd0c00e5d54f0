// Asks a fluid's own `look` about one point.
// @include simulation/hook fluid/lattice fluid/packing

@group(0) @binding(4) var<storage> fx__volume: array<u32>;

// The outer part of the box, in its heights, over which gas fades so that the box never shows.
const fx__FADE = 0.06;

// `point` is in cells, and is whole at their centres.
fn fx__look_at(point: vec3f, smoke_and_heat: vec2f) -> fx_Look {
    _ = fx__inputs[0];
    let size = vec3f(fx__args.state_size);
    let pos = (point + 0.5 - vec3f(0.5, 0.0, 0.5) * size) * (1.0 / size.y);
    var look = fx__look(fx_Gas(smoke_and_heat.x, smoke_and_heat.y, pos, fx__args.t, fx__args.seed));
    let inward = min(point + vec3f(0.0, f32(fx__args.has_floor) * 1e6, 0.0), size - 1.0 - point);
    let shown = fx_ease_in_out(min(inward.x, min(inward.y, inward.z)) * (1.0 / (fx__FADE * size.y)));
    fx__is_broken |= fx__has_nan(vec4f(look.color, look.density)) | fx__has_nan(vec4f(look.emissive, 0.0));
    look.density = clamp(look.density, 0.0, 1e5) * shown;
    look.color = clamp(look.color, vec3f(0.0), vec3f(1e3));
    look.emissive = clamp(look.emissive, vec3f(0.0), vec3f(1e7)) * shown;
    return look;
}

var<private> fx__is_broken: bool;
