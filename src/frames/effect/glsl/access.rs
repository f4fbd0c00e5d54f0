//! Reading and writing the parts of a value: `a[i]`, `a.field`, `a.xy` and `a.length()`.

use super::term::{LANES, Lvalue, Term};
use super::transpiler::Transpiler;
use super::types::{INT, NumberKind, Type};
use crate::base::problem::Problem;

const LANE_NAMES: [&str; 3] = ["xyzw", "rgba", "stpq"];

impl Transpiler<'_> {
    pub(super) fn index(&mut self, base: Term, index: Term) -> Result<Term, Problem> {
        let count = base.ty.part_count();
        if count == 0 || matches!(base.ty, Type::Struct(_)) {
            return Err(self.tokens.error(format!("a `{}` cannot be indexed", base.ty)));
        }
        match index.whole() {
            Some(whole) if (0..count as i64).contains(&whole) => return Ok(base.part(whole as usize)),
            Some(whole) => return Err(self.tokens.error(format!("a `{}` has no element {whole}", base.ty))),
            None => {}
        }
        let index = if index.ty == Type::Vector(NumberKind::Uint, 1) {
            index.cast(NumberKind::Int, 1)
        } else {
            index
        };
        // WebGL clamps an index. It is computed now, as the place may be written after other side effects.
        let clamped = format!("clamp({}, 0i, {}i)", self.coerce(index, &INT)?.code, count - 1);
        let index = self.snapshot(Term::new(INT, clamped)).code;
        let place = base.place.filter(|place| place.lanes.is_empty());
        Ok(Term {
            place: place.map(|place| Lvalue { code: format!("{}[{index}]", place.code), ..place }),
            ..Term::new(base.ty.part(0), format!("{}[{index}]", base.code))
        })
    }

    /// After the dot.
    pub(super) fn member(&mut self, base: Term) -> Result<Term, Problem> {
        let name = self.tokens.name()?;
        if name == "length" && self.tokens.skip("(") {
            self.tokens.expect(")")?;
            return Ok(Term::scalar(NumberKind::Int, base.ty.part_count() as f64));
        }
        let member = match &base.ty {
            Type::Struct(own) => {
                own.fields.iter().position(|(field, _)| *field == name).map(|index| base.part(index))
            }
            &Type::Vector(kind, count) => {
                let lanes_in = |names: &str| name.chars().map(|letter| names[..count].find(letter)).collect();
                let lanes: Option<Vec<usize>> = LANE_NAMES.into_iter().find_map(lanes_in);
                lanes.filter(|lanes| lanes.len() <= 4).map(|lanes| swizzle(&base, kind, &lanes))
            }
            _ => None,
        };
        member.ok_or_else(|| self.tokens.error(format!("a `{}` has no `{name}`", base.ty)))
    }

    /// Returns the target, as an assignment has the value that it stores.
    pub(super) fn store(&mut self, target: Term, value: Term) -> Result<Term, Problem> {
        let Some(place) = &target.place else {
            return Err(self.tokens.error("this is not a variable, so it cannot be assigned"));
        };
        let value = self.coerce(value, &target.ty)?;
        if place.lanes.is_empty() {
            self.write(format!("{} = {};", place.code, value.code));
        } else {
            let parts = self.snapshot(value).parts();
            for (&lane, part) in place.lanes.iter().zip(parts) {
                self.write(format!("{}.{} = {};", place.code, LANES[lane], part.code));
            }
        }
        Ok(Term { place: None, ..target })
    }
}

fn swizzle(base: &Term, kind: NumberKind, lanes: &[usize]) -> Term {
    let ty = Type::Vector(kind, lanes.len());
    match lanes {
        _ if base.ty.part_count() == 0 => base.clone().cast(kind, lanes.len()),
        &[lane] => base.part(lane),
        _ if base.numbers.is_some() => {
            Term::compose(ty, &Vec::from_iter(lanes.iter().map(|&lane| base.part(lane))))
        }
        _ => {
            let place = base.place.as_ref().map(|outer| Lvalue {
                code: outer.code.clone(),
                lanes: lanes.iter().map(|&lane| outer.lanes.get(lane).copied().unwrap_or(lane)).collect(),
            });
            let letters = String::from_iter(lanes.iter().map(|&lane| LANES[lane]));
            Term { place, ..Term::new(ty, format!("{}.{letters}", base.code)) }
        }
    }
}
