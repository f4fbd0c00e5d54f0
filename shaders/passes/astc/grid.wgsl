// Grids that have fewer weights than the block has texels.
//
// The decoder spreads a grid over the texels by bilinear interpolation ("Weight Infill" in the ASTC chapter of the Khronos
// Data Format Specification). That works on one axis and then the other, and so does its least-squares inverse. Each
// lane has a grid of its own size, which it holds at the top left of a `PerTexel`, so all sizes share one code.
//
// The decoder also rounds the product of the two shares to a sixteenth. That is left out, as it moves a weight by at most
// a 32nd of the difference between the diagonals of its four neighbours.

// One axis of a grid.
struct Axis {
    // How many weights it has.
    size: u32,
    // At `SIDE * texel + weight`: how much of the weight the texel takes. It is 0 if the weight's number is the higher.
    shares: array<f32, TEXELS>,
    // The normal equations are tridiagonal, and these are their factors L D Lᵀ: the entry of L that links each weight to
    // the next, and the inverse of D. Both are 0 past the last weight.
    links: array<f32, SIDE>,
    inverses: array<f32, SIDE>,
}

fn axis_of(size: u32) -> Axis {
    var shares: array<f32, TEXELS>;
    var own: array<f32, SIDE>;
    var links: array<f32, SIDE>;
    for (var texel = 0u; texel < SIDE; texel++) {
        let sixteenths = ((1024u + SIDE / 2u) / (SIDE - 1u) * texel * (size - 1u) + 32u) >> 6u;
        for (var weight = 0u; weight <= texel; weight++) {
            let share = max(1.0 - abs(f32(i32(sixteenths)) * (1.0 / 16.0) - f32(weight)), 0.0);
            shares[SIDE * texel + weight] = share;
            own[weight] += share * share;
            if weight > 0u {
                links[weight - 1u] += share * shares[SIDE * texel + weight - 1u];
            }
        }
    }
    var inverses: array<f32, SIDE>;
    var taken = 0.0;
    for (var weight = 0u; weight < SIDE; weight++) {
        inverses[weight] = select(0.0, 1.0 / (own[weight] - taken), weight < size);
        taken = links[weight] * links[weight] * inverses[weight];
        links[weight] *= inverses[weight];
    }
    return Axis(size, shares, links, inverses);
}

// The grid whose infill is nearest to these places.
fn shrink(places: PerTexel, axes: array<Axis, 2>) -> PerTexel {
    return shrink_rows(shrink_rows(places, axes[0]), axes[1]);
}

// The result is transposed, so that a second call does the columns.
fn shrink_rows(rows: PerTexel, axis: Axis) -> PerTexel {
    var result: PerTexel;
    for (var y = 0u; y < SIDE; y++) {
        var sums: array<vec2f, SIDE>;
        for (var weight = 0u; weight < SIDE; weight++) {
            var sum = rows[SIDE * y + weight] * axis.shares[SIDE * weight + weight];
            for (var texel = weight + 1u; texel < SIDE; texel++) {
                sum += rows[SIDE * y + texel] * axis.shares[SIDE * texel + weight];
            }
            if weight > 0u {
                sum -= sums[weight - 1u] * axis.links[weight - 1u];
            }
            sums[weight] = sum;
        }
        for (var after = SIDE; after > 0u; after--) {
            var value = sums[after - 1u] * axis.inverses[after - 1u];
            if after < SIDE {
                value -= result[SIDE * after + y] * axis.links[after - 1u];
            }
            result[SIDE * (after - 1u) + y] = value;
        }
    }
    return result;
}

fn infill(grid: PerTexel, axes: array<Axis, 2>) -> PerTexel {
    var weights = infill_rows(infill_rows(grid, axes[0]), axes[1]);
    for (var i = 0u; i < TEXELS; i++) {
        weights[i] = floor(weights[i] + 0.5);
    }
    return weights;
}

// The result is transposed. The first texel is always just the first weight.
fn infill_rows(rows: PerTexel, axis: Axis) -> PerTexel {
    var result: PerTexel;
    for (var y = 0u; y < SIDE; y++) {
        result[y] = rows[SIDE * y];
        for (var texel = 1u; texel < SIDE; texel++) {
            var sum = rows[SIDE * y] * axis.shares[SIDE * texel];
            for (var weight = 1u; weight <= texel; weight++) {
                sum += rows[SIDE * y + weight] * axis.shares[SIDE * texel + weight];
            }
            result[SIDE * texel + y] = sum;
        }
    }
    return result;
}

// The energy of a block in each product of two `SHAPES`, which are orthonormal polynomials. `KEPT` says what share of each
// shape a row of some number of weights can make. Both come from `spectrum.rs`. `lengths` are those of each texel's line.
fn spectrum_of(places: PerTexel, lengths: PerTexel) -> array<f32, TEXELS> {
    var offsets: PerTexel;
    for (var i = 0u; i < TEXELS; i++) {
        offsets[i] = (places[i] - 0.5) * lengths[i];
    }
    var amounts = shapes_in_rows(shapes_in_rows(offsets));
    var energies: array<f32, TEXELS>;
    for (var i = 0u; i < TEXELS; i++) {
        energies[i] = plane_sum(amounts[i] * amounts[i]);
    }
    return energies;
}

// The result is transposed. A shape of even degree is symmetric and one of odd degree antisymmetric, which halves the work.
fn shapes_in_rows(rows: PerTexel) -> PerTexel {
    var result: PerTexel;
    for (var y = 0u; y < SIDE; y++) {
        for (var shape = 0u; shape < SIDE; shape++) {
            for (var x = 0u; x < (SIDE + 1u) / 2u; x++) {
                let own = rows[SIDE * y + x];
                let opposite = rows[SIDE * y + SIDE - 1u - x];
                let pair = select(own + opposite, own - opposite, shape % 2u == 1u);
                let term = select(pair, own, 2u * x + 1u == SIDE) * SHAPES[SIDE * shape + x];
                result[SIDE * shape + y] = select(result[SIDE * shape + y] + term, term, x == 0u);
            }
        }
    }
    return result;
}

// It takes the shapes to be lost independently, which is nearly so. Every grid keeps a constant and a ramp.
fn shrinking_error(spectrum: array<f32, TEXELS>, grid: vec2u) -> f32 {
    var error = 0.0;
    for (var i = 0u; i < TEXELS; i++) {
        if i % SIDE > 1u || i / SIDE > 1u {
            error += spectrum[i] * (1.0 - KEPT[SIDE * (grid.x - 2u) + i % SIDE] * KEPT[SIDE * (grid.y - 2u) + i / SIDE]);
        }
    }
    return error;
}
