// The share of the light from each of three sides that reaches a cell near gas.
// @include fluid/lattice volume/lights volume/ways

// Of `lights`.
@group(0) @binding(1) var<uniform> plane: u32;
@group(0) @binding(2) var<storage> field: array<f32>;
@group(0) @binding(3) var<storage> nearness: array<f32>;
@group(0) @binding(4) var<storage> lighting: array<f32>;
@group(0) @binding(5) var<storage> depths: array<f32>;
@group(0) @binding(6) var<storage, read_write> lights: array<u32>;

fn fx_run(id: vec3u) {
    let size = vec3i(fx_grid);
    if nearness[fx__brick(vec3i(id), size)] > 0.0 {
        let own = fx__planes(fx__cell(vec3i(id), size), size);
        var light: vec3f;
        for (var way = 0u; way < 3u; way++) {
            // To the cell's centre, and not through it.
            let depth = depths[own[way]] - 0.5 * field[own.x] * length(way_to_light(way, lighting[5]));
            light[way] = fx__reaching(depth * lighting[3], lighting[4]);
        }
        lights[own[plane]] = fx__pack_lights(light / fx__reaching(0.0, lighting[4]));
    }
}
