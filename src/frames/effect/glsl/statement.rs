//! Statements.

use super::transpiler::{Transpiler, WgslLine};
use super::types::{INT, Type};
use crate::base::problem::Problem;

impl Transpiler<'_> {
    /// After the `{`.
    pub(super) fn rest_of_block(&mut self) -> Result<(), Problem> {
        while !self.tokens.skip("}") {
            if self.tokens.peek().is_empty() {
                return Err(self.tokens.unexpected("`}`"));
            }
            self.nested(Self::statement)?;
        }
        Ok(())
    }

    fn statement(&mut self) -> Result<(), Problem> {
        const KEYWORDS: [&str; 10] =
            ["{", "if", "for", "while", "do", "switch", "break", "continue", "return", "discard"];
        if !KEYWORDS.contains(&self.tokens.peek()) {
            return self.simple_statement();
        }
        match self.tokens.take().as_str() {
            "{" => return self.in_scope(Self::rest_of_block),
            "if" => return self.branches(),
            "for" => return self.in_scope(Self::for_loop),
            "while" => return self.while_loop(),
            "switch" => return self.in_scope(Self::switch),
            "do" => self.do_loop()?,
            "return" if self.tokens.peek() != ";" => {
                let value = self.expression()?;
                let value = self.coerce(value, &self.body.result)?;
                self.write(format!("return {};", if value.ty == Type::Void { "" } else { &value.code }));
            }
            "return" => self.write_return(),
            "discard" => {
                self.write("glsl_is_discarded = true;");
                self.write_return();
            }
            jump => self.write(format!("{jump};")),
        }
        self.tokens.expect(";")
    }

    /// Returns zero, or nothing.
    pub(super) fn write_return(&mut self) {
        self.write(match &self.body.result {
            Type::Void => "return;".to_owned(),
            ty => format!("return {}();", ty.wgsl()),
        });
    }

    /// A declaration, an expression or nothing, with its `;`.
    fn simple_statement(&mut self) -> Result<(), Problem> {
        if self.is_at_declaration() {
            return self.declaration();
        }
        if self.tokens.peek() != ";" {
            self.expression()?;
        }
        self.tokens.expect(";")
    }

    /// The statement that a branch or a loop controls.
    fn controlled(&mut self) -> Result<Vec<WgslLine>, Problem> {
        Ok(self.capture(|this| this.in_scope(|this| this.nested(Self::statement)))?.1)
    }

    /// A condition in brackets, with the statements that must come before it.
    fn bracketed(&mut self) -> Result<(String, Vec<WgslLine>), Problem> {
        self.tokens.expect("(")?;
        let (condition, effects) = self.capture(Self::condition)?;
        self.tokens.expect(")").map(|()| (condition.code, effects))
    }

    /// After an `if`. A chain of `else if` stays flat where it can, as WGSL limits how deeply braces nest.
    fn branches(&mut self) -> Result<(), Problem> {
        let (mut opening, mut open_blocks) = ("if", 0);
        loop {
            let (condition, effects) = self.bracketed()?;
            if opening != "if" && !effects.is_empty() {
                self.write("else {");
                (opening, open_blocks) = ("if", open_blocks + 1);
            }
            self.body.statements.extend(effects);
            let statements = self.controlled()?;
            self.write_block(&format!("{opening} {condition}"), statements);
            if !self.tokens.skip("else") {
                break;
            }
            if !self.tokens.skip("if") {
                let statements = self.controlled()?;
                self.write_block("else", statements);
                break;
            }
            opening = "else if";
        }
        (0..open_blocks).for_each(|_| self.write("}"));
        Ok(())
    }

    fn write_loop(
        &mut self,
        (condition, mut statements): (String, Vec<WgslLine>),
        body: Vec<WgslLine>,
        step: Vec<WgslLine>,
    ) {
        statements.push(self.line(format!("if {condition} {{}} else {{ break; }}")));
        self.write("loop {");
        self.body.statements.extend(statements);
        self.write_block("", body);
        self.write_block("continuing", step);
        self.write("}");
    }

    fn for_loop(&mut self) -> Result<(), Problem> {
        self.tokens.expect("(")?;
        self.simple_statement()?;
        let test = self.capture(|this| match this.tokens.peek() {
            ";" => Ok("true".to_owned()),
            _ => this.condition().map(|condition| condition.code),
        })?;
        self.tokens.expect(";")?;
        let step = if self.tokens.peek() == ")" { Vec::new() } else { self.capture(Self::expression)?.1 };
        self.tokens.expect(")")?;
        let body = self.controlled()?;
        self.write_loop(test, body, step);
        Ok(())
    }

    fn while_loop(&mut self) -> Result<(), Problem> {
        let (test, body) = (self.bracketed()?, self.controlled()?);
        self.write_loop(test, body, Vec::new());
        Ok(())
    }

    fn do_loop(&mut self) -> Result<(), Problem> {
        let body = self.controlled()?;
        self.tokens.expect("while")?;
        let (condition, mut step) = self.bracketed()?;
        step.push(self.line(format!("break if !{condition};")));
        self.write_loop(("true".to_owned(), Vec::new()), body, step);
        Ok(())
    }

    /// WGSL's cases do not fall through. So one `switch` finds the number of the first label to run, and a second, which
    /// is only there for `break` to leave, runs everything from that label on.
    fn switch(&mut self) -> Result<(), Problem> {
        self.tokens.expect("(")?;
        let selector = self.expression()?;
        if !matches!(selector.ty, Type::Vector(kind, 1) if kind.is_integer()) {
            return Err(self.tokens.error(format!("a `switch` takes an integer, not `{}`", selector.ty)));
        }
        [")", "{"].into_iter().try_for_each(|sign| self.tokens.expect(sign))?;
        let (first, mut labels, mut sections) = (self.new_local("", INT).code, Vec::new(), Vec::new());
        while !self.tokens.skip("}") {
            labels.push(if self.tokens.skip("default") {
                "default".to_owned()
            } else {
                self.tokens.expect("case")?;
                let label = self.expression()?.whole();
                format!(
                    "case {}",
                    label.ok_or_else(|| self.tokens.error("a `case` takes a constant integer"))?
                )
            });
            self.tokens.expect(":")?;
            let ((), statements) = self.capture(|this| {
                while !["case", "default", "}"].contains(&this.tokens.peek()) {
                    this.nested(Self::statement)?;
                }
                Ok(())
            })?;
            sections.push(statements);
        }
        labels.extend((!labels.iter().any(|label| label == "default")).then(|| "default".to_owned()));
        let finders = labels
            .iter()
            .enumerate()
            .map(|(number, label)| self.line(format!("{label} {{ {first} = {number}; }}")));
        self.write_block(&format!("switch {}", selector.code), finders.collect());
        self.write("switch 0 { default {");
        for (number, statements) in sections.into_iter().enumerate() {
            self.write_block(&format!("if {first} <= {number}"), statements);
        }
        self.write("} }");
        Ok(())
    }
}
