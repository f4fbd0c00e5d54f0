// The pressure equation at one level of the multigrid: over a cell's open faces, the sum of each neighbour's pressure
// less its own must equal its term. The pressure is zero on the box's open sides.
// @include fluid/faces

struct Level {
    size: vec3u,
    has_floor: u32,
    // One over the distance from the last cell's centre to the side of the box, in cells.
    far_weight: vec3f,
    has_solids: u32,
    // The share of its error that a sweep takes out of each cell.
    gain: f32,
}

@group(0) @binding(1) var<uniform> args: Level;
@group(0) @binding(2) var<storage> terms: array<f32>;
@group(0) @binding(3) var<storage> pressure: array<f32>;

// A closed face is given this weight, so that pressure is defined inside solids and varies smoothly into them.
const LEAK = 1e-3;

// What a cell's equation lacks, and the weight of its own pressure in that.
fn imbalance(at: vec3i) -> vec2f {
    let size = vec3i(args.size);
    let cell = fx__cell(at, size);
    let to = fx__strides(size);
    let is_first = at == vec3i(0);
    let is_last = at == size - 1;
    let below = select(vec3f(pressure[cell - to.x], pressure[cell - to.y], pressure[cell - to.z]), vec3f(0.0), is_first);
    let above = select(vec3f(pressure[cell + to.x], pressure[cell + to.y], pressure[cell + to.z]), vec3f(0.0), is_last);
    // A side of the box is half a cell from the first centre.
    let low = select(vec3f(1.0), vec3f(2.0, select(2.0, LEAK, args.has_floor != 0u), 2.0), is_first);
    let high = select(vec3f(1.0), args.far_weight, is_last);
    // x is summed last, as the rest is the same along a row.
    var weight = (low.x + high.x) + ((low.y + high.y) + (low.z + high.z));
    var around = dot(below + above, vec3f(1.0));
    if args.has_solids != 0u {
        let faces = open_faces(at, size);
        let open_low = max(faces.low, vec3f(LEAK));
        let open_high = max(faces.high, vec3f(LEAK));
        weight = dot(low, open_low) + dot(high, open_high);
        around = dot(below, open_low) + dot(above, open_high);
    }
    return vec2f(terms[cell] - around + weight * pressure[cell], weight);
}
