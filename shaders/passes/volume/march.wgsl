// Draws a fluid: marches one ray for each pixel through the box, from the front, until it is hidden or has left.
// @include volume/look volume/lights

@group(0) @binding(6) var<storage> fx__nearness: array<f32>;
// For six-way light, two more planes follow: the light from the positive sides, and from the negative ones.
@group(0) @binding(7) var<storage> fx__lights: array<u32>;
// At half the resolution: the brightness of the fire's light, and then its red, green and blue.
@group(0) @binding(8) var<storage> fx__glow: array<f32>;
// Eight planes: premultiplied colour, alpha, emitted light and height. Each map of six-way light adds four.
@group(0) @binding(9) var<storage, read_write> fx__plate: array<f32>;

// In cells.
struct fx__Ray {
    origin: vec3f,
    direction: vec3f,
    // Where it enters the box, and where it leaves.
    span: vec2f,
}

// What a ray has gathered so far.
struct fx__Seen {
    // The share of what is behind that still shows.
    clear: f32,
    color: vec3f,
    emitted: vec3f,
    // The fire's light that the smoke has scattered, before it is given a hue.
    firelit: vec3f,
    // The distance along the ray, summed with the share that was hidden there as its weight.
    distance: f32,
    // The light from each side, summed in the same way.
    positive: vec3f,
    negative: vec3f,
}

const fx__OPAQUE = 0.01;
// In cells. A step is longest in thin gas.
const fx__LONGEST_STEP = 1.4;
const fx__SHORTEST_STEP = 0.4;
// The most optical depth that one long step may add.
const fx__ABRUPT = 0.5;

fn fx_run(id: vec3u) {
    let pixel = id.xy + fx__args.first.xy;
    let size = vec3i(fx__args.state_size);
    let scene = fx__scene(fx__args.t);
    let ray = fx__ray(pixel, scene);
    var seen = fx__Seen(1.0, vec3f(0.0), vec3f(0.0), vec3f(0.0), 0.0, vec3f(0.0), vec3f(0.0));
    var along = ray.span.x;
    var stride = fx__LONGEST_STEP;
    // How many more steps are short whatever they find.
    var careful = 0.0;
    let end = select(ray.span.y, along, fx__has_failed());
    while (along < end) & (seen.clear > fx__OPAQUE) {
        let point = ray.origin + ray.direction * along;
        if fx__nearness[fx__brick(clamp(vec3i(point + 0.5), vec3i(0), size - 1), size)] > 0.0 {
            let cube = fx__cube(fx__ruffled(point, scene), size);
            let look = fx__look_at(point, fx__gas_in(cube));
            let thickness = look.density * (1.0 / f32(size.y));
            var next = max(fx__LONGEST_STEP / (1.0 + 5.0 * thickness), fx__SHORTEST_STEP);
            if (thickness * stride > fx__ABRUPT) & (stride > 1.5 * fx__SHORTEST_STEP) {
                // A long step into thick gas would show as a contour line, so it is taken again in short ones.
                along -= 0.7 * stride;
                careful = 3.0;
                next = fx__SHORTEST_STEP;
            } else {
                fx__gather(&seen, look, cube, along, stride, scene);
                careful -= 1.0;
                next = select(next, fx__SHORTEST_STEP, careful > 0.0);
                along += 0.5 * (stride + next);
            }
            stride = next;
        } else {
            // The bricks beside any gas are marked too, so this cannot pass over it.
            along += 3.0;
        }
    }

    let alpha = 1.0 - seen.clear;
    let surface = ray.origin + ray.direction * (seen.distance / max(alpha, 1e-6));
    let hue = fx__fire_hue(surface) * clamp(scene.firelight, 0.0, 1e3);
    let toward_viewer = dot(0.5 * vec3f(size) - surface, ray.direction) / f32(size.y);
    let index = i32(pixel.y * fx__args.picture.x + pixel.x);
    // What little is left after an early end counts as hidden.
    fx__keep(index, 0, vec4f(seen.color, alpha) / max(1.0 - fx__OPAQUE, alpha));
    fx__keep(index, 4, vec4f(seen.emitted + seen.firelit * hue, 0.5 + toward_viewer));
    if fx__args.has_six_way != 0u {
        fx__keep(index, 8, vec4f(seen.positive, alpha));
        fx__keep(index, 12, vec4f(seen.negative, alpha));
    }
    let at = clamp(vec3i(surface), vec3i(0), size - 1);
    fx__report(fx__is_broken, vec3i(at.x, size.y - 1 - at.y, at.z));
}

