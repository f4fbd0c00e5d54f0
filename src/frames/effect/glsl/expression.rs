//! The grammar of expressions, and the order in which their side effects happen: from left to right.

use super::term::Term;
use super::transpiler::{Symbol, Transpiler};
use super::types::{BOOL, NumberKind, Type};
use crate::base::problem::{Problem, nearest};

/// From the loosest to the tightest.
const BINARY: [&[&str]; 11] = [
    &["||"],
    &["^^"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const ASSIGNING: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|="];

impl Transpiler<'_> {
    /// With commas.
    pub(super) fn expression(&mut self) -> Result<Term, Problem> {
        let mut value = self.assignment()?;
        while self.tokens.skip(",") {
            value = self.assignment()?;
        }
        Ok(value)
    }

    pub(super) fn condition(&mut self) -> Result<Term, Problem> {
        let value = self.expression()?;
        self.coerce(value, &BOOL)
    }

    pub(super) fn assignment(&mut self) -> Result<Term, Problem> {
        let left = self.operation(0)?;
        if self.tokens.skip("?") {
            return self.nested(|this| this.choice(left));
        }
        if !ASSIGNING.contains(&self.tokens.peek()) {
            return Ok(left);
        }
        let (operator, right) = (self.tokens.take(), self.nested(Self::assignment)?);
        let value = match operator.trim_end_matches('=') {
            "" => right,
            operator => self.binary(operator, left.clone(), right)?,
        };
        self.store(left, value)
    }

    /// After the `?`.
    fn choice(&mut self, condition: Term) -> Result<Term, Problem> {
        let condition = self.coerce(condition, &BOOL)?;
        let (yes, yes_effects) = self.capture(Self::expression)?;
        self.tokens.expect(":")?;
        let (no, no_effects) = self.capture(Self::assignment)?;
        let ty = if yes.ty.converts_to(&no.ty) { no.ty.clone() } else { yes.ty.clone() };
        let (yes, no) = (self.coerce(yes, &ty)?, self.coerce(no, &ty)?);
        if let Some(numbers) = &condition.numbers {
            let (value, effects) = if numbers[0] != 0.0 { (yes, yes_effects) } else { (no, no_effects) };
            self.body.statements.extend(effects);
            return Ok(value);
        }
        if yes_effects.is_empty() && no_effects.is_empty() && matches!(ty, Type::Vector(..)) {
            return Ok(
                self.bounded(Term::new(ty, format!("select({}, {}, {})", no.code, yes.code, condition.code)))
            );
        }
        let result = if ty == Type::Void { Term::new(ty, "") } else { self.new_local("", ty) };
        let opening = format!("if {}", condition.code);
        for (opening, value, mut effects) in [(opening.as_str(), yes, yes_effects), ("else", no, no_effects)]
        {
            effects.extend(
                result.place.is_some().then(|| self.line(format!("{} = {};", result.code, value.code))),
            );
            self.write_block(opening, effects);
        }
        Ok(Term { place: None, ..result })
    }

    /// Binary operators that are at least this tight.
    fn operation(&mut self, loosest: usize) -> Result<Term, Problem> {
        let mut left = self.nested(Self::prefixed)?;
        while let Some(level) =
            (loosest..BINARY.len()).find(|&level| BINARY[level].contains(&self.tokens.peek()))
        {
            let operator = self.tokens.take();
            let (right, mut effects) = self.capture(|this| this.operation(level + 1))?;
            left = if effects.is_empty() {
                self.binary(&operator, left, right)?
            } else if matches!(operator.as_str(), "&&" | "||") {
                let result = self.new_local("", BOOL);
                self.store(result.clone(), left)?;
                effects.push(self.line(format!("{} = {};", result.code, self.coerce(right, &BOOL)?.code)));
                self.write_block(
                    &format!("if {}{}", if operator == "||" { "!" } else { "" }, result.code),
                    effects,
                );
                Term { place: None, ..result }
            } else {
                let left = self.snapshot(left);
                self.body.statements.extend(effects);
                self.binary(&operator, left, right)?
            };
        }
        Ok(left)
    }

    fn prefixed(&mut self) -> Result<Term, Problem> {
        if !["+", "-", "!", "~", "++", "--"].contains(&self.tokens.peek()) {
            return self.postfixed();
        }
        let (operator, value) = (self.tokens.take(), self.nested(Self::prefixed)?);
        if operator.len() == 2 { self.step(&operator, value) } else { self.unary(&operator, value) }
    }

    /// `++` or `--`.
    fn step(&mut self, operator: &str, target: Term) -> Result<Term, Problem> {
        let stepped = self.binary(&operator[..1], target.clone(), Term::scalar(NumberKind::Int, 1.0))?;
        self.store(target, stepped)
    }

    fn postfixed(&mut self) -> Result<Term, Problem> {
        let mut value = self.primary()?;
        while ["[", ".", "++", "--"].contains(&self.tokens.peek()) {
            value = match self.tokens.take().as_str() {
                "[" => {
                    let index = self.expression()?;
                    self.tokens.expect("]")?;
                    self.index(value, index)?
                }
                "." => self.member(value)?,
                operator => {
                    let before = self.snapshot(value.clone());
                    self.step(operator, value)?;
                    before
                }
            };
        }
        Ok(value)
    }

    fn primary(&mut self) -> Result<Term, Problem> {
        if let Some((kind, number)) = self.tokens.number() {
            return Ok(Term::scalar(kind, number));
        }
        if self.tokens.skip("(") {
            let value = self.expression()?;
            return self.tokens.expect(")").map(|()| value);
        }
        if !self.tokens.is_at_name() {
            return Err(self.tokens.unexpected("a value"));
        }
        if self.is_at_type() {
            let (ty, arguments) = (self.type_specifier()?, self.arguments()?);
            return self.construct(ty, arguments).map(|value| self.bounded(value));
        }
        let (name, offset) = (self.tokens.take(), self.tokens.offset());
        if self.tokens.peek() == "(" {
            let arguments = self.arguments()?;
            return self.call(&name, offset, arguments).map(|value| self.bounded(value));
        }
        match (name.as_str(), self.find(&name)) {
            ("true" | "false", _) => Ok(Term::scalar(NumberKind::Bool, u8::from(name == "true").into())),
            (_, Some(Symbol::Term(value))) => Ok(value.clone()),
            _ => {
                let problem = self.tokens.error(format!("`{name}` is not declared"));
                Err(match nearest(&name, self.names_in_scope()) {
                    Some(other) => problem.with_hint(format!("did you mean `{other}`?")),
                    None => problem,
                })
            }
        }
    }

    /// With their brackets.
    fn arguments(&mut self) -> Result<Vec<Term>, Problem> {
        self.tokens.expect("(")?;
        self.tokens.skip("void");
        let (mut values, mut unsettled): (Vec<Term>, _) = (Vec::new(), 0);
        while !self.tokens.skip(")") {
            if !values.is_empty() && !self.tokens.skip(",") {
                return Err(self.tokens.unexpected("`,` or `)`"));
            }
            let (value, effects) = self.capture(Self::assignment)?;
            if !effects.is_empty() {
                let earlier =
                    Vec::from_iter(values.split_off(unsettled).into_iter().map(|value| self.frozen(value)));
                values.extend(earlier);
                unsettled = values.len();
            }
            self.body.statements.extend(effects);
            values.push(value);
        }
        Ok(values)
    }
}
