//! Restricts an effect to the subset of WGSL that runs alike on both backends, and warns about code that gives
//! different results on different devices.

use naga::{
    AddressSpace, Arena, BinaryOperator, Block, Expression, Handle, Literal, MathFunction, Module, Span,
    Statement,
};

use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::compute::diagnose::reserved;
use crate::compute::library::is_reserved;
use crate::files::text::Text;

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
    /// Ignores a problem whose span is in the library, which follows the effect's own text.
    fn report(&mut self, span: Span, problem: Problem) {
        if let Some(range) = span.to_range().filter(|range| range.start < self.text.content.len()) {
            self.problems.push(problem.at(&self.text.origin(range.start)));
        }
    }

    fn refuse(&mut self, span: Span, what: &str, hint: &str) {
        self.report(
            span,
            Problem::new(Code::UnsupportedWgsl, format!("an effect cannot use {what}")).with_hint(hint),
        );
    }

    fn name(&mut self, name: Option<&String>, span: Span) {
        if let Some(name) = name.filter(|name| is_reserved(name)) {
            self.report(span, reserved(name));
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
                    Some(
                        name @ ("fx_Site" | "fx_Source" | "fx_Physics" | "fx_Gas" | "fx_Look" | "fx_Scene"),
                    ) => self.refuse(
                        span,
                        &format!("`{name}(...)`, as it will gain fields"),
                        "declare a `var` of it, and set the fields by name",
                    ),
                    Some(name @ ("fx_Gradient" | "fx_Curve" | "fx_Mean")) => self.refuse(
                        span,
                        &format!("`{name}(...)`, as its fields are private"),
                        "a gradient or a curve is a field of `Params`, and a mean starts as `var mean: fx_Mean;`",
                    ),
                    _ => {}
                },
                Expression::Math { fun: MathFunction::Fract, arg, .. } => {
                    if let Some(factor) = sine_amplifier(self.module, arena, arg) {
                        let problem = Problem::new(
                            Code::UnportableHash,
                            "`fract(sin(x) * big)` differs between devices",
                        )
                        .with_hint(if self.text.is_translated() {
                            "use a hash that is made of integer operations"
                        } else {
                            "use `fx_random`, which is made of integer operations"
                        });
                        // A strict bake has always passed the other forms, and most GLSL has one, so those are only a note.
                        let is_plain =
                            matches!(arena[factor], Expression::Literal(_)) && !self.text.is_translated();
                        self.report(span, if is_plain { problem } else { problem.into_note() });
                    }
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

/// Visits every statement in a block, including nested ones.
pub(super) fn walk(block: &Block, visit: &mut impl FnMut(&Statement, Span)) {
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

/// If `product` is a sine or a cosine times a large constant, that constant.
fn sine_amplifier(
    module: &Module,
    arena: &Arena<Expression>,
    product: Handle<Expression>,
) -> Option<Handle<Expression>> {
    let Expression::Binary { op: BinaryOperator::Multiply, left, right } = arena[product] else {
        return None;
    };
    let is_sine = |handle| {
        let scalar = if let Expression::Splat { value, .. } = arena[handle] { value } else { handle };
        matches!(arena[scalar], Expression::Math { fun: MathFunction::Sin | MathFunction::Cos, .. })
    };
    let mut orders = [[left, right], [right, left]].into_iter();
    orders.find(|&[sine, factor]| is_sine(sine) && is_large(module, arena, factor)).map(|[_, factor]| factor)
}

fn is_large(module: &Module, arena: &Arena<Expression>, factor: Handle<Expression>) -> bool {
    match &arena[factor] {
        Expression::Literal(Literal::F32(factor)) => factor.abs() >= 1000.0,
        Expression::Splat { value, .. } => is_large(module, arena, *value),
        Expression::Compose { components, .. } => {
            components.iter().any(|&part| is_large(module, arena, part))
        }
        Expression::Constant(constant) => {
            is_large(module, &module.global_expressions, module.constants[*constant].init)
        }
        _ => false,
    }
}
