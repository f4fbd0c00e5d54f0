// Marks each brick: 2 if it holds gas, 1 if a brick beside it does, and 0 in empty space.
// @include fluid/lattice

// What `occupied` has for a brick that holds gas now.
@group(0) @binding(1) var<uniform> stamp: u32;
@group(0) @binding(2) var<storage> occupied: array<u32>;
@group(0) @binding(3) var<storage, read_write> nearness: array<f32>;

fn fx_run(id: vec3u) {
    let size = vec3i(fx_grid);
    var is_near = false;
    for (var neighbour = 0; neighbour < 27; neighbour++) {
        let step = vec3i(neighbour % 3, neighbour / 3 % 3, neighbour / 9) - 1;
        is_near |= occupied[fx__cell(clamp(vec3i(id) + step, vec3i(0), size - 1), size)] == stamp;
    }
    let brick = fx__cell(vec3i(id), size);
    nearness[brick] = f32(is_near) + f32(occupied[brick] == stamp);
}
