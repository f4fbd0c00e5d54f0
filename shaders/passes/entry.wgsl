// Appended to every kernel. The CPU backend walks the grid itself and calls `fx_run` directly.

@group(0) @binding(0) var<uniform> fx_grid: vec3u;

@compute @workgroup_size(8, 8)
fn fx_main(@builtin(global_invocation_id) id: vec3u) {
    if all(id < fx_grid) {
        fx_run(id);
    }
}
