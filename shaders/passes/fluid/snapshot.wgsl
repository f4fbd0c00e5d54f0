// Packs the gas for drawing and for the cache.
// @include fluid/lattice fluid/packing

@group(0) @binding(2) var<storage> gas: array<f32>;
@group(0) @binding(3) var<storage, read_write> volume: array<u32>;

fn fx_run(id: vec3u) {
    let own = fx__planes(fx__cell(vec3i(id), vec3i(fx_grid)), vec3i(fx_grid));
    volume[own.x] = fx__pack_gas(vec2f(gas[own.z], gas[own.y]));
}
