// At half the resolution: how much gas lies between each cell and the sun, and how much of the sky it sees.
// @include volume/rays

@group(0) @binding(1) var<uniform> full_size: vec3u;
@group(0) @binding(2) var<storage> field: array<f32>;
@group(0) @binding(3) var<storage> nearness: array<f32>;
@group(0) @binding(4) var<storage> lighting: array<f32>;
// The optical depth toward the sun, and then the share of the sky.
@group(0) @binding(5) var<storage, read_write> shadows: array<f32>;

// The sky's light is scattered on its way in, and so goes deeper than a straight ray would.
const SKY_DENSITY = 0.3;

fn fx_run(id: vec3u) {
    let size = vec3i(fx_grid);
    let at = vec3i(id);
    let own = fx__planes(fx__cell(at, size), size);
    var depth = 0.0;
    var sky = 1.0;
    if nearness[fx__brick(2 * at, vec3i(full_size))] > 0.0 {
        // The field is for one cell of the full grid, which is half of one here.
        let scale = 2.0 * lighting[3];
        let longest = f32(max(size.x, max(size.y, size.z)));
        let sun = vec3f(lighting[0], lighting[1], lighting[2]);
        for (var start = 0.0; start < 0.75 * longest; start += 1.0 + 0.12 * start) {
            let stride = 1.0 + 0.12 * start;
            depth += scale * stride * density_beside(at, sun * (start + 0.5 * stride));
        }
        sky = 0.0;
        for (var way = 0; way < 8; way++) {
            var hidden = 0.0;
            for (var start = 1.0; start < 0.25 * longest; start += 1.0 + 0.4 * start) {
                let stride = 1.0 + 0.4 * start;
                hidden += stride * density_about(at, SKY[way].xyz * (start + 0.5 * stride));
            }
            sky += SKY[way].w * exp(-SKY_DENSITY * scale * hidden);
        }
    }
    shadows[own.x] = depth;
    shadows[own.y] = sky;
}
