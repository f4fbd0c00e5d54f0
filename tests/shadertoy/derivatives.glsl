// Derivatives in a function that is called several times, in a loop, and after a branch that neighbours take differently.
// That of a product tells one for each square of four pixels from one for each pixel.
float fill(float d) { return smoothstep(fwidth(d), -fwidth(d), d); }
float visits = 1.0;

void mainImage(out vec4 color, in vec2 point) {
    vec2 p = point / iResolution.y;
    if (p.x + p.y > 1.0) visits += 0.1;
    color.r = fill(dot(p - 0.5, p - 0.5) - 0.09) * 0.4 * visits + fill(p.x * p.x + p.y - 1.2) * 0.2;
    for (int i = 0; i < 5; i++) color.g += 0.2 * fill(0.3 * p.x * p.x * float(1 + i) + iTime - p.y);
    vec3 wave = p.xyx * p.xyx * vec3(2, -3, 1) - p.yxy * p.yxy * p.yxy;
    color.b = 0.5 + dot(dFdx(wave), vec3(1, 2, 3)) + dFdy(wave).y + 0.05 * (dFdx(point.x * point.y) - point.y);
}
