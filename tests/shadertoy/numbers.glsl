// Integers that wrap, constants that WGSL would refuse, matrices, and the built-in functions that WGSL lacks or spells otherwise.
#if defined(GL_ES) && __VERSION__ >= 300
const uint PRIME = 0x9e3779b9u * 77u;
#endif
const float FAR = 1.0 / 0.0;

uvec2 mixed(uvec2 v) { v = v * PRIME + 0x7fu; v ^= v.yx >> 15; return -v * (v | 1u) << ivec2(1, 2); }

void mainImage(out vec4 color, in vec2 point) {
    vec2 u = point / iResolution.xy;
    mat2 m2 = mat2(2) + u.x;
    mat3 m3 = mat3(m2) - outerProduct(vec3(u, 0.2), vec3(0.1, 0.3, u.y));
    mat4 m4 = mat4(m3) / 2.0;
    m4[3].xyz = vec3(u, 0.3);
    m4[0][3] = 0.2 * smoothstep(0.7, 0.1, u.x);
    float whole, part = modf(u.x * 5.0 - 2.5, whole);
    vec3 rows[8] = vec3[](
        vec3(vec2(mixed(uvec2(point))) / float(0xffffffffu), float(~int(point.x) & 010) / 8.0),
        vec3(inverse(m2) * u, determinant(m3) / 9.0),
        (inverse(m4) * vec4(u, 0.4, 1)).xyz * 0.3 + 0.5 + vec3(u, 1) * inverse(transpose(-m3)) * 0.2,
        vec3(mod(u * 7.0 - 4.0, vec2(0.9, -0.7)) * vec2(1, -1), part * 0.5 + 0.5 + whole * 0.01),
        mix(vec3(u, 0), vec3(1), not(lessThan(u.xxy, vec3(0.3, 0.6, 0.5)))) * float(any(bvec2(0, u.x))),
        vec3(unpackHalf2x16(packHalf2x16(u)), uintBitsToFloat(floatBitsToUint(u.x) & 0xfff00000u)),
        vec3(atan(u.y, u.x - 0.5) / 4.0, min(FAR, inversesqrt(1.0 + u.x)), float(isinf(FAR) && !isnan(u.x))),
        refract(normalize(vec3(u, -1)), vec3(0, 0, 1), 0.7) * 0.5 + 0.5 * matrixCompMult(mat2x3(m3), mat2x3(0.5))[1]
    );
    color = vec4(rows[int(u.y * 8.0)], 1);
}
