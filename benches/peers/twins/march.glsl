float scene(vec3 p) {
    p.yz *= mat2(cos(iTime), sin(iTime), -sin(iTime), cos(iTime));
    float torus = length(vec2(length(p.xz) - 0.8, p.y)) - 0.25;
    return min(torus, 2.5 - length(p)) + 0.03 * sin(12.0 * p.x) * sin(12.0 * p.y) * sin(12.0 * p.z);
}

bool march(inout vec3 p, vec3 ray) {
    for (int i = 0; i < 200; i++) {
        float gap = scene(p);
        if (gap < 0.0005) return true;
        p += 0.2 * gap * ray;
    }
    return false;
}

void mainImage(out vec4 color, in vec2 point) {
    vec3 p = vec3(0, 0, 2.2), ray = normalize(vec3(point / iResolution.xy - 0.5, -0.8));
    vec2 e = vec2(0.01, 0);
    color.rgb = march(p, ray) ? 0.5 + 40.0 * (vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p)) : vec3(0);
}
