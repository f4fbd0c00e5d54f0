//! GLSL's built-in functions, but for those that sample or take derivatives.

use super::term::{Term, common_shape, fold};
use super::transpiler::Transpiler;
use super::types::{FLOAT, NumberKind, Type};

/// The kind that a function's arguments are brought to.
#[derive(Clone, Copy)]
enum Takes {
    Only(NumberKind),
    /// The latest kind among them, which is not `bool`.
    Numbers,
    Anything,
}

#[derive(Clone, Copy)]
enum Gives {
    Same,
    /// As many lanes, of this kind.
    Lanes(NumberKind),
    Exactly(NumberKind, usize),
}

const FLOATS: Takes = Takes::Only(NumberKind::Float);
const TESTS: Gives = Gives::Lanes(NumberKind::Bool);
const ONE_FLOAT: Gives = Gives::Exactly(NumberKind::Float, 1);

/// For a function whose arguments all have one shape. In its WGSL, `$0` is the first argument, `$F` is its type, `$U` is
/// that shape in `u32`, `$R` is the result's type and `$N` is the function's name.
fn lanewise(name: &str, arguments: usize, lanes: usize) -> Option<(Takes, Gives, &'static str)> {
    use {Gives::*, Takes::*};
    Some(match (name, arguments, lanes) {
        ("radians" | "degrees" | "sin" | "cos" | "tan" | "asin" | "acos" | "atan", 1, _)
        | ("sinh" | "cosh" | "tanh" | "asinh" | "acosh" | "atanh" | "exp" | "exp2" | "log" | "log2", 1, _)
        | ("sqrt" | "floor" | "ceil" | "trunc" | "round" | "fract", 1, _)
        | ("normalize", 1, 2..) => (FLOATS, Same, "$N($0)"),
        ("normalize", 1, 1) => (FLOATS, Same, "sign($0)"),
        ("inversesqrt", 1, _) => (FLOATS, Same, "inverseSqrt($0)"),
        ("roundEven", 1, _) => (FLOATS, Same, "round($0)"),
        ("abs" | "sign", 1, _) => (Numbers, Same, "$N($0)"),
        ("min" | "max", 2, _) => (Numbers, Same, "$N($0, $1)"),
        // WGSL refuses constant bounds in the wrong order.
        ("clamp", 3, _) => (Numbers, Same, "min(max($0, $1), $2)"),
        ("smoothstep", 3, _) => (FLOATS, Same, "smoothstep($0, $1, $2)"),
        ("atan", 2, _) => (FLOATS, Same, "atan2($0, $1)"),
        // A negative base is undefined, and most browsers drop its sign.
        ("pow", 2, _) => (FLOATS, Same, "pow(abs($0), $1)"),
        // `min` keeps the product from being fused with the subtraction. Hashes depend on how it rounds.
        ("mod", 2, _) => (FLOATS, Same, "($0 - min($F(3.4e38), $1 * floor($0 / $1)))"),
        ("step", 2, _) | ("reflect", 2, 2..) | ("cross", 2, 3) => (FLOATS, Same, "$N($0, $1)"),
        ("reflect", 2, 1) => (FLOATS, Same, "($0 - 2 * $1 * $0 * $1)"),
        ("mix", 3, _) => (FLOATS, Same, "mix($0, $1, $2)"),
        ("refract", 3, 2..) => (FLOATS, Same, "refract($0, $1, $2.x)"),
        ("faceforward", 3, 2..) => (FLOATS, Same, "faceForward($0, $1, $2)"),
        ("length", 1, _) => (FLOATS, ONE_FLOAT, "length($0)"),
        ("distance", 2, _) | ("dot", 2, 2..) => (FLOATS, ONE_FLOAT, "$N($0, $1)"),
        ("dot", 2, 1) => (FLOATS, Same, "($0 * $1)"),
        ("isnan", 1, _) => (FLOATS, TESTS, "((bitcast<$U>($0) << $U(1)) > $U(0xff000000))"),
        ("isinf", 1, _) => (FLOATS, TESTS, "((bitcast<$U>($0) << $U(1)) == $U(0xff000000))"),
        ("lessThan", 2, _) => (Numbers, TESTS, "($0 < $1)"),
        ("lessThanEqual", 2, _) => (Numbers, TESTS, "($0 <= $1)"),
        ("greaterThan", 2, _) => (Numbers, TESTS, "($0 > $1)"),
        ("greaterThanEqual", 2, _) => (Numbers, TESTS, "($0 >= $1)"),
        ("equal", 2, _) => (Anything, TESTS, "($0 == $1)"),
        ("notEqual", 2, _) => (Anything, TESTS, "($0 != $1)"),
        ("not", 1, _) => (Only(NumberKind::Bool), Same, "(!$0)"),
        ("any" | "all", 1, 2..) => (Only(NumberKind::Bool), Exactly(NumberKind::Bool, 1), "$N($0)"),
        ("floatBitsToInt", 1, _) => (FLOATS, Lanes(NumberKind::Int), "bitcast<$R>($0)"),
        ("floatBitsToUint", 1, _) => (FLOATS, Lanes(NumberKind::Uint), "bitcast<$R>($0)"),
        ("intBitsToFloat", 1, _) => (Only(NumberKind::Int), Lanes(NumberKind::Float), "bitcast<$R>($0)"),
        ("uintBitsToFloat", 1, _) => (Only(NumberKind::Uint), Lanes(NumberKind::Float), "bitcast<$R>($0)"),
        ("packSnorm2x16", 1, 2) => (FLOATS, Exactly(NumberKind::Uint, 1), "pack2x16snorm($0)"),
        ("packUnorm2x16", 1, 2) => (FLOATS, Exactly(NumberKind::Uint, 1), "pack2x16unorm($0)"),
        ("packHalf2x16", 1, 2) => (FLOATS, Exactly(NumberKind::Uint, 1), "pack2x16float($0)"),
        ("unpackSnorm2x16", 1, 1) => {
            (Only(NumberKind::Uint), Exactly(NumberKind::Float, 2), "unpack2x16snorm($0)")
        }
        ("unpackUnorm2x16", 1, 1) => {
            (Only(NumberKind::Uint), Exactly(NumberKind::Float, 2), "unpack2x16unorm($0)")
        }
        ("unpackHalf2x16", 1, 1) => {
            (Only(NumberKind::Uint), Exactly(NumberKind::Float, 2), "unpack2x16float($0)")
        }
        _ => return None,
    })
}

