// Ways for a shape to die other than fading. `amount` runs from 0, whole, to 1, gone.

/// Eats holes in a shape, thin parts first. `grain` is noise in -1..1, and `depth` the shape's half-width.
fn fx_erode(d: f32, grain: f32, amount: f32, depth: f32) -> f32 {
    let gone = saturate(amount);
    return d + gone * 1.05 * depth * (1.0 + 2.0 * (1.0 - gone) * clamp(1.6 * grain, -0.45, 1.0));
}

/// A mask that burns away the low parts of `grain` first: x is what is left, and y its glowing rim.
fn fx_dissolve(grain: f32, amount: f32, rim: f32) -> vec2f {
    let above = saturate(0.5 + 0.7 * grain) - mix(-rim - 0.04, 1.0, saturate(amount));
    let left = fx_linear(0.0, 0.04, above);
    return vec2f(left, left * fx_linear(rim + 0.04, 0.0, above));
}

/// Breaks a shape into shards about `size` wide, which shrink apart, each in its own time.
fn fx_shatter(d: f32, p: vec2f, size: f32, amount: f32, seed: u32) -> f32 {
    let cell = fx_cells(p / size, 0.9, seed);
    let gap = saturate(amount) * fx_between(cell.id, 0u, 0.75, 1.6) - 0.05;
    return select(d, max(d, (gap - cell.border) * size), amount > 0.0);
}
