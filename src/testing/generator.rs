//! Writes random WGSL programs that always end, and that mix constant, per-frame and per-lane values.

use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;

/// The words that a program writes for each lane.
pub(super) const RESULTS: usize = 12;
/// The words of input that are the same for all lanes. One for each lane follows.
pub(super) const UNIFORM_WORDS: usize = 8;

const DECLARATIONS: &str = "
struct Record { tag: u32, parts: array<vec2u, 3> }
const TABLE = array(3u, 1u, 4u, 1u, 5u, 9u, 2u, 6u, 0xffffffffu);
var<private> record: Record;
var<private> large: array<u32, 70>;
var<private> real: vec2f;
// Hides a constant from naga, which would refuse an overflow or a zero divisor.
fn k(x: u32) -> u32 { return x; }
// A NaN's bits are not defined.
fn bits(x: f32) -> u32 { return select(1u, bitcast<u32>(x), x == x); }
";

/// In a template, `U` is an unsigned expression, `F` a float, `B` a bool and `P` a place that holds a `u32`.
const UNSIGNED: &[&str] = &[
    "(U + U)",
    "(U - U)",
    "(U * U)",
    "(U / U)",
    "(U % U)",
    "(U & U)",
    "(U | U)",
    "(U ^ U)",
    "(~U)",
    "(U << U)",
    "(U >> U)",
    "(U % 5u)",
    "min(U, U)",
    "max(U, U)",
    "select(U, U, B)",
    "u32(B)",
    "u32(i32(U) / i32(U))",
    "u32(i32(U) % i32(U))",
    "u32(i32(U) >> U)",
    "u32(abs(i32(U)))",
    "u32(clamp(i32(U), i32(U), i32(U)))",
    "countOneBits(U)",
    "firstLeadingBit(U)",
    "reverseBits(U)",
    "extractBits(U, U % 40u, U % 40u)",
    "insertBits(U, U, U % 40u, U % 40u)",
    "TABLE[U % 9u]",
    "input[U % 99u]",
    "input[lane + U % 2u]",
    "(vec3u(U, U, U) * U).zxy[U % 3u]",
    "P",
    "P",
    "P",
];
const FROM_FLOAT: &[&str] =
    &["u32(F)", "u32(i32(F))", "pack4x8unorm(vec4f(F, F, F, F))", "u32(F < F)", "u32(F >= F)", "u32(F == F)"];
const FLOAT: &[&str] = &[
    "(F + F)",
    "(F - F)",
    "(F * F)",
    "(F / F)",
    "(F % F)",
    "(F * F + F)",
    "(F - F * F)",
    "(F * F - F)",
    "(-F)",
    "abs(F)",
    "floor(F)",
    "ceil(F)",
    "trunc(F)",
    "round(F)",
    "fract(F)",
    "sqrt(F)",
    "sin(F)",
    "cos(F)",
    "exp(F)",
    "log(F)",
    "pow(F, F)",
    "atan2(F, F)",
    "min(F, F)",
    "max(F, F)",
    "mix(F, F, F)",
    "smoothstep(F, F, F)",
    "select(F, F, B)",
    "length(vec2f(F, F))",
    "f32(U % 9u)",
    "(mat2x2f(F, F, F, F) * real).y",
];
const BOOLEAN: &[&str] = &[
    "(U < U)",
    "(U % 3u == 0u)",
    "(i32(U) >= i32(U))",
    "((U & 4u) != 0u)",
    "(B && B)",
    "(B || B)",
    "(B != B)",
    "(!B)",
];
const PLACE: &[&str] = &[
    "a",
    "b",
    "c",
    "a",
    "b",
    "small[U % 4u]",
    "record.tag",
    "record.parts[U % 3u][U % 2u]",
    "large[U % 70u]",
];
/// `S` is a block, and `L` a block in a loop whose counter is `N`.
const STATEMENTS: &[&str] = &[
    "P = U;",
    "P += U;",
    "P ^= U;",
    "a = U;",
    "b += U;",
    "c++;",
    "{ let old = a; a = b; b = old; }",
    "if B S",
    "if B S else S",
    "switch U % 5u { case 0u, 3u: S case 1u: { if B { break; } S } default: S }",
    "for (var N = 0u; N < 3u; N++) L",
    "for (var N = 0u; N < input[1] % 5u; N++) L",
    "for (var N = 0u; N < U % 4u; N++) L",
    // Lavapipe 22.3 loses values when `break if` has a `||` in it.
    "{ var N = 0u; loop { L continuing { N++; a += N; break if (N > 2u) | (b % 3u == 0u); } } }",
];

