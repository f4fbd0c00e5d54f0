//! Constructors, such as `vec4(color, 1)`. WGSL's convert nothing and drop nothing, so each scalar is spelled out.

use std::rc::Rc;

use super::term::{Term, signature};
use super::transpiler::Transpiler;
use super::types::{NumberKind, Type};
use crate::base::problem::Problem;

impl Transpiler<'_> {
    pub(super) fn construct(&mut self, ty: Type, arguments: Vec<Term>) -> Result<Term, Problem> {
        let refusal = format!("a `{ty}` cannot be made of ({})", signature(&arguments));
        let is_numeric = |value: &Term| matches!(value.ty, Type::Vector(..) | Type::Matrix { .. });
        let made = match ty {
            Type::Array(element, 0) if !arguments.is_empty() => {
                self.aggregate(Type::Array(Rc::clone(&element), arguments.len()), arguments)?
            }
            Type::Array(..) | Type::Struct(_) => self.aggregate(ty, arguments)?,
            _ if !arguments.iter().all(is_numeric) => None,
            Type::Vector(kind, lanes) => self.vector(kind, lanes, arguments),
            Type::Matrix { columns, rows } => self.matrix(columns, rows, arguments),
            Type::Void | Type::Sampler => None,
        };
        made.ok_or_else(|| self.tokens.error(refusal))
    }

    fn aggregate(&self, ty: Type, arguments: Vec<Term>) -> Result<Option<Term>, Problem> {
        if arguments.is_empty() || arguments.len() != ty.part_count() {
            return Ok(None);
        }
        let parts =
            arguments.into_iter().enumerate().map(|(index, value)| self.coerce(value, &ty.part(index)));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        Ok(Some(Term::compose(ty, &parts)))
    }

    /// The first `count` scalars of the arguments. `None` if there are too few, or the last argument is not needed.
    fn first_scalars(&mut self, arguments: Vec<Term>, kind: NumberKind, count: usize) -> Option<Vec<Term>> {
        let mut scalars = Vec::new();
        for argument in arguments {
            if scalars.len() >= count {
                return None;
            }
            let argument = if argument.ty.part_count() > 0 { self.shared(argument) } else { argument };
            scalars.extend(argument.scalars().into_iter().map(|scalar| scalar.cast(kind, 1)));
        }
        scalars.get(..count).map(<[_]>::to_vec)
    }

    fn vector(&mut self, kind: NumberKind, lanes: usize, mut arguments: Vec<Term>) -> Option<Term> {
        let made = match arguments[..] {
            [Term { ty: Type::Vector(_, own), .. }] if own == 1 || own == lanes => {
                arguments.pop()?.cast(kind, lanes)
            }
            _ if lanes == 1 => self.first_scalars(arguments, kind, 1)?.pop()?,
            _ => Term::compose(Type::Vector(kind, lanes), &self.first_scalars(arguments, kind, lanes)?),
        };
        Some(Term { place: None, ..made })
    }

    fn matrix(&mut self, columns: usize, rows: usize, mut arguments: Vec<Term>) -> Option<Term> {
        let cells = || (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row)));
        let identity = |column, row| Term::scalar(NumberKind::Float, u8::from(column == row).into());
        let scalars: Vec<Term> = match arguments[..] {
            [Term { ty: Type::Vector(_, 1), .. }] => {
                let diagonal = self.shared(arguments.pop()?.cast(NumberKind::Float, 1));
                cells()
                    .map(|(column, row)| if column == row { diagonal.clone() } else { identity(column, row) })
                    .collect()
            }
            [Term { ty: Type::Matrix { columns: own_columns, rows: own_rows }, .. }] => {
                let other = self.shared(arguments.pop()?);
                let cell = |(column, row)| match column < own_columns && row < own_rows {
                    true => other.part(column).part(row),
                    false => identity(column, row),
                };
                cells().map(cell).collect()
            }
            _ => self.first_scalars(arguments, NumberKind::Float, columns * rows)?,
        };
        Some(Term::compose(Type::Matrix { columns, rows }, &scalars))
    }
}
