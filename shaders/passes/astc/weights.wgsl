// Chooses ASTC's weights. A weight goes through three forms:
//
//   place    where a texel falls along its line, unquantised: 0 at the start and 1 at the end
//   step     the number of a quantisation level, from 0 to `Rate.top`; the block stores this
//   weight   what the decoder makes of the steps, from 0 to 64
//
// A rate may *shrink* the grid of weights, to spend the bits on precision. `SHRINKS` is false if none of a family does.

// How far, in steps, the first weights of a shrunk grid reach past the ends. The end levels then serve as many texels as the
// others do. It is tuned.
const OVERSHOOT = 0.9;

fn choose_weights(lines: array<Line, PARTS>, arrangement: Arrangement, trial: Trial, is_first: bool) -> Weights {
    var places = places_on(lines, arrangement);
    if !SHRINKS {
        var weights: Weights;
        for (var i = 0u; i < TEXELS; i++) {
            let chosen = quantised(places[i], trial);
            weights.steps[i] = chosen[0];
            weights.shown[i] = chosen[1];
        }
        return weights;
    }
    var grid = shrink(places, trial.axes);
    if is_first {
        grid = stretched(grid, trial.axes, 1.0 + OVERSHOOT / trial.top);
    }
    return quantise_grid(grid, trial);
}

// The step that is nearest to a place, and its weight. The levels are evenly spaced only within each half.
fn quantised(place: vec2f, trial: Trial) -> mat2x2f {
    let last = floor(0.5 * trial.top);
    let density = 64.0 * last / max(floor(last * trial.spacing), 1.0);
    let from_end = clamp(round(min(place, 1.0 - place) * density), vec2f(0.0), vec2f(last));
    let weight = floor(from_end * trial.spacing);
    let is_upper = place > vec2f(0.5);
    return mat2x2f(select(from_end, trial.top - from_end, is_upper), select(weight, 64.0 - weight, is_upper));
}

// Centres a grid on a half, and makes its range `span` long. The endpoints will move to suit.
fn stretched(grid: PerTexel, axes: array<Axis, 2>, span: f32) -> PerTexel {
    var low = grid[0];
    var high = grid[0];
    for (var i = 1u; i < TEXELS; i++) {
        let own = select(grid[0], grid[i], (i % SIDE < axes[0].size) & (i / SIDE < axes[1].size));
        low = min(low, own);
        high = max(high, own);
    }
    let scale = span / max(high - low, vec2f(0.05));
    var result: PerTexel;
    for (var i = 0u; i < TEXELS; i++) {
        result[i] = grid[i] * scale + (0.5 - 0.5 * (low + high) * scale);
    }
    return result;
}

// Neighbouring weights share texels, so each makes up for the rounding of those that were chosen before it.
fn quantise_grid(grid: PerTexel, trial: Trial) -> Weights {
    var weights: Weights;
    // The error so far of each weight in the row below, with what it took over from its right.
    var below: array<vec2f, SIDE>;
    for (var rows = SIDE; rows > 0u; rows--) {
        var right = vec2f(0.0);
        for (var columns = SIDE; columns > 0u; columns--) {
            let x = columns - 1u;
            let i = (rows - 1u) * SIDE + x;
            let across = trial.axes[0].links[x] * right;
            let chosen = quantised(grid[i] + across + trial.axes[1].links[rows - 1u] * below[x], trial);
            weights.steps[i] = chosen[0];
            weights.shown[i] = chosen[1];
            right = grid[i] - weights.shown[i] * (1.0 / 64.0);
            below[x] = right + across;
        }
    }
    weights.shown = infill(weights.shown, trial.axes);
    return weights;
}
