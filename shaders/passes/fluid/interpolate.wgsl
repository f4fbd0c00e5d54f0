// Interpolates a plane of the including kernel's buffer `field`. `plane` is where that plane starts.
// @include fluid/lattice

fn corners(cells: vec4i) -> vec4f {
    return vec4f(field[cells.x], field[cells.y], field[cells.z], field[cells.w]);
}

fn interpolate(cube: fx__Cube, plane: i32) -> f32 {
    return dot(corners(cube.near + plane), cube.near_weights) + dot(corners(cube.far + plane), cube.far_weights);
}
