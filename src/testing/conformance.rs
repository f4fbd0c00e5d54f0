//! Runs the cases in `tests/conformance`, whose values are worked out from the WGSL specification.
//!
//! A case is a comment: `//= EXPRESSION => VALUES`. `f`, `i` and `u` hide a literal from the compiler, and `~`
//! allows an error of 1e-4. An expression that uses `x` runs for x = 0..8 side by side, with a value for each.

use super::{cpus, gpu, probe, run};
use crate::compute::device::Device;

const FILES: [&str; 4] = [
    include_str!("../../tests/conformance/operators.wgsl"),
    include_str!("../../tests/conformance/builtins.wgsl"),
    include_str!("../../tests/conformance/data.wgsl"),
    include_str!("../../tests/conformance/flow.wgsl"),
];
const LANES: usize = 8;
/// Hidden literals are folded, computed once a frame, or computed in each lane: three paths through the compiler.
const ZEROS: [&str; 3] = ["0u", "input[0]", "input[lane]"];

/// On lavapipe 22.3 these give wrong results for constant arguments, and right ones for any other.
const MISFOLDED: [&str; 2] = ["pack4x8snorm", "unpack2x16float"];

struct Case<'a> {
    expression: &'a str,
    values: Vec<&'a str>,
    is_per_lane: bool,
}

impl Case<'_> {
    fn width(&self) -> usize {
        if self.is_per_lane { 1 } else { self.values.len() }
    }

    fn code(&self, first: usize) -> String {
        let cast = if self.values[0].parse::<bool>().is_ok() { "u32" } else { "bitcast<u32>" };
        let part = |at| if self.width() == 1 { String::new() } else { format!("[{at}]") };
        let puts: String =
            (0..self.width()).map(|at| format!("put({}u, {cast}(r{}));", first + at, part(at))).collect();
        format!("{{ let r = {}; {puts} }}\n", self.expression)
    }
}

fn matches(value: &str, word: u32) -> bool {
    let float = f32::from_bits(word);
    match (value.strip_prefix('~'), value.strip_prefix("0x"), value.parse::<i64>(), value.parse::<bool>()) {
        (Some(about), ..) => {
            (float - about.parse::<f32>().unwrap()).abs() <= 1e-4 * float.abs().clamp(1.0, f32::MAX)
        }
        (_, Some(hex), ..) => u32::from_str_radix(hex, 16).unwrap() == word,
        (.., Ok(whole), _) => whole as u32 == word,
        (.., Ok(truth)) => u32::from(truth) == word,
        _ => value.parse::<f32>().unwrap() == float,
    }
}

fn check(devices: &[Device]) {
    let mut failures = Vec::new();
    for (file, zero) in FILES.iter().flat_map(|file| ZEROS.map(|zero| (file, zero))) {
        let lines = file
            .lines()
            .filter_map(|line| line.strip_prefix("//= "))
            .map(|case| case.split_once(" => ").unwrap());
        let (mut cases, mut code, mut words) = (Vec::new(), String::new(), 0);
        for (expression, values) in lines {
            let is_per_lane = ["(x)", "(x,", "[x]"].iter().any(|use_of_x| expression.contains(use_of_x));
            let case = Case { expression, values: values.split_whitespace().collect(), is_per_lane };
            code += &case.code(words);
            words += case.width();
            cases.push((words - case.width(), case));
        }
        assert!(cases.len() > 10);
        let source = format!(
            "{file}
            fn u(literal: u32) -> u32 {{ return literal ^ {zero}; }}
            fn i(literal: i32) -> i32 {{ return i32(u(u32(literal))); }}
            fn f(literal: f32) -> f32 {{ return bitcast<f32>(u(bitcast<u32>(literal))); }}
            fn main() {{ let x = i32(lane); {code} }}"
        );
        let kernel = probe(&source, words);
        for device in devices {
            let output = run(device, &kernel, [LANES as u32, 1], &[0; LANES], words);
            let is_excused = |case: &Case| {
                device.is_gpu()
                    && zero == ZEROS[0]
                    && MISFOLDED.iter().any(|name| case.expression.starts_with(name))
            };
            for (first, case) in cases.iter().filter(|(_, case)| !is_excused(case)) {
                let stride = if case.is_per_lane { words } else { 1 };
                let got: Vec<u32> =
                    output[*first..].iter().step_by(stride).take(case.values.len()).copied().collect();
                if !case.values.iter().zip(&got).all(|(value, &word)| matches(value, word)) {
                    failures.push(format!(
                        "{} with {zero}: `{}` gave {got:x?}",
                        device.name(),
                        case.expression
                    ));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_cpu_executor_follows_the_specification() {
    check(&cpus());
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_gpu_follows_the_specification() {
    check(&[gpu()]);
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[ignore = "needs qemu-user"]
fn the_neon_jit_follows_the_specification() {
    check(&[Device::cpu(crate::compute::cpu::Executor::emulated_neon())]);
}
