//! Makes every loop of a kernel count its iterations and stop at the limit, so that a runaway shader is an
//! error rather than a hung or silently wrong device.

use naga::{
    Arena, BinaryOperator, Block, Expression, GlobalVariable, Handle, Literal, Module, Range, Span, Statement,
};

use crate::limits::LOOP_ITERATIONS;
use crate::shader::Kernel;

pub(crate) fn instrumented(kernel: &Kernel) -> Module {
    let mut module = kernel.module.clone();
    if let Some(counter) = kernel.iteration_counter {
        for (_, function) in module.functions.iter_mut() {
            instrument(&mut function.body, &mut function.expressions, counter);
        }
    }
    module
}

fn instrument(block: &mut Block, expressions: &mut Arena<Expression>, counter: Handle<GlobalVariable>) {
    for statement in block.iter_mut() {
        match statement {
            Statement::Block(inner) => instrument(inner, expressions, counter),
            Statement::If { accept, reject, .. } => {
                instrument(accept, expressions, counter);
                instrument(reject, expressions, counter);
            }
            Statement::Switch { cases, .. } => {
                cases.iter_mut().for_each(|case| instrument(&mut case.body, expressions, counter));
            }
            Statement::Loop { body, continuing, break_if } => {
                instrument(body, expressions, counter);
                instrument(continuing, expressions, counter);

                // counter += 1; break if counter > LIMIT || <the loop's own condition>;
                let mut add = |expression| expressions.append(expression, Span::UNDEFINED);
                let pointer = add(Expression::GlobalVariable(counter));
                let [one, limit] =
                    [1, LOOP_ITERATIONS].map(|value| add(Expression::Literal(Literal::U32(value))));
                let before = add(Expression::Load { pointer });
                let after = add(Expression::Binary { op: BinaryOperator::Add, left: before, right: one });
                let over = add(Expression::Binary { op: BinaryOperator::Greater, left: after, right: limit });
                let stop = break_if.map_or(over, |own| {
                    add(Expression::Binary { op: BinaryOperator::LogicalOr, left: over, right: own })
                });
                continuing.push(Statement::Emit(Range::new_from_bounds(before, stop)), Span::UNDEFINED);
                continuing.push(Statement::Store { pointer, value: after }, Span::UNDEFINED);
                *break_if = Some(stop);
            }
            _ => {}
        }
    }
}
