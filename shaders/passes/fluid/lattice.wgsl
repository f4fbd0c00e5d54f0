// Addresses the cells of a fluid's box. y is up. A field is a plane of `size.x * size.y * size.z` floats, and fields
// that go together follow each other in one buffer.

// Empty space is skipped in bricks of this many cells each way.
const fx__BRICK = 4;

fn fx__cell(at: vec3i, size: vec3i) -> i32 {
    return (at.z * size.y + at.y) * size.x + at.x;
}

// The same cell in each of three planes.
fn fx__planes(cell: i32, size: vec3i) -> vec3i {
    return cell + vec3i(0, 1, 2) * (size.x * size.y * size.z);
}

// From a cell to the next on each axis.
fn fx__strides(size: vec3i) -> vec3i {
    return vec3i(1, size.x, size.x * size.y);
}

fn fx__brick(at: vec3i, size: vec3i) -> i32 {
    return fx__cell(at >> vec3u(2u), (size + fx__BRICK - 1) >> vec3u(2u));
}

// The eight cells around a point, whose coordinates are whole at the centres of cells.
struct fx__Cube {
    // The four with the lower z, and the other four.
    near: vec4i,
    far: vec4i,
    near_weights: vec4f,
    far_weights: vec4f,
}

fn fx__cube(point: vec3f, size: vec3i) -> fx__Cube {
    let inside = clamp(point, vec3f(0.0), vec3f(size - 1));
    let low = min(vec3i(inside), size - 2);
    return fx__cube_from(fx__cell(low, size), inside - vec3f(low), size);
}

fn fx__cube_from(cell: i32, share: vec3f, size: vec3i) -> fx__Cube {
    let near = cell + vec4i(0, 1, size.x, size.x + 1);
    let weights = vec2f(1.0 - share.x, share.x).xyxy * vec2f(1.0 - share.y, share.y).xxyy;
    return fx__Cube(near, near + size.x * size.y, weights * (1.0 - share.z), weights * share.z);
}
