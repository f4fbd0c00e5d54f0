//! Holds an effect to the part of WGSL that runs alike on both backends, and warns of what does not travel.

use naga::valid::ModuleInfo;
use naga::{
    AddressSpace, Arena, ArraySize, BinaryOperator, Block, Expression, Handle, Literal, MathFunction, Module,
    Span, Statement, TypeInner,
};

use super::diagnose::{RESERVED_HINT, is_reserved};
use crate::limits::{INLINED_VALUES, VARIABLE_WORDS};
use crate::problem::Problem;
use crate::text::Text;

/// The number of scalars in a value of this type.
pub(crate) fn word_count(module: &Module, ty: &TypeInner) -> u64 {
    let of = |ty| word_count(module, &module.types[ty].inner);
    match *ty {
        TypeInner::Scalar(_) => 1,
        TypeInner::Vector { size, .. } => size as u64,
        TypeInner::Matrix { columns, rows, .. } => columns as u64 * rows as u64,
        TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
            of(base).saturating_mul(count.get().into())
        }
        TypeInner::Struct { ref members, .. } => {
            members.iter().map(|member| of(member.ty)).fold(0, u64::saturating_add)
        }
        _ => 0,
    }
}

struct Checker<'a> {
    module: &'a Module,
    text: &'a Text,
    problems: Vec<Problem>,
}

/// `module` is `text` linked with the library.
pub(super) fn check(module: &Module, text: &Text) -> Vec<Problem> {
    let mut checker = Checker { module, text, problems: Vec::new() };
    checker.declarations();
    checker.expressions(&module.global_expressions);
    for (_, function) in module.functions.iter() {
        checker.expressions(&function.expressions);
        walk(&function.body, &mut |statement, span| checker.statement(statement, span));
    }
    checker.problems.dedup();
    checker.problems
}

impl Checker<'_> {
    /// Only the effect's own text is judged.
    fn report(&mut self, span: Span, problem: Problem) {
        if let Some(range) = span.to_range().filter(|range| range.start < self.text.content.len()) {
            self.problems.push(problem.at(&self.text.origin(range.start)));
        }
    }

    fn refuse(&mut self, span: Span, what: &str, hint: &str) {
        self.report(
            span,
            Problem::error("unsupported-wgsl", format!("an effect cannot use {what}")).with_hint(hint),
        );
    }

    fn name(&mut self, name: Option<&String>, span: Span) {
        if let Some(name) = name.filter(|name| is_reserved(name)) {
            self.report(
                span,
                Problem::error("reserved-name", format!("`{name}` is reserved")).with_hint(RESERVED_HINT),
            );
        }
    }

    fn declarations(&mut self) {
        let module = self.module;
        for (handle, global) in module.global_variables.iter() {
            let span = module.global_variables.get_span(handle);
            self.name(global.name.as_ref(), span);
            if global.space != AddressSpace::Private {
                self.refuse(
                    span,
                    "buffers, textures or workgroup memory",
                    "use `var<private>`, or a field of `Params`",
                );
            }
        }
        for (handle, _) in module.overrides.iter() {
            self.refuse(
                module.overrides.get_span(handle),
                "`override`",
                "use `const`, or a field of `Params`",
            );
        }
        for entry in &module.entry_points {
            let offset = self.text.content.find(&format!("fn {}", entry.name)).unwrap_or(0) as u32;
            self.refuse(
                Span::new(offset, offset + 1),
                "an entry point",
                "remove it: `effect` is called for each pixel",
            );
        }
        module
            .constants
            .iter()
            .for_each(|(at, item)| self.name(item.name.as_ref(), module.constants.get_span(at)));
        module
            .functions
            .iter()
            .for_each(|(at, item)| self.name(item.name.as_ref(), module.functions.get_span(at)));
        module.types.iter().for_each(|(at, item)| self.name(item.name.as_ref(), module.types.get_span(at)));

        let globals = module
            .global_variables
            .iter()
            .map(|(_, global)| word_count(module, &module.types[global.ty].inner));
        let types = module.types.iter().map(|(_, ty)| word_count(module, &ty.inner));
        if types.chain([globals.fold(0, u64::saturating_add)]).any(|words| words > VARIABLE_WORDS) {
            self.report(Span::new(0, 1), too_many_words());
        }
    }

    fn expressions(&mut self, arena: &Arena<Expression>) {
        for (handle, expression) in arena.iter() {
            let span = arena.get_span(handle);
            match *expression {
                Expression::Derivative { .. } => {
                    self.refuse(span, "derivatives", "`px.aa` is the width of a pixel")
                }
                Expression::ImageSample { .. }
                | Expression::ImageLoad { .. }
                | Expression::ImageQuery { .. } => {
                    self.refuse(span, "textures", "list the image in `inputs`, and call `fx_input`");
                }
                Expression::Compose { ty, .. } => match self.module.types[ty].name.as_deref() {
                    Some("Sample") => self.refuse(
                        span,
                        "`Sample(...)`, as `Sample` will gain fields",
                        "write `var s = fx_sample();` and set the fields by name",
                    ),
                    Some("Pixel") => self.refuse(
                        span,
                        "`Pixel(...)`, as `Pixel` will gain fields",
                        "write `var moved = px;` and set the fields by name",
                    ),
                    _ => {}
                },
                Expression::Math { fun: MathFunction::Fract, arg, .. } if is_amplified_sine(arena, arg) => {
                    let problem =
                        Problem::warning("unportable-hash", "`fract(sin(x) * big)` differs between devices");
                    self.report(
                        span,
                        problem.with_hint("use `fx_random`, which is made of integer operations"),
                    );
                }
                _ => {}
            }
        }
    }

    fn statement(&mut self, statement: &Statement, span: Span) {
        use Statement::*;
        match statement {
            Block(_)
            | If { .. }
            | Loop { .. }
            | Switch { .. }
            | Call { .. }
            | Emit(_)
            | Break
            | Continue
            | Return { .. }
            | Store { .. } => {}
            Kill => self.refuse(span, "`discard`", "write `return fx_sample();`"),
            _ => self.refuse(span, "barriers, atomics or subgroups", "each pixel is computed on its own"),
        }
    }
}