/// The functions that the lengths of arrays are commonly worked out with.
fn evaluate(name: &str, numbers: &[f64]) -> Option<f64> {
    Some(match (name, numbers) {
        ("abs", [x]) => x.abs(),
        ("floor", [x]) => x.floor(),
        ("ceil", [x]) => x.ceil(),
        ("sqrt", [x]) => x.sqrt(),
        ("min", &[x, y]) => x.min(y),
        ("max", &[x, y]) => x.max(y),
        ("pow", &[x, y]) => libm::pow(x.abs(), y),
        _ => return None,
    })
}

impl Transpiler<'_> {
    /// `None` if no built-in function of this name takes these arguments.
    pub(super) fn built_in(&mut self, name: &str, arguments: &[Term]) -> Option<Term> {
        match (name, arguments) {
            ("mix", [from, to, Term { ty: Type::Vector(NumberKind::Bool, _), .. }]) if from.ty == to.ty => {
                let arguments = self.at_run_time(arguments.to_vec());
                Some(self.fill("select($0, $1, $2)", from.ty.clone(), arguments))
            }
            ("modf", [value, whole]) => {
                let value = self.snapshot(value.clone());
                let truncated = self.built_in("trunc", std::slice::from_ref(&value))?;
                self.store(whole.clone(), truncated.clone()).ok()?;
                self.binary("-", value, truncated).ok()
            }
            ("matrixCompMult", [left, right]) => self.columnwise("*", left.clone(), right.clone()),
            (
                "outerProduct",
                [column @ Term { ty: Type::Vector(NumberKind::Float, rows @ 2..), .. }, row],
            ) => {
                let (column, factors) = (self.shared(column.clone()), self.shared(row.clone()).parts());
                let scaled = |factor: &Term| self.binary("*", column.clone(), factor.clone()).ok();
                let columns: Vec<_> = factors.iter().map(scaled).collect::<Option<_>>()?;
                let ty = Type::Matrix { columns: columns.len(), rows: *rows };
                matches!(row.ty, Type::Vector(NumberKind::Float, 2..)).then(|| Term::compose(ty, &columns))
            }
            (_, [Term { ty: ty @ Type::Matrix { columns, rows }, .. }]) => {
                let (ty, template) = match name {
                    "transpose" => {
                        (Type::Matrix { columns: *rows, rows: *columns }, "transpose($0)".to_owned())
                    }
                    "determinant" if columns == rows => (FLOAT, "determinant($0)".to_owned()),
                    "inverse" if columns == rows => (ty.clone(), format!("glsl_inverse{rows}($0)")),
                    _ => return None,
                };
                let arguments = self.at_run_time(arguments.to_vec());
                Some(self.fill(&template, ty, arguments))
            }
            _ => self.lanewise_built_in(name, arguments),
        }
    }

    fn lanewise_built_in(&mut self, name: &str, arguments: &[Term]) -> Option<Term> {
        let (own, lanes) = common_shape(arguments)?;
        let (takes, gives, template) = lanewise(name, arguments.len(), lanes)?;
        let kind = match takes {
            Takes::Only(kind) => Type::Vector(own, 1).converts_to(&Type::Vector(kind, 1)).then_some(kind)?,
            Takes::Numbers => (own != NumberKind::Bool).then_some(own)?,
            Takes::Anything => own,
        };
        let arguments = Vec::from_iter(arguments.iter().map(|value| value.clone().cast(kind, lanes)));
        if let Some(folded) = fold(&arguments, kind, |numbers| evaluate(name, numbers)) {
            return Some(folded);
        }
        let ty = match gives {
            Gives::Same => Type::Vector(kind, lanes),
            Gives::Lanes(kind) => Type::Vector(kind, lanes),
            Gives::Exactly(kind, lanes) => Type::Vector(kind, lanes),
        };
        let template = template
            .replace("$F", &arguments[0].ty.wgsl())
            .replace("$U", &Type::Vector(NumberKind::Uint, lanes).wgsl())
            .replace("$R", &ty.wgsl())
            .replace("$N", name);
        let arguments = self.at_run_time(arguments);
        Some(self.fill(&template, ty, arguments))
    }

    /// Puts the arguments in place of `$0`, `$1` and so on.
    pub(super) fn fill(&mut self, template: &str, ty: Type, arguments: Vec<Term>) -> Term {
        let mut code = template.to_owned();
        for (position, value) in arguments.into_iter().enumerate() {
            let slot = format!("${position}");
            let value = if code.matches(&slot).count() > 1 { self.shared(value) } else { value };
            code = code.replace(&slot, &value.code);
        }
        Term::new(ty, code)
    }
}
