//! @samples 1

fn scene(at: vec3f, time: f32) -> f32 {
    let p = vec3f(at.x, at.yz * mat2x2f(cos(time), sin(time), -sin(time), cos(time)));
    let torus = length(vec2f(length(p.xz) - 0.8, p.y)) - 0.25;
    return min(torus, 2.5 - length(p)) + 0.03 * sin(12.0 * p.x) * sin(12.0 * p.y) * sin(12.0 * p.z);
}

fn march(p: ptr<function, vec3f>, ray: vec3f, time: f32) -> bool {
    for (var i = 0; i < 200; i++) {
        let gap = scene(*p, time);
        if gap < 0.0005 {
            return true;
        }
        *p += 0.2 * gap * ray;
    }
    return false;
}

fn effect(px: Pixel) -> Sample {
    var p = vec3f(0.0, 0.0, 2.2);
    var color = vec3f(0.0);
    if march(&p, normalize(vec3f(px.uv.x - 0.5, 0.5 - px.uv.y, -0.8)), px.time) {
        let e = vec2f(0.01, 0.0);
        let around = vec3f(scene(p + e.xyy, px.time), scene(p + e.yxy, px.time), scene(p + e.yyx, px.time));
        color = 0.5 + 40.0 * (around - scene(p, px.time));
    }
    return fx_paint(fx_from_srgb(saturate(color)), 1.0, 0.0);
}