// The camera is orthographic.
fn fx__ray(pixel: vec2u, scene: fx_Scene) -> fx__Ray {
    let size = vec3f(fx__args.state_size);
    let picture = vec2f(fx__args.picture);
    let pos = ((vec2f(pixel) + 0.5) / picture - fx__args.pivot) * vec2f(fx__args.aspect, -1.0) / max(scene.zoom, 1e-3);
    let angle = radians(clamp(scene.elevation, -90.0, 90.0));
    let up = vec3f(0.0, cos(angle), -sin(angle));
    // No component is zero, so that it meets each pair of the box's sides.
    let direction = vec3f(0.0, -sin(angle), -cos(angle)) + 1e-6;
    let anchor = clamp(scene.anchor, vec3f(-1e3), vec3f(1e3));
    let origin = (anchor + vec3f(pos.x, 0.0, 0.0) + up * pos.y) * size.y + vec3f(0.5, 0.0, 0.5) * size - 0.5;
    let low = (-0.5 - origin) / direction;
    let high = (size - 0.5 - origin) / direction;
    let entry = min(low, high);
    let exit = max(low, high);
    let start = max(entry.x, max(entry.y, entry.z));
    return fx__Ray(origin + direction * start, direction, vec2f(0.0, min(exit.x, min(exit.y, exit.z)) - start));
}

fn fx__ruffled(point: vec3f, scene: fx_Scene) -> vec3f {
    let size = vec3f(fx__args.state_size);
    var moved = point;
    if scene.grain > 0.0 {
        let pos = (point + 0.5 - vec3f(0.5, 0.0, 0.5) * size) * (1.0 / size.y);
        let noise = fx_jumble((pos - scene.grain_centre) * (1.0 / max(scene.grain_size, 1e-3)), fx__args.seed);
        // Any farther, and it could reach a brick that was skipped.
        moved += noise * min(scene.grain * size.y, 2.0);
    }
    return moved;
}

fn fx__gas_in(cube: fx__Cube) -> vec2f {
    var levels = vec2f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        levels += fx__gas_levels(fx__volume[cube.near[corner]]) * cube.near_weights[corner];
        levels += fx__gas_levels(fx__volume[cube.far[corner]]) * cube.far_weights[corner];
    }
    return fx__levels_to_gas(levels);
}

// Adds `stride` cells of gas that looks so.
fn fx__gather(seen: ptr<function, fx__Seen>, look: fx_Look, cube: fx__Cube, along: f32, stride: f32, scene: fx_Scene) {
    let cell = 1.0 / f32(fx__args.state_size.y);
    let depth = look.density * stride * cell;
    let hidden = (*seen).clear * (1.0 - exp(-depth));
    // Within the step, the gas in front dims the light of the gas behind.
    let glowing = select(hidden / max(depth, 1e-3), (*seen).clear, depth < 1e-3);
    (*seen).emitted += look.emissive * (glowing * stride * cell);
    if hidden > 0.0 {
        let lights = fx__lights_in(cube, 0u);
        let daylight = select(vec3f(1.0), scene.sun_color * lights.x + scene.sky_color * lights.y, scene.lit);
        (*seen).color += look.color * daylight * hidden;
        (*seen).firelit += look.color * (lights.z * hidden);
        (*seen).distance += along * hidden;
        (*seen).clear -= hidden;
        if fx__args.has_six_way != 0u {
            (*seen).positive += fx__lights_in(cube, 1u) * hidden;
            (*seen).negative += fx__lights_in(cube, 2u) * hidden;
        }
    }
}

fn fx__lights_in(cube: fx__Cube, plane: u32) -> vec3f {
    let start = i32(plane * fx__args.state_size.x * fx__args.state_size.y * fx__args.state_size.z);
    var levels = vec3f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        levels += fx__light_levels(fx__lights[cube.near[corner] + start]) * cube.near_weights[corner];
        levels += fx__light_levels(fx__lights[cube.far[corner] + start]) * cube.far_weights[corner];
    }
    return levels * levels * (1.0 / (fx__LIGHT_LEVELS * fx__LIGHT_LEVELS));
}

// Its channels sum to 1.
fn fx__fire_hue(point: vec3f) -> vec3f {
    let half = (vec3i(fx__args.state_size) + 1) >> vec3u(1u);
    let cube = fx__cube(0.5 * point - 0.25, half);
    var light = vec3f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let near = fx__planes(cube.near[corner] + half.x * half.y * half.z, half);
        let far = near + half.x * half.y;
        light += vec3f(fx__glow[near.x], fx__glow[near.y], fx__glow[near.z]) * cube.near_weights[corner];
        light += vec3f(fx__glow[far.x], fx__glow[far.y], fx__glow[far.z]) * cube.far_weights[corner];
    }
    return light / (light.r + light.g + light.b + 1e-7);
}

fn fx__keep(index: i32, first_plane: i32, values: vec4f) {
    for (var plane = 0; plane < 4; plane++) {
        fx__plate[index + (first_plane + plane) * i32(fx__args.picture.x * fx__args.picture.y)] = values[plane];
    }
}
