// Runs Shadertoy's buffers as a grid with a site for each pixel. `State` and `toy_buffer` are written for each shader.

// Returns `fragCoord`.
fn toy_begin_site(site: Site, p: Params) -> vec2f {
    toy = toy_Moment(vec2f(site.size.xy), (f32(site.step) + 0.5) * site.step_seconds, site.step_seconds, i32(site.step), p.mouse);
    toy_grid = site.size.xy;
    glsl_pixel = 1.0;
    return vec2f(vec2i(site.index.x, site.size.y - 1 - site.index.y)) + 0.5;
}

// Every site keeps the time and the grid's size, so that the Image has the same clock as the buffers.
fn toy_stamped(site: Site) -> State {
    var state = fx_state(site.index);
    state.clock = vec4i(site.size.xy, toy.frame, bitcast<i32>(toy.interval));
    return state;
}

fn toy_follow_clock() {
    let clock = fx_state(vec3i(0)).clock;
    toy_grid = clock.xy;
    toy.frame = clock.z;
    toy.interval = bitcast<f32>(clock.w);
    toy.time = (f32(toy.frame) + 0.5) * toy.interval;
}

var<private> toy_grid: vec2i;

// A buffer keeps no mip levels, so a texel of one is the mean of up to 4x4 of the pixels under it.
fn toy_buffer_texel(buffer: i32, texel: vec2i, level: i32) -> vec4f {
    if level == 0 {
        return toy_buffer(buffer, texel);
    }
    let width = 1i << u32(level);
    let taps = min(width, 4);
    var sum = vec4f(0.0);
    for (var tap = 0; tap < taps * taps; tap++) {
        sum += toy_buffer(buffer, texel * width + (2 * vec2i(tap % taps, tap / taps) + 1) * width / (2 * taps));
    }
    return sum / f32(taps * taps);
}
