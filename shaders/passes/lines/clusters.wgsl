// Reduces a block to a few clusters of colour. How well a pattern suits it then follows from how many texels of each cluster
// are in each partition, which takes one multiply-add for each texel.

const CLUSTERS = 4u;
// The bits of a `Members` that stand for a texel.
const ALL = Members(0xffffffffu >> (32u - min(TEXELS, 32u)), select(0u, 0xffffffffu >> ((64u - TEXELS) % 32u), TEXELS > 32u));

// More than a block's texels. A *tally* is a float with a digit in this base for each cluster but the first.
const BASE = 128.0;

struct Clusters {
    // The tally of each texel by itself, and of all.
    tallies: array<f32, TEXELS>,
    total: f32,
    // At `CLUSTERS * a + b`: the squared distance between two centres.
    gaps: array<f32, CLUSTERS * CLUSTERS>,
}

// The first cluster grows from the point that is farthest from the mean, and each other from the one that is farthest from
// those before it. A texel joins the nearest.
fn cluster(points: Points) -> Clusters {
    var distances: array<f32, TEXELS>;
    for (var i = 0u; i < TEXELS; i++) {
        distances[i] = dot(points[i], points[i]);
    }
    var tallies: array<f32, TEXELS>;
    for (var own = 0u; own < CLUSTERS; own++) {
        var farthest = distances[0];
        var seed = points[0];
        for (var i = 1u; i < TEXELS; i++) {
            seed = select(seed, points[i], distances[i] > farthest);
            farthest = max(farthest, distances[i]);
        }
        for (var i = 0u; i < TEXELS; i++) {
            let distance = dot(points[i] - seed, points[i] - seed);
            tallies[i] = select(tallies[i], tally_of(own), distance < distances[i]);
            distances[i] = select(min(distance, distances[i]), distance, own == 0u);
        }
    }

    var total = 0.0;
    var centres: array<vec3f, CLUSTERS>;
    for (var i = 0u; i < TEXELS; i++) {
        total += tallies[i];
        for (var own = 1u; own < CLUSTERS; own++) {
            centres[own] += points[i] * f32(tallies[i] == tally_of(own));
        }
    }
    // The points sum to 0.
    centres[0] = -(centres[1] + centres[2] + centres[3]);
    let sizes = sizes_in(total, f32(TEXELS));
    var gaps: array<f32, CLUSTERS * CLUSTERS>;
    for (var own = 0u; own < CLUSTERS; own++) {
        centres[own] /= max(sizes[own], 1.0);
        for (var earlier = 0u; earlier < own; earlier++) {
            gaps[CLUSTERS * earlier + own] = dot(centres[own] - centres[earlier], centres[own] - centres[earlier]);
        }
    }
    return Clusters(tallies, total, gaps);
}

fn tally_of(cluster: u32) -> f32 {
    return vec4f(0.0, 1.0, BASE, BASE * BASE)[cluster];
}

// How many of some `texels` are in each cluster.
fn sizes_in(tally: f32, texels: f32) -> vec4f {
    let above = floor(tally * vec2f(1.0 / BASE, 1.0 / (BASE * BASE)));
    let later = vec3f(tally - BASE * above.x, above.x - BASE * above.y, above.y);
    return vec4f(texels - later.x - later.y - later.z, later);
}

fn count(members: Members) -> f32 {
    let each = countOneBits(members & ALL);
    return f32(i32(each.x + each.y));
}

// What `split_error` would give if each texel were at its cluster's centre.
fn clustered_error(clusters: Clusters, arrangement: Arrangement) -> f32 {
    var error = 0.0;
    var rest = sizes_in(clusters.total, f32(TEXELS));
    for (var part = 1u; part < PARTS; part++) {
        let members = members_of(arrangement, part);
        // Two sums, as each addition must wait for the one before.
        var tallies = vec2f(0.0);
        for (var i = 0u; i < TEXELS; i++) {
            tallies[i % 2u] += clusters.tallies[i] * f32(has(members, i));
        }
        let sizes = sizes_in(tallies.x + tallies.y, count(members));
        error += weighted_error(clusters, sizes, count(members));
        rest -= sizes;
    }
    return error + weighted_error(clusters, rest, count(members_of(arrangement, 0u)));
}

// For points with these weights, the trace of the scatter matrix is a sum over their pairs, and its minors a sum over their
// triangles.
fn weighted_error(clusters: Clusters, sizes: vec4f, total: f32) -> f32 {
    var pairs = 0.0;
    var triangles = 0.0;
    for (var b = 1u; b < CLUSTERS; b++) {
        for (var a = 0u; a < b; a++) {
            let ab = clusters.gaps[CLUSTERS * a + b];
            pairs += sizes[a] * sizes[b] * ab;
            for (var c = b + 1u; c < CLUSTERS; c++) {
                let ac = clusters.gaps[CLUSTERS * a + c];
                let along = 0.5 * (ab + ac - clusters.gaps[CLUSTERS * b + c]);
                triangles += sizes[a] * sizes[b] * (sizes[c] * (ab * ac - along * along));
            }
        }
    }
    return line_error(triangles * (1.0 / total), pairs * (1.0 / total));
}
