// Assignments inside expressions, operands that must not be evaluated, swizzles that are written, and `out` parameters.
float calls;
bool count(bool result) { calls++; return result; }
void turn(inout vec2 v, out float size) { size = length(v); v = v.yx; }

void mainImage(out vec4 O, vec2 U) {
    vec2 R = iResolution.xy, u = U / R;
    float a, b, cells[4];
    int i = 0;
    u.x > 0.5 && count(true);
    u.y > 0.5 || count(false);
    bool odd = count(u.x > 0.3) ^^ count(u.y > 0.7);
    u.x < 0.2 ? a = 0.3 : b = (calls += 2.0, 0.1);
    cells[i++] += u.x;
    cells[++i] = a = b += 0.2;
    O = vec4(cells[0], cells[2], float(i--) * 0.1, 1);
    O.zx *= mat2(0.8, 0.2, -0.1, 0.9);
    turn(O.yxz.xz, a);
    O.rgb.g -= a * 0.1;
    for (; O.a++ < 4.0; O.b += 0.02) O[i] *= 0.9;
    O.r += calls * 0.05 + (odd ? 0.1 : -0.1);
}
