// Every numeric, bit and packing built-in.

const MIN = -2147483648;

fn v2(a: f32, b: f32) -> vec2f {
    return vec2(f(a), f(b));
}

fn v3(a: f32, b: f32, c: f32) -> vec3f {
    return vec3(v2(a, b), f(c));
}

fn v4(a: f32, b: f32, c: f32, d: f32) -> vec4f {
    return vec4(v2(a, b), v2(c, d));
}

// Rounding. Halves go to even, and `fract` counts up from the floor.
//= round(v4(0.5, 1.5, 2.5, -2.5)) => 0.0 2.0 2.0 -2.0
//= round(v2(0.49999997, 8388609.0)) => 0.0 8388609.0
//= floor(v4(-0.25, 2.0, 2.75, -1e20)) => -1.0 2.0 2.0 -1e20
//= ceil(v3(-1.75, 2.0, 2.25)) => -1.0 2.0 3.0
//= trunc(v3(-1.75, 1.75, 3e9)) => -1.0 1.0 3e9
//= fract(v4(-0.25, 2.75, -3.0, 1e20)) => 0.75 0.75 0.0 0.0
//= vec4(modf(v2(-2.75, 1.5)).fract, modf(v2(-2.75, 1.5)).whole) => -0.75 0.5 -2.0 1.0
//= frexp(v3(-6.0, 0.1875, 0.0)).fract => -0.75 0.75 0.0
//= frexp(v3(-6.0, 0.1875, 0.0)).exp => 3 -2 0
//= ldexp(v3(0.75, -1.0, 3.0), vec3(i(3), i(-2), i(0))) => 6.0 -0.25 3.0
//= quantizeToF16(v3(1.0001, -2048.5, 65504.0)) => 1.0 -2048.0 65504.0

// Signs, bounds and blends.
//= abs(v2(-1.5, 2.0)) => 1.5 2.0
//= abs(vec3(i(-3), i(3), i(MIN))) => 3 3 -2147483648
//= abs(u(0xffffffffu)) => 0xffffffff
//= sign(v4(-1e-30, 0.0, -0.0, 9.0)) => -1.0 0.0 0.0 1.0
//= sign(vec3(i(MIN), i(0), i(9))) => -1 0 1
//= vec2(min(f(-1.0), f(2.0)), max(f(-1.0), f(2.0))) => -1.0 2.0
//= vec2(min(i(-1), i(2)), max(i(-1), i(2))) => -1 2
//= vec2(min(u(0xffffffffu), u(2u)), max(u(0xffffffffu), u(2u))) => 2 0xffffffff
//= clamp(v3(-5.0, 0.5, 5.0), vec3(f(-1.0)), vec3(f(1.0))) => -1.0 0.5 1.0
//= vec3(clamp(i(-5), i(-1), i(1)), clamp(i(5), i(-1), i(1)), clamp(i(0), i(3), i(1))) => -1 1 1
//= clamp(u(0xffffffffu), u(1u), u(9u)) => 9
//= saturate(v3(-1.0, 0.25, 1e30)) => 0.0 0.25 1.0
//= step(v3(1.0, 1.0, 1.0), v3(0.5, 1.0, 2.0)) => 0.0 1.0 1.0
//= smoothstep(vec4(f(1.0)), vec4(f(3.0)), v4(0.0, 1.5, 2.0, 9.0)) => 0.0 0.15625 0.5 1.0
//= mix(vec4(f(2.0)), vec4(f(6.0)), v4(0.0, 0.25, 1.0, 2.0)) => 2.0 3.0 6.0 10.0
//= mix(v2(0.0, 8.0), v2(4.0, 0.0), f(0.25)) => 1.0 6.0
//= fma(f(1.5), f(4.0), f(-1.0)) => 5.0
//= select(v2(1.0, 2.0), v2(3.0, 4.0), vec2(f(1.0) > 0.0, f(1.0) < 0.0)) => 3.0 2.0
//= select(v2(1.0, 2.0), v2(3.0, 4.0), f(1.0) > 0.0) => 3.0 4.0
//= vec4(all(v2(1.0, 0.0) > vec2(0.0)), any(v2(1.0, 0.0) > vec2(0.0)), all(f(1.0) > 0.0), any(v2(0.0, 0.0) > vec2(0.0))) => false true true false

