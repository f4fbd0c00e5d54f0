//! Calls: choosing among overloads, and passing `out` parameters.

use super::term::{Term, signature};
use super::transpiler::{Formal, Prototype, Transpiler};
use super::types::Type;
use crate::base::problem::{Problem, nearest};

impl Transpiler<'_> {
    /// `offset` is that of the name.
    pub(super) fn call(&mut self, name: &str, offset: usize, arguments: Vec<Term>) -> Result<Term, Problem> {
        if let Some(function) = self.overload(name, &arguments, Type::eq) {
            return self.call_own(&function, arguments);
        }
        if let Some(value) = self.sampling(name, &arguments).or_else(|| self.built_in(name, &arguments)) {
            return Ok(value);
        }
        if let Some(function) = self.overload(name, &arguments, Type::converts_to) {
            return self.call_own(&function, arguments);
        }
        let problem =
            self.tokens.error_at(offset, format!("there is no function `{name}({})`", signature(&arguments)));
        Err(match nearest(name, self.functions.keys().map(String::as_str)).filter(|&other| other != name) {
            Some(other) => problem.with_hint(format!("did you mean `{other}`?")),
            None => problem,
        })
    }

    fn overload(&self, name: &str, arguments: &[Term], fits: fn(&Type, &Type) -> bool) -> Option<Prototype> {
        let takes_them = |function: &&Prototype| {
            function.parameters.len() == arguments.len()
                && arguments
                    .iter()
                    .zip(&function.parameters)
                    .all(|(value, formal)| fits(&value.ty, &formal.ty))
        };
        self.functions.get(name)?.iter().find(takes_them).cloned()
    }

    /// An `out` argument is copied in and out, as it may be a swizzle, or a variable that the function also uses.
    fn call_own(&mut self, function: &Prototype, arguments: Vec<Term>) -> Result<Term, Problem> {
        let (mut passed, mut copies) = (Vec::new(), Vec::new());
        for (argument, Formal { ty, is_out }) in arguments.into_iter().zip(&function.parameters) {
            if *is_out {
                let copy = self.new_local("", ty.clone());
                self.store(copy.clone(), argument.clone())?;
                passed.push(format!("&{}", copy.code));
                copies.push((argument, copy));
            } else {
                passed.push(self.coerce(argument, ty)?.code);
            }
        }
        let call =
            Term::new(function.result.clone(), format!("{}({})", function.wgsl_name, passed.join(", ")));
        if call.ty == Type::Void {
            self.write(format!("{};", call.code));
        }
        let result = self.snapshot(call);
        for (argument, copy) in copies {
            self.store(argument, copy)?;
        }
        Ok(result)
    }
}
