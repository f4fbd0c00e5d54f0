// Which of a cell's six faces let gas through. The including kernel has `terms`, whose second plane is 1 in open cells
// and 0 in solid ones, and `args.has_floor` and `args.has_solids`.
// @include fluid/lattice

// 1 or 0, for the lower face on each axis and the upper one.
struct Faces {
    low: vec3f,
    high: vec3f,
}

fn open_faces(at: vec3i, size: vec3i) -> Faces {
    var faces = Faces(vec3f(1.0, f32((at.y > 0) | (args.has_floor == 0u)), 1.0), vec3f(1.0));
    if args.has_solids != 0u {
        let own = fx__planes(fx__cell(at, size), size).y;
        let to = fx__strides(size);
        let below = vec3f(terms[own - to.x], terms[own - to.y], terms[own - to.z]);
        let above = vec3f(terms[own + to.x], terms[own + to.y], terms[own + to.z]);
        faces.low *= terms[own] * select(below, vec3f(1.0), at == vec3i(0));
        faces.high *= terms[own] * select(above, vec3f(1.0), at == size - 1);
    }
    return faces;
}
