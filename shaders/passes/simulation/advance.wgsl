// Runs one pass of a `@grid` effect at every site. `fx__pass` and `fx__store` are written for each effect.
// @include simulation/hook

@group(0) @binding(4) var<storage, read_write> fx__after: array<u32>;
@group(0) @binding(6) var<storage> fx__state: array<u32>;

fn fx_run(id: vec3u) {
    let size = vec3i(fx__args.state_size);
    let at = vec3i(id + fx__args.first);
    // A grid of one side is folded into rows, which threads can share.
    let is_line = size.y * size.z == 1;
    let index = vec3i(at.x + at.y * select(0, i32(fx_grid.x), is_line), select(at.y, 0, is_line), at.z);
    if (index.x < size.x) & !fx__has_failed() {
        let number = (index.z * size.y + index.y) * size.x + index.x;
        fx__report(fx__store(number, size.x * size.y * size.z, fx__pass(fx__site(index))), index);
    }
}
