// Cases that fall through, jumps out of a `switch` and of loops, long chains of branches, and `discard`.
#define STEP(n) else if (column == n\
) level = float(n) / 64.0;
#define EIGHT(n) STEP(n) STEP(n + 1) STEP(n + 2) STEP(n + 3) STEP(n + 4) STEP(n + 5) STEP(n + 6) STEP(n + 7)

float firstAbove(float limit) {
    for (float x = 0.0;; x += 0.125) if (x > limit) return x;
    return 0.0;
}

void mainImage(out vec4 color, in vec2 point) {
    int column = int(point.x), turns = 0;
    float level = 1.0, sum = 0.0;
    if (column < 0) return;
    EIGHT(0) EIGHT(8) EIGHT(16) EIGHT(24) EIGHT(32)
    else if (++turns + column > 50) level = 0.1;

    for (int i = 0; i < 3; i++) {
        float fresh;
        switch ((column + i) % 6) {
            case 0: sum += 0.01;
            case 1: case 2: sum += 0.02; break;
            default: fresh += 0.03;
            case 5: if (point.y > 24.0) continue; sum += fresh;
        }
        sum += 0.1;
    }
    do { if (++turns == 2) continue; sum += 0.02; } while (turns < int(point.y) / 8);
    while (turns-- > 0) { if (turns == 3) break; sum += 0.05; }
    if (column == 60) discard;
    color = vec4(level, sum, firstAbove(point.y / 60.0), 1.0);
}
