//! The functions of an artist's file that our kernels call, such as `effect` and `advance`.

use naga::{Handle, Module, Statement, Type, TypeInner};

use super::outline::Outline;
use super::parameters::{self, Parameter};
use super::subset::walk;
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::compute::kernel;
use crate::files::text::Text;

/// Each takes one argument, and may take `Params` after it.
#[derive(Clone, Copy)]
pub(super) struct Hook<'a> {
    pub(super) name: &'a str,
    /// Its argument's name and type.
    pub(super) argument: (&'static str, &'static str),
    pub(super) result: &'static str,
    /// The expression that stands in if the file lacks it. Without one, it is required.
    pub(super) fallback: Option<&'static str>,
}

/// A parsed file, and all that it takes to call into it.
pub(super) struct Callee<'a> {
    pub(super) module: &'a Module,
    pub(super) outline: &'a Outline<'a>,
    pub(super) text: &'a Text,
}

impl Callee<'_> {
    pub(super) fn type_named(&self, name: &str) -> Option<Handle<Type>> {
        let is_it =
            |ty: &Type| ty.name.as_deref() == Some(name) && matches!(ty.inner, TypeInner::Struct { .. });
        self.module.types.iter().find(|(_, ty)| is_it(ty)).map(|(handle, _)| handle)
    }

    fn function(&self, hook: &Hook) -> Option<Handle<naga::Function>> {
        kernel::function_named(self.module, &self.outline.linked_name(hook.name))
    }

    /// Where it starts in the file, if it is there.
    pub(super) fn offset(&self, hook: &Hook) -> Option<usize> {
        self.function(hook).map(|handle| kernel::start_of(self.module.functions.get_span(handle)))
    }

    /// Whether it calls a function of the library, directly or not.
    pub(super) fn reaches(&self, hook: &Hook, name: &str) -> bool {
        let Some((start, goal)) = self.function(hook).zip(kernel::function_named(self.module, name)) else {
            return false;
        };
        // naga lists callees before their callers.
        let mut leads_there = Vec::new();
        for (handle, function) in self.module.functions.iter() {
            let mut leads = handle == goal;
            walk(&function.body, &mut |statement, _| {
                leads |=
                    matches!(statement, Statement::Call { function, .. } if leads_there[function.index()]);
            });
            leads_there.push(leads);
        }
        leads_there[start.index()]
    }

    /// Whether it takes `Params`. Fails if it is missing or has the wrong signature.
    pub(super) fn check(&self, hook: &Hook) -> Result<bool, Problem> {
        let Hook { name, argument: (argument, ty), result, fallback } = *hook;
        let shown = ty.replace("fx_Site", "Site");
        let hint = format!(
            "write `fn {name}({argument}: {shown}) -> {result}`, or `fn {name}({argument}: {shown}, p: Params) -> {result}`"
        );
        let refuse = |message: String| {
            Err(Problem::new(Code::BadEffect, message)
                .at(&self.text.origin(self.offset(hook).unwrap_or(0)))
                .with_hint(hint))
        };
        let Some(function) = self.function(hook).map(|handle| &self.module.functions[handle]) else {
            return if fallback.is_some() {
                Ok(false)
            } else {
                refuse(format!("there is no function `{name}`"))
            };
        };
        let is = |handle: Handle<Type>, name: &str| match name {
            "f32" => self.module.types[handle].inner == TypeInner::Scalar(naga::Scalar::F32),
            _ => Some(handle) == self.type_named(name),
        };
        let returns_so = function.result.as_ref().is_some_and(|own| is(own.ty, result));
        match &function.arguments[..] {
            [first] if returns_so && is(first.ty, ty) => Ok(false),
            [first, second] if returns_so && is(first.ty, ty) && is(second.ty, "Params") => Ok(true),
            _ => refuse(format!("`{name}` has the wrong signature")),
        }
    }

    /// WGSL for a function named `wrapper` that calls the hook with the clip's parameters.
    pub(super) fn wrapper(&self, wrapper: &str, hook: &Hook, parameters: &[Parameter]) -> String {
        let (Hook { name, argument: (_, ty), result, fallback }, own) =
            (*hook, self.outline.linked_name(hook.name));
        let call = match (self.function(hook), self.check(hook)) {
            (None, _) => fallback.unwrap_or(name).to_owned(),
            (_, Ok(true)) => format!("{own}(fx__given, {})", parameters::loader(parameters)),
            _ => format!("{own}(fx__given)"),
        };
        format!("fn {wrapper}(fx__given: {ty}) -> {result} {{ return {call}; }}\n")
    }
}
