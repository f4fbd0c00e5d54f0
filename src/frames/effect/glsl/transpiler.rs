//! What is known while a shader is read: the names in scope, and the WGSL that has been written.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::term::Term;
use super::tokens::Tokens;
use super::types::Type;
use crate::base::code::Code;
use crate::base::limits::GLSL_NESTING;
use crate::base::problem::Problem;

/// Longer code is given a name. This bounds how deeply WGSL's expressions nest, which naga limits.
const LONGEST_CODE: usize = 240;

pub(super) struct WgslLine {
    pub(super) code: String,
    /// Of the GLSL that it comes from.
    pub(super) offset: usize,
}

pub(super) enum Symbol {
    Term(Term),
    Type(Type),
}

#[derive(Clone)]
pub(super) struct Prototype {
    pub(super) wgsl_name: String,
    pub(super) result: Type,
    pub(super) parameters: Vec<Formal>,
}

/// A function's parameter.
#[derive(Clone, PartialEq)]
pub(super) struct Formal {
    pub(super) ty: Type,
    /// `out` or `inout`.
    pub(super) is_out: bool,
}

/// The function that is being written. Outside all functions, it is the one that initialises the globals.
pub(super) struct Body {
    pub(super) result: Type,
    pub(super) variables: Vec<WgslLine>,
    pub(super) statements: Vec<WgslLine>,
}

impl Body {
    pub(super) fn new(result: Type) -> Body {
        Body { result, variables: Vec::new(), statements: Vec::new() }
    }
}

pub(super) struct Transpiler<'a> {
    pub(super) tokens: Tokens<'a>,
    /// The host's uniforms, the globals, and then each open block.
    scopes: Vec<FxHashMap<String, Symbol>>,
    pub(super) functions: FxHashMap<String, Vec<Prototype>>,
    /// WGSL's top-level declarations, by name.
    pub(super) items: IndexMap<String, Vec<WgslLine>>,
    pub(super) body: Body,
    /// Whether a sampler may have mip levels, so that `texture` needs derivatives.
    pub(super) has_levels: bool,
    prefix: &'a str,
    names: usize,
    nesting: usize,
}

impl<'a> Transpiler<'a> {
    pub(super) fn new(
        tokens: Tokens<'a>,
        prefix: &'a str,
        uniforms: FxHashMap<String, Symbol>,
        has_levels: bool,
    ) -> Self {
        Transpiler {
            tokens,
            scopes: vec![uniforms, FxHashMap::default()],
            functions: FxHashMap::default(),
            items: IndexMap::new(),
            body: Body::new(Type::Void),
            has_levels,
            prefix,
            names: 0,
            nesting: 0,
        }
    }

    /// A WGSL name that nothing else has.
    pub(super) fn new_name(&mut self, hint: &str) -> String {
        self.names += 1;
        format!("{}{}_{hint}", self.prefix, self.names)
    }

    pub(super) fn is_global(&self) -> bool {
        self.scopes.len() == 2
    }

    pub(super) fn find(&self, name: &str) -> Option<&Symbol> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }

    pub(super) fn names_in_scope(&self) -> impl Iterator<Item = &str> {
        self.scopes.iter().flat_map(FxHashMap::keys).map(String::as_str)
    }

    pub(super) fn declare(&mut self, name: &str, symbol: Symbol) -> Result<(), Problem> {
        match self.scopes.last_mut().and_then(|scope| scope.insert(name.to_owned(), symbol)) {
            Some(_) => Err(self.tokens.error(format!("`{name}` is already declared"))),
            None => Ok(()),
        }
    }

    pub(super) fn in_scope<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(FxHashMap::default());
        let result = read(self);
        self.scopes.pop();
        result
    }

    /// Every recursion goes through this, so that no input can overflow the stack.
    pub(super) fn nested<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        if self.nesting == GLSL_NESTING {
            let problem =
                Problem::new(Code::Limit, format!("this is nested over the limit of {GLSL_NESTING} deep"));
            return Err(problem.at(self.tokens.error("").origin()).with_hint("split it into functions"));
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    pub(super) fn line(&self, code: impl Into<String>) -> WgslLine {
        WgslLine { code: code.into(), offset: self.tokens.offset() }
    }

    pub(super) fn write(&mut self, code: impl Into<String>) {
        self.body.statements.push(self.line(code));
    }

    /// Holds back the statements that `read` writes.
    pub(super) fn capture<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Problem>,
    ) -> Result<(T, Vec<WgslLine>), Problem> {
        let before = self.body.statements.len();
        Ok((read(self)?, self.body.statements.split_off(before)))
    }

    /// Writes statements between braces.
    pub(super) fn write_block(&mut self, opening: &str, statements: Vec<WgslLine>) {
        self.write(format!("{opening} {{"));
        self.body.statements.extend(statements);
        self.write("}");
    }

    pub(super) fn add_item(&mut self, name: &str, code: String) {
        self.items.insert(name.to_owned(), vec![self.line(code)]);
    }

    pub(super) fn new_local(&mut self, hint: &str, ty: Type) -> Term {
        let name = self.new_name(hint);
        self.body.variables.push(self.line(format!("var {name}: {};", ty.wgsl())));
        Term::variable(ty, name)
    }

    /// The value as it is now, whatever is assigned later. It keeps its place, as an `out` argument needs that.
    pub(super) fn frozen(&mut self, value: Term) -> Term {
        if value.numbers.is_some() || value.ty == Type::Void {
            return value;
        }
        let name = self.new_name("");
        self.write(format!("let {name} = {};", value.code));
        Term { code: name, ..value }
    }

    pub(super) fn snapshot(&mut self, value: Term) -> Term {
        Term { place: None, ..self.frozen(value) }
    }

    /// For a value whose code will be repeated.
    pub(super) fn shared(&mut self, value: Term) -> Term {
        if value.code.contains('(') { self.snapshot(value) } else { value }
    }

    pub(super) fn bounded(&mut self, value: Term) -> Term {
        if value.code.len() > LONGEST_CODE { self.snapshot(value) } else { value }
    }

    /// WGSL refuses a constant expression such as `1.0 / 0.0` or `sqrt(-1.0)`, and GLSL computes it. So operands that are
    /// all constant are hidden from it in variables.
    pub(super) fn at_run_time(&mut self, values: Vec<Term>) -> Vec<Term> {
        if values.iter().any(|value| value.numbers.is_none()) {
            return values;
        }
        let hide = |value: Term| {
            let variable = self.new_local("", value.ty);
            self.write(format!("{} = {};", variable.code, value.code));
            variable
        };
        values.into_iter().map(hide).collect()
    }

    /// The value as `ty`, if GLSL converts it unasked.
    pub(super) fn coerce(&self, value: Term, ty: &Type) -> Result<Term, Problem> {
        match *ty {
            _ if !value.ty.converts_to(ty) => {
                Err(self.tokens.error(format!("expected `{ty}`, found `{}`", value.ty)))
            }
            Type::Vector(kind, lanes) => Ok(value.cast(kind, lanes)),
            _ => Ok(value),
        }
    }
}
