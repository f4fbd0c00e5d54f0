// Operators and conversions, at their edges.

const MIN = -2147483648;

// Integers wrap.
//= i(2147483647) + i(1) => -2147483648
//= u(0u) - u(1u) => 4294967295
//= i(65536) * i(65537) => 65536
//= u(0xffffffffu) * u(8u) => 0xfffffff8
//= -vec2(i(MIN), i(5)) => -2147483648 -5

// Division truncates. Dividing by zero gives the dividend, and leaves no remainder.
//= vec4(i(7), i(-7), i(7), i(-7)) / vec4(i(2), i(2), i(-2), i(-2)) => 3 -3 -3 3
//= vec4(i(7), i(-7), i(7), i(-7)) % vec4(i(2), i(2), i(-2), i(-2)) => 1 -1 1 -1
//= vec3(i(7), i(-7), i(MIN)) / vec3(i(0), i(0), i(-1)) => 7 -7 -2147483648
//= vec2(i(7), i(MIN)) % vec2(i(0), i(-1)) => 0 0
//= u(0xffffffffu) / vec4(u(0u), u(3u), u(0x80000001u), u(0xffffffffu)) => 0xffffffff 0x55555555 1 1
//= u(0xffffffffu) % vec4(u(0u), u(10u), u(0x80000001u), u(65537u)) => 0 5 0x7ffffffe 0
//= vec2(u(4294967294u), u(16777217u)) / vec2(u(4294967295u), u(1u)) => 0 16777217
//= vec2(i(-9) / 4, i(-9) % 4) => -2 -1

// Shifts take their count modulo 32.
//= vec4(u(1u)) << vec4(u(0u), u(31u), u(32u), u(33u)) => 1 0x80000000 1 2
//= vec3(u(0x80000000u)) >> vec3(u(31u), u(32u), u(100u)) => 1 0x80000000 0x08000000
//= vec3(i(-8)) >> vec3(u(1u), u(31u), u(34u)) => -4 -1 -2
//= vec4(u(12u) & u(10u), u(12u) | u(10u), u(12u) ^ u(10u), ~u(12u)) => 8 14 6 0xfffffff3

// Floats.
//= vec4(f(1.5) + f(0.25), f(1.5) - f(2.0), f(1.5) * f(-4.0), -f(3.0)) => 1.75 -0.5 -6.0 -3.0
//= f(16777216.0) + f(1.0) => 16777216.0
//= f(1.0) / vec3(f(4.0), f(-3.0), f(1e-20)) => 0.25 ~-0.333333 ~1e20
//= vec4(f(5.5), f(-5.5), f(5.5), f(6.0)) % vec4(f(2.0), f(2.0), f(-2.0), f(2.0)) => 1.5 -1.5 1.5 0.0
//= 2.0 * vec2(f(1.0), f(2.0)) - f(1.0) => 1.0 3.0

// Comparisons.
//= vec4(f(0.0) == f(-0.0), f(1.0) != f(1.0), f(-1.0) < f(1.0), f(1.0) <= f(1.0)) => true false true true
//= vec2(f(1.0) > f(1.0), f(1.0) >= f(1.0)) => false true
//= vec4(i(-1) < i(1), i(-1) >= i(1), i(MIN) <= i(MIN), i(1) > i(MIN)) => true false true true
//= vec4(u(0xffffffffu) < u(1u), u(0x80000000u) > u(1u), u(1u) <= u(0u), u(2u) >= u(2u)) => false true false true
//= vec2(i(1), i(2)) != vec2(i(1), i(3)) => false true

// Logic. `&&` and `||` skip their right side.
//= vec4(t() & !t(), t() | !t(), t() == t(), t() != t()) => false true true false
//= short_circuits(x) => 10 10 10 10 1 1 1 1
fn t() -> bool {
    return u(1u) == 1u;
}

var<private> calls: i32;

fn counted(amount: i32) -> bool {
    calls += amount;
    return true;
}

fn short_circuits(n: i32) -> i32 {
    _ = n > 3 && counted(1);
    _ = n > 3 || counted(10);
    return calls;
}

// Floats truncate to integers, and saturate at the largest float that fits.
//= vec4i(vec4(f(2.9), f(-2.9), f(1e20), f(-1e20))) => 2 -2 2147483520 -2147483648
//= vec4u(vec4(f(2.9), f(-2.9), f(1e20), f(3e9))) => 2 0 4294967040 3000000000
//= vec3f(vec3(u(0xffffff00u), u(0x80000000u), u(7u))) => 4294967040.0 2147483648.0 7.0
//= vec2f(vec2(i(MIN), i(-7))) => -2147483648.0 -7.0
//= vec2(u32(i(-1)), u32(i32(u(0x80000000u)))) => 0xffffffff 0x80000000
//= vec4(bool(f(-0.0)), bool(f(0.1)), bool(i(-1)), bool(u(0u))) => false true true false
//= vec2(f32(t()), f32(!t())) => 1.0 0.0
//= vec2(i32(t()), i32(u32(t()))) => 1 1
//= bitcast<vec2u>(vec2(f(1.0), f(-2.0))) => 0x3f800000 0xc0000000
//= bitcast<f32>(i(0x3e800000)) => 0.25

// Compound assignment.
//= compound(i(7)) => 22
fn compound(start: i32) -> i32 {
    var n = start;
    n += 5;
    n -= 2;
    n *= 9;
    n /= 4;
    n %= 12;
    n <<= 3u;
    n >>= 1u;
    n |= 7;
    n &= 30;
    n ^= 25;
    n++;
    n--;
    n--;
    return n;
}