pub(super) struct Generator {
    random: TestRng,
    has_floats: bool,
    functions: usize,
    loops: usize,
}

impl Generator {
    pub(super) fn program(seed: u64, has_floats: bool) -> String {
        let mut this = Generator { random: super::random(seed), has_floats, functions: 0, loops: 0 };
        let mut source = DECLARATIONS.to_owned();
        for number in 0..3 {
            let body = this.block(2 + number / 2);
            source += &format!(
                "fn f{number}(first: u32, out: ptr<function, u32>) -> u32 {{
                    var a = first; var b = *out; var c = input[{number}]; var small = array(a, 1u, b, c);
                    {body}
                    *out = b; return a ^ c ^ small[b % 4u];
                }}\n"
            );
            this.functions += 1;
        }
        source
            + "fn main() {
                var a = input[8u + lane]; var b = input[3];
                put(0u, f2(input[4], &a)); put(1u, f1(lane, &b)); put(2u, f0(a, &b)); put(3u, a); put(4u, b);
                put(5u, record.tag); put(6u, record.parts[a % 3u].x); put(7u, record.parts[b % 3u].y);
                put(8u, large[a % 70u]); put(9u, large[lane % 70u]); put(10u, bits(real.x)); put(11u, bits(real.y));
            }"
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.random_range(0..choices.len())]
    }

    fn block(&mut self, depth: u32) -> String {
        let mut statements: Vec<_> =
            (0..self.random.random_range(1..4)).map(|_| self.statement(depth)).collect();
        if self.random.random_bool(0.25) {
            let jumps =
                ["if B { return U; }", "if B { break; }", "if B { continue; }", "if B { b = U; break; }"];
            let jump = self.pick(&jumps[..if self.loops > 0 { 4 } else { 1 }]);
            statements.insert(self.random.random_range(0..=statements.len()), self.fill(jump, 2, 0));
        }
        format!("{{\n{}\n}}", statements.join("\n"))
    }

    fn statement(&mut self, depth: u32) -> String {
        let template = match self.random.random_range(0..10) {
            0 if self.functions > 0 && self.loops < 2 => {
                format!("c = f{}(U, &b);", self.random.random_range(0..self.functions))
            }
            1..4 if self.has_floats => self.pick(&["real.x = F;", "real.y += F;"]).to_owned(),
            _ => self.pick(&STATEMENTS[..if depth == 0 { 7 } else { STATEMENTS.len() }]).to_owned(),
        };
        let size = self.random.random_range(1..4);
        self.fill(&template, size, depth)
    }

    /// `size` bounds the depth of expressions, and `depth` that of blocks.
    fn fill(&mut self, template: &str, size: u32, depth: u32) -> String {
        let letters: Vec<char> = template.chars().collect();
        let words =
            letters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric()).map(String::from_iter);
        let expand = |word: String| match word.as_str() {
            "N" => format!("n{}", self.loops),
            "S" => self.block(depth - 1),
            "L" => {
                self.loops += 1;
                let block = self.block(depth - 1);
                self.loops -= 1;
                block
            }
            "U" | "F" | "B" | "P" => {
                let template = self.expression(&word, size);
                self.fill(&template, size.saturating_sub(1), 0)
            }
            _ => word,
        };
        words.map(expand).collect()
    }

    fn expression(&mut self, kind: &str, size: u32) -> String {
        let is_leaf = size == 0 || self.random.random_bool(0.2);
        let choices: &[&str] = match (kind, is_leaf) {
            ("U", true) if self.loops > 0 && self.random.random_bool(0.3) => {
                return format!("n{}", self.random.random_range(0..self.loops));
            }
            ("U", true) => &[
                "a",
                "b",
                "c",
                "lane",
                "input[2]",
                "input[5]",
                "k(0u)",
                "k(1u)",
                "k(7u)",
                "k(0x80000000u)",
                "k(0xffffffffu)",
            ],
            ("U", false) if self.has_floats && self.random.random_bool(0.2) => FROM_FLOAT,
            ("U", false) => UNSIGNED,
            ("F", true) => &[
                "real.x",
                "real.y",
                "(f32(lane) * 0.37)",
                "f32(i32(a))",
                "f32(input[6] % 99u)",
                "f32(k(0u))",
                "(f32(k(5u)) / 2.0)",
            ],
            ("F", false) => FLOAT,
            ("B", true) => &BOOLEAN[..4],
            ("B", false) => BOOLEAN,
            (_, true) => &PLACE[..3],
            (_, false) => PLACE,
        };
        self.pick(choices).to_owned()
    }
}
