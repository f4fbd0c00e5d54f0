//! The changes that a kernel needs before a driver sees it.

use naga::{
    AddressSpace, Arena, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle, Literal,
    LocalVariable, Module, Range, Span, Statement, Type, TypeInner,
};

use crate::base::limits::LOOP_ITERATIONS;
use crate::compute::kernel::Kernel;
use crate::compute::statements::rewrite;

const NOWHERE: Span = Span::UNDEFINED;

pub(crate) fn for_driver(kernel: &Kernel) -> Module {
    let mut module = kernel.module.clone();
    let pointee = |callee: Handle<Function>, position: usize| match kernel.module.types
        [kernel.module.functions[callee].arguments[position].ty]
        .inner
    {
        TypeInner::Pointer { base, space } => Some((base, space)),
        _ => None,
    };
    for (_, Function { body, expressions, local_variables, .. }) in module.functions.iter_mut() {
        let mut temporary = |ty: Handle<Type>, space| match space {
            AddressSpace::Function => Expression::LocalVariable(
                local_variables.append(LocalVariable { name: None, ty, init: None }, NOWHERE),
            ),
            _ => {
                let global = GlobalVariable {
                    name: None,
                    space,
                    binding: None,
                    ty,
                    init: None,
                    memory_decorations: Default::default(),
                };
                Expression::GlobalVariable(module.global_variables.append(global, NOWHERE))
            }
        };
        rewrite(body, &mut |mut statement| {
            if let (Statement::Loop { continuing, break_if, .. }, Some(counter)) =
                (&mut statement, kernel.iteration_counter)
            {
                limit_loop(continuing, break_if, expressions, counter);
            }
            copy_partial_pointers(statement, expressions, |callee, position| {
                pointee(callee, position).map(|(ty, space)| temporary(ty, space))
            })
        });
    }
    module
}

/// Adds `counter += 1; break if counter > LIMIT || <the loop's own condition>;`, so that no shader can hang the device.
fn limit_loop(
    continuing: &mut Block,
    break_if: &mut Option<Handle<Expression>>,
    expressions: &mut Arena<Expression>,
    counter: Handle<GlobalVariable>,
) {
    let mut add = |expression| expressions.append(expression, NOWHERE);
    let pointer = add(Expression::GlobalVariable(counter));
    let [one, limit] = [1, LOOP_ITERATIONS].map(|value| add(Expression::Literal(Literal::U32(value))));
    let before = add(Expression::Load { pointer });
    let after = add(Expression::Binary { op: BinaryOperator::Add, left: before, right: one });
    let over = add(Expression::Binary { op: BinaryOperator::Greater, left: after, right: limit });
    let stop = break_if.map_or(over, |own| {
        add(Expression::Binary { op: BinaryOperator::LogicalOr, left: over, right: own })
    });
    continuing.push(Statement::Emit(Range::new_from_bounds(before, stop)), NOWHERE);
    continuing.push(Statement::Store { pointer, value: after }, NOWHERE);
    *break_if = Some(stop);
}

/// naga's SPIR-V writer panics on an argument such as `&s.color`, so that part is copied to a variable of its own
/// and back. WGSL forbids the aliasing that would show the difference.
fn copy_partial_pointers(
    mut call: Statement,
    expressions: &mut Arena<Expression>,
    mut temporary_for: impl FnMut(Handle<Function>, usize) -> Option<Expression>,
) -> Vec<Statement> {
    let Statement::Call { function, arguments, .. } = &mut call else { return vec![call] };
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for (position, argument) in arguments.iter_mut().enumerate() {
        if matches!(expressions[*argument], Expression::Access { .. } | Expression::AccessIndex { .. })
            && let Some(temporary) = temporary_for(*function, position)
        {
            let temporary = expressions.append(temporary, NOWHERE);
            let part = std::mem::replace(argument, temporary);
            for (statements, from, pointer) in [(&mut before, part, temporary), (&mut after, temporary, part)]
            {
                let value = expressions.append(Expression::Load { pointer: from }, NOWHERE);
                statements.extend([
                    Statement::Emit(Range::new_from_bounds(value, value)),
                    Statement::Store { pointer, value },
                ]);
            }
        }
    }
    [before, vec![call], after].concat()
}
