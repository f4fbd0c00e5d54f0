//! The CPU backend's maths library against `libm` in double precision, and its division against Rust's.

use proptest::prelude::RngExt;

use super::{fastest_cpu, probe, random, run};

const GRID: [u32; 2] = [256, 64];
const COUNT: usize = (GRID[0] * GRID[1]) as usize;

#[test]
fn transcendentals_are_close_to_the_true_values() {
    type Transcendental = (&'static str, fn(f64) -> f64, [f32; 2]);
    let cases: [Transcendental; 19] = [
        ("sin(x)", libm::sin, [-300.0, 300.0]),
        ("cos(x)", libm::cos, [-300.0, 300.0]),
        ("tan(x)", libm::tan, [-1.5, 1.5]),
        ("asin(x)", libm::asin, [-1.0, 1.0]),
        ("acos(x)", libm::acos, [-1.0, 1.0]),
        ("atan(x)", libm::atan, [-20.0, 20.0]),
        ("atan2(0.7, x)", |x| libm::atan2(0.7, x), [-9.0, 9.0]),
        ("sinh(x)", libm::sinh, [-9.0, 9.0]),
        ("cosh(x)", libm::cosh, [-9.0, 9.0]),
        ("tanh(x)", libm::tanh, [-99.0, 99.0]),
        ("asinh(x)", libm::asinh, [-99.0, 99.0]),
        ("acosh(x)", libm::acosh, [1.0, 99.0]),
        ("atanh(x)", libm::atanh, [-0.99, 0.99]),
        ("exp(x)", libm::exp, [-20.0, 20.0]),
        ("exp2(x)", libm::exp2, [127.0, 127.99]),
        ("exp2(x)", libm::exp2, [-150.0, 127.99]),
        ("log(x)", libm::log, [1e-6, 9.0]),
        ("log2(x)", libm::log2, [1e-6, 1e6]),
        ("pow(x, 2.4)", |x| libm::pow(x, 2.4), [0.0, 9.0]),
    ];
    let (device, mut random) = (fastest_cpu(), random(1));
    for (expression, truth, [low, high]) in cases {
        let input: Vec<f32> = (0..COUNT).map(|_| random.random_range(low..=high)).collect();
        let source = format!(
            "fn main() {{ let x = bitcast<f32>(input[lane]); put(0u, bitcast<u32>({expression})); }}"
        );
        let output = run(&device, &probe(&source, 1), GRID, bytemuck::cast_slice(&input), 1);
        for (x, got) in input.into_iter().zip(output.into_iter().map(f32::from_bits)) {
            let truth = truth(x.into());
            assert!(
                (f64::from(got) - truth).abs() <= 3e-6 * truth.abs().max(1.0),
                "{expression} at {x}: {got}, not {truth}"
            );
        }
    }
}

#[test]
fn integer_division_is_exact() {
    let mut random = random(2);
    let input: Vec<u32> =
        (0..2 * COUNT).map(|_| random.random::<u32>() >> random.random_range(0..32) | 1).collect();
    let source = "fn main() { let a = input[2u * lane]; let b = input[2u * lane + 1u]; put(0u, a / b); put(1u, a % b); }";
    let expected: Vec<u32> =
        input.chunks(2).flat_map(|pair| [pair[0] / pair[1], pair[0] % pair[1]]).collect();
    assert!(run(&fastest_cpu(), &probe(source, 2), GRID, &input, 2) == expected);
}
