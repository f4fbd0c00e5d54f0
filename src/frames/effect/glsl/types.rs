//! GLSL's types, and how WGSL spells them.

use std::fmt;
use std::rc::Rc;

/// In the order of implicit conversion: a number may become one of a later kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NumberKind {
    Bool,
    Int,
    Uint,
    Float,
}

/// Each kind, with its scalar's name and the start of its vectors' names.
const KINDS: [(NumberKind, &str, &str); 4] = [
    (NumberKind::Bool, "bool", "bvec"),
    (NumberKind::Int, "int", "ivec"),
    (NumberKind::Uint, "uint", "uvec"),
    (NumberKind::Float, "float", "vec"),
];

impl NumberKind {
    pub(super) fn is_integer(self) -> bool {
        matches!(self, NumberKind::Int | NumberKind::Uint)
    }

    /// The low 32 bits, as an integer of this kind.
    pub(super) fn wrap(self, whole: i64) -> f64 {
        if self == NumberKind::Int { (whole as i32).into() } else { (whole as u32).into() }
    }

    pub(super) fn convert(self, number: f64) -> f64 {
        match self {
            NumberKind::Bool => u8::from(number != 0.0).into(),
            NumberKind::Float => (number as f32).into(),
            NumberKind::Int | NumberKind::Uint => self.wrap(number as i64),
        }
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Type {
    Void,
    Sampler,
    /// A scalar is a vector of one lane.
    Vector(NumberKind, usize),
    Matrix {
        columns: usize,
        rows: usize,
    },
    /// A length of 0 is one that an initialiser has yet to give.
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
}

pub(super) struct Struct {
    pub(super) name: String,
    pub(super) wgsl_name: String,
    pub(super) fields: Vec<(String, Type)>,
    pub(super) scalars: usize,
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        self.wgsl_name == other.wgsl_name
    }
}

pub(super) const BOOL: Type = Type::Vector(NumberKind::Bool, 1);
pub(super) const INT: Type = Type::Vector(NumberKind::Int, 1);
pub(super) const FLOAT: Type = Type::Vector(NumberKind::Float, 1);

impl Type {
    pub(super) fn built_in(name: &str) -> Option<Type> {
        let side = |digit: &str| digit.parse().ok().filter(|side| (2..=4).contains(side) && digit.len() == 1);
        if let Some(sides) = name.strip_prefix("mat") {
            let (columns, rows) = sides.split_once('x').unwrap_or((sides, sides));
            return Some(Type::Matrix { columns: side(columns)?, rows: side(rows)? });
        }
        match name {
            "void" => Some(Type::Void),
            "sampler2D" | "samplerCube" => Some(Type::Sampler),
            _ => KINDS.iter().find_map(|&(kind, scalar, vector)| {
                Some(Type::Vector(kind, if name == scalar { 1 } else { side(name.strip_prefix(vector)?)? }))
            }),
        }
    }

    pub(super) fn wgsl(&self) -> String {
        match self {
            Type::Void => String::new(),
            Type::Sampler => "glsl_Sampler".to_owned(),
            Type::Vector(kind, 1) => ["bool", "i32", "u32", "f32"][*kind as usize].to_owned(),
            Type::Vector(kind, lanes) => format!("vec{lanes}<{}>", Type::Vector(*kind, 1).wgsl()),
            Type::Matrix { columns, rows } => format!("mat{columns}x{rows}f"),
            Type::Array(element, length) => format!("array<{}, {length}>", element.wgsl()),
            Type::Struct(own) => own.wgsl_name.clone(),
        }
    }

    /// How many lanes, columns, elements or fields it has.
    pub(super) fn part_count(&self) -> usize {
        match self {
            Type::Void | Type::Sampler | Type::Vector(_, 1) => 0,
            Type::Vector(_, count) | Type::Matrix { columns: count, .. } | Type::Array(_, count) => *count,
            Type::Struct(own) => own.fields.len(),
        }
    }

    pub(super) fn part(&self, index: usize) -> Type {
        match self {
            Type::Void | Type::Sampler => Type::Void,
            Type::Vector(kind, _) => Type::Vector(*kind, 1),
            Type::Matrix { rows, .. } => Type::Vector(NumberKind::Float, *rows),
            Type::Array(element, _) => Type::clone(element),
            Type::Struct(own) => own.fields[index].1.clone(),
        }
    }

    pub(super) fn scalars(&self) -> usize {
        self.scalars_before(self.part_count()).max(1)
    }

    /// In the parts before this one.
    pub(super) fn scalars_before(&self, index: usize) -> usize {
        match self {
            _ if index == 0 => 0,
            Type::Struct(own) if index == own.fields.len() => own.scalars,
            Type::Struct(own) => own.fields[..index].iter().map(|(_, ty)| ty.scalars()).sum(),
            _ => index.saturating_mul(self.part(0).scalars()),
        }
    }

    /// Desktop GLSL takes an `int` for a `float`, and files that were edited there rely on it.
    pub(super) fn converts_to(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            (Type::Vector(own, lanes), Type::Vector(kind, wanted)) if own.is_integer() => {
                own <= kind && lanes == wanted
            }
            _ => self == wanted,
        }
    }
}

/// As GLSL spells it, for messages.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Void => write!(out, "void"),
            Type::Sampler => write!(out, "sampler2D"),
            Type::Vector(kind, 1) => write!(out, "{}", KINDS[*kind as usize].1),
            Type::Vector(kind, lanes) => write!(out, "{}{lanes}", KINDS[*kind as usize].2),
            Type::Matrix { columns, rows } if columns == rows => write!(out, "mat{rows}"),
            Type::Matrix { columns, rows } => write!(out, "mat{columns}x{rows}"),
            Type::Array(element, length) => write!(out, "{element}[{length}]"),
            Type::Struct(own) => write!(out, "{}", own.name),
        }
    }
}

/// `None` for an integer divided by zero.
pub(super) fn evaluate(operator: &str, kind: NumberKind, left: f64, right: f64) -> Option<f64> {
    let test = |holds: bool| Some(u8::from(holds).into());
    let (a, b) = (left as i64, right as i64);
    let whole = match (operator, kind) {
        ("<", _) => return test(left < right),
        (">", _) => return test(left > right),
        ("<=", _) => return test(left <= right),
        (">=", _) => return test(left >= right),
        ("==", _) => return test(left == right),
        ("!=" | "^^", _) => return test(left != right),
        ("+", _) => return Some(left + right),
        ("-", _) => return Some(left - right),
        ("*", NumberKind::Float) => return Some(left * right),
        ("/", NumberKind::Float) => return Some(left / right),
        ("*", _) => a.wrapping_mul(b),
        ("/", _) => a.checked_div(b)?,
        ("%", _) => a.checked_rem(b)?,
        ("&" | "&&", _) => a & b,
        ("|" | "||", _) => a | b,
        ("^", _) => a ^ b,
        ("<<", _) => a << b,
        _ => a >> b,
    };
    Some(kind.wrap(whole))
}
