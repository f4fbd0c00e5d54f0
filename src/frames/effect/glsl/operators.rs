//! Arithmetic, bit and comparison operators. Constants are folded, as an array's length may be any constant expression.

use super::term::{Term, common_shape, fold};
use super::transpiler::Transpiler;
use super::types::{BOOL, NumberKind, Type, evaluate};
use crate::base::problem::Problem;

impl Transpiler<'_> {
    /// One of `+ - ! ~`.
    pub(super) fn unary(&mut self, operator: &str, value: Term) -> Result<Term, Problem> {
        match (operator, &value.ty) {
            ("+", _) => Ok(Term { place: None, ..value }),
            ("-", Type::Matrix { .. }) => self.binary("*", value, Term::scalar(NumberKind::Float, -1.0)),
            ("-", Type::Vector(NumberKind::Uint, _)) => {
                self.binary("-", Term::scalar(NumberKind::Uint, 0.0), value)
            }
            ("-", &Type::Vector(kind @ (NumberKind::Int | NumberKind::Float), _))
            | ("~", &Type::Vector(kind @ (NumberKind::Int | NumberKind::Uint), _))
            | ("!", &Type::Vector(kind @ NumberKind::Bool, 1)) => {
                let from = match operator {
                    "!" => 1.0,
                    "~" => -1.0,
                    _ => -0.0,
                };
                let folded = fold(std::slice::from_ref(&value), kind, |numbers| Some(from - numbers[0]));
                Ok(folded.unwrap_or_else(|| Term::new(value.ty, format!("({operator}{})", value.code))))
            }
            (_, ty) => Err(self.tokens.error(format!("`{operator}` does not take `{ty}`"))),
        }
    }

    /// The operands' side effects have been written, so `&&` and `||` have nothing to skip.
    pub(super) fn binary(&mut self, operator: &str, left: Term, right: Term) -> Result<Term, Problem> {
        let (left_type, right_type) = (left.ty.clone(), right.ty.clone());
        let result = match (&left.ty, &right.ty) {
            (Type::Vector(..), Type::Vector(..)) => self.lanewise(operator, left, right),
            _ if matches!(operator, "==" | "!=") => self.compare_parts(operator, left, right),
            (Type::Matrix { .. }, _) | (_, Type::Matrix { .. }) => self.with_matrix(operator, left, right),
            _ => None,
        };
        let refusal = || format!("`{operator}` does not take `{left_type}` and `{right_type}`");
        let result = result.ok_or_else(|| self.tokens.error(refusal()))?;
        Ok(self.bounded(result))
    }

    fn lanewise(&mut self, operator: &str, left: Term, right: Term) -> Option<Term> {
        let (mut kind, lanes) = common_shape(&[left.clone(), right.clone()])?;
        let (is_valid, is_test) = match operator {
            "+" | "-" | "*" | "/" => (kind != NumberKind::Bool, false),
            "%" | "&" | "|" | "^" | "<<" | ">>" => (kind.is_integer(), false),
            "<" | ">" | "<=" | ">=" => (kind != NumberKind::Bool && lanes == 1, true),
            "==" | "!=" => (left.ty.scalars() == right.ty.scalars(), true),
            _ => (left.ty == BOOL && right.ty == BOOL, true),
        };
        let right = match (operator, &left.ty) {
            _ if !is_valid => return None,
            ("<<" | ">>", &Type::Vector(own, _)) => {
                kind = own;
                // WGSL refuses a constant count that is too large.
                self.lanewise("&", right.cast(NumberKind::Uint, lanes), Term::scalar(NumberKind::Uint, 31.0))?
            }
            _ => right.cast(kind, lanes),
        };
        let (operands, result) =
            (vec![left.cast(kind, lanes), right], if is_test { NumberKind::Bool } else { kind });
        let folded = fold(&operands, result, |numbers| evaluate(operator, kind, numbers[0], numbers[1]));
        // Drivers multiply by a constant's reciprocal, and some noise functions depend on how that rounds.
        if (operator, kind) == ("/", NumberKind::Float)
            && folded.is_none()
            && let Some(reciprocal) = fold(&operands[1..], kind, |numbers| Some(numbers[0].recip()))
        {
            return self.lanewise("*", operands[0].clone(), reciprocal);
        }
        let value = folded.unwrap_or_else(|| {
            let mut operands = self.at_run_time(operands);
            if matches!(operator, "/" | "%")
                && operands[1].numbers.as_ref().is_some_and(|all| all.contains(&0.0))
            {
                let divisor = operands.split_off(1);
                operands.extend(self.at_run_time(divisor));
            }
            if (operator, kind) == ("%", NumberKind::Int) {
                // It is undefined for a negative number. Chromium gives it the divisor's sign, which suits a wrap.
                let ty = Type::Vector(kind, lanes);
                let wrapped = "($0 % $1 + select($Z, $1, ($0 % $1 != $Z) & ((($0 % $1) ^ $1) < $Z)))";
                return self.fill(&wrapped.replace("$Z", &format!("{}()", ty.wgsl())), ty, operands);
            }
            let operator = if operator == "^^" { "!=" } else { operator };
            Term::new(
                Type::Vector(result, lanes),
                format!("({} {operator} {})", operands[0].code, operands[1].code),
            )
        });
        Some(match (operator, &value.numbers) {
            _ if !is_test || lanes == 1 => value,
            ("==", Some(numbers)) => Term::scalar(NumberKind::Bool, numbers.iter().product()),
            (_, Some(numbers)) => {
                Term::scalar(NumberKind::Bool, NumberKind::Bool.convert(numbers.iter().sum()))
            }
            ("==", None) => Term::new(BOOL, format!("all{}", value.code)),
            (_, None) => Term::new(BOOL, format!("any{}", value.code)),
        })
    }

    /// Matrices, arrays and structs are equal if all their parts are.
    fn compare_parts(&mut self, operator: &str, left: Term, right: Term) -> Option<Term> {
        if left.ty != right.ty {
            return None;
        }
        let (joiner, mut all) = (if operator == "==" { "&&" } else { "||" }, None);
        for (left, right) in self.shared(left).parts().into_iter().zip(self.shared(right).parts()) {
            let own = self.binary(operator, left, right).ok()?;
            all = Some(if let Some(earlier) = all { self.binary(joiner, earlier, own).ok()? } else { own });
        }
        all
    }

    fn with_matrix(&mut self, operator: &str, left: Term, right: Term) -> Option<Term> {
        use Type::{Matrix, Vector};
        let product = match (&left.ty, &right.ty) {
            _ if operator != "*" => None,
            (&Matrix { columns, rows }, &Vector(NumberKind::Float, lanes)) if lanes == columns => {
                Some(Vector(NumberKind::Float, rows))
            }
            (&Vector(NumberKind::Float, lanes), &Matrix { columns, rows }) if lanes == rows => {
                Some(Vector(NumberKind::Float, columns))
            }
            (&Matrix { columns: inner, rows }, &Matrix { columns, rows: other }) => {
                Some((inner == other).then_some(Matrix { columns, rows })?)
            }
            _ => None,
        };
        match product {
            Some(ty) => {
                let operands = self.at_run_time(vec![left, right]);
                Some(Term::new(ty, format!("({} * {})", operands[0].code, operands[1].code)))
            }
            None => self.columnwise(operator, left, right),
        }
    }

    /// Each operand is a matrix of one shape, or a scalar.
    pub(super) fn columnwise(&mut self, operator: &str, left: Term, right: Term) -> Option<Term> {
        let ty =
            [&left, &right].into_iter().find(|value| matches!(value.ty, Type::Matrix { .. }))?.ty.clone();
        let operands = [left, right].map(|value| self.shared(value));
        let column = |index| {
            let [left, right] = operands.each_ref().map(|value| match &value.ty {
                Type::Vector(_, 1) => Some(value.clone()),
                own => (*own == ty).then(|| value.part(index)),
            });
            self.lanewise(operator, left?, right?)
        };
        let columns: Vec<_> = (0..ty.part_count()).map(column).collect::<Option<_>>()?;
        Some(Term::compose(ty, &columns))
    }
}
