//! @samples 1

const TINTS = array(vec3f(1.0, 0.4, 0.1), vec3f(0.2, 0.5, 1.0), vec3f(0.3, 0.9, 0.4));

fn hash(cell: vec2i) -> f32 {
    let n = (u32(cell.x) * 1597334677u) ^ (u32(cell.y) * 3812015801u);
    return f32((n * 1597334677u) >> 8u) / 16777216.0;
}

fn noise(p: vec2f) -> f32 {
    let i = vec2i(floor(p));
    let f = smoothstep(vec2f(0.0), vec2f(1.0), fract(p));
    return mix(mix(hash(i), hash(i + vec2i(1, 0)), f.x), mix(hash(i + vec2i(0, 1)), hash(i + 1), f.x), f.y);
}

fn effect(px: Pixel) -> Sample {
    var color = vec3f(0.0);
    for (var layer = 0; layer < 24; layer++) {
        var p = vec2f(px.uv.x, 1.0 - px.uv.y) * f32(layer + 2) + px.time;
        var sum = 0.0;
        var weight = 1.0;
        for (var octave = 0; octave < 6; octave++) {
            weight *= 0.5;
            sum += weight * noise(p);
            p *= 2.03;
        }
        color += select(vec3f(0.0), TINTS[layer % 3] * (sum - 0.5), sum > 0.5);
    }
    return fx_paint(fx_from_srgb(saturate(color)), 1.0, 0.0);
}
