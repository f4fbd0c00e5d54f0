// The first half of going to a coarser level: sums what the equations lack over 2x2 cells in y and z. x is left to
// `narrow.wgsl`, so that every load here is of neighbouring words.
// @include fluid/poisson

// The sums, and then whether any of the cells is open.
@group(0) @binding(4) var<storage, read_write> rows: array<f32>;

fn fx_run(id: vec3u) {
    let size = vec3i(args.size);
    var sum = 0.0;
    var open = 0.0;
    for (var row = 0; row < 4; row++) {
        let wanted = vec2i(id.yz) * 2 + vec2i(row % 2, row / 2);
        let at = vec3i(i32(id.x), min(wanted, size.yz - 1));
        sum += imbalance(at).x * f32(all(wanted < size.yz));
        if args.has_solids != 0u {
            open = max(open, terms[fx__planes(fx__cell(at, size), size).y]);
        }
    }
    let own = fx__planes(fx__cell(vec3i(id), vec3i(fx_grid)), vec3i(fx_grid));
    rows[own.x] = sum;
    rows[own.y] = open;
}
