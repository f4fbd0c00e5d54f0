// Keeps only a picture's local detail, at an even contrast, so that fire that dims and smoke that thins are not taken to
// move. The first half takes away the local mean. The second divides by the local root mean square of what is left.

@group(0) @binding(1) var<uniform> is_second_half: u32;
@group(0) @binding(2) var<storage> shown: array<f32>;
// Of `shown`, and then of `squares`.
@group(0) @binding(3) var<storage> mean: array<f32>;
@group(0) @binding(4) var<storage, read_write> detail: array<f32>;
@group(0) @binding(5) var<storage, read_write> squares: array<f32>;

// Detail that is fainter than this is not made stronger, as it may be rounding.
const FAINT = 0.008;

fn fx_run(id: vec3u) {
    let own = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    if is_second_half == 0u {
        let left = shown[own] - mean[own];
        detail[own] = left;
        squares[own] = left * left;
    } else {
        detail[own] *= inverseSqrt(mean[own] + FAINT * FAINT);
    }
}
