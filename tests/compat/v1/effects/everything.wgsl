//! Calls everything in the library of version 1. Each column of pixels shows one result.
//! @tags test
//! @frame 93 8 @pivot 0.5 0.5 @frames 1 @fps 10 @loop @samples 1 @shutter 0 @depth 0.01 @normalY up @glow 2 0.5

struct Params {
    /// A number. @default 0.5 @range 0..1
    amount: f32,
    /// @default 1 2
    pair: vec2i,
    /// @default #ff8030 @color
    tint: vec3f,
    /// @default true
    shows: bool,
}

// These take one type each, so a result or a field cannot change its type unnoticed.
fn of_f32(x: f32) -> f32 { return x; }
fn of_u32(x: u32) -> f32 { return f32(x % 7u); }
fn of_vec2f(x: vec2f) -> f32 { return dot(x, vec2f(0.7, 0.3)); }
fn of_vec3f(x: vec3f) -> f32 { return dot(x, vec3f(0.5, 0.3, 0.2)); }
fn of_vec4f(x: vec4f) -> f32 { return dot(x, vec4f(0.4, 0.3, 0.2, 0.1)); }

fn of_fx_Cell(x: fx_Cell) -> f32 {
    var sum = 0.0;
    sum += of_vec2f(x.to_centre);
    sum += of_f32(x.border);
    sum += of_u32(x.id);
    return sum;
}

fn of_Pixel(x: Pixel) -> f32 {
    var sum = 0.0;
    sum += of_vec2f(x.uv);
    sum += of_vec2f(x.pos);
    sum += of_f32(x.aa);
    sum += of_vec2f(x.size);
    sum += of_f32(x.t);
    sum += of_f32(x.time);
    sum += of_u32(x.frame);
    sum += of_u32(x.frames);
    sum += of_u32(x.seed);
    return sum;
}

fn of_Sample(x: Sample) -> f32 {
    var sum = 0.0;
    sum += of_vec3f(x.color);
    sum += of_f32(x.alpha);
    sum += of_vec3f(x.emissive);
    sum += of_f32(x.height);
    sum += of_f32(x.roughness);
    sum += of_f32(x.metallic);
    sum += of_f32(x.occlusion);
    return sum;
}

fn of_fx_Emitter(x: fx_Emitter) -> f32 {
    var sum = 0.0;
    sum += of_vec2f(x.origin);
    sum += of_vec2f(x.scatter);
    sum += of_f32(x.angle);
    sum += of_f32(x.spread);
    sum += of_vec2f(x.speed);
    sum += of_vec2f(x.birth);
    sum += of_vec2f(x.life);
    sum += of_vec2f(x.size);
    sum += of_f32(x.drag);
    sum += of_vec2f(x.gravity);
    sum += of_u32(x.seed);
    return sum;
}

fn of_fx_Particle(x: fx_Particle) -> f32 {
    var sum = 0.0;
    sum += of_vec2f(x.pos);
    sum += of_vec2f(x.velocity);
    sum += of_f32(x.age);
    sum += of_f32(x.size);
    sum += of_f32(x.random);
    return sum;
}

fn of_fx_Path(x: fx_Path) -> f32 {
    var sum = 0.0;
    sum += of_f32(x.distance);
    sum += of_f32(x.along);
    sum += of_f32(x.side);
    return sum;
}

fn of_fx_Cloud(x: fx_Cloud) -> f32 {
    var sum = 0.0;
    sum += of_f32(x.distance);
    sum += of_f32(x.depth);
    sum += of_vec3f(x.normal);
    sum += of_f32(x.value);
    return sum;
}

