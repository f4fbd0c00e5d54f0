// Closes a loop: moves a simulation's state toward that of its twin, which runs one loop behind it.

struct Approach {
    sites: u32,
    planes: u32,
    // A bit for each plane that holds floats. Other planes cannot be mixed, and change over half way.
    floats: vec2u,
    // How far through the overlap the last step was, and this one is.
    progress: vec2f,
    // If so, the twin takes over behind a front that rises through the grid, as hot gas does. Away from the front
    // each site is then wholly of one simulation, so nothing is seen twice.
    sweeps: u32,
}

@group(0) @binding(1) var<uniform> args: Approach;
@group(0) @binding(2) var<storage> twin: array<u32>;
@group(0) @binding(3) var<storage, read_write> own: array<u32>;

// The depth of the front, in heights of the grid.
const FRONT = 0.2;

fn fx_run(id: vec3u) {
    let site = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    var taken = smoothstep(vec2f(0.0), vec2f(1.0), args.progress);
    if args.sweeps != 0u {
        let at = vec3f(id) / f32(fx_grid.y);
        let height = saturate(at.y + 0.08 * fx_jumble(at * 7.0, 1u).x);
        taken = smoothstep(vec2f(0.0), vec2f(FRONT), args.progress * (1.0 + FRONT) - height);
    }
    // Earlier steps have already taken some.
    let share = saturate(1.0 - (1.0 - taken.y) / max(1.0 - taken.x, 1e-6));
    if (site < args.sites) & (share > 0.0) {
        for (var plane = 0u; plane < args.planes; plane++) {
            let at = site + plane * args.sites;
            let mixed = bitcast<u32>(mix(bitcast<f32>(own[at]), bitcast<f32>(twin[at]), share));
            let is_float = ((args.floats[plane / 32u] >> (plane % 32u)) & 1u) != 0u;
            own[at] = select(select(own[at], twin[at], taken.y >= 0.5), mixed, is_float & (share < 1.0));
        }
    }
}
