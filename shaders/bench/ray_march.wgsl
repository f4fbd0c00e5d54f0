//! A rippled torus and a ball, ray-marched and lit: a loop that each pixel leaves at its own time.

fn scene(p: vec3f, t: f32) -> f32 {
    let q = vec3f(p.x, fx_rotate(p.yz, 0.6 + FX_PI * t));
    let torus = length(vec2f(length(q.xz) - 0.8, q.y)) - 0.25;
    let ball = length(p - vec3f(0.7 * fx_wave(t), 0.0, 0.0)) - 0.45;
    return fx_melt(torus, ball, 0.3) + 0.02 * sin(12.0 * q.x) * sin(12.0 * q.z);
}

fn effect(px: Pixel) -> Sample {
    let eye = vec3f(0.0, 0.0, 3.0);
    let ray = normalize(vec3f(px.uv.x - 0.5, 0.5 - px.uv.y, -1.1));
    var travelled = 1.5;
    for (var step = 0; step < 48; step++) {
        let gap = scene(eye + ray * travelled, px.t);
        if gap < 0.002 || travelled > 4.5 {
            break;
        }
        travelled += 0.9 * gap;
    }
    if travelled > 4.5 {
        return fx_sample();
    }
    let hit = eye + ray * travelled;
    let e = vec2f(0.01, 0.0);
    let around = vec3f(scene(hit + e.xyy, px.t), scene(hit + e.yxy, px.t), scene(hit + e.yyx, px.t));
    let normal = around - scene(hit, px.t);
    return fx_paint(vec3f(0.3, 0.6, 0.9) * fx_lit(normal), 1.0, (4.5 - travelled) / 3.0);
}
