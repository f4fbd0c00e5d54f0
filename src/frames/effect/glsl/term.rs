//! What an expression gives.

use std::rc::Rc;

use super::types::{NumberKind, Type};

pub(super) const LANES: [char; 4] = ['x', 'y', 'z', 'w'];

#[derive(Clone)]
pub(super) struct Term {
    pub(super) ty: Type,
    /// WGSL without side effects, which needs no brackets around it.
    pub(super) code: String,
    /// Each of its scalars, if it is a constant. They are all finite.
    pub(super) numbers: Option<Rc<[f64]>>,
    pub(super) place: Option<Lvalue>,
}

/// What an assignment writes to.
#[derive(Clone)]
pub(super) struct Lvalue {
    pub(super) code: String,
    /// Those of a swizzle, which WGSL must write one by one. Empty for the whole.
    pub(super) lanes: Vec<usize>,
}

impl Term {
    pub(super) fn new(ty: Type, code: impl Into<String>) -> Term {
        Term { ty, code: code.into(), numbers: None, place: None }
    }

    pub(super) fn variable(ty: Type, code: String) -> Term {
        Term { place: Some(Lvalue { code: code.clone(), lanes: Vec::new() }), ..Term::new(ty, code) }
    }

    pub(super) fn scalar(kind: NumberKind, number: f64) -> Term {
        Term::constant(Type::Vector(kind, 1), &[number])
    }

    pub(super) fn constant(ty: Type, numbers: &[f64]) -> Term {
        let code = match (&ty, numbers[0]) {
            (Type::Vector(NumberKind::Bool, 1), number) => (number != 0.0).to_string(),
            (Type::Vector(NumberKind::Int, 1), number) if number < 0.0 => format!("i32({number})"),
            (Type::Vector(NumberKind::Int, 1), number) => format!("{}i", number.abs()),
            (Type::Vector(NumberKind::Uint, 1), number) => format!("{}u", number.abs()),
            (Type::Vector(_, 1), number) if number.is_sign_negative() => format!("({:?}f)", number as f32),
            (Type::Vector(_, 1), number) => format!("{:?}f", number as f32),
            _ => {
                let part = |index| Term::constant(ty.part(index), &numbers[ty.scalars_before(index)..]);
                return Term::compose(ty.clone(), &Vec::from_iter((0..ty.part_count()).map(part)));
            }
        };
        Term { numbers: Some(numbers[..1].into()), ..Term::new(ty, code) }
    }

    /// The parts must have the right types.
    pub(super) fn compose(ty: Type, parts: &[Term]) -> Term {
        let numbers: Option<Vec<_>> = parts.iter().map(|part| part.numbers.as_deref()).collect();
        let code = format!("{}({})", ty.wgsl(), listed(parts));
        Term { numbers: numbers.map(|numbers| numbers.concat().into()), ..Term::new(ty, code) }
    }

    /// If it is a constant integer.
    pub(super) fn whole(&self) -> Option<i64> {
        let is_integer = matches!(self.ty, Type::Vector(kind, 1) if kind.is_integer());
        self.numbers.as_ref().filter(|_| is_integer).map(|numbers| numbers[0] as i64)
    }

    /// A lane, a column, an element or a field.
    pub(super) fn part(&self, index: usize) -> Term {
        let ty = self.ty.part(index);
        if let Some(numbers) = &self.numbers {
            return Term::constant(ty, &numbers[self.ty.scalars_before(index)..]);
        }
        let step = |index: usize| match &self.ty {
            Type::Vector(..) => format!(".{}", LANES[index]),
            Type::Struct(_) => format!(".m{index}"),
            _ => format!("[{index}]"),
        };
        let place = self.place.as_ref().map(|Lvalue { code, lanes }| Lvalue {
            code: format!("{code}{}", step(lanes.get(index).copied().unwrap_or(index))),
            lanes: Vec::new(),
        });
        Term { place, ..Term::new(ty, format!("{}{}", self.code, step(index))) }
    }

    pub(super) fn parts(&self) -> Vec<Term> {
        (0..self.ty.part_count()).map(|index| self.part(index)).collect()
    }

    pub(super) fn scalars(&self) -> Vec<Term> {
        if self.ty.part_count() == 0 {
            vec![self.clone()]
        } else {
            self.parts().iter().flat_map(Term::scalars).collect()
        }
    }

    /// A scalar or a vector, as another kind. A scalar may be repeated over several lanes.
    pub(super) fn cast(self, kind: NumberKind, lanes: usize) -> Term {
        let (ty, own_lanes) = (Type::Vector(kind, lanes), self.ty.scalars());
        match &self.numbers {
            _ if self.ty == ty => self,
            Some(numbers) => Term::constant(
                ty,
                &Vec::from_iter(numbers.iter().cycle().take(lanes).map(|&number| kind.convert(number))),
            ),
            None if own_lanes < lanes => Term::compose(ty, &[self.cast(kind, 1)]),
            None => Term::compose(ty, &[self]),
        }
    }
}

pub(super) fn listed(values: &[Term]) -> String {
    Vec::from_iter(values.iter().map(|value| value.code.as_str())).join(", ")
}

/// Their types, for a message.
pub(super) fn signature(values: &[Term]) -> String {
    Vec::from_iter(values.iter().map(|value| value.ty.to_string())).join(", ")
}

/// The kind and the lanes that scalars and vectors have in common, if they can be used together.
pub(super) fn common_shape(values: &[Term]) -> Option<(NumberKind, usize)> {
    let shape =
        |value: &Term| if let Type::Vector(kind, lanes) = value.ty { Some((kind, lanes)) } else { None };
    let shapes: Vec<_> = values.iter().map(shape).collect::<Option<_>>()?;
    let (kind, lanes) =
        (shapes.iter().map(|shape| shape.0).max()?, shapes.iter().map(|shape| shape.1).max()?);
    let fits = |&(own, own_lanes): &(NumberKind, usize)| {
        (own == kind || own != NumberKind::Bool) && [1, lanes].contains(&own_lanes)
    };
    shapes.iter().all(fits).then_some((kind, lanes))
}

/// Applies `operation` to each lane of constants of one shape. `None` if any is not constant, or the result is not finite.
pub(super) fn fold(
    values: &[Term],
    result: NumberKind,
    operation: impl Fn(&[f64]) -> Option<f64>,
) -> Option<Term> {
    let all: Vec<_> = values.iter().map(|value| value.numbers.as_deref()).collect::<Option<_>>()?;
    let lane = |lane: usize| {
        let number = operation(&Vec::from_iter(all.iter().map(|numbers| numbers[lane])))?;
        Some(result.convert(number)).filter(|number| number.is_finite())
    };
    let numbers: Vec<f64> = (0..all[0].len()).map(lane).collect::<Option<_>>()?;
    Some(Term::constant(Type::Vector(result, numbers.len()), &numbers))
}
