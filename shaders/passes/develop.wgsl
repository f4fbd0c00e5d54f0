// Stores a map that is held as floats: in bytes, in 16 bits, or in half floats.
// @include stored

struct Develop {
    depth: u32,
    // Its red, green and blue are linear light, and not numbers that are stored as they are.
    is_color: u32,
    gain: f32,
    tone: u32,
    adds_light: u32,
    // Without one, the fourth channel is stored as 1.
    has_alpha: u32,
    // Whether a pixel with no alpha takes its colour from `bytes`, which have been dilated. 2 if they are B, G, R.
    fills: u32,
    // 1 multiplies the stored values by alpha, and 2 the light.
    premultiplies: u32,
}

const BYTES = 0u;
const HALVES = 2u;
const LARGEST_HALF = 65504.0;

@group(0) @binding(1) var<uniform> args: Develop;
@group(0) @binding(2) var<storage> exact: array<vec4f>;
@group(0) @binding(3) var<storage> bytes: array<u32>;
@group(0) @binding(4) var<storage> red: array<f32>;
@group(0) @binding(5) var<storage> green: array<f32>;
@group(0) @binding(6) var<storage> blue: array<f32>;
// One word for each pixel in bytes, and otherwise two.
@group(0) @binding(7) var<storage, read_write> result: array<u32>;

fn fx_run(id: vec3u) {
    let pixel = (id.z * fx_grid.y + id.y) * fx_grid.x + id.x;
    let is_linear = (args.is_color != 0u) & (args.depth == HALVES);
    var value = exact[pixel];
    if args.is_color != 0u {
        value = developed(value, pixel);
    }
    if (args.fills != 0u) & (value.a <= 0.0) {
        let filler = unpack4x8unorm(bytes[pixel]);
        value = vec4f(select(select(filler.rgb, filler.bgr, args.fills == 2u), fx_from_srgb(filler.rgb), is_linear), 0.0);
    }
    if (args.premultiplies == 2u) & !is_linear {
        value = vec4f(to_stored(fx_from_srgb(value.rgb) * value.a), value.a);
    } else if args.premultiplies != 0u {
        value = vec4f(value.rgb * value.a, value.a);
    }
    value.a = select(1.0, value.a, args.has_alpha != 0u);

    if args.depth == BYTES {
        result[pixel] = to_bytes(value);
    } else if args.depth == HALVES {
        result[2u * pixel] = pack2x16float(min(value.rg, vec2f(LARGEST_HALF)));
        result[2u * pixel + 1u] = pack2x16float(min(value.ba, vec2f(LARGEST_HALF)));
    } else {
        let words = vec4u(saturate(value) * 65535.0 + 0.5);
        result[2u * pixel] = words.r | (words.g << 16u);
        result[2u * pixel + 1u] = words.b | (words.a << 16u);
    }
}

fn developed(surface: vec4f, pixel: u32) -> vec4f {
    let color = surface.rgb * args.gain;
    let alpha = select(1.0, surface.a, args.has_alpha != 0u);
    var light = vec3f(0.0);
    if args.adds_light != 0u {
        light = vec3f(red[pixel], green[pixel], blue[pixel]) * args.gain;
    }
    let is_lit = brightest(light) > 0.0;
    if args.depth == HALVES {
        let sum = color * alpha + light;
        let cover = max(alpha, min(brightest(sum), 1.0));
        return select(vec4f(color, alpha), vec4f(sum / max(cover, 1e-9), cover), is_lit);
    }
    let stored = vec4f(to_stored(toned_surface(color, args.tone)), alpha);
    return select(stored, folded(stored, toned(light, args.tone), args.tone), is_lit);
}
