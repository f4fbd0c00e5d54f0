// One frame's flow as a motion map.

// What takes each of its two planes to the range -1..1.
@group(0) @binding(1) var<uniform> scale: vec2f;
@group(0) @binding(2) var<storage> flow: array<f32>;
@group(0) @binding(3) var<storage, read_write> exact: array<vec4f>;

fn fx_run(id: vec3u) {
    let pixel = id.y * fx_grid.x + id.x;
    let moved = vec2f(flow[pixel], flow[pixel + fx_grid.x * fx_grid.y]) * scale;
    exact[pixel] = vec4f(saturate(0.5 + 0.5 * moved), 0.0, 1.0);
}
