//! Declarations of variables, structs and functions.

use std::mem;
use std::rc::Rc;

use super::term::Term;
use super::transpiler::{Body, Formal, Prototype, Symbol, Transpiler, WgslLine};
use super::types::{Struct, Type};
use crate::base::limits::VARIABLE_WORDS;
use crate::base::problem::Problem;

/// Every number has 32 bits, so the precisions mean nothing.
const QUALIFIERS: [&str; 9] =
    ["const", "uniform", "in", "out", "inout", "precision", "lowp", "mediump", "highp"];

/// What only a function's own body needs to know of a parameter.
struct FormalName {
    /// It may be empty.
    name: String,
    /// An `out` parameter does, in a browser.
    starts_as_zero: bool,
}

impl Transpiler<'_> {
    pub(super) fn is_at_type(&self) -> bool {
        self.type_named(self.tokens.peek()).is_some()
    }

    fn type_named(&self, name: &str) -> Option<Type> {
        match self.find(name) {
            Some(Symbol::Type(ty)) => Some(ty.clone()),
            _ => Type::built_in(name),
        }
    }

    pub(super) fn is_at_declaration(&self) -> bool {
        let next = self.tokens.peek();
        next == "struct"
            || QUALIFIERS.contains(&next)
            || (self.is_at_type() && self.tokens.peek_second() != "(")
    }

    fn qualifiers(&mut self) -> Vec<&'static str> {
        std::iter::from_fn(|| QUALIFIERS.into_iter().find(|word| self.tokens.skip(word))).collect()
    }

    pub(super) fn type_specifier(&mut self) -> Result<Type, Problem> {
        let ty = if self.tokens.skip("struct") {
            self.nested(Self::structure)?
        } else {
            let name = self.tokens.take();
            self.type_named(&name)
                .ok_or_else(|| self.tokens.error(format!("expected a type, found `{name}`")))?
        };
        self.with_length(ty)
    }

    /// An array of `ty`, if `[` is next.
    fn with_length(&mut self, ty: Type) -> Result<Type, Problem> {
        if !self.tokens.skip("[") {
            return Ok(ty);
        }
        let length = if self.tokens.peek() == "]" {
            0
        } else {
            let length = self.capture(Self::assignment)?.0.whole().filter(|&length| length > 0);
            length.ok_or_else(|| self.tokens.error("an array's length must be a constant integer above 0"))?
                as usize
        };
        self.tokens.expect("]")?;
        self.checked(Type::Array(Rc::new(self.checked(ty, false)?), length), true)
    }

    /// Refuses a type that no value can have.
    fn checked(&self, ty: Type, may_lack_length: bool) -> Result<Type, Problem> {
        match ty {
            Type::Void => Err(self.tokens.error("nothing can be `void`")),
            Type::Array(_, 0) if !may_lack_length => Err(self.tokens.error("the array needs a length")),
            _ if ty.scalars() as u64 > VARIABLE_WORDS => {
                Err(self.tokens.error(format!("a `{ty}` is over the limit of {VARIABLE_WORDS} numbers")))
            }
            _ => Ok(ty),
        }
    }

    /// After `struct`.
    fn structure(&mut self) -> Result<Type, Problem> {
        let name = if self.tokens.is_at_name() { self.tokens.take() } else { self.new_name("struct") };
        self.tokens.expect("{")?;
        let mut fields = Vec::new();
        while fields.is_empty() || !self.tokens.skip("}") {
            self.qualifiers();
            let base = self.type_specifier()?;
            loop {
                let (field, ty) = (self.tokens.name()?, self.with_length(base.clone())?);
                fields.push((field, self.checked(ty, false)?));
                if !self.tokens.skip(",") {
                    break;
                }
            }
            self.tokens.expect(";")?;
        }
        let wgsl_name = self.new_name(&name);
        let members = String::from_iter(
            fields.iter().enumerate().map(|(index, (_, ty))| format!("m{index}: {}, ", ty.wgsl())),
        );
        self.add_item(&wgsl_name, format!("struct {wgsl_name} {{ {members}}}"));
        let scalars = fields.iter().map(|(_, ty)| ty.scalars()).sum();
        let ty = self.checked(
            Type::Struct(Rc::new(Struct { name: name.clone(), wgsl_name, fields, scalars })),
            false,
        )?;
        self.declare(&name, Symbol::Type(ty.clone())).map(|()| ty)
    }

    pub(super) fn declaration(&mut self) -> Result<(), Problem> {
        let (qualifiers, base) = (self.qualifiers(), self.type_specifier()?);
        while self.tokens.peek() != ";" {
            let name = self.tokens.name()?;
            if self.tokens.skip("(") {
                return self.function(&name, base);
            }
            let ty = self.with_length(base.clone())?;
            // A file that was saved for another player may declare the usual uniforms. Nothing sets any other, so it is zero.
            if !qualifiers.contains(&"uniform") || self.find(&name).is_none() {
                self.variable(&name, ty, qualifiers.contains(&"const"))?;
            }
            if !self.tokens.skip(",") {
                break;
            }
        }
        self.tokens.expect(";")
    }

    /// A variable starts as zero, as it does in WebGL.
    fn variable(&mut self, name: &str, ty: Type, is_const: bool) -> Result<(), Problem> {
        let given = self.tokens.skip("=").then(|| self.assignment()).transpose()?;
        let ty = match (ty, given.as_ref().map(|value| &value.ty)) {
            (Type::Array(element, 0), Some(&Type::Array(_, length))) => Type::Array(element, length),
            (ty, _) => ty,
        };
        let ty = self.checked(ty, false)?;
        let first =
            self.coerce(given.unwrap_or_else(|| Term::new(ty.clone(), format!("{}()", ty.wgsl()))), &ty)?;
        let value = if is_const && first.numbers.is_some() {
            let code = self.new_name(name);
            self.add_item(&code, format!("const {code} = {};", first.code));
            Term { code, ..first }
        } else {
            let variable =
                if self.is_global() { self.new_global(name, ty) } else { self.new_local(name, ty) };
            let read_only = self.store(variable.clone(), first)?;
            if is_const { read_only } else { variable }
        };
        self.declare(name, Symbol::Term(value))
    }

    fn new_global(&mut self, hint: &str, ty: Type) -> Term {
        let name = self.new_name(hint);
        self.add_item(&name, format!("var<private> {name}: {};", ty.wgsl()));
        Term::variable(ty, name)
    }

    /// After the `(`, to the end of the prototype or of the body.
    fn function(&mut self, name: &str, result: Type) -> Result<(), Problem> {
        let offset = self.tokens.offset();
        let (names, parameters): (Vec<_>, Vec<_>) = self.parameters()?.into_iter().unzip();
        let is_same = |other: &&Prototype| {
            other.parameters.iter().map(|own| &own.ty).eq(parameters.iter().map(|own| &own.ty))
        };
        let function = match self.functions.get(name).and_then(|all| all.iter().find(is_same)) {
            Some(declared) if declared.result == result && declared.parameters == parameters => {
                declared.clone()
            }
            Some(_) => {
                return Err(self.tokens.error_at(offset, format!("`{name}` was declared differently")));
            }
            None => {
                let function = Prototype { wgsl_name: self.new_name(name), result, parameters };
                self.functions.entry(name.to_owned()).or_default().push(function.clone());
                function
            }
        };
        if !self.is_global() || !self.tokens.skip("{") {
            return self.tokens.expect(";");
        }
        if self.items.contains_key(&function.wgsl_name) {
            return Err(self.tokens.error_at(offset, format!("`{name}` is already defined")));
        }
        let outer = mem::replace(&mut self.body, Body::new(function.result.clone()));
        let list = self.in_scope(|this| this.function_body(&function, &names))?;
        let arrow = if function.result == Type::Void { "" } else { "->" };
        let head = format!("fn {}({list}) {arrow} {} {{", function.wgsl_name, function.result.wgsl());
        self.finish_function(&function.wgsl_name, WgslLine { code: head, offset }, outer);
        Ok(())
    }

    /// Makes an item of the current body, and goes back to `outer`.
    pub(super) fn finish_function(&mut self, name: &str, head: WgslLine, outer: Body) {
        // GLSL lets a function run off its end.
        self.write_return();
        self.write("}");
        let Body { variables, statements, .. } = mem::replace(&mut self.body, outer);
        self.items.insert(name.to_owned(), [head].into_iter().chain(variables).chain(statements).collect());
    }

    fn parameters(&mut self) -> Result<Vec<(FormalName, Formal)>, Problem> {
        let mut parameters = Vec::new();
        self.tokens.skip("void");
        while !self.tokens.skip(")") {
            if !parameters.is_empty() {
                self.tokens.expect(",")?;
            }
            let (qualifiers, base) = (self.qualifiers(), self.type_specifier()?);
            let has = |wanted: &str| qualifiers.contains(&wanted);
            let (is_out, starts_as_zero) = (has("out") || has("inout"), has("out") && !has("in"));
            let name = if self.tokens.is_at_name() { self.tokens.take() } else { String::new() };
            let ty = self.with_length(base)?;
            parameters
                .push((FormalName { name, starts_as_zero }, Formal { ty: self.checked(ty, false)?, is_out }));
        }
        Ok(parameters)
    }

    /// Returns WGSL's list of parameters.
    fn function_body(&mut self, function: &Prototype, names: &[FormalName]) -> Result<String, Problem> {
        let mut list = String::new();
        for (FormalName { name, starts_as_zero }, Formal { ty, is_out }) in
            names.iter().zip(&function.parameters)
        {
            let passed = self.new_name(name);
            let variable = if *is_out {
                list += &format!("{passed}: ptr<function, {}>, ", ty.wgsl());
                if *starts_as_zero {
                    self.write(format!("*{passed} = {}();", ty.wgsl()));
                }
                Term::variable(ty.clone(), format!("(*{passed})"))
            } else {
                // WGSL's parameters cannot be assigned.
                list += &format!("{passed}: {}, ", ty.wgsl());
                let copy = self.new_local(name, ty.clone());
                self.store(copy.clone(), Term::new(ty.clone(), passed))?;
                copy
            };
            if !name.is_empty() {
                self.declare(name, Symbol::Term(variable))?;
            }
        }
        self.rest_of_block().map(|()| list)
    }
}
