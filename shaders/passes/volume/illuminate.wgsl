// The light at each cell that is near gas. Close shadows are found here, and distant ones come from half the resolution.
// @include volume/rays volume/lights

@group(0) @binding(2) var<storage> field: array<f32>;
@group(0) @binding(3) var<storage> nearness: array<f32>;
@group(0) @binding(4) var<storage> lighting: array<f32>;
@group(0) @binding(5) var<storage> shadows: array<f32>;
// The brightness of the fire's light.
@group(0) @binding(6) var<storage> glow: array<f32>;
@group(0) @binding(7) var<storage, read_write> lights: array<u32>;

// How many cells toward the sun are measured here.
const CLOSE = 3;
// The length, in heights of the box, over which a point gathers the fire's light.
const FIRE_REACH = 0.04;

fn fx_run(id: vec3u) {
    let size = vec3i(fx_grid);
    let at = vec3i(id);
    if nearness[fx__brick(at, size)] > 0.0 {
        let half = (size + 1) >> vec3u(1u);
        let planes = half.x * half.y * half.z;
        let sun = vec3f(lighting[0], lighting[1], lighting[2]);
        var depth = 0.0;
        for (var step = 0; step < CLOSE; step++) {
            depth += density_beside(at, sun * (f32(step) + 0.5));
        }
        let beyond = fx__cube(0.5 * (vec3f(at) + sun * f32(CLOSE)) - 0.25, half);
        depth = depth * lighting[3] + shadow_at(beyond, 0);
        let sunlight = fx__reaching(depth, lighting[4]);

        var open = 0.0;
        for (var way = 0; way < 8; way++) {
            open += SKY[way].w / (1.0 + 0.6 * lighting[3] * density_about(at, SKY[way].xyz * 1.7));
        }
        let here = fx__cube(0.5 * vec3f(at) - 0.25, half);
        let fire = glow_at(here, 0) * (FIRE_REACH * f32(size.y));
        lights[fx__cell(at, size)] = fx__pack_lights(vec3f(sunlight, open * shadow_at(here, planes), fire));
    }
}

fn shadow_at(cube: fx__Cube, plane: i32) -> f32 {
    let near = cube.near + plane;
    let far = cube.far + plane;
    return dot(vec4f(shadows[near.x], shadows[near.y], shadows[near.z], shadows[near.w]), cube.near_weights)
        + dot(vec4f(shadows[far.x], shadows[far.y], shadows[far.z], shadows[far.w]), cube.far_weights);
}

fn glow_at(cube: fx__Cube, plane: i32) -> f32 {
    let near = cube.near + plane;
    let far = cube.far + plane;
    return dot(vec4f(glow[near.x], glow[near.y], glow[near.z], glow[near.w]), cube.near_weights)
        + dot(vec4f(glow[far.x], glow[far.y], glow[far.z], glow[far.w]), cube.far_weights);
}