// Powers and logarithms.
//= sqrt(v3(0.0, 2.0, 1e30)) => 0.0 ~1.414214 ~1e15
//= inverseSqrt(v2(4.0, 1e-10)) => ~0.5 ~1e5
//= exp(v4(0.0, 1.0, -200.0, 20.0)) => ~1 ~2.718282 ~0 ~485165195.4
//= exp2(v3(-1.0, 10.5, 127.0)) => ~0.5 ~1448.154688 ~1.7014118e38
//= log(v3(1.0, 10.0, 1e-30)) => ~0 ~2.302585 ~-69.077553
//= log2(v3(0.125, 3.0, 1e38)) => ~-3 ~1.584963 ~126.233268
//= pow(v4(2.0, 0.0, 9.0, 10.0), v4(10.0, 2.0, -0.5, 0.0)) => ~1024 ~0 ~0.333333 ~1
//= vec3(pow(f(3.0), 2.0), pow(f(9.0), 0.5), pow(f(3.0), 4.0)) => ~9 ~3 ~81

// Trigonometry.
//= sin(v4(0.0, 0.5, -3.0, 100.0)) => ~0 ~0.479426 ~-0.141120 ~-0.506366
//= cos(v4(0.0, 0.5, -3.0, 100.0)) => ~1 ~0.877583 ~-0.989992 ~0.862319
//= tan(v2(0.5, -1.5)) => ~0.546302 ~-14.101420
//= asin(v3(-1.0, 0.0, 1.0)) => ~-1.570796 ~0 ~1.570796
//= acos(v3(-1.0, 0.0, 1.0)) => ~3.141593 ~1.570796 ~0
//= atan(v3(-1.0, 0.25, 1e20)) => ~-0.785398 ~0.244979 ~1.570796
//= atan2(v4(1.0, 1.0, -1.0, -2.0), v4(2.0, -2.0, -2.0, 1.0)) => ~0.463648 ~2.677945 ~-2.677945 ~-1.107149
//= atan2(v2(0.0, 1.0), v2(-1.0, 0.0)) => ~3.141593 ~1.570796
//= vec3(sinh(f(-2.0)), cosh(f(-2.0)), tanh(f(0.5))) => ~-3.626860 ~3.762196 ~0.462117
//= tanh(v2(-9.0, 9.0)) => ~-1 ~1
//= vec3(asinh(f(-2.0)), acosh(f(2.0)), atanh(f(-0.5))) => ~-1.443635 ~1.316958 ~-0.549306
//= vec2(degrees(f(1.0)), radians(f(90.0))) => ~57.295780 ~1.570796

// Geometry.
//= dot(v3(1.0, 2.0, 3.0), v3(4.0, -5.0, 6.0)) => 12.0
//= dot(vec2(i(-2), i(3)), vec2(i(4), i(1))) => -5
//= dot(vec2(u(0x80000000u), u(3u)), vec2(u(2u), u(2u))) => 6
//= cross(v3(1.0, 2.0, 3.0), v3(4.0, 5.0, 6.0)) => -3.0 6.0 -3.0
//= vec4(length(v2(3.0, -4.0)), length(f(-2.0)), distance(v2(1.0, 1.0), v2(6.0, 13.0)), distance(f(1.0), f(4.0))) => ~5 ~2 ~13 ~3
//= normalize(v3(0.0, 3.0, -4.0)) => ~0 ~0.6 ~-0.8
//= reflect(v2(1.0, -2.0), v2(0.0, 1.0)) => 1.0 2.0
//= refract(v2(0.6, -0.8), v2(0.0, 1.0), f(0.5)) => ~0.3 ~-0.953939
//= refract(v2(0.8, -0.6), v2(0.0, 1.0), f(2.0)) => 0.0 0.0
//= vec4(faceForward(v2(1.0, 2.0), v2(1.0, 0.0), v2(-1.0, 0.0)), faceForward(v2(1.0, 2.0), v2(1.0, 0.0), v2(0.0, 1.0))) => 1.0 2.0 -1.0 -2.0
//= determinant(mat2x2(v2(1.0, 2.0), v2(3.0, 4.0))) => -2.0
//= determinant(mat3x3(v3(2.0, 0.0, 1.0), v3(1.0, 3.0, 2.0), v3(1.0, 1.0, 4.0))) => 18.0
//= determinant(mat4x4(v4(1.0, 0.0, 2.0, -1.0), v4(3.0, 0.0, 0.0, 5.0), v4(2.0, 1.0, 4.0, -3.0), v4(1.0, 0.0, 5.0, 0.0))) => 30.0
//= transpose(mat2x3(v3(1.0, 2.0, 3.0), v3(4.0, 5.0, 6.0)))[2] => 3.0 6.0