fn result(px: Pixel) -> f32 {
    let u = px.uv.y;
    let p = vec2f(1.3 * u - 0.4, 0.9 - u);
    let c = vec3f(u, 0.4, 1.0 - u);
    let paint = fx_paint(c, u, 0.5);
    let glow = fx_glowing(c.zxy, 0.7, 0.2, 0.5);
    let emitter = fx_emitter(vec2f(0.1), px.seed);
    let particle = fx_particle(emitter, 1u, 0.2);
    let path = fx_line(p, vec2f(0.0), vec2f(1.0, 0.2));
    switch u32(px.uv.x * px.size.x) {
        case 0u: { return of_fx_Cell(fx_cells(p, u, 3u)); }
        case 1u: { return of_fx_Cell(fx_cells_tiled(p, vec2f(2.0, 3.0), u, 3u)); }
        case 2u: { return of_fx_Cell(fx_cells_uv(p, vec2f(2.0, 3.0), u, 3u)); }
        case 3u: { return of_vec3f(fx_rgb(0xff8030u)); }
        case 4u: { return of_vec3f(fx_from_srgb(c)); }
        case 5u: { return of_f32(fx_luminance(c)); }
        case 6u: { return of_vec3f(fx_ramp(c, c.zxy, c.yzx, u)); }
        case 7u: { return of_vec3f(fx_ramp4(c, c.zxy, c.yzx, c * 0.5, u)); }
        case 8u: { return of_f32(fx_bands(u, 5.0, 0.3)); }
        case 9u: { return of_vec3f(fx_black_body(1000.0 + 6000.0 * u)); }
        case 10u: { return of_Sample(fx_paint(c, u, 0.6)); }
        case 11u: { return of_Sample(fx_glowing(c, u, 0.6, 0.3)); }
        case 12u: { return of_Sample(fx_over(paint, glow)); }
        case 13u: { return of_Sample(fx_add(paint, glow)); }
        case 14u: { return of_Sample(fx_mask(paint, u)); }
        case 15u: { return of_Sample(fx_outlined(paint, u, 0.6, c, 0.3)); }
        case 16u: { return of_Sample(fx_sample()); }
        case 17u: { return of_f32(fx_erode(u, 0.6, 0.3, 0.9)); }
        case 18u: { return of_vec2f(fx_dissolve(u, 0.6, 0.3)); }
        case 19u: { return of_f32(fx_shatter(u, p, 0.6, 0.3, 3u)); }
        case 20u: { return of_u32(fx_hash(3u)); }
        case 21u: { return of_f32(fx_random(3u, 2u)); }
        case 22u: { return of_f32(fx_between(3u, 2u, u, 0.6)); }
        case 23u: { return of_vec4f(fx_random4(3u, 2u)); }
        case 24u: { return of_u32(fx_hash_cell(vec2i(p * 4.0), 3u)); }
        case 25u: { return of_vec4f(fx_input(0u, p)); }
        case 26u: { return of_vec4f(fx_input_data(0u, p)); }
        case 27u: { return of_vec2f(fx_input_size(0u)); }
        case 28u: { return of_f32(fx_angle(p)); }
        case 29u: { return of_vec2f(fx_unit(p)); }
        case 30u: { return of_vec3f(fx_unit3(c)); }
        case 31u: { return of_f32(fx_pow(u, 0.6)); }
        case 32u: { return of_f32(fx_sqrt(u)); }
        case 33u: { return of_f32(fx_linear(u, 0.6, 0.3)); }
        case 34u: { return of_f32(fx_smooth(u, 0.6, 0.3)); }
        case 35u: { return of_f32(fx_wrap(u, 0.6)); }
        case 36u: { return of_f32(fx_cross(p, vec2f(2.0, 3.0))); }
        case 37u: { return of_f32(fx_noise1(u, 3u)); }
        case 38u: { return of_f32(fx_noise(p, 3u)); }
        case 39u: { return of_f32(fx_noise_tiled(p, vec2f(2.0, 3.0), 3u)); }
        case 40u: { return of_f32(fx_noise3(c, 3u)); }
        case 41u: { return of_f32(fx_noise_looped(p, u, 3u, 2u)); }
        case 42u: { return of_f32(fx_fbm(p, 3u, 2u)); }
        case 43u: { return of_f32(fx_fbm_tiled(p, vec2f(2.0, 3.0), 3u, 2u)); }
        case 44u: { return of_f32(fx_fbm_uv(p, vec2f(2.0, 3.0), 3u, 2u)); }
        case 45u: { return of_f32(fx_fbm_looped(p, u, 3u, 2u)); }
        case 46u: { return of_vec2f(fx_curl(p, 3u)); }
        case 47u: { return of_fx_Emitter(fx_emitter(p, 3u)); }
        case 48u: { return of_fx_Particle(fx_particle(emitter, 3u, u)); }
        case 49u: { return of_f32(fx_streak(p, particle, u)); }
        case 50u: { return of_f32(fx_shard(p, particle, u)); }
        case 51u: { return of_f32(fx_streaks(p, emitter, 3u, u, 0.6)); }
        case 52u: { return of_f32(fx_shards(p, emitter, 3u, u, 0.6)); }
        case 53u: { return of_f32(fx_fill(u, 0.6)); }
        case 54u: { return of_f32(fx_dome(u, 0.6)); }
        case 55u: { return of_f32(fx_ellipse(p, vec2f(2.0, 3.0))); }
        case 56u: { return of_f32(fx_box(p, vec2f(2.0, 3.0))); }
        case 57u: { return of_f32(fx_diamond(p, vec2f(2.0, 3.0))); }
        case 58u: { return of_f32(fx_star(p, vec2f(2.0, 3.0), u)); }
        case 59u: { return of_f32(fx_triangle(p, vec2f(2.0, 3.0), vec2f(1.0, -1.0), vec2f(-1.0))); }
        case 60u: { return of_f32(fx_polygon(p, 5.0, 0.6)); }
        case 61u: { return of_f32(fx_melt(u, 0.6, 0.3)); }
        case 62u: { return of_fx_Path(fx_line(p, vec2f(2.0, 3.0), vec2f(1.0, -1.0))); }
        case 63u: { return of_fx_Path(fx_arc(p, u, 0.6, 0.3)); }
        case 64u: { return of_vec2f(fx_bezier(p, vec2f(2.0, 3.0), vec2f(1.0, -1.0), u)); }
        case 65u: { return of_fx_Path(fx_curve(p, vec2f(2.0, 3.0), vec2f(1.0, -1.0), vec2f(-1.0))); }
        case 66u: { return of_vec2f(fx_bolt_corner(p, vec2f(2.0, 3.0), 3u, u, 2u, 5u)); }
        case 67u: { return of_fx_Path(fx_bolt(p, vec2f(2.0, 3.0), vec2f(1.0, -1.0), 3u, u, 2u)); }
        case 68u: { return of_f32(fx_taper(path, u, 0.6)); }
        case 69u: { return of_f32(fx_blade(path, u, 0.6)); }
        case 70u: { return of_f32(fx_ease_in(u)); }
        case 71u: { return of_f32(fx_ease_out(u)); }
        case 72u: { return of_f32(fx_ease_in_out(u)); }
        case 73u: { return of_f32(fx_overshoot(u)); }
        case 74u: { return of_f32(fx_envelope(u, 0.6, 0.3, 0.9)); }
        case 75u: { return of_f32(fx_beat(u, 0.6, 0.3)); }
        case 76u: { return of_f32(fx_wave(u)); }
        case 77u: { return of_fx_Cloud(fx_cloud()); }
        case 78u: { return of_fx_Cloud(fx_puff(fx_cloud(), p, c, u, 0.6)); }
        case 79u: { return of_f32(fx_lit(c)); }
        case 80u: { return of_vec3f(fx_billow(p, 3u)); }
        case 81u: { return of_vec2f(fx_direction(u)); }
        case 82u: { return of_vec2f(fx_rotate(p, u)); }
        case 83u: { return of_vec2f(fx_local(p, vec2f(2.0, 3.0), vec2f(1.0, -1.0))); }
        case 84u: { return of_vec2f(fx_polar(p)); }
        case 85u: { return of_vec3f(fx_sector(p, 5.0)); }
        case 86u: { return of_vec2f(fx_swirl(p, u, 0.6)); }
        case 87u: { return of_vec2f(fx_wobble(p, u, 0.6, 3u)); }
        case 88u: { return of_vec2f(fx_drift_uv(p, vec2f(2.0, 3.0), 3u, 2u)); }
        case 89u: { return of_f32(fx_inside_frame(px, u)); }
        case 90u: { return of_f32(FX_PI / FX_TAU); }
        case 91u: { return of_vec2f(FX_LIGHT); }
        case 92u: { return of_Pixel(px); }
        default: { return 0.0; }
    }
}

fn effect(px: Pixel, p: Params) -> Sample {
    let value = result(px);
    var s = fx_sample();
    s.color = p.tint * (0.5 + p.amount * value / (1.0 + abs(value)));
    s.alpha = f32(p.shows && p.pair.y == 2);
    return s;
}
