// What all the kernels that call a simulation's own functions share. They are linked after the artist's file, so every
// name in them is a reserved one.
// @include faults

struct fx__Moment {
    state_size: vec3u,
    step: u32,
    // A large grid takes several dispatches. This is where this one starts.
    first: vec3u,
    seed: u32,
    // The picture that a fluid is drawn into, its pivot, and the frame's width over its height.
    picture: vec2u,
    pivot: vec2f,
    aspect: f32,
    t: f32,
    dt: f32,
    seconds: f32,
    wraps: u32,
    has_floor: u32,
    has_six_way: u32,
    iteration_limit: u32,
    two: u32,
}

@group(0) @binding(1) var<uniform> fx__args: fx__Moment;
@group(0) @binding(2) var<storage> fx__parameters: array<u32>;
// The first fault: its verdict plus four times its step, and the number of its site. Any site that fails may write it.
@group(0) @binding(3) var<storage, read_write> fx__alarm: array<u32>;

fn fx__site(index: vec3i) -> fx_Site {
    // Binding 5 is always bound, though only the library reads it.
    _ = fx__inputs[0];
    var site: fx_Site;
    site.index = index;
    site.size = vec3i(fx__args.state_size);
    let size = vec3f(site.size);
    site.fraction = (vec3f(index) + 0.5) * (1.0 / size);
    site.pos = (site.fraction - vec3f(0.5, 1.0, 0.5)) * size * (vec3f(1.0, -1.0, 1.0) / size.y);
    site.step = fx__args.step;
    site.t = fx__args.t;
    site.dt = fx__args.dt;
    site.step_seconds = fx__args.seconds;
    site.age = f32(site.step) * site.dt;
    site.seed = fx__args.seed;
    return site;
}

// Once a simulation has failed, more work would only take time, and hide where it began.
fn fx__has_failed() -> bool {
    return fx__alarm[0] != 0u;
}

fn fx__report(has_nan: bool, index: vec3i) {
    let verdict = fx__verdict(has_nan);
    if verdict != 0u {
        let size = vec3i(fx__args.state_size);
        fx__alarm[0] = verdict + 4u * fx__args.step;
        fx__alarm[1] = u32((index.z * size.y + index.y) * size.x + index.x);
    }
}
