// What translated GLSL calls, for the things that WGSL or a kernel lacks.
// @include glsl/textures

// `gl_FragCoord`, and the width of a pixel in its units.
var<private> glsl_point: vec2f;
var<private> glsl_pixel: f32;
var<private> glsl_is_discarded: bool;
// As in Chromium, the four pixels of a square share their derivatives. Turn 0 is at its lower left, 1 across from that,
// 2 above it, and 3 at the pixel itself.
var<private> glsl_turn: i32;

fn glsl_begin(point: vec2f, turn: i32) {
    glsl_turn = turn;
    let corner = point - glsl_pixel * step(vec2f(0.5), fract(0.5 * point / glsl_pixel));
    glsl_point = select(corner + select(vec2f(0.0), vec2f(glsl_pixel), vec2i(1, 2) == vec2i(turn)), point, turn == 3);
    glsl_is_discarded = false;
}

const GLSL_LOG_LENGTH = 32;

// The values that one call in the source has been given in each of the first three turns, in order.
struct glsl_Log {
    corner: array<vec2f, GLSL_LOG_LENGTH>,
    across: array<vec2f, GLSL_LOG_LENGTH>,
    up: array<vec2f, GLSL_LOG_LENGTH>,
    lengths: vec3i,
    next: i32,
    latest: mat2x2f,
}

// How a value changes across and up. It is 0 where a neighbour did not come this far. Once the log is full, its last
// answer stands, which is about right for the width of an edge.
fn glsl_slopes(notes: ptr<private, glsl_Log>, value: vec2f) -> mat2x2f {
    let at = (*notes).next;
    (*notes).next++;
    if at < GLSL_LOG_LENGTH {
        if glsl_turn == 0 {
            (*notes).corner[at] = value;
            (*notes).lengths.x = at + 1;
        } else if glsl_turn == 1 {
            (*notes).across[at] = value;
            (*notes).lengths.y = at + 1;
        } else if glsl_turn == 2 {
            (*notes).up[at] = value;
            (*notes).lengths.z = at + 1;
        } else {
            let known = vec2i(at) < min((*notes).lengths.xx, (*notes).lengths.yz);
            (*notes).latest[0] = select(vec2f(0.0), (*notes).across[at] - (*notes).corner[at], known.x);
            (*notes).latest[1] = select(vec2f(0.0), (*notes).up[at] - (*notes).corner[at], known.y);
        }
    }
    return (*notes).latest;
}

fn glsl_inverse2(m: mat2x2f) -> mat2x2f {
    return mat2x2f(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0 / determinant(m));
}

fn glsl_inverse3(m: mat3x3f) -> mat3x3f {
    return transpose(mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) * (1.0 / determinant(m));
}

fn glsl_inverse4(m: mat4x4f) -> mat4x4f {
    let rows = mat4x4f(
        glsl_cross4(m[1], m[2], m[3]),
        -glsl_cross4(m[0], m[2], m[3]),
        glsl_cross4(m[0], m[1], m[3]),
        -glsl_cross4(m[0], m[1], m[2]),
    );
    return transpose(rows) * (1.0 / dot(rows[0], m[0]));
}

// The vector whose dot product with `v` is the determinant of the columns `v`, `a`, `b` and `c`.
fn glsl_cross4(a: vec4f, b: vec4f, c: vec4f) -> vec4f {
    return vec4f(
        dot(a.yzw, cross(b.yzw, c.yzw)),
        -dot(a.xzw, cross(b.xzw, c.xzw)),
        dot(a.xyw, cross(b.xyw, c.xyw)),
        -dot(a.xyz, cross(b.xyz, c.xyz)),
    );
}
