// Lets a fluid's `effect` read the picture that `march.wgsl` has drawn, which is in `fx__state`.

fn fx_fluid(px: Pixel) -> Sample {
    let size = vec2f(fx__args.state_size.xy);
    let at = px.uv * size - 0.5;
    // A picture that is as fine as the frame is read without blurring it.
    let share = select(fract(at), step(vec2f(0.5), fract(at)), px.aa * size.y > 0.99);
    var paint = vec4f(0.0);
    var light_and_height = vec4f(0.0);
    let has_six_way = fx__args.has_six_way != 0u;
    var sides: array<vec4f, 2>;
    for (var corner = 0; corner < 4; corner++) {
        let side = vec2f(vec2i(corner % 2, corner / 2));
        let texel = floor(at) + side;
        let shares = abs(1.0 - side - share);
        if all(texel >= vec2f(0.0)) & all(texel < size) & (shares.x * shares.y > 0.0) {
            let index = i32(texel.y) * i32(size.x) + i32(texel.x);
            paint += fx__plate_planes(index, 0) * (shares.x * shares.y);
            light_and_height += fx__plate_planes(index, 4) * (shares.x * shares.y);
            if has_six_way {
                sides[0] += fx__plate_planes(index, 8) * (shares.x * shares.y);
                sides[1] += fx__plate_planes(index, 12) * (shares.x * shares.y);
            }
        }
    }
    fx__sides[0] = vec4f(sides[0].rgb / max(sides[0].a, 1e-9), paint.a);
    fx__sides[1] = vec4f(sides[1].rgb / max(sides[1].a, 1e-9), paint.a);
    var s = fx_paint(paint.rgb / max(paint.a, 1e-6), paint.a, light_and_height.w);
    s.emissive = light_and_height.rgb;
    return s;
}

fn fx__plate_planes(index: i32, first: i32) -> vec4f {
    let at = index + (first + vec4i(0, 1, 2, 3)) * i32(fx__args.state_size.x * fx__args.state_size.y);
    return bitcast<vec4f>(vec4u(fx__state[at.x], fx__state[at.y], fx__state[at.z], fx__state[at.w]));
}
