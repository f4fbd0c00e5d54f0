// Macros that name themselves, take macros, and go on over lines; conditions; and what a browser makes of the undefined.
#define TWICE(f, x) f(f(x))
#define HALF(x) ((x) * .5)
#define PICK HALF
#define NOTHING() /* A comment
    over two lines. */ 0.
#define UNUSED @ "never read"
#define WIDE (1e-1 + \
    2.E-1f)
float level = 0.25;
#define level (level * 2.)
#if 0
    #if nonsense ( $
    #else
    #error never
    #endif
#elif !defined UNUSED || (1 << 2) + -1 * 3 != 1 || 0x10 != 020
    #error never
#elif defined(GL_ES) && 2 && ~0 == -1
    #define ON 1.
#else
    #error never
#endif

void add(out float sum, inout float kept) { sum += 0.25; kept += 0.25; }

void mainImage(out vec4 color, in vec2 point) {
    float HALF = 0.1, sum = 0.5, kept = 0.25, u = point.x / iResolution.x; // A comment goes on too: \
    u = 0.0;
    add(sum, kept);
#line 20
    color.r = TWICE(PICK, u * level) + NOTHING() + HALF + float(__LINE__) * 0.01;
#undef level
    color.g = PICK(level +
#ifdef ON
        ON * WIDE
#endif
    ) * sum + kept * u;
    color.b = float((int(point.x) - 30) % 7 - int(point.y) % -3) * 0.05 + mod(floor(point.x) * 4096.0 + 1234567936.0, 1024.0 + floor(point.y)) / 4096.0;
}
