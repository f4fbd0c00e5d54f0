// Tangent-space normals from the 3x3 Sobel gradient of each frame's heights, stored as B, G, R, A bytes.

struct Normals {
    // Turns the Sobel sums across and down into the normal's x and y.
    scale: vec2f,
    wraps: u32,
    // Whether `exact` gets them too, as floats from 0 to 1.
    is_exact: u32,
}

@group(0) @binding(1) var<uniform> args: Normals;
@group(0) @binding(2) var<storage> heights: array<f32>;
@group(0) @binding(3) var<storage, read_write> normals: array<u32>;
@group(0) @binding(4) var<storage, read_write> exact: array<vec4f>;

fn fx_run(id: vec3u) {
    let last = fx_grid.xy - 1u;
    let wraps = args.wraps != 0u;
    let before = select(id.xy - 1u, select(vec2u(0u), last, wraps), id.xy == vec2u(0u));
    let after = select(id.xy + 1u, select(last, vec2u(0u), wraps), id.xy == last);
    let columns = vec3u(before.x, id.x, after.x);
    let above = row(id.z, before.y, columns);
    let level = row(id.z, id.y, columns);
    let below = row(id.z, after.y, columns);

    // Differences come first, so that level ground sums to exactly zero.
    let across = (above.z - above.x) + 2.0 * (level.z - level.x) + (below.z - below.x);
    let down = dot(below - above, vec3f(1.0, 2.0, 1.0));
    let normal = normalize(vec3f(vec2f(across, down) * args.scale, 1.0));
    let bytes = vec3i(normal.zyx * 127.5 + 128.0) << vec3u(0u, 8u, 16u);
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    normals[pixel] = u32(bytes.x | bytes.y | bytes.z) | 0xff000000u;
    if args.is_exact != 0u {
        exact[pixel] = vec4f(normal * 0.5 + 0.5, 1.0);
    }
}

fn row(frame: u32, y: u32, columns: vec3u) -> vec3f {
    let at = (frame * fx_grid.y + y) * fx_grid.x + columns;
    return vec3f(heights[at.x], heights[at.y], heights[at.z]);
}