fn walk(block: &Block, visit: &mut impl FnMut(&Statement, Span)) {
    for (statement, &span) in block.span_iter() {
        visit(statement, span);
        match statement {
            Statement::Block(inner) => walk(inner, visit),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                walk(first, visit);
                walk(second, visit);
            }
            Statement::Switch { cases, .. } => cases.iter().for_each(|case| walk(&case.body, visit)),
            _ => {}
        }
    }
}

/// Refuses the first function that is too large once its calls are inlined.
pub(super) fn check_size(module: &Module, info: &ModuleInfo, text: &Text) -> Result<(), Problem> {
    // For each function: the scalars that it computes, and those in its variables. Callees come first.
    let mut sizes: Vec<(u64, u64)> = Vec::new();
    for (handle, function) in module.functions.iter() {
        let (mut values, mut callee_words) = (1, 0);
        walk(&function.body, &mut |statement, _| {
            if let Statement::Call { function, .. } = statement {
                values += sizes[function.index()].0;
                callee_words = sizes[function.index()].1.max(callee_words);
            }
        });
        let words = |ty: &TypeInner| word_count(module, ty);
        let own_words: u64 =
            function.local_variables.iter().map(|(_, local)| words(&module.types[local.ty].inner)).sum();
        let computed = function.expressions.iter().filter(|(_, expression)| !expression.needs_pre_emit());
        values += own_words
            + computed.map(|(at, _)| words(info[handle][at].ty.inner_with(&module.types))).sum::<u64>();
        let problem = if own_words + callee_words > VARIABLE_WORDS {
            too_many_words()
        } else if values > INLINED_VALUES {
            let message =
                format!("with its calls inlined, this is over the limit of {INLINED_VALUES} values");
            Problem::error("limit", message)
                .with_hint("call large functions from a loop, and pass large arrays by pointer")
        } else {
            sizes.push((values, own_words + callee_words));
            continue;
        };
        return Err(problem
            .at(&text.origin(module.functions.get_span(handle).to_range().map_or(0, |span| span.start))));
    }
    Ok(())
}

fn too_many_words() -> Problem {
    let message = format!("the variables hold more than the limit of {VARIABLE_WORDS} numbers");
    Problem::error("limit", message).with_hint("compute values from their index instead of storing them")
}

fn is_amplified_sine(arena: &Arena<Expression>, product: Handle<Expression>) -> bool {
    let Expression::Binary { op: BinaryOperator::Multiply, left, right } = arena[product] else {
        return false;
    };
    let is_sine =
        |handle| matches!(arena[handle], Expression::Math { fun: MathFunction::Sin | MathFunction::Cos, .. });
    let is_large =
        |handle| matches!(arena[handle], Expression::Literal(Literal::F32(factor)) if factor.abs() >= 1000.0);
    (is_sine(left) && is_large(right)) || (is_sine(right) && is_large(left))
}
