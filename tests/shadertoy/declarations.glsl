// A byte-order mark, `const in`, arrays without a length, globals that are computed, structs, overloads and prototypes.
precision highp float;
const int COUNT = int(sqrt(9.0)) + 1;
const vec3 PALETTE[] = vec3[](vec3(255, 40, 0) / 255.0, vec3(0.1, 0.8, 0.3), vec3(0.2), vec3(0, 0.5, 1));
float[COUNT] weights = float[](0.2, 0.4, 0.6, 1.0), spare;
vec2 centre = vec2(COUNT * 8, 24) + sin(1.0);
int untouched;

struct Ring { vec2 at; float radii[2]; } first = Ring(vec2(9), float[2](4.0, 8.0));
struct Pair { Ring a, b; };

float shade(const in Ring ring, const in vec2 point);
float shade(float loop) { float let = loop, fn = let; return fract(fn); }
vec3[2] ends(void) { return vec3[2](PALETTE[0], PALETTE[PALETTE.length() - 1]); }

void mainImage(out vec4 color, in vec2 point) {
    Pair Pair = Pair(first, Ring(centre, float[](10.0, 20.0)));
    int column = int(point.x) % COUNT + untouched;
    color.rgb = PALETTE[column] * weights[column] * shade(Pair.b, point) + spare[column];
    {
        float point = point.y / 64.0;
        color.g += shade(point) * float(Pair.a == first && Pair.a != Pair.b);
    }
    color.rgb += ends()[iFrame & 1] * shade(Pair.a, point) * 0.3;
}

float shade(const in Ring ring, const in vec2 point) {
    return smoothstep(ring.radii[1], ring.radii[0], distance(point, ring.at));
}
