const vec3 TINTS[] = vec3[](vec3(1, 0.4, 0.1), vec3(0.2, 0.5, 1), vec3(0.3, 0.9, 0.4));

float hash(ivec2 cell) {
    uint n = uint(cell.x) * 1597334677u ^ uint(cell.y) * 3812015801u;
    return float(n * 1597334677u >> 8) / 16777216.0;
}

float noise(vec2 p) {
    ivec2 i = ivec2(floor(p));
    vec2 f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(i), hash(i + ivec2(1, 0)), f.x), mix(hash(i + ivec2(0, 1)), hash(i + 1), f.x), f.y);
}

void mainImage(out vec4 color, in vec2 point) {
    for (int layer = 0; layer < 24; layer++) {
        vec2 p = point / iResolution.xy * float(layer + 2) + iTime;
        float sum = 0.0, weight = 1.0;
        for (int octave = 0; octave < 6; octave++, p *= 2.03) sum += (weight *= 0.5) * noise(p);
        color.rgb += sum > 0.5 ? TINTS[layer % 3] * (sum - 0.5) : vec3(0);
    }
}