// Bits.
//= countOneBits(vec3(u(0u), u(0xf0f1u), u(0xffffffffu))) => 0 9 32
//= countOneBits(i(-2)) => 31
//= countLeadingZeros(vec3(u(0u), u(1u), u(0x80000000u))) => 32 31 0
//= countTrailingZeros(vec3(u(0u), u(24u), u(0x80000000u))) => 32 3 31
//= firstLeadingBit(vec3(u(0u), u(24u), u(0xffffffffu))) => 0xffffffff 4 31
//= firstLeadingBit(vec4(i(0), i(-1), i(-8), i(24))) => -1 -1 2 4
//= firstTrailingBit(vec3(i(0), i(24), i(MIN))) => -1 3 31
//= reverseBits(vec2(u(1u), u(0x12345678u))) => 0x80000000 0x1e6a2c48
//= vec4(bits_of(4u, 8u), bits_of(0u, 32u), bits_of(28u, 9u), bits_of(40u, 4u)) => 0x32 0x87654321 8 0
//= vec3(extractBits(i(0xf0), u(4u), u(4u)), extractBits(i(0x70), u(4u), u(4u)), extractBits(i(-1), u(4u), u(0u))) => -1 7 0
//= vec4(ones_at(4u, 8u), ones_at(0u, 32u), ones_at(28u, 9u), ones_at(8u, 0u)) => 0x10000ff1 0xffffffff 0xf0000001 0x10000001
//= vec2(i32(dot4U8Packed(u(0xff020304u), u(0x02010101u))), dot4I8Packed(u(0xff020304u), u(0x02010101u))) => 519 7
fn bits_of(offset: u32, count: u32) -> u32 {
    return extractBits(u(0x87654321u), u(offset), u(count));
}

fn ones_at(offset: u32, count: u32) -> u32 {
    return insertBits(u(0x10000001u), u(0xffffffffu), u(offset), u(count));
}

// Packing.
//= pack4x8unorm(v4(-1.0, 0.2, 0.6, 7.0)) => 0xff993300
//= pack4x8snorm(v4(-9.0, -0.25, 0.25, 1.0)) => 0x7f20e081
//= pack2x16unorm(v2(0.2, 2.0)) => 0xffff3333
//= pack2x16snorm(v2(-1.0, 0.25)) => 0x20008001
//= pack2x16float(v2(1.0, -65504.0)) => 0xfbff3c00
//= pack4xU8(vec4(u(1u), u(0x102u), u(3u), u(0xffu))) => 0xff030201
//= pack4xI8(vec4(i(-1), i(0x102), i(3), i(-128))) => 0x800302ff
//= pack4xU8Clamp(vec4(u(1u), u(0x102u), u(3u), u(0xffffffffu))) => 0xff03ff01
//= pack4xI8Clamp(vec4(i(-1), i(200), i(3), i(-200))) => 0x80037fff
//= unpack4x8unorm(u(0xff993300u)) => 0.0 ~0.2 ~0.6 1.0
//= unpack4x8snorm(u(0x7f008180u)) => -1.0 ~-1 0.0 ~1
//= unpack2x16unorm(u(0xffff3333u)) => ~0.2 ~1
//= unpack2x16snorm(u(0x7fff8000u)) => -1.0 ~1
//= unpack2x16float(u(0xfbff3555u)) => 0.33325195 -65504.0
//= unpack4xU8(u(0xff800201u)) => 1 2 128 255
//= unpack4xI8(u(0xff800201u)) => 1 2 -128 -1
